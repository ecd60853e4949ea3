//! Hides from comrak what it would misread: formulas, drawings, a single `~`, the stars of a product, `__init__`, a
//! link's path with spaces, the [marks](Mark) that it does not know, and HTML at the start of a line.
//!
//! Each is swapped for a numbered placeholder, line by line, so the text keeps its line numbers and its quote and
//! list prefixes. Nothing here needs to know where code is: a placeholder that lands in code is swapped back.

mod drawing;
mod mark;

pub(crate) use mark::Mark;

use std::cell::Cell;
use std::iter;
use std::ops::Range;

use super::Flow;
use super::line::{self, Line};
use super::math::{self, Found};

/// Stands on both sides of a placeholder's number. To the rules of emphasis it is punctuation, as `$` is.
pub(crate) const SEAL: char = '\u{fffc}';
/// A placeholder that is text to comrak and shows as nothing.
pub(crate) const NOTHING: &str = "\u{fffc}\u{fffc}";

/// What a stretch of masked text stands for in prose.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Part<'a> {
    Text(&'a str),
    InlineFormula(&'a str),
    Formula(&'a str),
    /// Whole lines, with their prefixes.
    Drawing(&'a str),
    /// With its source.
    Mark(&'a Mark, &'a str),
}

/// What the placeholders stand for.
#[derive(Default)]
pub(crate) struct Masks<'a> {
    masks: Vec<Mask<'a>>,
    /// The formulas and drawings, as ranges of the unmasked text.
    wholes: Vec<Range<usize>>,
}

struct Mask<'a> {
    source: &'a str,
    role: Role,
    /// Markdown that is put before the placeholder, to give its line a place among the blocks.
    lead: &'static str,
    is_shown: Cell<bool>,
}

enum Role {
    Text,
    InlineFormula(String),
    Formula(String),
    Drawing(String),
    Mark(Mark),
    /// The start of something whose end has not arrived.
    Held,
    /// A later line of what the mask with this number holds whole.
    RestOf(usize),
}

impl<'a> Masks<'a> {
    /// Returns the masked text too.
    pub(crate) fn new(source: &'a str, flow: Flow) -> (String, Self) {
        let mut masker = Masker { source, flow, copied: 0, text: String::new(), masks: Self::default() };
        let mut at = 0;
        while at < source.len() {
            at = masker.line(at) + 1;
        }
        masker.copy_to(source.len());
        (masker.text, masker.masks)
    }

    /// The start of the formula or drawing that a cut at `offset` would go through.
    pub(crate) fn start_of_whole(&self, offset: usize) -> Option<usize> {
        self.wholes.iter().find(|whole| whole.start < offset && offset <= whole.end).map(|whole| whole.start)
    }

    /// Reads masked text as prose.
    pub(crate) fn parts<'t>(&'t self, text: &'t str) -> impl Iterator<Item = Part<'t>> {
        self.split(text).flat_map(|(plain, mask)| {
            let part = mask.and_then(|mask| {
                mask.is_shown.set(true);
                match &mask.role {
                    Role::Text | Role::RestOf(_) => Some(Part::Text(self.source(mask))),
                    Role::InlineFormula(latex) => Some(Part::InlineFormula(latex)),
                    Role::Formula(latex) => Some(Part::Formula(latex)),
                    Role::Drawing(text) => Some(Part::Drawing(text)),
                    Role::Held | Role::Mark(Mark::Unfinished) => None,
                    Role::Mark(mark) => Some(Part::Mark(mark, mask.source)),
                }
            });
            iter::once(Part::Text(plain)).chain(part)
        })
    }

    pub(crate) fn defines_note(&self, label: &str) -> bool {
        self.masks.iter().any(|mask| matches!(&mask.role, Role::Mark(Mark::NoteDefinition(own)) if own == label))
    }

    /// Gives back what was written.
    pub(crate) fn restore(&self, text: &str) -> String {
        self.split(text).flat_map(|(plain, mask)| [plain, mask.map_or("", |mask| self.source(mask))]).collect()
    }

    fn source(&self, mask: &Mask<'a>) -> &'a str {
        match mask.role {
            Role::RestOf(first) if self.masks[first].is_shown.get() => "",
            _ => mask.source,
        }
    }

    /// Stretches of plain text, each with the mask that follows it.
    fn split<'t>(&'t self, text: &'t str) -> impl Iterator<Item = (&'t str, Option<&'t Mask<'a>>)> {
        let mut rest = Some(text);
        iter::from_fn(move || {
            let text = rest.take()?;
            let Some((plain, after)) = text.split_once(SEAL) else { return Some((text, None)) };
            // A character reference can name a seal that has no twin.
            let sealed = after.split_once(SEAL).filter(|(number, _)| number.bytes().all(|byte| byte.is_ascii_digit()));
            rest = Some(sealed.map_or(after, |(_, after)| after));
            let mask = sealed.and_then(|(number, _)| self.masks.get(number.parse::<usize>().ok()?));
            Some((mask.and_then(|mask| plain.strip_suffix(mask.lead)).unwrap_or(plain), mask))
        })
    }
}

struct Masker<'a> {
    source: &'a str,
    flow: Flow,
    /// How much of the source is in `text`.
    copied: usize,
    text: String,
    masks: Masks<'a>,
}

