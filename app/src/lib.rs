//! Waggle's two faces, both thin over `waggle_core`: the [`window`] and the [command line](cli).

pub mod cli;
pub mod window;

mod i18n;
mod log;
mod start;
mod words;
