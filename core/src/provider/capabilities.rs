//! What a model can do: the user's word, else the provider's, else a guess from its name.

use serde::{Deserialize, Serialize};

use super::Kind;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Capabilities {
    pub vision: bool,
    /// Takes PDFs as they are.
    pub documents: bool,
    pub tools: bool,
    pub thinking: bool,
    pub context_window: u32,
    pub output_limit: Option<u32>,
}

/// What someone says of a model: a provider's API, or the user in the settings. `None` is no word on it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stated {
    pub vision: Option<bool>,
    pub documents: Option<bool>,
    pub tools: Option<bool>,
    pub thinking: Option<bool>,
    pub context_window: Option<u32>,
    pub output_limit: Option<u32>,
}
