//! Core's typed notices and errors, in the user's language.

mod answers;
mod errors;
mod extensions;
mod learning;
mod safety;
mod search;
mod spoken;

pub(crate) use answers::*;
pub(crate) use search::{file_and_spot, gaps, spot};
pub(crate) use spoken::Spoken;

pub(crate) use errors::{attachment_error, file as file_error};
pub(crate) use learning::{date, last_practised, lesson, next_step, planned, short_date, spoken};
pub(crate) use safety::{backed_up, moment};

use std::time::Duration;

use waggle_core::chat::Confinement;
use waggle_core::chat::entry::ToolCall;
use waggle_core::chat::entry::{End, Flaw, Notice, Report, Rung};
use waggle_core::chat::media::DocumentKind;
use waggle_core::chat::provider::Kind;
use waggle_core::download::Stage;
use waggle_core::keys::Storage;
use waggle_core::llama;
use waggle_core::recovery::{RETRIES, Reason, Wait};
use waggle_core::settings::Language;
use waggle_core::shell::Sandbox;
use waggle_core::tool;
use waggle_core::tool::prompt::Confirmation;
use waggle_core::transfer::{self, Extras, Imported, Label};

use crate::i18n::{self, t};

pub(crate) trait Worded {
    fn worded(&self) -> String;
}

impl Worded for Notice {
    fn worded(&self) -> String {
        match self {
            Self::ToolsDisabled => t!("notice-tools-disabled"),
            Self::ToolsUnsupported { model } => t!("notice-tools-unsupported", model = model.as_str()),
            Self::FewerTools { count } => t!("notice-fewer-tools", count = count),
            Self::OutputCapped { tokens } => t!("notice-output-capped", tokens = tokens),
            Self::Simplified => t!("notice-simplified"),
            Self::ToolFallback => t!("notice-tool-fallback"),
            Self::ReasoningRetry(Rung::LimitedThinking) => t!("notice-retry-limited"),
            Self::ReasoningRetry(Rung::NoThinking) => t!("notice-retry-without"),
            Self::ReasoningRetry(Rung::Hint) => t!("notice-retry-hint"),
            Self::OutputBudget => t!("notice-output-budget"),
            Self::ReasoningDropped => t!("notice-reasoning-dropped"),
            Self::RoundLimit { rounds } => t!("notice-round-limit", rounds = rounds),
            Self::ToolFailures { tool, count } => t!("notice-tool-failures", tool = tool.as_str(), count = count),
            Self::OpenTasks(tasks) => t!("notice-open-tasks", count = tasks.len()),
            Self::Undone { names, .. } => t!("notice-undone", names = names.join(", ")),
            Self::Redone { names, .. } => t!("notice-redone", names = names.join(", ")),
            Self::Lost => t!("notice-lost"),
            Self::TutorWithoutTools => t!("notice-tutor-without-tools"),
            Self::Overruled { is_right } => learning::overruled(*is_right),
            Self::ImagesLeftOut => t!("notice-images-left-out"),
            Self::NoText { name } => t!("notice-nothing-to-read", name = name.as_str()),
            Self::ServerFailed { name, wants_sign_in: true } => t!("notice-server-sign-in", name = name.as_str()),
            Self::ServerFailed { name, .. } => t!("notice-server-failed", name = name.as_str()),
            Self::Unreadable { name } => t!("notice-unreadable", name = name.as_str()),
            Self::DocumentCut { name, shown: 0, .. } => t!("notice-document-begun", name = name.as_str()),
            Self::DocumentCut { name, shown, pages } => {
                t!("notice-document-cut", name = name.as_str(), shown = shown, pages = pages)
            }
            Self::DocumentWithoutText { name, shown: 0, .. } => t!("notice-no-text", name = name.as_str()),
            Self::DocumentWithoutText { name, shown, pages } => {
                t!("notice-scans", name = name.as_str(), shown = shown, pages = pages)
            }
            Self::CompressionFailed(Flaw::MissingSections(sections)) => {
                t!("notice-report-lacks", sections = sections.join(", "))
            }
            Self::CompressionFailed(Flaw::Empty) => t!("notice-report-empty"),
            Self::CompressionFailed(Flaw::CutShort) => t!("notice-report-cut-short"),
            Self::CompressionFailed(Flaw::Request(reason)) => t!("notice-report-refused", reason = reason.as_str()),
            Self::Trimmed { .. } => t!("notice-trimmed"),
            Self::Pruned { .. } => t!("notice-pruned"),
            Self::MediaDropped => t!("notice-media-dropped"),
        }
    }
}

