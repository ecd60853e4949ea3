//! The "+" menu: a panel that stays put, and to its right the submenu of the row that is hovered or chosen by key.

use iced::keyboard::key::Named;
use iced::widget::{Row, column, container, mouse_area, opaque, row, text};
use iced::{Bottom, Center, Element, Fill, Task};
use waggle_core::Settings;
use waggle_core::chat::{Options, Switch};
use waggle_core::provider::ModelRef;
use waggle_widgets::keys::Press;
use waggle_widgets::theme::{size, space};
use waggle_widgets::{Icon, ellipsis, style};

use crate::i18n::t;
use crate::window::picker::{self, Picker};
use crate::window::{Context, parts};

const PANEL_WIDTH: f32 = 244.0;
const MODELS_WIDTH: f32 = 310.0;
const OPTIONS_WIDTH: f32 = 200.0;
const THINKING: [Option<Switch>; 3] = [None, Some(Switch::On), Some(Switch::Off)];

#[derive(Default)]
pub struct Plus {
    highlighted: Option<Entry>,
    submenu: Option<Submenu>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    Model,
    Thinking,
}

enum Submenu {
    Models(Picker),
    /// With the option that is highlighted.
    Options(Entry, Option<usize>),
}

#[derive(Debug, Clone)]
pub enum Message {
    Highlight(Entry),
    Open(Entry),
    Back,
    HighlightOption(usize),
    ChooseOption(usize),
    Picker(picker::Message),
    Close,
}

pub enum Action {
    None,
    Run(Task<Message>),
    SetModel(ModelRef),
    SetThinking(Option<Switch>),
    Configure(Box<Settings>),
    Refresh,
    Close,
}

impl Entry {
    const ALL: [Self; 2] = [Self::Model, Self::Thinking];

    fn options(self) -> Vec<String> {
        match self {
            Self::Model => Vec::new(),
            Self::Thinking => THINKING.map(thinking_label).into(),
        }
    }

    fn chosen(self, options: &Options) -> Option<usize> {
        match self {
            Self::Model => None,
            Self::Thinking => THINKING.iter().position(|thinking| *thinking == options.thinking),
        }
    }

    fn is_supported(self, model: Option<&ModelRef>, context: &Context) -> bool {
        match self {
            Self::Model => true,
            Self::Thinking => model.is_some_and(|model| {
                context.catalog.capabilities(model, &context.settings).is_none_or(|can| can.thinking)
            }),
        }
    }
}

impl Plus {
    pub fn open_models<T>(&mut self) -> Task<T> {
        let picker = Picker::new(None);
        let focus = picker.focus();
        (self.highlighted, self.submenu) = (Some(Entry::Model), Some(Submenu::Models(picker)));
        focus
    }

    pub fn shows_models(&self) -> bool {
        matches!(self.submenu, Some(Submenu::Models(_)))
    }

    pub fn update(&mut self, message: Message, model: Option<&ModelRef>, context: &Context) -> Action {
        match (message, &mut self.submenu) {
            (Message::Highlight(entry), _) => (self.highlighted, self.submenu) = (Some(entry), None),
            (Message::Open(Entry::Model), Some(Submenu::Models(picker))) => return Action::Run(picker.focus()),
            (Message::Open(Entry::Model), _) => return Action::Run(self.open_models()),
            (Message::Open(entry), _) => {
                (self.highlighted, self.submenu) =
                    (Some(entry), entry.is_supported(model, context).then_some(Submenu::Options(entry, None)));
            }
            (Message::Back, _) => self.submenu = None,
            (Message::HighlightOption(index), Some(Submenu::Options(_, highlighted))) => *highlighted = Some(index),
            (Message::ChooseOption(index), Some(Submenu::Options(Entry::Thinking, _))) => {
                return Action::SetThinking(THINKING[index % THINKING.len()]);
            }
            (Message::Picker(message), Some(Submenu::Models(picker))) => {
                return match picker.update(message, context) {
                    picker::Action::None => Action::None,
                    picker::Action::Run(task) => Action::Run(task.map(Message::Picker)),
                    picker::Action::Pick(model) => Action::SetModel(model),
                    picker::Action::Configure(settings) => Action::Configure(settings),
                    picker::Action::Refresh => Action::Refresh,
                };
            }
            (Message::Close, _) => return Action::Close,
            (Message::HighlightOption(_) | Message::ChooseOption(_) | Message::Picker(_), _) => {}
        }
        Action::None
    }

