//! Tells thinking from answer where a server leaves the model's tags in the text.

use super::Piece;

const OPEN: &str = "<think>";
/// The only one that counts by itself, since templates write its opening tag.
const CLOSE: &str = "</think>";
/// Those that count at the very start of an answer.
const PAIRS: [(&str, &str); 11] = [
    (OPEN, CLOSE),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    // Hermes
    ("<scratch_pad>", "</scratch_pad>"),
    // Mistral
    ("[THINK]", "[/THINK]"),
    // Gemma
    ("<|channel>thought", "<channel|>"),
    ("<unused94>thought", "<unused95>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<seed:think>", "</seed:think>"),
    ("◁think▷", "◁/think▷"),
];

#[derive(Default)]
pub(crate) struct ThinkTags {
    state: State,
    /// What may yet turn out to be the start of a tag.
    held: String,
}

#[derive(Default, Clone, Copy)]
enum State {
    #[default]
    Start,
    /// Until this tag.
    Thinking(&'static str),
    /// No tag came first, but the template may have written it. Only a closing tag would tell.
    Unsure(Context),
    /// The blank lines between the thinking and the answer.
    Gap,
    Answer,
}

/// Enough of the text so far to see whether a tag is being written about.
#[derive(Default, Clone, Copy)]
struct Context {
    in_code: bool,
    last: Option<char>,
}

impl ThinkTags {
    pub(crate) fn push(&mut self, text: &str, pieces: &mut Vec<Piece>) {
        self.held.push_str(text);
        while let Some(next) = self.advance(pieces) {
            self.state = next;
        }
    }

    /// The server sends thinking in a field of its own, so any tag in the text is meant literally.
    pub(crate) fn stand_down(&mut self) {
        if matches!(self.state, State::Start | State::Unsure(_)) {
            self.state = State::Answer;
        }
    }

    pub(crate) fn flush(&mut self, pieces: &mut Vec<Piece>) {
        let piece = if matches!(self.state, State::Thinking(_)) { Piece::Thinking } else { Piece::Text };
        self.release(self.held.len(), piece, pieces);
    }

    /// Releases what is certain, and returns the next state if this one is over.
    fn advance(&mut self, pieces: &mut Vec<Piece>) -> Option<State> {
        match self.state {
            State::Start => {
                let start = self.held.trim_start();
                if let Some((open, close)) = PAIRS.iter().find(|(open, _)| start.starts_with(open)) {
                    self.held = start[open.len()..].to_owned();
                    Some(State::Thinking(close))
                } else if PAIRS.iter().any(|(open, _)| open.starts_with(start)) {
                    None
                } else {
                    Some(State::Unsure(Context::default()))
                }
            }
            State::Thinking(close) => {
                self.release(self.before(&[close]), Piece::Thinking, pieces);
                self.take_closing_tag(close)
            }
            State::Unsure(context) => {
                let certain = self.before(&[OPEN, CLOSE]);
                let context = context.after(&self.held[..certain]);
                self.state = State::Unsure(context);
                self.release(certain, Piece::Text, pieces);
                if self.held.starts_with(OPEN) || (self.held.starts_with(CLOSE) && context.quotes()) {
                    return Some(State::Answer);
                }
                self.take_closing_tag(CLOSE).inspect(|_| pieces.push(Piece::TextWasThinking))
            }
            State::Gap => {
                self.held = self.held.trim_start().to_owned();
                (!self.held.is_empty()).then_some(State::Answer)
            }
            State::Answer => {
                self.flush(pieces);
                None
            }
        }
    }

    /// The length of the held text before the first of the tags, whole or begun.
    fn before(&self, tags: &[&str]) -> usize {
        let could_be_tag = |rest: &str| tags.iter().any(|tag| rest.starts_with(tag) || tag.starts_with(rest));
        let mut starts = self.held.match_indices(['<', '[', '◁']).map(|(at, _)| at);
        starts.find(|at| could_be_tag(&self.held[*at..])).unwrap_or(self.held.len())
    }

    fn take_closing_tag(&mut self, tag: &str) -> Option<State> {
        self.held = self.held.strip_prefix(tag)?.to_owned();
        Some(State::Gap)
    }

    fn release(&mut self, length: usize, piece: fn(String) -> Piece, pieces: &mut Vec<Piece>) {
        if length > 0 {
            pieces.push(piece(self.held.drain(..length).collect()));
        }
    }
}

impl Context {
    fn after(self, text: &str) -> Self {
        let toggles = text.matches('`').count() % 2 == 1;
        Self { in_code: self.in_code != toggles, last: text.chars().next_back().or(self.last) }
    }

    fn quotes(self) -> bool {
        self.in_code || matches!(self.last, Some(' ' | '"' | '\'' | '(' | '*' | '“' | '„'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::provider::testing::Heard;

    /// The outcome is the same for chunks of every size.
    fn check(content: &str, thinking: &str, text: &str) {
        let characters: Vec<char> = content.chars().collect();
        for size in 1..=characters.len() {
            let (mut tags, mut pieces) = (ThinkTags::default(), Vec::new());
            characters.chunks(size).for_each(|chunk| tags.push(&String::from_iter(chunk), &mut pieces));
            tags.flush(&mut pieces);
            let heard = Heard::from_iter(pieces.into_iter().map(Ok));
            assert_eq!((&*heard.thinking, &*heard.text), (thinking, text), "{content:?} in chunks of {size}");
        }
    }

    #[test]
    fn tags_split_across_chunks_do_not_swallow_the_answer() {
        check("<think>Hm, ä < ö.</think>\n\nYes.", "Hm, ä < ö.", "Yes.");
        check("\n<think></think>Yes, </think> too.", "", "Yes, </think> too.");
        check("<think>Never done</thi", "Never done</thi", "");
    }

    #[test]
    fn each_familys_tags_mark_thinking_at_the_start_and_nowhere_else() {
        for (open, close) in &PAIRS[1..] {
            check(&format!("{open}Hm [1] <b>.{close}\nYes."), "Hm [1] <b>.", "Yes.");
            let written_about = format!("Write {open}x{close}.");
            check(&written_about, "", &written_about);
        }
        check("[T]he link", "", "[T]he link");
    }

    #[test]
    fn a_lone_closing_tag_turns_the_text_before_it_into_thinking() {
        check("Let me `see`.\n</think>\n\nYes.", "Let me `see`.\n", "Yes.");
        check("</think>Yes.", "", "Yes.");
    }

    #[test]
    fn tags_that_are_written_about_stay_text() {
        for text in
            ["End with </think>.", "Use `</think>`.", "```\n</think>\n```", "So: <think>a</think>", "  a <", "<th"]
        {
            check(text, "", text);
        }
    }
}
