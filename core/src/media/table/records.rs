//! JSON: a list of objects, an object that holds one such list, or one object on each line.

use serde_json::{Map, Value};

use super::grid::Grid;
use super::{MAX_COLUMNS, listed, too_large};

/// `None` if the text is not JSON. A record's row is its number.
pub(super) fn read(text: &str) -> Result<Option<Grid>, String> {
    let mut marks = text.chars().filter(|mark| !mark.is_whitespace());
    if !matches!((marks.next(), marks.next()), (Some('['), Some('{')) | (Some('{'), Some('"'))) {
        return Ok(None);
    }
    let values = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<Value>, _>>();
    let records = records(values.map_err(|error| format!("The JSON cannot be read: {error}"))?)?;

    let (mut names, mut rows) = (Map::new(), Vec::new());
    for record in records {
        let mut fields = Map::new();
        flatten("", record, &mut fields);
        for name in fields.keys() {
            names.entry(name).or_insert(Value::Null);
        }
        if names.len() > MAX_COLUMNS {
            return Err(too_large());
        }
        rows.push(fields);
    }

    let mut grid = Grid::default();
    names.keys().for_each(|name| grid.push_text(name));
    grid.end_row(0)?;
    for (number, fields) in (1..).zip(rows) {
        for name in names.keys() {
            match fields.get(name).unwrap_or(&Value::Null) {
                Value::Null => grid.push_text(""),
                Value::String(text) => grid.push_text(text),
                // A long whole number is an id, which a float would round.
                Value::Number(number) if let Some(value) = number.as_f64().filter(|_| number.is_f64()) => {
                    grid.push_number(value, "");
                }
                other => grid.push_text(&other.to_string()),
            }
        }
        grid.end_row(number)?;
    }
    Ok(Some(grid))
}

fn records(values: Vec<Value>) -> Result<Vec<Value>, String> {
    match <[Value; 1]>::try_from(values) {
        Err(lines) => Ok(lines),
        Ok([Value::Array(records)]) => Ok(records),
        Ok([only]) => {
            let fields = only.as_object().into_iter().flatten();
            let lists = Vec::from_iter(fields.filter(|(_, value)| value[0].is_object()));
            match lists[..] {
                [] => Ok(vec![only]),
                [(_, list)] => Ok(list.as_array().cloned().unwrap_or_default()),
                _ => Err(format!("The JSON holds several tables: {}.", listed(lists.iter().map(|(name, _)| name)))),
            }
        }
    }
}

/// A field of an inner object is named `outer.inner`.
fn flatten(name: &str, value: Value, fields: &mut Map<String, Value>) {
    let Value::Object(inner) = value else {
        fields.insert(name.into(), value);
        return;
    };
    for (key, value) in inner {
        flatten(&if name.is_empty() { key } else { format!("{name}.{key}") }, value, fields);
    }
}
