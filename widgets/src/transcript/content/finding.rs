//! Starting a search of the text, and going from match to match.

use std::sync::Arc;

use iced::{Task, Vector};

use super::{Action, Content, Step, Then};
use crate::background;
use crate::transcript::find::{self, Direction, Matches};
use crate::transcript::row::Controls;
use crate::transcript::selection::{Place, Selection};
use crate::transcript::viewport::{Scroll, Viewport};

impl Content {
    /// Marks all matches and goes to the nearest. An empty query ends the search.
    pub fn find(&mut self, query: &str) -> Task<Action> {
        self.search(query, Then::Reveal)
    }

    /// Marks the matches anew after the text has changed, and scrolls nowhere.
    pub fn find_again(&mut self, query: &str) -> Task<Action> {
        self.search(query, Then::Stay)
    }

    fn search(&mut self, query: &str, then: Then) -> Task<Action> {
        self.search = Arc::default();
        if query.is_empty() {
            self.matches = Matches::default();
            return Task::none();
        }
        let (query, sections, wanted) = (query.to_owned(), self.snapshot(|_| true), Arc::downgrade(&self.search));
        background::on_own_thread(move || {
            Action(Step::Found(wanted.clone(), find::search(&query, &sections, &wanted), then))
        })
    }

    pub fn find_next(&mut self, direction: Direction) {
        self.matches.step(direction);
        self.reveal_match();
    }

    /// The current match, counted from 1, and how many there are.
    pub fn found(&self) -> (usize, usize) {
        self.matches.count()
    }

    pub(super) fn show_matches(&mut self, list: Vec<Selection>, then: Then) {
        let current = if then == Then::Stay { self.matches.current() } else { None };
        let last = self.viewport.get_mut().placed.last();
        let bottom = last.map(|placed| Place { row: placed.id, cell: usize::MAX, byte: 0 });
        self.matches = Matches::new(list, current.map(|found| found.start).or(bottom));
        if current.is_none() && (then == Then::Reveal || self.viewport.get_mut().scroll == Scroll::Following) {
            self.reveal_match();
        }
    }

    fn reveal_match(&mut self) {
        let Some(found) = self.matches.current() else { return };
        let row = found.start.row;
        self.sections.uncover(row);
        // No height depends on the controls, and the next layout brings them back.
        let none: Controls<'_> = &|_| Vec::new();
        self.place(none);

        let viewport = self.viewport.get_mut();
        let is_in_view = bounds_of(viewport, found)
            .is_some_and(|bounds| bounds.y >= 0.0 && bounds.y + bounds.height <= viewport.size.height);
        if !is_in_view {
            viewport.scroll = Scroll::Anchored { row, offset: 0.0 };
            viewport.place(&self.sections, &self.assets, none);
            let below_top = bounds_of(viewport, found).map_or(0.0, |bounds| bounds.y);
            viewport.anchor();
            viewport.scroll_by(below_top - viewport.size.height / 3.0);
            viewport.place(&self.sections, &self.assets, none);
        }
        if let Some(bounds) = bounds_of(viewport, found)
            && let Some(strip) = viewport
                .strips()
                .into_iter()
                .find(|strip| (strip.bounds.y..strip.bounds.y + strip.bounds.height).contains(&bounds.center_y()))
            && !bounds.is_within(&strip.bounds)
        {
            viewport.scroll_sideways(&strip, strip.offset + bounds.center_x() - strip.bounds.center_x());
        }
    }
}

/// Where a match begins, if its row is placed.
fn bounds_of(viewport: &Viewport, found: Selection) -> Option<iced::Rectangle> {
    let placed = viewport.placed.iter().find(|placed| placed.id == found.start.row)?;
    let in_text = placed.row.texts.iter().filter(|text| text.cell == found.start.cell).find_map(|text| {
        Some(*text.boxes(&(found.start.byte..found.end.byte)).first()? + Vector::new(text.origin.x, text.origin.y))
    });
    Some(in_text.unwrap_or_default() + viewport.inner_origin(placed))
}
