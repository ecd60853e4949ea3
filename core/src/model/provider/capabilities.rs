//! What a model can do: the user's word, else the provider's, else a guess from its name.

use serde::{Deserialize, Serialize};

use super::Kind;
use super::family::Family;
use crate::chat::provider::Effort;

/// Where nothing is known, and the most that a local model gets unasked: its maximum can exhaust the memory.
const DEFAULT_WINDOW: u32 = 32_768;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Capabilities {
    pub vision: bool,
    /// Takes PDFs as they are.
    pub documents: bool,
    pub tools: bool,
    pub thinking: bool,
    pub context_window: u32,
    pub output_limit: Option<u32>,
    pub thinking_controls: ThinkingControls,
    pub levels: Levels,
}

/// What someone says of a model: a provider's API, or the user in the settings. `None` is no word on it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stated {
    pub vision: Option<bool>,
    pub documents: Option<bool>,
    pub tools: Option<bool>,
    pub thinking: Option<bool>,
    /// The window that is served.
    pub context_window: Option<u32>,
    pub output_limit: Option<u32>,
    /// The most that a local model could take, if it were given the memory.
    #[serde(skip)]
    pub trained_window: Option<u32>,
    #[serde(skip)]
    pub thinking_controls: Option<ThinkingControls>,
    #[serde(skip)]
    pub levels: Option<Levels>,
}

/// The ways in which a model lets its thinking be steered.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ThinkingControls {
    /// The lowest effort that it accepts.
    pub(super) least: Effort,
    /// Takes a number of tokens.
    pub(super) budget: bool,
    /// Takes Anthropic's `adaptive` mode.
    pub(super) adaptive: bool,
}

/// The efforts that a user can choose from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Levels(u8);

impl Capabilities {
    pub fn resolve(kind: Kind, model: &str, reported: Stated, overrides: Stated) -> Self {
        let family = Family::of(model);
        let stated = overrides.or(reported).or(family.guess(kind));
        let window = stated
            .context_window
            .or(stated.trained_window.map(|maximum| maximum.min(DEFAULT_WINDOW)))
            .or(family.openai_window().filter(|_| kind == Kind::Openai));
        Self {
            vision: stated.vision.unwrap_or(false),
            // Ollama's API has no place for a PDF, whatever anyone says.
            documents: stated.documents.unwrap_or(false) && kind != Kind::Ollama,
            tools: stated.tools.unwrap_or(true),
            thinking: stated.thinking.unwrap_or(false),
            context_window: window.unwrap_or(DEFAULT_WINDOW),
            output_limit: stated.output_limit,
            thinking_controls: stated.thinking_controls.unwrap_or_default(),
            levels: stated.levels.unwrap_or_default(),
        }
    }

    /// Empty for a model whose thinking can only be switched.
    pub fn efforts(self) -> impl Iterator<Item = Effort> {
        Effort::LEVELS.into_iter().filter(move |effort| self.thinking && self.levels.has(*effort))
    }
}

impl Stated {
    /// This word where there is one, else the other's. A limit of 0 is no word.
    pub(super) fn or(self, other: Self) -> Self {
        let limit = |own: Option<u32>, other: Option<u32>| own.into_iter().chain(other).find(|limit| *limit > 0);
        Self {
            vision: self.vision.or(other.vision),
            documents: self.documents.or(other.documents),
            tools: self.tools.or(other.tools),
            thinking: self.thinking.or(other.thinking),
            context_window: limit(self.context_window, other.context_window),
            output_limit: limit(self.output_limit, other.output_limit),
            trained_window: limit(self.trained_window, other.trained_window),
            thinking_controls: self.thinking_controls.or(other.thinking_controls),
            levels: self.levels.or(other.levels),
        }
    }
}

impl Levels {
    pub(super) fn of(is_taken: impl Fn(Effort) -> bool) -> Self {
        Self(Effort::LEVELS.into_iter().filter(|effort| is_taken(*effort)).map(|effort| 1 << effort as u8).sum())
    }

    pub(super) fn has(self, effort: Effort) -> bool {
        self.0 & 1 << effort as u8 != 0
    }
}

impl ThinkingControls {
    pub(super) fn can_stop(self) -> bool {
        self.least == Effort::None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_user_outranks_the_provider_which_outranks_the_name() {
        let vision = |vision| Stated { vision, ..Stated::default() };
        let sees = |reported, own| Capabilities::resolve(Kind::Llama, "llava", vision(reported), vision(own)).vision;
        assert!(sees(None, None));
        assert!(!sees(Some(false), None));
        assert!(sees(Some(false), Some(true)));
    }

    #[test]
    fn only_a_local_models_maximum_is_capped() {
        for (served, trained, own, expected) in [
            (None, None, None, 32_768),
            (None, Some(262_144), None, 32_768),
            (None, Some(8192), None, 8192),
            (Some(131_072), Some(262_144), None, 131_072),
            (Some(4096), None, Some(65_536), 65_536),
            (Some(4096), None, Some(0), 4096),
        ] {
            let reported = Stated { context_window: served, trained_window: trained, ..Stated::default() };
            let own = Stated { context_window: own, ..Stated::default() };
            assert_eq!(Capabilities::resolve(Kind::Ollama, "m", reported, own).context_window, expected);
        }
    }

    #[test]
    fn only_a_model_with_levels_offers_them() {
        use Effort::*;
        for (kind, model, expected) in [
            (Kind::Openai, "gpt-5", &[Minimal, Low, Medium, High][..]),
            (Kind::Openai, "o3", &[Low, Medium, High]),
            (Kind::Openai, "gpt-4o", &[]),
            (Kind::Ollama, "gpt-oss:20b", &[Low, Medium, High]),
            (Kind::Ollama, "qwen3", &[]),
            (Kind::Anthropic, "claude-opus-4-6", &[Low, Medium, High]),
            (Kind::Anthropic, "claude-sonnet-4-5", &[]),
            (Kind::Gemini, "gemini-3-pro", &[Low, High]),
            (Kind::Gemini, "gemini-2.5-pro", &[]),
            (Kind::Deepseek, "deepseek-v4", &[Low, High, Max]),
        ] {
            let can = Capabilities::resolve(kind, model, Stated::default(), Stated::default());
            assert_eq!(Vec::from_iter(can.efforts()), expected, "{model}");
        }
    }

    #[test]
    fn names_fill_in_what_nobody_states() {
        for (kind, model, vision, documents, thinking, window) in [
            (Kind::Openai, "gpt-4o", true, true, false, 128_000),
            (Kind::Openai, "gpt-6-sol", true, true, true, 272_000),
            (Kind::Openai, "o3-mini", false, false, true, 200_000),
            (Kind::Gemini, "gemini-flash-latest", true, true, true, 32_768),
            (Kind::OpenaiCompatible, "Qwen/Qwen2.5-VL-7B", true, false, false, 32_768),
            (Kind::Llama, "/models/vision/gpt-oss-20b.gguf", false, false, true, 32_768),
            (Kind::OpenaiCompatible, "unheard-of", false, false, false, 32_768),
        ] {
            let can = Capabilities::resolve(kind, model, Stated::default(), Stated::default());
            let found = (can.vision, can.documents, can.thinking, can.context_window, can.tools);
            assert_eq!(found, (vision, documents, thinking, window, true), "{model}");
        }
    }
}
