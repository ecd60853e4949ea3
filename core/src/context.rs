//! What a model is sent: attachments, the request, and what is done when it does not fit.

pub mod attachment;
pub(crate) mod budget;
pub(crate) mod builder;
pub mod compression;
pub mod recovery;
pub(crate) mod sequel;
