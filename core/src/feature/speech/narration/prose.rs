//! One sentence of Markdown, without its marks.

use comrak::nodes::NodeValue;
use comrak::{Arena, parse_document};

/// In bytes. Code up to this length is a name, without which the sentence would have a hole.
const LONGEST_NAME: usize = 30;

/// `formula` gives the words for a formula's LaTeX.
pub(crate) fn plain(markdown: &str, formula: impl Fn(&str) -> String) -> String {
    let options = waggle_markup::markdown_with_math();
    let arena = Arena::new();
    // On one line, a displayed formula cannot be taken for a list or a heading.
    let document = parse_document(&arena, markdown.replace('\n', " ").trim(), &options);
    let mut text = String::new();
    for node in document.descendants() {
        match &node.data().value {
            NodeValue::Text(words) => text.push_str(words),
            NodeValue::Code(code) if code.literal.len() <= LONGEST_NAME => text.push_str(&code.literal),
            NodeValue::Math(math) => text.push_str(&formula(&math.literal)),
            NodeValue::HtmlInline(_) => text.push(' '),
            _ => {}
        }
    }
    let cells = text.split('|').map(|cell| {
        let words = cell.split(|character: char| character.is_whitespace() || character == '_').map(word);
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    });
    cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(", ")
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
