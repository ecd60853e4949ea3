//! Learning mode. The model teaches and poses exercises; the app keeps the evidence and decides what counts as learnt.

mod anki;
mod course;
mod lesson;
mod schedule;
mod standing;
#[cfg(test)]
mod tests;

pub use anki::anki;
pub use course::{Course, Outlook};
pub use lesson::{Move, Played};
pub use schedule::Mastery;
pub(crate) use standing::standing;
