//! The user's computer as a model may reach it: shared files, the shell and the screen.

pub mod files;
pub mod scope;
pub(crate) mod screen;
pub mod shell;
