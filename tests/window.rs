//! The window, used as a person uses it.

mod answers;
mod chats;
mod conversation;
mod every_day;
mod fields;
mod files;
mod learning;
mod long_work;
mod models;
mod projects;
mod reader;
mod revising;
mod skills;
mod transcript;
mod voice;
mod workflows;
