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
    pub speed: Speed,
}

/// Of the voice, in percent of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "u16")]
pub struct Speed(u16);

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
            speed: Speed::default(),
        }
    }
}

impl Speed {
    pub const STEPS: [Self; 8] = [Self(50), Self(65), Self(80), Self(100), Self(120), Self(140), Self(170), Self(200)];

    pub fn percent(self) -> u16 {
        self.0
    }

    pub(crate) fn factor(self) -> f32 {
        f32::from(self.0) / 100.0
    }

    pub(crate) fn slower(self) -> Self {
        Self::STEPS.into_iter().rfind(|step| step.0 < self.0).unwrap_or(self)
    }

    pub(crate) fn faster(self) -> Self {
        Self::STEPS.into_iter().find(|step| step.0 > self.0).unwrap_or(self)
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self(100)
    }
}

impl From<u16> for Speed {
    fn from(percent: u16) -> Self {
        Self(percent.clamp(50, 200))
    }
}
