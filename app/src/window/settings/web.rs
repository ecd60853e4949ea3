//! Web: whether a model may use it, and which service searches it.

use iced::widget::{column, container, row, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::keys::Key;
use waggle_core::settings::{SearchService, Web};
use waggle_core::{Home, blocking, web};
use waggle_widgets::spinner;
use waggle_widgets::theme::space;

use crate::i18n::t;
use crate::window::job::{Job, Output};
use crate::window::parts;
use crate::words::Worded;

const TRIAL_QUERY: &str = "waggle dance";

#[derive(Default)]
pub(crate) struct Form {
    key: String,
    trial: Trial,
}

#[derive(Default)]
enum Trial {
    #[default]
    None,
    Running {
        _job: Job,
    },
    /// With the number of results.
    Done(Result<usize, web::Error>),
}

#[derive(Debug, Clone)]
pub enum Message {
    Enable(bool),
    Choose(SearchService),
    AddressChanged(String),
    KeyChanged(String),
    Try,
    ForgetKey,
    Tried(Output<Result<usize, web::Error>>),
}

impl Form {
    pub(crate) fn update(&mut self, message: Message, settings: &mut Web, home: &Home) -> Option<Task<Message>> {
        match message {
            Message::Enable(is_on) => settings.enabled = is_on,
            Message::Choose(service) if settings.search == Some(service) => {}
            // The last service's address must not get this one's key.
            Message::Choose(service) => {
                *settings = Web { enabled: settings.enabled, search: Some(service), ..Web::default() };
                *self = Self::default();
            }
            Message::AddressChanged(address) => (settings.url, self.trial) = (Some(address), Trial::None),
            Message::KeyChanged(key) => (self.key, self.trial) = (key, Trial::None),
            Message::Try => return self.try_out(Key::new(&self.key).map(Some), settings, home),
            Message::ForgetKey => return self.try_out(Some(None), settings, home),
            Message::Tried(tried) => self.trial = Trial::Done(tried.current()?),
        }
        None
    }

    /// Saves `new_key` first, if there is a change.
    fn try_out(&mut self, new_key: Option<Option<Key>>, settings: &Web, home: &Home) -> Option<Task<Message>> {
        let (service, settings, home) = (settings.search?, settings.clone(), home.clone());
        let (job, task) = Job::start(Task::future(async move {
            if let Some(key) = new_key {
                let home = home.clone();
                blocking(move || web::save_key(&home, service, key.as_ref()))
                    .await
                    .map_err(|it| web::Error::Keyring(it.0))?;
            }
            Ok(web::search(&home, &settings, TRIAL_QUERY).await?.len())
        }));
        (self.key, self.trial) = (String::new(), Trial::Running { _job: job });
        Some(task.map(Message::Tried))
    }

    pub(crate) fn view<'a>(&'a self, settings: &'a Web) -> Element<'a, Message> {
        let services = SearchService::ALL.map(|service| (Some(service), service.name().to_owned()));
        let choose = |service: Option<_>| Message::Choose(service.unwrap_or(SearchService::Tavily));
        let mut search = column![
            parts::introduction(t!("search-service"), t!("search-service-hint")),
            parts::group(t!("search-service"), String::new(), parts::choices(services, settings.search, choose)),
        ];
        if let Some(service) = settings.search {
            let key = || parts::field(&t!("search-key"), &self.key, Message::KeyChanged).secure(true);
            let (about, field) = match service {
                SearchService::Searxng => {
                    let address = settings.url.as_deref().unwrap_or_default();
                    (t!("search-searxng"), parts::field("http://127.0.0.1:8888", address, Message::AddressChanged))
                }
                SearchService::Tavily | SearchService::Exa => (t!("search-keyless", name = service.name()), key()),
                SearchService::Brave | SearchService::Ollama => (t!("search-needs-key", name = service.name()), key()),
            };
            let label = if self.key.trim().is_empty() { t!("try-search") } else { t!("save-and-test") };
            let outcome = match &self.trial {
                Trial::None => None,
                Trial::Running { .. } => Some(spinner()),
                Trial::Done(Ok(count)) => Some(parts::success(parts::hint(t!("search-works", count = (*count))))),
                Trial::Done(Err(error)) => Some(parts::failure(error.worded())),
            };
            let forget = parts::secondary(text(t!("forget-key")), Some(Message::ForgetKey));
            search = search
                .push(parts::hint(about))
                .push(
                    row![field.on_submit(Message::Try), parts::primary(text(label), Some(Message::Try))]
                        .spacing(space::S),
                )
                .push(
                    row![
                        container(parts::slot(outcome)).width(Fill),
                        (service != SearchService::Searxng).then_some(forget)
                    ]
                    .align_y(Center),
                );
        }
        let everywhere = parts::switch(settings.enabled, Message::Enable);
        parts::page(column![
            parts::title(t!("web")),
            parts::card(column![parts::setting(
                t!("web-in-every-chat"),
                Some(t!("web-in-every-chat-hint")),
                everywhere
            )]),
            parts::card(search),
            parts::hint(t!("web-addresses-hint")),
        ])
    }
}
