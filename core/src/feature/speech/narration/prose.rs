//! One sentence of Markdown, parsed into what is said.

use comrak::Arena;
use comrak::nodes::{ListType, NodeValue};
use waggle_markup::{END_OF_LANGUAGE, language_of};

/// In bytes. Code up to this length is a name, without which the sentence would have a hole.
const LONGEST_NAME: usize = 30;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Piece {
    pub content: Content,
    /// Where it is marked as foreign.
    pub language: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Content {
    Words(String),
    Latex(String),
}

/// What stands between two pipes.
pub(super) type Cell = Vec<Piece>;

impl Piece {
    pub(super) fn words(words: &str) -> Self {
        Self { content: Content::Words(words.into()), language: None }
    }

    pub(super) fn unmarked_words(&self) -> Option<&str> {
        if let (Content::Words(words), None) = (&self.content, &self.language) { Some(words) } else { None }
    }
}

pub(super) fn is_blank(cell: &Cell) -> bool {
    cell.iter().all(|piece| matches!(&piece.content, Content::Words(words) if words.trim().is_empty()))
}

/// Only a table's row has more than one.
pub(super) fn cells(markdown: &str) -> Vec<Cell> {
    let arena = Arena::new();
    // On one line, a displayed formula cannot be taken for a list or a heading.
    let line = markdown.replace('\n', " ");
    let document =
        waggle_markup::parse(&arena, line.trim().trim_end_matches('|'), &waggle_markup::markdown_with_math());
    let (mut cells, mut cell, mut language) = (Vec::new(), Cell::new(), None);
    // What is struck out is not meant.
    let is_struck =
        |node: &comrak::Node<'_>| node.ancestors().any(|it| matches!(it.data().value, NodeValue::Strikethrough(_)));
    for node in document.descendants().filter(|node| !is_struck(node)) {
        let content = match &node.data().value {
            NodeValue::Text(text) if super::splitter::is_row(markdown) => {
                for (index, words) in text.split('|').enumerate() {
                    cells.extend((index > 0).then(|| std::mem::take(&mut cell)));
                    cell.push(Piece { content: Content::Words(words.into()), language: language.clone() });
                }
                continue;
            }
            NodeValue::Text(words) => Content::Words(words.to_string()),
            NodeValue::Code(code) if code.literal.len() <= LONGEST_NAME => Content::Words(code.literal.clone()),
            NodeValue::Math(math) => Content::Latex(math.literal.clone()),
            NodeValue::List(list) if list.list_type == ListType::Ordered => Content::Words(format!("{}, ", list.start)),
            NodeValue::HtmlInline(tag) if tag == END_OF_LANGUAGE || language_of(tag).is_some() => {
                language = language_of(tag).map(String::from);
                continue;
            }
            NodeValue::HtmlInline(tag) => Content::Words(if tag == "<sup>" { "^" } else { " " }.into()),
            _ => continue,
        };
        cell.push(Piece { content, language: language.clone() });
    }
    cells.push(cell);
    cells
}
