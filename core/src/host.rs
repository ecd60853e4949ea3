//! The user's computer as a model may reach it: shared files, the shell and the screen. And the reader of documents.

pub mod files;
pub mod reader;
pub mod scope;
pub(crate) mod screen;
pub mod shell;
