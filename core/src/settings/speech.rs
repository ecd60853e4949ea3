//! The `[speech]` table.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Speech {
    pub enabled: bool,
    /// A name such as `base`, `owner/repo`, or a ggml file's path.
    pub model: String,
    /// A code such as `de`, or [`Self::ANY_LANGUAGE`].
    pub language: String,
    /// `None` is the system's.
    pub microphone: Option<String>,
    pub patience: Patience,
    pub speak_answers: bool,
    /// A Piper voice's name, or [`Self::SYSTEM_VOICE`]. `None` is the usual voice for `language`.
    pub voice: Option<String>,
}

/// How long a voice chat waits before it takes a pause for the end of a message.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Patience {
    Short,
    #[default]
    Normal,
    Long,
}

impl Speech {
    pub const ANY_LANGUAGE: &str = "auto";
    pub const SYSTEM_VOICE: &str = "system";

    /// `None` where the language is to be detected.
    pub fn fixed_language(&self) -> Option<&str> {
        Some(self.language.as_str()).filter(|language| *language != Self::ANY_LANGUAGE)
    }
}

impl Default for Speech {
    fn default() -> Self {
        Self {
            enabled: false,
            model: "base".into(),
            language: Self::ANY_LANGUAGE.into(),
            microphone: None,
            patience: Patience::default(),
            speak_answers: true,
            voice: None,
        }
    }
}
