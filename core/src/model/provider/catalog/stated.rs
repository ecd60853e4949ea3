//! Reads what each server says of a model.

use serde_json::{Value, json};

use crate::base::json::Lenient;
use crate::chat::provider::{Effort, Kind};
use crate::model::provider::Stated;
use crate::model::provider::capabilities::{Levels, ThinkingControls};

pub(crate) fn in_list(kind: Kind, entry: &Value) -> Stated {
    match kind {
        Kind::Anthropic => by_anthropic(entry),
        Kind::Ollama => by_ollama(entry, has_cloud_tag(entry["name"].text())),
        Kind::Gemini => Stated {
            thinking: entry["thinking"].as_bool(),
            context_window: entry["inputTokenLimit"].limit(),
            output_limit: entry["outputTokenLimit"].limit(),
            ..Stated::default()
        },
        _ => by_extras(entry),
    }
}

/// The fields that OpenRouter, vLLM, llama-server and others add to OpenAI's bare entries.
fn by_extras(entry: &Value) -> Stated {
    let inputs = entry.get("input_modalities").unwrap_or(&entry["architecture"]["input_modalities"]);
    let parameters = &entry["supported_parameters"];
    let windows = ["/context_length", "/context_window", "/max_model_len", "/max_context_length", "/meta/n_ctx"];
    let reasoning = &entry["reasoning"];
    let accepts = |effort: &Effort| reasoning["supported_efforts"].items().contains(&json!(effort));
    let least = [Effort::Minimal, Effort::Low, Effort::Medium, Effort::High].into_iter().find(accepts);
    Stated {
        vision: inputs.lists("image"),
        documents: inputs.lists("file"),
        tools: parameters.lists("tools"),
        thinking: parameters.lists("reasoning"),
        context_window: windows.into_iter().find_map(|pointer| entry.pointer(pointer)?.limit()),
        output_limit: entry["top_provider"]["max_completion_tokens"].limit().or(entry["max_output_tokens"].limit()),
        trained_window: entry["meta"]["n_ctx_train"].limit(),
        thinking_controls: reasoning.is_object().then(|| ThinkingControls {
            least: if reasoning["mandatory"] == true { least.unwrap_or(Effort::Low) } else { Effort::None },
            budget: reasoning["supports_max_tokens"] == true,
            adaptive: false,
        }),
        levels: levels(&reasoning["supported_efforts"]).or(levels(&entry["effort"]["supported_levels"])),
    }
}

/// `None` where nothing is listed.
fn levels(list: &Value) -> Option<Levels> {
    (!list.items().is_empty()).then(|| Levels::of(|effort| list.items().contains(&json!(effort))))
}

fn by_anthropic(entry: &Value) -> Stated {
    let can = &entry["capabilities"];
    let mode = |name: &str| can["thinking"]["types"][name]["supported"].as_bool();
    let controls = can["thinking"]["types"].is_object().then(|| ThinkingControls {
        least: if mode("disabled") == Some(false) { Effort::Low } else { Effort::None },
        budget: mode("enabled") == Some(true),
        adaptive: mode("adaptive") == Some(true),
    });
    Stated {
        vision: can["image_input"]["supported"].as_bool(),
        documents: can["pdf_input"]["supported"].as_bool(),
        thinking: controls.map(|controls| controls.budget || controls.adaptive),
        context_window: entry["max_input_tokens"].limit(),
        output_limit: entry["max_tokens"].limit(),
        thinking_controls: controls,
        levels: can["effort"].is_object().then(|| {
            // An effort is sent together with the adaptive mode.
            Levels::of(|effort| {
                mode("adaptive") == Some(true) && can["effort"][json!(effort).text()]["supported"] == true
            })
        }),
        ..Stated::default()
    }
}

pub(crate) fn has_cloud_tag(model: &str) -> bool {
    model.to_lowercase().rsplit_once(':').is_some_and(|(_, tag)| tag == "cloud" || tag.ends_with("-cloud"))
}

/// From `/api/show`, of which the list's entries have a part.
pub(crate) fn by_ollama(shown: &Value, is_in_cloud: bool) -> Stated {
    let (can, info) = (&shown["capabilities"], &shown["model_info"]);
    let maximum = info[format!("{}.context_length", info["general.architecture"].text())].limit();
    let in_modelfile =
        shown["parameters"].text().lines().find_map(|line| line.strip_prefix("num_ctx")?.trim().parse().ok());
    Stated {
        vision: can.lists("vision"),
        tools: can.lists("tools"),
        thinking: can.lists("thinking"),
        // A cloud model takes none of this machine's memory, and always runs at its maximum.
        context_window: if is_in_cloud || shown["remote_host"].is_string() { maximum } else { in_modelfile },
        trained_window: maximum,
        ..Stated::default()
    }
}

/// From `/props`.
pub(crate) fn by_llama(props: &Value) -> Stated {
    let (template, can) = (props["chat_template"].text(), &props["chat_template_caps"]);
    let thinks =
        ["<think>", "[THINK]", "enable_thinking", "reasoning_effort"].iter().any(|sign| template.contains(sign))
            || !can["reasoning_effort_levels"].items().is_empty();
    Stated {
        vision: props["modalities"]["vision"].as_bool(),
        tools: can["supports_tools"].as_bool(),
        // A model can think with no sign of it in its template.
        thinking: thinks.then_some(true),
        levels: levels(&can["reasoning_effort_levels"]),
        context_window: props["default_generation_settings"]["n_ctx"].limit(),
        ..Stated::default()
    }
}

/// From `/api/v1/models`.
pub(crate) fn by_lm_studio(list: &Value, model: &str) -> Option<Stated> {
    let is_it = |entry: &&Value| {
        entry["key"] == model || entry["loaded_instances"].items().iter().any(|loaded| loaded["id"] == model)
    };
    let entry = list["models"].items().iter().find(is_it)?;
    let loaded = entry["loaded_instances"].items();
    let loaded = loaded.iter().find(|loaded| loaded["id"] == model).or(loaded.first());
    let can = &entry["capabilities"];
    Some(Stated {
        vision: can["vision"].as_bool(),
        // It offers tools to the other models too, in a format of its own.
        tools: can["trained_for_tool_use"].as_bool().filter(|trained| *trained),
        thinking: can["reasoning"].as_bool().or(can["reasoning"].is_object().then_some(true)),
        context_window: loaded.and_then(|loaded| loaded["config"]["context_length"].limit()),
        trained_window: entry["max_context_length"].limit(),
        ..Stated::default()
    })
}
