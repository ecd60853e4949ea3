//! What a model's name suggests, for where no API tells.

use super::Kind;
use super::capabilities::{Levels, Stated, ThinkingControls};
use crate::chat::provider::Effort;

const SEEING: &[&str] = &[
    "-vl",
    "5vl",
    "gemma-3",
    "gemma-4",
    "gemma3",
    "gemma4",
    "internvl",
    "llama-4",
    "llama4",
    "llava",
    "minicpm-v",
    "ministral-3",
    "mistral-small-3.",
    "mistral-small3.",
    "moondream",
    "omni",
    "pixtral",
    "qwen3.5",
    "vision",
    "vlm",
];

const THINKING: &[&str] = &[
    "-r1",
    "deepseek-v3.",
    "deepseek-v4",
    "gemma-4",
    "gemma4",
    "glm-4.",
    "glm-5",
    "gpt-oss",
    "magistral",
    "qwen3",
    "qwq",
    "reason",
    "smollm3",
    "think",
];

/// Major and minor. Compared, never matched, so that the next generation is treated like the last.
pub(crate) type Version = (u32, u32);

/// A model's name, read without regard to case or to the owner or folder in front of it.
pub(crate) struct Family(String);

impl Family {
    pub(crate) fn of(model: &str) -> Self {
        Self(model.rsplit(['/', '\\']).next().unwrap_or(model).to_lowercase())
    }

