//! A goal's cards, a page at a time.

use iced::widget::{column, row, space};
use iced::{Center, Element, Fill, Task};
use waggle_core::blocking;
use waggle_core::chat::learning::{Card, Origin, Tracked};
use waggle_core::engine::Command;
use waggle_core::learning::{self, Course};
use waggle_markup::markdown;
use waggle_widgets::{Icon, ellipsis, theme};

use super::adding::{self, Adding};
use crate::i18n::t;
use crate::window::learning::card;
use crate::window::{Context, parts, saving};
use crate::words;

const PAGE: usize = 25;

#[derive(Default)]
pub(super) struct Cards {
    filter: String,
    /// Places among the course's cards.
    found: Vec<usize>,
    /// In `found`.
    first: usize,
    editing: Option<card::Form>,
    adding: Option<Adding>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Filter(String),
    ShowFrom(usize),
    Export,
    Add,
    Adding(adding::Message),
    Edit(Box<Card>),
    Replace(Box<Card>),
    Form(card::Message),
}

impl Cards {
    pub(super) fn follow(&mut self, course: &Course) {
        let wanted = self.filter.trim().to_lowercase();
        let has = |text: &str| wanted.is_empty() || text.to_lowercase().contains(&wanted);
        let found =
            course.cards().enumerate().filter(|(_, card)| has(&card.exercise.question) || has(card.exercise.answer()));
        self.found = found.map(|(place, _)| place).collect();
        self.first = self.first.min(self.found.len().saturating_sub(1) / PAGE * PAGE);
    }

    pub(super) fn update(&mut self, message: Message, course: &Course, context: &Context) -> Task<super::Message> {
        match message {
            Message::Filter(filter) => {
                (self.filter, self.first) = (filter, 0);
                self.follow(course);
            }
            Message::ShowFrom(first) => self.first = first,
            Message::Export => {
                let (name, course) = (super::file_stem("Anki", course), course.clone());
                let save = move || saving::download(&name, "txt", learning::anki(&course).as_bytes());
                return Task::perform(blocking(save), super::Message::Done);
            }
            Message::Add => {
                self.adding = Some(Adding::default());
                return adding::focus();
            }
            Message::Adding(adding::Message::Cancel) => self.adding = None,
            Message::Adding(adding::Message::Added(outcome)) => {
                self.adding.take_if(|_| outcome.is_ok());
                return Task::done(super::Message::Done(outcome));
            }
            Message::Adding(message) => {
                let Some(adding) = &mut self.adding else { return Task::none() };
                return adding
                    .update(message, course.chat, context)
                    .map(|it| super::Message::Cards(Message::Adding(it)));
            }
            Message::Edit(card) => {
                self.editing = Some(card::Form::new(*card));
                return card::focus();
            }
            Message::Replace(card) => context.engine.send(Command::EditCard(course.chat, card)),
            Message::Form(card::Message::Cancel) => self.editing = None,
            Message::Form(message) => {
                if let Some(card) = self.editing.as_mut().and_then(|form| form.update(message)) {
                    self.editing = None;
                    context.engine.send(Command::EditCard(course.chat, card.into()));
                }
            }
        }
        Task::none()
    }

    pub(super) fn view<'a>(&'a self, course: &'a Course) -> Element<'a, Message> {
        let count = course.cards().len();
        let heading = row![
            parts::heading(t!("cards")).width(Fill),
            parts::action(Icon::Plus, t!("add-cards"), self.adding.is_none().then_some(Message::Add)),
            (count > 0).then(|| parts::action(Icon::Download, t!("export-anki"), Some(Message::Export))),
        ];
        let shown = self.found.iter().skip(self.first).take(PAGE).filter_map(|place| course.tracked().get(*place));
        let content = column![
            heading.spacing(theme::space::S).align_y(Center),
            self.adding.as_ref().map(|adding| adding.view(course).map(Message::Adding)),
            (count > PAGE).then(|| self.pager()),
            (count > 0).then(|| column(shown.map(|tracked| self.line(tracked))).spacing(2)),
        ];
        parts::card(content).into()
    }

    fn pager(&self) -> Element<'_, Message> {
        let (total, last) = (self.found.len(), self.found.len().min(self.first + PAGE));
        let pager = row![
            parts::field(&t!("find-card"), &self.filter, Message::Filter).width(240),
            space::horizontal(),
            parts::hint(t!("cards-shown", first = last.min(self.first + 1), last = last, total = total)),
            parts::square(Icon::ChevronLeft.view(), self.first.checked_sub(PAGE).map(Message::ShowFrom)),
            parts::square(Icon::ChevronRight.view(), (last < total).then_some(Message::ShowFrom(last))),
        ];
        pager.spacing(theme::space::S).align_y(Center).into()
    }

    fn line<'a>(&'a self, tracked: &'a Tracked) -> Element<'a, Message> {
        let card = &tracked.card;
        if let Some(form) = self.editing.as_ref().filter(|form| form.is_about(card)) {
            return form.view().map(Message::Form);
        }
        let (icon, tip) =
            if card.is_suspended { (Icon::Play, t!("resume-card")) } else { (Icon::Pause, t!("suspend")) };
        let state = match tracked.due() {
            Some(due) => words::short_date(due),
            None if card.is_suspended => t!("suspended"),
            None if card.exercise.origin == Origin::Placement => t!("placement"),
            None => t!("mastery-new"),
        };
        let toggled = Card { is_suspended: !card.is_suspended, ..card.clone() };
        let line = row![
            ellipsis(markdown::plain(&card.exercise.question).replace('\n', " ")).width(Fill),
            parts::hint(state),
            parts::icon_button(Icon::Edit, t!("edit"), Message::Edit(card.clone().into())),
            parts::icon_button(icon, tip, Message::Replace(toggled.into())),
        ];
        line.spacing(theme::space::S).align_y(Center).into()
    }
}
