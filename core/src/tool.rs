//! What a model can call. A tool is one module with a [`Tool`] in it, and one line in [`ALL`].

mod math_resolve;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;

use crate::chat::entry::{Outcome, ToolCall, ToolResult};
use crate::request;

const ALL: &[Registered] = &[Registered::of::<math_resolve::MathResolve>()];

/// Implemented by a tool's arguments, whose doc comments describe them to the model.
trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const DESCRIPTION: &str;

    /// Either text goes to the model, so an error says what to do differently. May block.
    fn run(self) -> Result<String, String>;
}

struct Registered {
    name: &'static str,
    offer: fn() -> request::Tool,
    run: fn(&str) -> Result<String, String>,
}

impl Registered {
    const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            offer: || request::Tool {
                name: T::NAME.into(),
                description: T::DESCRIPTION.into(),
                parameters: schema::<T>(),
            },
            run: |arguments| {
                serde_json::from_str::<T>(arguments).map_err(|error| format!("Bad arguments: {error}"))?.run()
            },
        }
    }
}

/// The tools as a request offers them, always in the same order.
pub fn offered() -> Vec<request::Tool> {
    ALL.iter().map(|tool| (tool.offer)()).collect()
}

/// Does the work of one call. May block.
pub fn run(call: &ToolCall) -> ToolResult {
    let done = match ALL.iter().find(|tool| tool.name == call.name) {
        Some(tool) => (tool.run)(&call.arguments),
        None => {
            let known: Vec<_> = ALL.iter().map(|tool| tool.name).collect();
            Err(format!("There is no tool named {}. The tools are: {}.", call.name, known.join(", ")))
        }
    };
    let (outcome, text) = match done {
        Ok(text) => (Outcome::Ok, text),
        Err(text) => (Outcome::Error, text),
    };
    ToolResult { call: call.id.clone(), name: call.name.clone(), outcome, text }
}

/// The plainest form of a schema, since local servers drop references and stumble over `["string", "null"]`.
fn schema<T: JsonSchema>() -> serde_json::Value {
    let settings = SchemaSettings::draft07()
        .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None))
        .with_transform(schemars::transform::RecursiveTransform(|schema: &mut schemars::Schema| {
            schema.remove("title");
            if let Some(serde_json::Value::Array(types)) = schema.get("type")
                && let [only, null] = types.as_slice()
                && null == "null"
            {
                schema.insert("type".into(), only.clone());
            }
        }));
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(name: &str, arguments: &str) -> ToolResult {
        run(&ToolCall { id: "1".into(), name: name.into(), arguments: arguments.into() })
    }

    #[test]
    fn an_unknown_tool_gets_an_error_that_lists_the_known_ones() {
        let result = call("get_weather", "{}");
        assert_eq!(result.outcome, Outcome::Error);
        assert!(result.text.contains("get_weather") && result.text.contains("math_resolve"), "{}", result.text);
    }

    #[test]
    fn broken_arguments_get_an_error() {
        assert_eq!(call("math_resolve", r#"{"expression": "#).outcome, Outcome::Error);
    }

    #[test]
    fn schemas_are_plain_objects() {
        for tool in offered() {
            let schema = tool.parameters.to_string();
            assert_eq!(tool.parameters["type"], "object");
            assert!(!schema.contains("$ref") && !schema.contains("$schema") && !schema.contains("null"), "{schema}");
        }
    }
}
