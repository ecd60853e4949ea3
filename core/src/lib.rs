//! Everything Waggle does that needs no window. Start at [`Engine`].

pub mod artifact;
pub mod attachment;
pub mod backup;
pub mod chart;
pub mod chat;
pub mod clock;
pub mod compression;
pub mod copies;
pub mod document;
pub mod download;
pub mod engine;
pub mod file;
pub mod files;
#[cfg(fuzzing)]
pub mod fuzzing;
pub mod grading;
pub mod guard;
pub mod home;
pub mod http;
pub mod hub;
pub mod keys;
pub mod learning;
pub mod llama;
pub mod mcp;
pub mod picture;
pub mod provider;
pub mod recovery;
pub mod request;
pub mod scope;
pub mod screen;
pub mod search;
pub mod settings;
pub mod shell;
pub mod skill;
pub mod speech;
pub mod store;
pub mod svg;
pub mod tool;
pub mod transfer;
pub mod undo;
pub mod workflow;

mod math;
mod table;

pub use chat::Chat;
pub use clock::Clock;
pub use engine::Engine;
pub use home::Home;
pub use settings::Settings;
pub use store::Store;
