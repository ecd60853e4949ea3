//! Cuts JSON into the objects of its outermost list as the bytes arrive, so that only one chat is in memory at a
//! time, its size can be limited before it is parsed, and one bad chat does not cost the others.

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use serde_json::Value;

use crate::base::json;
use crate::feature::transfer::error::Fault;

const MAX_CHAT_BYTES: usize = 256 << 20;
/// A parsed value takes some fifty times the two bytes that it can be written in.
const MAX_CHAT_VALUES: usize = 4_000_000;

pub(crate) struct Splitter {
    decoder: Decoder,
    place: Place,
    object: Option<Object>,
}

/// Where in the file the objects are being looked for.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Start,
    ListStart,
    InList,
    AfterValue,
}

/// The JSON of one chat, as far as it has been read.
#[derive(Default)]
pub(crate) struct Object {
    bytes: Vec<u8>,
    values: usize,
    depth: usize,
    within: Within,
}

#[derive(Clone, Copy, Default)]
enum Within {
    #[default]
    Structure,
    Text,
    Escape,
}

impl Splitter {
    pub(crate) fn new() -> Self {
        // This decoder follows a byte order mark, to UTF-16 too.
        Self { decoder: UTF_8.new_decoder(), place: Place::Start, object: None }
    }

    /// Hands over each object that ends in `chunk`.
    pub(crate) fn feed(
        &mut self,
        chunk: &[u8],
        mut found: impl FnMut(Object) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let capacity = self.decoder.max_utf8_buffer_length_without_replacement(chunk.len()).ok_or(Fault::TooLarge)?;
        let mut text = String::with_capacity(capacity);
        let (decoded, _) = self.decoder.decode_to_string_without_replacement(chunk, &mut text, false);
        for byte in text.bytes() {
            match &mut self.object {
                Some(object) => object.push(byte),
                None => self.between_objects(byte)?,
            }
            if let Some(object) = self.object.take_if(|object| object.depth == 0) {
                found(object)?;
            }
        }
        if decoded == DecoderResult::InputEmpty { Ok(()) } else { Err(self.unexpected("it is not saved as Unicode")) }
    }

    pub(crate) fn finish(self) -> Result<(), Fault> {
        let is_whole = self.place == Place::AfterValue && self.object.is_none();
        if is_whole { Ok(()) } else { Err(self.unexpected("it ends too early")) }
    }

    fn between_objects(&mut self, byte: u8) -> Result<(), Fault> {
        use Place::{AfterValue, InList, ListStart, Start};
        self.place = match (self.place, byte) {
            (place, b' ' | b'\t' | b'\r' | b'\n') => place,
            (Start, b'[') => ListStart,
            (ListStart | InList, b'{') | (InList, b',') => InList,
            (ListStart | InList, b']') | (Start | AfterValue, b'{') => AfterValue,
            _ => return Err(self.unexpected("there is something other than a chat in its list")),
        };
        if byte == b'{' {
            self.object.insert(Object::default()).push(byte);
        }
        Ok(())
    }

    fn unexpected(&self, flaw: &str) -> Fault {
        match self.place {
            Place::Start | Place::ListStart => Fault::Foreign,
            Place::InList | Place::AfterValue => Fault::Damaged(flaw.into()),
        }
    }
}

impl Object {
    pub(crate) fn size(&self) -> usize {
        self.bytes.len()
    }

    pub(crate) fn parse(mut self) -> Result<Value, Fault> {
        if self.is_too_large() {
            return Err(Fault::TooLarge);
        }
        json::mend(&mut self.bytes);
        Ok(serde_json::from_slice(&self.bytes)?)
    }

    fn is_too_large(&self) -> bool {
        self.bytes.len() >= MAX_CHAT_BYTES || self.values > MAX_CHAT_VALUES
    }

    fn push(&mut self, byte: u8) {
        match (self.within, byte) {
            (Within::Structure, b'"') | (Within::Escape, _) => self.within = Within::Text,
            (Within::Structure, b'{' | b'[') => (self.depth, self.values) = (self.depth + 1, self.values + 1),
            (Within::Structure, b'}' | b']') => self.depth -= 1,
            (Within::Structure, b',') => self.values += 1,
            (Within::Text, b'\\') => self.within = Within::Escape,
            (Within::Text, b'"') => self.within = Within::Structure,
            _ => {}
        }
        if !self.is_too_large() {
            self.bytes.push(byte);
        }
    }
}
