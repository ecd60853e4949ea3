//! One page that needs nothing else. Whatever the chat says, opening it runs no script and makes no request.

use std::{io, thread};

use jiff::tz::TimeZone;
use waggle_markup::markdown::Syntax;
use waggle_markup::markdown::html::escaped;
use waggle_markup::typeset;

use super::prose::Prose;
use super::transcript::{Block, Turn};
use super::{Label, Words};
use crate::chat::Chat;

const STYLE: &str = include_str!("page.css");
/// A second line of defence, behind the escaping.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

pub(crate) fn document(chat: &Chat, turns: &[Turn], words: &dyn Words) -> io::Result<String> {
    thread::scope(|scope| {
        let writing =
            thread::Builder::new().stack_size(typeset::STACK).spawn_scoped(scope, || page(chat, turns, words));
        Ok(writing?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

fn page(chat: &Chat, turns: &[Turn], words: &dyn Words) -> String {
    let (language, title) = (escaped(words.language()), escaped(&chat.title));
    let day = TimeZone::system().to_datetime(chat.created).date();
    let prose = Prose::new(turns, words);
    let sections: String = turns.iter().map(|turn| section(turn, &prose, words)).collect();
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

fn section(turn: &Turn, prose: &Prose, words: &dyn Words) -> String {
    // From the end, since a picture is left out at its call if a later text places it.
    let mut blocks = Vec::from_iter(turn.blocks.iter().rev().map(|block| part(block, prose, words) + "\n"));
    blocks.reverse();
    let class = if turn.speaker == Label::You { "you" } else { "assistant" };
    let speaker = escaped(&words.label(turn.speaker));
    format!("<section class=\"{class}\">\n<h2>{speaker}</h2>\n{}</section>\n", blocks.concat())
}

fn part(block: &Block, prose: &Prose, words: &dyn Words) -> String {
    let label = |label| escaped(&words.label(label));
    let markdown = |text, arts| format!(r#"<div class="prose">{}</div>"#, prose.html(Syntax::Illustrated(arts), text));
    match block {
        Block::Plain(text) => format!(r#"<div class="plain">{}</div>"#, prose.html(Syntax::Typed, text)),
        Block::Markdown { text, arts } => markdown(text, *arts),
        Block::Thoughts(text) => {
            format!("<details><summary>{}</summary>{}</details>", label(Label::Thoughts), markdown(text, 0))
        }
        Block::Verbatim { label: kind, name, text } => {
            let (kind, name, text) = (label(*kind), escaped(name), escaped(text));
            format!("<details><summary>{kind} <code>{name}</code></summary><pre>\n{text}</pre></details>")
        }
        Block::Picture { number: Some(number), .. } if prose.is_placed(*number) => String::new(),
        Block::Picture { name, address: Some(address), .. } => {
            format!(r#"<figure><img src="{address}" alt=""><figcaption>{}</figcaption></figure>"#, escaped(name))
        }
        Block::Picture { name: text, address: None, .. } | Block::Remark(text) => {
            format!(r#"<p class="remark">{}</p>"#, escaped(text))
        }
    }
}
