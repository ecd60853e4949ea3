//! Everything Waggle does that needs no window. Start at [`Engine`].
//!
//! The modules are layers, and each imports only from those declared before it.

mod base;

pub mod chat;

mod media;

mod host;

pub mod store;

mod model;

pub mod settings;

mod context;

mod feature;

pub mod tool;

pub mod engine;

#[cfg(feature = "fuzzing")]
pub mod fuzzing;

pub use base::clock::Clock;
pub use base::home::Home;
pub use base::{blocking, clock, download, file, keys, path};
pub use chat::Chat;
pub use context::{attachment, compression, recovery};
pub use engine::Engine;
pub use feature::{
    artifact, backup, copies, folder_rules, grading, guard, indexing, knowledge, learning, mcp, meaning, named,
    project, skill, speech, transfer, undo, web, workflow,
};
pub use host::{files, reader, scope, shell};
pub use media::{chart, document, picture, svg};
pub use model::{hub, llama, provider};
pub use settings::Settings;
pub use store::{Store, search};
