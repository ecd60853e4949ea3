use std::sync::{Arc, Mutex, PoisonError};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Need, Output, Tool};
use crate::chat::Digest;
use crate::chat::media::Unreadable;
use crate::host::files::{self, Read};
use crate::host::reader;
use crate::media::document::Format;

const CONVERTED: &str = "[This is the document's text. The file tools cannot edit it.]";

/// The document that was read last, since a long one takes several calls.
#[derive(Default)]
pub(super) struct LastDocument(Mutex<Option<(Digest, Arc<str>)>>);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ReadFile {
    path: String,
    numbered: Option<bool>,
    start_line: Option<usize>,
    end_line: Option<usize>,
}

impl Tool for ReadFile {
    const NAME: &str = "local_read_file";
    const DESCRIPTION: &str = "Reads a text file, PDF or office document. Read text numbered before each edit.";
    const NEEDS: Need = Need::Folder;
    const SUBJECT: &[&str] = &["path"];
    const DEED: Deed = Deed::Read;

    fn run(self, context: &Context) -> Result<Output, String> {
        let Self { path, start_line: start, end_line: end, .. } = &self;
        let numbered = self.numbered.unwrap_or_default();
        let (text, seen) = match context.files().read(path, numbered, *start, *end)? {
            Read::Text { text, seen } => (text, seen),
            Read::Binary { bytes, seen } => match context.memory.last_document.text(path, &bytes, seen.digest, context)
            {
                // It does not count as seen, or the model could write this text over the document.
                Ok(text) => {
                    return Ok(format!("{CONVERTED}\n{}", files::page_of(&text, numbered, *start, *end)?).into());
                }
                Err(fault) => (format!("[This binary file of {} bytes cannot be shown: {fault}.]", bytes.len()), seen),
            },
        };
        let mut output = Output::from(text);
        output.result.seen = Some(seen);
        Ok(output)
    }
}

impl LastDocument {
    fn text(&self, name: &str, bytes: &[u8], digest: Digest, context: &Context) -> Result<Arc<str>, Unreadable> {
        let last = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, text)) = last().as_ref().filter(|(known, _)| *known == digest) {
            return Ok(text.clone());
        }
        let format = Format::of(name, bytes)?;
        if format.is_text(bytes) {
            return Err(Unreadable::NotText);
        }
        let text = Arc::<str>::from(reader::read(bytes, format, &context.program)?.extracted.whole());
        *last() = Some((digest, text.clone()));
        Ok(text)
    }
}
