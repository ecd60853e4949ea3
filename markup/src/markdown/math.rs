//! Tells formulas from prices, shell variables and escaped brackets.

mod symbols;
mod unicode;

pub(crate) use unicode::{Script, in_line};

use super::Flow;
use super::line::{self, Line};

/// Common in maths and rare in prose.
const SIGNS: [char; 7] = ['\\', '^', '_', '=', '+', '<', '{'];

/// LaTeX sets these as formulas with no dollars around them.
const ENVIRONMENTS: [&str; 6] = ["equation", "align", "alignat", "gather", "multline", "eqnarray"];

/// A formula, with its delimiters.
pub(crate) struct Found {
    pub len: usize,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// `$…$`
    Dollars,
    /// `\(…\)`
    Parentheses,
    /// `$$…$$` or `\[…\]`
    Display,
    /// `\begin{align}…\end{align}`
    Environment,
    /// It runs to the end of a text that is still arriving.
    Unfinished,
}

/// The formula that starts `text`, which stands in `line` after `before`.
pub(crate) fn find(before: &str, text: &str, line: Line, flow: Flow) -> Option<Found> {
    if let Some(found) = environment(text, flow) {
        return Some(found);
    }
    let follows_word = before.ends_with(|c: char| c.is_ascii_alphanumeric());
    let (opener, closer, kind) = match text.as_bytes() {
        [b'\\', b'(', ..] => ("\\(", "\\)", Kind::Parentheses),
        [b'\\', b'[', ..] if !follows_word && !before.ends_with('#') => ("\\[", "\\]", Kind::Display),
        [b'$', b'$', b'$', ..] => return None,
        [b'$', b'$', ..] => ("$$", "$$", Kind::Display),
        [b'$', b'_' | b'^' | b'\\', ..] => ("$", "$", Kind::Dollars),
        [b'$', ..] if !follows_word => ("$", "$", Kind::Dollars),
        _ => return None,
    };
    let starts_line = std::ptr::eq(text.as_ptr(), line.content.as_ptr());
    let reach = match kind {
        Kind::Dollars => Reach::Line,
        _ if line.is_row() => Reach::Line,
        Kind::Display if starts_line && line.content.trim_end() == opener => Reach::Paragraphs,
        _ => Reach::Paragraph,
    };

    let inside = &text[opener.len()..];
    let (body, after) = inside.split_at(body_len(inside, opener, closer, reach)?);
    let unfinished = Found { len: text.len(), kind: Kind::Unfinished };
    let crosses_cells = line.is_row() && body.contains(" | ");
    let Some(after) = after.strip_prefix(closer) else {
        let is_prose = match kind {
            Kind::Dollars => {
                body.split(SIGNS).next().and_then(|head| head.split_once(' ')).is_some_and(|(_, rest)| is_words(rest))
            }
            Kind::Display => !starts_line && is_words(body) && body.trim().contains(' '),
            _ => false,
        };
        return (flow == Flow::Open && !is_prose && !crosses_cells).then_some(unfinished);
    };

    let is_formula = match kind {
        // `$5-$` may yet become a range of prices.
        Kind::Dollars if flow == Flow::Open && after.is_empty() && !takes_suffix(body) => return Some(unfinished),
        Kind::Dollars => is_inline(body, after),
        Kind::Display if starts_line && Line::first(after).text.trim().is_empty() => true,
        Kind::Display => !(is_words(body) || after.starts_with('$') || opener == "\\[" && is_citation(body)),
        _ => true,
    };
    (is_formula && !crosses_cells && !body.trim().is_empty()).then_some(Found { len: text.len() - after.len(), kind })
}

fn environment(text: &str, flow: Flow) -> Option<Found> {
    let (name, _) = Line::first(text.strip_prefix("\\begin{")?).text.split_once('}')?;
    if !ENVIRONMENTS.contains(&name.trim_end_matches('*')) {
        return None;
    }
    let (opener, closer) = (format!("\\begin{{{name}}}"), format!("\\end{{{name}}}"));
    let end = opener.len() + body_len(&text[opener.len()..], &opener, &closer, Reach::Paragraph)?;
    if text[end..].starts_with(&closer) {
        return Some(Found { len: end + closer.len(), kind: Kind::Environment });
    }
    (flow == Flow::Open).then_some(Found { len: text.len(), kind: Kind::Unfinished })
}

