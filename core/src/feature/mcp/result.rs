//! A tool's result as text and images.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use rmcp::model::ResourceContents::{BlobResourceContents, TextResourceContents};
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::Value;

use super::Called;
use crate::base::json;

const MOST_COMPARED: usize = 200;
const MOST_IMAGES: usize = 32;

enum Part {
    Text(String),
    Image(Vec<u8>),
}

pub(crate) fn called(result: CallToolResult) -> Called {
    let (mut texts, mut images) = (Vec::new(), Vec::new());
    // A server should repeat its structured result as text, but some only sum it up there.
    let structured = result.structured_content.filter(|data| !is_repeated(data, &result.content));
    for part in result.content.into_iter().map(part) {
        match part {
            Part::Image(bytes) if images.len() < MOST_IMAGES => images.push(bytes),
            Part::Image(_) => texts.push("[A further image was left out.]".into()),
            Part::Text(text) => texts.push(text),
        }
    }
    texts.extend(structured.map(|data| data.to_string()));
    Called { text: texts.join("\n"), images, is_error: result.is_error == Some(true) }
}

/// The Python SDK wraps what is no object in `result`, and repeats a list item by item.
fn is_repeated(data: &Value, content: &[ContentBlock]) -> bool {
    let texts = Vec::from_iter(
        content.iter().filter_map(|it| if let ContentBlock::Text(it) = it { Some(&it.text) } else { None }),
    );
    let is_said = |value: &Value| {
        texts.iter().any(|text| *value == **text || json::parse::<Value>(text).is_ok_and(|said| said == *value))
    };
    match data.as_object().filter(|fields| fields.len() == 1).and_then(|fields| fields.get("result")) {
        _ if is_said(data) => true,
        Some(Value::Array(items)) if (1..=MOST_COMPARED).contains(&items.len()) && items.iter().all(is_said) => true,
        wrapped => wrapped.is_some_and(is_said),
    }
}

fn part(block: ContentBlock) -> Part {
    match block {
        ContentBlock::Text(content) => Part::Text(content.text),
        ContentBlock::Image(content) => image(&content.data),
        ContentBlock::ResourceLink(link) => Part::Text(format!("[Resource {}: {}]", link.name, link.uri)),
        ContentBlock::Resource(embedded) => match embedded.resource {
            TextResourceContents { uri, text, .. } => Part::Text(format!("[{uri}]\n{text}")),
            BlobResourceContents { mime_type: Some(kind), blob, .. } if kind.starts_with("image/") => image(&blob),
            _ => Part::Text("[A binary file was left out.]".into()),
        },
        _ => Part::Text("[Content that is neither text nor an image was left out.]".into()),
    }
}

fn image(encoded: &str) -> Part {
    let digits: Vec<u8> = encoded.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=').collect();
    STANDARD_NO_PAD.decode(digits).map_or_else(|_| Part::Text("[A damaged image was left out.]".into()), Part::Image)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn structured_data_comes_once() {
        for (said, data, expected) in [
            ("Found 2.", json!({"n": [1, 2]}), "Found 2.\n{\"n\":[1,2]}"),
            ("{ \"b\": 1, \"a\": 2 }", json!({"a": 2, "b": 1}), "{ \"b\": 1, \"a\": 2 }"),
            ("Hello", json!({"result": "Hello"}), "Hello"),
            ("1", json!({"result": [1, 2]}), "1\n{\"result\":[1,2]}"),
        ] {
            let result = json!({"structuredContent": data, "content": [{"type": "text", "text": said}]});
            assert_eq!(called(serde_json::from_value(result).unwrap()).text, expected);
        }
    }

    #[test]
    fn what_cannot_be_passed_on_is_named() {
        let result = json!({"isError": true, "structuredContent": {"sum": 3}, "content": [
            {"type": "image", "mimeType": "image/png", "data": "AQ\nI="},
            {"type": "image", "mimeType": "image/png", "data": "?"},
            {"type": "audio", "mimeType": "audio/wav", "data": ""},
            {"type": "resource", "resource": {"uri": "a:b", "text": "Hello"}},
            {"type": "resource", "resource": {"uri": "a:c", "mimeType": "image/png", "blob": "Aw=="}},
            {"type": "resource_link", "uri": "a:d", "name": "D"},
        ]});
        let text = "[A damaged image was left out.]\n\
                    [Content that is neither text nor an image was left out.]\n[a:b]\nHello\n[Resource D: a:d]\n{\"sum\":3}";
        let expected = Called { text: text.into(), images: vec![vec![1, 2], vec![3]], is_error: true };
        assert_eq!(called(serde_json::from_value(result).unwrap()), expected);
    }
}
