//! The one integration test binary: the built program against a scripted provider, and the window without a display.

#![expect(clippy::unwrap_used, reason = "a test's helper fails by panicking")]

mod ask;
mod compression;
mod documents;
mod engine;
mod extensions;
mod format;
mod layers;
mod learning;
mod odd_servers;
mod projects;
mod providers;
mod real;
mod recovery;
mod safety;
mod storage;
mod support;
mod tables;
mod web;
mod window;
mod workflows;
