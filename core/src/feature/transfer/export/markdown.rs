//! Messages go in as they were written, but none may run on into the next.

use comrak::nodes::NodeValue;
use comrak::{Arena, parse_document};

use super::transcript::{Block, Turn};
use super::{Label, Words};
use waggle_markup::{fenced, literal};

pub(crate) fn document(title: &str, turns: &[Turn], words: &dyn Words) -> String {
    let mut sections = vec![format!("# {}", literal(title))];
    for turn in turns {
        sections.push(format!("## {}", literal(&words.label(turn.speaker))));
        sections.extend(turn.blocks.iter().map(|block| section(block, words)));
    }
    sections.join("\n\n") + "\n"
}

fn section(block: &Block, words: &dyn Words) -> String {
    match block {
        Block::Plain(text) if has_html(text) => fenced("text", text),
        Block::Plain(text) => closed(text),
        Block::Markdown { text, .. } => closed(text),
        Block::Thoughts(text) => {
            let thoughts = format!("**{}**\n\n{}", literal(&words.label(Label::Thoughts)), closed(text));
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
            format!("**{}:** {}\n\n{}", literal(&words.label(*label)), literal(name), fenced(language, text))
        }
        Block::Picture { name, .. } => format!("**{}:** {}", literal(&words.label(Label::Attachment)), literal(name)),
        Block::Remark(text) => format!("*{}*", literal(text)),
    }
}

/// Ends the block that `text` leaves open, if any: the one that would swallow a heading after it.
fn closed(text: &str) -> String {
    let text = text.trim_end();
    let arena = Arena::new();
    let root = parse_document(&arena, &format!("{text}\n\n# next"), &as_others_read());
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
    let mut nodes = parse_document(&arena, text, &as_others_read()).descendants();
    nodes.any(|node| matches!(node.data().value, NodeValue::HtmlBlock(_) | NodeValue::HtmlInline(_)))
}

/// The file is for other programs, which take HTML and formulas as blocks that must be closed.
fn as_others_read() -> comrak::Options<'static> {
    let mut options = comrak::Options::default();
    options.extension.math_dollars = true;
    options.extension.math_dollars_block = true;
    options.extension.math_latex = true;
    options.extension.math_latex_block = true;
    options
}