impl Worded for llama::Device {
    fn worded(&self) -> String {
        match self {
            Self::Cpu => t!("device-cpu"),
            Self::Gpu { name, .. } => t!("device-gpu", name = name.as_str()),
        }
    }
}

impl Worded for Wait {
    fn worded(&self) -> String {
        let reason = match self.reason {
            Reason::RateLimit => t!("wait-rate-limit"),
            Reason::Overloaded => t!("wait-overloaded"),
            Reason::Connection => t!("wait-connection"),
        };
        t!("wait", reason = reason, seconds = seconds(self.duration), attempt = self.attempt, attempts = RETRIES)
    }
}

impl Worded for Kind {
    fn worded(&self) -> String {
        self.brand().map_or_else(|| t!("kind-compatible"), str::to_owned)
    }
}

impl Worded for Stage {
    fn worded(&self) -> String {
        match self {
            Self::Downloading => t!("stage-downloading"),
            Self::Verifying => t!("stage-verifying"),
            Self::Converting => t!("stage-converting"),
            Self::Unpacking => t!("stage-unpacking"),
        }
    }
}

impl Worded for Storage {
    fn worded(&self) -> String {
        match self {
            Self::Keyring => t!("keys-in-keyring"),
            Self::File(path) => t!("keys-in-file", path = path.display().to_string()),
        }
    }
}

impl Worded for Imported {
    fn worded(&self) -> String {
        let mut summary = t!("import-summary", new = self.new, extended = self.extended, known = self.known);
        if self.skipped_chats + self.skipped_parts > 0 {
            summary =
                format!("{summary} {}", t!("import-skipped", chats = self.skipped_chats, parts = self.skipped_parts));
        }
        Vec::from_iter([summary].into_iter().chain(self.extras.iter().flat_map(extras))).join("\n")
    }
}

fn extras(Extras { chat, had_full_access, cards, files }: &Extras) -> Vec<String> {
    let options = &chat.options;
    let brought = [
        (*files > 0).then(|| t!("brought-files", count = files)),
        (*cards > 0).then(|| t!("brought-cards", count = cards)),
        options
            .learning
            .as_ref()
            .map(|goal| t!("brought-goal", subject = format!("{} {}", goal.subject, goal.level).trim().to_owned())),
        (!options.skills.is_empty()).then(|| t!("brought-skills", names = options.skills.join(", "))),
        options.working_folder.as_ref().map(|folder| t!("brought-folder", path = folder.display().to_string())),
    ];
    let brought = Vec::from_iter(brought.into_iter().flatten());
    let lines = [
        (!brought.is_empty()).then(|| t!("import-brought", title = chat.title.as_str(), things = brought.join("; "))),
        (!options.offered_rules.is_empty()).then(|| t!("import-rules", title = chat.title.as_str())),
        had_full_access.then(|| t!("import-full-access", title = chat.title.as_str())),
    ];
    lines.into_iter().flatten().collect()
}

impl Worded for Confinement {
    fn worded(&self) -> String {
        match self {
            Self::On => t!("sandbox-on"),
            Self::FullAccess => t!("full-access"),
        }
    }
}

pub(crate) fn sandbox(found: Option<Sandbox>) -> String {
    found.map_or_else(|| t!("sandbox-missing"), |sandbox| t!("sandbox-found", name = sandbox.name()))
}

/// The question, and what it is about, word for word.
pub(crate) fn confirmation(confirmation: &Confirmation) -> (String, Vec<String>) {
    match confirmation {
        Confirmation::Delete { files, command } => {
            (t!("confirm-delete", count = files.len()), [files.join("\n")].into_iter().chain(command.clone()).collect())
        }
        Confirmation::Unconfined { command, files } if files.count == 0 => {
            (t!("confirm-unconfined"), vec![command.clone()])
        }
        Confirmation::Unconfined { command, files } => {
            (t!("confirm-unconfined"), vec![command.clone(), format!("{}\n{}", t!("no-copy-of"), files.worded())])
        }
        Confirmation::NoUndo { files, folder: None, command } => {
            (t!("confirm-no-undo", count = files.count), vec![files.worded(), command.clone()])
        }
        Confirmation::NoUndo { files, folder: Some(folder), command } => {
            (t!("confirm-no-undo-folder", folder = folder.display().to_string()), vec![files.worded(), command.clone()])
        }
        Confirmation::Network { command } => (t!("confirm-network"), vec![command.clone()]),
        Confirmation::Remote { server, tool, arguments } => {
            (t!("confirm-remote", server = server.as_str(), tool = tool.as_str()), vec![arguments.clone()])
        }
        Confirmation::Fetch(address) => (t!("confirm-fetch"), vec![address.clone()]),
        Confirmation::Screenshot => (t!("confirm-screenshot"), Vec::new()),
    }
}

