//! `waggle ask`: one whole turn, printed as it happens.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::start::LoadedSettings;
use serde_json::{Value, json};
use waggle_core::artifact::{Drawable, Format};
use waggle_core::attachment::{self, Attachment, Outgoing, Typed};
use waggle_core::chat::entry::{Body, End, Notice, Outcome as ToolOutcome};
use waggle_core::chat::learning::{Goal, Lesson, Step};
use waggle_core::chat::{Chat, Entry, Id, change};
use waggle_core::engine::turn::{self, Ending, Phase};
use waggle_core::engine::{Command, Edit, Event};
use waggle_core::recovery::Reason;
use waggle_core::{Clock, Engine, Home, Store, file, project};

use super::{Failure, Outcome, output};
use crate::i18n::t;
use crate::words::{self, Worded};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[arg(help = t!("cli-prompt"), allow_hyphen_values = true)]
    prompt: String,
    #[arg(long, value_name = "ID", help = t!("cli-go-on"))]
    chat: Option<String>,
    #[arg(long, value_name = "FILE", help = t!("cli-attach"))]
    attach: Vec<PathBuf>,
    #[arg(long, value_name = "DIR", help = t!("cli-images"))]
    images: Option<PathBuf>,
    #[arg(long, help = t!("cli-learn"))]
    learn: bool,
    #[arg(long, value_name = "NAME", help = t!("cli-project"))]
    project: Option<String>,
    #[arg(long, help = t!("cli-json"))]
    json: bool,
}

enum Printer {
    Json,
    Plain { is_mid_line: bool },
}

pub(crate) async fn run(home: &Home, settings: LoadedSettings, arguments: Arguments) -> Outcome {
    let mut printer = if arguments.json { Printer::Json } else { Printer::Plain { is_mid_line: false } };
    let outcome = converse(home, settings, &arguments, &mut printer).await;
    printer.end_line()?;
    #[cfg(unix)]
    if outcome.is_ok() && has_unread_input() {
        output::remark(&t!("cli-input-unread"));
    }
    match outcome {
        Err(Failure(text)) if arguments.json && !text.is_empty() => {
            output::line(json!({ "type": "error", "text": text }))?;
            Err(Failure(String::new()))
        }
        outcome => outcome,
    }
}

/// It is not simply read: a script's loop may need it, and a pipe that stays open would never end.
#[cfg(unix)]
fn has_unread_input() -> bool {
    let input = std::io::stdin();
    !std::io::IsTerminal::is_terminal(&input) && rustix::io::ioctl_fionread(&input).is_ok_and(|bytes| bytes > 0)
}

async fn converse(home: &Home, settings: LoadedSettings, arguments: &Arguments, printer: &mut Printer) -> Outcome {
    let (settings, store) = (settings?, crate::start::open_store(home)?);
    let stored = arguments.chat.as_deref().map(super::chat_id).transpose()?.map(|id| store.chat(id)).transpose()?;
    let project = arguments.project.as_deref().map(|name| project::find(home, &store, name)).transpose()?;
    let chat = stored.as_ref().map_or_else(Id::random, |chat| chat.id);
    printer.print(json!({ "type": "chat", "id": chat }))?;
    let attach = |file: &PathBuf| {
        Attachment::read(file, &crate::start::program())
            .map(Arc::new)
            .map_err(|error| Failure(words::attachment_error(&attachment::name_of(file), &error)))
    };
    let message = Outgoing {
        text: prompt(&arguments.prompt)?,
        attachments: arguments.attach.iter().map(attach).collect::<Outcome<_>>()?,
        typed: if arguments.prompt == "-" { Typed::Nothing } else { Typed::All },
        ..Outgoing::default()
    };

    let (engine, mut events) =
        Engine::start(home, store.clone(), settings.into(), crate::start::program(), Clock::system());
    let mut options = stored.as_ref().map(|chat| chat.options.clone()).unwrap_or_default();
    if project.is_some() {
        options.project.clone_from(&project);
        stored.iter().for_each(|_| engine.send(Command::Edit(chat, Edit::Project(project.clone()))));
    }
    if arguments.learn && options.learning.is_none() {
        options.learning = Some(Goal {
            subject: stored.as_ref().map_or(&message.text, |chat| &chat.title).clone(),
            ..Goal::default()
        });
        stored.iter().for_each(|_| engine.send(Command::Edit(chat, Edit::Options(options.clone().into()))));
    }
    engine.send(Command::Send { chat, message, options: options.into() });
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
            Event::Turn(_, turn::Event::Asked(id, asked)) => super::prompt::ask_aside(&engine, chat, id, asked),
            Event::Turn(_, event) => {
                let saved = match (&event, &arguments.images) {
                    (turn::Event::Added(entry), Some(folder)) => save_art(&store, chat, entry, folder),
                    _ => Ok(()),
                };
                if let Err(failure) =
                    saved.and_then(|()| lines(event).into_iter().try_for_each(|line| printer.print(line)))
                {
                    break Err(failure);
                }
            }
            Event::Revised(..)
            | Event::Run(_)
            | Event::Listed(_)
            | Event::Projects(_)
            | Event::Index(_)
            | Event::VoiceAsked(_)
            | Event::Reconfigured(_) => {}
        }
    };
    engine.shut_down().await;
    outcome
}

