//! A section of the transcript, and the rows that it consists of.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use waggle_markup::markdown::{Block, Document, Gap, Kind, Syntax};

use crate::Icon;
use crate::embed::{Embed, Figure, Key};

/// Shorter text is parsed when it comes into view, which takes a small part of a frame.
const LAZY_BYTES: usize = 16 * 1024;

/// Stays the same while sections are added before and after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SectionId(pub(super) i64);

/// Cheap to clone.
#[derive(Debug, Clone)]
pub struct Section {
    pub(super) role: Role,
    pub(super) key: Option<Key>,
    pub(super) body: Arc<Body>,
    pub(super) is_open: bool,
    pub(super) is_streaming: bool,
    pub(super) stride: Stride,
    /// It lies in a run that is closed.
    pub(super) is_hidden: bool,
    /// The blocks that the reader has switched: folds from how they came, and drawings to their source.
    flipped: Vec<usize>,
}

/// A section's part in a run, which shows as one line until that is clicked.
#[derive(Debug, Clone, PartialEq)]
pub enum Stride {
    Alone,
    /// It belongs to a run only if it stands between two of its steps.
    Aside,
    First,
    /// With the heading of the run so far.
    Next(Box<Heading>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Role {
    User,
    Answer {
        caption: String,
        /// Follows the caption while the pointer is over the section.
        details: String,
    },
    /// A line across the column, with these words in it.
    Divider(String),
    /// Only its heading shows until it is clicked.
    Fold(Heading),
    /// Nothing but a heading.
    Note(Heading),
    /// A heading and its content on a panel.
    Card(Heading),
    /// Nothing but its content.
    Bare,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Heading {
    pub sign: Sign,
    pub title: String,
    pub tone: Tone,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Icon(Icon),
    Spinner,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Quiet,
    Warning,
    Failure,
    Success,
}

#[derive(Debug, Clone)]
pub(super) enum Body {
    Lazy {
        syntax: Syntax,
        source: String,
        parsed: OnceLock<Box<Document>>,
    },
    Parsed(Box<Document>),
    /// Text with embeds.
    Mixed {
        syntax: Syntax,
        source: String,
        blocks: Vec<Block>,
        /// For the slots among the blocks.
        embeds: Vec<Embed>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct RowId {
    pub section: SectionId,
    pub part: Part,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Part {
    /// The line of the run that begins with the section.
    Run,
    Head,
    Block(usize),
    Foot,
}

impl Section {
    /// Parses a long text at once, so build the sections of a stored chat off the UI thread.
    pub fn new(role: Role, syntax: Syntax, source: String) -> Self {
        let body = if source.len() > LAZY_BYTES {
            Body::Parsed(Box::new(Document::parse(syntax, source)))
        } else {
            Body::Lazy { syntax, source, parsed: OnceLock::new() }
        };
        Self {
            is_open: !matches!(role, Role::Fold(_)),
            role,
            key: None,
            body: Arc::new(body),
            is_streaming: false,
            stride: Stride::Alone,
            is_hidden: false,
            flipped: Vec::new(),
        }
    }

    /// The application is asked for this key's controls.
    pub fn keyed(self, key: Key) -> Self {
        Self { key: Some(key), ..self }
    }

    pub fn in_run(self, stride: Stride) -> Self {
        Self { stride, ..self }
    }

    pub fn is_in_run(&self) -> bool {
        self.stride != Stride::Alone
    }

    /// Adds embeds above and below the text.
    pub fn with(mut self, above: Vec<Embed>, below: Vec<Embed>) -> Self {
        if above.is_empty() && below.is_empty() {
            return self;
        }
        let slot = |number| Block::new(Gap::Paragraph, Kind::Slot(number));
        let mut blocks = Vec::from_iter((0..above.len()).map(slot));
        for (index, mut block) in self.body.peek().into_owned().into_iter().enumerate() {
            block.folds.iter_mut().for_each(|fold| *fold += above.len());
            blocks.push(Block { gap: if index == 0 { Gap::Item } else { block.gap }, ..block });
        }
        blocks.extend((above.len()..above.len() + below.len()).map(slot));
        let (syntax, source) = (self.body.syntax(), self.body.source().into());
        self.body = Arc::new(Body::Mixed { syntax, source, blocks, embeds: [above, below].concat() });
        self
    }

    pub fn opened(self) -> Self {
        Self { is_open: true, ..self }
    }

    pub fn note(heading: Heading) -> Self {
        Self::new(Role::Note(heading), Syntax::Plain, String::new())
    }

    /// Empty, to be filled with [`Content::write`](super::Content::write).
    pub fn streaming(role: Role, syntax: Syntax) -> Self {
        let body = Arc::new(Body::Parsed(Box::new(Document::streaming(syntax))));
        Self { body, is_streaming: true, ..Self::new(role, syntax, String::new()) }
    }

    pub(super) fn shows_text(&self) -> bool {
        self.is_open && !self.is_hidden
    }

    /// None while it is closed.
    pub(super) fn blocks(&self) -> &[Block] {
        if self.shows_text() { self.body.blocks() } else { &[] }
    }

    pub(super) fn flip(&mut self, index: usize) {
        if let Some(at) = self.flipped.iter().position(|flipped| *flipped == index) {
            self.flipped.remove(at);
        } else {
            self.flipped.push(index);
        }
    }

    /// Whether a fold shows what it holds, or a drawing its source.
    pub(super) fn is_unfolded(&self, index: usize) -> bool {
        let comes_open =
            matches!(self.blocks().get(index), Some(Block { kind: Kind::Details { is_open: true, .. }, .. }));
        comes_open != self.flipped.contains(&index)
    }

    /// The fold or drawing that hides this block, and all the blocks that it hides.
    pub(super) fn cover(&self, index: usize) -> Option<(usize, Range<usize>)> {
        let blocks = self.blocks();
        let folds = &blocks.get(index)?.folds;
        if let Some(&fold) = folds.iter().find(|fold| !self.is_unfolded(**fold)) {
            let count = blocks[fold + 1..].partition_point(|block| block.folds.contains(&fold));
            return Some((fold, fold + 1..fold + 1 + count));
        }
        let drawing = drawing_of(blocks, index).filter(|drawing| !self.is_unfolded(*drawing))?;
        Some((drawing, group(blocks, index)))
    }

    /// Forgets the blocks of a short text. They are parsed again if they come into view.
    pub(super) fn release(&mut self) {
        if !self.is_streaming && !matches!(*self.body, Body::Mixed { .. }) && self.body.source().len() <= 4 * LAZY_BYTES
        {
            let (syntax, source) = (self.body.syntax(), self.body.source().into());
            self.body = Arc::new(Body::Lazy { syntax, source, parsed: OnceLock::new() });
        }
    }

    /// A rough height that needs no parsing, for the scrollbar.
    pub(super) fn weight(&self) -> f64 {
        match (self.is_hidden, self.is_open) {
            (true, _) => 0.0,
            (false, false) => 60.0,
            (false, true) => 60.0 + self.body.source().len() as f64 * 0.5,
        }
    }
}

impl Body {
    pub(crate) fn syntax(&self) -> Syntax {
        match self {
            Self::Lazy { syntax, .. } | Self::Mixed { syntax, .. } => *syntax,
            Self::Parsed(document) => document.syntax(),
        }
    }

    /// What stands in the place of one of its blocks.
    pub(crate) fn embed(&self, block: &Block) -> Option<Embed> {
        match (&block.kind, self) {
            (Kind::Art(number), _) => Some(Embed::Figure(Figure::Art(*number))),
            (Kind::Drawing(drawing), _) => Some(Embed::Figure(Figure::Drawing(drawing.hash))),
            (Kind::Slot(number), Self::Mixed { embeds, .. }) => embeds.get(*number).cloned(),
            _ => None,
        }
    }

    /// Those of one of its blocks, a diff's too.
    pub(crate) fn texts<'a>(&'a self, block: &'a Block) -> Vec<&'a str> {
        match (&block.kind, self) {
            (Kind::Slot(number), Self::Mixed { embeds, .. }) if let Some(Embed::Diff(diff)) = embeds.get(*number) => {
                vec![diff.text()]
            }
            (kind, _) => kind.texts(),
        }
    }

    pub(crate) fn source(&self) -> &str {
        match self {
            Self::Lazy { source, .. } | Self::Mixed { source, .. } => source,
            Self::Parsed(document) => document.source(),
        }
    }

    pub(crate) fn blocks(&self) -> &[Block] {
        match self {
            Self::Lazy { syntax, source, parsed } => {
                parsed.get_or_init(|| Box::new(Document::parse(*syntax, source.clone()))).blocks()
            }
            Self::Parsed(document) => document.blocks(),
            Self::Mixed { blocks, .. } => blocks,
        }
    }

    /// For a pass over the whole chat, which must not leave all of it parsed in memory.
    pub(crate) fn peek(&self) -> Cow<'_, [Block]> {
        match self {
            Self::Lazy { syntax, source, parsed } if parsed.get().is_none() => {
                Document::parse(*syntax, source.clone()).into_blocks().into()
            }
            _ => self.blocks().into(),
        }
    }
}

impl RowId {
    pub(crate) fn block(section: SectionId, index: usize) -> Self {
        Self { section, part: Part::Block(index) }
    }
}

/// The indices of the blocks that make one code block, table or tree with the block at `index`.
pub(super) fn group(blocks: &[Block], index: usize) -> Range<usize> {
    let slice = |block: &Block| block.kind.slice();
    let start = index - blocks.get(index).and_then(slice).map_or(0, |slice| slice.index);
    let is_in_group =
        |block: &Block| slice(block).is_some_and(|slice| blocks.element_offset(block) == Some(start + slice.index));
    start..(index + 1).max(start + blocks[start..].partition_point(is_in_group))
}

/// The index of the drawing that is made from the code at `index`.
pub(super) fn drawing_of(blocks: &[Block], index: usize) -> Option<usize> {
    let Kind::Code(_) = blocks.get(index)?.kind else { return None };
    let next = group(blocks, index).end;
    matches!(blocks.get(next)?.kind, Kind::Drawing(_)).then_some(next)
}
