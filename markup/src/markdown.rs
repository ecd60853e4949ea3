//! Text to a flat list of small [`Block`]s, whole or as it streams in.
//!
//! comrak parses the Markdown, a chunk of a few kilobytes at a time:
//!
//! 1. `chunk` chooses where the next chunk ends, and `context` opens again what the last one left open.
//! 2. `mask` hides from comrak the formulas, the drawings and the marks that it does not know.
//! 3. At the end of a text that is still arriving, `heal` completes or holds back half-arrived syntax.
//! 4. `flatten` and `inline` turn comrak's tree into blocks.
//!
//! **Chunks depend on the text alone**, never on the pieces that it came in. That is why a finished stream equals the
//! text parsed at once, why a push costs one chunk however long the text is, and why parsing takes linear time.
//!
//! The window, speech, exports and the clipboard all work from these blocks, so none can read a text in its own way.

mod block;
mod chunk;
mod clean;
mod context;
mod document;
mod figure;
mod flatten;
mod heal;
pub mod html;
mod inline;
mod line;
mod links;
mod mask;
mod math;
mod output;
mod reader;
mod rich;
pub mod source;
mod split;
#[cfg(test)]
mod tests;
mod tree;
mod typed;

pub use block::*;
pub use document::Document;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Markdown,
    /// Markdown in which `[[art:1]]`, and so on up to this number, place a figure.
    Illustrated(u32),
    /// Text as it was typed, with its blank lines and indentation, as paragraphs.
    Plain,
    /// The same, but what stands in backticks or a fence is code.
    Typed,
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

/// Blocks that are one paragraph, heading, code block, table or tree, cut up for its size.
pub fn wholes(blocks: &[Block]) -> impl Iterator<Item = &[Block]> {
    blocks.chunk_by(|block, next| {
        matches!(next.gap, Gap::None | Gap::Line)
            && block.kind.is_cuttable()
            && std::mem::discriminant(&block.kind) == std::mem::discriminant(&next.kind)
    })
}

/// The text of blocks, with their gaps as line ends and a table's cells apart by tabs.
pub fn text_of(blocks: &[Block]) -> String {
    let mut text = String::new();
    for (index, block) in blocks.iter().enumerate() {
        text += if index == 0 { "" } else { block.gap.line_ends() };
        text += &block.kind.texts().join("\t");
    }
    text
}

/// Whether more text may follow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Flow {
    Open,
    Ended,
}
