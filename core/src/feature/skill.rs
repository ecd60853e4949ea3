//! Skills: folders with a `SKILL.md`, whose instructions a model is given when they are needed. All of this blocks.

mod choice;
mod folder;
mod front_matter;
#[cfg(test)]
mod tests;

pub use choice::{all, usable};

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::base::file;
use crate::base::path::Real;
use folder::Folder;

const MAIN_FILE: &str = "SKILL.md";
/// Below the home folder or a shared one.
const USUAL_PLACE: [&str; 2] = [".agents", "skills"];
const LONGEST_NAME: usize = 64;
const MOST_BYTES: u64 = 256 * 1024;
const MOST_PER_PLACE: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    App,
    Home,
    /// Anybody may have written it.
    Shared,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skill {
    pub description: String,
    pub body: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    /// Where it was found, with its links not followed.
    pub folder: PathBuf,
    pub origin: Origin,
    /// The folder's name. No two working skills of a scan have the same.
    pub name: String,
    pub skill: Result<Skill, Fault>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("SKILL.md does not begin with front matter between two lines of ---")]
    NoFrontMatter,
    #[error("the front matter of SKILL.md has no description")]
    NoDescription,
    #[error("a name has up to {LONGEST_NAME} small letters and digits, with single hyphens between them")]
    BadName,
    #[error("another skill has this name")]
    NameTaken,
    #[error("the path leads out of the skill's folder")]
    Outside,
    #[error("the file is larger than {} KB", MOST_BYTES / 1024)]
    TooLarge,
    #[error("this is not a text file")]
    NotText,
    #[error("the file cannot be read or written: {0}")]
    File(String),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::File(error.to_string())
    }
}

/// All skills, by name. Of two with one name, the app's works before the home folder's, and that before a shared one.
pub(crate) fn scan(app_skills: &Path, user_home: Option<&Path>, shared: &[PathBuf]) -> Vec<Found> {
    let below = |root: &Path| root.join(PathBuf::from_iter(USUAL_PLACE));
    let places = std::iter::once((app_skills.to_owned(), Origin::App))
        .chain(user_home.map(|home| (below(home), Origin::Home)))
        .chain(shared.iter().map(|folder| (below(folder), Origin::Shared)));

    let (mut real_folders, mut names, mut all) = (HashSet::new(), HashSet::new(), Vec::new());
    for (place, origin) in places {
        let folders = fs::read_dir(place).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut folders: Vec<_> = folders.filter(|folder| folder.join(MAIN_FILE).symlink_metadata().is_ok()).collect();
        // A folder goes before a link to it.
        folders.sort_by_cached_key(|folder| (folder.is_symlink(), folder.clone()));
        for folder in folders.into_iter().take(MOST_PER_PLACE) {
            if folder.real().is_ok_and(|real| real_folders.insert(real)) {
                let mut found = load(folder, origin);
                if found.skill.is_ok() && !names.insert(found.name.clone()) {
                    found.skill = Err(Fault::NameTaken);
                }
                all.push(found);
            }
        }
    }
    all.sort_by_cached_key(|found| found.name.to_lowercase());
    all
}

/// What [`read`] can be asked for besides `SKILL.md`, with `/` between the parts.
pub(crate) fn files(found: &Found) -> Vec<String> {
    Folder::open(&found.folder, found.origin).map(|folder| folder.files()).unwrap_or_default()
}

pub(crate) fn read(found: &Found, relative: &str) -> Result<String, Fault> {
    if relative == MAIN_FILE { source(found) } else { Folder::open(&found.folder, found.origin)?.read(relative) }
}

/// The text of `SKILL.md`, even if it is no working skill.
pub fn source(found: &Found) -> Result<String, Fault> {
    Folder::open(&found.folder, found.origin)?.read_main()
}

/// Replaces `SKILL.md`. A text with a mistake is saved too, and the next scan names the fault.
pub fn save(found: &Found, text: &str) -> Result<(), Fault> {
    if text.len() as u64 > MOST_BYTES {
        return Err(Fault::TooLarge);
    }
    let path = Folder::open(&found.folder, found.origin)?.main_file()?;
    Ok(file::write_atomically(&path, text.as_bytes())?)
}

pub fn create(app_skills: &Path, name: &str) -> Result<Found, Fault> {
    let name = name.trim();
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
    if name.len() > LONGEST_NAME || !name.split('-').all(is_word) {
        return Err(Fault::BadName);
    }
    let folder = app_skills.join(name);
    if folder.join(MAIN_FILE).symlink_metadata().is_ok() {
        return Err(Fault::NameTaken);
    }
    file::create_private_folder(&folder)?;
    let template = format!(
        "---\nname: {name}\ndescription: Say what this skill does, and when to use it.\n---\n\n\
         Write the instructions here.\n"
    );
    file::write_atomically(&folder.join(MAIN_FILE), template.as_bytes())?;
    Ok(load(folder, Origin::App))
}

/// With all its files. Of a folder that is a link, only the link goes.
pub fn delete(found: &Found) -> Result<(), Fault> {
    Ok(fs::remove_dir_all(&found.folder)?)
}

fn load(folder: PathBuf, origin: Origin) -> Found {
    let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let skill = Folder::open(&folder, origin).and_then(|opened| front_matter::parse(&opened.read_main()?));
    Found { folder, origin, name, skill }
}
