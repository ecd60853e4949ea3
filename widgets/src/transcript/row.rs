//! From a piece of the model to a list of things to draw. Coordinates are relative to the row's top left corner.

mod block;
mod code;
mod diff;
mod figure;
mod frame;
mod table;
mod text;
mod tree;

pub(crate) use diff::hidden_lines;
pub(crate) use text::Text;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use iced::advanced::graphics::text::Paragraph;
use iced::{Border, Color, Point, Rectangle, border};

use super::Look;
use super::assets::{Asset, Assets};
use super::section::{Part, Role, RowId, Sections};
use crate::embed::{Control, Figure, Key};
use crate::markdown::{Block, Kind};
use crate::{Icon, Picture};

#[derive(Debug, Default)]
pub(crate) struct Row {
    pub height: f32,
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
    ToggleFold,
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
pub(crate) enum Input {
    Head { role: Role, is_open: bool, controls: Keyed },
    Block(Box<BlockInput>),
    Foot { role: Role, is_open: bool, is_streaming: bool, controls: Keyed },
}

#[derive(Debug, PartialEq)]
pub(crate) struct BlockInput {
    block: Block,
    setting: Setting,
    asset: Asset,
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
        let keyed = |key: Option<Key>| Keyed(key, key.map(self.controls).unwrap_or_default());
        let section = self.sections.get(id.section)?;
        let (is_open, is_streaming) = (section.is_open, section.is_streaming);
        let index = match id.part {
            Part::Head => {
                let controls = keyed(section.key.filter(|key| matches!(key, Key::Note(_))));
                return Some(Input::Head { role: section.role.clone(), is_open, controls });
            }
            Part::Foot => {
                let controls = keyed(section.key.filter(|key| !matches!(key, Key::Note(_))));
                return Some(Input::Foot { role: section.role.clone(), is_open, is_streaming, controls });
            }
            Part::Block(index) => index,
        };

        let blocks = section.blocks();
        let block = blocks.get(index)?;
        let controls = keyed(if let Kind::Embed(embed) = &block.kind { embed.key() } else { None });
        let first = index - block.kind.slice().map_or(0, |slice| slice.index);
        let group = RowId::block(id.section, first);
        let columns = match (&block.kind, &self.table) {
            (Kind::Table(_), Some((known, columns))) if *known == group => columns.clone(),
            (Kind::Table(_), _) => self.table.insert((group, table::columns(&blocks[first..]))).1.clone(),
            _ => Arc::default(),
        };
        let setting = match section.role {
            Role::User => Setting::Bubble {
                is_first: index == 0 || matches!(blocks[index - 1].kind, Kind::Embed(_)),
                is_last: index + 1 == blocks.len(),
            },
            Role::Answer { .. } | Role::Note(_) | Role::Bare => Setting::Page,
            Role::Fold(_) => Setting::Fold,
            Role::Card(_) => Setting::Card,
        };
        let (asset, as_text) = (self.assets.get(id, block), views.as_text.contains(&group));
        let first_line = views.first_lines.get(&id).copied().unwrap_or(0);
        let input = BlockInput { block: block.clone(), setting, asset, group, columns, as_text, first_line, controls };
        Some(Input::Block(Box::new(input)))
    }

    pub(crate) fn lay_out(&self, id: RowId, input: &Input) -> Row {
        let (ink, text_size) = (self.look.colors.text, crate::theme::size::BODY);
        let mut sheet =
            Sheet { row: Row::default(), look: &self.look, left: 0.0, top: 0.0, width: self.width, ink, text_size };
        match input {
            Input::Head { role, is_open, controls } => frame::head(&mut sheet, role, *is_open, controls),
            Input::Block(input) => block::lay_out(&mut sheet, input, id.part == Part::Block(0)),
            Input::Foot { role, is_open, is_streaming, controls } => {
                frame::foot(&mut sheet, role, *is_open, *is_streaming, controls)
            }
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
