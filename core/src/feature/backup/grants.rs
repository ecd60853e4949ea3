//! What a backup may set only with the user's yes.

use std::path::PathBuf;

use super::Error;
use crate::base::home::Home;
use crate::chat::{Confinement, ProjectName, provider};
use crate::feature::mcp;
use crate::feature::project::{self, Project};
use crate::host::scope::SharedFolder;
use crate::settings::{self, Settings};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Grants(pub Vec<Grant>);

#[derive(Debug, Clone, PartialEq)]
pub enum Grant {
    Folder(SharedFolder),
    FullAccess,
    Deleting,
    Screenshots,
    Web(settings::Web),
    /// One in a shared folder.
    Skill(PathBuf),
    /// A folder's `AGENTS.md`.
    Rules(PathBuf),
    /// A folder of a project's.
    Documents(ProjectName, PathBuf),
    /// The program that a provider starts as its llama-server.
    Program(provider::Name, PathBuf),
    Server(mcp::Saved),
}

impl Grants {
    pub fn give(&self, home: &Home) -> Result<(), Error> {
        let old = settings::load(&home.settings())?;
        let mut new = old.clone();
        for grant in &self.0 {
            match grant {
                Grant::Folder(folder) => new.share(&folder.path, Some(folder.access)),
                Grant::FullAccess => new.tools.sandbox = Confinement::FullAccess,
                Grant::Deleting => new.tools.can_delete = true,
                Grant::Screenshots => new.tools.can_capture = true,
                Grant::Web(web) => new.web = web.clone(),
                Grant::Skill(folder) => new.skills.enabled.push(folder.clone()),
                Grant::Rules(folder) => new.folder_rules.set(folder, true),
                Grant::Documents(name, folder) => {
                    let old = project::read(home, name)?;
                    let folders = [&old.folders[..], std::slice::from_ref(folder)].concat();
                    project::edit(home, name, &old, &Project { folders, ..old.clone() })?;
                }
                Grant::Program(name, program) => {
                    if let Some(provider) = new.providers.get_mut(name) {
                        provider.llama_server = Some(program.clone());
                    }
                }
                Grant::Server(server) => server.add_to(&home.mcp())?,
            }
        }
        Ok(settings::save(&home.settings(), &old, &new)?)
    }
}

/// Takes out of `merged` all that reaches further than `local`, and returns it with what else `saved` would add.
pub(super) fn withhold(merged: &mut Settings, local: &Settings, saved: &Settings) -> Vec<Grant> {
    let is_new = |folder: &SharedFolder| local.folders().all(|known| known.path != folder.path);
    let mut grants = Vec::from_iter(saved.folders().filter(is_new).map(Grant::Folder));
    let skills = saved.skills.enabled.iter().filter(|skill| !local.skills.enabled.contains(skill));
    grants.extend(skills.cloned().map(Grant::Skill));
    let rules = saved.folder_rules.enabled.iter().filter(|folder| local.folder_rules.get(folder).is_none());
    grants.extend(rules.cloned().map(Grant::Rules));
    for (is_wider, grant) in [
        (merged.tools.sandbox != local.tools.sandbox, Grant::FullAccess),
        (merged.tools.can_delete != local.tools.can_delete, Grant::Deleting),
        (merged.tools.can_capture != local.tools.can_capture, Grant::Screenshots),
    ] {
        grants.extend(is_wider.then_some(grant));
    }
    for (name, provider) in merged.providers.iter_mut().filter(|(name, _)| !local.providers.contains_key(name)) {
        grants.extend(provider.llama_server.take().map(|program| Grant::Program(name.clone(), program)));
    }
    // It comes whole or not at all, or its address would get the key of the local service.
    if local.web == settings::Web::default() && saved.web != local.web {
        grants.push(Grant::Web(saved.web.clone()));
    }
    merged.web.clone_from(&local.web);
    merged.shared_folders.clone_from(&local.shared_folders);
    merged.read_only_folders.clone_from(&local.read_only_folders);
    merged.skills.enabled.clone_from(&local.skills.enabled);
    merged.folder_rules.enabled.clone_from(&local.folder_rules.enabled);
    let settings::Tools { sandbox, can_delete, can_capture, .. } = local.tools;
    merged.tools = settings::Tools { sandbox, can_delete, can_capture, ..merged.tools };
    grants
}
