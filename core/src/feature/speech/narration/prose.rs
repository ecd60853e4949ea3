//! One sentence of Markdown, without its marks.

use comrak::nodes::NodeValue;
use comrak::{Arena, parse_document};

use super::formula;

/// In bytes. Code up to this length is a name, without which the sentence would have a hole.
const LONGEST_NAME: usize = 30;

pub(crate) struct Prose(Vec<Piece>);

enum Piece {
    Text(String),
    Formula(String),
}

impl Prose {
    pub(crate) fn parse(markdown: &str) -> Self {
        let options = waggle_markup::markdown_with_math();
        let arena = Arena::new();
        // On one line, a displayed formula cannot be taken for a list or a heading.
        let document = parse_document(&arena, markdown.replace('\n', " ").trim(), &options);
        let pieces = document.descendants().filter_map(|node| match &node.data().value {
            NodeValue::Text(text) => Some(Piece::Text(text.to_string())),
            NodeValue::Code(code) if code.literal.len() <= LONGEST_NAME => Some(Piece::Text(code.literal.clone())),
            NodeValue::Math(math) => Some(Piece::Formula(math.literal.clone())),
            NodeValue::HtmlInline(_) => Some(Piece::Text(" ".into())),
            _ => None,
        });
        Self(pieces.collect())
    }

    pub(crate) fn without_formulas(&self) -> String {
        self.text(|_| String::new())
    }

    pub(crate) fn spoken(&self, language: &str) -> String {
        self.text(|latex| formula::spoken(latex, language))
    }

    fn text(&self, formula: impl Fn(&str) -> String) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Formula(latex) => formula(latex),
        };
        let text: String = self.0.iter().map(piece).collect();
        let cells = text.split('|').map(|cell| {
            let words = cell.split(|character: char| character.is_whitespace() || character == '_').map(word);
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
        });
        cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(", ")
    }
}

/// Of an address only the host is said. Emphasis that spans sentences leaves its marks behind, and a voice would
/// name them, as it would each emoji and each line of a drawing.
fn word(written: &str) -> String {
    if written.contains("[[art:") {
        return String::new();
    } else if written == "*" {
        return "×".into();
    }
    let host = written.split_once("://").and_then(|(_, address)| address.split(['/', '?', '#']).next());
    let is_mute = |character: &char| {
        character.is_control()
            || matches!(character, '*' | '`' | '~' | '\u{200d}' | '\u{fe0f}' | '\u{2500}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}')
    };
    host.unwrap_or(written).chars().filter(|character| !is_mute(character)).collect()
}