/// How much of `text` to pass over when its first `$` or `\` starts no formula.
pub(crate) fn skip(text: &str) -> usize {
    match text.as_bytes() {
        [b'\\', escaped, ..] if escaped.is_ascii_punctuation() => 2,
        [b'$', ..] => line::run(text),
        _ => 1,
    }
}

/// A later line of a formula, without its indentation and the marks of the quotes that the formula is in.
pub(crate) fn unquote(line: &str, quotes: usize) -> &str {
    let blank = [' ', '\t'];
    (0..quotes).fold(line.trim_start_matches(blank), |rest, _| {
        rest.strip_prefix('>').map_or(rest, |rest| rest.trim_start_matches(blank))
    })
}

/// How far off the closing delimiter may be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Line,
    Paragraph,
    Paragraphs,
}

/// The length of `text` up to `closer`, or all of it. `None` if something that no formula holds comes first.
fn body_len(text: &str, opener: &str, closer: &str, reach: Reach) -> Option<usize> {
    let mut at = 0;
    while let Some(distance) = text[at..].find(['\\', '$', '`', '\n']) {
        at += distance;
        let rest = &text[at..];
        if rest.starts_with(closer) {
            return Some(at);
        }
        if rest.starts_with(opener) || rest.starts_with('`') {
            return None;
        }
        if let Some(rest) = rest.strip_prefix('\n') {
            let next = Line::first(rest);
            // A blank line straight after `$$` shows that it closed something.
            let may_be_blank = reach == Reach::Paragraphs && !text[..at].trim().is_empty();
            let is_blank = next.is_blank() && next.text.len() < rest.len();
            if reach == Reach::Line || next.is_fence() || is_blank && !may_be_blank {
                return None;
            }
        }
        at += if rest.starts_with('\\') { skip(rest) } else { 1 };
    }
    Some(text.len())
}

/// Whether `$body$`, followed by `after`, is maths.
fn is_inline(body: &str, after: &str) -> bool {
    let is_padded = body.starts_with(char::is_whitespace);
    let is_amount = after.starts_with(|c: char| c.is_ascii_digit()) && !body.starts_with('\\');
    if is_padded != body.ends_with(char::is_whitespace) || is_amount {
        return false;
    }
    if is_padded {
        let body = body.trim();
        let is_variable_first =
            body.starts_with(char::is_alphabetic) && (body.len() == 1 || body.find(" = ") == Some(1));
        return body.contains(['\\', '^']) || is_variable_first;
    }
    let holds_markup = body.contains("](") || body.contains("**") && !body.contains('^');
    let is_price = body.starts_with(|c: char| c.is_ascii_digit()) && (is_words(body) || joins_two_amounts(body));
    let starts_variable = after.starts_with(|c: char| c.is_ascii_alphabetic() || c == '{');
    !holds_markup && !is_price && (!starts_variable || takes_suffix(body))
}

/// True of the `n` in `$n$th`, and not of the `HOME/` in `$HOME/$USER`.
fn takes_suffix(body: &str) -> bool {
    let is_name = body.len() > 1 && body.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    body.ends_with(|c: char| c.is_alphanumeric() || c == '}' || c == ')') && !body.starts_with('{') && !is_name
}

/// Whether `text` has a word and no sign of maths.
fn is_words(text: &str) -> bool {
    !text.contains(SIGNS) && text.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() >= 3)
}

/// As in "$10, or 5$", where the words between are too short to tell.
fn joins_two_amounts(text: &str) -> bool {
    let is_word = |word: &str| word.len() > 1 && word.chars().all(char::is_alphabetic);
    !text.contains(SIGNS) && text.ends_with(|c: char| c.is_ascii_digit()) && text.split(' ').any(is_word)
}

fn is_citation(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || c == ',' || c == ' ')
}
