//! Keeps half-arrived syntax from showing as raw marks: it is completed, or held back.

use comrak::Node;
use comrak::nodes::NodeValue;

use super::line::{self, Line};
use super::mask::NOTHING;
use super::tree;

/// A `[` with no `]` within this many bytes starts no link.
const LONGEST_LINK_TEXT: usize = 160;
const LONGEST_TAG: usize = r#"span lang="pt-BR">"#.len();

/// `text` without its last line, while that could still turn into a fence, rule, underline, marker or the like.
pub(crate) fn decided_lines(text: &str) -> &str {
    let start = line::start(text, text.len());
    let line = Line::first(&text[start..]);
    let content = line.content;
    let is_undecided = line.is_fence()
        || content.chars().all(|c| "-=#*_+`~|:\\".contains(c) || c.is_whitespace() || tree::is_box_drawing(c))
        || content.len() < 10 && content.trim_end_matches(['.', ')']).bytes().all(|byte| byte.is_ascii_digit())
        || line.starts_item() && ["[ ] ", "[x] ", "[X] "].iter().any(|task| task.starts_with(content));
    if is_undecided { &text[..start] } else { text }
}

/// Masked `text` with the inline marks of its last block, `leaf`, completed. `None` if there is nothing to do.
pub(crate) fn complete(text: &str, leaf: Node) -> Option<String> {
    let last = Line::last(text);
    let end = text.strip_suffix('\n').unwrap_or(text).len();
    let last_content = end - last.content.len();
    let leaf = leaf.data();
    let start = match leaf.value {
        NodeValue::Paragraph if last.is_blank() => return None,
        // A table's header is a paragraph until its delimiter row is there.
        NodeValue::Paragraph if last.is_row() => return Some(format!("{}{NOTHING}", &text[..last_content])),
        NodeValue::Paragraph => line::offset(text, leaf.sourcepos.start.line),
        NodeValue::Heading(_) if !text.ends_with('\n') => last_content,
        NodeValue::Table(_) if !text.ends_with('\n') => last_content + last.cells().last()?,
        _ => return None,
    };

    let Unfinished { held, open } = Unfinished::of(&text[start..]);
    if held.is_none() && open.is_empty() {
        return None;
    }
    let shown = &text[..held.map_or(end, |held| end.min(start + held))];
    let closers: String = open.iter().rev().map(|&(_, mark)| mark).collect();
    // The placeholder lets a mark close after a space, and keeps a line of which little is left from changing its kind.
    Some(format!("{shown}{NOTHING}{closers}"))
}

/// The inline syntax that is not complete at the end of a text.
pub(crate) struct Unfinished<'a> {
    /// From here on, nothing can be shown yet.
    pub held: Option<usize>,
    /// The marks that await their twins, with their offsets.
    pub open: Vec<(usize, &'a str)>,
}

impl<'a> Unfinished<'a> {
    pub(crate) fn of(text: &'a str) -> Self {
        let mut this = Self { held: None, open: Vec::new() };
        let mut at = 0;
        while this.held.is_none()
            && let Some(distance) = text[at..].find(['\\', '`', '*', '_', '~', '[', '!', '<', '&'])
        {
            at += distance;
            at += this.mark(text, at);
        }
        this
    }

    /// Returns how many bytes the mark at `at` takes.
    fn mark(&mut self, text: &'a str, at: usize) -> usize {
        let (before, rest) = text.split_at(at);
        let (mark, after) = rest.split_at(1);
        let is_held = match mark {
            "\\" if after.starts_with(|c: char| c.is_ascii_punctuation()) => return 2,
            "`" => return line::code_span(rest).unwrap_or_else(|| self.code(rest, at)),
            "*" | "_" | "~" => return self.emphasis(before, rest),
            "[" => is_unfinished_link(rest),
            "!" if after.is_empty() => !before.ends_with(|c: char| !c.is_whitespace()),
            "!" => after.starts_with('[') && is_unfinished_link(after),
            "<" if after.starts_with("span ") => after.len() < LONGEST_TAG && !after.contains('>'),
            "<" => "br /".starts_with(after) || !after.contains(|c: char| c == '>' || c == '<' || c.is_whitespace()),
            "&" => after.len() < 10 && after.chars().all(|c| c.is_ascii_alphanumeric() || c == '#'),
            _ => after.is_empty(),
        };
        self.held = is_held.then_some(at);
        1
    }

    fn code(&mut self, rest: &'a str, at: usize) -> usize {
        let arrived = rest.trim_end_matches('`');
        if !arrived.is_empty() {
            self.open.push((at, &rest[..line::run(rest)]));
        }
        self.held = Some(at + arrived.len());
        rest.len()
    }

    fn emphasis(&mut self, before: &str, rest: &'a str) -> usize {
        let (run, after) = rest.split_at(line::run(rest));
        if after.is_empty() {
            // Whatever it closes is closed for it.
            self.held = Some(before.len());
            return run.len();
        }

        let follows_word = before.ends_with(|c: char| c.is_ascii_alphanumeric());
        let is_in_word = run.starts_with('_') && follows_word && after.starts_with(char::is_alphanumeric);
        let mut left = run;
        if before.ends_with(|c: char| !c.is_whitespace()) && !is_in_word {
            while let Some((at, mark)) = self.open.pop_if(|(_, mark)| left.starts_with(&mark[..1])) {
                let closed = mark.len().min(left.len());
                left = &left[closed..];
                if closed < mark.len() {
                    self.open.push((at, &mark[closed..]));
                }
            }
        }
        // Neither `2*3`, `snake_case` nor `*.rs` starts emphasis.
        let opens = !after.starts_with(char::is_whitespace)
            && match run {
                "**" | "***" | "~~" => true,
                "*" | "_" | "__" | "___" => !follows_word && !after.starts_with(['.', ',', ')', '/']),
                _ => false,
            };
        if opens && left == run {
            self.open.push((before.len(), run));
        }
        run.len()
    }
}

/// Whether `text`, which starts with `[`, may be a link whose end has not arrived.
fn is_unfinished_link(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(LONGEST_LINK_TEXT)];
    let is_unfinished = match bracketed_len(head, b'[', b']').map(|len| &text[len..]) {
        None => head.len() == text.len(),
        Some(after) if after.starts_with('(') => bracketed_len(after, b'(', b')').is_none(),
        Some(after) => after.is_empty(),
    };
    is_unfinished && !text.contains('\n')
}

fn bracketed_len(text: &str, opener: u8, closer: u8) -> Option<usize> {
    let mut open = 0;
    let end = text.bytes().position(|byte| {
        open += i32::from(byte == opener) - i32::from(byte == closer);
        open == 0
    });
    end.map(|end| end + 1)
}
