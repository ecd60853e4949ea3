//! All that a running tool can reach.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use tokio_util::sync::CancellationToken;

use super::local_read_file::LastDocument;
use super::prompt::{Confirmation, Prompt, Reply};
use super::tables::Tables;
use crate::base::clock::Clock;
use crate::base::home::Home;
use crate::chat::entry::{Body, ToolResult};
use crate::chat::{Blobs, Chat, Digest, Entry, Id, Options};
use crate::context::budget::Budget;
use crate::feature::copies::Copies;
use crate::feature::guard::Answer;
use crate::feature::mcp;
use crate::feature::skill::{self, Found, Origin};
use crate::host::files::Files;
use crate::host::scope::{Access, Scope, SharedFolder};
use crate::settings::Settings;
use crate::store::Store;

/// Of the usable budget. A result that is larger is offloaded.
const RESULT_SHARE: f64 = 0.2;
const MOST_RESULT_TOKENS: usize = 12_000;
const INTERRUPTED: &str =
    "The app was interrupted while it made this change. Read the file to see whether it was made.";
pub(super) const DECLINED: &str = "The user did not allow this, so nothing was done. Do not try it another way.";

pub(crate) struct Context {
    pub chat: Id<Chat>,
    /// Its end, as far as a request reaches.
    pub branch: Arc<Vec<Entry>>,
    /// The entry that the result will fill.
    pub entry: Id<Entry>,
    pub options: Options,
    pub settings: Arc<Settings>,
    pub scope: Scope,
    pub store: Store,
    pub home: Home,
    /// Waggle's executable.
    pub program: PathBuf,
    pub servers: mcp::Servers,
    pub clock: Clock,
    pub memory: Arc<Memory>,
    pub limits: Budget,
    pub turn: Box<dyn Turn>,
    pub stop: CancellationToken,
}

/// What tools remember for as long as the program runs.
pub(crate) struct Memory {
    pub copies: Copies,
    pub(super) tables: Tables,
    pub(super) last_document: LastDocument,
    /// What the user has said of the files without a copy in each shared folder.
    pub(super) uncopied: Mutex<HashMap<Id<Chat>, HashMap<PathBuf, Answer>>>,
    /// Not stored with the chat, or an imported one could bring the permission along.
    pub(super) may_capture: Mutex<HashSet<Id<Chat>>>,
}

/// The turn that a tool runs in, and through it the user.
pub(crate) trait Turn: Send + Sync {
    /// Blocks until there is a reply. Stopping the turn declines.
    fn ask(&self, prompt: Prompt) -> Reply;
    /// Output while the tool runs.
    fn show(&self, text: String);
    /// While much is copied for Undo.
    fn show_copying(&self, percent: u8);
    /// Has a result stored that the real one replaces, and that stays if the app dies first.
    fn stand_in(&self, result: ToolResult) -> Result<(), String>;
}

/// What the tools can reach. Blocks.
pub(crate) fn scope(home: &Home, settings: &Settings, options: &Options) -> Scope {
    if !options.has_file_tools() || settings.folders().next().is_none() {
        return Scope::default();
    }
    // So that a skill's scripts can be run where they lie.
    let has_scripts = |found: &Found| found.origin != Origin::Shared && found.folder.join("scripts").is_dir();
    let skills = skill::usable(home, settings).into_iter().filter(has_scripts);
    let skills = skills.map(|found| SharedFolder { path: found.folder, access: Access::ReadOnly });
    Scope::new(home, settings.folders().chain(skills), options.working_folder.as_deref())
}

impl Memory {
    pub(crate) fn new(home: &Home) -> Self {
        Self {
            copies: Copies::new(home.copies()),
            tables: Tables::default(),
            last_document: LastDocument::default(),
            uncopied: Mutex::default(),
            may_capture: Mutex::default(),
        }
    }
}

