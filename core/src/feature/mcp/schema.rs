//! Makes a server's schema one that every provider takes, as a single refused schema fails the whole request.
//!
//! It only ever loosens: the server checks the arguments itself.

use serde_json::{Value, json};

use super::{Object, naming};

const COMBINATIONS: [&str; 3] = ["allOf", "anyOf", "oneOf"];
const DEFINITIONS: [&str; 2] = ["$defs", "definitions"];
/// Bounds the work on references that go round or multiply.
const MOST_PARTS: usize = 64;

pub(crate) struct Adapted {
    pub schema: Value,
    /// Pairs of an argument's name for the model and its name for the server, where they differ.
    pub renamed: Vec<(String, String)>,
}

pub(crate) fn adapt(original: &Object) -> Adapted {
    let (properties, required) = flatten(&Value::Object(original.clone()));
    let names = properties.keys().map(|name| (naming::argument(name), name.clone()));
    let renamed = names.filter(|(new, old)| new != old).collect();
    let required: Vec<String> = required.iter().map(|name| naming::argument(name)).collect();
    let properties: Object = properties.into_iter().map(|(name, value)| (naming::argument(&name), value)).collect();

    let mut schema = json!({"type": "object", "properties": properties, "required": required});
    for key in DEFINITIONS.into_iter().chain(["additionalProperties"]) {
        if let Some(value) = original.get(key) {
            schema[key] = value.clone();
        }
    }
    mend(&mut schema);
    Adapted { schema, renamed }
}

/// The properties of the root and of all that it combines or refers to, and those that are always required.
/// OpenAI and Anthropic take nothing but a plain object at the root.
fn flatten(root: &Value) -> (Object, Vec<String>) {
    let (mut properties, mut required) = (Object::new(), Vec::new());
    let mut parts = vec![(root, true)];
    for index in 0..MOST_PARTS {
        let Some(&(part, is_binding)) = parts.get(index) else { break };
        for (name, property) in part["properties"].as_object().into_iter().flatten() {
            let known = properties.entry(name).or_insert_with(|| property.clone());
            if known != property {
                *known = json!({"anyOf": [known.take(), property]});
            }
        }
        if is_binding {
            required.extend(items(&part["required"]).filter_map(Value::as_str).map(String::from));
        }
        let target = part["$ref"].as_str().and_then(|reference| root.pointer(reference.strip_prefix('#')?));
        parts.extend(target.map(|target| (target, is_binding)));
        for key in COMBINATIONS {
            parts.extend(items(&part[key]).map(|branch| (branch, is_binding && key == "allOf")));
        }
    }
    (properties, required)
}

fn mend(schema: &mut Value) {
    let Some(fields) = schema.as_object_mut() else {
        *schema = json!({});
        return;
    };
    // Older drafts have switches where today's has a list or a number.
    fields.retain(|key, value| match key.as_str() {
        "$schema" | "$id" => false,
        "exclusiveMinimum" | "exclusiveMaximum" => value.is_number(),
        "description" => value.is_string(),
        "properties" => value.is_object(),
        _ => true,
    });
    mend_required(fields);
    mend_items(fields);
    // llama-server makes a grammar of a pattern, and fails on most.
    if let Some(Value::String(pattern)) = fields.shift_remove("pattern") {
        let description = fields.get("description").and_then(Value::as_str).unwrap_or_default();
        let description = format!("{description} (pattern: {pattern})");
        fields.insert("description".into(), description.trim_start().into());
    }

    for (key, value) in fields {
        match (key.as_str(), value) {
            ("properties" | "$defs" | "definitions", Value::Object(named)) => named.values_mut().for_each(mend),
            ("allOf" | "anyOf" | "oneOf" | "prefixItems", Value::Array(listed)) => listed.iter_mut().for_each(mend),
            ("items", value) | ("additionalProperties", value @ Value::Object(_)) => mend(value),
            _ => {}
        }
    }
}

/// Gemini refuses a required name that is no property.
fn mend_required(fields: &mut Object) {
    let Some(required) = fields.shift_remove("required") else { return };
    let properties = fields.get("properties").and_then(Value::as_object).into_iter().flat_map(Object::keys);
    let kept: Vec<String> = properties.filter(|name| items(&required).any(|it| it == *name)).cloned().collect();
    if !kept.is_empty() {
        fields.insert("required".into(), kept.into());
    }
}

/// OpenAI wants `items` of every array, and as one schema.
fn mend_items(fields: &mut Object) {
    if fields.get("type").is_some_and(|kind| kind == "array" || items(kind).any(|kind| kind == "array")) {
        let schema = fields.entry("items").or_insert_with(|| json!({}));
        if schema.as_array().is_some_and(|tuple| !tuple.is_empty()) {
            *schema = json!({"anyOf": schema.take()});
        }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn adapted(schema: Value) -> Value {
        adapt(schema.as_object().unwrap()).schema
    }

    #[test]
    fn the_root_becomes_a_plain_object() {
        let empty = json!({"type": "object", "properties": {}});
        assert_eq!(adapted(json!({})), empty);
        assert_eq!(adapted(json!({"$schema": "x", "$ref": "#", "properties": null, "required": ["gone"]})), empty);

        let base = json!({"properties": {"id": {}}, "required": ["id"]});
        let kind = |kind: &str| json!({"properties": {"kind": {"const": kind}}, "required": ["kind"]});
        assert_eq!(
            adapted(json!({"$ref": "#/$defs/base", "oneOf": [kind("a"), kind("b")], "$defs": {"base": base}})),
            json!({
                "type": "object",
                "properties": {"id": {}, "kind": {"anyOf": [{"const": "a"}, {"const": "b"}]}},
                "required": ["id"],
                "$defs": {"base": base},
            })
        );
    }

    #[test]
    fn properties_are_mended() {
        let keywords = json!({"properties": {"pattern": {"type": "string"}}, "default": {"$id": 1}});
        for (given, expected) in [
            (json!(true), json!({})),
            (json!({"type": ["array", "null"]}), json!({"type": ["array", "null"], "items": {}})),
            (json!({"type": "array", "items": [true]}), json!({"type": "array", "items": {"anyOf": [{}]}})),
            (json!({"minimum": 0, "exclusiveMinimum": true, "required": true}), json!({"minimum": 0})),
            (json!({"description": "A year", "pattern": r"\d+"}), json!({"description": r"A year (pattern: \d+)"})),
            (keywords.clone(), keywords),
        ] {
            assert_eq!(adapted(json!({"properties": {"it": given}}))["properties"]["it"], expected);
        }
    }
}
