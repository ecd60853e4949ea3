//! The `AGENTS.md` of a working folder, in which a project tells coding agents its ways.

use std::path::{Path, PathBuf};

use crate::base::home::Home;
use crate::chat::Options;
use crate::host::files::Files;
use crate::host::scope::Scope;
use crate::settings::Settings;

pub const FILE: &str = "AGENTS.md";
const MAX_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FolderRules {
    pub folder: PathBuf,
    pub text: String,
}

/// Those of the chat's working folder, whatever the user has said of them. Blocks.
pub fn of_chat(home: &Home, settings: &Settings, options: &Options) -> Option<FolderRules> {
    if !options.has_file_tools() {
        return None;
    }
    let scope = settings.scope(home, options.working_folder.as_deref());
    read(&scope, scope.working.as_deref()?)
}

/// The shared folders that have any. Blocks.
pub fn folders(home: &Home, settings: &Settings) -> Vec<PathBuf> {
    let scope = settings.scope(home, None);
    scope.folders.iter().filter_map(|folder| Some(read(&scope, &folder.path)?.folder)).collect()
}

/// As a file tool would, so a link leads nowhere outside the shared folders.
fn read(scope: &Scope, folder: &Path) -> Option<FolderRules> {
    let text = Files::new(scope).text(folder.join(FILE).to_str()?, MAX_BYTES).ok()??;
    (!text.trim().is_empty()).then(|| FolderRules { folder: folder.into(), text })
}
