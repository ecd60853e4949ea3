//! SQL's functions on text, for all letters. SQLite's own know only ASCII.

use rusqlite::functions::FunctionFlags;
use rusqlite::types::Value;
use rusqlite::{Connection, Result};

use super::{folded, number};

const FLAGS: FunctionFlags = FunctionFlags::SQLITE_DETERMINISTIC;

pub(super) fn add(connection: &Connection) -> Result<()> {
    let changes = [folded, str::to_lowercase, str::to_uppercase];
    for (name, change) in [c"fold", c"lower", c"upper"].into_iter().zip(changes) {
        connection.create_scalar_function(name, 1, FLAGS, move |call| {
            Ok(match call.get::<Value>(0)? {
                Value::Text(text) => Value::Text(change(&text)),
                other => other,
            })
        })?;
    }
    connection.create_scalar_function(c"like", 2, FLAGS, |call| {
        Ok(lowered(call.get(0)?).zip(lowered(call.get(1)?)).map(|(pattern, text)| is_like(&text, &pattern)))
    })
}

fn lowered(value: Value) -> Option<String> {
    match value {
        Value::Text(text) => Some(text.to_lowercase()),
        Value::Integer(value) => Some(value.to_string()),
        Value::Real(value) => Some(number::written(value)),
        Value::Null | Value::Blob(_) => None,
    }
}

/// `%` stands for any letters, and `_` for one.
fn is_like(text: &str, pattern: &str) -> bool {
    let mut parts = pattern.split('%');
    let (first, last) = (parts.next().unwrap_or_default(), parts.next_back());
    let Some(mut rest) = after(text, first) else { return false };
    let Some(last) = last else { return rest.is_empty() };
    for part in parts {
        let Some(found) = endings(rest).find_map(|ending| after(ending, part)) else { return false };
        rest = found;
    }
    endings(rest).any(|ending| after(ending, last) == Some(""))
}

/// What follows in a text that begins with this part of a pattern.
fn after<'a>(text: &'a str, part: &str) -> Option<&'a str> {
    let mut letters = text.chars();
    let begins_so = part.chars().all(|wanted| letters.next().is_some_and(|letter| wanted == '_' || letter == wanted));
    begins_so.then_some(letters.as_str())
}

fn endings(text: &str) -> impl Iterator<Item = &str> {
    text.char_indices().map(|(at, _)| &text[at..]).chain([""])
}
