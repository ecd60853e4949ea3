//! The "+" menu: a panel that stays put, and to its right the submenu of the row that is hovered or chosen by key.

use iced::keyboard::key::Named;
use iced::widget::{column, container, mouse_area, opaque, row, scrollable};
use iced::{Bottom, Center, Element, Fill, Point, Task};
use waggle_core::chat::provider::ModelRef;
use waggle_core::chat::{Confinement, Options, Switch};
use waggle_core::provider::Capabilities;
use waggle_core::{Settings, settings};
use waggle_widgets::access::Role;
use waggle_widgets::keys::Press;
use waggle_widgets::theme::{size, space};
use waggle_widgets::{Icon, ellipsis, style};

use super::tray;
use crate::i18n::t;
use crate::window::picker::{self, Picker};
use crate::window::{Context, parts};
use crate::words::Worded;

const PANEL_WIDTH: f32 = 280.0;
const MODELS_WIDTH: f32 = 310.0;
const OPTIONS_WIDTH: f32 = 230.0;

pub(crate) struct Plus {
    highlighted: Option<Entry>,
    submenu: Option<Submenu>,
    /// Keeps its search while the pointer crosses other rows.
    picker: Picker,
    /// A pointer that only happens to rest where the menu opens chooses nothing.
    pointer: Option<Point>,
}

/// The chat that the menu is about.
pub(crate) struct About<'a> {
    pub options: &'a Options,
    pub model: Option<ModelRef>,
    pub can: Option<Capabilities>,
    /// The names of those that are on.
    pub skills: &'a [String],
    pub context: &'a Context,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    Skills,
    Images,
    Documents,
    Web,
    Model,
    Sandbox,
    TodoReminder,
    FileTools,
    WorkingFolder,
    Thinking,
}

#[derive(Clone, Copy)]
enum Submenu {
    Models,
    /// With the option that is highlighted.
    Options(Entry, Option<usize>),
}

#[derive(Debug, Clone)]
pub enum Message {
    Hover(Entry, Point),
    Activate(Entry),
    Step(isize),
    Enter,
    Back,
    HighlightOption(usize),
    ChooseOption(usize),
    Picker(picker::Message),
    Close,
}

pub(crate) enum Action {
    None,
    Run(Task<Message>),
    Browse(tray::Kind),
    Set(Box<Options>),
    Configure(Box<Settings>),
    Refresh,
    Close,
}

impl Entry {
    const ALL: [Self; 10] = [
        Self::Skills,
        Self::Images,
        Self::Documents,
        Self::Web,
        Self::Model,
        Self::Sandbox,
        Self::TodoReminder,
        Self::FileTools,
        Self::WorkingFolder,
        Self::Thinking,
    ];

    fn label(self) -> (Icon, String) {
        match self {
            Self::Skills => (Icon::Sparkles, t!("skills")),
            Self::FileTools => (Icon::Terminal, t!("file-tools")),
            Self::Images => (Icon::Image, t!("images")),
            Self::Documents => (Icon::File, t!("documents")),
            Self::Web => (Icon::Globe, t!("web")),
            Self::Model => (Icon::Cpu, t!("provider-model")),
            Self::Sandbox => (Icon::Shield, t!("terminal-sandbox")),
            Self::TodoReminder => (Icon::Tasks, t!("todo-reminder")),
            Self::WorkingFolder => (Icon::Folder, t!("working-folder")),
            Self::Thinking => (Icon::Brain, t!("thinking")),
        }
    }

    /// Each choice, as the chat's options would be with it. The first is to follow the default, but for skills.
    fn choices(self, About { options, skills, can, context, .. }: &About<'_>) -> Vec<(String, Options)> {
        let same = || Options::clone(options);
        let switches =
            |default: String| [(default, None), (t!("on"), Some(Switch::On)), (t!("off"), Some(Switch::Off))];
        match self {
            Self::Images | Self::Documents | Self::Model => Vec::new(),
            Self::Skills => skills
                .iter()
                .map(|name| {
                    let mut toggled = same();
                    settings::toggle(&mut toggled.skills, name);
                    (name.clone(), toggled)
                })
                .collect(),
            Self::FileTools => switches(if options.learning.is_some() { t!("default-off") } else { t!("default-on") })
                .map(|(label, file_tools)| (label, Options { file_tools, ..same() }))
                .into(),
            Self::Web => switches(if context.settings.web.enabled { t!("default-on") } else { t!("default-off") })
                .map(|(label, web)| (label, Options { web, ..same() }))
                .into(),
            Self::Thinking => {
                let switches = switches(t!("model-default"))
                    .map(|(label, thinking)| (label, Options { thinking, effort: None, ..same() }));
                let efforts = can.iter().flat_map(|can| can.efforts());
                let level = |effort| Options { thinking: Some(Switch::On), effort: Some(effort), ..same() };
                switches.into_iter().chain(efforts.map(|effort| (effort.worded(), level(effort)))).collect()
            }
            Self::TodoReminder => switches(t!("global-default"))
                .map(|(label, todo_reminder)| (label, Options { todo_reminder, ..same() }))
                .into(),
            Self::Sandbox => [None, Some(Confinement::On), Some(Confinement::FullAccess)]
                .map(|sandbox| {
                    (
                        sandbox.map_or_else(|| t!("global-default"), |sandbox| sandbox.worded()),
                        Options { sandbox, ..same() },
                    )
                })
                .into(),
            Self::WorkingFolder => {
                let folders =
                    context.settings.folders().map(|folder| (folder.path.display().to_string(), Some(folder.path)));
                [(t!("first-folder"), None)]
                    .into_iter()
                    .chain(folders)
                    .map(|(label, working_folder)| (label, Options { working_folder, ..same() }))
                    .collect()
            }
        }
    }

