//! Hands Markdown to comrak in chunks of bounded size, and chooses where they end.

use std::sync::Arc;

use comrak::nodes::NodeValue;
use comrak::options::BrokenLinkReference;
use comrak::{Arena, Node};

use super::context::Context;
use super::flatten::{Parsed, flatten};
use super::heal::{self, Unfinished};
use super::line::{self, Line};
use super::links::{Definition, Definitions};
use super::mask::{Masks, NOTHING};
use super::{Block, Flow, split};

/// Why a chunk ends where it does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    /// It was cut after a line.
    Line,
    /// It was cut inside a very long line.
    InsideLine,
    /// No more has arrived yet.
    Open,
    Final,
}

impl End {
    pub(crate) fn is_cut(self) -> bool {
        matches!(self, Self::Line | Self::InsideLine)
    }
}

/// Adds a chunk to `blocks`. Returns what is open at its end, and the links that it defines.
pub(crate) fn read(
    chunk: &str,
    end: End,
    before: &Context,
    definitions: &Definitions,
    blocks: &mut Vec<Block>,
) -> (Context, Vec<Definition>) {
    let source = before.preamble() + if end == End::Open { heal::decided_lines(chunk) } else { chunk };
    let (mut text, masks) = Masks::new(&source, if end == End::Open { Flow::Open } else { Flow::Ended });
    if end == End::InsideLine && !Line::last(&text).content.is_empty() {
        // Keeps the space before the cut.
        text.push_str(NOTHING);
    }

    let arena = Arena::new();
    let mut root = parse(&arena, &text, definitions);
    if end == End::Open
        && let Some(completed) = heal::complete(&text, last_leaf(root))
    {
        text = completed;
        root = parse(&arena, &text, definitions);
    }
    flatten(&Parsed { text: &text, root, masks: &masks, definitions, before, end }, blocks)
}

/// How much of `window` makes the next chunk: all before its last block, which may go on beyond it. Only a block that
/// fills the window is cut.
pub(crate) fn first(window: &str, before: &Context) -> (usize, End) {
    let lines = &window[..line::start(window, window.len())];
    if lines.is_empty() {
        return (inside_line(window), End::InsideLine);
    }

    let source = before.preamble() + lines;
    let preamble = source.len() - lines.len();
    let (text, masks) = Masks::new(&source, Flow::Open);
    let arena = Arena::new();
    let leaf = last_leaf(parse(&arena, &text, &Definitions::default()));

    let last_block = line::offset(&source, leaf.data().sourcepos.start.line);
    // The last line stays too, since the line after it can make it a heading or a table's header.
    let last_line = line::start(&source, source.len() - 1);
    let before_whole = |cut| masks.start_of_whole(cut).map_or(cut, |start| line::start(&source, start));
    let cuts = [before_whole(last_block), before_whole(last_line), last_line];
    (cuts.into_iter().find(|&cut| cut > preamble).map_or(lines.len(), |cut| cut - preamble), End::Line)
}

/// Where to cut a very long line: outside its formulas and inline marks, if that leaves a chunk worth having.
fn inside_line(line: &str) -> usize {
    let cut = split::inside_line(line);
    let formula = Masks::new(&line[..cut], Flow::Open).1.start_of_whole(cut);
    let Unfinished { held, open } = Unfinished::of(&line[..cut]);
    let starts = open.into_iter().map(|(start, _)| start).chain(held).chain(formula);
    starts.filter(|&start| start > cut / 2).min().unwrap_or(cut)
}

pub(crate) fn parse<'a>(arena: &'a Arena<'a>, text: &str, definitions: &Definitions) -> Node<'a> {
    let mut options = comrak::Options::default();
    options.extension.autolink = true;
    options.extension.cjk_friendly_emphasis = true;
    options.extension.strikethrough = true;
    options.extension.table = true;
    options.extension.tasklist = true;
    options.parse.leave_link_reference_definitions = true;
    options.parse.broken_link_callback =
        Some(Arc::new(|reference: BrokenLinkReference| definitions.resolve(&reference)));
    comrak::parse_document(arena, text, &options)
}

/// The last block that holds no other: a paragraph, a table or the like, or an empty container.
pub(crate) fn last_leaf(root: Node) -> Node {
    let mut node = root;
    while let Some(child) = node.last_child()
        && child.data().value.block()
        && !matches!(node.data().value, NodeValue::Table(_))
    {
        node = child;
    }
    node
}
