//! Turns the words of spoken maths, in English and German, into the tokens that typing it would give.

use super::token::Token::{self, Function, Letter, Number, Pause, Pi, Symbol, Unit, Word};
use super::token::push_fraction;
use super::{numerals, phrase, units};

/// What people say around an answer.
pub(crate) const FILLERS: &str = "the answer|my answer|answer|the result|the solution|the solutions|it's|it is|it must be|\
    it should be|it would be|that's|that is|that makes|it costs|it takes|es kostet|is it|i think|i guess|i believe|i get|i got|i'd say|i would say|\
    maybe|probably|about|approximately|so|oh|um|uh|hmm|well|okay|ok|please|die antwort|meine antwort|antwort|\
    das ergebnis|ergebnis|die lösung|die lösungen|es ist|es sind|das ist|das sind|das macht|ist es|ich glaube|\
    ich denke|glaube ich|denke ich|ich würde sagen|vielleicht|ungefähr|etwa|also|äh|ähm|bitte";

const PHRASES: &[(&str, &[Token])] = &[
    (FILLERS, &[Pause]),
    ("plus|positive", &[Symbol('+')]),
    ("minus|negative", &[Symbol('-')]),
    ("plus or minus|plus minus|plusminus|plus oder minus", &[Symbol('±')]),
    ("times|multiplied by|mal", &[Symbol('*')]),
    ("over|divided by|out of|per|durch|geteilt durch|pro|von", &[Symbol('/')]),
    ("to the|to the power|to the power of|raised to|raised to the power of|hoch", &[Symbol('^')]),
    ("percent|per cent|prozent", &[Symbol('%')]),
    ("factorial|fakultät", &[Symbol('!')]),
    ("equals|equal|equal to|is equal to|is|are|gleich|ist gleich|ist|sind|ergibt|lautet|beträgt", &[Symbol('=')]),
    ("less than|is less than|is smaller than|kleiner|kleiner als|ist kleiner|ist kleiner als", &[Symbol('<')]),
    ("greater than|is greater than|is bigger than|größer|größer als|ist größer|ist größer als", &[Symbol('>')]),
    ("less than or equal to|is less than or equal to|is at most|kleiner gleich|ist kleiner gleich", &[Symbol('≤')]),
    (
        "greater than or equal to|is greater than or equal to|is at least|größer gleich|ist größer gleich",
        &[Symbol('≥')],
    ),
    ("or|and|comma|oder|und", &[Symbol(',')]),
    ("open bracket|open parenthesis|open paren|klammer auf", &[Symbol('(')]),
    ("close bracket|close parenthesis|close paren|klammer zu", &[Symbol(')')]),
    (
        "root|root of|square root|square root of|the square root of|wurzel|wurzel aus|wurzel von|die wurzel aus",
        &[Function("sqrt")],
    ),
    ("cube root of|the cube root of|dritte wurzel aus", &[Function("cbrt")]),
    ("sine|sine of|sinus|sinus von", &[Function("sin")]),
    ("cosine|cosine of|kosinus|kosinus von|cosinus", &[Function("cos")]),
    ("pi", &[Pi]),
    ("ex|ix", &[Letter('x')]),
    ("ypsilon", &[Letter('y')]),
    // Whisper cannot hear the difference.
    ("why equals", &[Letter('y'), Symbol('=')]),
    ("of x|von x", &[Symbol('('), Letter('x'), Symbol(')')]),
    ("degrees celsius|grad celsius", &[Unit("celsius")]),
    ("degrees fahrenheit|grad fahrenheit", &[Unit("fahrenheit")]),
    ("kph|kmh|stundenkilometer", &[Unit("km"), Symbol('/'), Unit("h")]),
    ("mph", &[Unit("mi"), Symbol('/'), Unit("h")]),
    ("is not equal to|not equal to|does not equal|ungleich|ist ungleich", &[Symbol('≠')]),
];
const POWERS: &[(&str, u64)] = &[("squared|quadrat|zum quadrat|im quadrat", 2), ("cubed", 3)];
const POINTS: &[&str] = &["point", "komma"];

pub(crate) fn is_known(word: &str) -> bool {
    read(&[word], &mut Vec::new()).is_some() || numerals::denominator(word).is_some()
}

