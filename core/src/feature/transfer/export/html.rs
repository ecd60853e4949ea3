//! One page that needs nothing else. Whatever the chat says, opening it runs no script and makes no request.

use std::fmt::{self, Display, Formatter, Write};

use comrak::html::{self, ChildRendering, Context};
use comrak::nodes::NodeValue;
use comrak::{Arena, Node};
use jiff::tz::TimeZone;

use super::transcript::{Block, Turn};
use super::{Label, Words};
use crate::chat::Chat;
use waggle_markup::markdown_with_math;

const STYLE: &str = include_str!("page.css");
/// A second line of defence, behind the escaping.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

pub(crate) fn document(chat: &Chat, turns: &[Turn], words: &dyn Words) -> String {
    let (language, title) = (escaped(words.language()), escaped(&chat.title));
    let day = TimeZone::system().to_datetime(chat.created).date();
    let sections = fmt::from_fn(|f| turns.iter().try_for_each(|turn| section(f, turn, words)));
    format!(
        r#"<!DOCTYPE html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<header><h1>{title}</h1><time>{day}</time></header>
<main>
{sections}</main>
</body>
</html>
"#
    )
}

fn section(f: &mut Formatter, turn: &Turn, words: &dyn Words) -> fmt::Result {
    let label = |label| escaped(words.label(label));
    let class = if turn.speaker == Label::You { "you" } else { "assistant" };
    writeln!(f, "<section class=\"{class}\">\n<h2>{}</h2>", label(turn.speaker))?;
    for block in &turn.blocks {
        match block {
            Block::Plain(text) => writeln!(f, r#"<div class="plain">{}</div>"#, escaped(text)),
            Block::Markdown(text) => writeln!(f, "{}", prose(text)),
            Block::Thoughts(text) => {
                writeln!(f, "<details><summary>{}</summary>{}</details>", label(Label::Thoughts), prose(text))
            }
            Block::Verbatim { label: kind, name, text } => {
                let (kind, name, text) = (label(*kind), escaped(name), escaped(text));
                writeln!(f, "<details><summary>{kind} <code>{name}</code></summary><pre>\n{text}</pre></details>")
            }
            Block::Picture { name, address: Some(address) } => {
                let name = escaped(name);
                writeln!(f, r#"<figure><img src="{address}" alt=""><figcaption>{name}</figcaption></figure>"#)
            }
            Block::Picture { name: text, address: None } | Block::Remark(text) => {
                writeln!(f, r#"<p class="remark">{}</p>"#, escaped(text))
            }
        }?;
    }
    writeln!(f, "</section>")
}

fn escaped(text: impl AsRef<str>) -> impl Display {
    fmt::from_fn(move |f| html::escape(f, text.as_ref()))
}

fn prose(markdown: &str) -> impl Display {
    fmt::from_fn(move |f| {
        let (arena, mut options) = (Arena::new(), markdown_with_math());
        options.render.escape = true;
        let root = waggle_markup::parse(&arena, markdown, &options);
        waggle_markup::remove_language_tags(root);
        f.write_str(r#"<div class="prose">"#)?;
        html::format_document_with_formatter(root, &options, f, &Default::default(), inert_node, OpenLinks(0))?;
        f.write_str("</div>")
    })
}

/// A picture can stand inside a link, but a link cannot.
struct OpenLinks(usize);

fn inert_node(out: &mut Context<OpenLinks>, node: Node<'_>, entering: bool) -> Result<ChildRendering, fmt::Error> {
    match &node.data().value {
        NodeValue::Link(link) | NodeValue::Image(link) => anchor(out, node, &link.url, entering)?,
        NodeValue::HtmlBlock(block) if entering => writeln!(out, "<pre>{}</pre>", escaped(&block.literal))?,
        NodeValue::HtmlInline(tag) if entering && is_line_break(tag) => out.write_str("<br>")?,
        _ => return html::format_node_default(out, node, entering),
    }
    Ok(ChildRendering::HTML)
}

fn anchor(out: &mut Context<OpenLinks>, node: Node<'_>, address: &str, entering: bool) -> fmt::Result {
    let safe = url::Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"));
    if let Some(url) = safe {
        let before = out.user.0;
        out.user.0 = if entering { before + 1 } else { before - 1 };
        match (before, out.user.0) {
            (0, 1) => write!(out, r#"<a href="{}" rel="noreferrer">"#, escaped(url))?,
            (1, 0) => out.write_str("</a>")?,
            _ => {}
        }
    }
    if entering && node.first_child().is_none() { out.escape(address) } else { Ok(()) }
}

fn is_line_break(tag: &str) -> bool {
    tag.trim_end_matches(['>', '/', ' ']).eq_ignore_ascii_case("<br")
}
