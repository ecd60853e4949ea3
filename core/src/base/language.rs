//! The languages that Waggle speaks.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    #[serde(rename = "en")]
    English,
    #[serde(rename = "de")]
    German,
}

impl Language {
    /// Of a tag such as `de-AT`, or a name such as `German`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        match name.split(['-', '_']).next()?.to_lowercase().as_str() {
            "en" | "english" | "englisch" => Some(Self::English),
            "de" | "german" | "deutsch" => Some(Self::German),
            _ => None,
        }
    }

    /// The first of the user's languages that Waggle speaks.
    pub(crate) fn of_system() -> Self {
        sys_locale::get_locales().find_map(|tag| Self::named(&tag)).unwrap_or(Self::English)
    }
}