pub(crate) fn translate(tokens: &[Token]) -> Vec<Token> {
    let spell = |token: &Token| if let Number(digits) = token { Some(digits.clone()) } else { token.name() };
    let spelled: Vec<String> = tokens.iter().map(|token| spell(token).unwrap_or_default()).collect();
    let words: Vec<&str> = spelled.iter().map(String::as_str).collect();
    let (mut translated, mut at) = (Vec::new(), 0);
    while let Some(token) = tokens.get(at) {
        at += read(&words[at..], &mut translated).unwrap_or_else(|| {
            // "a" and "I" are words where a sentence goes on.
            if let (Some(last @ Letter('a' | 'i')), Word(_)) = (translated.last_mut(), token) {
                *last = Word(last.name().unwrap_or_default());
            }
            // Whisper writes a breath as a comma: "Two x, plus two."
            let is_breath = token.is(",")
                && matches!(translated[..], [.., Letter(_)] | [.., Symbol('^'), _])
                && phrase::leading(&words[at + 1..], "plus|minus|equals|gleich").is_some();
            if !is_breath {
                translated.push(token.clone());
            }
            1
        });
    }
    translated
}

/// Adds the meaning of what `words` begin with, and tells how many of them that took.
fn read(words: &[&str], tokens: &mut Vec<Token>) -> Option<usize> {
    exponent(words, tokens)
        .or_else(|| fraction(words, tokens))
        .or_else(|| set_phrase(words, tokens))
        .or_else(|| number(words, tokens))
        .or_else(|| units::read(words, tokens))
}

fn set_phrase(words: &[&str], tokens: &mut Vec<Token>) -> Option<usize> {
    let found = PHRASES.iter().filter_map(|(phrases, meaning)| Some((phrase::leading(words, phrases)?, meaning)));
    let (length, meaning) = found.max_by_key(|(length, _)| *length)?;
    tokens.extend_from_slice(meaning);
    Some(length)
}

fn exponent(words: &[&str], tokens: &mut Vec<Token>) -> Option<usize> {
    let (length, exponent) = match words {
        ["to", "the", nth, "power", ..] => (4, numerals::ordinal(nth)?),
        ["to", "the", nth, ..] => (3, numerals::ordinal(nth)?),
        _ => POWERS.iter().find_map(|(phrases, exponent)| Some((phrase::leading(words, phrases)?, *exponent)))?,
    };
    tokens.extend([Symbol('^'), Number(exponent.to_string())]);
    Some(length)
}

fn fraction(words: &[&str], tokens: &mut Vec<Token>) -> Option<usize> {
    let first = *words.first()?;
    let follows_whole = tokens.last().and_then(Token::whole).is_some();
    let start = usize::from(follows_whole && matches!(first, "and" | "und"));
    let (above, length) = match &words[start..] {
        ["a" | "an", ..] => ("1".into(), 1),
        rest => whole(rest).unwrap_or(("1".into(), 0)),
    };
    let Some(below) = words.get(start + length).and_then(|word| numerals::denominator(word)) else {
        let (whole, above, below) = numerals::german_fraction(first)?;
        tokens.extend(whole.map(|whole| Number(whole.to_string())));
        push_fraction(tokens, above.to_string(), below.to_string());
        return Some(1);
    };
    // "Half" and "x Drittel" need no numerator, but "third" alone is a place.
    if length == 0 && below != 2 && !matches!(tokens.last(), Some(Letter(_) | Pi)) {
        return None;
    }
    push_fraction(tokens, above, below.to_string());
    Some(start + length + 1)
}

fn number(words: &[&str], tokens: &mut Vec<Token>) -> Option<usize> {
    let (mut digits, mut length) = match words {
        ["a", next, ..] if whole(&[next]).is_some() => return Some(1),
        [digits, scale, ..] if is_in_digits(digits) && numerals::scale(scale).is_some() => {
            tokens.push(Number(shifted(digits, numerals::scale(scale)?.ilog10() as usize)));
            return Some(2);
        }
        ["point", ..] => ("0".into(), 0),
        _ => whole(words)?,
    };
    if words.get(length).is_some_and(|word| POINTS.contains(word)) {
        let (mut decimals, mut end) = (String::new(), length + 1);
        while let Some((more, taken)) = whole(&words[end..]) {
            decimals += &more;
            end += taken;
        }
        if !decimals.is_empty() {
            (digits, length) = (format!("{digits}.{decimals}"), end);
        }
    }
    if length == 0 {
        return None;
    }
    tokens.push(Number(digits));
    Some(length)
}

/// In digits or in words.
fn whole(words: &[&str]) -> Option<(String, usize)> {
    match *words.first()? {
        digits if is_in_digits(digits) && !digits.contains('.') => Some((digits.into(), 1)),
        _ => numerals::leading(words).map(|(value, length)| (value.to_string(), length)),
    }
}

fn is_in_digits(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_ascii_digit() || c == '.')
}

/// With the decimal point moved to the right, for "1.5 million".
fn shifted(digits: &str, places: usize) -> String {
    let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
    let decimals = format!("{decimals:0<places$}");
    let (moved, left) = decimals.split_at(places);
    format!("{whole}{moved}.{left}").trim_end_matches('.').into()
}
