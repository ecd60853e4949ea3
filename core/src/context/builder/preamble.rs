//! How a request begins: the system message, and after a compression what stands for the earlier chat.

use jiff::civil::Date;

use super::Builder;
use super::history::History;
use crate::chat::branch;
use crate::chat::provider::Kind;
use crate::context::compression;
use crate::host::scope::{Access, Scope};

const SYSTEM: &str = include_str!("../../../prompts/system.md");
const FOLDERS: &str = include_str!("../../../prompts/folders.md");
const HANDOVER: &str = include_str!("../../../prompts/handover.md");
const TRIMMED: &str = include_str!("../../../prompts/trimmed.md");

// Shares of the usable budget.
const FIRST_MESSAGE_SHARE: f64 = 0.08;
const NAMES_SHARE: f64 = 0.03;

impl Builder<'_> {
    /// The preamble names this day, since it must never change. Later days are told with their messages.
    pub(super) fn first_day(&self) -> Option<Date> {
        branch::carried(self.branch)
            .map_or_else(|| branch::messages(self.branch).next()?.day, |carried| carried.first_day)
    }

    /// Most templates put the tools after the system message. So that llama-server need not read them again for
    /// each chat, all that differs between chats opens the first message instead.
    pub(super) fn is_system_shared(&self) -> bool {
        self.inputs.kind == Kind::Llama && !self.inputs.tools.is_empty()
    }

    pub(super) fn system_message(&self) -> String {
        let own = if self.is_system_shared() { String::new() } else { self.chats_own_preamble() };
        let folders = self.inputs.scope.map(folders).unwrap_or_default();
        paragraphs([SYSTEM, &folders, &self.inputs.briefing.for_all_chats, &own])
    }

    pub(super) fn chats_own_preamble(&self) -> String {
        paragraphs([&self.inputs.briefing.for_this_chat, &self.first_day().map(today_is).unwrap_or_default()])
    }

    /// Each part is capped, or it could leave the next compression nothing to free.
    pub(super) fn add_handover(&self, history: &mut History) {
        let Some(cut_by) = self.verbatim.cut_by else { return };
        // A trimming in a store of format 1 carries nothing itself.
        let carried =
            self.branch[cut_by].body.carried().cloned().unwrap_or_else(|| compression::carry(&self.branch[..cut_by]));
        let capped = |text: &str, share| {
            let beginning = self.limits.beginning(text, self.share(cut_by, share));
            format!("{beginning}{}", if beginning.len() < text.len() { "…" } else { "" })
        };
        let add_names = |history: &mut History, label: &str, names: &[String]| {
            if !names.is_empty() {
                let newest_first = Vec::from_iter(names.iter().rev().map(String::as_str));
                history.add_text(format!("{label}: {}", capped(&newest_first.join(", "), NAMES_SHARE)));
            }
        };

        history.add_text(HANDOVER.trim());
        let first_message = capped(&carried.first_message, FIRST_MESSAGE_SHARE);
        history.add_text(format!("<first_message history_read_index=\"0\">\n{first_message}\n</first_message>"));
        if let Some(report) = self.verbatim.report {
            let bytes = self.limits.beginning(&report.text, self.share(cut_by, compression::REPORT_SHARE)).len();
            history.add_text(format!("<report>\n{}\n</report>", compression::shortened(&report.text, bytes)));
            add_names(history, "The task in progress", report.active_task.as_slice());
        }
        add_names(history, "Files that you have changed", &carried.changed_files);
        add_names(history, "Attached documents, for document_read", &carried.documents);
        if self.verbatim.is_trimmed {
            history.add_text(TRIMMED.trim());
        }
        history.add_text("(End of the history.)");
    }
}

pub(crate) fn today_is(day: Date) -> String {
    format!("Today is {}.", day.strftime("%A, %Y-%m-%d"))
}

pub(crate) fn paragraphs(parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let parts = parts.into_iter().map(|part| part.as_ref().trim().to_owned());
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join("\n\n")
}

fn folders(scope: &Scope) -> String {
    let mut text = FOLDERS.to_owned();
    for folder in &scope.folders {
        text += &format!(
            "- {}{}\n",
            folder.path.display(),
            if folder.access == Access::ReadOnly { " (read-only)" } else { "" }
        );
    }
    text.extend(scope.working.iter().map(|working| format!("Working folder: {}", working.display())));
    text
}