    /// A skill's choice turns it off if it is on.
    fn is_chosen(self, choice: &Options, now: &Options) -> bool {
        if self == Self::Skills { choice.skills.len() < now.skills.len() } else { choice == now }
    }

    /// Why it is greyed.
    fn obstacle(self, about: &About<'_>) -> Option<String> {
        let lacks = |has: fn(Capabilities) -> bool| about.model.is_none() || about.can.is_some_and(|can| !has(can));
        match self {
            Self::Images => lacks(|can| can.vision).then(|| t!("not-supported")),
            Self::Thinking => lacks(|can| can.thinking).then(|| t!("not-supported")),
            Self::Skills => about.skills.is_empty().then(|| t!("no-skills-yet")),
            Self::FileTools | Self::WorkingFolder => {
                about.context.settings.folders().next().is_none().then(|| t!("none-shared"))
            }
            Self::Documents | Self::Web | Self::Model | Self::Sandbox | Self::TodoReminder => None,
        }
    }
}

impl Default for Plus {
    fn default() -> Self {
        Self { highlighted: None, submenu: None, picker: Picker::new(None), pointer: None }
    }
}

impl Plus {
    pub(crate) fn open_models<T>(&mut self) -> Task<T> {
        (self.highlighted, self.submenu) = (Some(Entry::Model), Some(Submenu::Models));
        self.picker.focus()
    }

    pub(crate) fn shows_models(&self) -> bool {
        matches!(self.submenu, Some(Submenu::Models))
    }

    pub(crate) fn update(&mut self, message: Message, about: &About<'_>) -> Action {
        let step = |from: Option<usize>, by: isize, count: usize| {
            from.map_or(if by > 0 { 0 } else { count - 1 }, |from| (from + count).saturating_add_signed(by) % count)
        };
        match (message, self.submenu) {
            (Message::Hover(entry, at), _) => {
                let has_moved = self.pointer.replace(at).is_some_and(|before| before != at);
                if has_moved && (self.highlighted != Some(entry) || self.submenu.is_none()) {
                    return self.open(entry, about);
                }
            }
            (Message::Activate(entry), _) if entry.obstacle(about).is_some() => {}
            (Message::Activate(Entry::Images), _) => return Action::Browse(tray::Kind::Image),
            (Message::Activate(Entry::Documents), _) => return Action::Browse(tray::Kind::Document),
            (Message::Activate(entry), _) => return self.open(entry, about),
            (Message::Step(by), Some(Submenu::Options(entry, at))) => {
                self.submenu = Some(Submenu::Options(entry, Some(step(at, by, entry.choices(about).len()))))
            }
            (Message::Step(by), _) => {
                let usable: Vec<_> = Entry::ALL.into_iter().filter(|entry| entry.obstacle(about).is_none()).collect();
                self.highlighted = Some(
                    usable[step(usable.iter().position(|entry| Some(*entry) == self.highlighted), by, usable.len())],
                );
            }
            (Message::Enter, Some(Submenu::Options(_, at))) => {
                return self.update(at.map_or(Message::Step(1), Message::ChooseOption), about);
            }
            (Message::Enter, _) => {
                return self.update(Message::Activate(self.highlighted.unwrap_or(Entry::Model)), about);
            }
            (Message::Back, _) => self.submenu = None,
            (Message::HighlightOption(index), Some(Submenu::Options(entry, _))) => {
                self.submenu = Some(Submenu::Options(entry, Some(index)))
            }
            (Message::ChooseOption(index), Some(Submenu::Options(entry, _))) => {
                return entry
                    .choices(about)
                    .into_iter()
                    .nth(index)
                    .map_or(Action::None, |(_, options)| Action::Set(options.into()));
            }
            (Message::Picker(message), _) => {
                return match self.picker.update(message, about.context) {
                    picker::Action::None => Action::None,
                    picker::Action::Run(task) => Action::Run(task.map(Message::Picker)),
                    picker::Action::Pick(model) => {
                        Action::Set(Options { model: Some(model), ..about.options.clone() }.into())
                    }
                    picker::Action::Configure(settings) => Action::Configure(settings),
                    picker::Action::Refresh => Action::Refresh,
                };
            }
            (Message::Close, _) => return Action::Close,
            (Message::HighlightOption(_) | Message::ChooseOption(_), _) => {}
        }
        Action::None
    }

