//! Which skills the settings let a model have.

use super::{Found, Origin, scan};
use crate::base::home::Home;
use crate::settings::{Choices, Settings};

impl Choices {
    pub fn is_on(&self, found: &Found) -> bool {
        match found.origin {
            Origin::Shared => self.enabled.contains(&found.folder),
            Origin::App | Origin::Home => !self.disabled.contains(&found.folder),
        }
    }

    pub fn switch(&mut self, found: &Found, is_on: bool) {
        let (list, is_listed) = match found.origin {
            Origin::Shared => (&mut self.enabled, is_on),
            Origin::App | Origin::Home => (&mut self.disabled, !is_on),
        };
        list.retain(|folder| *folder != found.folder);
        list.extend(is_listed.then(|| found.folder.clone()));
    }
}

/// Broken ones too. Blocks.
pub fn all(home: &Home, settings: &Settings) -> Vec<Found> {
    let shared: Vec<_> = settings.folders().map(|folder| folder.path).collect();
    scan(&home.skills(), std::env::home_dir().as_deref(), &shared)
}

/// Those that are on and whole, one for each name. Blocks.
pub fn usable(home: &Home, settings: &Settings) -> Vec<Found> {
    let (mut skills, mut names) = (all(home, settings), std::collections::HashSet::new());
    skills.retain(|found| found.skill.is_ok() && settings.skills.is_on(found) && names.insert(found.name.clone()));
    skills
}
