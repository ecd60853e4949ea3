//! Searching the hub, and choosing among a repository's quantisations.

use iced::widget::{Column, column, container, row, text};
use iced::{Center, Element, Fill, Padding, Task};
use waggle_core::engine::Library;
use waggle_core::hub::{self, Hit, Hub, Variant, Wanted};
use waggle_core::llama::Fit;
use waggle_widgets::theme::space;
use waggle_widgets::{Icon, ellipsis, spinner};

use crate::i18n::t;
use crate::window::job::{Job, Output};
use crate::window::parts;
use crate::words::{self, Worded};

#[derive(Default)]
pub(super) struct Browser {
    query: String,
    hits: Option<Fetched<Hit>>,
    opened: Option<(Wanted, Fetched<Variant>)>,
}

enum Fetched<T> {
    Waiting { _job: Job },
    Done(Result<Vec<T>, hub::Error>),
}

#[derive(Debug, Clone)]
pub enum Message {
    QueryChanged(String),
    Search,
    Found(Output<Result<Vec<Hit>, hub::Error>>),
    Toggle(Wanted),
    Listed(Output<Result<Vec<Variant>, hub::Error>>),
    Download(Wanted),
}

impl Browser {
    pub(super) fn update(&mut self, message: Message) -> Task<Message> {
        match message {
            Message::QueryChanged(query) => self.query = query,
            Message::Search => {
                let (job, task) = Job::start(Task::future(Hub::from_environment().search(self.query.clone())));
                (self.hits, self.opened) = (Some(Fetched::Waiting { _job: job }), None);
                return task.map(Message::Found);
            }
            Message::Found(hits) => {
                let Some(hits) = hits.current() else { return Task::none() };
                let only = if let Ok([only]) = hits.as_deref() { Some(only.repository.clone()) } else { None };
                self.hits = Some(Fetched::Done(hits));
                return only.map_or_else(Task::none, |only| self.update(Message::Toggle(only)));
            }
            Message::Toggle(wanted) if self.opened.as_ref().is_some_and(|(opened, _)| *opened == wanted) => {
                self.opened = None
            }
            Message::Toggle(wanted) => {
                let (job, task) = Job::start(Task::future(Hub::from_environment().variants(wanted.clone())));
                self.opened = Some((wanted, Fetched::Waiting { _job: job }));
                return task.map(Message::Listed);
            }
            Message::Listed(variants) => {
                if let (Some(variants), Some((_, fetched))) = (variants.current(), &mut self.opened) {
                    *fetched = Fetched::Done(variants);
                }
            }
            // The page starts it.
            Message::Download(_) => {}
        }
        Task::none()
    }

    pub(super) fn view<'a>(&'a self, library: &'a Library) -> Element<'a, Message> {
        let field = parts::field(&t!("search-hub"), &self.query, Message::QueryChanged).on_submit(Message::Search);
        let search = row![field, parts::secondary(text(t!("search-chats")), Some(Message::Search))].spacing(space::S);
        let hit = |hit: &'a Hit| {
            let opened = self.opened.as_ref().filter(|(opened, _)| *opened == hit.repository);
            let arrow = if opened.is_some() { Icon::ChevronDown } else { Icon::ChevronRight };
            let downloads = hit.downloads.map(|count| parts::hint(t!("downloads", amount = words::tokens(count))));
            let name = row![arrow.view(), ellipsis(hit.repository.to_string()).in_middle().width(Fill), downloads];
            let toggle = Some(Message::Toggle(hit.repository.clone()));
            let variants = opened.map(|(_, variants)| {
                let lines = variants.view(|it| variant(it, library)).spacing(space::S);
                container(lines).padding(Padding::new(space::S).left(space::XXL))
            });
            column![parts::line(name.spacing(space::S).align_y(Center), opened.is_some(), toggle), variants].into()
        };
        column![search, self.hits.as_ref().map(|hits| hits.view(hit))].spacing(space::M).into()
    }
}

impl<T> Fetched<T> {
    fn view<'a>(&'a self, line: impl Fn(&'a T) -> Element<'a, Message>) -> Column<'a, Message> {
        match self {
            Self::Waiting { .. } => column![parts::with_icon(spinner(), parts::hint(t!("connecting")))],
            Self::Done(Err(error)) => column![parts::failure(error.worded())],
            Self::Done(Ok(found)) if found.is_empty() => column![parts::hint(t!("no-matches"))],
            Self::Done(Ok(found)) => column(found.iter().map(line)),
        }
    }
}

fn variant<'a>(variant: &Variant, library: &Library) -> Element<'a, Message> {
    // What its window takes shows only in the file, so a fit cannot be promised yet.
    let remark = match Fit::of(variant.download_bytes, library.memory_bytes) {
        Fit::Not if library.memory_bytes > 0 => Some(t!("variant-too-large")),
        Fit::Barely => Some(t!("fits-barely")),
        _ if variant.is_usual => Some(t!("variant-usual")),
        _ => None,
    };
    let label = text(t!("download-size", size = words::bytes(variant.download_bytes)));
    let get = Some(Message::Download(variant.wanted.clone()));
    let button = if variant.is_usual { parts::primary(label, get) } else { parts::secondary(label, get) };
    parts::setting(variant.quantisation.clone(), remark, button)
}
