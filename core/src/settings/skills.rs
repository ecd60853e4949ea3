//! The `[skills]` table, and which skills it lets a model have.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Settings;
use crate::Home;
use crate::skill::{self, Found, Origin};

/// By their folders.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Skills {
    /// One in a shared folder may have come with someone else's project, so it is off unless it is listed here.
    pub enabled: Vec<PathBuf>,
    pub disabled: Vec<PathBuf>,
}

impl Skills {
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

impl Settings {
    /// Broken ones too. Blocks.
    pub fn all_skills(&self, home: &Home) -> Vec<Found> {
        let shared: Vec<_> = self.folders().map(|folder| folder.path).collect();
        skill::scan(&home.skills(), std::env::home_dir().as_deref(), &shared)
    }

    /// Those that are on and whole, one for each name. Blocks.
    pub fn usable_skills(&self, home: &Home) -> Vec<Found> {
        let (mut skills, mut names) = (self.all_skills(home), std::collections::HashSet::new());
        skills.retain(|found| found.skill.is_ok() && self.skills.is_on(found) && names.insert(found.name.clone()));
        skills
    }
}
