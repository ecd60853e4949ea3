//! MCP Servers: adding them from JSON, and how each is doing.

use std::path::{Path, PathBuf};
use std::time::Duration;

use iced::widget::{Column, Row, column, container, row, space, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::keys::Key;
use waggle_core::mcp::{self, Name, Overview, Status};
use waggle_core::{blocking, file};
use waggle_widgets::editor::{self, Draft};
use waggle_widgets::theme::{self, size};
use waggle_widgets::{Icon, ellipsis, font, spinner, style};

use crate::i18n::t;
use crate::window::job::{Job, Output};
use crate::window::{Context, parts};
use crate::words::Worded;

const REFRESH: Duration = Duration::from_millis(400);
const EXAMPLE: &str = r#"{ "mcpServers": { "time": { "command": "uvx", "args": ["mcp-server-time"] } } }"#;

pub(crate) struct Servers {
    overview: Result<Vec<Overview>, mcp::Error>,
    pasted: Draft,
    failure: Option<mcp::Error>,
    /// The one whose tools and log show.
    unfolded: Option<Name>,
    is_confirming_removal: bool,
    /// Of the server that waits for it.
    input: (Option<Name>, String),
    /// Dropping the job gives up.
    signing_in: Option<(Name, Job)>,
    /// Of signing in, or of the keyring.
    refusal: Option<(Name, mcp::Error)>,
    _watch: Job,
}

#[derive(Debug, Clone)]
pub enum Message {
    Listed(Output<Result<Vec<Overview>, mcp::Error>>),
    Pasted(editor::Action),
    Add,
    Browse,
    Import(PathBuf),
    Imported(Result<Vec<Name>, mcp::Error>),
    Enable(Name, bool),
    Restart(Name),
    ForgetPermissions(Name),
    AskToRemove(bool),
    Remove(Name),
    Failed(mcp::Error),
    SignIn(Name),
    SignedIn(Name, Output<Result<(), mcp::Error>>),
    CancelSignIn,
    SignOut(Name),
    InputChanged(Name, String),
    Enter(Name, String),
    Refused(Name, mcp::Error),
    Unfold(Option<Name>),
}

impl Servers {
    pub(crate) fn new(context: &Context) -> (Self, Task<Message>) {
        let watch = futures::stream::unfold((context.engine.servers().clone(), None), async |(servers, last)| {
            loop {
                let now = servers.overview().await;
                if last.as_ref() != Some(&now) {
                    return Some((now.clone(), (servers, Some(now))));
                }
                tokio::time::sleep(REFRESH).await;
            }
        });
        let (job, task) = Job::start(Task::stream(watch));
        let page = Self {
            overview: Ok(Vec::new()),
            pasted: Draft::default(),
            failure: None,
            unfolded: None,
            is_confirming_removal: false,
            input: (None, String::new()),
            signing_in: None,
            refusal: None,
            _watch: job,
        };
        (page, task.map(Message::Listed))
    }

    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Task<Message> {
        let (path, servers) = (context.home.mcp(), context.engine.servers().clone());
        let restart = |name: Name| {
            let servers = servers.clone();
            Task::future(async move { servers.restart(&name).await }).discard()
        };
        match message {
            Message::Listed(listed) => {
                if let Some(overview) = listed.current() {
                    self.overview = overview;
                }
            }
            Message::Pasted(action) => self.pasted.perform(action),
            Message::Add => {
                let json = self.pasted.text();
                return Task::perform(blocking(move || mcp::import(&path, &json)), Message::Imported);
            }
            Message::Browse => {
                return parts::pick_files(parts::file_dialog(t!("import")).add_filter("JSON", &["json"]))
                    .map(Message::Import);
            }
            Message::Import(chosen) => {
                let read = move || std::fs::read(chosen).map_err(|error| mcp::Error::File(error.to_string()));
                return Task::perform(blocking(move || mcp::import(&path, &file::decode(&read()?))), Message::Imported);
            }
            Message::Imported(Ok(names)) => {
                (self.pasted, self.failure) = (Draft::default(), None);
                return Task::batch(names.into_iter().map(restart));
            }
            Message::Imported(Err(error)) | Message::Failed(error) => self.failure = Some(error),
            Message::Enable(name, is_on) => return edit(path, move |path| mcp::set_enabled(path, &name, is_on)),
            Message::ForgetPermissions(name) => return edit(path, move |path| mcp::forget_permissions(path, &name)),
            Message::Remove(name) => {
                let removed = name.clone();
                let remove = edit(path, move |path| mcp::remove(path, &removed));
                return account(name, |name| async move { servers.sign_out(&name).await }).chain(remove);
            }
            Message::SignIn(name) => {
                let (server, farewell) = (name.clone(), t!("sign-in-farewell"));
                let (job, task) = Job::start(Task::future(sign_in(servers, server, farewell)));
                (self.signing_in, self.refusal) = (Some((name.clone(), job)), None);
                return task.map(move |outcome| Message::SignedIn(name.clone(), outcome));
            }
            Message::SignedIn(name, outcome) => {
                if let Some(outcome) = outcome.current() {
                    (self.signing_in, self.refusal) = (None, outcome.err().map(|error| (name, error)));
                }
            }
            Message::CancelSignIn => self.signing_in = None,
            Message::SignOut(name) => return account(name, |name| async move { servers.sign_out(&name).await }),
            Message::InputChanged(name, value) => self.input = (Some(name), value),
            Message::Enter(name, id) => {
                if let Some(value) = Key::new(&std::mem::take(&mut self.input).1) {
                    return account(name, |name| async move { servers.enter(&name, &id, value).await });
                }
            }
            Message::Refused(name, error) => self.refusal = Some((name, error)),
            Message::Restart(name) => return restart(name),
            Message::Unfold(name) => (self.unfolded, self.is_confirming_removal) = (name, false),
            Message::AskToRemove(is_asking) => self.is_confirming_removal = is_asking,
        }
        Task::none()
    }

    pub(crate) fn view(&self) -> Element<'_, Message> {
        let buttons = row![
            parts::action(Icon::Upload, t!("import-file"), Some(Message::Browse)),
            space::horizontal(),
            parts::primary(text(t!("add-servers")), (!self.pasted.is_blank()).then_some(Message::Add)),
        ];
        let add = column![
            parts::introduction(t!("add-servers"), t!("add-servers-hint")),
            parts::area(&self.pasted, EXAMPLE.into(), 110.0, Message::Pasted),
            self.failure.as_ref().map(|error| parts::failure(error.worded())),
            buttons.align_y(Center),
        ];
        let servers = match &self.overview {
            Ok(servers) => {
                column(servers.iter().map(|server| parts::card(self.server(server)).into())).spacing(theme::space::L)
            }
            Err(error) => column![parts::failure(error.worded())],
        };
        parts::page(column![parts::title(t!("mcp-servers")), servers, parts::card(add)])
    }

    fn server<'a>(&'a self, server: &'a Overview) -> Column<'a, Message> {
        let name = || server.name.clone();
        let is_unfolded = self.unfolded.as_ref() == Some(&server.name);
        let address = container(ellipsis(&server.address).size(size::CAPTION).font(font::MONO).in_middle())
            .style(style::container::muted);
        let heading = row![
            column![ellipsis(server.name.as_str()).size(size::BODY).font(font::BOLD), address].spacing(2).width(Fill),
            parts::switch(server.enabled, |is_on| Message::Enable(name(), is_on)),
        ];
        let status: Element<'_, Message> = match &server.status {
            Status::Failed(error) => parts::failure(error.worded()),
            Status::Stopped => {
                parts::hint(if server.enabled { t!("server-stopped") } else { t!("error-mcp-off") }).into()
            }
            Status::Starting => parts::with_icon(spinner(), parts::hint(t!("server-starting"))).into(),
            Status::Running => parts::success(parts::hint(t!("server-running", count = server.tools.len()))),
        };
        let restart = if server.status == Status::Stopped { t!("start") } else { t!("restart") };
        let fold = if is_unfolded { Icon::ChevronUp } else { Icon::ChevronDown };
        let state = row![
            container(status).width(Fill),
            parts::action(Icon::Refresh, restart, server.enabled.then(|| Message::Restart(name()))),
            parts::action(fold, t!("details"), Some(Message::Unfold((!is_unfolded).then(name)))),
        ];
        column![
            heading.spacing(theme::space::L).align_y(Center),
            state.spacing(6).align_y(Center),
            self.wanted(server),
            self.refusal
                .as_ref()
                .filter(|(name, _)| *name == server.name)
                .map(|(_, error)| parts::failure(error.worded())),
            is_unfolded.then(|| details(server, self.is_confirming_removal))
        ]
    }

    /// What the server needs of the user before it can run.
    fn wanted<'a>(&'a self, server: &'a Overview) -> Option<Row<'a, Message>> {
        let name = || server.name.clone();
        let controls = match &server.status {
            _ if self.signing_in.as_ref().is_some_and(|(name, _)| *name == server.name) => row![
                container(parts::with_icon(spinner(), parts::hint(t!("sign-in-waiting")))).width(Fill),
                parts::secondary(text(t!("cancel")), Some(Message::CancelSignIn)),
            ],
            Status::Failed(mcp::Error::Unauthorized { .. }) => {
                row![parts::primary(text(t!("sign-in")), Some(Message::SignIn(name())))]
            }
            Status::Failed(mcp::Error::Input(input)) => {
                let value = if self.input.0.as_ref() == Some(&server.name) { self.input.1.as_str() } else { "" };
                let enter = (!value.trim().is_empty()).then(|| Message::Enter(name(), input.id.clone()));
                let field =
                    parts::field(&input.description, value, |value| Message::InputChanged(server.name.clone(), value));
                row![
                    field.secure(input.is_secret).on_submit_maybe(enter.clone()),
                    parts::primary(text(t!("save")), enter)
                ]
            }
            _ => return None,
        };
        Some(controls.spacing(theme::space::S).align_y(Center))
    }
}

