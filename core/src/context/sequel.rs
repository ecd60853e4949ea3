//! Going on with an answer that was cut off.
//!
//! A model cannot be trusted to begin with the right space, or in the middle of a word. So it is asked to repeat the last
//! words, and the two texts are joined where they overlap.

const GO_ON: &str = include_str!("../../prompts/go-on.md");
/// In bytes, as are the next two.
const ENDING: usize = 40;
/// A shorter one may be chance.
const LEAST_OVERLAP: usize = 6;
const MOST_OVERLAP: usize = 4000;

/// Holds the beginning of the new text back until it is clear how much of it is old.
pub(crate) struct Seam {
    old: String,
    is_in_code: bool,
    /// `None` once it has been let through.
    held: Option<String>,
}

pub(crate) fn prompt(old: &str) -> String {
    GO_ON.trim().replace("{ending}", ending(old))
}

fn ending(old: &str) -> &str {
    let old = old.trim_end();
    let tail = &old[old.ceil_char_boundary(old.len().saturating_sub(ENDING))..];
    let from_word = tail.split_once(char::is_whitespace).filter(|(_, rest)| tail != old && rest.len() >= ENDING / 2);
    from_word.map_or(tail, |(_, rest)| rest).trim_start()
}

impl Seam {
    pub(crate) fn new(old: &str) -> Self {
        let is_in_code = old.lines().filter(|line| line.trim_start().starts_with("```")).count() % 2 == 1;
        let tail = &old[old.ceil_char_boundary(old.len().saturating_sub(MOST_OVERLAP))..];
        Self { old: tail.into(), is_in_code, held: Some(String::new()) }
    }

    /// Returns what can be added to the answer now.
    pub(crate) fn push(&mut self, text: String) -> String {
        let Some(held) = &mut self.held else { return text };
        held.push_str(&text);
        let (start, ending) = (without_opening(held, self.is_in_code).trim_start(), ending(&self.old));
        let may_be_fence = self.is_in_code && start.starts_with('`') && !start.contains('\n');
        let may_repeat = self.old.contains(start) && !(start.starts_with(ending) && start.len() > ending.len());
        if may_be_fence || may_repeat { String::new() } else { self.finish() }
    }

    /// Returns what is still held back.
    pub(crate) fn finish(&mut self) -> String {
        let held = self.held.take().unwrap_or_default();
        let (new, old) = (without_opening(&held, self.is_in_code), self.old.trim_end());
        let start = new.trim_start();
        let overlaps = (LEAST_OVERLAP..=start.len().min(old.len())).rev().filter_map(|length| start.get(..length));
        let repeated = [ending(old)].into_iter().chain(overlaps).find(|it| start.starts_with(it) && old.ends_with(it));
        let Some(rest) = repeated.map(|repeated| &start[repeated.len()..]) else { return new.into() };
        rest.strip_prefix(&self.old[old.len()..]).unwrap_or(rest).into()
    }
}

/// Without the fence of a code block that is open already. A bare one may as well close it.
fn without_opening(new: &str, is_in_code: bool) -> &str {
    let fence = new.trim_start().strip_prefix("```").and_then(|rest| rest.split_once('\n'));
    fence.filter(|(language, _)| is_in_code && !language.trim().is_empty()).map_or(new, |(_, code)| code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_texts_are_joined_however_the_model_begins() {
        let long = "First line.\nThe quick brown fox jumps over the lazy dog and then over the fen";
        for (old, new, added) in [
            ("The quick", "The quick brown fox", " brown fox"),
            ("The quick ", "\nThe quick brown", "brown"),
            ("The qu", "ick one", "ick one"),
            ("It is 10", "0 m", "0 m"),
            (long, &format!("{}ce.", ending(long)), "ce."),
            (long, &format!("{long}ce."), "ce."),
            (long, "the fence.", "ce."),
            ("```py\nx = 1\ny", "```py\nx = 1\ny = 2\n```", " = 2\n```"),
            ("```py\nx = 1\n", "```\nDone.", "```\nDone."),
            (&"ha ".repeat(30), &format!("{} ha ha", ending(&"ha ".repeat(30))), "ha ha"),
        ] {
            let mut seam = Seam::new(old);
            let streamed: String = new.chars().map(|letter| seam.push(letter.into())).collect();
            assert_eq!(streamed + &seam.finish(), added, "{old:?} {new:?}");
        }
    }
}
