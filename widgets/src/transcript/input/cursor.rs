//! The cursor that the keys move through all that can be read or pressed.

use iced::keyboard::{Modifiers, key::Named};

use super::{Handler, Target};
use crate::transcript::content::{Output, Step};
use crate::transcript::reading::{Cursor, Reading, Stop};
use crate::transcript::section::{Part, Role, RowId};
use crate::transcript::selection::{Place, Selection};
use crate::transcript::viewport::Scroll;

const MARGIN: f32 = 64.0;

impl Handler<'_, '_> {
    /// `false` if the key means nothing here.
    pub(super) fn read_on(&mut self, key: Named, modifiers: Modifiers) -> bool {
        if self.state.words.is_none() {
            return false;
        }
        let sections = &self.content.sections;
        let Some((row, at)) = self.state.cursor.filter(|(row, _)| sections.get(row.section).is_some()) else {
            return matches!(key, Named::ArrowUp | Named::ArrowDown | Named::End | Named::Home) && self.enter(key);
        };
        let next = match key {
            Named::ArrowDown | Named::ArrowUp if modifiers.command() => {
                self.message_beside(row, key == Named::ArrowDown)
            }
            Named::ArrowDown if at + 1 < self.stops(row).len() => Some((row, at + 1)),
            Named::ArrowDown => self.first_stop(sections.after(row), true),
            Named::ArrowUp if at > 0 => Some((row, at - 1)),
            Named::ArrowUp => self.first_stop(sections.before(row), false),
            Named::Home => self.first_stop(sections.first_row(), true),
            Named::End => self.first_stop(sections.last_row(), false),
            Named::Enter | Named::Space => {
                self.state.remote = self.stops(row).into_iter().nth(at).and_then(|stop| stop.target);
                self.obey_reader();
                return true;
            }
            _ => return false,
        };
        self.move_cursor(next.unwrap_or((row, at)));
        true
    }

    pub(super) fn obey_reader(&mut self) {
        match self.state.remote.take() {
            Some(Target::Button(row, press)) => self.push_button(row, press),
            Some(Target::Link(url)) => self.publish(Step::Output(Output::OpenLink(url))),
            _ => {}
        }
    }

    /// At the last message, or with Home at the first.
    fn enter(&mut self, key: Named) -> bool {
        let sections = &self.content.sections;
        let last = sections.iter().rev().find(|(_, section)| is_message(&section.role)).map(|(section, _)| section);
        let last = last.filter(|_| key != Named::Home).map(|section| RowId { section, part: Part::Head });
        let cursor = self.first_stop(last.and_then(|row| sections.shown(row)).or(sections.first_row()), true);
        cursor.inspect(|cursor| self.move_cursor(*cursor)).is_some()
    }

    fn message_beside(&mut self, from: RowId, is_down: bool) -> Option<Cursor> {
        let all = self.content.sections.iter().filter(|(_, section)| is_message(&section.role) && !section.is_hidden);
        let mut all = all.map(|(id, _)| id);
        let section = if is_down { all.find(|id| *id > from.section) } else { all.rfind(|id| *id < from.section) }?;
        self.first_stop(Some(RowId { section, part: Part::Head }), true)
    }

    /// From this row on, in one direction.
    fn first_stop(&mut self, mut row: Option<RowId>, is_down: bool) -> Option<Cursor> {
        loop {
            match self.stops(row?).len() {
                0 if is_down => row = self.content.sections.after(row?),
                0 => row = self.content.sections.before(row?),
                count => return Some((row?, if is_down { 0 } else { count - 1 })),
            }
        }
    }

    /// A row is laid out only in view, so this scrolls to it.
    fn stops(&mut self, row: RowId) -> Vec<Stop> {
        let is_in_view = self.content.viewport.borrow().placed.iter().any(|placed| placed.id == row);
        if !is_in_view {
            self.scroll_to(Scroll::Anchored { row, offset: -MARGIN });
        }
        let (viewport, Some(words)) = (self.content.viewport.borrow(), self.state.words) else { return Vec::new() };
        let reading = Reading { content: self.content, controls: self.controls, words: words.0 };
        viewport.placed.iter().find(|placed| placed.id == row).map(|placed| reading.stops(placed)).unwrap_or_default()
    }

    /// The selection shows where it is.
    fn move_cursor(&mut self, cursor: Cursor) {
        let row = cursor.0;
        self.state.marked = self.stops(row).into_iter().nth(cursor.1).and_then(|stop| stop.target);
        self.state.cursor = Some(cursor);
        self.select(Some(Selection {
            start: Place::start_of(row),
            end: Place { row, cell: usize::MAX, byte: usize::MAX },
        }));
    }
}

fn is_message(role: &Role) -> bool {
    matches!(role, Role::User | Role::Answer { .. })
}