    pub fn key(&self, press: Press<'_>) -> Option<Message> {
        let step = |from: Option<usize>, count: usize| match press.named {
            Some(Named::ArrowDown) => Some(from.map_or(0, |from| (from + 1) % count)),
            Some(Named::ArrowUp) => Some((from.unwrap_or(0) + count - 1) % count),
            _ => None,
        };
        match (&self.submenu, press.named) {
            (_, Some(Named::Escape)) => Some(Message::Close),
            (Some(_), Some(Named::ArrowLeft | Named::Tab)) => Some(Message::Back),
            (Some(Submenu::Models(picker)), _) => picker.key(press).map(Message::Picker),
            (Some(Submenu::Options(_, highlighted)), Some(Named::Enter | Named::Space)) => {
                Some(highlighted.map_or(Message::HighlightOption(0), Message::ChooseOption))
            }
            (Some(Submenu::Options(entry, highlighted)), _) => {
                step(*highlighted, entry.options().len()).map(Message::HighlightOption)
            }
            (None, Some(Named::ArrowRight | Named::Enter | Named::Space)) => {
                Some(Message::Open(self.highlighted.unwrap_or(Entry::Model)))
            }
            (None, _) => {
                let from = Entry::ALL.iter().position(|entry| Some(*entry) == self.highlighted);
                step(from, Entry::ALL.len()).map(|index| Message::Highlight(Entry::ALL[index]))
            }
        }
    }

    pub fn view<'a>(
        &'a self,
        options: &Options,
        model: Option<ModelRef>,
        context: &'a Context,
    ) -> Element<'a, Message> {
        let entries = Entry::ALL.map(|entry| {
            let is_supported = entry.is_supported(model.as_ref(), context);
            let (icon, label, value) = match entry {
                Entry::Model => (Icon::Cpu, t!("provider-model"), None),
                Entry::Thinking => (Icon::Brain, t!("thinking"), Some(thinking_label(options.thinking))),
            };
            let value = if is_supported { value } else { Some(t!("not-supported")) };
            let content = parts::labelled(icon, label)
                .push(value.map(|value| text(value).size(size::CAPTION).style(style::text::muted)))
                .push(is_supported.then(|| Icon::ChevronRight.view().style(style::text::muted)));
            let line =
                parts::line(content, self.highlighted == Some(entry), is_supported.then_some(Message::Open(entry)));
            mouse_area(line).on_enter(Message::Open(entry)).into()
        });
        let panel = container(column(entries)).width(PANEL_WIDTH).padding(space::XS);

        let submenu = self.submenu.as_ref().map(|submenu| match submenu {
            Submenu::Models(picker) => container(picker.view(context, model).map(Message::Picker)).width(MODELS_WIDTH),
            Submenu::Options(entry, highlighted) => {
                let lines = entry.options().into_iter().enumerate().map(|(index, label)| {
                    let tick =
                        (entry.chosen(options) == Some(index)).then(|| Icon::Check.view().style(style::text::accent));
                    let content: Row<'_, Message> = row![ellipsis(label).width(Fill), tick].align_y(Center);
                    let line = parts::line(content, *highlighted == Some(index), Some(Message::ChooseOption(index)));
                    mouse_area(line).on_enter(Message::HighlightOption(index)).into()
                });
                container(column(lines)).width(OPTIONS_WIDTH).padding(space::XS)
            }
        });
        let cards = [Some(panel), submenu].into_iter().flatten().map(|card| opaque(card.style(style::container::card)));
        mouse_area(row(cards).spacing(space::XS).align_y(Bottom)).on_press(Message::Close).into()
    }
}

fn thinking_label(thinking: Option<Switch>) -> String {
    match thinking {
        None => t!("model-default"),
        Some(Switch::On) => t!("on"),
        Some(Switch::Off) => t!("off"),
    }
}
