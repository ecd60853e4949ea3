//! Which option of a multiple-choice exercise the learner means.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::key::Key;
use super::question::Question;
use super::spoken::FILLERS;
use super::{Form, Grade, is_too_long, latex, numerals, phrase, words};
use crate::chat::learning::Exercise;

const LEADS: &str = "is|ist|the|der|die|das|i choose|i pick|i take|i'll take|i'll go with|ich nehme|ich wähle";
const LABELS: &str = "option|choice|letter|number|buchstabe|nummer|möglichkeit";
const TAILS: &str = "one|option|choice|möglichkeit|is right|is correct|ist richtig";
/// Characters that tell options apart. Other punctuation does not.
const SIGNS: &str = "+-*/^=<>≤≥≠%√()±#";
const AGREEMENTS: [&str; 2] =
    ["true|yes|right|correct|wahr|ja|richtig|stimmt", "false|no|wrong|falsch|nein|stimmt nicht"];
const NEGATIONS: &str = "no|not|never|cannot|nicht|nie|kein|keine|keinen";

/// By its text, its value, its label or its ordinal. `None` if that is not exactly one option.
pub fn choice(said: &str, options: &[String]) -> Option<usize> {
    if let Some(exact) = options.iter().position(|option| option.trim() == said.trim()) {
        return Some(exact);
    } else if is_too_long(said) {
        return None;
    }
    meant(said, options).or_else(|| meant(phrase::before_reason(said)?, options))
}

/// Also by the sentence with its blank filled, and by "yes" for "True".
pub(crate) fn choice_for(question: &str, said: &str, options: &[String]) -> Option<usize> {
    let agreement = |text: &str| {
        let words = phrase::words(text);
        AGREEMENTS.iter().position(|phrases| phrase::leading(&words, phrases) == Some(words.len()))
    };
    // "No" may agree with a denial.
    let is_denial = phrase::words(question)
        .iter()
        .any(|word| word.ends_with("n't") || phrase::leading(&[word], NEGATIONS).is_some());
    let fits = |option: &String| {
        words::fills(question, option, said)
            || !is_denial && agreement(option).is_some() && agreement(option) == agreement(said)
    };
    choice(said, options).or_else(|| {
        let mut fitting = (0..options.len()).filter(|at| !is_too_long(said) && fits(&options[*at]));
        fitting.next().filter(|_| fitting.next().is_none())
    })
}

fn meant(said: &str, options: &[String]) -> Option<usize> {
    let words = phrase::words(&latex::plain(said));
    let rest = phrase::skip(&words, &format!("{FILLERS}|{LEADS}"));
    let labelled = phrase::skip(rest, LABELS);
    // "-2" is a value, though "2" would be the second option.
    let is_maths = bare(said).contains(|c| SIGNS.contains(c) && !"()#".contains(c));
    let is_letter = labelled.first().is_some_and(|word| letter(word).is_some());
    let is_number = |word: &String| word.contains(|c: char| c.is_ascii_digit()) || numerals::cardinal(word).is_some();
    let has_numbers = options.iter().any(|option| phrase::words(option).iter().any(is_number));
    let has_ordinals = options.iter().any(|option| {
        let is_dotted = option.split_once(". ").is_some_and(|(number, _)| number.parse::<u8>().is_ok());
        is_dotted || phrase::words(option).iter().any(|word| ordinal(word).is_some())
    });
    // Where the options have numbers or ordinals in them, "3" and "the second" may be about those.
    let is_place = match labelled.first() {
        _ if is_maths => false,
        _ if is_letter => Exercise::has_letters_for(options),
        _ if labelled.len() < rest.len() => true,
        Some(word) if ordinal(word).is_some() => !has_ordinals,
        Some(word) => !is_number(word) || !(has_numbers || has_ordinals),
        None => false,
    };
    let position = position(labelled, options.len()).filter(|&at| is_place && at < options.len());

    match named(said, rest, is_maths, options)[..] {
        [] => position,
        [option] if position.is_some_and(|at| at != option) && (is_letter || labelled.len() < rest.len()) => None,
        [option] => Some(option),
        _ => None,
    }
}

