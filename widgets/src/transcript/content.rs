//! What a transcript shows, owned by the application as a text editor's content is.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, Weak};

use iced::{Point, Task, Vector, clipboard};

use super::assets::{Assets, Drawn, Job, Made};
use super::find::{self, Direction, Matches};
use super::row::Controls;
use super::section::{Body, Part, Role, RowId, Section, SectionId, Sections};
use super::selection::{Place, Selection};
use super::viewport::{Scroll, Viewport};
use crate::embed::{Figure, Key};
use crate::markdown::{Block, Kind};

use crate::{Picture, background, formula};

/// Formulas and colours are made for this many rows beyond each edge, so that they are there when they come into view.
const LOOKAHEAD: usize = 12;
const REVEAL_MARGIN: f32 = 64.0;

#[derive(Debug, Default)]
pub struct Content {
    pub(super) sections: Sections,
    pub(super) assets: Assets,
    pub(super) matches: Matches,
    pub(super) spoken: Option<Selection>,
    // The widget changes these as it lays out and takes input. None of it concerns the application.
    pub(super) viewport: RefCell<Viewport>,
    pub(super) selection: Cell<Option<Selection>>,
    pub(super) is_working: Cell<bool>,
    /// The search that runs stops when this is replaced.
    search: Arc<()>,
    has_status: bool,
}

/// A message for [`Content::update`].
#[derive(Debug, Clone)]
pub struct Action(pub(super) Step);

#[derive(Debug, Clone)]
pub(super) enum Step {
    Work,
    Made(Vec<Made>),
    Found(Weak<()>, Vec<Selection>, Then),
    ToggleFold(SectionId),
    CopySelection,
    Output(Output),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Then {
    Reveal,
    Stay,
}

/// What the application has to do. The transcript itself opens and fetches nothing.
#[derive(Debug, Clone, PartialEq)]
pub enum Output {
    OpenLink(Arc<str>),
    LoadImage(Arc<str>),
    /// Answer each with [`Content::set_figure`].
    Draw(Vec<Figure>),
    Enlarge(Figure),
    ShowMenu {
        at: Point,
        section: Option<SectionId>,
        link: Option<Arc<str>>,
    },
}

impl Content {
    pub fn new(sections: Vec<Section>) -> Self {
        let mut content = Self::default();
        content.prepend(sections);
        content
    }

    pub fn is_empty(&self) -> bool {
        self.sections.ids().is_none()
    }

    /// Adds older sections. What is in view stays where it is.
    pub fn prepend(&mut self, sections: Vec<Section>) {
        sections.into_iter().rev().for_each(|section| self.sections.push_front(section));
    }

    pub fn push(&mut self, section: Section) -> SectionId {
        let status = self.take_status();
        let id = self.sections.push_back(section);
        self.set_status(status);
        self.sections.release_before(id);
        id
    }

    /// Removes this section and all after it, but for the status.
    pub fn truncate(&mut self, from: SectionId) {
        let status = self.take_status();
        while self.sections.get(from).is_some() {
            self.sections.pop_back();
        }
        self.set_status(status);
    }

    /// A section that stays last until it is replaced.
    pub fn set_status(&mut self, status: Option<Section>) {
        self.take_status();
        if let Some(status) = status {
            self.sections.push_back(status);
            self.has_status = true;
        }
    }

    /// Adds to a [streaming](Section::streaming) section.
    pub fn write(&mut self, id: SectionId, text: &str) {
        self.sections.change(id, |section| {
            if section.is_streaming
                && let Body::Parsed(document) = Arc::make_mut(&mut section.body)
            {
                document.push(text);
            }
        });
    }

    /// Ends a section's streaming and gives it its final heading or caption.
    pub fn finish(&mut self, id: SectionId, role: Role) {
        self.sections.change(id, |section| {
            section.role = role;
            if std::mem::take(&mut section.is_streaming)
                && let Body::Parsed(document) = Arc::make_mut(&mut section.body)
            {
                document.finish();
            }
        });
    }

