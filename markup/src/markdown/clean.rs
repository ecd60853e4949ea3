//! Takes out the characters that neither the parser nor a text layout should meet.

use std::borrow::Cow;

use super::mask::SEAL;

/// Every kind of line end becomes `\n`, and every other control character but the tab becomes `�`.
pub(crate) fn clean(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| replacement(c) == c) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.replace("\r\n", "\n").chars().map(replacement).collect())
    }
}

fn replacement(c: char) -> char {
    match c {
        '\t' | ' '..='~' => c,
        '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        _ if c == SEAL || c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}
