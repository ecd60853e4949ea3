//! Walks comrak's tree for one chunk, without recursion, and writes it as a flat list of blocks.

use std::sync::Arc;

use comrak::arena_tree::NodeEdge;
use comrak::nodes::{
    ListType, NodeCodeBlock, NodeLinkReferenceDefinition, NodeList, NodeTable, NodeValue, TableAlignment,
};
use comrak::{Arena, Node};

use super::chunk::{self, End};
use super::clean::clean;
use super::context::{Container, Context, Item, LEAF_LINE, Leaf, MAX_CONTAINERS, Seam};
use super::inline::{self, Content, Place};
use super::line::Line;
use super::links::{Definition, Definitions};
use super::mask::{Masks, NOTHING};
use super::output::Output;
use super::{Align, Block, Gap, Kind, MAX_BYTES, Marker, Rich, Style};

const LONGEST_LANGUAGE: usize = 64;

/// A masked chunk with its preamble, and comrak's tree of it.
pub(crate) struct Parsed<'a> {
    pub text: &'a str,
    pub root: Node<'a>,
    pub masks: &'a Masks<'a>,
    pub definitions: &'a Definitions,
    pub before: &'a Context,
    pub end: End,
}

/// Adds the chunk to `blocks`. Returns what is open at its end, and the links that it defines.
pub(crate) fn flatten(parsed: &Parsed, blocks: &mut Vec<Block>) -> (Context, Vec<Definition>) {
    let mut walk = Walk {
        parsed,
        lines: parsed.text.lines().collect(),
        last_leaf: chunk::last_leaf(parsed.root),
        output: Output { blocks, containers: Vec::new(), run: parsed.before.run.clone() },
        previous_number: 0,
        after: None,
        defined: Vec::new(),
    };
    for edge in parsed.root.traverse() {
        match edge {
            NodeEdge::Start(node) => walk.enter(node),
            NodeEdge::End(node) => walk.leave(node),
        }
    }
    (walk.after.unwrap_or_default(), walk.defined)
}

struct Walk<'a, 'p> {
    parsed: &'p Parsed<'a>,
    lines: Vec<&'a str>,
    last_leaf: Node<'a>,
    output: Output<'p>,
    /// The number of the item that was left last.
    previous_number: usize,
    /// Known once the last leaf is left.
    after: Option<Context>,
    defined: Vec<Definition>,
}

