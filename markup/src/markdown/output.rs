//! Collects blocks: places each in its containers, and cuts what is too large for one.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::context::Container;
use super::line::Line;
use super::{Align, Block, Code, Drawing, Gap, Kind, MAX_DEPTH, Notation, Rich, Slice, TableRow, TreeRow, split, tree};

/// A code block, table or tree that more slices can be added to.
#[derive(Debug, Clone)]
pub(crate) struct Run {
    slices: usize,
    kind: RunKind,
    /// How much is cut from the start of each line of an unfenced drawing.
    margin: usize,
}

#[derive(Debug, Clone)]
enum RunKind {
    Code,
    Table,
    Tree(tree::Reader),
}

impl Run {
    fn new(kind: RunKind) -> Self {
        Self { slices: 0, kind, margin: 0 }
    }
}

pub(crate) struct Output<'a> {
    pub blocks: &'a mut Vec<Block>,
    pub containers: Vec<Container>,
    /// What the last block is a slice of. A gap other than [`Gap::Paragraph`] goes on with it.
    pub run: Option<Run>,
}

impl Output<'_> {
    pub(crate) fn block(&mut self, gap: Gap, kind: Kind) {
        // What is nested too deeply keeps its innermost container, and with it its marker.
        let outer = self.containers.iter().take(self.containers.len().min(MAX_DEPTH).saturating_sub(1));
        let nesting = outer.chain(self.containers.last()).map(Container::nest).collect();
        let entered = self.containers.iter_mut().rev().map_while(|container| container.gap.take());
        let gap = entered.last().unwrap_or(gap);
        self.blocks.push(Block { nesting, ..Block::new(gap, kind) });
        self.run = None;
    }

    pub(crate) fn text(&mut self, gap: Gap, text: &Rich, kind: impl Fn(Rich) -> Kind) {
        for (range, gap) in split::pieces(&text.text, gap) {
            self.block(gap, kind(text.part(range)));
        }
    }

    /// Adds lines as a tree if they are one, and else as code.
    pub(crate) fn monospace(&mut self, gap: Gap, text: &str, language: Option<&Arc<str>>) {
        let (gap, mut run) = match self.run.take().filter(|_| gap != Gap::Paragraph) {
            Some(run @ Run { kind: RunKind::Code, .. }) => (gap, run),
            Some(run @ Run { kind: RunKind::Tree(_), .. }) if tree::fits(text) => (gap, run),
            _ if tree::is_tree(text) => (Gap::Paragraph, Run::new(RunKind::Tree(tree::Reader::default()))),
            _ => (Gap::Paragraph, Run::new(RunKind::Code)),
        };
        if let RunKind::Tree(reader) = &mut run.kind {
            for (index, line) in text.split('\n').enumerate() {
                let row = reader.row(line, next_slice(&mut run.slices));
                self.block(if index == 0 { gap } else { Gap::Line }, Kind::Tree(row));
            }
        } else {
            for (range, gap) in split::pieces(text, gap) {
                let slice = next_slice(&mut run.slices);
                self.block(gap, Kind::Code(Code { slice, language: language.cloned(), text: text[range].into() }));
            }
        }
        self.run = Some(run);
    }

    /// Adds the picture that the code before it describes, if it does.
    pub(crate) fn end_code(&mut self) {
        let Some(Run { slices, kind: RunKind::Code, .. }) = self.run else { return };
        let code = &self.blocks[self.blocks.len() - slices..];
        let Some(Kind::Code(Code { language, text, .. })) = code.first().map(|first| &first.kind) else { return };
        let begins_as_svg = ["<svg", "<?xml"].iter().any(|start| text.trim_start().starts_with(start));
        let notation = match language.as_deref().unwrap_or_default().to_lowercase().as_str() {
            "mermaid" => Notation::Mermaid,
            "svg" => Notation::Svg,
            "" | "xml" | "html" if begins_as_svg => Notation::Svg,
            _ => return,
        };
        let source = super::text_of(code);
        let source = source.trim();
        if source.is_empty() || (notation == Notation::Svg && !source.ends_with("</svg>")) {
            return;
        }
        let mut hasher = DefaultHasher::new();
        source.hash(&mut hasher);
        self.block(Gap::None, Kind::Drawing(Drawing { notation, source: source.into(), hash: hasher.finish() }));
    }

    /// Adds an unfenced drawing, without the indentation and quote marks that its lines share.
    pub(crate) fn drawing(&mut self, gap: Gap, lines: &str) {
        let so_far = self.run.as_ref().filter(|_| gap != Gap::Paragraph).map(|run| run.margin);
        let margin = lines.lines().map(|line| Line::first(line).prefix.len()).chain(so_far).min().unwrap_or(0);
        let text = lines.lines().map(|line| &line[margin..]).collect::<Vec<_>>().join("\n");
        self.monospace(gap, &text, None);
        if let Some(run) = &mut self.run {
            run.margin = margin;
        }
    }

    /// A cell that is too long goes on in further rows.
    pub(crate) fn row(&mut self, mut gap: Gap, columns: &Arc<[Align]>, cells: &[Rich]) {
        let mut run = self.run.take().filter(|_| gap != Gap::Paragraph).unwrap_or(Run::new(RunKind::Table));
        let mut pieces: Vec<_> =
            cells.iter().map(|cell| split::pieces(&cell.text, gap).map(|(range, _)| cell.part(range))).collect();
        loop {
            let row: Vec<_> = pieces.iter_mut().map(Iterator::next).collect();
            if row.iter().all(Option::is_none) {
                break;
            }
            let cells = row.into_iter().map(Option::unwrap_or_default).collect();
            let slice = next_slice(&mut run.slices);
            self.block(gap, Kind::Table(TableRow { slice, columns: Arc::clone(columns), cells }));
            gap = Gap::None;
        }
        self.run = Some(run);
    }
}

/// Sets what only a block's neighbours can tell, from block `start` on.
pub(crate) fn join(blocks: &mut [Block], start: usize) {
    let mut is_continued = false;
    for block in blocks[start..].iter_mut().rev() {
        is_continued = match &mut block.kind {
            Kind::Code(Code { slice, .. })
            | Kind::Table(TableRow { slice, .. })
            | Kind::Tree(TreeRow { slice, .. }) => {
                slice.is_last = !is_continued;
                slice.index > 0
            }
            _ => false,
        };
    }
    for index in start.max(1)..blocks.len() {
        let mut folds = blocks[index - 1].folds.clone();
        match blocks[index - 1].kind {
            Kind::Details { .. } if folds.len() < MAX_DEPTH => folds.push(index - 1),
            Kind::DetailsEnd => folds.truncate(folds.len().saturating_sub(1)),
            _ => {}
        }
        blocks[index].folds = folds;
    }
    if let Some(first) = blocks.first_mut() {
        first.gap = Gap::None;
    }
}

fn next_slice(count: &mut usize) -> Slice {
    *count += 1;
    Slice { index: *count - 1, is_last: true }
}