fn save_art(store: &Store, chat: Id<Chat>, entry: &Entry, folder: &Path) -> Outcome {
    let Body::ToolResult(result) = &entry.body else { return Ok(()) };
    for art in &result.arts {
        let (png, file) =
            (Drawable::of_art(store, chat, art)?.file(Format::Png)?, folder.join(format!("art-{}.png", art.number)));
        let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&file, png));
        written.map_err(|error| Failure(words::file_error(&file, &error.to_string())))?;
    }
    Ok(())
}

/// `-` is standard input.
pub(crate) fn prompt(argument: &str) -> Outcome<String> {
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
        turn::Event::Usage(usage) | turn::Event::ReportUsage(usage) => {
            vec![json!({ "type": "usage", "input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens })]
        }
        turn::Event::Phase(Phase::LoadingModel) => vec![notice("loading", t!("loading-model"))],
        turn::Event::Phase(Phase::Reading { percent }) => vec![json!({ "type": "reading", "percent": percent })],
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
                let mut line = json!({ "type": "tool_result", "name": result.name, "ok": result.outcome == ToolOutcome::Ok, "text": result.text });
                let diffs =
                    Vec::from_iter(change::of_files(&result.changes).map(|change| change.diff.unified(&change.name)));
                if !diffs.is_empty() {
                    line["diff"] = diffs.join("\n").into();
                }
                vec![line]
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
                let end = kind.zip(words::end(answer.end)).map(|(kind, text)| notice(kind, text));
                let speed = answer
                    .tokens_per_second
                    .map(|speed| json!({ "type": "speed", "tokens_per_second": speed.round() as u32 }));
                calls.chain(end).chain(speed).collect()
            }
            Body::Report(report) => vec![notice("compressed", words::compressed(report))],
            Body::Lesson(lesson) => {
                let (heading, text) = words::lesson(lesson);
                vec![
                    json!({ "type": "lesson", "step": step_of(lesson), "by": lesson.verdict().map(|verdict| verdict.by), "text": format!("{heading}\n{text}").trim_end() }),
                ]
            }
            Body::Recap(recap) => Vec::from_iter(
                (recap.sources.iter())
                    .map(|it| json!({ "type": "source", "number": it.number, "title": it.title, "url": it.address })),
            ),
            Body::User(_) | Body::Plan(_) | Body::Reminder(_) => Vec::new(),
        },
        _ => Vec::new(),
    }
}

fn step_of(lesson: &Lesson) -> &'static str {
    match lesson.step {
        Step::Posed => "exercise",
        Step::Hint => "hint",
        Step::Solution => "solution",
        Step::WrongForm(_) => "wrong_form",
        Step::Nearly(_) => "nearly",
        Step::Corrected { .. } => "corrected",
        Step::Graded(verdict) if verdict.is_right => "right",
        Step::Graded(_) => "wrong",
        Step::Skipped => "skipped",
    }
}

fn kind_of(notice: &Notice) -> &'static str {
    match notice {
        Notice::ToolsDisabled => "tools_disabled",
        Notice::ToolsUnsupported { .. } => "tools_unsupported",
        Notice::FewerTools { .. } => "fewer_tools",
        Notice::OutputCapped { .. } => "output_capped",
        Notice::Simplified => "simplified",
        Notice::ToolFallback => "tool_fallback",
        Notice::ReasoningRetry(_) => "reasoning_retry",
        Notice::OutputBudget => "output_budget",
        Notice::ReasoningDropped => "reasoning_dropped",
        Notice::RoundLimit { .. } => "round_limit",
        Notice::ToolFailures { .. } => "tool_failures",
        Notice::OpenTasks(_) => "todo_reminder",
        Notice::Undone { .. } => "undone",
        Notice::Redone { .. } => "redone",
        Notice::Lost => "lost",
        Notice::TutorWithoutTools => "tutor_without_tools",
        Notice::Overruled { .. } => "overruled",
        Notice::ImagesLeftOut => "images_left_out",
        Notice::NoText { .. } => "document_without_text",
        Notice::ServerFailed { .. } => "mcp_server_failed",
        Notice::Unreadable { .. } => "unreadable",
        Notice::DocumentCut { .. } => "document_cut",
        Notice::DocumentWithoutText { .. } => "document_without_text",
        Notice::CompressionFailed(_) => "compression_failed",
        Notice::Trimmed { .. } => "history_trimmed",
        Notice::Pruned { .. } => "pruned",
        Notice::MediaDropped => "media_dropped",
    }
}

impl Printer {
    /// Plain output is the answer alone, with notices, tool calls and diffs as remarks.
    fn print(&mut self, line: Value) -> Outcome {
        let Self::Plain { is_mid_line } = self else { return output::line(line) };
        let field = |name: &str| line[name].as_str().unwrap_or_default();
        let remark = match field("type") {
            "text" => {
                *is_mid_line = !field("text").ends_with('\n');
                return output::print(field("text"));
            }
            "lesson" => {
                self.end_line()?;
                return output::line(field("text"));
            }
            "source" => {
                self.end_line()?;
                return output::line(format!(
                    "[{}] {} <{}>",
                    line["number"],
                    field("title").replace(char::is_control, " "),
                    field("url")
                ));
            }
            "notice" => field("text").to_owned(),
            "tool_call" => format!("{} · {}", field("name"), t!("status-running")),
            "tool_result" if !field("diff").is_empty() => field("diff").to_owned(),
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
