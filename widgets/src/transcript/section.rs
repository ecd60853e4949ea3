//! The transcript's model: sections, and the rows that they consist of.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, OnceLock};

use crate::Icon;
use crate::embed::{Embed, Key};
use crate::markdown::{Block, Document, Gap, Kind, Syntax};

/// Shorter text is parsed when it comes into view, which takes a small part of a frame.
const LAZY_BYTES: usize = 16 * 1024;
const KEPT_PARSED: i64 = 6;

/// Stays the same while sections are added before and after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SectionId(i64);

/// Cheap to clone.
#[derive(Debug, Clone)]
pub struct Section {
    pub(super) role: Role,
    pub(super) key: Option<Key>,
    pub(super) body: Arc<Body>,
    pub(super) is_open: bool,
    pub(super) is_streaming: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Role {
    User,
    Answer {
        caption: String,
    },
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
        source: String,
        blocks: Vec<Block>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct RowId {
    pub section: SectionId,
    pub part: Part,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Part {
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
        Self { is_open: !matches!(role, Role::Fold(_)), role, key: None, body: Arc::new(body), is_streaming: false }
    }

    /// The application is asked for this key's controls.
    pub fn keyed(self, key: Key) -> Self {
        Self { key: Some(key), ..self }
    }

    /// Adds embeds above and below the text.
    pub fn with(mut self, above: Vec<Embed>, below: Vec<Embed>) -> Self {
        if !(above.is_empty() && below.is_empty()) {
            let block = |embed| Block { nesting: Vec::new(), gap: Gap::Paragraph, kind: Kind::Embed(embed) };
            let text = self
                .body
                .peek()
                .into_owned()
                .into_iter()
                .enumerate()
                .map(|(index, block)| Block { gap: if index == 0 { Gap::Item } else { block.gap }, ..block });
            let blocks = above.into_iter().map(block).chain(text).chain(below.into_iter().map(block)).collect();
            self.body = Arc::new(Body::Mixed { source: self.body.source().into(), blocks });
        }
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

    /// The blocks that show.
    pub(super) fn blocks(&self) -> &[Block] {
        if self.is_open { self.body.blocks() } else { &[] }
    }

    /// A rough height that needs no parsing, for the scrollbar.
    fn weight(&self) -> f64 {
        60.0 + if self.is_open { self.body.source().len() as f64 * 0.5 } else { 0.0 }
    }
}

impl Body {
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
    let more = blocks.iter().skip(index).take_while(|block| slice(block).is_some_and(|slice| !slice.is_last)).count();
    start..blocks.len().min(index + more + 1)
}

#[derive(Debug, Default)]
pub(super) struct Sections {
    /// Each with the sum of the weights before it, counted from the section that was added first.
    list: VecDeque<(f64, Section)>,
    first: i64,
}

impl Sections {
    pub(crate) fn get(&self, id: SectionId) -> Option<&Section> {
        self.list.get(self.index(id)?).map(|(_, section)| section)
    }

    pub(crate) fn ids(&self) -> Option<RangeInclusive<SectionId>> {
        (!self.list.is_empty()).then(|| SectionId(self.first)..=SectionId(self.first + self.list.len() as i64 - 1))
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (SectionId, &Section)> {
        self.list.iter().enumerate().map(|(index, (_, section))| (SectionId(self.first + index as i64), section))
    }

    pub(crate) fn push_back(&mut self, section: Section) -> SectionId {
        self.list.push_back((self.span().end, section));
        SectionId(self.first + self.list.len() as i64 - 1)
    }

    pub(crate) fn push_front(&mut self, section: Section) {
        self.list.push_front((self.span().start - section.weight(), section));
        self.first -= 1;
    }

    pub(crate) fn pop_back(&mut self) -> Option<Section> {
        self.list.pop_back().map(|(_, section)| section)
    }

    /// Costs a step for each later section.
    pub(crate) fn change(&mut self, id: SectionId, change: impl FnOnce(&mut Section)) {
        let Some(index) = self.index(id) else { return };
        let section = &mut self.list[index].1;
        let before = section.weight();
        change(section);
        let grown = section.weight() - before;
        self.list.range_mut(index + 1..).for_each(|(start, _)| *start += grown);
    }

    /// Forgets the blocks of one section some way above this new one, so that a chat that runs for hours holds little more
    /// than its text. They are parsed again if they come into view.
    pub(crate) fn release_before(&mut self, newest: SectionId) {
        self.change(SectionId(newest.0 - KEPT_PARSED), |section| {
            let syntax = match &*section.body {
                Body::Lazy { syntax, .. } => *syntax,
                Body::Parsed(document) => document.syntax(),
                Body::Mixed { .. } => return,
            };
            if !section.is_streaming && section.body.source().len() <= 4 * LAZY_BYTES {
                section.body =
                    Arc::new(Body::Lazy { syntax, source: section.body.source().into(), parsed: OnceLock::new() });
            }
        });
    }

    pub(crate) fn first_row(&self) -> Option<RowId> {
        self.ids().map(|ids| RowId { section: *ids.start(), part: Part::Head })
    }

    pub(crate) fn last_row(&self) -> Option<RowId> {
        self.ids().map(|ids| RowId { section: *ids.end(), part: Part::Foot })
    }

    pub(crate) fn after(&self, row: RowId) -> Option<RowId> {
        let next = match row.part {
            Part::Head => 0,
            Part::Block(index) => index + 1,
            Part::Foot => {
                return Some(RowId { section: SectionId(row.section.0 + 1), part: Part::Head })
                    .filter(|row| self.has(*row));
            }
        };
        let part = if next < self.get(row.section)?.blocks().len() { Part::Block(next) } else { Part::Foot };
        Some(RowId { part, ..row })
    }

    pub(crate) fn before(&self, row: RowId) -> Option<RowId> {
        let blocks = match row.part {
            Part::Head => {
                return Some(RowId { section: SectionId(row.section.0 - 1), part: Part::Foot })
                    .filter(|row| self.has(*row));
            }
            Part::Block(index) => index,
            Part::Foot => self.get(row.section)?.blocks().len(),
        };
        Some(RowId { part: blocks.checked_sub(1).map_or(Part::Head, Part::Block), ..row })
    }

    /// Rows go when a fold closes or a streaming text turns out differently.
    pub(crate) fn has(&self, row: RowId) -> bool {
        self.get(row.section)
            .is_some_and(|section| !matches!(row.part, Part::Block(index) if index >= section.blocks().len()))
    }

    /// Where the whole list lies on the scale of weights.
    pub(crate) fn span(&self) -> Range<f64> {
        let start = self.list.front().map_or(0.0, |(start, _)| *start);
        start..self.list.back().map_or(0.0, |(start, section)| start + section.weight())
    }

    /// Where a place lies on the scale of weights. `within` is from 0 at the row's top to 1 at its bottom.
    pub(crate) fn position(&self, row: RowId, within: f32) -> f64 {
        let Some((start, section)) = self.index(row.section).map(|index| &self.list[index]) else { return 0.0 };
        let blocks = section.blocks().len();
        let ordinal = match row.part {
            Part::Head => 0,
            Part::Block(index) => index + 1,
            Part::Foot => blocks + 1,
        };
        start + section.weight() * (ordinal as f64 + f64::from(within)) / (blocks + 2) as f64
    }

    /// The inverse of [`Self::position`].
    pub(crate) fn place_at(&self, position: f64) -> Option<(RowId, f32)> {
        let index = self.list.partition_point(|(start, _)| *start <= position).saturating_sub(1);
        let (start, section) = self.list.get(index)?;
        let blocks = section.blocks().len();
        let rows = ((position - start) / section.weight()).clamp(0.0, 0.999_999) * (blocks + 2) as f64;
        let part = match rows as usize {
            0 => Part::Head,
            ordinal if ordinal <= blocks => Part::Block(ordinal - 1),
            _ => Part::Foot,
        };
        Some((RowId { section: SectionId(self.first + index as i64), part }, rows.fract() as f32))
    }

    fn index(&self, id: SectionId) -> Option<usize> {
        usize::try_from(id.0 - self.first).ok().filter(|index| *index < self.list.len())
    }
}
