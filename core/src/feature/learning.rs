//! Learning mode. The model teaches and poses exercises; the app keeps the evidence and decides what counts as learnt.

mod anki;
mod course;
mod lesson;
pub mod list;
mod mastery;
mod options;
mod queue;
mod record;
mod schedule;
mod standing;
#[cfg(test)]
mod tests;

pub use anki::anki;
pub use course::{Course, Tally};
pub(crate) use lesson::open_lesson;
pub use lesson::{Move, Played};
pub use mastery::{Mastery, Reason};
pub(crate) use options::{right_option, unlabelled};
pub use queue::Queue;
pub(crate) use record::{correct_key, edit_card, overrule};
pub use schedule::{Outlook, Planned, Work};
pub(crate) use standing::standing;
