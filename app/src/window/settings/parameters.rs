use iced::Element;
use iced::widget::column;
use waggle_core::settings;

use super::number::Number;
use crate::i18n::t;
use crate::window::parts;

pub(crate) struct Parameters {
    max_output_tokens: Number<u32>,
    temperature: Number<f64>,
    max_tool_rounds: Number<u32>,
    failure_reminder: Number<u32>,
}

#[derive(Debug, Clone)]
pub enum Message {
    MaxOutputTokens(String),
    Temperature(String),
    MaxToolRounds(String),
    FailureReminder(String),
    Prune(bool),
}

impl Parameters {
    pub(crate) fn new(parameters: &settings::Parameters) -> Self {
        Self {
            max_output_tokens: Number::new(parameters.max_output_tokens, 16..=1_000_000),
            temperature: Number::new(parameters.temperature, 0.0..=2.0),
            max_tool_rounds: Number::new(Some(parameters.max_tool_rounds), 0..=10_000),
            failure_reminder: Number::new(Some(parameters.tool_failure_reminder), 0..=100),
        }
    }

    pub(crate) fn update(&mut self, message: Message, parameters: &mut settings::Parameters) {
        let defaults = settings::Parameters::default();
        match message {
            Message::MaxOutputTokens(text) => self.max_output_tokens.edit(text, &mut parameters.max_output_tokens),
            Message::Temperature(text) => self.temperature.edit(text, &mut parameters.temperature),
            Message::MaxToolRounds(text) => {
                self.max_tool_rounds.edit_or(text, &mut parameters.max_tool_rounds, defaults.max_tool_rounds)
            }
            Message::FailureReminder(text) => self.failure_reminder.edit_or(
                text,
                &mut parameters.tool_failure_reminder,
                defaults.tool_failure_reminder,
            ),
            Message::Prune(prunes) => parameters.prune_tool_results = prunes,
        }
    }

    pub(crate) fn view(&self, parameters: &settings::Parameters) -> Element<'_, Message> {
        let (by_model, defaults) = (t!("model-default"), settings::Parameters::default());
        let output = self.max_output_tokens.view(&by_model, Message::MaxOutputTokens);
        let temperature = self.temperature.view(&by_model, Message::Temperature);
        let rounds = self.max_tool_rounds.view(&defaults.max_tool_rounds.to_string(), Message::MaxToolRounds);
        let reminder =
            self.failure_reminder.view(&defaults.tool_failure_reminder.to_string(), Message::FailureReminder);
        let prune = parts::switch(parameters.prune_tool_results, Message::Prune);
        let numbers = column![
            parts::setting(t!("max-output-tokens"), Some(t!("max-output-tokens-hint")), output),
            parts::divider(),
            parts::setting(t!("temperature"), Some(t!("temperature-hint")), temperature),
            parts::divider(),
            parts::setting(t!("max-tool-rounds"), Some(t!("max-tool-rounds-hint")), rounds),
            parts::divider(),
            parts::setting(t!("failure-reminder"), Some(t!("failure-reminder-hint")), reminder),
            parts::divider(),
            parts::setting(t!("prune"), Some(t!("prune-hint")), prune),
        ];
        parts::page(column![parts::title(t!("parameters")), parts::card(numbers)])
    }
}
