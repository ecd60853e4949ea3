//! From a piece of the model to a list of things to draw. Coordinates are relative to the row's top left corner.

mod block;
mod bubble;
mod code;
mod diff;
mod figure;
mod fold;
mod frame;
mod names;
mod nesting;
mod rich;
mod table;
mod text;
mod tree;

pub(crate) use diff::hidden_lines;
pub(crate) use nesting::formula_look;
pub(crate) use text::{Link, Text};

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use iced::advanced::graphics::text::Paragraph;
use iced::{Border, Color, Point, Rectangle, border};

use super::Look;
use super::assets::{Asset, Assets};
use super::section::{self, Heading, Part, Role, RowId};
use super::sections::Sections;
use crate::embed::{Control, Embed, Figure, Key};
use crate::formula::Formula;
use crate::theme::size;
use crate::{Icon, Picture};
use waggle_markup::markdown::{Block, Kind};

#[derive(Debug, Default)]
pub(crate) struct Row {
    pub height: f32,
    /// Of all that it has, from the column's edge.
    pub indent: f32,
    /// Behind all else.
    pub panels: Vec<Patch>,
    /// These and the texts scroll sideways.
    pub marks: Vec<Patch>,
    pub texts: Vec<Text>,
    /// Cannot be selected.
    pub labels: Vec<Label>,
    pub buttons: Vec<Button>,
    pub pictures: Vec<(Picture, Rectangle)>,
    pub spinner: Option<Rectangle>,
    pub wide: Option<Wide>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Patch {
    pub bounds: Rectangle,
    pub color: Color,
    pub border: Border,
}

#[derive(Debug)]
pub(crate) struct Label {
    pub paragraph: Paragraph,
    pub origin: Point,
    pub color: Color,
    pub is_shy: bool,
}

#[derive(Debug)]
pub(crate) struct Button {
    pub bounds: Rectangle,
    pub press: Press,
    /// Drawn at the left of the bounds.
    pub icon: Option<Icon>,
    /// Shows only while the pointer is over its section.
    pub is_shy: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Press {
    /// What this row folds, or the drawing that it is.
    Toggle(RowId),
    ToggleTree(RowId),
    CopySection,
    CopyGroup,
    LoadImage(Arc<str>),
    Enlarge(Figure),
    /// One of the application's, by its place in the list.
    Control(Key, usize),
    /// A control that is greyed.
    Nothing,
}

/// The application's controls for a key, without their messages.
pub(crate) type Controls<'a> = &'a dyn Fn(Key) -> Vec<Control<()>>;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Keyed(Option<Key>, Vec<Control<()>>);

/// How the reader has set single rows.
#[derive(Debug, Default)]
pub(crate) struct Views {
    /// Trees that are shown as text, by their first row.
    pub as_text: HashSet<RowId>,
    /// How far each diff is scrolled.
    pub first_lines: HashMap<RowId, usize>,
    /// Names that are links.
    pub names: Arc<HashMap<String, Arc<str>>>,
}

/// The row's share of something that scrolls sideways if it has to.
#[derive(Debug)]
pub(crate) struct Wide {
    pub group: RowId,
    pub window: Rectangle,
    pub content_width: f32,
}

/// All that one row's layout depends on. A row is laid out again only when this changes.
#[derive(Debug, PartialEq)]
pub(crate) struct Input {
    is_in_run: bool,
    part: PartInput,
}

#[derive(Debug, PartialEq)]
enum PartInput {
    Run { heading: Heading, is_open: bool },
    Head { role: Role, is_open: bool, controls: Keyed },
    Block(Box<BlockInput>),
    Foot { role: Role, is_open: bool, is_streaming: bool, controls: Keyed },
}

#[derive(Debug, PartialEq)]
pub(crate) struct BlockInput {
    block: Block,
    /// It has nothing above it in its section.
    is_first: bool,
    embed: Option<Embed>,
    setting: Setting,
    asset: Asset,
    /// The fold or drawing that it is or belongs to, and whether that shows its inside.
    fold: Option<(RowId, bool)>,
    names: names::Names,
    /// The first row of its code block, table or tree.
    group: RowId,
    columns: Arc<[table::Column]>,
    as_text: bool,
    first_line: usize,
    controls: Keyed,
}

/// What a block lies in.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Setting {
    Bubble { is_first: bool, is_last: bool },
    Page,
    Fold,
    Card,
}

/// Makes rows for one placement.
pub(crate) struct Source<'a> {
    pub sections: &'a Sections,
    assets: &'a Assets,
    controls: Controls<'a>,
    look: Look,
    width: f32,
    table: Option<(RowId, Arc<[table::Column]>)>,
}

/// A row in the making, and the room that is left for its content.
struct Sheet<'a> {
    row: Row,
    look: &'a Look,
    left: f32,
    top: f32,
    width: f32,
    ink: Color,
    text_size: f32,
    /// Those in its text that are ready.
    formulas: &'a [(Arc<str>, Formula)],
}

impl<'a> Source<'a> {
    pub(crate) fn new(
        sections: &'a Sections,
        assets: &'a Assets,
        controls: Controls<'a>,
        look: Look,
        width: f32,
    ) -> Self {
        Self { sections, assets, controls, look, width, table: None }
    }

