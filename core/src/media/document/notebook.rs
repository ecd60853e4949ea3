//! A Jupyter notebook: its text, its code, and what the code put out.

use serde_json::Value;
use waggle_markup::fenced;

use super::{Error, text, web_page};
use crate::base::json::{self, Lenient};

pub(super) fn markdown(bytes: &[u8]) -> Result<String, Error> {
    let notebook: Value = json::parse(&text::read(bytes)?).or(Err(Error::Damaged))?;
    let cells = notebook["cells"].as_array().or(notebook["worksheets"][0]["cells"].as_array()).ok_or(Error::Damaged)?;
    let metadata = &notebook["metadata"];
    let language = metadata["language_info"]["name"].filled().unwrap_or(metadata["kernelspec"]["language"].text());
    let mut blocks = Vec::new();
    for cell in cells {
        let source = joined(&cell["source"]) + &joined(&cell["input"]);
        blocks.push(if cell["cell_type"] == "markdown" { source } else { fenced(language, &source) });
        let outputs = cell["outputs"].items().iter().map(output).filter(|text| !text.trim().is_empty());
        blocks.extend(outputs.map(|text| format!("Output:\n{}", fenced("", text.trim_end()))));
    }
    Ok(blocks.join("\n\n"))
}

fn output(output: &Value) -> String {
    let data = &output["data"];
    if let Some(error) = output["ename"].filled() {
        format!("{error}: {}", output["evalue"].text())
    } else if data.as_object().is_some_and(|data| data.keys().any(|kind| kind.starts_with("image/"))) {
        "(A picture, which is not shown.)".into()
    } else if joined(&data["text/plain"]).starts_with('<') && !data["text/html"].is_null() {
        // The plain form only names the object.
        web_page::whole(&joined(&data["text/html"])).unwrap_or_default()
    } else {
        let forms = [&output["text"], &data["text/markdown"], &data["text/latex"], &data["text/plain"]];
        forms.into_iter().map(joined).find(|text| !text.is_empty()).unwrap_or_default()
    }
}

/// Text is a string, or a list of lines.
fn joined(text: &Value) -> String {
    text.items().iter().chain([text]).map(Lenient::text).collect()
}