/// The options that fit by the strictest likeness that any of them has. `rest` is `said` without its opening words.
fn named(said: &str, rest: &[String], is_maths: bool, options: &[String]) -> Vec<usize> {
    let question = Question::default();
    let key = |option: &String| Key::readings(&latex::plain(option), &question).into_iter().next();
    let keys: Vec<_> = options.iter().map(|option| if is_too_long(option) { None } else { key(option) }).collect();
    let plain = latex::plain(said);
    let texts: Vec<_> =
        options.iter().map(|option| if is_too_long(option) { String::new() } else { bare(option) }).collect();
    let (text, opening) = (bare(said), format!("{FILLERS}|{LEADS}"));
    let equal = |at: usize| keys[at].as_ref().filter(|key| key.grade(&plain, Form::Any) == Grade::Right);
    let likenesses: [&dyn Fn(usize) -> bool; 4] = [
        &|at| !text.is_empty() && texts[at] == text,
        &|at| equal(at).is_some_and(|key| key.is_written_like(&plain)),
        &|at| equal(at).is_some(),
        &|at| {
            let is_prose = keys[at].is_none() && !is_maths && !rest.is_empty();
            is_prose && phrase::skip(&phrase::words(&texts[at]), &opening) == rest
        },
    ];
    let fitting = |fits: &dyn Fn(usize) -> bool| (0..options.len()).filter(|&at| fits(at)).collect::<Vec<_>>();
    likenesses.into_iter().map(fitting).find(|options| !options.is_empty()).unwrap_or_default()
}

/// Its words and signs in lower case, with one space between them.
pub(super) fn bare(text: &str) -> String {
    let chars: Vec<char> =
        latex::plain(text).replace('$', "").to_lowercase().replace('−', "-").replace('’', "'").nfc().collect();
    let between =
        |at: usize, is: fn(&char) -> bool| chars[..at].last().is_some_and(is) && chars.get(at + 1).is_some_and(is);
    let kept = chars.iter().enumerate().map(|(at, &c)| match c {
        '-' if between(at, |c| c.is_alphabetic()) && chars.get(at + 2).is_some_and(|c| c.is_alphabetic()) => " ".into(),
        '.' | ',' if between(at, char::is_ascii_digit) => c.to_string(),
        '\'' if between(at, |c| c.is_alphabetic()) => c.to_string(),
        _ if SIGNS.contains(c) => format!(" {c} "),
        '₀'..='₉' => c.to_string().nfkc().collect(),
        _ if c.is_alphanumeric() || is_combining_mark(c) => c.to_string(),
        _ => " ".into(),
    });
    kept.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Counted from zero.
fn position(words: &[String], count: usize) -> Option<usize> {
    let (word, tail) = words.split_first()?;
    let ordinal = match word.as_str() {
        "last" | "letzte" | "letzter" | "letztes" => u64::try_from(count).ok(),
        _ => ordinal(word),
    };
    // "The second one" is a position, and "a one" is not.
    if ordinal.is_none() && tail.first().is_some_and(|next| next == "one") {
        return None;
    }
    let number = ordinal.or_else(|| letter(word)).or_else(|| word.parse().ok()).or_else(|| numerals::cardinal(word))?;
    if !phrase::skip(tail, &format!("{FILLERS}|{TAILS}")).is_empty() {
        return None;
    }
    usize::try_from(number).ok()?.checked_sub(1)
}

fn ordinal(word: &str) -> Option<u64> {
    let in_digits = || ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)?.parse().ok());
    numerals::ordinal(word).or_else(|| numerals::german_ordinal(word)).or_else(in_digits)
}

/// "A" is 1.
fn letter(word: &str) -> Option<u64> {
    if let [letter @ b'a'..=b'z'] = word.as_bytes() { Some(u64::from(letter - b'a') + 1) } else { None }
}
