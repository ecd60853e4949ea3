//! Turns calls that a server has left in the text into calls.
//!
//! Text is held back from where a call may begin. It is a call only if it runs to the end of a complete answer, names
//! tools that were offered, and cannot have been copied from the request. Anything else is released as the text it is.

mod forms;
#[cfg(test)]
mod tests;

use self::forms::OPENERS;
use super::request::{Part, Request, Tool, Turn};
use super::{Failure, Finish, Piece, answer};

/// How far from a tool's name the rest of a call is looked for.
const CALL_BYTES: usize = 200;

pub(crate) struct WrittenCalls {
    /// Those that are offered, and of which the request shows no call in a user's text or a result.
    tools: Vec<String>,
    held: String,
    is_holding_call: bool,
    before: Shown,
    has_real_calls: bool,
    /// They have to follow any calls.
    last_pieces: Vec<Piece>,
}

/// Enough of the text so far to see whether what follows is quoted.
#[derive(Default)]
struct Shown {
    has_words: bool,
    line: String,
    /// The one that has opened a code block.
    fence: Option<String>,
}

impl WrittenCalls {
    pub(crate) fn new(request: &Request) -> Self {
        let texts = Vec::from_iter(request.turns.iter().flat_map(foreign_texts));
        let unshown = request.tools.iter().filter(|tool| !texts.iter().any(|text| shows_call(text, tool)));
        let tools = unshown.map(|tool| tool.name.clone()).collect();
        let (held, before, last_pieces) = Default::default();
        Self { tools, held, is_holding_call: false, before, has_real_calls: false, last_pieces }
    }

    pub(crate) fn pass(&mut self, piece: Result<Piece, Failure>) -> Vec<Result<Piece, Failure>> {
        let mut pieces = Vec::new();
        match piece {
            Ok(Piece::Text(text)) if !self.tools.is_empty() => {
                self.held += &text;
                let certain = self.read_on();
                return Vec::from_iter(self.release(certain).map(Ok));
            }
            Ok(last @ (Piece::Speed(_) | Piece::Opaque(_) | Piece::Usage(_))) => {
                self.last_pieces.push(last);
                return Vec::new();
            }
            Ok(Piece::Finish(Finish::Complete)) if self.is_holding_call && !self.has_real_calls => {
                let calls = forms::read(&self.held).unwrap_or_default();
                if !calls.is_empty() && calls.iter().all(|call| self.tools.contains(&call.name)) {
                    self.held.clear();
                    pieces.extend(answer::runnable(calls).map(Piece::Call));
                }
            }
            Ok(Piece::Call(_)) => self.has_real_calls = true,
            Ok(Piece::TextWasThinking) => (self.before, self.is_holding_call) = (Shown::default(), false),
            Ok(Piece::Finish(_)) | Err(_) => {}
            Ok(other) => return vec![Ok(other)],
        }
        pieces.extend(self.release(self.held.len()));
        pieces.append(&mut self.last_pieces);
        pieces.into_iter().map(Ok).chain([piece]).collect()
    }

    /// Returns how much of the held text is certain to be no call.
    fn read_on(&mut self) -> usize {
        if self.is_holding_call {
            return 0;
        }
        for (at, character) in self.held.char_indices() {
            if matches!(character, '<' | '[' | '{') && self.before.lets_call_begin() {
                let rest = &self.held[at..];
                let mut openings = Vec::from(OPENERS.map(String::from));
                if !self.before.has_words {
                    openings.extend(forms::bare_openings(&self.tools));
                }
                let rest = String::from_iter(rest.chars().filter(|it| !it.is_whitespace()).take(100));
                self.is_holding_call = openings.iter().any(|opening| rest.starts_with(opening));
                if self.is_holding_call || openings.iter().any(|opening| opening.starts_with(&rest)) {
                    return at;
                }
            }
            self.before.push(character);
        }
        self.held.len()
    }

    fn release(&mut self, length: usize) -> Option<Piece> {
        if length == 0 { None } else { Some(Piece::Text(self.held.drain(..length).collect())) }
    }
}

impl Shown {
    fn push(&mut self, character: char) {
        self.has_words |= !character.is_whitespace();
        if character != '\n' {
            return self.line.push(character);
        }
        let line = std::mem::take(&mut self.line);
        // A fence may follow a list's or a quote's marks.
        let line = line.trim_start_matches(|mark: char| " \t>-*+.)".contains(mark) || mark.is_ascii_digit()).trim_end();
        let run = |mark: char| &line[..line.len() - line.trim_start_matches(mark).len()];
        let Some(fence) = [run('`'), run('~')].into_iter().find(|fence| fence.len() >= 3) else { return };
        match &self.fence {
            None if !line[fence.len()..].contains('`') => self.fence = Some(fence.into()),
            Some(open) if line == fence && fence.starts_with(open.as_str()) => self.fence = None,
            _ => {}
        }
    }

    /// On a line of its own or right after a sentence, and not in code or a quotation.
    fn lets_call_begin(&self) -> bool {
        let (line, words) = (&self.line, self.line.trim());
        if self.fence.is_some() || !(words.is_empty() || words.ends_with(['.', '!', '?', '。']) || line.ends_with(':'))
        {
            return false;
        }
        let is_indented_code = self.has_words && (line.starts_with("    ") || line.starts_with('\t'));
        let has_open_quote = ['`', '"'].iter().any(|mark| line.matches(*mark).count() % 2 == 1);
        !is_indented_code && !has_open_quote && !words.starts_with('>')
    }
}

/// Goes by the tool's name and what follows it, which survive any form of call and any way of escaping it.
fn shows_call(text: &str, tool: &Tool) -> bool {
    let parameters = Vec::from_iter(tool.parameters["properties"].as_object().into_iter().flat_map(|all| all.keys()));
    text.match_indices(&tool.name).any(|(at, name)| {
        let after = &text[at + name.len()..];
        let after = &after[..after.floor_char_boundary(CALL_BYTES)];
        let is_marked_up =
            after.starts_with(['"', '\'', '\\', '&', '%', '>', '[']) || after.trim_start().starts_with(['(', '{']);
        let has_argument = parameters.is_empty() || parameters.iter().any(|parameter| after.contains(*parameter));
        let around = &text[text.floor_char_boundary(at.saturating_sub(CALL_BYTES))..at + name.len() + after.len()];
        OPENERS.iter().any(|mark| around.contains(mark))
            || (is_marked_up && (has_argument || around.contains("arguments")))
    })
}

/// All that the model has read and not written itself.
fn foreign_texts(turn: &Turn) -> Vec<&str> {
    match turn {
        Turn::User(parts) => {
            parts.iter().filter_map(|part| if let Part::Text(text) = part { Some(&**text) } else { None }).collect()
        }
        Turn::Results(outputs) => outputs.iter().map(|output| &*output.text).collect(),
        Turn::Assistant(_) => Vec::new(),
    }
}
