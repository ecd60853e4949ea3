//! Chats in and out: [`import`] reads the exports of ChatGPT, Claude and Waggle, and [`export`] writes Markdown,
//! JSON or HTML.

mod error;
mod export;
pub mod import;
mod native;
#[cfg(test)]
mod tests;

pub use error::Error;
pub use export::{Label, Words, export};
pub use import::{Extras, Imported, Progress, import};
