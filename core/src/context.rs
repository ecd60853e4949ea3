//! What a model is sent: attachments, the request, and what is done when it does not fit.

pub mod attachment;
pub mod budget;
pub mod builder;
pub mod compression;
pub mod recovery;
