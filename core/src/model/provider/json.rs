//! JSON for requests.

use serde_json::Value;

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
