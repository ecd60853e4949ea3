//! The window, used as a person uses it.

mod chats;
mod conversation;
mod files;
mod learning;
mod models;
mod revising;
mod skills;
mod transcript;
mod voice;
mod workflows;
