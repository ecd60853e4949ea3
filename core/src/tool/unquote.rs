//! Small models, and templates that know only text, put numbers, lists and objects in quotes.

use serde_json::Value;

/// Ends references that lead in a circle.
const DEEPEST: usize = 32;

/// The arguments with each string read as a value, wherever the schema takes that value and no string.
pub(super) fn unquoted(arguments: &str, schema: &Value) -> String {
    let Ok(written) = serde_json::from_str::<Value>(arguments) else { return arguments.into() };
    let mut value = written.clone();
    unquote(&mut value, &alternatives(schema, schema, 0), schema, 0);
    // Writing them anew would round a long number.
    if value == written { arguments.into() } else { value.to_string() }
}

/// For Waggle's own tools. A model that has to give every argument writes null for those it would leave out.
pub(super) fn without_nulls(arguments: String) -> String {
    let Ok(Value::Object(mut fields)) = serde_json::from_str(&arguments) else { return arguments };
    let count = fields.len();
    fields.retain(|_, value| !value.is_null());
    if fields.len() == count { arguments } else { Value::Object(fields).to_string() }
}

fn unquote(value: &mut Value, schemas: &[&Value], root: &Value, depth: usize) {
    let takes = |kind: &str| {
        schemas.iter().any(|schema| match &schema["type"] {
            Value::Array(kinds) => kinds.iter().any(|it| it == kind),
            Value::Null => true,
            only => only == kind,
        })
    };
    if let Value::String(text) = value
        && !takes("string")
        && let Some(read) = read(text)
    {
        match &read {
            Value::Number(_) if takes("number") => *value = read,
            Value::Number(number) if takes("integer") && !number.is_f64() => *value = read,
            Value::Bool(_) if takes("boolean") => *value = read,
            Value::Array(_) if takes("array") => *value = read,
            Value::Object(_) if takes("object") => *value = read,
            // Waggle's own schemas do not say that an optional argument takes it.
            Value::Null if !schemas.is_empty() => *value = read,
            _ => {}
        }
    }
    let descend = |inner: &mut Value, schema_of: &dyn Fn(&Value) -> Option<&Value>| {
        let inner_schemas = schemas.iter().filter_map(|schema| schema_of(schema));
        let inner_schemas = Vec::from_iter(inner_schemas.flat_map(|schema| alternatives(schema, root, 0)));
        unquote(inner, &inner_schemas, root, depth + 1);
    };
    match value {
        _ if depth == DEEPEST => {}
        Value::Array(items) => items.iter_mut().for_each(|item| descend(item, &|schema| schema.get("items"))),
        Value::Object(fields) => {
            for (name, field) in fields {
                descend(field, &|schema| schema["properties"].get(name).or(schema.get("additionalProperties")));
            }
        }
        _ => {}
    }
}

fn read(text: &str) -> Option<Value> {
    match text.trim() {
        "True" => Some(true.into()),
        "False" => Some(false.into()),
        "None" => Some(Value::Null),
        // Python's way, with single quotes.
        text if text.starts_with(['[', '{']) && text.matches(['[', '{']).count() < 100 => json5::from_str(text).ok(),
        text => serde_json::from_str(text).ok(),
    }
}

/// The schemas of which a value has to fit one.
fn alternatives<'a>(schema: &'a Value, root: &'a Value, depth: usize) -> Vec<&'a Value> {
    let referred = schema["$ref"].as_str().and_then(|reference| root.pointer(reference.strip_prefix('#')?));
    let listed = ["anyOf", "oneOf", "allOf"].iter().filter_map(|key| schema[key].as_array()).flatten();
    let inner = Vec::from_iter(referred.into_iter().chain(listed));
    if inner.is_empty() || schema.get("type").is_some() || depth == 4 {
        vec![schema]
    } else {
        inner.into_iter().flat_map(|schema| alternatives(schema, root, depth + 1)).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(schema: Value, written: Value, expected: Value) {
        let schema = json!({ "type": "object", "properties": { "a": schema }, "$defs": { "n": { "type": "number" } } });
        let read: Value = serde_json::from_str(&unquoted(&json!({ "a": written }).to_string(), &schema)).unwrap();
        assert_eq!(read["a"], expected, "{schema}");
    }

    #[test]
    fn what_the_schema_wants_is_taken_out_of_its_quotes() {
        check(json!({ "type": "integer" }), json!(" 2"), json!(2));
        check(json!({ "type": ["boolean", "null"] }), json!("True"), json!(true));
        check(json!({ "type": "integer" }), json!("null"), json!(null));
        check(json!({ "type": "array", "items": { "type": "string" } }), json!("['1', 'b']"), json!(["1", "b"]));
        let nested = json!({ "type": "array", "items": { "anyOf": [{ "$ref": "#/$defs/n" }, { "type": "null" }] } });
        check(nested, json!(r#"["1.5", null]"#), json!([1.5, null]));
        assert_eq!(unquoted(r#""{\"a\":1}""#, &json!({ "type": "object" })), r#"{"a":1}"#);
    }

    #[test]
    fn text_stays_text_and_nothing_is_guessed() {
        for (schema, written) in [
            (json!({ "type": "string" }), "[1]"),
            (json!({ "type": ["string", "number"] }), "1"),
            (json!({}), "1"),
            (json!({ "type": "number" }), "1,5"),
            (json!({ "type": "number" }), "007"),
            (json!({ "type": "integer" }), "1.5"),
            (json!({ "type": "array" }), "a, b"),
            (json!({ "$ref": "#/properties/a" }), "1"),
        ] {
            check(schema, json!(written), json!(written));
        }
    }
}
