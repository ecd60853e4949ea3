//! ChatGPT leaves marks in its answers where its own page draws a source, a name or a widget.

use std::collections::HashMap;

use serde_json::Value;

use super::conversation::Lenient;

const OPEN: char = '\u{e200}';
const CLOSE: char = '\u{e201}';
const SEPARATOR: char = '\u{e202}';
/// These and the three above are private characters that no font shows.
const SPAN_SIGNS: std::ops::RangeInclusive<char> = '\u{e203}'..='\u{e206}';
const OLD_OPEN: char = '【';
const OLD_CLOSE: char = '】';
/// Each mark of unknown shape costs a pass over the text.
const MAX_ODD_MARKS: usize = 100;

/// Drops citations, and puts the words back that other marks stand for.
pub(crate) fn without_marks(text: &str, references: &[Value]) -> String {
    // The list of sources at the end of an answer is "matched" by a single space.
    let listed = references.iter().filter_map(|mark| Some((mark["matched_text"].filled()?, mark["alt"].text())));
    let mut alternatives: HashMap<_, _> = listed.clone().collect();

    let mut clean = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, mark, after)) = next_candidate(rest) {
        clean.push_str(before);
        rest = after;
        // Used once, or a small file could multiply a long alternative without bound.
        let alternative = alternatives.remove(mark);
        if alternative.is_none() && !mark.ends_with(CLOSE) && !(mark.ends_with(OLD_CLOSE) && mark.contains('†')) {
            clean.push_str(mark);
            continue;
        }
        let words = words_for(mark, alternative.unwrap_or_default());
        if words.is_empty() && clean.ends_with(' ') && !after.starts_with(char::is_alphanumeric) {
            clean.pop();
        }
        clean.push_str(&words);
    }
    clean.push_str(rest);

    for (mark, alternative) in listed.filter(|(mark, _)| !mark.starts_with([OPEN, OLD_OPEN])).take(MAX_ODD_MARKS) {
        clean = clean.replacen(mark, &words_for(mark, alternative), 1);
    }
    clean.retain(|c| ![OPEN, CLOSE, SEPARATOR].contains(&c) && !SPAN_SIGNS.contains(&c));
    clean
}

/// Splits around the next opening sign and what follows it, up to its closing sign or the next opening one.
fn next_candidate(text: &str) -> Option<(&str, &str, &str)> {
    let (before, from_open) = text.split_at(text.find([OPEN, OLD_OPEN])?);
    let signs = if from_open.starts_with(OPEN) { [OPEN, OPEN, CLOSE] } else { [OPEN, OLD_OPEN, OLD_CLOSE] };
    let length = match from_open.char_indices().skip(1).find(|(_, c)| signs.contains(c)) {
        Some((at, close @ (CLOSE | OLD_CLOSE))) => at + close.len_utf8(),
        Some((at, _)) => at,
        None => from_open.len(),
    };
    let (mark, after) = from_open.split_at(length);
    Some((before, mark, after))
}

fn words_for(mark: &str, alternative: &str) -> String {
    let (kind, payload) = mark.trim_matches([OPEN, CLOSE]).split_once(SEPARATOR).unwrap_or((mark, ""));
    if kind.contains("cite") || kind.contains('†') {
        String::new()
    } else if kind == "entity" && alternative.is_empty() {
        // The payload is a category, the name, and a description.
        serde_json::from_str::<Value>(payload).unwrap_or_default()[1].text().into()
    } else {
        alternative.into()
    }
}
