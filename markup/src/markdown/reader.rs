//! Reads a text front to back, settling it chunk by chunk.

use super::chunk::{self, End};
use super::context::Context;
use super::links::Definitions;
use super::{Block, Code, Flow, Gap, Kind, MAX_BYTES, Rich, Slice, Syntax, split, typed};

/// The most text that is ever parsed at once, and so the most that a push parses again.
pub(crate) const WINDOW: usize = 2 * MAX_BYTES;

#[derive(Debug, Clone)]
pub(crate) struct Reader {
    syntax: Syntax,
    /// The text after the last settled chunk.
    tail: String,
    /// How many blocks the settled chunks made.
    settled: usize,
    /// In plain and verbatim text, the gap before the tail.
    gap: Gap,
    context: Context,
    definitions: Definitions,
}

impl Reader {
    pub(crate) fn new(mut syntax: Syntax, mut definitions: Definitions) -> Self {
        if let Syntax::Illustrated(figures) = syntax {
            (syntax, definitions.figures) = (Syntax::Markdown, figures);
        }
        Self { syntax, tail: String::new(), settled: 0, gap: Gap::None, context: Context::default(), definitions }
    }

    pub(crate) fn settled(&self) -> usize {
        self.settled
    }

    /// The links defined so far, if a chunk was read without knowing all of them.
    pub(crate) fn into_far_definitions(self) -> Option<Definitions> {
        (self.settled > 0 && !self.definitions.is_empty()).then_some(self.definitions)
    }

    /// Takes in clean text, and replaces the blocks that are not settled.
    pub(crate) fn read(&mut self, text: &str, flow: Flow, blocks: &mut Vec<Block>) {
        blocks.truncate(self.settled);
        let tail = std::mem::take(&mut self.tail) + text;
        let mut rest = tail.as_str();
        // Typed text does not stream, and is read in one go.
        while rest.len() > WINDOW && self.syntax != Syntax::Typed {
            rest = &rest[self.settle(&rest[..rest.floor_char_boundary(WINDOW)], blocks)..];
        }
        self.settled = blocks.len();
        self.show_tail(rest, flow, blocks);
        self.tail = rest.to_owned();
    }

    /// Reads the first chunk of `window` for good, and returns its length.
    fn settle(&mut self, window: &str, blocks: &mut Vec<Block>) -> usize {
        if self.syntax == Syntax::Markdown {
            let (len, end) = chunk::first(window, &self.context);
            let (context, defined) = chunk::read(&window[..len], end, &self.context, &self.definitions, blocks);
            self.context = context;
            self.definitions.extend(defined);
            return len;
        }
        let whole = split::Cut { end: window.len(), next: window.len(), gap: Gap::None };
        let cut = split::first_cut(window).unwrap_or(whole);
        self.add_literal(&window[..cut.end], self.gap, blocks);
        self.gap = cut.gap;
        cut.next
    }

    fn show_tail(&mut self, tail: &str, flow: Flow, blocks: &mut Vec<Block>) {
        match (self.syntax, flow) {
            (Syntax::Markdown, Flow::Open) => {
                chunk::read(tail, End::Open, &self.context, &self.definitions, blocks);
            }
            (Syntax::Markdown, Flow::Ended) => {
                let (_, defined) = chunk::read(tail, End::Final, &self.context, &self.definitions, blocks);
                self.definitions.extend(defined);
            }
            _ if tail.is_empty() => {}
            (Syntax::Typed, _) => typed::read(tail, blocks),
            (syntax, _) => {
                let text = tail.strip_suffix('\n').filter(|_| syntax == Syntax::Verbatim).unwrap_or(tail);
                for (range, gap) in split::pieces(text, self.gap) {
                    self.add_literal(&text[range], gap, blocks);
                }
            }
        }
    }

    fn add_literal(&self, text: &str, gap: Gap, blocks: &mut Vec<Block>) {
        let kind = if self.syntax == Syntax::Verbatim {
            Kind::Code(Code { slice: Slice { index: blocks.len(), is_last: true }, language: None, text: text.into() })
        } else {
            Kind::Paragraph(Rich::plain(text))
        };
        blocks.push(Block::new(gap, kind));
    }
}
