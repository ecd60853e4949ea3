//! The window, used as a person uses it.

mod chats;
mod conversation;
mod models;
mod transcript;
