//! What a transcript shows, owned by the application as a text editor's content is.

mod finding;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::{Arc, Weak};

use iced::{Point, Task, clipboard};
use waggle_markup::markdown::{Block, Drawing, Kind};

use super::assets::{Assets, Drawn, Job, Made};
use super::copy::{self, Copied, Flavour};
use super::find::Matches;
use super::reading::Reading;
use super::row::Controls;
use super::section::{Body, Part, Role, RowId, Section, SectionId};
use super::sections::Sections;
use super::selection::{Place, Selection};
use super::viewport::{Scroll, Viewport};
use crate::access::Words;
use crate::embed::{Figure, Key};
use crate::{Picture, background};

/// Formulas and colours are made for this many rows beyond each edge, so that they are there when they come into view.
const LOOKAHEAD: usize = 12;
const JOBS_AT_ONCE: usize = 8;
const REVEAL_MARGIN: f32 = 64.0;

#[derive(Debug, Default)]
pub struct Content {
    pub(super) sections: Sections,
    pub(super) assets: Assets,
    pub(super) matches: Matches,
    pub(super) spoken: Option<Selection>,
    /// The lines that a screen reader says for a figure.
    pub(super) descriptions: HashMap<Figure, Vec<String>>,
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
    /// A run, a section's fold, a fold in its text, or a drawing.
    Toggle(RowId),
    ShowNote(RowId),
    CopySelection,
    CopySection(SectionId),
    Copied(Copied),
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
    /// Also the name of a file.
    OpenLink(Arc<str>),
    /// The task writes its text. The rest is more than iced's clipboard can take.
    Copied(Copied),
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
        self.sections.prepend(sections);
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

    /// The last with this key.
    pub fn section(&self, key: Key) -> Option<SectionId> {
        self.sections.iter().rfind(|(_, section)| section.key == Some(key)).map(|(id, _)| id)
    }

    pub fn set_image(&mut self, url: Arc<str>, picture: Picture) {
        self.assets.images.insert(url, picture);
    }

    pub fn set_figure(&mut self, figure: Figure, drawn: Drawn) {
        if drawn.is_err() {
            // Its source is all there is to see.
            for row in Vec::from_iter(self.drawings(figure).map(|(row, _)| row)) {
                if let Part::Block(index) = row.part {
                    self.sections.uncover(RowId::block(row.section, index - 1));
                }
            }
        }
        self.assets.set_figure(figure, drawn);
    }

    pub fn describe_figure(&mut self, figure: Figure, lines: Vec<String>) {
        self.descriptions.insert(figure, lines);
    }

    /// As a screen reader says them: this section and all after it, or by default all.
    pub fn in_words(&self, from: Option<SectionId>, words: &dyn Words) -> String {
        let reading = Reading { content: self, controls: &|_| Vec::new(), words };
        let wanted = self.sections.iter().rev().take_while(|(id, _)| from.is_none_or(|from| *id >= from));
        let mut said = Vec::from_iter(wanted.map(|(id, _)| reading.whole(id)));
        said.reverse();
        said.join("\n").trim().into()
    }

    /// Of one that is in view or near it.
    pub fn drawing(&self, figure: Figure) -> Option<Drawing> {
        self.drawings(figure).next().map(|(_, drawing)| drawing.clone())
    }

