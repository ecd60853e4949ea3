//! Restoring projects. Their folders would give a model more to read, so they wait for a yes.

use std::fs::File;
use std::io;

use toml_edit::DocumentMut;
use zip::ZipArchive;

use super::{Grant, PROJECTS, Restored, files_below, text};

use crate::base::home::Home;
use crate::chat::ProjectName;
use crate::feature::project::{self, Project, Saved};

pub(super) fn restore(zip: &mut ZipArchive<File>, home: &Home, restored: &mut Restored) -> io::Result<()> {
    for (_, path) in files_below(zip, PROJECTS)? {
        let Some(name) = path.to_str().and_then(|name| ProjectName::new(name.strip_suffix(".toml")?)) else { continue };
        let written = text(zip, &format!("{PROJECTS}/{name}.toml"))?;
        let folders = toml_edit::de::from_str::<Project>(&written).unwrap_or_default().folders;
        let (name, known) = match project::all(home).into_iter().find(|saved| saved.name.is_like(name.as_str())) {
            Some(Saved { name, project: Ok(local), .. }) => (name, local.folders),
            Some(_) => continue,
            None => {
                // A file with a mistake comes as it is, and gives nothing until the user has mended it.
                let without_folders = written.parse::<DocumentMut>().map_or(written.clone(), |mut document| {
                    document.remove("folders");
                    document.to_string()
                });
                project::create(home, &name, &without_folders)?;
                restored.projects += 1;
                (name, Vec::new())
            }
        };
        let new = folders.into_iter().filter(|folder| !known.contains(folder));
        restored.grants.0.extend(new.map(|folder| Grant::Documents(name.clone(), folder)));
    }
    Ok(())
}
