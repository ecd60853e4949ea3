//! A model's work on the user's files: reading, editing and finding them, and putting earlier versions back.
//!
//! A path is first resolved to where it really leads, and that place is judged by the [`Scope`]. It is then opened one
//! directory handle at a time, following no link, so a link put in its way meanwhile leads nowhere. Everything blocks.

mod browse;
mod change;
mod diff;
mod error;
mod index;
mod link;
mod read;
mod resolve;
pub(crate) mod slot;
mod text;
pub(crate) mod walk;
mod write;

#[cfg(test)]
pub(crate) mod fixture;

pub(crate) use change::{Change, look, restore};
pub(crate) use diff::between as diff;
pub(crate) use error::{Error, Result};
pub use index::Index;
pub(crate) use link::{Link, Linked, links};
pub use link::{link_text, mention_at};
pub(crate) use read::{Read, page_of};
pub(crate) use resolve::name;
pub(crate) use write::Done;

use crate::chat::Digest;
use crate::chat::change::Seen;
use crate::host::scope::Scope;

/// The largest file that is read or searched.
const MAX_READ: u64 = 64 << 20;
/// The largest file that a file tool changes, that gets a diff, and whose earlier version goes into an export.
pub(crate) const MAX_EDITED: u64 = 16 << 20;

/// The shared folders, as the file tools reach them.
pub(crate) struct Files<'a> {
    scope: Scope,
    labels: Vec<resolve::Label>,
    witness: Box<Witness<'a>>,
}

/// Hears of each change before it is made. If it fails, with a reason, the change is not made.
type Witness<'a> = dyn Fn(&Change) -> std::result::Result<(), String> + 'a;

impl<'a> Files<'a> {
    pub(crate) fn new(scope: &Scope) -> Self {
        Self { scope: scope.clone(), labels: resolve::labels(scope), witness: Box::new(|_| Ok(())) }
    }

    pub(crate) fn witnessed(self, witness: impl Fn(&Change) -> std::result::Result<(), String> + 'a) -> Self {
        Self { witness: Box::new(witness), ..self }
    }
}
