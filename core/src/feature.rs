//! What is built on chats. There is no import cycle among features.

pub mod artifact;
pub mod backup;
pub mod copies;
pub mod folder_rules;
pub mod grading;
pub mod guard;
pub mod indexing;
pub mod knowledge;
pub mod learning;
pub mod mcp;
pub mod meaning;
pub mod named;
pub mod project;
pub mod skill;
pub mod speech;
pub mod transfer;
pub mod undo;
pub mod web;
pub mod workflow;
