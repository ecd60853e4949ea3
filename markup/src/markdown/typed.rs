//! What a person has typed. Only code is marked up, since a star or a `#` in a message is seldom meant as Markdown.

use super::output::Output;
use super::{Block, Gap, Kind, Rich, Style, line};

const LONGEST_LANGUAGE: usize = 32;

pub(crate) fn read(text: &str, blocks: &mut Vec<Block>) {
    let mut output = Output { blocks, containers: Vec::new(), run: None };
    let (mut lines, mut prose) = (text.split('\n'), Vec::new());
    while let Some(line) = lines.next() {
        let Some((ticks, language)) = fence(line) else {
            prose.push(line);
            continue;
        };
        add_prose(&mut output, &std::mem::take(&mut prose));
        let code = lines.by_ref().take_while(|line| !matches!(fence(line), Some((closing, "")) if closing >= ticks));
        let language = Some(language.into()).filter(|_| !language.is_empty());
        output.monospace(Gap::Paragraph, &Vec::from_iter(code).join("\n"), language.as_ref());
    }
    add_prose(&mut output, &prose);
}

/// The number of its backticks, and its language. Any other words after them would get lost, so that is no fence.
fn fence(line: &str) -> Option<(usize, &str)> {
    let line = line.trim();
    let language = line.trim_start_matches('`');
    let (ticks, language) = (line.len() - language.len(), language.trim_start());
    let is_name =
        language.len() <= LONGEST_LANGUAGE && language.chars().all(|c| c.is_alphanumeric() || "+#.-_".contains(c));
    (ticks >= 3 && is_name).then_some((ticks, language))
}

fn add_prose(output: &mut Output<'_>, lines: &[&str]) {
    let text = lines.join("\n");
    let mut rich = Rich::default();
    for line in text.trim_matches('\n').split_inclusive('\n') {
        add_line(&mut rich, line);
    }
    if !text.trim().is_empty() {
        output.text(Gap::Paragraph, &rich, Kind::Paragraph);
    }
}

fn add_line(rich: &mut Rich, mut rest: &str) {
    // Some keyboards make a backtick of the apostrophe in "it`s".
    let opens = |text: &str, at: usize| !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '`');
    while let Some((start, _)) = rest.match_indices('`').find(|(at, _)| opens(rest, *at))
        && let Some(length) = line::code_span(&rest[start..])
    {
        let ticks = line::run(&rest[start..]);
        rich.push(&rest[..start], &Style::default());
        rich.push(&rest[start + ticks..start + length - ticks], &Style { code: true, ..Style::default() });
        rest = &rest[start + length..];
    }
    rich.push(rest, &Style::default());
}
