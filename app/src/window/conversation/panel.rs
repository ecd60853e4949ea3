//! The right panel: the plan, the response's tasks, and a preview of the chat's code, drawings, diagrams and charts.

use std::cell::Cell;
use std::sync::Arc;

use iced::keyboard::{Key, key::Named};
use iced::widget::{Column, Container, Text, column, container, row, space, text};
use iced::{Center, Element, Fill, Size, Task};
use waggle_core::artifact::{self, Artifact};
use waggle_core::chat::media::Artwork;
use waggle_core::chat::task::{self, Status};
use waggle_core::chat::{Chat, Entry, Id};
use waggle_core::{Settings, blocking};
use waggle_markup::fenced;
use waggle_markup::markdown::{Notation, Syntax};
use waggle_widgets::access;
use waggle_widgets::embed::{Embed, Figure};
use waggle_widgets::grip::{self, grip};
use waggle_widgets::list::{List, Scrolled};
use waggle_widgets::theme::{self, size};
use waggle_widgets::transcript::{Content, Role, Section};
use waggle_widgets::{Icon, ellipsis, focus, font, style};

use super::{Action, Conversation};
use crate::i18n::t;
use crate::window::job::{Job, Output};
use crate::window::{Context, parts};

const NARROWEST: f32 = 240.0;
const WIDEST: f32 = 900.0;
/// What it leaves the chat.
const BESIDE: f32 = 340.0;
const KEY_STEP: f32 = 40.0;
/// Of the window's height.
const LIST_SHARE: f32 = 0.36;

pub(crate) struct Panel {
    pub is_open: bool,
    /// The selected artifact.
    pub content: Content,
    /// Read only while the panel is open. Those of the running turn are added as they come.
    artifacts: Vec<Artifact>,
    selected: Option<usize>,
    /// The name of a file that shows in place of an artifact.
    file: Option<String>,
    /// The width while its edge is being dragged.
    dragged: Option<f32>,
    /// As it was last laid out.
    list_height: Cell<f32>,
    list: List,
    collecting: Option<Job>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Collected(Output<Vec<Artifact>>),
    Arrived(Vec<Artifact>),
    Select(usize),
    Scrolled(Scrolled),
    Dragged(f32),
    /// With the width, unless it has been dragged there.
    Resized(Option<f32>),
}

