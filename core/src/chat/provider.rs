//! Which model of which provider wrote an answer, or is to.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A provider's key in the settings, such as `main` in `[providers.main]`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Name(pub String);

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ModelRef {
    pub provider: Name,
    pub model: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    #[default]
    OpenaiCompatible,
    Llama,
    Ollama,
    Openai,
    Anthropic,
    Gemini,
    Openrouter,
    Deepseek,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::OpenaiCompatible,
        Self::Llama,
        Self::Ollama,
        Self::Openai,
        Self::Anthropic,
        Self::Gemini,
        Self::Openrouter,
        Self::Deepseek,
    ];

    /// The product's own name, the same in every language. The generic kind has none.
    pub fn brand(self) -> Option<&'static str> {
        match self {
            Self::OpenaiCompatible => None,
            Self::Llama => Some("llama.cpp"),
            Self::Ollama => Some("Ollama"),
            Self::Openai => Some("OpenAI"),
            Self::Anthropic => Some("Anthropic"),
            Self::Gemini => Some("Gemini"),
            Self::Openrouter => Some("OpenRouter"),
            Self::Deepseek => Some("DeepSeek"),
        }
    }

    pub fn default_url(self) -> &'static str {
        match self {
            Self::OpenaiCompatible => "http://127.0.0.1:1234/v1",
            Self::Llama => "http://127.0.0.1:9931",
            Self::Ollama => "http://127.0.0.1:11434",
            Self::Openai => "https://api.openai.com/v1",
            Self::Anthropic => "https://api.anthropic.com",
            Self::Gemini => "https://generativelanguage.googleapis.com",
            Self::Openrouter => "https://openrouter.ai/api/v1",
            Self::Deepseek => "https://api.deepseek.com",
        }
    }

    /// Where people usually keep this service's key.
    pub(crate) fn key_variables(self) -> &'static [&'static str] {
        match self {
            Self::OpenaiCompatible | Self::Llama | Self::Ollama => &[],
            Self::Openai => &["OPENAI_API_KEY"],
            Self::Anthropic => &["ANTHROPIC_API_KEY"],
            Self::Gemini => &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
            Self::Openrouter => &["OPENROUTER_API_KEY"],
            Self::Deepseek => &["DEEPSEEK_API_KEY"],
        }
    }

    pub fn is_hosted(self) -> bool {
        !self.key_variables().is_empty()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for ModelRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} · {}", self.provider, self.model)
    }
}

/// How hard a model thinks, by the names that the providers share.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    #[default]
    None,
    Minimal,
    Low,
    Medium,
    High,
    Xhigh,
    Max,
}

impl Effort {
    /// All but `None`.
    pub const LEVELS: [Self; 6] = [Self::Minimal, Self::Low, Self::Medium, Self::High, Self::Xhigh, Self::Max];
}