    pub fn source(&self, id: SectionId) -> Option<&str> {
        self.sections.get(id).map(|section| section.body.source())
    }

    pub fn source_of(&self, key: Key) -> Option<&str> {
        self.sections
            .iter()
            .rev()
            .find(|(_, section)| section.key == Some(key))
            .map(|(_, section)| section.body.source())
    }

    pub fn set_image(&mut self, url: Arc<str>, picture: Picture) {
        self.assets.images.insert(url, picture);
    }

    pub fn set_figure(&mut self, figure: Figure, drawn: Drawn) {
        self.assets.set_figure(figure, drawn);
    }

    pub fn open(&mut self, id: SectionId) {
        self.sections.change(id, |section| section.is_open = true);
    }

    /// Opens the folds since the last user message, or closes them if all are open.
    pub fn toggle_last_folds(&mut self) {
        let response = self.sections.iter().rev().take_while(|(_, section)| section.role != Role::User);
        let folds: Vec<_> = response
            .filter(|(_, section)| matches!(section.role, Role::Fold(_)))
            .map(|(id, section)| (id, section.is_open))
            .collect();
        let opens = folds.iter().any(|(_, is_open)| !is_open);
        folds.into_iter().for_each(|(id, _)| self.sections.change(id, |section| section.is_open = opens));
    }

    pub fn last_answer(&self) -> Option<SectionId> {
        self.sections.iter().rev().find(|(_, section)| matches!(section.role, Role::Answer { .. })).map(|(id, _)| id)
    }

    /// Each address once, in reading order.
    pub fn links(&self, id: SectionId) -> Vec<Arc<str>> {
        let blocks = self.sections.get(id).map(|section| section.body.peek()).unwrap_or_default();
        let mut seen = std::collections::HashSet::new();
        blocks.iter().flat_map(|block| block.kind.links()).filter(|url| seen.insert(*url)).cloned().collect()
    }

    /// Scrolls to the first section with one of these keys, and opens and selects it. `false` if there is none.
    pub fn reveal(&mut self, keys: &[Key]) -> bool {
        let found = self.sections.iter().find(|(_, section)| section.key.is_some_and(|key| keys.contains(&key)));
        let Some((section, _)) = found else { return false };
        let place = |part| Place::start_of(RowId { section, part });
        self.selection.set(Some(Selection { start: place(Part::Head), end: place(Part::Foot) }));
        self.open(section);
        self.viewport.get_mut().scroll =
            Scroll::Anchored { row: RowId { section, part: Part::Head }, offset: -REVEAL_MARGIN };
        true
    }

    pub fn show_beginning(&mut self) {
        self.viewport.get_mut().scroll =
            self.sections.first_row().map_or(Scroll::Following, |row| Scroll::Anchored { row, offset: 0.0 });
    }

    /// Goes to the end and stays there.
    pub fn follow(&mut self) {
        self.viewport.get_mut().scroll = Scroll::Following;
    }

    pub fn has_selection(&self) -> bool {
        self.selection.get().is_some_and(|selection| !selection.is_empty())
    }

    pub fn select_all(&mut self) {
        self.selection.set(Selection::all(&self.sections));
    }

    pub fn copy_selection(&self) -> Task<Action> {
        let Some(selection) = self.selection.get() else { return Task::none() };
        let sections = self.snapshot(|id| (selection.start.row.section..=selection.end.row.section).contains(&id));
        background::on_own_thread(move || selection.text(&sections)).then(clipboard::write)
    }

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

