//! A project's name, which is also that of its file on any system.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::path;

const MOST_BYTES: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ProjectName(String);

impl ProjectName {
    pub fn new(name: &str) -> Option<Self> {
        let is_plain = name == name.trim() && !name.is_empty() && !name.starts_with('.') && name.len() <= MOST_BYTES;
        (is_plain && !path::is_reserved(&format!("{name}.toml"))).then(|| Self(name.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether some file systems would take the two for one.
    pub fn is_like(&self, other: &str) -> bool {
        self.0.to_lowercase() == other.to_lowercase()
    }
}

impl TryFrom<String> for ProjectName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::new(&name).ok_or_else(|| format!("{name:?} cannot name a project"))
    }
}

impl Ord for ProjectName {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.0.to_lowercase(), &self.0).cmp(&(other.0.to_lowercase(), &other.0))
    }
}

impl PartialOrd for ProjectName {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for ProjectName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_never_leads_to_another_file() {
        for name in ["Taxes 2026", "Mum's 70th & co.", "C++", "日本語", "v1.2", "Company", "com"] {
            assert!(ProjectName::new(name).is_some(), "{name}");
        }
        for name in ["", " a", "../settings", "..", ".hidden", "a\\b", "C:", "a\nb", "NUL", "com1.x", &"a".repeat(201)]
        {
            assert!(serde_json::from_value::<ProjectName>(name.into()).is_err(), "{name}");
        }
    }
}