    pub(crate) fn input(&mut self, id: RowId, views: &Views) -> Option<Input> {
        let (section, run) = (self.sections.get(id.section)?, self.sections.run_around(id.section));
        let (role, is_open, is_streaming) = (&section.role, section.is_open, section.is_streaming);
        let is_in_head = |key: &Key| matches!(key, Key::Note(_) | Key::File(..));
        let part = match id.part {
            Part::Run => {
                let (_, run) = run?;
                PartInput::Run { heading: self.sections.heading_of(run)?.clone(), is_open: run.is_open }
            }
            Part::Head => {
                PartInput::Head { role: role.clone(), is_open, controls: self.keyed(section.key.filter(is_in_head)) }
            }
            Part::Block(index) => PartInput::Block(Box::new(self.block_input(id, index, views)?)),
            Part::Foot => {
                let controls = self.keyed(section.key.filter(|key| !is_in_head(key)));
                PartInput::Foot { role: role.clone(), is_open, is_streaming, controls }
            }
        };
        Some(Input { is_in_run: run.is_some() && id.part != Part::Run, part })
    }

    fn keyed(&self, key: Option<Key>) -> Keyed {
        Keyed(key, key.map(self.controls).unwrap_or_default())
    }

    fn block_input(&mut self, id: RowId, index: usize, views: &Views) -> Option<BlockInput> {
        let (section, block) = self.sections.block(id)?;
        let (blocks, embed) = (section.blocks(), section.body.embed(block));
        let controls = self.keyed(embed.as_ref().and_then(Embed::key));
        let first = index - block.kind.slice().map_or(0, |slice| slice.index);
        let group = RowId::block(id.section, first);
        let columns = match (&block.kind, &self.table) {
            (Kind::Table(_), Some((known, columns))) if *known == group => columns.clone(),
            (Kind::Table(_), _) => self.table.insert((group, table::columns(&blocks[first..]))).1.clone(),
            _ => Arc::default(),
        };
        let is_prose = |at: Option<usize>| {
            at.and_then(|at| blocks.get(at)).is_some_and(|it| matches!(it.kind, Kind::Paragraph(_)))
        };
        let setting = match section.role {
            Role::User => {
                Setting::Bubble { is_first: !is_prose(index.checked_sub(1)), is_last: !is_prose(Some(index + 1)) }
            }
            Role::Answer { .. } | Role::Note(_) | Role::Divider(_) | Role::Bare => Setting::Page,
            Role::Fold(_) => Setting::Fold,
            Role::Card(_) => Setting::Card,
        };
        let fold = match block.kind {
            Kind::Details { .. } | Kind::Drawing(_) => Some(index),
            _ => section::drawing_of(blocks, index),
        };
        let fold = fold.map(|fold| (RowId::block(id.section, fold), section.is_unfolded(fold)));
        // A drawing takes the place of its code.
        let place = match (&block.kind, fold) {
            (Kind::Drawing(_), Some((_, false))) => section::group(blocks, index - 1).start,
            _ => index,
        };
        Some(BlockInput {
            block: Block { nesting: blocks[place].nesting.clone(), gap: blocks[place].gap, ..block.clone() },
            is_first: place == 0,
            embed,
            setting,
            asset: self.assets.get(id, section, block, &self.look),
            fold,
            names: names::Names(matches!(section.role, Role::Answer { .. }).then(|| views.names.clone())),
            group,
            columns,
            as_text: views.as_text.contains(&group),
            first_line: views.first_lines.get(&id).copied().unwrap_or(0),
            controls,
        })
    }

    pub(crate) fn lay_out(&self, id: RowId, input: &Input) -> Row {
        let indent = if input.is_in_run { frame::INDENT } else { 0.0 };
        let (row, ink) = (Row { indent, ..Row::default() }, self.look.colors.text);
        let mut sheet = Sheet {
            row,
            look: &self.look,
            left: 0.0,
            top: 0.0,
            width: self.width - indent,
            ink,
            text_size: size::BODY,
            formulas: &[],
        };
        match &input.part {
            PartInput::Run { heading, is_open } => frame::run(&mut sheet, id, heading, *is_open),
            PartInput::Head { role, is_open, controls } => frame::head(&mut sheet, id, role, *is_open, controls),
            PartInput::Block(input) => block::lay_out(&mut sheet, input),
            PartInput::Foot { role, is_open, is_streaming, controls } => {
                frame::foot(&mut sheet, role, *is_open, *is_streaming, controls)
            }
        }
        if input.is_in_run {
            let bar = Rectangle { x: frame::BAR - indent, y: 0.0, width: 2.0, height: sheet.row.height };
            sheet.row.panels.push(Patch::new(bar, self.look.colors.border, 0));
        }
        sheet.row
    }

    pub(crate) fn snap(&self, length: f32) -> f32 {
        snap(length, self.look.scale)
    }
}

impl Sheet<'_> {
    /// Ends the row, on a whole pixel so that the panels of neighbouring rows join without a seam.
    fn end_at(&mut self, height: f32) -> f32 {
        self.row.height = snap(height, self.look.scale);
        self.row.height
    }

    fn add_outlined(&mut self, bounds: Rectangle, color: Color, radius: f32) {
        let border = border::rounded(radius).width(1).color(self.look.colors.border);
        self.row.panels.push(Patch { bounds, color, border });
    }

    /// From the top of the room to the end of the row.
    fn content_bounds(&self) -> Rectangle {
        Rectangle { x: self.left, y: self.top, width: self.width, height: self.row.height - self.top }
    }
}

impl Patch {
    fn new(bounds: Rectangle, color: Color, radius: impl Into<border::Radius>) -> Self {
        Self { bounds, color, border: border::rounded(radius) }
    }
}

fn snap(length: f32, scale: f32) -> f32 {
    (length * scale).round() / scale
}

/// The corners of one slice of a panel that runs over several rows.
fn corners(radius: f32, is_first: bool, is_last: bool) -> border::Radius {
    border::top(if is_first { radius } else { 0.0 }).bottom(if is_last { radius } else { 0.0 })
}
