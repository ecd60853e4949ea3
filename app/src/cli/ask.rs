//! `waggle ask`: one whole turn, printed as it happens.

use std::io::Read;

use serde_json::{Value, json};
use waggle_core::chat::entry::{Body, End, Message, Notice, Outcome as ToolOutcome};
use waggle_core::chat::{Id, Options};
use waggle_core::engine::turn::{self, Ending, Phase};
use waggle_core::engine::{Command, Event};
use waggle_core::recovery::Reason;
use waggle_core::{Engine, Home, Store, file};

use super::{Failure, LoadedSettings, Outcome, output};
use crate::i18n::t;
use crate::words::{self, Worded};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = t!("cli-prompt"), allow_hyphen_values = true)]
    prompt: String,
    #[arg(long, value_name = "ID", help = t!("cli-go-on"))]
    chat: Option<String>,
    #[arg(long, help = t!("cli-json"))]
    json: bool,
}

enum Printer {
    Json,
    Plain { is_mid_line: bool },
}

pub async fn run(home: &Home, settings: LoadedSettings, arguments: Arguments) -> Outcome {
    let mut printer = if arguments.json { Printer::Json } else { Printer::Plain { is_mid_line: false } };
    let outcome = converse(home, settings, &arguments, &mut printer).await;
    printer.end_line()?;
    match outcome {
        Err(Failure(text)) if arguments.json && !text.is_empty() => {
            output::line(json!({ "type": "error", "text": text }))?;
            Err(Failure(String::new()))
        }
        outcome => outcome,
    }
}

async fn converse(home: &Home, settings: LoadedSettings, arguments: &Arguments, printer: &mut Printer) -> Outcome {
    let (settings, store) = (settings?, Store::open(home)?);
    let chat = match &arguments.chat {
        Some(id) => store.chat(super::chat_id(id)?)?.id,
        None => Id::random(),
    };
    let message = Message::new(prompt(&arguments.prompt)?);
    printer.print(json!({ "type": "chat", "id": chat }))?;

    let (engine, mut events) = Engine::start(home, store, settings.into(), super::program());
    engine.send(Command::Send { chat, message, options: Options::default() });
    let outcome = loop {
        let event = tokio::select! {
            Some(event) = events.recv() => event,
            _ = tokio::signal::ctrl_c() => break Err(Failure(t!("end-stopped"))),
        };
        match event {
            Event::Turn(_, turn::Event::Ended(Ok(Ending::Answered))) => break Ok(()),
            Event::Turn(_, turn::Event::Ended(Ok(Ending::Stopped | Ending::RoundLimit))) => {
                break Err(Failure(t!("error-no-answer")));
            }
            Event::Turn(_, turn::Event::Ended(Err(error)) | turn::Event::Refused(_, error)) | Event::Failed(error) => {
                break Err(error.into());
            }
            Event::Turn(_, event) => {
                if let Err(failure) = lines(event).into_iter().try_for_each(|line| printer.print(line)) {
                    break Err(failure);
                }
            }
            Event::Listed(_) | Event::Reconfigured(_) => {}
        }
    };
    engine.shut_down().await;
    outcome
}

fn prompt(argument: &str) -> Outcome<String> {
    let mut text = argument.to_owned();
    if argument == "-" {
        let mut bytes = Vec::new();
        std::io::stdin().read_to_end(&mut bytes).map_err(|error| Failure(error.to_string()))?;
        text = file::decode(&bytes);
    }
    if text.trim().is_empty() { Err(Failure(t!("error-empty-prompt"))) } else { Ok(text) }
}

/// An event as the lines of `--json`.
fn lines(event: turn::Event) -> Vec<Value> {
    let notice = |kind: &str, text: String| json!({ "type": "notice", "kind": kind, "text": text });
    match event {
        turn::Event::Text(text) => vec![json!({ "type": "text", "text": text })],
        turn::Event::Thinking(text) => vec![json!({ "type": "thinking", "text": text })],
        turn::Event::TextWasThinking => vec![json!({ "type": "text_was_thinking" })],
        turn::Event::Usage(usage) => {
            vec![json!({ "type": "usage", "input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens })]
        }
        turn::Event::Phase(Phase::LoadingModel) => vec![notice("loading", t!("loading-model"))],
        turn::Event::Phase(Phase::Waiting(wait)) => {
            let kind = match wait.reason {
                Reason::RateLimit => "rate_limit",
                Reason::Overloaded => "overloaded",
                Reason::Connection => "connection",
            };
            vec![notice(kind, wait.worded())]
        }
        turn::Event::Added(entry) | turn::Event::Answered(entry) => match &entry.body {
            Body::Notice(said) => vec![notice(kind_of(said), said.worded())],
            Body::ToolResult(result) => {
                vec![
                    json!({ "type": "tool_result", "name": result.name, "ok": result.outcome == ToolOutcome::Ok, "text": result.text }),
                ]
            }
            Body::Answer(answer) => {
                let calls = answer
                    .calls
                    .iter()
                    .map(|call| json!({ "type": "tool_call", "name": call.name, "arguments": call.object() }));
                let kind = match answer.end {
                    _ if answer.text.is_empty() => None,
                    End::OutputLimit => Some("output_limit"),
                    End::Refused => Some("refused"),
                    _ => None,
                };
                calls.chain(kind.zip(words::end(answer.end)).map(|(kind, text)| notice(kind, text))).collect()
            }
            Body::User(_) => Vec::new(),
        },
        _ => Vec::new(),
    }
}

fn kind_of(notice: &Notice) -> &'static str {
    match notice {
        Notice::ToolsDisabled => "tools_disabled",
        Notice::ToolsUnsupported { .. } => "tools_unsupported",
        Notice::ToolFallback => "tool_fallback",
        Notice::ReasoningRetry(_) => "reasoning_retry",
        Notice::OutputBudget => "output_budget",
        Notice::ReasoningDropped => "reasoning_dropped",
        Notice::RoundLimit { .. } => "round_limit",
    }
}

impl Printer {
    /// Plain output is the answer alone, with notices and tool calls as remarks.
    fn print(&mut self, line: Value) -> Outcome {
        let Self::Plain { is_mid_line } = self else { return output::line(line) };
        let field = |name: &str| line[name].as_str().unwrap_or_default();
        let remark = match field("type") {
            "text" => {
                *is_mid_line = !field("text").ends_with('\n');
                return output::print(field("text"));
            }
            "notice" => field("text").to_owned(),
            "tool_call" => t!("tool-running", name = field("name")),
            _ => return Ok(()),
        };
        self.end_line()?;
        output::remark(&remark);
        Ok(())
    }

    fn end_line(&mut self) -> Outcome {
        match self {
            Self::Plain { is_mid_line } if *is_mid_line => {
                *is_mid_line = false;
                output::print("\n")
            }
            _ => Ok(()),
        }
    }
}