    pub fn update(&mut self, Action(step): Action) -> (Task<Action>, Option<Output>) {
        match step {
            Step::Work => {
                let (jobs, near): (Vec<Job>, _) = (self.jobs().take(4).collect(), self.figures_near_view());
                let figures = self.formula_look().map(|look| self.assets.ask_for(near, look));
                let work = background::on_worker(|| Action(Step::Made(jobs.into_iter().map(Job::run).collect())));
                return (work, figures.filter(|figures| !figures.is_empty()).map(Output::Draw));
            }
            Step::Made(made) => {
                self.is_working.set(false);
                let in_view = blocks(&self.sections, self.rows_near_view());
                made.into_iter().for_each(|made| self.assets.add(made, &in_view));
            }
            Step::Found(search, list, then) if search.ptr_eq(&Arc::downgrade(&self.search)) => {
                let current = if then == Then::Stay { self.matches.current() } else { None };
                let last = self.viewport.get_mut().placed.last();
                let bottom = last.map(|placed| Place { row: placed.id, cell: usize::MAX, byte: 0 });
                self.matches = Matches::new(list, current.map(|found| found.start).or(bottom));
                if current.is_none() && (then == Then::Reveal || self.viewport.get_mut().scroll == Scroll::Following) {
                    self.reveal_match();
                }
            }
            Step::Found(..) => {}
            Step::ToggleFold(id) => {
                // The heading stays under the pointer, unless there are new lines to follow.
                if self.sections.get(id).is_some_and(|section| !section.is_streaming) {
                    self.viewport.get_mut().anchor();
                }
                self.sections.change(id, |section| section.is_open = !section.is_open);
            }
            Step::CopySelection => return (self.copy_selection(), None),
            Step::Output(output) => return (Task::none(), Some(output)),
        }
        (Task::none(), None)
    }

    pub(super) fn place(&self, controls: Controls<'_>) {
        self.viewport.borrow_mut().place(&self.sections, &self.assets, controls);
    }

    pub(super) fn has_work(&self) -> bool {
        let lacks = |figure: &Figure| self.formula_look().is_some_and(|look| self.assets.lacks(*figure, look));
        self.jobs().next().is_some() || self.figures_near_view().iter().any(lacks)
    }

    fn formula_look(&self) -> Option<formula::Look> {
        self.viewport.borrow().look.as_ref().map(|look| formula::Look { color: look.colors.text, scale: look.scale })
    }

    fn jobs(&self) -> impl Iterator<Item = Job> {
        let look = self.formula_look();
        self.rows_near_view().into_iter().filter_map(move |row| self.assets.job(&self.sections, row, look?))
    }

    fn figures_near_view(&self) -> Vec<Figure> {
        let near = blocks(&self.sections, self.rows_near_view());
        near.into_iter()
            .flat_map(|(_, block)| if let Kind::Embed(embed) = &block.kind { embed.figures() } else { Vec::new() })
            .collect()
    }

    fn rows_near_view(&self) -> Vec<RowId> {
        let mut rows: Vec<RowId> = self.viewport.borrow().placed.iter().map(|placed| placed.id).collect();
        let above = std::iter::successors(rows.first().copied(), |row| self.sections.before(*row));
        let below = std::iter::successors(rows.last().copied(), |row| self.sections.after(*row));
        rows.extend(above.skip(1).take(LOOKAHEAD).chain(below.skip(1).take(LOOKAHEAD)));
        rows
    }

    fn take_status(&mut self) -> Option<Section> {
        if std::mem::take(&mut self.has_status) { self.sections.pop_back() } else { None }
    }

    fn snapshot(&self, is_wanted: impl Fn(SectionId) -> bool) -> Vec<(SectionId, Section)> {
        self.sections.iter().filter(|(id, _)| is_wanted(*id)).map(|(id, section)| (id, section.clone())).collect()
    }

    fn reveal_match(&mut self) {
        let Some(found) = self.matches.current() else { return };
        let row = found.start.row;
        self.open(row.section);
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

fn blocks(sections: &Sections, rows: Vec<RowId>) -> Vec<(RowId, &Block)> {
    let block = |row: RowId| match row.part {
        Part::Block(index) => Some((row, sections.get(row.section)?.blocks().get(index)?)),
        Part::Head | Part::Foot => None,
    };
    rows.into_iter().filter_map(block).collect()
}
