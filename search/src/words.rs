//! Text to words, the same way for messages and queries.
//!
//! A word is a run of letters and digits. Scripts without spaces give one word for each character: the pair that
//! begins there, or the character alone at the end of its run. An underscore inside an identifier is a word of its own,
//! which tells `parse_config` from "parse config" and still finds it by either half.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Longer words are told apart by their beginning. A SHA-256 in hex just fits.
const WORD_BYTES: usize = 64;

pub(crate) struct Word<'a> {
    pub folded: Cow<'a, str>,
    pub range: Range<usize>,
}

pub(crate) fn split(text: &str) -> impl Iterator<Item = Word<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let after_underscore = text[at..].strip_prefix('_').unwrap_or_default();
        let joins = text[..at].ends_with(is_spaced) && after_underscore.starts_with(is_spaced);
        let start = if joins { at } else { at + text[at..].find(char::is_alphanumeric)? };
        let rest = &text[start..];
        let first = rest.chars().next()?;
        at = start + first.len_utf8();
        let end = if joins {
            at
        } else if is_unspaced(first) {
            at + text[at..].chars().next().filter(|&second| is_unspaced(second)).map_or(0, char::len_utf8)
        } else {
            at = start + rest.find(|next| !is_spaced(next)).unwrap_or(rest.len());
            at
        };
        let word = &text[start..end];
        Some(Word { folded: fold(&word[..word.floor_char_boundary(WORD_BYTES)]), range: start..end })
    })
}

/// Whether a letter is Chinese, Japanese, Korean, Thai or Lao.
pub(crate) fn is_unspaced(letter: char) -> bool {
    matches!(letter,
        '\u{e00}'..='\u{eff}'
        | '\u{3005}'..='\u{3007}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}'
        | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
        && letter.is_alphanumeric()
}

fn is_spaced(letter: char) -> bool {
    if letter.is_ascii() {
        letter.is_ascii_alphanumeric()
    } else {
        (letter.is_alphanumeric() || is_combining_mark(letter)) && !is_unspaced(letter)
    }
}

/// Without case, accents and width.
fn fold(word: &str) -> Cow<'_, str> {
    if !word.is_ascii() {
        let is_accent = |mark: &char| matches!(mark, '\u{300}'..='\u{36f}');
        let plain: String = word.nfkd().filter(|mark| !is_accent(mark)).flat_map(char::to_lowercase).nfc().collect();
        plain.replace('ß', "ss").replace('ς', "σ").into()
    } else if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        word.to_ascii_lowercase().into()
    } else {
        word.into()
    }
}
