//! A text and its blocks, whole or still arriving.

use std::mem;

use super::clean::clean;
use super::links::Definitions;
use super::reader::Reader;
use super::{Block, Flow, Syntax, figure, output};

#[derive(Debug, Clone)]
pub struct Document {
    syntax: Syntax,
    source: String,
    blocks: Vec<Block>,
    /// How much of the end of `source` is not read yet, because it may become a figure's token.
    held: usize,
    /// Present while more text may come.
    reader: Option<Box<Reader>>,
}

impl Document {
    pub fn parse(syntax: Syntax, source: String) -> Self {
        let mut document = Self::streaming(syntax);
        document.advance(&clean(&source), Flow::Ended);
        document.source = source;
        document.close();
        document
    }

    /// An empty document that is open for [`Self::push`].
    pub fn streaming(syntax: Syntax) -> Self {
        let reader = Some(Box::new(Reader::new(syntax, Definitions::default())));
        Self { syntax, source: String::new(), blocks: Vec::new(), held: 0, reader }
    }

    /// Adds text, and returns the index of the first block that may have changed. Blocks from there on may also be
    /// gone. A finished document opens again, at the cost of reading all of it.
    pub fn push(&mut self, text: &str) -> usize {
        if self.reader.is_none() {
            let source = mem::take(&mut self.source) + text;
            *self = Self::streaming(self.syntax);
            self.push(&source);
            return 0;
        }
        // The `\r` of a `\r\n` that came in two pieces has ended the line already.
        let start = self.source.len() - self.held + usize::from(text.starts_with('\n') && self.source.ends_with('\r'));
        self.source.push_str(text);
        self.held =
            if matches!(self.syntax, Syntax::Illustrated(1..)) { figure::unfinished(&self.source[start..]) } else { 0 };
        let new = self.source[start..self.source.len() - self.held].to_owned();
        self.advance(&clean(&new), Flow::Open)
    }

    /// Shows all that was held back, and returns the index of the first block that may have changed.
    pub fn finish(&mut self) -> usize {
        let held = self.source[self.source.len() - mem::take(&mut self.held)..].to_owned();
        self.advance(&held, Flow::Ended).min(self.close())
    }

    pub fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// The text exactly as it came.
    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn into_blocks(self) -> Vec<Block> {
        self.blocks
    }

    /// Returns the index of the first block that changed.
    fn advance(&mut self, text: &str, flow: Flow) -> usize {
        let Some(reader) = &mut self.reader else { return self.blocks.len() };
        // The last settled block can still turn out not to be the last slice.
        let start = reader.settled().saturating_sub(1);
        let old = self.blocks[start..].to_vec();
        reader.read(text, flow, &mut self.blocks);
        output::join(&mut self.blocks, start);
        start + common_len(&old, &self.blocks[start..])
    }

    /// Drops the reader. A link may be defined chunks after its use, so a long text that defines any is read again.
    /// Returns the index of the first block that changed.
    fn close(&mut self) -> usize {
        let mut unchanged = self.blocks.len();
        if let Some(definitions) = self.reader.take().and_then(|reader| reader.into_far_definitions()) {
            let old = mem::take(&mut self.blocks);
            Reader::new(self.syntax, definitions).read(&clean(&self.source), Flow::Ended, &mut self.blocks);
            output::join(&mut self.blocks, 0);
            unchanged = common_len(&old, &self.blocks);
        }
        self.blocks.shrink_to_fit();
        unchanged
    }
}

fn common_len(old: &[Block], new: &[Block]) -> usize {
    old.iter().zip(new).take_while(|(old, new)| old == new).count()
}
