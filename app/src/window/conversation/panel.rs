//! The right panel: the plan, the response's tasks, and a preview of the chat's code, drawings, diagrams and charts.

use std::sync::Arc;

use iced::widget::{Column, Container, Text, column, container, row, space, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::artifact::{self, Artifact};
use waggle_core::blocking;
use waggle_core::chat::media::Artwork;
use waggle_core::chat::task::{self, Status};
use waggle_core::chat::{Chat, Entry, Id};
use waggle_markup::fenced;
use waggle_widgets::embed::{Embed, Figure};
use waggle_widgets::list::{List, Scrolled};
use waggle_widgets::markdown::Syntax;
use waggle_widgets::theme::{self, size};
use waggle_widgets::transcript::{Content, Role, Section};
use waggle_widgets::{Icon, ellipsis, font, style};

use crate::i18n::t;
use crate::window::job::{Job, Output};
use crate::window::{Context, parts};

pub(crate) const WIDTH: f32 = 380.0;
const LIST_HEIGHT: f32 = 4.5 * parts::CONTROL;

pub(crate) struct Panel {
    pub is_open: bool,
    /// The selected artifact.
    pub content: Content,
    /// Read only while the panel is open. Those of the running turn are added as they come.
    artifacts: Vec<Artifact>,
    selected: Option<usize>,
    list: List,
    collecting: Option<Job>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Collected(Output<Vec<Artifact>>),
    Arrived(Vec<Artifact>),
    Select(usize),
    Scrolled(Scrolled),
}

impl Default for Panel {
    fn default() -> Self {
        Self {
            is_open: false,
            content: Content::default(),
            artifacts: Vec::new(),
            selected: None,
            list: List::new(parts::CONTROL),
            collecting: None,
        }
    }
}

impl Panel {
    pub(crate) fn open(&mut self, chat: Id<Chat>, context: &Context) -> Task<Message> {
        if std::mem::replace(&mut self.is_open, true) { Task::none() } else { self.refresh(chat, context) }
    }

    pub(crate) fn refresh(&mut self, chat: Id<Chat>, context: &Context) -> Task<Message> {
        let collect = move |store: &waggle_core::Store| {
            store.branch(chat).map(|branch| artifact::collect(&branch)).unwrap_or_default()
        };
        if !self.is_open {
            return Task::none();
        }
        Job::replace(&mut self.collecting, context.engine.with_store(collect)).map(Message::Collected)
    }

    pub(crate) fn notice(&self, entry: Arc<Entry>) -> Task<Message> {
        let collect = move || Some(artifact::collect(std::slice::from_ref(&entry))).filter(|new| !new.is_empty());
        Task::future(blocking(collect)).and_then(|new| Task::done(Message::Arrived(new)))
    }

    pub(crate) fn artifact(&self, index: usize) -> Option<&Artifact> {
        self.artifacts.get(index)
    }

    /// Says whether it needs a [refresh](Self::refresh): it has opened by itself, or the one under way may be too old.
    pub(crate) fn update(&mut self, message: Message) -> (Task<Message>, bool) {
        let was_open = self.is_open;
        let is_overtaken = self.collecting.is_some() && matches!(message, Message::Arrived(_));
        let selected = match message {
            Message::Scrolled(scrolled) => {
                self.list.scrolled(scrolled);
                return (Task::none(), false);
            }
            Message::Select(index) => Some(index),
            Message::Collected(collected) => {
                let Some(artifacts) = collected.current() else { return (Task::none(), false) };
                self.collecting = None;
                let selected = self.selected.and_then(|index| {
                    artifacts.iter().rposition(|artifact| Some(artifact) == self.artifacts.get(index))
                });
                self.artifacts = artifacts;
                selected.or(self.artifacts.len().checked_sub(1))
            }
            Message::Arrived(new) => {
                // Code and charts can be seen in the transcript, and these two cannot.
                let drawing = new
                    .iter()
                    .rposition(|new| matches!(new, Artifact::Svg(_) | Artifact::Mermaid(_)))
                    .map(|at| self.artifacts.len() + at);
                self.is_open |= drawing.is_some();
                self.artifacts.extend(new);
                drawing.or(self.artifacts.len().checked_sub(1))
            }
        };
        self.selected = selected;
        let shown = selected.and_then(|index| Some(section(index, self.artifacts.get(index)?)));
        self.content = Content::new(shown.into_iter().collect());
        self.content.show_beginning();
        (self.list.reveal(selected.unwrap_or(0), LIST_HEIGHT), is_overtaken || (self.is_open && !was_open))
    }

    pub(crate) fn view<'a, T: 'a>(
        &'a self,
        plan: Option<Element<'a, T>>,
        tasks: &'a [task::Task],
        preview: Element<'a, T>,
        wrap: fn(Message) -> T,
        width: f32,
    ) -> Element<'a, T> {
        let tasks = (!tasks.is_empty()).then(|| {
            let lines = column(tasks.iter().map(task_line)).spacing(6).padding([0.0, theme::space::L]);
            let tallest = if self.artifacts.is_empty() { f32::INFINITY } else { 220.0 };
            column![heading(t!("tasks")), scrolling(lines, tallest)]
        });

        let line = |index: usize| {
            let (icon, label) = label(&self.artifacts[index]);
            let label = ellipsis(label).size(size::SMALL).width(Fill);
            let content = parts::with_icon(icon.view().style(style::text::muted), label);
            parts::line(content, self.selected == Some(index), Some(Message::Select(index))).into()
        };
        let artifacts = match (self.artifacts.is_empty(), &tasks) {
            (true, Some(_)) => column![],
            (true, None) => column![
                heading(t!("preview")),
                container(parts::hint(t!("preview-empty"))).padding([0.0, theme::space::L])
            ],
            (false, _) => {
                let list = container(self.list.view(self.artifacts.len(), LIST_HEIGHT, line, Message::Scrolled))
                    .max_height(LIST_HEIGHT);
                column![heading(t!("preview")), Element::from(list).map(wrap), space().height(theme::space::S), preview]
            }
        };
        let edge = container(space()).width(1).height(Fill).style(style::container::divider);
        let content = column![parts::slot(plan), parts::slot(tasks), artifacts];
        row![edge, content.width(width).padding([theme::space::S, 0.0])].into()
    }
}

