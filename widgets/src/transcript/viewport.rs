//! Which rows are in view, and where. All coordinates are relative to the widget's top left corner.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

use iced::{Point, Rectangle, Size, Vector};

use super::Look;
use super::assets::Assets;
use super::row::{self, Input, Row, Text};
use super::section::{Part, RowId};
use super::sections::Sections;
use super::selection::Place;
use crate::theme::{COLUMN, space};

const BOTTOM_MARGIN: f32 = space::M;
const NARROW: f32 = 480.0;
const NARROWEST_COLUMN: f32 = 120.0;

#[derive(Debug, Default)]
pub(crate) struct Viewport {
    pub scroll: Scroll,
    pub size: Size,
    pub look: Option<Look>,
    pub placed: Vec<Placed>,
    pub views: row::Views,
    /// The height of what the application shows after the last row.
    pub tail: f32,
    /// Changes whenever rows move. No two viewports share a value.
    pub epoch: u32,
    /// By the first row of the code block, table or tree.
    sideways: HashMap<RowId, Sideways>,
    /// After a change of width: how far down its row the top of the view was, from 0 to 1.
    reflowed: Option<f32>,
    /// Rows that were laid out for the last placement and this one.
    laid_out: HashMap<RowId, (Input, Row)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Scroll {
    #[default]
    Following,
    /// The top of the view is `offset` below the top of `row`.
    Anchored { row: RowId, offset: f32 },
}

#[derive(Debug)]
pub(crate) struct Placed {
    pub id: RowId,
    pub y: f32,
    pub input: Input,
    pub row: Row,
}

#[derive(Debug, Clone, Copy, Default)]
struct Sideways {
    offset: f32,
    /// Of the widest row seen so far.
    width: f32,
}

/// The part in view of something that is too wide for the column.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Strip {
    pub group: RowId,
    pub bounds: Rectangle,
    pub offset: f32,
    pub content_width: f32,
}

impl Viewport {
    /// The left edge and the width of the reading column.
    pub(crate) fn column(&self) -> (f32, f32) {
        let width = (self.size.width - 2.0 * if self.size.width < NARROW { space::L } else { space::XL })
            .clamp(NARROWEST_COLUMN, COLUMN)
            .floor();
        (((self.size.width - width) / 2.0).floor(), width)
    }

    pub(crate) fn resize(&mut self, size: Size, look: &Look) {
        let column = self.column().1;
        self.size = size;
        if self.look.as_ref() != Some(look) || column != self.column().1 {
            self.look = Some(look.clone());
            let top = self.placed.first().filter(|top| self.scroll == Scroll::Anchored { row: top.id, offset: -top.y });
            self.reflowed = top.map(|top| -top.y / top.row.height.max(1.0));
            self.placed.clear();
            self.sideways.clear();
        }
    }