    /// Wherever an answer has one of these names, it is a link to the address beside it.
    pub fn add_names<'a>(&mut self, names: impl IntoIterator<Item = (&'a String, &'a String)>) {
        let known = &mut self.viewport.get_mut().views.names;
        for (name, address) in names {
            if !known.contains_key(name) {
                Arc::make_mut(known).insert(name.clone(), address.as_str().into());
            }
        }
    }

    pub fn open(&mut self, id: SectionId) {
        self.sections.uncover(RowId { section: id, part: Part::Head });
    }

    /// Opens the folds since the last user message, or closes them if all are open.
    pub fn toggle_last_folds(&mut self) {
        let response = self.sections.iter().rev().take_while(|(_, section)| section.role != Role::User);
        let folds: Vec<_> = response
            .filter(|(_, section)| matches!(section.role, Role::Fold(_)))
            .map(|(id, section)| (id, section.is_open))
            .collect();
        let opens = folds.iter().any(|(_, is_open)| !is_open);
        for (id, _) in folds {
            self.sections.set_run_open(id, opens);
            self.sections.change(id, |section| section.is_open = opens);
        }
    }

    pub fn last_answer(&self) -> Option<SectionId> {
        self.sections.iter().rev().find(|(_, section)| matches!(section.role, Role::Answer { .. })).map(|(id, _)| id)
    }

    /// Each address once, in reading order.
    pub fn links(&self, id: SectionId) -> Vec<Arc<str>> {
        let blocks = self.sections.get(id).map(|section| section.body.peek()).unwrap_or_default();
        let mut seen = std::collections::HashSet::new();
        let links = blocks.iter().flat_map(|block| block.kind.spans()).filter_map(|span| span.style.link.as_ref());
        links.filter(|url| seen.insert(*url)).cloned().collect()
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

    pub fn copy_selection(&self, flavour: Flavour) -> Task<Action> {
        let Some(selection) = self.selection.get() else { return Task::none() };
        let sections = self.snapshot(|id| (selection.start.row.section..=selection.end.row.section).contains(&id));
        let labels = self.labels();
        background::on_own_thread(move || Action(Step::Copied(copy::copy(selection, &sections, flavour, &labels))))
    }

    /// As it was written, and formatted for a program that takes that.
    pub fn copy_section(&self, id: SectionId) -> Task<Action> {
        let (Some(section), labels) = (self.sections.get(id).cloned(), self.labels()) else { return Task::none() };
        background::on_own_thread(move || Action(Step::Copied(copy::whole(&section, &labels))))
    }

    pub fn update(&mut self, Action(step): Action) -> (Task<Action>, Option<Output>) {
        match step {
            Step::Work => {
                let (jobs, near) = (self.jobs(JOBS_AT_ONCE), self.figures_near_view());
                let figures = self.viewport.get_mut().look.as_ref().map(|look| self.assets.ask_for(near, look));
                let work = background::on_worker(|| Action(Step::Made(jobs.into_iter().map(Job::run).collect())));
                return (work, figures.filter(|figures| !figures.is_empty()).map(Output::Draw));
            }
            Step::Made(made) => {
                self.is_working.set(false);
                let in_view = blocks(&self.sections, self.rows_near_view());
                made.into_iter().for_each(|made| self.assets.add(made, &in_view));
            }
            Step::Found(search, list, then) if search.ptr_eq(&Arc::downgrade(&self.search)) => {
                self.show_matches(list, then);
            }
            Step::Found(..) => {}
            Step::Toggle(row) => self.toggle(row),
            Step::ShowNote(row) => {
                self.sections.uncover(row);
                self.selection.set(Some(Selection {
                    start: Place::start_of(row),
                    end: Place { row, cell: 0, byte: usize::MAX },
                }));
                self.viewport.get_mut().scroll = Scroll::Anchored { row, offset: -REVEAL_MARGIN };
            }
            Step::CopySelection => return (self.copy_selection(Flavour::Formatted), None),
            Step::CopySection(id) => return (self.copy_section(id), None),
            Step::Copied(copied) => return (clipboard::write(copied.text.clone()), Some(Output::Copied(copied))),
            Step::Output(output) => return (Task::none(), Some(output)),
        }
        (Task::none(), None)
    }

    pub(super) fn place(&self, controls: Controls<'_>) {
        self.viewport.borrow_mut().place(&self.sections, &self.assets, controls);
    }

    pub(super) fn has_work(&self) -> bool {
        let viewport = self.viewport.borrow();
        let lacks = |figure: &Figure| viewport.look.as_ref().is_some_and(|look| self.assets.lacks(*figure, look));
        !self.jobs(1).is_empty() || self.figures_near_view().iter().any(lacks)
    }

    /// The footnote with this label.
    pub(super) fn note(&self, section: SectionId, label: &str) -> Option<(RowId, &Block)> {
        let mut blocks = self.sections.get(section)?.blocks().iter().enumerate();
        let (index, block) = blocks.rfind(|(_, block)| block.footnote().is_some_and(|own| **own == *label))?;
        Some((RowId::block(section, index), block))
    }

    pub(super) fn labels(&self) -> super::Labels {
        self.viewport.borrow().look.as_ref().map(|look| look.labels.clone()).unwrap_or_default()
    }

    fn toggle(&mut self, row: RowId) {
        // The heading stays under the pointer, unless there are new lines to follow.
        if self.sections.get(row.section).is_some_and(|section| !section.is_streaming) {
            self.viewport.get_mut().anchor();
        }
        match row.part {
            Part::Run => {
                let is_open = self.sections.run_around(row.section).is_some_and(|(_, run)| run.is_open);
                self.sections.set_run_open(row.section, !is_open);
            }
            Part::Block(index) => self.sections.change(row.section, |section| section.flip(index)),
            Part::Head | Part::Foot => self.sections.change(row.section, |section| section.is_open = !section.is_open),
        }
    }

    fn jobs(&self, most: usize) -> Vec<Job> {
        let viewport = self.viewport.borrow();
        let job = |row| self.assets.job(&self.sections, row, viewport.look.as_ref()?);
        self.rows_near_view().into_iter().filter_map(job).take(most).collect()
    }

    fn figures_near_view(&self) -> Vec<Figure> {
        let near = self.rows_near_view().into_iter().filter_map(|row| self.sections.block(row));
        near.filter_map(|(section, block)| section.body.embed(block)).flat_map(|embed| embed.figures()).collect()
    }

    fn drawings(&self, figure: Figure) -> impl Iterator<Item = (RowId, &Drawing)> {
        blocks(&self.sections, self.rows_near_view()).into_iter().filter_map(move |(row, block)| match &block.kind {
            Kind::Drawing(drawing) if Figure::Drawing(drawing.hash) == figure => Some((row, drawing)),
            _ => None,
        })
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
}

fn blocks(sections: &Sections, rows: Vec<RowId>) -> Vec<(RowId, &Block)> {
    rows.into_iter().filter_map(|row| Some((row, sections.block(row)?.1))).collect()
}
