//! Parsed text as a flat list of blocks. Each block is one row of the transcript, so none is large:
//! long code, tables, trees and paragraphs are cut into several.

use std::ops::Range;
use std::sync::Arc;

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
    /// The indices of the [`Kind::Details`] around it, outermost first.
    pub folds: Vec<usize>,
    pub gap: Gap,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nest {
    /// The first block of a quote.
    QuoteStart(Option<Alert>),
    Quote(Option<Alert>),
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
    /// Its text begins with its label.
    Footnote,
}

/// As in `> [!NOTE]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Alert {
    Note,
    Tip,
    Important,
    Warning,
    Caution,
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
    /// The title of a quote that is an alert.
    Alert(Alert),
    /// The handle of a `<details>` element. Its summary may be empty.
    Details {
        summary: Rich,
        is_open: bool,
    },
    DetailsEnd,
    /// Follows the code that it is drawn from, once that is complete.
    Drawing(Drawing),
    /// The generated picture with this number.
    Art(u32),
    /// No text gives this. It holds a place for what its reader shows between blocks, by the reader's own number.
    Slot(usize),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Drawing {
    pub notation: Notation,
    pub source: Arc<str>,
    /// Of the source, to know it by.
    pub hash: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Svg,
    Mermaid,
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
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
    pub strike: bool,
    pub code: bool,
    pub link: Option<Arc<str>>,
    /// Where the words are marked as foreign.
    pub language: Option<Arc<str>>,
    pub sense: Sense,
}

/// What a span's text stands for.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Sense {
    #[default]
    Words,
    /// HTML, which shows as it was written.
    Tag,
    /// This LaTeX, which the text renders faithfully.
    Formula(Arc<str>),
    /// This LaTeX, which has to be typeset. The text is for where that cannot be done.
    Typeset(Arc<str>),
    /// The footnote with this label.
    Note(Arc<str>),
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

impl Block {
    pub fn new(gap: Gap, kind: Kind) -> Self {
        Self { nesting: Vec::new(), folds: Vec::new(), gap, kind }
    }

    /// The label, if a footnote begins with this block.
    pub fn footnote(&self) -> Option<&Arc<str>> {
        match (self.nesting.last(), &self.kind.spans().next()?.style.sense) {
            (Some(Nest::ItemStart(Marker::Footnote)), Sense::Note(label)) => Some(label),
            _ => None,
        }
    }
}

impl Gap {
    pub fn line_ends(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Line | Self::Item => "\n",
            Self::Paragraph => "\n\n",
        }
    }
}

impl Alert {
    pub const ALL: [Self; 5] = [Self::Note, Self::Tip, Self::Important, Self::Warning, Self::Caution];

    pub(super) fn mark(self) -> &'static str {
        match self {
            Self::Note => "[!NOTE]",
            Self::Tip => "[!TIP]",
            Self::Important => "[!IMPORTANT]",
            Self::Warning => "[!WARNING]",
            Self::Caution => "[!CAUTION]",
        }
    }
}

impl Sense {
    pub fn latex(&self) -> Option<&Arc<str>> {
        if let Self::Formula(latex) | Self::Typeset(latex) = self { Some(latex) } else { None }
    }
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

    /// Only a table row has several.
    pub fn riches(&self) -> &[Rich] {
        match self {
            Self::Paragraph(rich) | Self::Heading { text: rich, .. } | Self::Details { summary: rich, .. } => {
                std::slice::from_ref(rich)
            }
            Self::Table(row) => &row.cells,
            _ => &[],
        }
    }

    pub fn riches_mut(&mut self) -> &mut [Rich] {
        match self {
            Self::Paragraph(rich) | Self::Heading { text: rich, .. } | Self::Details { summary: rich, .. } => {
                std::slice::from_mut(rich)
            }
            Self::Table(row) => &mut row.cells,
            _ => &mut [],
        }
    }

    pub fn spans(&self) -> impl Iterator<Item = &Span> {
        self.riches().iter().flat_map(|rich| &rich.spans)
    }

    /// The LaTeX that it needs typeset.
    pub fn typeset(&self) -> impl Iterator<Item = &Arc<str>> {
        let in_text = self
            .spans()
            .filter_map(|span| if let Sense::Typeset(latex) = &span.style.sense { Some(latex) } else { None });
        in_text.chain(if let Self::Formula(latex) = self { Some(latex) } else { None })
    }

    pub(super) fn is_cuttable(&self) -> bool {
        matches!(self, Self::Paragraph(_) | Self::Heading { .. }) || self.slice().is_some()
    }

    /// The texts that can be selected, found and copied, in reading order. Only a table row has several.
    pub fn texts(&self) -> Vec<&str> {
        match self {
            Self::Code(Code { text, .. }) | Self::Tree(TreeRow { line: text, .. }) | Self::Formula(text) => vec![text],
            Self::Image { alt, .. } => vec![alt],
            _ => self.riches().iter().map(|rich| rich.text.as_str()).collect(),
        }
    }
}