async fn sign_in(servers: mcp::Servers, name: Name, farewell: String) -> Result<(), mcp::Error> {
    let (failures, failed) = futures::channel::oneshot::channel();
    let browse = |address: String| {
        if let Err(error) = open::that_detached(address) {
            let _ = failures.send(mcp::Error::SignIn(error.to_string()));
        }
    };
    tokio::select! {
        outcome = servers.sign_in(&name, browse, &farewell) => outcome,
        Ok(error) = failed => Err(error),
    }
}

fn account<F>(name: Name, work: impl FnOnce(Name) -> F) -> Task<Message>
where
    F: Future<Output = Result<(), mcp::Error>> + Send + 'static,
{
    let done = work(name.clone());
    Task::future(async move { done.await.err().map(|error| Message::Refused(name, error)) }).and_then(Task::done)
}

fn details(server: &Overview, is_confirming_removal: bool) -> Column<'_, Message> {
    let tools = server.tools.iter().map(|tool| {
        let allowed =
            tool.always_allowed.then(|| text(t!("always-allowed")).size(size::CAPTION).style(style::text::accent));
        let about =
            container(ellipsis(tool.description.replace('\n', " ")).size(size::SMALL)).style(style::container::muted);
        let name = ellipsis(&tool.original).size(size::SMALL).font(font::MONO);
        column![row![name, allowed].spacing(theme::space::S), about].into()
    });
    let log = (!server.log.trim().is_empty()).then(|| {
        let log = parts::scrolling(parts::verbatim(server.log.trim())).anchor_bottom();
        parts::named(t!("doctor-log"), container(log).max_height(180))
    });
    let remove = Message::Remove(server.name.clone());
    let buttons = row![
        parts::secondary(text(t!("forget-permissions")), Some(Message::ForgetPermissions(server.name.clone()))),
        parts::secondary(text(t!("sign-out")), Some(Message::SignOut(server.name.clone()))),
        space::horizontal(),
        parts::destructive(t!("remove"), is_confirming_removal, Message::AskToRemove, remove),
    ];
    column![parts::divider(), column(tools).spacing(theme::space::S), log, buttons.spacing(theme::space::S)]
        .spacing(theme::space::M)
}

fn edit(file: PathBuf, change: impl FnOnce(&Path) -> Result<(), mcp::Error> + Send + 'static) -> Task<Message> {
    Task::future(blocking(move || change(&file).err().map(Message::Failed))).and_then(Task::done)
}