    pub(crate) fn key(&self, press: Press<'_>) -> Option<Message> {
        match (self.submenu, press.named?) {
            (_, Named::Escape) => Some(Message::Close),
            (Some(_), Named::ArrowLeft | Named::Tab) => Some(Message::Back),
            (Some(Submenu::Models), _) => self.picker.key(press).map(Message::Picker),
            (_, Named::ArrowDown) => Some(Message::Step(1)),
            (_, Named::ArrowUp) => Some(Message::Step(-1)),
            (_, Named::Enter) | (None, Named::ArrowRight) => Some(Message::Enter),
            _ => None,
        }
    }

    pub(crate) fn view<'a>(&'a self, about: &About<'a>) -> Element<'a, Message> {
        let entries = Entry::ALL.into_iter().flat_map(|entry| {
            let ((icon, label), obstacle, choices) = (entry.label(), entry.obstacle(about), entry.choices(about));
            let has_submenu = obstacle.is_none() && (entry == Entry::Model || !choices.is_empty());
            let on_press = obstacle.is_none().then_some(Message::Activate(entry));
            let chosen = choices
                .into_iter()
                .skip(usize::from(entry != Entry::Skills))
                .filter(|(_, options)| entry.is_chosen(options, about.options));
            let chosen = chosen.map(|(label, _)| label).reduce(|labels, label| format!("{labels}, {label}"));
            let value = obstacle.or(chosen).map(|value| {
                container(ellipsis(value).size(size::CAPTION).in_middle()).max_width(110).style(style::container::muted)
            });
            let content = parts::labelled(icon, label)
                .push(value)
                .push(has_submenu.then(|| Icon::ChevronRight.view().style(style::text::muted)));
            let line = mouse_area(parts::line(content, self.highlighted == Some(entry), on_press))
                .on_move(move |at| Message::Hover(entry, at));
            [(entry == Entry::Model).then(|| container(parts::divider()).padding(space::XS).into()), Some(line.into())]
                .into_iter()
                .flatten()
        });
        let panel = container(parts::region(Role::Menu, t!("plus-menu"), column(entries)))
            .width(PANEL_WIDTH)
            .padding(space::XS);

        let submenu = self.submenu.map(|submenu| match submenu {
            Submenu::Models => {
                container(self.picker.view(about.context, about.model.clone()).map(Message::Picker)).width(MODELS_WIDTH)
            }
            Submenu::Options(entry, highlighted) => {
                let lines = entry.choices(about).into_iter().enumerate().map(|(index, (label, options))| {
                    let tick =
                        entry.is_chosen(&options, about.options).then(|| Icon::Check.view().style(style::text::accent));
                    let line = parts::line(
                        row![ellipsis(label).in_middle().width(Fill), tick].align_y(Center),
                        highlighted == Some(index),
                        Some(Message::ChooseOption(index)),
                    );
                    mouse_area(line).on_enter(Message::HighlightOption(index)).into()
                });
                let lines = scrollable(parts::region(
                    if highlighted.is_some() { Role::Menu } else { Role::Group },
                    entry.label().1,
                    column(lines),
                ))
                .direction(style::scrollable::vertical())
                .style(style::scrollable::slim);
                container(lines)
                    .max_height(Entry::ALL.len() as f32 * parts::CONTROL + 2.0 * space::XS)
                    .width(OPTIONS_WIDTH)
                    .padding(space::XS)
            }
        });
        // A short submenu lies level with its row, so that the pointer reaches it without crossing others.
        let rows_below = match self.submenu {
            Some(Submenu::Options(entry, _)) => Entry::ALL
                .iter()
                .skip_while(|other| **other != entry)
                .count()
                .saturating_sub(entry.choices(about).len()),
            _ => 0,
        };
        let card = |card: iced::widget::Container<'a, Message>| opaque(card.style(style::container::card));
        let submenu = submenu
            .map(|submenu| container(card(submenu)).padding(iced::padding::bottom(rows_below as f32 * parts::CONTROL)));
        mouse_area(row![card(panel), submenu].spacing(space::XS).align_y(Bottom)).on_press(Message::Close).into()
    }

    fn open(&mut self, entry: Entry, about: &About<'_>) -> Action {
        if entry == Entry::Model {
            return Action::Run(self.open_models());
        }
        let has_options = entry.obstacle(about).is_none() && !entry.choices(about).is_empty();
        (self.highlighted, self.submenu) = (Some(entry), has_options.then_some(Submenu::Options(entry, None)));
        Action::None
    }
}
