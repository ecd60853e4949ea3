//! Messages go in as they were written, but none may run on into the next.

use comrak::nodes::NodeValue;
use comrak::{Arena, parse_document};

use super::transcript::{Block, Turn};
use super::{Label, Words};
use crate::feature::transfer::fence::fenced;
use waggle_markup::markdown_with_math;

pub(crate) fn document(title: &str, turns: &[Turn], words: &dyn Words) -> String {
    let mut sections = vec![format!("# {}", inline(title))];
    for turn in turns {
        sections.push(format!("## {}", inline(&words.label(turn.speaker))));
        sections.extend(turn.blocks.iter().map(|block| section(block, words)));
    }
    sections.join("\n\n") + "\n"
}

fn section(block: &Block, words: &dyn Words) -> String {
    match block {
        Block::Plain(text) if has_html(text) => fenced("text", text),
        Block::Plain(text) => closed(text),
        Block::Markdown(text) => closed(text),
        Block::Thoughts(text) => {
            let thoughts = format!("**{}**\n\n{}", inline(&words.label(Label::Thoughts)), closed(text));
            let lines = thoughts.lines().flat_map(|line| line.split('\r'));
            let quoted = lines.map(|line| if line.is_empty() { ">".into() } else { format!("> {line}") });
            quoted.collect::<Vec<_>>().join("\n")
        }
        Block::Verbatim { label, name, text } => {
            let language = match label {
                Label::ToolCall => "json",
                Label::Change => "diff",
                _ => "text",
            };
            format!("**{}:** {}\n\n{}", inline(&words.label(*label)), inline(name), fenced(language, text))
        }
        Block::Picture { name, .. } => format!("**{}:** {}", inline(&words.label(Label::Attachment)), inline(name)),
        Block::Remark(text) => format!("*{}*", inline(text)),
    }
}

/// Ends the block that `text` leaves open, if any: the one that would swallow a heading after it.
fn closed(text: &str) -> String {
    let text = text.trim_end();
    let arena = Arena::new();
    let root = parse_document(&arena, &format!("{text}\n\n# next"), &markdown_with_math());
    let Some(last) = root.last_child() else { return text.into() };
    match &last.data().value {
        NodeValue::Heading(_) => text.into(),
        NodeValue::CodeBlock(code) => {
            format!("{text}\n{}", char::from(code.fence_char).to_string().repeat(code.fence_length))
        }
        NodeValue::MathBlock(math) => format!("{text}\n{}", if math.latex { r"\]" } else { "$$" }),
        // Closing a comment or a script would hide the rest of the message.
        _ => fenced("text", text),
    }
}

fn has_html(text: &str) -> bool {
    let arena = Arena::new();
    let mut nodes = parse_document(&arena, text, &markdown_with_math()).descendants();
    nodes.any(|node| matches!(node.data().value, NodeValue::HtmlBlock(_) | NodeValue::HtmlInline(_)))
}

/// On one line, with no markup. comrak's own escaping also takes every full stop and hyphen, which is hard to read.
fn inline(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.trim().chars() {
        if r"\`*_[]<&#~$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}
