//! What the targets in `fuzz/` do with the private parsers. Each panics on a fault.

use std::hint::black_box;
use std::path::Path;

use bytes::Bytes;
use futures::StreamExt;

use crate::base::language::Language;
use crate::chat::learning::Form;
use crate::chat::provider::Kind;
use crate::feature::speech::narration::{self, Narration};
use crate::feature::{grading, learning};
use crate::host::scope::{Access, Scope, SharedFolder};
use crate::host::shell;
use crate::media::document::{self, Format};
use crate::media::math::{Budget, Formula, evaluate};
use crate::media::table::{Hints, Table};
use crate::model::provider::request::{Request, Tool};
use crate::model::provider::stream::{self, Patience};
use crate::model::provider::written_calls::WrittenCalls;
use crate::model::provider::{Finish, Piece, dialect};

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

pub fn table(bytes: &[u8]) {
    let hints = Hints { fill_down: bytes.len().is_multiple_of(3), ..Hints::default() };
    black_box(Table::read(bytes, &hints).map(|table| table.describe()).ok());
}

/// Its first line is the file's name.
pub fn document(input: &[u8]) {
    let (name, bytes) = input.split_at(input.iter().position(|byte| *byte == b'\n').map_or(0, |end| end + 1));
    let converted =
        Format::of(String::from_utf8_lossy(name).trim(), bytes).and_then(|it| document::convert(bytes, &it));
    black_box(converted.map(|converted| converted.extracted.whole()).ok());
}

/// As an answer that is read aloud, as a formula, and as a list of cards.
pub fn prose(text: &str) {
    let (code, language) = [("en", Language::English), ("de", Language::German)][text.len() % 2];
    let mut narration = Narration::new(code);
    text.split_inclusive(' ').for_each(|word| narration.push(word));
    narration.flush();
    black_box(std::iter::from_fn(|| narration.next_sentence()).count());
    black_box((narration::formula_in_words(text, language), learning::list::read(text)));
}

/// An answer's text, in which a server may have left calls.
pub fn calls(text: &str) {
    let tool = Tool { name: "run".into(), description: String::new(), parameters: serde_json::json!({}) };
    let mut reader = WrittenCalls::new(&Request { tools: vec![tool], ..Request::default() });
    let written = text.split_inclusive(['_', ' ', '>']).map(|piece| Piece::Text(piece.into()));
    let (mut shown, mut has_call) = (String::new(), false);
    for piece in written.chain([Piece::Finish(Finish::Complete)]).flat_map(|piece| reader.pass(Ok(piece))) {
        match piece {
            Ok(Piece::Text(text)) => shown += &text,
            Ok(Piece::Call(_)) => has_call = true,
            _ => {}
        }
    }
    assert!(if has_call { text.starts_with(&shown) } else { text == shown }, "text was lost: {shown:?}");
}