fn section(index: usize, artifact: &Artifact) -> Section {
    let figure = vec![Embed::Figure(Figure::Drawing(index))];
    let (source, above) = match artifact {
        Artifact::Code { language, source } => (fenced(language, source), Vec::new()),
        Artifact::Svg(source) => (fenced("svg", source), figure),
        Artifact::Mermaid(source) => (fenced("mermaid", source), figure),
        Artifact::Art(_) => (String::new(), figure),
    };
    Section::new(Role::Bare, Syntax::Markdown, source).with(above, Vec::new())
}

fn label(artifact: &Artifact) -> (Icon, String) {
    let first_line = |source: &str| {
        let line = source.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
        line.chars().take(80).collect::<String>()
    };
    match artifact {
        Artifact::Code { language, source } if language.is_empty() => (Icon::Code, first_line(source)),
        Artifact::Code { language, source } => (Icon::Code, format!("{language} · {}", first_line(source))),
        Artifact::Svg(_) => (Icon::Shapes, t!("drawing")),
        Artifact::Mermaid(source) => (Icon::Tree, format!("{} · {}", t!("diagram"), first_line(source))),
        Artifact::Art(art) if matches!(art.work, Artwork::Screenshot(_)) => (Icon::Image, art.title().into()),
        Artifact::Art(art) => (Icon::Chart, if art.title().is_empty() { t!("chart") } else { art.title().into() }),
    }
}

pub(crate) fn heading<'a, T: 'a>(label: String) -> Container<'a, T> {
    container(text(label).size(size::SMALL).font(font::BOLD)).padding([theme::space::S, theme::space::L])
}

pub(crate) fn scrolling<'a, T: 'a>(lines: Column<'a, T>, tallest: f32) -> Container<'a, T> {
    container(parts::scrolling(lines)).max_height(tallest).padding(iced::padding::bottom(theme::space::M))
}

pub(crate) fn status(status: Status) -> (Icon, String) {
    match status {
        Status::Open => (Icon::Circle, t!("task-open")),
        Status::InProgress => (Icon::CircleDot, t!("task-in-progress")),
        Status::Done => (Icon::CircleCheck, t!("task-done")),
        Status::Discarded => (Icon::CircleOff, t!("task-discarded")),
    }
}

/// The sign of its status, the word for that, and its title.
pub(crate) fn task_parts(task: &task::Task) -> (Text<'_>, Text<'_>, Text<'_>) {
    let (icon, word) = status(task.status);
    let (icon, title) = (icon.view().style(style::text::muted), parts::body(&task.title).size(size::SMALL).width(Fill));
    let (icon, title) = match task.status {
        Status::Open => (icon, title),
        Status::InProgress => (icon.style(style::text::accent), title.font(font::MEDIUM)),
        Status::Done => (icon.style(style::text::success), title.style(style::text::muted)),
        Status::Discarded => (icon, title.style(style::text::muted)),
    };
    (icon, text(word).size(size::CAPTION).style(style::text::muted), title)
}

fn task_line<'a, T: 'a>(task: &'a task::Task) -> Element<'a, T> {
    let (icon, status, title) = task_parts(task);
    let line = row![icon, title, status].spacing(theme::space::S).align_y(Center);
    line.padding(iced::padding::left(if task.parent.is_some() { theme::space::XL } else { 0.0 })).into()
}
