//! What is built on chats. There is no import cycle among features.

pub mod artifact;
pub mod backup;
pub mod copies;
pub mod folder_rules;
pub mod grading;
pub mod guard;
pub mod learning;
pub mod mcp;
pub mod named;
pub mod skill;
pub mod speech;
pub mod transfer;
pub mod undo;
pub mod web;
pub mod workflow;