    pub(crate) fn mentions(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.0.contains(word))
    }

    /// Whether the model is of this line, and from before this version.
    pub(crate) fn predates(&self, line: &str, version: Version) -> bool {
        self.version(line).is_some_and(|own| own < version)
    }

    pub(crate) fn is_at_least(&self, line: &str, version: Version) -> bool {
        self.version(line).is_some_and(|own| own >= version)
    }

    fn version(&self, line: &str) -> Option<Version> {
        let mut words = self.0.strip_prefix(line)?.split(['-', '.']);
        let major = words.find_map(|word| word.trim_end_matches('o').parse().ok())?;
        // A longer number is a date.
        let minor = words.next().filter(|word| word.len() <= 2).and_then(|word| word.parse().ok());
        Some((major, minor.unwrap_or(0)))
    }

    fn is_o_series(&self) -> bool {
        self.0.strip_prefix('o').is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
    }

    fn gpt(&self) -> Option<Version> {
        self.version("gpt-").filter(|_| !self.mentions(&["gpt-oss"]))
    }

    /// OpenAI's reasoning models, which refuse `max_tokens` and a temperature wherever they are served.
    pub(crate) fn is_openai_reasoner(&self) -> bool {
        self.is_o_series() || self.gpt().is_some_and(|version| version >= (5, 0))
    }

    /// Whether the model is for something else than conversation.
    pub(crate) fn is_special_purpose(&self) -> bool {
        self.mentions(&["embed", "rerank", "whisper", "-tts", "transcribe", "moderation", "dall-e", "gpt-image"])
            || ["tts-", "bge-", "sora", "babbage", "davinci"].iter().any(|start| self.0.starts_with(start))
    }

    pub(crate) fn guess(&self, kind: Kind) -> Stated {
        let multimodal = |vision, thinking| Stated {
            vision: Some(vision),
            documents: Some(vision && kind.is_hosted()),
            thinking: Some(thinking),
            ..Stated::default()
        };
        let stated = if kind == Kind::Anthropic || self.0.starts_with("claude-") {
            multimodal(true, !self.predates("claude-", (3, 7)))
        } else if self.0.starts_with("gemini-") {
            multimodal(true, !self.predates("gemini-", (2, 5)))
        } else if self.is_o_series() || self.gpt().is_some() {
            let is_blind = self.0 == "gpt-4" || self.mentions(&["gpt-3", "gpt-4-0", "o1-mini", "o3-mini"]);
            multimodal(!is_blind, self.is_openai_reasoner() && !self.mentions(&["-chat"]))
        } else {
            let thinks = kind == Kind::Deepseek || self.mentions(THINKING);
            Stated { vision: Some(self.mentions(SEEING)), thinking: Some(thinks), ..Stated::default() }
        };
        Stated { thinking_controls: Some(self.thinking_controls(kind)), levels: Some(self.levels(kind)), ..stated }
    }

    /// Only those that the whole line takes, since a level that a model lacks fails the request.
    fn levels(&self, kind: Kind) -> Levels {
        let controls = self.thinking_controls(kind);
        let usual = if controls.least == Effort::None { Effort::Low } else { controls.least }..=Effort::High;
        Levels::of(|effort| match kind {
            Kind::Deepseek => matches!(effort, Effort::Low | Effort::High | Effort::Max),
            Kind::Anthropic => controls.adaptive && usual.contains(&effort),
            Kind::Gemini
                if self.predates("gemini-", (3, 1)) && self.mentions(&["-pro"]) && effort == Effort::Medium =>
            {
                false
            }
            Kind::Gemini => !controls.budget && usual.contains(&effort),
            _ => (self.is_openai_reasoner() || self.mentions(&["gpt-oss"])) && usual.contains(&effort),
        })
    }

    fn thinking_controls(&self, kind: Kind) -> ThinkingControls {
        let stoppable = ThinkingControls::default();
        let at_least = |effort| ThinkingControls { least: effort, ..stoppable };
        match kind {
            Kind::Anthropic => ThinkingControls {
                budget: self.predates("claude-", (4, 7)),
                adaptive: !self.predates("claude-", (4, 6)),
                least: if self.mentions(&["fable", "mythos"]) { Effort::Low } else { Effort::None },
            },
            Kind::Gemini if self.predates("gemini-", (3, 0)) => {
                let least = if self.mentions(&["-pro"]) { Effort::Minimal } else { Effort::None };
                ThinkingControls { budget: true, ..at_least(least) }
            }
            Kind::Gemini if self.predates("gemini-", (3, 7)) && !self.mentions(&["-pro"]) => at_least(Effort::Minimal),
            Kind::Gemini => at_least(Effort::Low),
            _ if self.is_openai_reasoner() && self.mentions(&["-pro"]) => at_least(Effort::High),
            _ if self.is_o_series() || self.mentions(&["gpt-oss", "-codex", "-astra"]) => at_least(Effort::Low),
            _ if self.gpt() == Some((5, 0)) => at_least(Effort::Minimal),
            _ => stoppable,
        }
    }

    /// The window of OpenAI's models, whose list gives none.
    pub(crate) fn openai_window(&self) -> Option<u32> {
        match self.gpt() {
            _ if self.is_o_series() => Some(200_000),
            Some(version) if version < (4, 0) => Some(16_385),
            Some((4, 1)) => Some(1_000_000),
            Some(_) if self.0 == "gpt-4" || self.mentions(&["gpt-4-0613"]) => Some(8192),
            Some(version) if version < (5, 0) || self.mentions(&["-chat"]) => Some(128_000),
            // The share of the window that input may take.
            Some(_) => Some(272_000),
            None => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_read_in_each_makers_spelling() {
        for (model, line, version) in [
            ("gpt-4o-mini", "gpt-", Some((4, 0))),
            ("openai/GPT-5.4", "gpt-", Some((5, 4))),
            ("gpt-5-2025-08-07", "gpt-", Some((5, 0))),
            ("claude-3-7-sonnet-20250219", "claude-", Some((3, 7))),
            ("claude-sonnet-4-20250514", "claude-", Some((4, 0))),
            ("claude-opus-4-7", "claude-", Some((4, 7))),
            ("models/gemini-2.5-pro", "gemini-", Some((2, 5))),
            ("gemini-flash-latest", "gemini-", None),
        ] {
            assert_eq!(Family::of(model).version(line), version, "{model}");
        }
    }
}
