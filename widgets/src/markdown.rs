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

/// A short text without its marks, for where no transcript shows it.
pub fn plain(markdown: &str) -> String {
    let document = Document::parse(Syntax::Markdown, markdown.into());
    let lines = document.blocks().iter().map(|block| match &block.kind {
        Kind::Formula(latex) => latex.trim().into(),
        kind => kind.texts().join(" "),
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Whether more text may follow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Flow {
    Open,
    Ended,
}
