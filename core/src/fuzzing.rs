//! What the targets in `fuzz/` do with the private parsers. Each panics on a fault.

use std::hint::black_box;
use std::path::Path;

use bytes::Bytes;
use futures::StreamExt;

use crate::chat::learning::Form;
use crate::chat::provider::Kind;
use crate::feature::grading;
use crate::host::scope::{Access, Scope, SharedFolder};
use crate::host::shell;
use crate::media::math::{Budget, Formula, evaluate};
use crate::model::provider::stream::{self, Patience};
use crate::model::provider::{Piece, dialect};

/// A response that arrives in three chunks, in each dialect.
pub async fn stream(body: &[u8]) {
    for kind in [Kind::OpenaiCompatible, Kind::Openai, Kind::Anthropic, Kind::Gemini, Kind::Ollama] {
        let chunks = Vec::from_iter(body.chunks(body.len() / 3 + 1).map(|chunk| Ok(Bytes::copy_from_slice(chunk))));
        let pieces =
            stream::pieces(futures::stream::iter(chunks), dialect::decoder(kind), Patience::with(kind), String::new());
        let pieces: Vec<_> = pieces.collect().await;
        let end = pieces.iter().position(|piece| matches!(piece, Ok(Piece::Finish(_)) | Err(_)));
        assert_eq!(end.map(|end| end + 1), Some(pieces.len()), "a stream has one end, which comes last");
    }
}

/// One line is for the calculator. More are an answer, its key and the question.
pub fn sum(text: &str) {
    if let Some((given, rest)) = text.split_once('\n') {
        let (key, question) = rest.split_once('\n').unwrap_or((rest, ""));
        let forms = [Form::Any, Form::Number, Form::Reduced, Form::Decimal, Form::Expanded, Form::Factored, Form::Key];
        let form = forms[text.len() % forms.len()];
        black_box((grading::words(given, key, question), grading::maths(given, key, form, question)));
    } else {
        black_box(evaluate(text, &mut Budget::default()).map(|value| value.to_string()).ok());
        black_box(Formula::parse(text).map(|formula| [-1.5, 0.0, 1e300].map(|x| formula.at(x))).ok());
    }
}

pub fn command(command: &str, folder: &Path) {
    let folders = vec![SharedFolder { path: folder.into(), access: Access::Writable }];
    let intent = shell::inspect(command, &Scope { folders, hidden: Vec::new(), working: Some(folder.into()) });
    assert!(intent.edits.iter().all(|file| file.starts_with(folder)), "{intent:?}");
}
