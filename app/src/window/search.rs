//! Search over all chats.

use std::time::Duration;

use iced::keyboard::key::Named;
use iced::widget::{
    self, center_x, column, container, mouse_area, opaque, operation, rich_text, row, span, text_input,
};
use iced::{Center, Element, Fill, Task};
use waggle_core::chat::{Chat, Id};
use waggle_core::search::{self, Hit};
use waggle_core::{Engine, store};
use waggle_widgets::keys::Press;
use waggle_widgets::list::{List, Scrolled};
use waggle_widgets::theme::{Colors, size, space};
use waggle_widgets::{Icon, ellipsis, font, spinner, style};

use super::job::{Job, Output};
use super::parts;
use crate::i18n::t;
use crate::words::Worded;

const FIELD: widget::Id = widget::Id::new("search");
const MOST_HITS: usize = 40;
const LINE: f32 = 72.0;
const HEIGHT: f32 = 5.0 * LINE;
/// A search cannot be called back, so one is not begun for every key.
const PAUSE: Duration = Duration::from_millis(120);

pub(crate) struct Search {
    query: String,
    hits: Result<Vec<Hit>, store::Error>,
    highlighted: usize,
    running: Option<Job>,
    /// The query when Enter was pressed. What is typed after it is meant for the chat.
    accepted: Option<String>,
    has_chosen: bool,
    list: List,
}

#[derive(Debug, Clone)]
pub enum Message {
    QueryChanged(String),
    Found(Output<Result<Vec<Hit>, store::Error>>),
    Scrolled(Scrolled),
    Step(isize),
    Accept,
    Choose(usize),
    Close,
}

pub(crate) enum Action {
    Run(Task<Message>),
    Open(Hit),
    Close,
}

impl Search {
    pub(crate) fn new() -> (Self, Task<Message>) {
        let search = Self {
            query: String::new(),
            hits: Ok(Vec::new()),
            highlighted: 0,
            running: None,
            accepted: None,
            has_chosen: false,
            list: List::new(LINE),
        };
        (search, operation::focus(FIELD))
    }

    pub(crate) fn update(&mut self, message: Message, engine: &Engine) -> Action {
        let hits = self.hits.as_deref().unwrap_or_default();
        match message {
            Message::QueryChanged(query) if self.accepted.as_ref().is_some_and(|it| query.starts_with(it)) => {
                self.query = query
            }
            Message::QueryChanged(query) => {
                (self.query, self.accepted) = (query.clone(), None);
                let find = engine.with_store(move |store| search::find(store, &query, None, MOST_HITS));
                let find = async {
                    tokio::time::sleep(PAUSE).await;
                    find.await
                };
                return Action::Run(Job::replace(&mut self.running, find).map(Message::Found));
            }
            Message::Found(found) => {
                let Some(hits) = found.current() else { return Action::Run(Task::none()) };
                (self.hits, self.highlighted, self.running) = (hits, 0, None);
                if self.accepted.is_some() {
                    return self.update(Message::Choose(0), engine);
                }
            }
            Message::Accept if self.accepted.is_some() => {}
            Message::Accept => {
                self.accepted = Some(self.query.clone());
                // After the keys that came together with it.
                return Action::Run(if self.running.is_some() {
                    Task::none()
                } else {
                    Task::done(Message::Choose(self.highlighted))
                });
            }
            Message::Scrolled(scrolled) => {
                self.list.scrolled(scrolled);
                return Action::Run(Task::none());
            }
            Message::Step(by) => {
                self.highlighted = self.highlighted.saturating_add_signed(by).min(hits.len().saturating_sub(1))
            }
            Message::Choose(index) if let Some(hit) = hits.get(index) => {
                self.has_chosen = true;
                return Action::Open(hit.clone());
            }
            // With no hit, all that has been typed is the query.
            Message::Choose(_) if self.accepted.take().is_some_and(|accepted| accepted != self.query) => {
                return self.update(Message::QueryChanged(self.query.clone()), engine);
            }
            Message::Choose(_) => {}
            Message::Close => return Action::Close,
        }
        Action::Run(self.list.reveal(self.highlighted, HEIGHT))
    }

    pub(crate) fn has_chosen(&self) -> bool {
        self.has_chosen
    }

    /// Since Enter was pressed.
    pub(crate) fn typed_on(self) -> String {
        self.accepted.and_then(|accepted| self.query.strip_prefix(&accepted)).unwrap_or_default().into()
    }

    pub(crate) fn key(&self, press: Press<'_>) -> Option<Message> {
        match press.named? {
            Named::ArrowDown => Some(Message::Step(1)),
            Named::ArrowUp => Some(Message::Step(-1)),
            Named::Enter => Some(Message::Accept),
            Named::Escape => Some(Message::Close),
            _ => None,
        }
    }

    pub(crate) fn view<'a>(&'a self, title_of: impl Fn(Id<Chat>) -> &'a str, colors: &Colors) -> Element<'a, Message> {
        let field = text_input(&t!("search-placeholder"), &self.query)
            .id(FIELD)
            .on_input(Message::QueryChanged)
            .size(size::BODY)
            .style(style::input::bare_field);
        let sign =
            if self.running.is_some() { spinner() } else { Icon::Search.view().style(style::text::muted).into() };

        let results: Option<Element<'_, Message>> = match &self.hits {
            Err(error) => Some(container(parts::failure(error.worded())).padding(space::L).into()),
            Ok(hits) if hits.is_empty() => (self.running.is_none() && !self.query.trim().is_empty())
                .then(|| container(parts::hint(t!("no-matches"))).padding(space::L).into()),
            Ok(hits) => {
                let line = |index: usize| {
                    let content = column![
                        ellipsis(title_of(hits[index].chat)).font(font::MEDIUM),
                        container(snippet(&hits[index], colors)).height(36).clip(true)
                    ];
                    parts::line(content.spacing(2), index == self.highlighted, Some(Message::Choose(index)))
                        .height(LINE)
                        .into()
                };
                let list = self.list.view(hits.len(), HEIGHT, line, Message::Scrolled);
                Some(container(list).max_height(HEIGHT + space::L).padding([space::S, 0.0]).into())
            }
        };
        let results = results.map(|results| column![parts::divider(), results]);
        let query = row![sign, field].spacing(space::XS).padding([space::S, space::L]).align_y(Center);
        let card = container(column![query, results]).max_width(640).style(style::container::card);
        let veil = center_x(opaque(card)).height(Fill).padding([56.0, space::L]).style(style::container::veil);
        opaque(mouse_area(veil).on_press(Message::Close))
    }
}

fn snippet<'a>(hit: &'a Hit, colors: &Colors) -> Element<'a, Message> {
    let (mut spans, mut done) = (Vec::<widget::text::Span<'_, ()>>::new(), 0);
    for word in &hit.marked {
        spans
            .extend([span(&hit.snippet[done..word.start]), span(&hit.snippet[word.clone()]).color(colors.accent_text)]);
        done = word.end;
    }
    spans.push(span(&hit.snippet[done..]));
    rich_text(spans).size(size::SMALL).line_height(iced::Pixels(18.0)).color(colors.muted).into()
}