impl Default for Panel {
    fn default() -> Self {
        Self {
            is_open: false,
            content: Content::default(),
            artifacts: Vec::new(),
            selected: None,
            file: None,
            dragged: None,
            list_height: Cell::new(8.0 * parts::CONTROL),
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

    pub(crate) fn show_file(&mut self, name: String, section: Section) {
        (self.file, self.selected, self.content) = (Some(name), None, Content::new(vec![section]));
        self.content.show_beginning();
    }

    /// `room` is what the window has for the chat and the panel.
    pub(crate) fn width(&self, saved: u16, room: f32) -> f32 {
        self.dragged.unwrap_or(saved.into()).min(WIDEST).min(room - BESIDE).max(NARROWEST.min(room / 2.0)).round()
    }

    fn select(&mut self, selected: Option<usize>) -> Task<Message> {
        (self.selected, self.file) = (selected, None);
        self.content = Content::new(Vec::from_iter(selected.and_then(|index| self.artifacts.get(index)).map(section)));
        self.content.show_beginning();
        self.list.reveal(selected.unwrap_or(0), self.list_height.get())
    }

    fn collected(&mut self, artifacts: Vec<Artifact>) -> Task<Message> {
        let old = self.selected.and_then(|index| self.artifacts.get(index));
        let selected = artifacts.iter().rposition(|artifact| Some(artifact) == old).or(artifacts.len().checked_sub(1));
        (self.artifacts, self.collecting) = (artifacts, None);
        if self.file.is_some() { Task::none() } else { self.select(selected) }
    }

    pub(crate) fn view<'a, T: Clone + 'a>(
        &'a self,
        plan: Option<Element<'a, T>>,
        tasks: &'a [task::Task],
        preview: Element<'a, T>,
        wrap: fn(Message) -> T,
        Size { width, height }: Size,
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
        let tallest = ((height * LIST_SHARE / parts::CONTROL).floor() + 0.5) * parts::CONTROL;
        self.list_height.set(tallest);
        let artifacts = if !self.artifacts.is_empty() || self.file.is_some() {
            let list =
                container(self.list.view(self.artifacts.len(), tallest, line, Message::Scrolled)).max_height(tallest);
            let file = self.file.as_ref().map(|name| {
                let name = parts::with_icon(
                    Icon::File.view().style(style::text::muted),
                    ellipsis(name).size(size::SMALL).in_middle(),
                );
                container(name).padding([theme::space::S, theme::space::L])
            });
            column![
                heading(t!("preview")),
                Element::from(list).map(wrap),
                parts::slot(file),
                space().height(theme::space::S),
                preview
            ]
        } else {
            column![tasks.is_none().then(|| container(parts::hint(t!("preview-empty"))).padding(theme::space::L))]
        };

        let edge = grip(move |right| Message::Dragged(width - right), Message::Resized(None));
        let edge = focus::ring(edge, move |key| match key {
            Key::Named(Named::ArrowLeft) => Some(Message::Resized(Some(width + KEY_STEP))),
            Key::Named(Named::ArrowRight) => Some(Message::Resized(Some(width - KEY_STEP))),
            _ => None,
        });
        let content = column![parts::slot(plan), parts::slot(tasks), artifacts];
        let edge = parts::region(access::Role::Splitter, t!("said-panel-width"), edge);
        row![edge.map(wrap), content.width(width - grip::WIDTH).padding([theme::space::S, 0.0])].into()
    }
}

impl Conversation {
    pub(super) fn update_panel(&mut self, message: Message, context: &Context) -> Action {
        let panel = &mut self.panel;
        let task = match message {
            Message::Scrolled(scrolled) => {
                panel.list.scrolled(scrolled);
                Task::none()
            }
            Message::Select(index) => panel.select(Some(index)),
            Message::Collected(collected) => collected.current().map_or_else(Task::none, |all| panel.collected(all)),
            // The reading that is under way may be too old to have them.
            Message::Arrived(_) if panel.collecting.is_some() => panel.refresh(self.id, context),
            Message::Arrived(new) => {
                panel.artifacts.extend(new);
                if panel.file.is_some() { Task::none() } else { panel.select(panel.artifacts.len().checked_sub(1)) }
            }
            Message::Dragged(width) => {
                panel.dragged = Some(width);
                Task::none()
            }
            Message::Resized(width) => {
                let Some(width) = width.or(panel.dragged.take()) else { return Action::None };
                let mut settings = Box::new(Settings::clone(&context.settings));
                settings.appearance.panel_width = width.clamp(NARROWEST, WIDEST) as u16;
                return Action::Configure(settings, Task::none());
            }
        };
        Action::Run(task.map(super::Message::Panel))
    }
}

fn section(artifact: &Artifact) -> Section {
    let code = |language, source| Section::new(Role::Bare, Syntax::Markdown, fenced(language, source));
    match artifact {
        Artifact::Code { language, source } => code(language, source),
        Artifact::Drawing(drawing) if drawing.notation == Notation::Svg => code("svg", &drawing.source),
        Artifact::Drawing(drawing) => code("mermaid", &drawing.source),
        Artifact::Art(art) => Section::new(Role::Bare, Syntax::Plain, String::new())
            .with(vec![Embed::Figure(Figure::Art(art.number))], Vec::new()),
    }
}

fn label(artifact: &Artifact) -> (Icon, String) {
    let first_line = |source: &str| {
        let line = source.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
        line.chars().take(80).collect::<String>()
    };
    match artifact {
        Artifact::Code { language, source } if language.is_empty() => (Icon::Code, first_line(source)),
        Artifact::Code { language, source } => (Icon::Code, format!("{language} · {}", first_line(source))),
        Artifact::Drawing(drawing) if drawing.notation == Notation::Svg => (Icon::Shapes, t!("drawing")),
        Artifact::Drawing(drawing) => (Icon::Tree, format!("{} · {}", t!("diagram"), first_line(&drawing.source))),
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
