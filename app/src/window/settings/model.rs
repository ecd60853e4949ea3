//! What one model can do, and the user's corrections to it.

use iced::widget::{Column, column, row, text};
use iced::{Center, Fill};
use waggle_core::chat::provider::ModelRef;
use waggle_core::provider::{Capabilities, Stated};
use waggle_core::{Settings, tool};
use waggle_widgets::theme::{size, space};
use waggle_widgets::{ellipsis, font};

use super::number::Number;
use crate::i18n::t;
use crate::window::{Context, parts};

pub(crate) struct Card {
    pub model: ModelRef,
    context_window: Number<u32>,
    output_limit: Number<u32>,
}

#[derive(Debug, Clone, Copy)]
pub enum Ability {
    Vision,
    Documents,
    Tools,
    Thinking,
}

#[derive(Debug, Clone)]
pub enum Message {
    MakeDefault,
    State(Ability, Option<bool>),
    ContextWindow(String),
    OutputLimit(String),
    ToggleTool(String),
}

impl Card {
    pub(crate) fn new(model: ModelRef, settings: &Settings) -> Self {
        let own = corrections(&model, settings);
        Self {
            model,
            context_window: context_window(own.context_window),
            output_limit: Number::new(own.output_limit, 16..=1_000_000),
        }
    }

    pub(crate) fn update(&mut self, message: Message, settings: &mut Settings) {
        let mut own = corrections(&self.model, settings);
        match message {
            Message::MakeDefault => settings.set_default_model(self.model.clone()),
            Message::ToggleTool(tool) => settings.toggle_tool(&self.model, &tool),
            Message::State(ability, stated) => *ability.field(&mut own) = stated,
            Message::ContextWindow(text) => self.context_window.edit(text, &mut own.context_window),
            Message::OutputLimit(text) => self.output_limit.edit(text, &mut own.output_limit),
        }
        if let Some(provider) = settings.providers.get_mut(&self.model.provider) {
            provider.models.insert(self.model.model.clone(), own);
            provider.models.retain(|_, stated| *stated != Stated::default());
        }
    }

    pub(crate) fn tool_selection<'a>(&self, remote_tools: &'a [String], settings: &Settings) -> Column<'a, Message> {
        let disabled = settings.disabled_tools(&self.model);
        let tools = parts::tool_ticks(tool::catalog(), remote_tools, disabled, Message::ToggleTool);
        column![parts::introduction(t!("tool-selection"), t!("tool-selection-hint")), tools]
    }

    pub(crate) fn view<'a>(&'a self, context: &'a Context) -> Column<'a, Message> {
        let settings = &context.settings;
        let provider = settings.providers.get(&self.model.provider);
        let by_itself = provider.zip(context.catalog.stated(&self.model)).map(|(provider, stated)| {
            Capabilities::resolve(
                provider.kind,
                &self.model.model,
                stated,
                Stated { context_window: provider.context_window, ..Stated::default() },
            )
        });
        let mut own = corrections(&self.model, settings);

        let abilities = [Ability::Vision, Ability::Documents, Ability::Tools, Ability::Thinking].map(|ability| {
            let automatic = match by_itself.map(|can| ability.is_in(can)) {
                Some(true) => t!("automatic-yes"),
                Some(false) => t!("automatic-no"),
                None => t!("automatic"),
            };
            let options = [(None, automatic), (Some(true), t!("yes")), (Some(false), t!("no"))];
            parts::setting(
                ability.label(),
                None,
                parts::choices(options, *ability.field(&mut own), |stated| Message::State(ability, stated)),
            )
        });
        let shown = |number: Option<u32>| number.map_or_else(|| t!("automatic"), |number| number.to_string());
        let is_default = settings.default_model().as_ref() == Some(&self.model);
        let default = if is_default {
            parts::secondary(text(t!("is-default")), None)
        } else {
            parts::primary(text(t!("make-default")), Some(Message::MakeDefault))
        };

        column![
            row![ellipsis(&self.model.model).size(size::BODY).font(font::BOLD).width(Fill), default]
                .spacing(space::L)
                .align_y(Center),
            parts::divider()
        ]
        .extend(abilities)
        .push(parts::setting(
            t!("context-window"),
            None,
            self.context_window.view(&shown(by_itself.map(|can| can.context_window)), Message::ContextWindow),
        ))
        .push(parts::setting(
            t!("output-limit"),
            None,
            self.output_limit.view(&shown(by_itself.and_then(|can| can.output_limit)), Message::OutputLimit),
        ))
    }
}

pub(crate) fn context_window(tokens: Option<u32>) -> Number<u32> {
    Number::new(tokens, 512..=100_000_000)
}

fn corrections(model: &ModelRef, settings: &Settings) -> Stated {
    settings
        .providers
        .get(&model.provider)
        .and_then(|provider| provider.models.get(&model.model))
        .copied()
        .unwrap_or_default()
}

impl Ability {
    fn field(self, stated: &mut Stated) -> &mut Option<bool> {
        match self {
            Self::Vision => &mut stated.vision,
            Self::Documents => &mut stated.documents,
            Self::Tools => &mut stated.tools,
            Self::Thinking => &mut stated.thinking,
        }
    }

    fn is_in(self, capabilities: Capabilities) -> bool {
        match self {
            Self::Vision => capabilities.vision,
            Self::Documents => capabilities.documents,
            Self::Tools => capabilities.tools,
            Self::Thinking => capabilities.thinking,
        }
    }

    fn label(self) -> String {
        match self {
            Self::Vision => t!("ability-vision"),
            Self::Documents => t!("ability-documents"),
            Self::Tools => t!("ability-tools"),
            Self::Thinking => t!("thinking"),
        }
    }
}
