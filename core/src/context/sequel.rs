//! Going on with an answer that was cut off.
//!
//! A model cannot be trusted to begin with the right space, or in the middle of a word. So it is asked to repeat the last
//! words, and the two texts are joined where they overlap.

const GO_ON: &str = include_str!("../../prompts/go-on.md");
/// In bytes, as are the others.
const ENDING: usize = 40;
/// A shorter one may be chance.
const LEAST_OVERLAP: usize = 6;
const MOST_OVERLAP: usize = 4000;
/// How far into the new text the last words are looked for, behind an introduction.
const MOST_INTRODUCTION: usize = 300;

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
        let has_obeyed = start.starts_with(ending) && start.len() > ending.len();
        let is_undecided = start.len() < MOST_INTRODUCTION || self.old.contains(start);
        if is_undecided && !has_obeyed { String::new() } else { self.finish() }
    }

    /// Returns what is still held back.
    pub(crate) fn finish(&mut self) -> String {
        let held = self.held.take().unwrap_or_default();
        let new = without_opening(&held, self.is_in_code);
        match self.after_repetition(new.trim_start()) {
            Some(rest) => rest.strip_prefix(&self.old[self.old.trim_end().len()..]).unwrap_or(rest).into(),
            None => format!("{}{new}", self.joint(new)),
        }
    }

    fn after_repetition<'a>(&self, new: &'a str) -> Option<&'a str> {
        let old = self.old.trim_end();
        let (ending, last_line) = (ending(old), old.lines().next_back()?.trim_start());
        let overlaps = (LEAST_OVERLAP..=new.len().min(old.len())).rev().filter_map(|length| new.get(..length));
        let cut_line = self.old.ends_with(last_line).then_some(last_line).filter(|line| line.len() > 2);
        let mut repetitions = [ending].into_iter().chain(overlaps).chain(cut_line).filter(|it| old.ends_with(it));
        repetitions.find_map(|repeated| new.strip_prefix(repeated)).or_else(|| {
            let at = new.find(ending).filter(|at| *at < MOST_INTRODUCTION && ending.len() >= ENDING / 2)?;
            Some(&new[at + ending.len()..])
        })
    }

    /// What has to stand between the two texts where nothing was repeated. A reply begins with a whole word.
    fn joint(&self, new: &str) -> &'static str {
        let (Some(last), Some(first)) = (self.old.chars().next_back(), new.chars().next()) else { return "" };
        let is_spaced = |letter: char| letter.is_alphabetic() && letter < '\u{e00}';
        if self.is_in_code || last.is_whitespace() {
            ""
        } else if last == '|' && first == '|' || ["# ", "## ", "### ", "- "].iter().any(|mark| new.starts_with(mark)) {
            "\n"
        } else if is_spaced(first) && (is_spaced(last) || ".,:;!?".contains(last)) {
            " "
        } else {
            ""
        }
    }
}

/// Without the fence of a code block that is open already, and what introduces it. A bare one may as well close it.
fn without_opening(new: &str, is_in_code: bool) -> &str {
    let fence = new.split_once("```").filter(|(before, _)| {
        let before = before.trim();
        is_in_code && (before.is_empty() || before.ends_with(':') && !before.contains('\n'))
    });
    let opening = fence.and_then(|(_, rest)| rest.split_once('\n'));
    opening.filter(|(language, _)| !language.trim().is_empty()).map_or(new, |(_, code)| code)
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
            ("Stir until it is", "smooth.", " smooth."),
            ("| Paris | 2.1 |\n| Ber", "| Berlin | 3.6 |", "lin | 3.6 |"),
            ("| Paris | 2.1 |", "| Berlin | 3.6 |", "\n| Berlin | 3.6 |"),
            ("It was signed in the town of", "Sure, continuing:\n\nIt was signed in the town of Münster.", " Münster."),
            ("```py\nfor i in ra", "Going on:\n\n```py\nfor i in range(3):", "nge(3):"),
            ("東京は", "日本の首都", "日本の首都"),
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