impl Masker<'_> {
    /// Masks the line at `start`, and the later lines of anything that begins in it. Returns where the last one ends.
    fn line(&mut self, start: usize) -> usize {
        let rest = &self.source[start..];
        let line = Line::first(rest);
        let content = start + line.prefix.len()..start + line.text.len();

        if let Some(end) = self.drawing(start) {
            return end;
        }
        if starts_sparse_table(line, rest) {
            self.hide(content.clone(), Role::Text);
            return content.end;
        }
        if let Some((mark, len)) = mark::at_start(line, &self.source[content.start..], self.flow) {
            let end = self.first_mark(mark, content.start..content.start + len, line);
            return self.inlines(line, end);
        }
        // A block of HTML would swallow the Markdown in it; inline HTML does not.
        if line.content.starts_with('<') {
            self.copy_to(content.start);
            self.text.push_str(NOTHING);
        }
        self.inlines(line, content.start)
    }

    fn first_mark(&mut self, mark: Mark, range: Range<usize>, line: Line) -> usize {
        match mark {
            // As a list item, a footnote takes in the paragraphs that are indented under it.
            Mark::NoteDefinition(_) => self.hide_after("-   ", range, Role::Mark(mark)),
            // As a heading, it ends the list or the table above it.
            Mark::DetailsEnd if range.len() == line.content.trim_end().len() => {
                self.hide_after("# ", range, Role::Mark(mark))
            }
            _ => self.hide_lines(self.contents(range, line), Role::Mark(mark)),
        }
    }

    /// The lines of something that begins in `line`, without the marks of the quotes that it is in.
    fn contents(&self, range: Range<usize>, line: Line) -> Vec<Range<usize>> {
        let mut contents = Vec::new();
        let mut next = range.start;
        for text in self.source[range.clone()].split('\n') {
            let content = if next == range.start { text } else { math::unquote(text, line.quotes()) };
            contents.push(next + text.len() - content.len()..next + text.len());
            next += text.len() + 1;
        }
        contents
    }

    fn drawing(&mut self, start: usize) -> Option<usize> {
        let lines = drawing::lines(&self.source[start..]);
        let len = lines.iter().map(|line| line.text.len() + 1).sum::<usize>().checked_sub(1)?;
        let mut next = start;
        let contents = lines.iter().map(|line| {
            let content = next + line.prefix.len()..next + line.text.len();
            next = content.end + 1;
            content
        });
        Some(self.hide_lines(contents, Role::Drawing(self.source[start..start + len].to_owned())))
    }

    fn inlines(&mut self, line: Line, mut at: usize) -> usize {
        let source = self.source;
        let mut code_end = 0;
        while let Some(&byte) = source.as_bytes().get(at).filter(|&&byte| byte != b'\n') {
            at = match byte {
                b'$' | b'\\' => self.formula(line, at),
                b'~' => self.tildes(at),
                b'*' => self.stars(at),
                b'_' if let Some(len) = special_name(&source[at..]) => self.hide(at..at + len, Role::Text),
                b']' if let Some(len) = path_with_spaces(&source[at..]) => self.hide(at + 2..at + 2 + len, Role::Text),
                b'[' | b'<' if let Some((mark, len)) = mark::inside_line(&source[at..]) => {
                    self.hide(at..at + len, Role::Mark(mark))
                }
                b'`' if line.is_row() && at >= code_end => {
                    let rest = Line::first(&source[at..]).text;
                    code_end = at + line::code_span(rest).unwrap_or(0);
                    at + line::run(rest)
                }
                // GitHub wants this pipe escaped, but models seldom do that.
                b'|' if at < code_end => self.hide(at..at + 1, Role::Text),
                _ => at + 1,
            };
        }
        at
    }

    fn tildes(&mut self, at: usize) -> usize {
        match line::run(&self.source[at..]) {
            1 if self.flow == Flow::Open && at + 1 == self.source.len() => self.hide(at..at + 1, Role::Held),
            1 => self.hide(at..at + 1, Role::Text),
            run => at + run,
        }
    }

    fn stars(&mut self, at: usize) -> usize {
        let (source, end) = (self.source, at + line::run(&self.source[at..]));
        if is_product(&source[..at], &source[at..end], &source[end..]) {
            self.hide(at..end, Role::Text);
        }
        end
    }

    fn formula(&mut self, line: Line, at: usize) -> usize {
        let (before, rest) = self.source.split_at(at);
        let Some(Found { len, kind }) = math::find(before, rest, line, self.flow) else {
            return at + math::skip(rest);
        };

        let contents = self.contents(at..at + len, line);
        let latex = |delimiter: usize| {
            let whole = contents.iter().map(|range| &self.source[range.clone()]).collect::<Vec<_>>().join("\n");
            whole[delimiter..whole.len() - delimiter].trim().to_owned()
        };
        let role = match kind {
            math::Kind::Dollars => Role::InlineFormula(latex(1)),
            math::Kind::Parentheses => Role::InlineFormula(latex(2)),
            math::Kind::Display => Role::Formula(latex(2)),
            math::Kind::Environment => Role::Formula(latex(0)),
            math::Kind::Unfinished => Role::Held,
        };
        self.hide_lines(contents, role)
    }

    /// Hides one thing that may take several lines. Returns where it ends.
    fn hide_lines(&mut self, contents: impl IntoIterator<Item = Range<usize>>, role: Role) -> usize {
        let first = self.masks.masks.len();
        let mut role = Some(role);
        let mut whole: Option<Range<usize>> = None;
        for content in contents {
            whole = Some(whole.map_or(content.start, |whole| whole.start)..content.end);
            if !content.is_empty() {
                self.hide(content, role.take().unwrap_or(Role::RestOf(first)));
            }
        }
        self.masks.wholes.extend(whole.clone());
        whole.map_or(self.copied, |whole| whole.end)
    }

    /// Returns the end of `range`.
    fn hide(&mut self, range: Range<usize>, role: Role) -> usize {
        self.hide_after("", range, role)
    }

    fn hide_after(&mut self, lead: &'static str, range: Range<usize>, role: Role) -> usize {
        self.copy_to(range.start);
        self.text.push_str(lead);
        self.text.push(SEAL);
        self.text.push_str(&self.masks.masks.len().to_string());
        self.text.push(SEAL);
        self.copied = range.end;
        self.masks.masks.push(Mask { source: &self.source[range], role, lead, is_shown: Cell::new(false) });
        self.copied
    }

    fn copy_to(&mut self, end: usize) {
        self.text.push_str(&self.source[self.copied..end]);
        self.copied = end;
    }
}

