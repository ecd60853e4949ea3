//! The transcript for a screen reader: the rows in view as nodes, and a cursor that the arrows move through all rows.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use iced::advanced::widget::Operation;
use iced::{Rectangle, Size, Vector};
use waggle_markup::markdown::{Block, Kind, Marker, Nest, Rich, Sense};

use super::input::{State, Target};
use super::row::{Button, Controls, Link, Press};
use super::section::{self, Heading, Part, RowId, Section, Sign, Tone};
use super::viewport::Placed;
use super::{Content, Labels};
use crate::Icon;
use crate::access::{self, Deed, Node, Role, Term, Words};
use crate::embed::{Change, Chip, Diff, Embed};

/// Orca says nothing after this role, and "read only" or "label" after each paragraph or label.
const LINE: Role = Role::ListItem;

/// A row, and one of its stops.
pub(super) type Cursor = (RowId, usize);

/// Something to be read, or pressed.
pub(super) struct Stop {
    node: Node,
    pub target: Option<Target>,
}

pub(super) struct Reading<'a> {
    pub content: &'a Content,
    pub controls: Controls<'a>,
    pub words: &'a dyn Words,
}

impl Reading<'_> {
    /// Reports a message for each section in view.
    pub(super) fn report(&self, operation: &mut dyn Operation, state: &mut State, corner: Vector) {
        let viewport = self.content.viewport.borrow();
        for rows in viewport.placed.chunk_by(|one, other| one.id.section == other.id.section) {
            let Some(section) = self.content.sections.get(rows[0].id.section) else { continue };
            let place = |placed: &Placed| {
                Rectangle::with_size(Size::new(viewport.column().1, placed.row.height))
                    + viewport.origin(placed)
                    + corner
            };
            let around = |rows: &[Placed]| place(&rows[0]).union(&place(&rows[rows.len() - 1]));
            let message = Node::new(Role::ListItem, self.speaker(section).unwrap_or_default());
            access::begin(operation, around(rows), || Node { key: key(rows[0].id.section), ..message });
            for run in rows.chunk_by(|one, other| self.container(one.id) == self.container(other.id)) {
                let container = self.container(run[0].id);
                if let Some((role, first)) = container {
                    access::begin(operation, around(run), || Node { key: key(first), ..Node::new(role, "") });
                }
                for placed in run {
                    for (at, Stop { node, target }) in self.stops(placed).into_iter().enumerate() {
                        let cursor = (placed.id, at);
                        let is_focused = state.is_focused && state.cursor == Some(cursor);
                        let node = Node { key: key(cursor), is_focused, focusable: Some(0), ..node };
                        match access::begin(operation, place(placed), || node) {
                            Some(Deed::Press) => state.remote = target,
                            Some(Deed::Focus) => state.cursor = Some(cursor),
                            None => {}
                        }
                        access::end(operation);
                    }
                }
                container.inspect(|_| access::end(operation));
            }
            access::end(operation);
        }
    }

    /// What the row says, and then its links and buttons.
    pub(super) fn stops(&self, placed: &Placed) -> Vec<Stop> {
        let Some(section) = self.content.sections.get(placed.id.section) else { return Vec::new() };
        let said = self.said(placed.id, section).into_iter().filter(|node| !node.name.is_empty());
        let links = placed.row.texts.iter().flat_map(|text| {
            text.links.iter().filter_map(|(range, link)| {
                let Link::Address(address) = link else { return None };
                let node = Node::new(Role::Link, text.content.get(range.clone())?);
                let node = Node { description: address.to_string(), can_be_pressed: true, ..node };
                Some(Stop { node, target: Some(Target::Link(address.clone())) })
            })
        });
        let buttons = placed.row.buttons.iter().filter_map(|button| {
            let node = Node { can_be_pressed: true, ..self.button(placed.id, section, button)? };
            Some(Stop { node, target: Some(Target::Button(placed.id, button.press.clone())) })
        });
        said.map(|node| Stop { node, target: None }).chain(links).chain(buttons).collect()
    }

    /// All that a section says, as one text.
    pub(super) fn whole(&self, id: section::SectionId) -> String {
        let Some(section) = self.content.sections.get(id) else { return String::new() };
        let blocks = section.blocks().iter().enumerate().filter(|(index, _)| section.cover(*index).is_none());
        let blocks = blocks.flat_map(|(index, block)| self.block(section, index, block));
        let parts = self.said(RowId { section: id, part: Part::Head }, section).into_iter().chain(blocks);
        Vec::from_iter(parts.map(|node| node.name).filter(|name| !name.is_empty())).join("\n")
    }

    fn speaker(&self, section: &Section) -> Option<String> {
        match section.role {
            section::Role::User => Some(self.words.term(Term::User)),
            section::Role::Answer { .. } => Some(self.words.term(Term::Assistant)),
            _ => None,
        }
    }

    /// The table or list that a row is in, with what tells that from its neighbours.
    fn container(&self, row: RowId) -> Option<(Role, usize)> {
        let (Part::Block(index), (_, block)) = (row.part, self.content.sections.block(row)?) else { return None };
        match &block.kind {
            Kind::Table(table) => Some((Role::Table, index - table.slice.index)),
            _ => marker(block).map(|_| (Role::List, 0)),
        }
    }

    fn said(&self, row: RowId, section: &Section) -> Vec<Node> {
        let label = |text: String| vec![Node::new(LINE, text)];
        match (row.part, &section.role) {
            (Part::Head, section::Role::Note(heading) | section::Role::Card(heading)) => label(self.heading(heading)),
            (Part::Head, section::Role::Divider(words)) => label(words.clone()),
            (Part::Block(index), _) => {
                let mut nodes =
                    section.blocks().get(index).map(|block| self.block(section, index, block)).unwrap_or_default();
                if let (0, Some(speaker), Some(first)) = (index, self.speaker(section), nodes.first_mut()) {
                    first.name = format!("{speaker}: {}", first.name);
                }
                nodes
            }
            _ => Vec::new(),
        }
    }

    fn block(&self, section: &Section, index: usize, block: &Block) -> Vec<Node> {
        let node = match (&block.kind, section.body.embed(block)) {
            (_, Some(Embed::Diff(diff))) => return self.diff(&diff),
            (_, Some(Embed::Chips(chips))) => {
                return chips.iter().map(|chip| Node::new(LINE, self.chip(chip))).collect();
            }
            (_, Some(Embed::Figure(figure))) => {
                let picture = || vec![self.words.term(Term::Picture)];
                let lines = self.content.descriptions.get(&figure).cloned().unwrap_or_else(picture);
                let role = |at| if at == 0 { Role::Figure } else { LINE };
                return lines.into_iter().enumerate().map(|(at, line)| Node::new(role(at), line)).collect();
            }
            (Kind::Paragraph(text), _) => match (block.nesting.last(), self.rich(text)) {
                (Some(Nest::ItemStart(marker)), text) => {
                    let before = match marker {
                        Marker::Number(number) => format!("{number}. "),
                        Marker::OpenTask => format!("{}: ", self.words.term(Term::Open)),
                        Marker::DoneTask => format!("{}: ", self.words.term(Term::Done)),
                        Marker::Bullet | Marker::Footnote => String::new(),
                    };
                    Node::new(Role::ListItem, before + &text)
                }
                (_, text) => Node::new(LINE, text),
            },
            (Kind::Heading { level, text }, _) => {
                Node { level: Some((*level).into()), ..Node::new(Role::Heading, self.rich(text)) }
            }
            (Kind::Code(code), _) => {
                let title = format!("{} {}", code.language.as_deref().unwrap_or_default(), self.words.term(Term::Code));
                let title = (code.slice.index == 0).then(|| Node::new(LINE, title.trim()));
                return title
                    .into_iter()
                    .chain(code.text.lines().map(|line| Node::new(LINE, line.trim_end())))
                    .collect();
            }
            (Kind::Table(row), _) => {
                let header = section.blocks().get(index - row.slice.index).filter(|_| row.slice.index > 0);
                let header =
                    header.and_then(|block| if let Kind::Table(row) = &block.kind { Some(&row.cells) } else { None });
                let cell = |(at, cell): (usize, &Rich)| match header.and_then(|cells| cells.get(at)) {
                    Some(name) if !name.text.is_empty() => format!("{}: {}", self.rich(name), self.rich(cell)),
                    _ => self.rich(cell),
                };
                Node::new(Role::Row, Vec::from_iter(row.cells.iter().enumerate().map(cell)).join(", "))
            }
            (Kind::Formula(latex), _) => Node::new(LINE, self.words.formula(latex)),
            (Kind::Alert(alert), _) => Node::new(LINE, self.labels().alert(*alert)),
            (Kind::Tree(row), _) => Node { level: Some(row.guides.len() + 1), ..Node::new(Role::ListItem, &row.label) },
            // These are buttons, or nothing.
            _ => return Vec::new(),
        };
        vec![node]
    }

    fn rich(&self, rich: &Rich) -> String {
        String::from_iter(rich.pieces().map(|(text, style)| match &style.sense {
            Sense::Formula(latex) | Sense::Typeset(latex) => self.words.formula(latex),
            _ if style.strike => self.words.struck(text),
            _ => text.to_owned(),
        }))
    }

    fn diff(&self, diff: &Diff) -> Vec<Node> {
        let lines = diff.lines.iter().filter_map(|line| {
            let term = match line.change {
                Change::Removed => Term::Removed,
                Change::Added => Term::Added,
                Change::None | Change::Gap => return None,
            };
            Some(format!(
                "{} {}: {}",
                self.words.term(term),
                line.number,
                diff.text()[line.bytes.clone()].get(2..)?.trim()
            ))
        });
        let all = [diff.header.clone()].into_iter().chain(lines).chain(diff.summary.clone());
        all.map(|line| Node::new(LINE, line)).collect()
    }

    fn chip(&self, chip: &Chip) -> String {
        match chip {
            Chip::Image(_) => self.words.term(Term::Picture),
            Chip::File { name, detail } => format!("{name}, {detail}"),
        }
    }

    fn heading(&self, heading: &Heading) -> String {
        match (heading.sign, heading.tone) {
            (Sign::Spinner, _) => format!("{}: {}", self.words.term(Term::Working), heading.title),
            (Sign::Icon(Icon::Alert), Tone::Failure) => format!("{}: {}", self.words.term(Term::Failed), heading.title),
            _ => heading.title.clone(),
        }
    }

    fn button(&self, row: RowId, section: &Section, button: &Button) -> Option<Node> {
        let (labels, sections) = (self.labels(), &self.content.sections);
        let fold = |name: String, is_open| Node { is_open: Some(is_open), ..Node::new(Role::Button, name) };
        let name = match (&button.press, row.part, &section.role) {
            (Press::Nothing, ..) => return None,
            (Press::Toggle(_), Part::Run, _) => {
                let (_, run) = sections.run_around(row.section)?;
                return Some(fold(self.heading(sections.heading_of(run)?), run.is_open));
            }
            (Press::Toggle(_), Part::Head, section::Role::Fold(heading)) => {
                return Some(fold(self.heading(heading), section.is_open));
            }
            (Press::Toggle(_), Part::Block(index), _) => match &section.blocks().get(index)?.kind {
                Kind::Details { summary, .. } if summary.text.is_empty() => {
                    return Some(fold(labels.details, section.is_unfolded(index)));
                }
                Kind::Details { summary, .. } => return Some(fold(self.rich(summary), section.is_unfolded(index))),
                Kind::Drawing(_) => labels.show_source,
                _ => labels.show_drawing,
            },
            (Press::Toggle(_), ..) => labels.details,
            (Press::ToggleTree(_), ..) => labels.show_text,
            (Press::CopySection, ..) => labels.copy,
            (Press::CopyGroup, ..) => format!("{}, {}", labels.copy, self.words.term(Term::Code)),
            (Press::LoadImage(_), ..) => match &sections.block(row)?.1.kind {
                Kind::Image { alt, .. } => format!("{} {alt}", labels.load_image),
                _ => labels.load_image,
            },
            (Press::Enlarge(_), ..) => self.words.term(Term::Picture),
            (Press::Control(key, index), ..) => (self.controls)(*key).into_iter().nth(*index)?.name,
        };
        Some(Node::new(Role::Button, name))
    }

    fn labels(&self) -> Labels {
        self.content.labels()
    }
}

fn marker(block: &Block) -> Option<Marker> {
    block
        .nesting
        .iter()
        .find_map(|nest| if let Nest::ItemStart(marker) | Nest::Item(marker) = nest { Some(*marker) } else { None })
}

fn key(of: impl Hash) -> Option<u64> {
    Some(BuildHasherDefault::<DefaultHasher>::default().hash_one(of))
}