    /// Lays out the rows in view. Those that have not changed are reused.
    pub(crate) fn place(&mut self, sections: &Sections, assets: &Assets, controls: row::Controls<'_>) {
        let before: Vec<(RowId, f32)> = self.placed.iter().map(|placed| (placed.id, placed.y)).collect();
        self.laid_out = self.placed.drain(..).map(|placed| (placed.id, (placed.input, placed.row))).collect();
        let (Some(look), Some(first), Some(last)) = (self.look.clone(), sections.first_row(), sections.last_row())
        else {
            return;
        };
        let mut source = row::Source::new(sections, assets, controls, look, self.column().1);
        if let (Some(share), Scroll::Anchored { row, .. }) = (self.reflowed.take(), self.scroll) {
            self.scroll = Scroll::Anchored { row, offset: self.height(&mut source, row) * share };
        }

        let top = self.anchored_top(&mut source);
        let is_following = top.is_none();
        let (mut id, mut y) = top.unwrap_or_else(|| {
            let y = self.size.height - BOTTOM_MARGIN - self.tail - self.height(&mut source, last);
            self.walk_up(&mut source, (last, y))
        });

        y = source.snap(y);
        while y < self.size.height {
            let height = self.height(&mut source, id);
            if (y + height > 0.0 || (id == first && y == 0.0))
                && let Some((input, row)) = self.laid_out.remove(&id)
            {
                self.placed.push(Placed { id, y, input, row });
            }
            y += height;
            let Some(next) = sections.after(id) else { break };
            id = next;
        }
        self.laid_out.clear();
        if is_following {
            self.scroll = Scroll::Following
        } else {
            self.anchor()
        }

        for strip in self.placed.iter().filter_map(|placed| placed.row.wide.as_ref()) {
            let sideways = self.sideways.entry(strip.group).or_default();
            sideways.width = sideways.width.max(strip.content_width);
        }
        let has_moved =
            |(placed, before): (&Placed, _)| (placed.id, placed.y) != before && placed.id.part != Part::Foot;
        if before.is_empty() || self.placed.iter().zip(before).any(has_moved) {
            static EPOCHS: AtomicU32 = AtomicU32::new(0);
            self.epoch = EPOCHS.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// Stays where it is from now on. The next placement follows again if the end is in view.
    pub(crate) fn anchor(&mut self) {
        if let Some(top) = self.placed.first() {
            self.scroll = Scroll::Anchored { row: top.id, offset: -top.y };
        }
    }

    /// Takes effect with the next placement.
    pub(crate) fn scroll_by(&mut self, down: f32) {
        if self.scroll == Scroll::Following && down < 0.0 {
            self.anchor();
        }
        if let Scroll::Anchored { offset, .. } = &mut self.scroll {
            *offset += down;
        }
    }

    pub(crate) fn scroll_sideways(&mut self, strip: &Strip, offset: f32) {
        self.sideways.entry(strip.group).or_default().offset =
            offset.clamp(0.0, strip.content_width - strip.bounds.width).round();
    }

    pub(crate) fn strips(&self) -> Vec<Strip> {
        let mut strips: Vec<Strip> = Vec::new();
        for placed in &self.placed {
            let Some(wide) = &placed.row.wide else { continue };
            let Sideways { offset, width } = self.sideways.get(&wide.group).copied().unwrap_or_default();
            let Some(bounds) = (wide.window + self.origin(placed)).intersection(&Rectangle::with_size(self.size))
            else {
                continue;
            };
            match strips.last_mut() {
                Some(strip) if strip.group == wide.group => strip.bounds = strip.bounds.union(&bounds),
                _ if width > bounds.width + 1.0 => {
                    strips.push(Strip { group: wide.group, bounds, offset, content_width: width })
                }
                _ => {}
            }
        }
        strips
    }

    /// Of the row's panels, labels and buttons.
    pub(crate) fn origin(&self, placed: &Placed) -> Vector {
        Vector::new(self.column().0 + placed.row.indent, placed.y)
    }

    /// Of the row's texts and marks, which scroll sideways.
    pub(crate) fn inner_origin(&self, placed: &Placed) -> Vector {
        let sideways = placed.row.wide.as_ref().and_then(|wide| self.sideways.get(&wide.group));
        self.origin(placed) - Vector::new(sideways.map_or(0.0, |sideways| sideways.offset), 0.0)
    }

    /// Where the tail begins, which is below the view unless the last row is in it.
    pub(crate) fn tail_top(&self) -> f32 {
        self.placed.last().map_or(0.0, |last| last.y + last.row.height)
    }

    /// Above and below the rows, the nearest one.
    pub(crate) fn row_at(&self, y: f32) -> Option<&Placed> {
        self.placed.iter().rfind(|placed| placed.y <= y).or(self.placed.first())
    }

    /// The text nearest to a point in the row at its height, and the point from that text's origin.
    pub(crate) fn text_near(&self, point: Point) -> Option<(&Text, Point)> {
        let placed = self.row_at(point.y)?;
        let point = point - self.inner_origin(placed);
        let distance = |text: &Text| (text.origin.x - point.x).max(point.x - text.origin.x - text.size().width);
        let text = placed.row.texts.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some((text, Point::ORIGIN + (point - text.origin)))
    }

    pub(crate) fn place_at(&self, point: Point) -> Option<Place> {
        let placed = self.row_at(point.y)?;
        let (cell, byte) = match self.text_near(point) {
            Some((text, point)) => (text.cell, text.byte_at(point)),
            // A picture is selected whole.
            None if point.x > self.size.width / 2.0 => (0, usize::MAX),
            None => (0, 0),
        };
        Some(Place { row: placed.id, cell, byte })
    }

    /// The row at the top edge, and where it begins. `None` if the view is to follow the end.
    fn anchored_top(&mut self, source: &mut row::Source<'_>) -> Option<(RowId, f32)> {
        let Scroll::Anchored { row, offset } = self.scroll else { return None };
        let shown = source.sections.shown(row)?;
        let anchor = (shown, if shown == row { -offset } else { 0.0 });
        let top = self.walk_up(source, anchor);
        if self.shows_the_end(source, top) { None } else { Some(top) }
    }

    /// Goes up from a row at some height to the row that covers the top edge, or pulls the first row up to it.
    fn walk_up(&mut self, source: &mut row::Source<'_>, (mut id, mut y): (RowId, f32)) -> (RowId, f32) {
        while y > 0.0 {
            let Some(before) = source.sections.before(id) else { return (id, 0.0) };
            id = before;
            y -= self.height(source, id);
        }
        (id, y)
    }

    fn shows_the_end(&mut self, source: &mut row::Source<'_>, (mut id, mut y): (RowId, f32)) -> bool {
        loop {
            y += self.height(source, id);
            match source.sections.after(id) {
                _ if y + BOTTOM_MARGIN + self.tail > self.size.height + 0.75 => return false,
                Some(next) => id = next,
                None => return true,
            }
        }
    }

    fn height(&mut self, source: &mut row::Source<'_>, id: RowId) -> f32 {
        let Some(input) = source.input(id, &self.views) else { return 0.0 };
        match self.laid_out.get(&id) {
            Some((old, row)) if *old == input => row.height,
            _ => {
                let row = source.lay_out(id, &input);
                self.laid_out.entry(id).insert_entry((input, row)).get().1.height
            }
        }
    }
}
