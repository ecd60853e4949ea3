//! A skill's folder, which nothing leads out of.

use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use walkdir::WalkDir;

use super::{Fault, MAIN_FILE, MOST_BYTES, Origin, USUAL_PLACE};
use crate::base::file;
use crate::base::path::Real;
use crate::host::scope::HIDDEN_NAME;

const MOST_FILES: usize = 200;
/// Bounds the walk through a folder that holds little but other folders.
const MOST_VISITS: usize = 5000;
const CLUTTER: [&str; 2] = ["node_modules", "__pycache__"];

pub(crate) struct Folder {
    /// Free of links.
    real: PathBuf,
    origin: Origin,
    /// Reading goes through this, so that a link made after a check leads nowhere.
    handle: Dir,
}

impl Folder {
    pub(crate) fn open(folder: &Path, origin: Origin) -> Result<Self, Fault> {
        let real = folder.real()?;
        let handle = match origin {
            Origin::App | Origin::Home => Dir::open_ambient_dir(&real, ambient_authority())?,
            Origin::Shared => {
                let shared = folder.ancestors().nth(USUAL_PLACE.len() + 1).ok_or(Fault::Outside)?.real()?;
                let inside = real.strip_prefix(&shared).map_err(|_| Fault::Outside)?;
                // Projects link to `.claude/skills` and the like. Any other folder may hold what a model must not see.
                if !inside.parent().is_some_and(|parent| parent.ends_with("skills")) {
                    return Err(Fault::Outside);
                }
                Dir::open_ambient_dir(&shared, ambient_authority())?.open_dir(inside)?
            }
        };
        Ok(Self { real, origin, handle })
    }

    /// The user's own `SKILL.md` may be a link to anywhere, as with dotfiles that are kept in a repository.
    pub(crate) fn main_file(&self) -> Result<PathBuf, Fault> {
        let path = self.real.join(MAIN_FILE);
        if self.origin == Origin::Shared && path.is_symlink() {
            self.resolve(Path::new(MAIN_FILE))?;
        }
        Ok(path)
    }

    pub(crate) fn read_main(&self) -> Result<String, Fault> {
        if self.origin == Origin::Shared {
            return self.read(MAIN_FILE);
        }
        let path = self.main_file()?;
        if path.metadata()?.is_file() { text(fs::File::open(path)?) } else { Err(Fault::NotText) }
    }

    pub(crate) fn read(&self, relative: &str) -> Result<String, Fault> {
        let path = self.resolve(Path::new(relative))?;
        // Opening a named pipe would wait for ever.
        if self.real.join(&path).is_file() { text(self.handle.open(path)?) } else { Err(Fault::NotText) }
    }

    pub(crate) fn files(&self) -> Vec<String> {
        let is_wanted = |name: &str| !name.starts_with('.') && !CLUTTER.contains(&name);
        let walk = WalkDir::new(&self.real).min_depth(1).sort_by_file_name().into_iter();
        let entries = walk.filter_entry(|entry| entry.file_name().to_str().is_some_and(is_wanted)).take(MOST_VISITS);
        let files = entries.flatten().filter(|entry| entry.path().is_file()).filter_map(|entry| {
            let relative = entry.path().strip_prefix(&self.real).ok().filter(|path| self.resolve(path).is_ok())?;
            Some(relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
        });
        files.filter(|path| path != MAIN_FILE).take(MOST_FILES).collect()
    }

    /// The same file by a relative path that is free of links.
    fn resolve(&self, relative: &Path) -> Result<PathBuf, Fault> {
        if !relative.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(Fault::Outside);
        }
        let real = self.real.join(relative).real()?;
        let inside = real.strip_prefix(&self.real).ok().filter(|_| !real.iter().any(|part| part == HIDDEN_NAME));
        inside.map(PathBuf::from).ok_or(Fault::Outside)
    }
}

fn text(file: impl Read) -> Result<String, Fault> {
    let mut bytes = Vec::new();
    if file.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
        return Err(Fault::TooLarge);
    }
    let text = file::decode(&bytes);
    if text.contains('\0') { Err(Fault::NotText) } else { Ok(text) }
}
