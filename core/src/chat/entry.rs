//! What a chat is made of.

mod notice;

pub use notice::{Flaw, Handover, Notice, Rung};

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Digest;
use super::Id;
use super::change::{ChangeRef, FileChange, Seen};
use super::diff::Diff;
use super::learning::Lesson;
use super::media::{Art, Artwork, Document, DocumentFile, Image, Link};
use super::plan::Plan;
use super::provider::{Kind, ModelRef};
use super::source::Source;
use super::task::Task;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: Id<Entry>,
    pub parent: Option<Id<Entry>>,
    pub at: Timestamp,
    pub body: Body,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Body {
    User(Message),
    Answer(Answer),
    ToolResult(ToolResult),
    Notice(Notice),
    Recap(Recap),
    Report(Report),
    /// The whole plan, as the model or the user left it.
    Plan(Plan),
    Lesson(Lesson),
    /// For the model alone, with the message above: the open plan entries and the learner's record of that moment.
    Reminder(String),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Message {
    pub text: String,
    /// The user's local day. It lives here and not in the system prompt, which must never change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub day: Option<Date>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub documents: Vec<Document>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<Image>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
    /// Those that the user has typed, which a model may fetch without asking.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub addresses: Vec<Url>,
    /// The option of the open exercise that was clicked, whose text this is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pick: Option<usize>,
    #[serde(skip_serializing_if = "Talk::is_silent")]
    pub talk: Talk,
}

/// The part that voices had in a message.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Talk {
    /// Its text was recognised, and so may be misheard.
    pub is_spoken: bool,
    /// Its answer is.
    pub is_read_aloud: bool,
    /// The last words that were said of the answer before it, if that was cut off. There may be none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heard_until: Option<String>,
}

impl Talk {
    fn is_silent(&self) -> bool {
        *self == Self::default()
    }
}

/// What a model produced for one request.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    /// Unknown in some imported chats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<ModelRef>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub thinking: String,
    pub text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<ToolCall>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opaque: Option<Opaque>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// As the server has measured it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens_per_second: Option<f32>,
    /// From the request to its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f32>,
    /// In US dollars, as the provider reported it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    /// Our estimate of the request's tokens, which `usage` calibrates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimate: Option<usize>,
    /// How many generated pictures there were to refer to.
    pub arts: u32,
    pub end: End,
}

/// Signatures and encrypted reasoning. Only the dialect that wrote `data` reads it, and only for the same model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Opaque {
    pub kind: Kind,
    pub data: serde_json::Value,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    #[default]
    Complete,
    /// Still arriving. The store reads it as [`End::Interrupted`] once no turn holds the chat's lock.
    Streaming,
    /// By the user.
    Stopped,
    /// By a failure or a crash.
    Interrupted,
    OutputLimit,
    /// By the provider's content filter, or the model's refusal.
    Refused,
}

/// As the provider reported it. Input includes the cached part, and output includes thinking.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    /// Never empty, and unique within its answer.
    pub id: String,
    pub name: String,
    /// JSON as the model wrote it, so possibly broken. No arguments are `{}`.
    pub arguments: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolResult {
    /// The [`ToolCall::id`] in the nearest answer above.
    pub call: String,
    pub name: String,
    pub outcome: Outcome,
    /// What the model gets.
    pub text: String,
    /// It only repeats the chat, so a search leaves it out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_recalled: bool,
    /// The whole text, if `text` is only its beginning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub full: Option<Digest>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<FileChange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen: Option<Seen>,
    #[serde(rename = "art", with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    pub arts: Vec<Art>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
    /// The whole list, as this call left it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks: Option<Vec<Task>>,
}

/// What a response did with its tools, in sum.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recap {
    pub calls: usize,
    pub failed: usize,
    pub files: usize,
    pub changes: Vec<ChangeRef>,
    /// For a file that changed several times: its last change, and what they come to together.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overall: Vec<(ChangeRef, Diff)>,
    /// The numbers of the charts that no answer placed.
    pub unplaced: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
}

/// Takes the place of all before `kept_from`, earlier reports included.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub text: String,
    pub kept_from: Id<Entry>,
    /// How many it stands for.
    pub messages: usize,
    pub active_task: Option<String>,
    pub carried: Carried,
}

/// What the app, and not the model, hands on with a report.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Carried {
    /// Its beginning.
    pub first_message: String,
    pub first_day: Option<Date>,
    pub changed_files: Vec<String>,
    pub documents: Vec<String>,
    pub arts: u32,
    /// Those that are told only once in a chat.
    pub notices: Vec<Notice>,
    pub plan: Option<Plan>,
    /// The last step, while its exercise is open.
    pub lesson: Option<Lesson>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    #[default]
    Ok,
    Error,
    /// Stored ahead of work that changes files, until the real result takes its place.
    Running,
    /// What a running one reads as once its turn is gone.
    Interrupted,
}

impl Entry {
    pub fn new(parent: Option<Id<Entry>>, body: Body) -> Self {
        Self { id: Id::random(), parent, at: Timestamp::now(), body }
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.body == Body::Notice(Notice::Lost)
    }
}

impl From<Notice> for Body {
    fn from(notice: Notice) -> Self {
        Self::Notice(notice)
    }
}

