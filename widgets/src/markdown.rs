//! Text to a flat list of small [`Block`]s, whole or as it streams in.
//!
//! comrak parses the Markdown, a chunk of a few kilobytes at a time:
//!
//! 1. `chunk` chooses where the next chunk ends, and `context` opens again what the last one left open.
//! 2. `mask` hides formulas and drawings from comrak.
//! 3. At the end of a text that is still arriving, `heal` completes or holds back half-arrived syntax.
//! 4. `flatten` and `inline` turn comrak's tree into blocks.
//!
//! **Chunks depend on the text alone**, never on the pieces that it came in. That is why a finished stream equals the
//! text parsed at once, why a push costs one chunk however long the text is, and why parsing takes linear time.

mod block;
mod chunk;
mod clean;
mod context;
mod document;
mod figure;
mod flatten;
mod heal;
mod inline;
mod line;
mod links;
mod mask;
mod math;
mod output;
mod reader;
mod rich;
mod split;
#[cfg(test)]
mod tests;
mod tree;

pub use block::*;
pub use document::Document;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Markdown,
    /// Markdown in which `[[art:1]]`, and so on up to this number, place a figure.
    Illustrated(u32),
    /// Text as it was typed, with its blank lines and indentation, as paragraphs.
    Plain,
    /// A tool's output, as code with no language.
    Verbatim,
}

/// The first words of a text without its marks, for a line of a list.
pub fn one_line(markdown: &str) -> String {
    let document = Document::parse(Syntax::Markdown, markdown[..markdown.floor_char_boundary(300)].into());
    let words = document.blocks().iter().filter_map(|block| match &block.kind {
        Kind::Paragraph(rich) | Kind::Heading { text: rich, .. } => Some(rich.text.replace('\n', " ")),
        Kind::Formula(latex) => Some(latex.trim().replace('\n', " ")),
        _ => None,
    });
    words.collect::<Vec<_>>().join(" ")
}

/// Whether more text may follow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Flow {
    Open,
    Ended,
}
