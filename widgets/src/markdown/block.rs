//! Parsed text as a flat list of blocks. Each block is one row of the transcript, so none is large:
//! long code, tables, trees and paragraphs are cut into several.

use std::ops::Range;
use std::sync::Arc;

use crate::embed::Embed;

/// No text in a block is much longer than this.
pub const MAX_BYTES: usize = 2048;
/// No code block or plain text has more lines than this.
pub const MAX_LINES: usize = 16;
/// Anything nested deeper shows at this depth.
pub const MAX_DEPTH: usize = 8;

#[derive(Debug, Clone, PartialEq)]
pub struct Block {
    /// What the block is inside of, outermost first.
    pub nesting: Vec<Nest>,
    pub gap: Gap,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nest {
    /// The first block of a quote.
    QuoteStart,
    Quote,
    /// The first block of a list item.
    ItemStart(Marker),
    /// A later block of the item with this marker.
    Item(Marker),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    Bullet,
    Number(usize),
    OpenTask,
    DoneTask,
}

/// What lies between a block and the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    /// Nothing: the block is the first, or goes on with a line that was too long for one block.
    None,
    /// A line end inside one code block, table, tree or paragraph.
    Line,
    /// A line end between the items of a tight list.
    Item,
    Paragraph,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Paragraph(Rich),
    Heading {
        level: u8,
        text: Rich,
    },
    Code(Code),
    Table(TableRow),
    Tree(TreeRow),
    /// A display formula, as LaTeX without its delimiters.
    Formula(Arc<str>),
    Image {
        url: Arc<str>,
        alt: String,
    },
    Rule,
    Embed(Embed),
}

/// Styled text. The spans are in order, none is empty, and together they cover the text. Lines end in `\n` alone.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rich {
    pub text: String,
    pub spans: Vec<Span>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Span {
    pub range: Range<usize>,
    pub style: Style,
    pub link: Option<Arc<str>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
    pub strike: bool,
    pub code: bool,
}

/// A block's place among the neighbours that make up one code block, table or tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slice {
    /// How many come before it.
    pub index: usize,
    pub is_last: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Code {
    pub slice: Slice,
    /// The first word of the fence's info string.
    pub language: Option<Arc<str>>,
    /// Whole lines with no line end after the last, or a part of one very long line.
    pub text: Arc<str>,
}

/// The first row of a table is its header. Every row has one cell for each column.
#[derive(Debug, Clone, PartialEq)]
pub struct TableRow {
    pub slice: Slice,
    pub columns: Arc<[Align]>,
    pub cells: Vec<Rich>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Center,
    Right,
}

/// One line of an ASCII tree.
#[derive(Debug, Clone, PartialEq)]
pub struct TreeRow {
    pub slice: Slice,
    /// Exactly as it was written.
    pub line: Arc<str>,
    /// One for each level left of the label. A root has none.
    pub guides: Vec<Guide>,
    /// Empty on a line that holds only guides.
    pub label: String,
    /// A type such as `Node3D`, without its brackets.
    pub badge: Option<String>,
    /// With the arrow or other mark that starts it.
    pub comment: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Guide {
    Blank,
    /// `│`
    Through,
    /// `├─`
    Branch,
    /// `└─`
    Last,
}

impl Kind {
    pub fn slice(&self) -> Option<Slice> {
        match self {
            Self::Code(Code { slice, .. })
            | Self::Table(TableRow { slice, .. })
            | Self::Tree(TreeRow { slice, .. }) => Some(*slice),
            _ => None,
        }
    }

    pub fn links(&self) -> impl Iterator<Item = &Arc<str>> {
        let texts = match self {
            Self::Paragraph(rich) | Self::Heading { text: rich, .. } => std::slice::from_ref(rich),
            Self::Table(row) => &row.cells,
            _ => &[],
        };
        texts.iter().flat_map(|rich| &rich.spans).filter_map(|span| span.link.as_ref())
    }

    /// The texts that can be selected, found and copied, in reading order. Only a table row has several.
    pub fn texts(&self) -> Vec<&str> {
        match self {
            Self::Paragraph(rich) | Self::Heading { text: rich, .. } => vec![&rich.text],
            Self::Table(row) => row.cells.iter().map(|cell| cell.text.as_str()).collect(),
            Self::Code(Code { text, .. }) | Self::Tree(TreeRow { line: text, .. }) | Self::Formula(text) => vec![text],
            Self::Image { alt, .. } => vec![alt],
            Self::Embed(Embed::Diff(diff)) => vec![diff.text()],
            Self::Rule | Self::Embed(_) => Vec::new(),
        }
    }
}