impl<'a> Walk<'a, '_> {
    fn enter(&mut self, node: Node<'a>) {
        match &node.data().value {
            NodeValue::BlockQuote => self.open(node, Container { item: None, alert: None, gap: Some(Gap::Paragraph) }),
            NodeValue::Item(list) => self.item(node, list, None),
            NodeValue::TaskItem(task) => {
                if let Some(NodeValue::List(list)) = node.parent().map(|list| list.data()).as_ref().map(|l| &l.value) {
                    self.item(node, list, Some(task.symbol.map_or(Marker::OpenTask, |_| Marker::DoneTask)));
                }
            }
            NodeValue::Paragraph => self.prose(node, Place::Paragraph, Kind::Paragraph),
            NodeValue::Heading(heading) => {
                self.prose(node, Place::Heading, |text| Kind::Heading { level: heading.level, text });
            }
            NodeValue::CodeBlock(code) => self.code(node, code),
            NodeValue::Table(table) => self.table(node, table),
            NodeValue::ThematicBreak(_) => self.output.block(Gap::Paragraph, Kind::Rule),
            NodeValue::LinkReferenceDefinition(definition) => self.definition(definition),
            _ => {}
        }
    }

    fn leave(&mut self, node: Node<'a>) {
        if node.same_node(self.last_leaf) {
            self.after = Some(self.context(node));
        }
        if matches!(node.data().value, NodeValue::BlockQuote | NodeValue::Item(_) | NodeValue::TaskItem(_)) {
            let is_empty = self.output.containers.last().is_some_and(|container| container.gap.is_some());
            let goes_on = self.after.is_some() && self.parsed.end.is_cut();
            if is_empty && !goes_on {
                self.output.block(Gap::Paragraph, Kind::Paragraph(Rich::default()));
            }
            if let Some(Container { item: Some(item), .. }) = self.output.containers.pop() {
                self.previous_number = item.number;
            }
        }
    }

    fn item(&mut self, node: Node<'a>, list: &NodeList, task: Option<Marker>) {
        let has_sibling = node.previous_sibling().is_some();
        let number = if has_sibling { self.previous_number + 1 } else { list.start };
        let marker = task.unwrap_or(match list.list_type {
            ListType::Bullet => Marker::Bullet,
            ListType::Ordered => Marker::Number(number),
        });
        // Each gap follows its own line, so a blank line far down does not move the items above it.
        let is_in_list = has_sibling || self.output.containers.last().is_some_and(|outer| outer.item.is_some());
        let gap = if is_in_list && !self.follows_blank(node) { Gap::Item } else { Gap::Paragraph };
        self.open(
            node,
            Container { item: Some(Item { marker, number, list: list.clone() }), alert: None, gap: Some(gap) },
        );
    }

    fn open(&mut self, node: Node<'a>, container: Container) {
        let reopened = self.parsed.before.containers.get(self.output.containers.len()).filter(|_| line_of(node) == 1);
        self.output.containers.push(reopened.cloned().unwrap_or(container));
    }

    fn prose(&mut self, node: Node<'a>, place: Place, kind: impl Fn(Rich) -> Kind) {
        let mut gap = self.gap(node);
        let contents = inline::read(node, place, self.parsed.masks, self.parsed.definitions);
        let last = contents.len() - 1;
        for (index, content) in contents.into_iter().enumerate() {
            match content {
                Content::Text(rich) => {
                    let is_cut = index == last && self.is_cut_inside_line(node);
                    let text = if is_cut { &rich.text } else { rich.text.trim_ascii_end() };
                    let start = if gap == Gap::None { 0 } else { text.len() - text.trim_ascii_start().len() };
                    if start == text.len() {
                        continue;
                    }
                    self.output.text(gap, &rich.part(start..text.len()), &kind);
                }
                Content::Formula(latex) => self.formula(&latex),
                Content::Drawing(lines) => self.output.drawing(gap, &lines),
                Content::Alert(alert) => {
                    self.output.containers.last_mut().into_iter().for_each(|quote| quote.alert = Some(alert));
                    self.output.block(Gap::Paragraph, Kind::Alert(alert));
                    gap = Gap::Item;
                    continue;
                }
                Content::Footnote(label) => {
                    if let Some(Container { item: Some(item), .. }) = self.output.containers.last_mut() {
                        item.marker = Marker::Footnote;
                    }
                    self.defined.push((format!("^{label}"), Arc::default()));
                }
                Content::Block(kind) => self.output.block(Gap::Paragraph, kind),
            }
            gap = Gap::Paragraph;
        }
    }

    fn formula(&mut self, latex: &str) {
        if latex.len() <= MAX_BYTES {
            self.output.block(Gap::Paragraph, Kind::Formula(latex.into()));
        } else {
            self.output.monospace(Gap::Paragraph, latex, Some(&"latex".into()));
        }
    }

    fn code(&mut self, node: Node<'a>, code: &NodeCodeBlock) {
        let gap = self.gap(node);
        let language = self.language(node, code);
        let literal = self.parsed.masks.restore(&code.literal);
        // Indented code is opened again with a line of its own.
        let own_line = usize::from(!code.fenced && gap == Gap::Line);
        let lines = literal.get(own_line..).unwrap_or_default();
        let text = lines.strip_suffix('\n').unwrap_or(lines);

        let goes_on = code.fenced && !code.closed && node.same_node(self.last_leaf) && self.parsed.end != End::Final;
        let is_begun = gap != Gap::Paragraph && self.output.run.is_some();
        if !is_begun {
            self.output.run = None;
        }
        let is_formula = language.as_deref() == Some("math") && !is_begun && text.len() <= MAX_BYTES;
        let is_held = goes_on && if self.parsed.end.is_cut() { lines.is_empty() } else { is_formula };
        if is_held || !code.fenced && text.trim().is_empty() {
            return;
        }
        if is_formula && !goes_on && !text.trim().is_empty() {
            return self.formula(text.trim());
        }
        if !(is_begun && lines.is_empty()) {
            self.output.monospace(gap, text, language.as_ref());
        }
        if code.fenced && !goes_on {
            self.output.end_code();
        }
    }

    fn language(&self, node: Node<'a>, code: &NodeCodeBlock) -> Option<Arc<str>> {
        if let Some(Leaf::Fence { language, .. }) = self.reopened(node) {
            return language.clone();
        }
        let info = self.parsed.masks.restore(&code.info);
        let word = info.split_whitespace().next()?;
        Some(clean(&word[..word.floor_char_boundary(LONGEST_LANGUAGE)]).into())
    }

    fn table(&mut self, node: Node<'a>, table: &NodeTable) {
        let columns = self.columns(node, table);
        let is_reopened = matches!(self.reopened(node), Some(Leaf::Table(_)));
        let mut gap = if is_reopened { self.gap(node) } else { Gap::Paragraph };
        for row in node.children().skip(usize::from(is_reopened)) {
            let mut cells: Vec<_> = row.children().map(|cell| self.cell(cell)).collect();
            cells.resize(columns.len(), Rich::default());
            if let Some(last) = cells.last_mut() {
                self.add_surplus(row, columns.len(), last);
            }
            self.output.row(gap, &columns, &cells);
            gap = Gap::Line;
        }
    }

    fn columns(&self, node: Node<'a>, table: &NodeTable) -> Arc<[Align]> {
        if let Some(Leaf::Table(columns)) = self.reopened(node) {
            return Arc::clone(columns);
        }
        let align = |alignment: &TableAlignment| match alignment {
            TableAlignment::None | TableAlignment::Left => Align::Left,
            TableAlignment::Center => Align::Center,
            TableAlignment::Right => Align::Right,
        };
        table.alignments.iter().map(align).collect()
    }

    fn cell(&self, node: Node) -> Rich {
        match inline::read(node, Place::Cell, self.parsed.masks, self.parsed.definitions).pop() {
            Some(Content::Text(text)) => text,
            _ => Rich::default(),
        }
    }

    /// comrak drops the cells that the header has no column for. They join the last one.
    fn add_surplus(&self, row: Node<'a>, columns: usize, last: &mut Rich) {
        let line = self.line(line_of(row));
        let surplus =
            line.cells().nth(columns).map_or("", |start| line.content[start..].trim_matches(['|', ' ', '\t']));
        if !surplus.is_empty() {
            let arena = Arena::new();
            let rich = self.cell(chunk::parse(&arena, &format!("{NOTHING} | {surplus}"), self.parsed.definitions));
            rich.pieces().for_each(|(text, style)| last.push(text, style));
        }
    }

    /// A definition stays in sight: models write lists of sources this way.
    fn definition(&mut self, definition: &NodeLinkReferenceDefinition) {
        let restore = |text: &str| clean(&self.parsed.masks.restore(text)).into_owned();
        let url = Arc::<str>::from(restore(&definition.url));
        let mut text = Rich::plain(&format!("[{}]: ", restore(&definition.label)));
        text.push(&url, &Style { link: Some(url.clone()), ..Style::default() });
        if !definition.title.is_empty() {
            text.push(&format!(" \"{}\"", restore(&definition.title)), &Style::default());
        }
        self.output.text(Gap::Paragraph, &text, Kind::Paragraph);
        self.defined.push((definition.normalized_label.clone(), url));
    }

    fn context(&self, leaf: Node<'a>) -> Context {
        let containers: Vec<_> = self.output.containers.iter().take(MAX_CONTAINERS).cloned().collect();
        let line = Line::last(self.parsed.text);
        let mut seam = match self.parsed.end {
            End::InsideLine => Seam::InsideLine { cell: 0 },
            _ if line.is_blank() => Seam::BlankLine { quotes: line.quotes() },
            _ => Seam::Line,
        };
        let leaf = match &leaf.data().value {
            NodeValue::Paragraph => Some(Leaf::Paragraph),
            NodeValue::Heading(heading) if self.is_cut_inside_line(leaf) => {
                Some(Leaf::Heading { level: heading.level })
            }
            NodeValue::CodeBlock(code) if !code.fenced => Some(Leaf::IndentedCode),
            NodeValue::CodeBlock(code) if !code.closed => {
                // A blank line is a part of the code, unless it ends a quote.
                let quoted = containers.iter().filter(|container| container.item.is_none()).count();
                if matches!(seam, Seam::BlankLine { quotes } if quotes >= quoted) {
                    seam = Seam::Line;
                }
                let fence = char::from(code.fence_char).to_string().repeat(code.fence_length);
                let opener = " ".repeat(code.fence_offset) + &fence;
                Some(Leaf::Fence { opener, language: self.language(leaf, code) })
            }
            NodeValue::Table(table) => {
                if let Seam::InsideLine { cell } = &mut seam {
                    *cell = line.cells().take(table.num_columns).count().saturating_sub(1);
                }
                Some(Leaf::Table(self.columns(leaf, table)))
            }
            _ => None,
        };
        Context { containers, leaf, seam, run: self.output.run.clone() }
    }

    /// What `node` goes on with, if the preamble opened it.
    fn reopened(&self, node: Node<'a>) -> Option<&'a Leaf> {
        self.parsed.before.leaf.as_ref().filter(|_| line_of(node) == LEAF_LINE)
    }

    fn gap(&self, node: Node<'a>) -> Gap {
        match self.reopened(node) {
            Some(_) if self.parsed.before.is_inside_line() => Gap::None,
            Some(_) => Gap::Line,
            None => Gap::Paragraph,
        }
    }

    fn is_cut_inside_line(&self, node: Node<'a>) -> bool {
        self.parsed.end == End::InsideLine && node.same_node(self.last_leaf)
    }

    fn follows_blank(&self, node: Node<'a>) -> bool {
        self.line(line_of(node).saturating_sub(1)).is_blank()
    }

    fn line(&self, number: usize) -> Line<'a> {
        Line::first(number.checked_sub(1).and_then(|index| self.lines.get(index)).copied().unwrap_or_default())
    }
}

fn line_of(node: Node) -> usize {
    node.data().sourcepos.start.line
}
