//! Search over all chats. The hits by words show first, and give way to those by words and meaning.

mod view;

use std::time::Duration;

use iced::Task;
use iced::keyboard::key::Named;
use iced::widget::{self, operation};
use jiff::{SignedDuration, Timestamp};
use waggle_core::chat::ProjectName;
use waggle_core::search::{self, Filter, Hit, Models};
use waggle_core::{Settings, blocking, meaning, store};
use waggle_widgets::keys::Press;
use waggle_widgets::list::{List, Scrolled};

use super::job::{Job, Output};
use super::{Context, memory, settings};

const FIELD: widget::Id = widget::Id::new("search");
const MOST_HITS: usize = 40;
const LINE: f32 = 72.0;
const HEIGHT: f32 = 5.0 * LINE;
/// A search cannot be called back, so one is not begun for every key.
const PAUSE: Duration = Duration::from_millis(120);

pub(crate) struct Search {
    query: String,
    project: Option<ProjectName>,
    age: Age,
    hits: Result<Vec<Hit>, store::Error>,
    highlighted: usize,
    running: Option<Job>,
    /// While it runs, the hits by words show.
    refining: Option<Job>,
    /// They stay loaded while the search is open.
    _models: Loaded,
    /// The query when Enter was pressed. What is typed after it is meant for the chat.
    accepted: Option<String>,
    has_chosen: bool,
    list: List,
}

#[derive(Clone, Default)]
pub struct Loaded(Models);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Age {
    Any,
    Within { days: i64 },
    OverAYear,
}

#[derive(Debug, Clone)]
pub enum Message {
    QueryChanged(String),
    Project(Option<ProjectName>),
    Age(Age),
    Found(Output<Result<Vec<Hit>, store::Error>>),
    Refined(Output<Result<Vec<Hit>, store::Error>>),
    Loaded(Loaded),
    Settings(settings::search::Message),
    Scrolled(Scrolled),
    Step(isize),
    Accept,
    Choose(usize),
    Close,
}

pub(crate) enum Action {
    Run(Task<Message>),
    Configure(Box<Settings>, Task<Message>),
    Open(Hit),
    Close,
}

impl Search {
    pub(crate) fn new(context: &Context) -> (Self, Task<Message>) {
        let search = Self {
            query: String::new(),
            project: None,
            age: Age::Any,
            hits: Ok(Vec::new()),
            highlighted: 0,
            running: None,
            refining: None,
            _models: Loaded::default(),
            accepted: None,
            has_chosen: false,
            list: List::new(LINE),
        };
        let (home, settings) = (context.home.clone(), context.settings.clone());
        let load = blocking(move || Loaded(meaning::load_or_words(&home, &settings.search)));
        (search, Task::batch([operation::focus(FIELD), Task::perform(load, Message::Loaded)]))
    }

    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        let hits = self.hits.as_deref().unwrap_or_default();
        match message {
            Message::QueryChanged(query) if self.accepted.as_ref().is_some_and(|it| query.starts_with(it)) => {
                self.query = query
            }
            Message::QueryChanged(query) => {
                self.query = query;
                return Action::Run(self.find(PAUSE, context));
            }
            Message::Project(project) => {
                self.project = project;
                return Action::Run(Task::batch([self.find(Duration::ZERO, context), operation::focus(FIELD)]));
            }
            Message::Age(age) => {
                self.age = age;
                return Action::Run(Task::batch([self.find(Duration::ZERO, context), operation::focus(FIELD)]));
            }
            Message::Found(found) => {
                let Some(hits) = found.current() else { return Action::Run(Task::none()) };
                let has_hits = hits.as_ref().is_ok_and(|hits| !hits.is_empty());
                (self.hits, self.highlighted, self.running) = (hits, 0, None);
                let can_refine = context.settings.search.models().next().is_some() && !self.query.trim().is_empty();
                if self.accepted.is_some() && (has_hits || !can_refine) {
                    return self.update(Message::Choose(0), context);
                } else if can_refine {
                    return Action::Run(Task::batch([self.refine(context), self.list.reveal(0, HEIGHT)]));
                }
            }
            Message::Refined(found) => {
                let Some(refined) = found.current() else { return Action::Run(Task::none()) };
                // Whoever has begun to choose keeps their hit.
                let kept = hits.get(self.highlighted).filter(|_| self.highlighted > 0).map(|hit| hit.entry);
                self.highlighted = refined.iter().flatten().position(|hit| Some(hit.entry) == kept).unwrap_or(0);
                (self.hits, self.refining) = (refined, None);
                if self.accepted.is_some() {
                    return self.update(Message::Choose(self.highlighted), context);
                }
            }
            Message::Loaded(models) => {
                self._models = models;
                return Action::Run(Task::none());
            }
            Message::Settings(message) => {
                let mut changed = Box::new(Settings::clone(&context.settings));
                settings::search::update(message, &mut changed.search, context);
                return Action::Configure(changed, operation::focus(FIELD));
            }
            Message::Accept if self.accepted.is_some() => {}
            Message::Accept => {
                self.accepted = Some(self.query.clone());
                if self.running.is_some() || (hits.is_empty() && self.refining.is_some()) {
                    return Action::Run(Task::none());
                }
                self.refining = None;
                // After the keys that came together with it.
                return Action::Run(Task::done(Message::Choose(self.highlighted)));
            }
            Message::Scrolled(scrolled) => {
                self.list.scrolled(scrolled);
                return Action::Run(Task::none());
            }
            Message::Step(by) => {
                self.highlighted = self.highlighted.saturating_add_signed(by).min(hits.len().saturating_sub(1))
            }
            Message::Choose(index) if let Some(hit) = hits.get(index) => {
                (self.has_chosen, self.refining) = (true, None);
                return Action::Open(hit.clone());
            }
            // With no hit, all that has been typed is the query.
            Message::Choose(_) if self.accepted.take().is_some_and(|accepted| accepted != self.query) => {
                return Action::Run(self.find(PAUSE, context));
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

    fn find(&mut self, pause: Duration, context: &Context) -> Task<Message> {
        (self.accepted, self.refining) = (None, None);
        let (words, filter) = (self.query.clone(), self.filter());
        let find =
            context.engine.with_store(move |store| search::find(store, &words, &filter, &Models::default(), MOST_HITS));
        let find = async move {
            tokio::time::sleep(pause).await;
            find.await
        };
        Job::replace(&mut self.running, find).map(Message::Found)
    }

    fn refine(&mut self, context: &Context) -> Task<Message> {
        let (home, settings) = (context.home.clone(), context.settings.clone());
        let (words, filter) = (self.accepted.clone().unwrap_or_else(|| self.query.clone()), self.filter());
        let find = context.engine.with_store(move |store| {
            search::find(store, &words, &filter, &meaning::load_or_words(&home, &settings.search), MOST_HITS)
        });
        Job::replace(&mut self.refining, find).map(Message::Refined)
    }

    fn filter(&self) -> Filter {
        let ago = |days: i64| Timestamp::now().checked_sub(SignedDuration::from_hours(24 * days)).ok();
        let (since, before) = match self.age {
            Age::Any => (None, None),
            Age::Within { days } => (ago(days), None),
            Age::OverAYear => (None, ago(365)),
        };
        Filter { project: self.project.clone(), since, before, ..Filter::default() }
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        if self.0.embedder.is_some() {
            memory::give_back_soon();
        }
    }
}

impl std::fmt::Debug for Loaded {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Loaded")
    }
}
