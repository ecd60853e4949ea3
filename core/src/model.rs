//! Talking to models: providers and their dialects, llama-server and the hub.

pub mod hub;
pub mod llama;
pub mod provider;
