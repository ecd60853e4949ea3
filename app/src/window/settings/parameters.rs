use iced::Element;
use iced::widget::{column, text_editor};
use waggle_core::settings;
use waggle_widgets::editor::{self, Draft};
use waggle_widgets::style;

use super::number::Number;
use crate::i18n::t;
use crate::window::parts;

pub struct Parameters {
    max_output_tokens: Number<u32>,
    temperature: Number<f64>,
    max_tool_rounds: Number<u32>,
    instructions: Draft,
}

#[derive(Debug, Clone)]
pub enum Message {
    MaxOutputTokens(String),
    Temperature(String),
    MaxToolRounds(String),
    Instructions(text_editor::Action),
}

impl Parameters {
    pub fn new(parameters: &settings::Parameters) -> Self {
        Self {
            max_output_tokens: Number::new(parameters.max_output_tokens, 16..=1_000_000),
            temperature: Number::new(parameters.temperature, 0.0..=2.0),
            max_tool_rounds: Number::new(Some(parameters.max_tool_rounds), 0..=10_000),
            instructions: Draft::new(&parameters.instructions),
        }
    }

    pub fn update(&mut self, message: Message, parameters: &mut settings::Parameters) {
        match message {
            Message::MaxOutputTokens(text) => self.max_output_tokens.edit(text, &mut parameters.max_output_tokens),
            Message::Temperature(text) => self.temperature.edit(text, &mut parameters.temperature),
            Message::MaxToolRounds(text) => {
                let mut rounds = Some(parameters.max_tool_rounds);
                self.max_tool_rounds.edit(text, &mut rounds);
                parameters.max_tool_rounds = rounds.unwrap_or(settings::Parameters::default().max_tool_rounds);
            }
            Message::Instructions(action) => {
                self.instructions.perform(action);
                parameters.instructions = self.instructions.text();
            }
        }
    }

    pub fn view(&self) -> Element<'_, Message> {
        let (by_model, defaults) = (t!("model-default"), settings::Parameters::default());
        let numbers = column![
            parts::setting(
                t!("max-output-tokens"),
                Some(t!("max-output-tokens-hint")),
                self.max_output_tokens.view(&by_model, Message::MaxOutputTokens)
            ),
            parts::divider(),
            parts::setting(
                t!("temperature"),
                Some(t!("temperature-hint")),
                self.temperature.view(&by_model, Message::Temperature)
            ),
            parts::divider(),
            parts::setting(
                t!("max-tool-rounds"),
                Some(t!("max-tool-rounds-hint")),
                self.max_tool_rounds.view(&defaults.max_tool_rounds.to_string(), Message::MaxToolRounds)
            ),
        ];
        let instructions = text_editor(self.instructions.content())
            .on_action(Message::Instructions)
            .placeholder(t!("instructions-placeholder"));
        let instructions = editor::guard(instructions.height(140).padding(10).style(style::input::editor));
        let instructions =
            column![column![parts::body(t!("instructions")), parts::hint(t!("instructions-hint"))], instructions];
        parts::page(column![parts::title(t!("parameters")), parts::card(numbers), parts::card(instructions)])
    }
}
