//! The `[web]` table.

use serde::{Deserialize, Serialize};

use crate::chat::{Options, Switch};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Web {
    /// For the chats that do not say otherwise.
    pub enabled: bool,
    /// Without one, pages can be read but not searched for.
    pub search: Option<SearchService>,
    /// Of a SearXNG instance, or in the place of a service's own.
    pub url: Option<String>,
    /// The variable that holds the key, instead of the keyring.
    pub key_env: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SearchService {
    Tavily,
    Exa,
    Brave,
    Ollama,
    Searxng,
}

impl Web {
    pub fn is_on_for(&self, chat: &Options) -> bool {
        chat.web.map_or(self.enabled, |switch| switch == Switch::On)
    }
}

impl SearchService {
    pub const ALL: [Self; 5] = [Self::Tavily, Self::Exa, Self::Brave, Self::Ollama, Self::Searxng];

    /// The same in every language.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tavily => "Tavily",
            Self::Exa => "Exa",
            Self::Brave => "Brave",
            Self::Ollama => "Ollama",
            Self::Searxng => "SearXNG",
        }
    }

    /// Where its own tools look for the key.
    pub(crate) fn key_variable(self) -> String {
        format!("{}_API_KEY", self.name().to_uppercase())
    }
}