/// Whether `line` would make a table with more cells than bytes. Short rows are padded, so that is a way to fill the
/// memory with little text.
fn starts_sparse_table(line: Line, rest: &str) -> bool {
    const HARMLESS_COLUMNS: usize = 4;
    let columns = if line.is_ruling() { line.cells().count().saturating_sub(1) } else { 0 };
    columns > HARMLESS_COLUMNS && {
        let rows = rest.split('\n').take_while(|row| !Line::first(row).is_blank());
        let (cells, bytes) = rows.fold((0, 0), |(cells, bytes), row| (cells + columns, bytes + row.len() + 1));
        cells > bytes
    }
}

/// Whether the stars between these two texts are arithmetic, as in `6*7` or `2*(x+1)`, and so no emphasis.
fn is_product(before: &str, stars: &str, after: &str) -> bool {
    let (Some(left), Some(right)) = (before.bytes().next_back(), after.bytes().next()) else { return false };
    match (stars, left, right) {
        ("*" | "**", b'0'..=b'9', b'0'..=b'9') | ("*", b')', b'(') => true,
        ("*", b'0'..=b'9', other) => other.is_ascii_alphabetic() || other == b'(',
        ("*", other, b'0'..=b'9') => other.is_ascii_alphabetic() || other == b')',
        _ => false,
    }
}

/// The length of a name such as Python's `__init__`. Models write bold with stars.
fn special_name(text: &str) -> Option<usize> {
    let name = text.strip_prefix("__")?;
    let length = name.bytes().take_while(u8::is_ascii_lowercase).count();
    (length > 0 && name[length..].starts_with("__")).then_some(length + 4)
}

/// The length of the path in `](my plan.txt)`, which the standard wants in angle brackets.
fn path_with_spaces(text: &str) -> Option<usize> {
    let inside = text.strip_prefix("](")?;
    let path = &inside[..inside.find(['(', ')', '[', '<', '"', '`', '|', '\n'])?];
    let ending = path.rsplit_once('.')?.1;
    let is_file = (2..=5).contains(&ending.len()) && ending.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (is_file && path.contains(' ') && !path.starts_with(' ') && inside[path.len()..].starts_with(')'))
        .then_some(path.len())
}
