//! The private parsers, for the targets in `fuzz/`.

use bytes::Bytes;
use futures::StreamExt;

use crate::chat::provider::Kind;
pub use crate::media::math::{Budget, Formula, evaluate};
use crate::model::provider::stream::{self, Patience};
use crate::model::provider::{Failure, Piece, dialect};

/// Decodes a response that arrives in chunks of `size` bytes.
pub async fn pieces(kind: Kind, body: &[u8], size: usize) -> Vec<Result<Piece, Failure>> {
    let chunks: Vec<_> = body.chunks(size).map(|chunk| Ok(Bytes::copy_from_slice(chunk))).collect();
    let body = futures::stream::iter(chunks);
    stream::pieces(body, dialect::decoder(kind), Patience::with(kind), String::new()).collect().await
}