pub(crate) fn compressed(report: &Report) -> String {
    t!("compressed", count = report.messages)
}

pub(crate) fn document_detail(kind: DocumentKind, pages: usize, is_scan: bool) -> String {
    match kind {
        _ if is_scan => t!("detail-scan", pages = pages),
        DocumentKind::Pdf => t!("detail-pdf", pages = pages),
        DocumentKind::Pages => t!("detail-pages", pages = pages),
        DocumentKind::Slides => t!("detail-slides", pages = pages),
        DocumentKind::Parts => t!("detail-document"),
        DocumentKind::Text => t!("detail-text", pages = pages),
    }
}

/// `None` for an end that needs no remark.
pub(crate) fn end(end: End) -> Option<String> {
    match end {
        End::Complete | End::Streaming => None,
        End::Stopped => Some(t!("end-stopped")),
        End::Interrupted => Some(t!("end-interrupted")),
        End::OutputLimit => Some(t!("end-output-limit")),
        End::Refused => Some(t!("end-refused")),
    }
}

pub(crate) fn queue_keys() -> String {
    format!("{}{}", if cfg!(target_os = "macos") { "⌥" } else { "Alt+" }, t!("key-enter"))
}

/// A shortcut with Alt, as this system has it.
pub(crate) fn alt(key: &str) -> String {
    if cfg!(target_os = "macos") { format!("⌃{key}") } else { format!("Alt+{key}") }
}

pub(crate) fn bytes(count: u64) -> String {
    match count {
        ..1_000_000 => t!("kilobytes", amount = count.div_ceil(1000)),
        1_000_000..1_000_000_000 => t!("megabytes", amount = (count / 1_000_000)),
        _ => t!("gigabytes", amount = decimal(count as f64 / 1e9)),
    }
}

pub(crate) fn tokens(count: u64) -> String {
    match count {
        ..1_000 => count.to_string(),
        1_000..10_000 => format!("{}k", decimal(count as f64 / 1e3)),
        10_000..1_000_000 => format!("{}k", count / 1_000),
        _ => format!("{}M", decimal(count as f64 / 1e6)),
    }
}

fn decimal(number: f64) -> String {
    format!("{number:.1}").replace('.', &t!("decimal-mark"))
}

fn seconds(duration: Duration) -> u64 {
    duration.as_millis().div_ceil(1000) as u64
}

/// The words of an exported chat.
pub(crate) struct Export;

impl transfer::Words for Export {
    fn label(&self, label: Label) -> String {
        match label {
            Label::You => t!("export-you"),
            Label::Assistant => t!("export-assistant"),
            Label::Thoughts => t!("thoughts"),
            Label::ToolCall => t!("export-tool-call"),
            Label::ToolResult => t!("export-tool-result"),
            Label::ToolError => t!("export-tool-error"),
            Label::Attachment => t!("export-attachment"),
            Label::Change => t!("export-change"),
            Label::Sources => t!("sources"),
            Label::Source => t!("show-source"),
            Label::Details => t!("details"),
            Label::Alert(alert) => alert.worded(),
            Label::Plan => t!("long-term-plan"),
            Label::Report => t!("export-report"),
        }
    }

    fn notice(&self, notice: &Notice) -> String {
        notice.worded()
    }

    fn lesson(&self, step: &waggle_core::chat::learning::Lesson) -> (String, String) {
        lesson(step)
    }

    fn spot(&self, at: waggle_core::chat::source::Spot) -> Option<String> {
        spot(at)
    }

    fn end(&self, ending: End) -> Option<String> {
        end(ending)
    }

    fn is_hidden(&self, call: &ToolCall) -> bool {
        tool::kind(&call.name) == tool::Kind::Exercise
    }

    fn language(&self) -> &'static str {
        match i18n::current() {
            Language::English => "en",
            Language::German => "de",
        }
    }
}
