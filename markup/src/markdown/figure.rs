//! The tokens that place a figure in a text.

use std::ops::Range;

const OPENING: &str = "[[art:";
const CLOSING: &str = "]]";

/// Where the first token for one of the `known` figures is, and its number.
pub(crate) fn find(text: &str, known: u32) -> Option<(Range<usize>, u32)> {
    text.match_indices(OPENING).find_map(|(start, _)| {
        let rest = &text[start + OPENING.len()..];
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let number = rest[..digits].parse::<u32>().ok()?;
        let is_token = (1..=known).contains(&number) && rest[digits..].starts_with(CLOSING);
        is_token.then_some((start..start + OPENING.len() + digits + CLOSING.len(), number))
    })
}

/// How much of the end could still become a token.
pub(crate) fn unfinished(text: &str) -> usize {
    let could_be = |tail: &str| match tail.strip_prefix(OPENING) {
        Some(rest) => matches!(rest.trim_start_matches(|character: char| character.is_ascii_digit()), "" | "]"),
        None => OPENING.starts_with(tail),
    };
    let longest = text.len().min(OPENING.len() + 11);
    (1..=longest).rev().find(|length| text.get(text.len() - length..).is_some_and(could_be)).unwrap_or(0)
}

#[cfg(test)]
mod tests {

    use crate::markdown::{Document, Kind, Syntax};

    fn shown(document: &Document) -> Vec<String> {
        let show = |kind: &Kind| {
            if let Kind::Art(number) = kind { format!("<{number}>") } else { kind.texts().concat() }
        };
        document.blocks().iter().map(|block| show(&block.kind)).collect()
    }

    #[test]
    fn a_known_token_gets_its_own_line_however_it_arrives() {
        let text = "Before [[art:2]] after `[[art:1]]` and [[art:3]].";
        let whole = Document::parse(Syntax::Illustrated(2), text.into());
        assert_eq!(shown(&whole), ["Before", "<2>", "after [[art:1]] and [[art:3]]."]);

        let mut streamed = Document::streaming(Syntax::Illustrated(2));
        for (at, character) in text.char_indices() {
            streamed.push(&character.to_string());
            assert!(at > 20 || !shown(&streamed).concat().contains(['[', ':']), "{:?}", shown(&streamed));
        }
        streamed.finish();
        assert_eq!(streamed.blocks(), whole.blocks());
    }
}