impl Body {
    /// Whether its turn is still writing it.
    pub fn is_open(&self) -> bool {
        matches!(
            self,
            Self::Answer(Answer { end: End::Streaming, .. })
                | Self::ToolResult(ToolResult { outcome: Outcome::Running, .. })
        )
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        matches!(
            self,
            Self::Answer(Answer { end: End::Interrupted, .. })
                | Self::ToolResult(ToolResult { outcome: Outcome::Interrupted, .. })
        )
    }

    pub(crate) fn interrupt(&mut self) {
        match self {
            Self::Answer(answer) => answer.end = End::Interrupted,
            Self::ToolResult(result) => result.outcome = Outcome::Interrupted,
            _ => {}
        }
    }

    pub fn message(&self) -> Option<&Message> {
        if let Self::User(message) = self { Some(message) } else { None }
    }

    /// The plan from this entry on, if it has a say in that.
    pub(crate) fn plan(&self) -> Option<&Plan> {
        if let Self::Plan(plan) = self { Some(plan) } else { self.carried()?.plan.as_ref() }
    }

    pub fn lesson(&self) -> Option<&Lesson> {
        if let Self::Lesson(lesson) = self { Some(lesson) } else { self.carried()?.lesson.as_ref() }
    }

    pub(crate) fn carried(&self) -> Option<&Carried> {
        match self {
            Self::Report(report) => Some(&report.carried),
            Self::Notice(Notice::Trimmed { handover, .. }) => Some(&handover.as_ref()?.carried),
            _ => None,
        }
    }

    /// Of an entry that cuts the chat for the model.
    pub(crate) fn kept_from(&self) -> Option<Id<Entry>> {
        let (Self::Report(Report { kept_from, .. }) | Self::Notice(Notice::Trimmed { kept_from, .. })) = self else {
            return None;
        };
        Some(*kept_from)
    }

    /// All that it refers to.
    pub(crate) fn blobs(&self) -> Vec<Digest> {
        self.attached_blobs().into_iter().chain(self.versions()).collect()
    }

    /// The earlier bytes of the files that it changed.
    pub(crate) fn versions(&self) -> impl Iterator<Item = Digest> {
        let changes = match self {
            Self::ToolResult(ToolResult { changes, .. }) | Self::Notice(Notice::Undone { replaced: changes, .. }) => {
                &changes[..]
            }
            _ => &[],
        };
        changes.iter().filter_map(|change| change.before.digest())
    }

    pub(crate) fn attached_blobs(&self) -> Vec<Digest> {
        let mut blobs = Vec::from_iter(self.files().flat_map(|file| [file.original, file.extracted]));
        match self {
            Self::ToolResult(result) => blobs.extend(result.full.into_iter().chain(result.arts.iter().map(Art::blob))),
            _ => blobs.extend(self.images().map(|image| image.blob)),
        }
        blobs
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &DocumentFile> {
        self.message().into_iter().flat_map(|message| &message.documents).flat_map(|document| &document.file)
    }

    /// Those that a model can be shown.
    pub(crate) fn images(&self) -> impl Iterator<Item = &Image> {
        let result = if let Self::ToolResult(result) = self { Some(result) } else { None };
        let attached = self.message().into_iter().flat_map(|message| &message.images);
        attached
            .chain(self.files().flat_map(|file| &file.scans))
            .chain(result.into_iter().flat_map(ToolResult::pictures))
    }

    /// For a model to read.
    pub(crate) fn speaker(&self) -> &'static str {
        match self {
            Self::User(_) => "user",
            Self::Answer(_) => "assistant",
            Self::ToolResult(_) => "tool",
            Self::Report(_) => "report",
            Self::Notice(_) | Self::Recap(_) | Self::Plan(_) | Self::Lesson(_) | Self::Reminder(_) => "app",
        }
    }
}

impl Answer {
    /// Whether it has words that more were to follow.
    pub fn is_cut_off(&self) -> bool {
        matches!(self.end, End::Stopped | End::Interrupted | End::OutputLimit)
            && self.calls.is_empty()
            && !self.text.trim().is_empty()
    }
}

impl ToolResult {
    /// All of its art but charts.
    pub fn pictures(&self) -> impl Iterator<Item = &Image> {
        self.arts.iter().filter_map(|art| if let Artwork::Screenshot(image) = &art.work { Some(image) } else { None })
    }
}

/// A single one is stored bare, as in format 1.
mod one_or_many {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Art;

    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Many(Vec<Art>),
        One(Art),
    }

    pub(super) fn serialize<S: Serializer>(arts: &[Art], serializer: S) -> Result<S::Ok, S::Error> {
        if let [only] = arts { only.serialize(serializer) } else { arts.serialize(serializer) }
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Art>, D::Error> {
        Ok(match Stored::deserialize(deserializer)? {
            Stored::Many(arts) => arts,
            Stored::One(art) => vec![art],
        })
    }
}

impl ToolCall {
    /// The arguments as an object, which is empty if the model wrote anything else.
    pub fn object(&self) -> serde_json::Map<String, serde_json::Value> {
        crate::base::json::parse(&self.arguments).unwrap_or_default()
    }
}
