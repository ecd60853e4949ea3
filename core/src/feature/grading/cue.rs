//! What a question's words ask for, in English and German.

use super::lex::Notation;
use super::{numerals, phrase};

const ENGLISH: &str = "the what is of how and to find solve write give which for are does many much with simplify";
const GERMAN: &str = "der die das den dem und ist sind wie von ein eine einen für mit gib als viel viele berechne löse \
                      schreibe welche bestimme kostet auf vereinfache";
const MANY_ANSWERS: &str = "example|any|possible|name a|name an|name one|give a|give an|give one|find a|find an|\
    find one|write a|write an|write down a|estimate|roughly|about how|approximately|beispiel|beliebige|beliebigen|\
    mögliche|möglichen|nenne ein|nenne eine|nenne einen|gib ein|gib eine|gib einen|finde ein|finde eine|finde einen|\
    schätze|überschlage|ungefähr";
/// Beginnings of words.
const FORMS: &str = "simpl expand factor reduc lowest form notation convert rewrite express decimal fraction rationali \
                     mixed vereinfach kürz ausmultipl multiplizier faktoris klammer schreibweise wandle dezimal bruch";
const PLACES: &str =
    "decimal decimals dp d nachkommastelle nachkommastellen dezimalstelle dezimalstellen stelle stellen";
const NEAREST: [(&str, i32); 7] = [
    ("thousandth tausendstel", 3),
    ("hundredth cent penny hundertstel", 2),
    ("tenth zehntel", 1),
    ("whole integer ganze einer", 0),
    ("ten zehner", -1),
    ("hundred hunderter", -2),
    ("thousand tausender", -3),
];
const MOST_PLACES: u64 = 12;

#[derive(Default)]
pub(super) struct Cues {
    /// `None` if its language is neither English nor German, or it has too few words to tell.
    pub notation: Option<Notation>,
    /// The decimal places to round to. Negative for tens and hundreds.
    pub places: Option<i32>,
    /// The key is an example or an estimate.
    pub has_many_answers: bool,
    /// How the answer is written may matter, even if the exercise names no form.
    pub asks_for_form: bool,
    /// Such as the 1,000 of "in thousands", which an answer may have or leave out.
    pub scales: Vec<f64>,
    pub speaks_of_rounding: bool,
    pub speaks_of_ratio: bool,
    pub speaks_of_interval: bool,
}

impl Cues {
    pub(super) fn of(question: &str) -> Self {
        let words = phrase::words(question);
        let has_stem = |stems: &str| words.iter().any(|word| stems.split(' ').any(|stem| word.starts_with(stem)));
        let count = |list| words.iter().filter(|word| is_in(list, word)).count();
        let places = places(&words);
        Self {
            notation: match (count(ENGLISH), count(GERMAN)) {
                (english, german) if english > 2 * german => Some(Notation::English),
                (english, german) if german > 2 * english => Some(Notation::German),
                _ => None,
            },
            places,
            has_many_answers: (0..words.len()).any(|at| phrase::leading(&words[at..], MANY_ANSWERS).is_some()),
            asks_for_form: places.is_none() && has_stem(FORMS),
            scales: Vec::from_iter(
                words.iter().filter_map(|word| numerals::scale(word.trim_end_matches('s'))).map(|scale| scale as f64),
            ),
            speaks_of_rounding: places.is_some() || has_stem("round runde signifi gültige geltende"),
            speaks_of_ratio: words.iter().any(|word| is_in("ratio ratios scale odds", word))
                || has_stem("verhältnis maßstab"),
            speaks_of_interval: has_stem("interval domain range definitions werte"),
        }
    }
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Of "to two decimals", "to the nearest tenth" and "auf Zehntel", if the question names one rounding only.
fn places(words: &[String]) -> Option<i32> {
    let is_rounding = words.iter().any(|word| word.starts_with("round") || word.contains("runde"));
    let at = |at: usize| match &words[at..] {
        [to, count, noun, ..] if is_in("to auf", to) && is_in(PLACES, noun) => {
            let count = count.parse().ok().or_else(|| numerals::cardinal(count))?;
            i32::try_from(count).ok().filter(|_| count <= MOST_PLACES)
        }
        // "The nearest tenth of a percent" and "the nearest ten thousand" are other places.
        [_, _, next, ..] if is_in("of", next) || numerals::scale(next).is_some() => None,
        [to, place, ..] if to == "nearest" || to == "auf" && is_rounding => {
            NEAREST.iter().find(|(names, _)| is_in(names, place)).map(|(_, places)| *places)
        }
        _ => None,
    };
    let mut named = (0..words.len()).filter_map(at);
    named.next().filter(|first| named.all(|other| other == *first))
}
