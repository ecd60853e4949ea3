//! Lenient reading of what servers send. A field that is missing, null or of another type reads as empty.

use serde_json::Value;

pub(crate) trait Lenient {
    fn text(&self) -> &str;
    fn items(&self) -> &[Value];
    fn count(&self) -> u64;
    /// A limit in tokens. Servers write 0 where they know none.
    fn limit(&self) -> Option<u32>;
    /// Whether a list holds the word, or `None` if there is no list.
    fn lists(&self, word: &str) -> Option<bool>;
}

impl Lenient for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn count(&self) -> u64 {
        self.as_u64().unwrap_or_default()
    }

    fn limit(&self) -> Option<u32> {
        u32::try_from(self.count()).ok().filter(|limit| *limit > 0)
    }

    fn lists(&self, word: &str) -> Option<bool> {
        self.as_array().map(|items| items.iter().any(|item| item == word))
    }
}

/// Adds to the text in a field of an object, and creates the field if need be.
pub(crate) fn append(object: &mut Value, field: &str, more: &str) {
    if let Some(object) = object.as_object_mut() {
        match object.entry(field).or_insert(Value::Null) {
            Value::String(text) => text.push_str(more),
            other => *other = more.into(),
        }
    }
}

/// An object without its null fields, so that what is not set is not sent.
pub(crate) fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

/// `None` for an empty list, which some servers refuse.
pub(crate) fn unless_empty(items: impl Iterator<Item = Value>) -> Option<Vec<Value>> {
    Some(items.collect::<Vec<_>>()).filter(|items| !items.is_empty())
}
