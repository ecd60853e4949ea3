//! Written text as a person would say it. Plain numbers are left to the voice, which knows them in every language.

mod amounts;
mod english;
mod german;
mod sums;

use std::sync::LazyLock;

use regex::{Captures, Regex};

pub(super) use self::amounts::{fraction, number, unit};
use super::formula;
use super::prose::{Content, Piece};

static BLANK: LazyLock<Regex> = LazyLock::new(|| pattern(r"_{2,}|\[(?:…|\.\.\.| +)\]|□|\b_\b"));

/// The languages that we have words for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Tongue {
    English,
    German,
    Other,
}

/// Rewrites each match.
struct Rule {
    pattern: Regex,
    rewrite: fn(&Captures<'_>) -> String,
}

impl Tongue {
    pub(super) fn of(language: &str) -> Self {
        match language {
            "en" => Self::English,
            "de" => Self::German,
            _ => Self::Other,
        }
    }

    pub(super) fn pick<T>(self, english: T, german: T) -> T {
        if self == Self::German { german } else { english }
    }
}

pub(super) fn said(pieces: &[Piece], tongue: Tongue) -> String {
    let (mut said, mut written) = (String::new(), String::new());
    for piece in pieces {
        match &piece.content {
            Content::Words(more) => written += more,
            Content::Latex(latex) => {
                said += &words(&std::mem::take(&mut written), tongue);
                said.extend([" ", &formula::spoken(latex, tongue), " "]);
            }
        }
    }
    tidy(&(said + &words(&written, tongue)).replace(is_mute, ""))
}

pub(super) fn words(written: &str, tongue: Tongue) -> String {
    static THOUSANDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\d)['’](\d{3})"));
    let text = Vec::from_iter(written.split_whitespace().map(without_address)).join(" ");
    // As the Swiss write thousands.
    let text = THOUSANDS.replace_all(&text, "$1$2").into_owned();
    // An option's label.
    let text = if matches!(text.as_bytes(), [b'A'..=b'H' | b'a'..=b'h' | b'1'..=b'9', b')', ..]) {
        text.replacen(')', ",", 1)
    } else {
        text
    };
    let blank = if tongue == Tongue::Other { " … " } else { tongue.pick(" blank ", " Lücke ") };
    let text = match tongue {
        Tongue::English => english::dates(&text),
        Tongue::German => german::dates(&text),
        Tongue::Other => return BLANK.replace_all(&text, blank).into_owned(),
    };
    let text = sums::read(&amounts::money(&BLANK.replace_all(&text, "□"), tongue), tongue);
    let text = amounts::measures(&text.replace('□', blank), tongue);
    let text = if tongue == Tongue::German { german::short_forms(&text) } else { english::short_forms(&text) };
    text.replace('_', " ")
}

/// The word for a tick or a cross that fills a table's cell.
pub(super) fn mark(cell: &str, tongue: Tongue) -> Option<&'static str> {
    match cell.trim().trim_end_matches('\u{fe0f}') {
        "✅" | "✔" | "✓" | "☑" => Some(tongue.pick("yes", "ja")),
        "❌" | "✖" | "✗" | "✘" => Some(tongue.pick("no", "nein")),
        _ => None,
    }
}

/// Of an address only the host is said.
fn without_address(word: &str) -> &str {
    let host = word.split_once("://").and_then(|(_, address)| address.split(['/', '?', '#']).next());
    if word.contains("[[art:") { "" } else { host.unwrap_or(word) }
}

/// Emphasis that spans sentences leaves its marks behind, and a voice would name them, as it would each emoji and each
/// line of a drawing.
fn is_mute(character: char) -> bool {
    character.is_control()
        || matches!(character, '*' | '`' | '~' | '\u{200d}' | '\u{fe0f}' | '\u{2500}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}')
}

/// One space between words, and one mark for a pause.
fn tidy(text: &str) -> String {
    static MARKS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[ ,]*([,.:;!?])( |$)"));
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    MARKS.replace_all(&text, "$1$2").trim_start_matches([',', '.', ':', ' ']).into()
}

#[expect(clippy::unwrap_used, reason = "the patterns are our own, and the tests compile them all")]
pub(super) fn pattern(pattern: &str) -> Regex {
    Regex::new(&pattern.replace(r"\d", "[0-9]")).unwrap()
}

impl Rule {
    fn new(source: &str, rewrite: fn(&Captures<'_>) -> String) -> Self {
        Self { pattern: pattern(source), rewrite }
    }

    fn apply(rules: &[Self], text: &str) -> String {
        rules.iter().fold(text.into(), |text, rule| rule.pattern.replace_all(&text, rule.rewrite).into_owned())
    }
}

/// Empty for a group that took no part.
fn group<'a>(found: &Captures<'a>, number: usize) -> &'a str {
    found.get(number).map_or("", |group| group.as_str())
}

/// The name with this number, counted from 1.
fn nth(names: &'static str, number: &str) -> &'static str {
    let index = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    index.and_then(|index| names.split('|').nth(index)).unwrap_or_default()
}

/// The words for the abbreviations in `list`. One that ends the text leaves its full stop.
fn expanded(text: &str, list: &[(&str, &str)]) -> String {
    let mut text = text.to_owned();
    for (short, long) in list {
        for short in [short.to_string(), short.replace(' ', "")] {
            let begins_word = |at: &usize| !text[..*at].ends_with(|last: char| last.is_alphanumeric() || last == '.');
            let ends_word = |at: &usize| !text[at + short.len()..].starts_with(char::is_alphabetic);
            for at in
                Vec::from_iter(text.rmatch_indices(&short).map(|(at, _)| at).filter(begins_word).filter(ends_word))
            {
                let stop = if at + short.len() == text.len() && short.ends_with('.') { "." } else { "" };
                text.replace_range(at..at + short.len(), &format!(" {long}{stop} "));
            }
        }
    }
    text
}
