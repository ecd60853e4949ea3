//! What learning mode stores. An [`Exercise`] and each [`Lesson`] step on it are entries of the chat, so Rewind takes
//! them back. What the learner answered on which day is in the chat's [`Deck`], outside the tree, so Rewind does not.

mod deck;
mod exercise;
mod goal;
mod lesson;
mod review;
mod trace;

pub use deck::{Card, Deck};
pub use exercise::{Exercise, Form, Key, Languages, Origin};
pub use goal::{Goal, Week};
pub use lesson::{Attempt, Lesson, Slip, Step, Verdict};
pub use review::{Grader, Rating, Review};
pub(crate) use trace::Trace;
pub use trace::Tracked;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