impl Context {
    /// As much of a result as stays in the context.
    pub(crate) fn kept<'a>(&self, text: &'a str) -> &'a str {
        self.limits.beginning(text, self.limits.share(RESULT_SHARE).min(MOST_RESULT_TOKENS))
    }

    /// A little less, so that a page is never offloaded in turn.
    pub(super) fn page<'a>(&self, text: &'a str) -> &'a str {
        self.limits.beginning(text, self.limits.share(RESULT_SHARE).min(MOST_RESULT_TOKENS) * 3 / 4)
    }

    pub(super) fn read_on(&self, text: &str, offset: Option<usize>) -> Result<String, String> {
        let start = offset.unwrap_or(0);
        if start > text.len() {
            return Err(format!("The offset is past the end, which is at {}.", text.len()));
        }
        let start = text.floor_char_boundary(start);
        let page = self.page(&text[start..]);
        let end = start + page.len();
        if end >= text.len() {
            return Ok(page.into());
        }
        Ok(format!("{page}\n(Read on from offset {end} of {}.)", text.len()))
    }

    /// The whole branch, with all that has been compressed.
    pub(super) fn archive(&self) -> Result<Vec<Entry>, String> {
        self.store.branch(self.chat).map_err(|error| error.to_string())
    }

    pub(super) fn full_text(&self, entry: &Entry) -> Result<String, String> {
        Ok(match &entry.body {
            Body::User(message) => message.text.clone(),
            Body::Answer(answer) => answer.calls.iter().fold(answer.text.clone(), |text, call| {
                format!("{text}\n(Called {} with {})", call.name, call.arguments)
            }),
            Body::ToolResult(result) => {
                let blobs = self.blobs(result.full.as_slice())?;
                let full = result.full.and_then(|full| blobs.get(full));
                full.map_or_else(|| result.text.clone(), |bytes| String::from_utf8_lossy(bytes).into())
            }
            Body::Report(report) => report.text.clone(),
            Body::Lesson(lesson) => lesson.for_model().unwrap_or_default(),
            Body::Notice(_) | Body::Recap(_) | Body::Plan(_) | Body::Reminder(_) => String::new(),
        })
    }

    /// Each change is stored before it is made, so neither a crash nor a full disk leaves one that cannot be seen and undone.
    pub(super) fn files(&self) -> Files<'_> {
        Files::new(&self.scope).witnessed(|change| {
            if let Some(earlier) = &change.earlier {
                let versions = self.store.versions();
                if !self.memory.copies.room(&versions, self.settings.data.room_for_undo()).take(earlier.len() as u64) {
                    return Err("its disk budget is used up. The user can change that under Settings → Data.".into());
                }
                let mut intake = versions.intake(self.chat);
                intake.add(earlier.as_slice()).and_then(|_| intake.commit()).map_err(|error| error.to_string())?;
            }
            let changes = change.all();
            self.turn.stand_in(ToolResult { text: INTERRUPTED.into(), changes, ..ToolResult::default() })
        })
    }

    pub(super) fn blobs(&self, digests: &[Digest]) -> Result<Blobs, String> {
        self.store.blobs(self.chat, digests).map_err(|error| error.to_string())
    }

    /// Until it is done, or the user stops the turn.
    pub(super) fn wait_for<T>(&self, work: impl Future<Output = Result<T, impl ToString>>) -> Result<T, String> {
        let done = tokio::runtime::Handle::current().block_on(self.stop.run_until_cancelled(work));
        done.ok_or("The user stopped the call.")?.map_err(|error| error.to_string())
    }

    pub(super) fn confirm(&self, confirmation: Confirmation) -> Result<(), String> {
        match self.turn.ask(Prompt::Confirm(confirmation)) {
            Reply::Allow | Reply::Always => Ok(()),
            Reply::Decline | Reply::Answers(_) => Err(DECLINED.into()),
        }
    }

    pub(super) fn confirm_deletion(&self, files: Vec<String>, command: Option<&str>) -> Result<(), String> {
        if files.is_empty() || self.settings.tools.can_delete {
            return Ok(());
        }
        self.confirm(Confirmation::Delete { files, command: command.map(str::to_owned) })
    }
}
