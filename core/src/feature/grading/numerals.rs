//! Numbers in English and German words.

const ENGLISH: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
                       sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety";
const GERMAN: &str = "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn \
                      sechzehn siebzehn achtzehn neunzehn zwanzig dreißig vierzig fünfzig sechzig siebzig \
                      achtzig neunzig";

/// Of a word in a list that counts to twenty, and on in tens.
fn counted(list: &str, word: &str) -> Option<u64> {
    let (_, place) = list.split(' ').zip(0..).find(|(listed, _)| *listed == word)?;
    Some(if place <= 20 { place } else { (place - 18) * 10 })
}

pub(crate) fn cardinal(word: &str) -> Option<u64> {
    scale(word).or_else(|| counted(ENGLISH, word)).or_else(|| german(word))
}

/// A word that multiplies the number before it.
pub(crate) fn scale(word: &str) -> Option<u64> {
    match word {
        "hundred" | "hundert" => Some(100),
        "thousand" | "tausend" => Some(1_000),
        "million" | "millionen" => Some(1_000_000),
        "billion" | "milliarde" | "milliarden" => Some(1_000_000_000),
        _ => None,
    }
}

/// Up to "neunhundertneunundneunzigtausendneunhundertneunundneunzig".
fn german(word: &str) -> Option<u64> {
    for (name, scale) in [("tausend", 1_000), ("hundert", 100)] {
        if let Some((times, rest)) = word.split_once(name) {
            let part = |word: &str, absent| if word.is_empty() { Some(absent) } else { german(word) };
            let (times, rest) = (part(times, 1)?, part(rest.trim_start_matches("und"), 0)?);
            return (times < scale && rest < scale).then_some(times * scale + rest);
        }
    }
    match (word, word.split_once("und")) {
        (_, Some((ones, tens))) => Some(german(ones).filter(|&ones| ones < 10)? + counted(GERMAN, tens)?),
        ("ein" | "eine", _) => Some(1),
        ("zwo", _) => Some(2),
        ("dreissig", _) => Some(30),
        _ => counted(GERMAN, word),
    }
}

/// The number that `words` begin with, and how many words it takes.
pub(crate) fn leading(words: &[&str]) -> Option<(u64, usize)> {
    // `room` is what the next word has to stay below, so that "two three" is not five.
    let (mut total, mut group, mut room, mut taken) = (0_u64, 0_u64, u64::MAX, 0);
    for (at, &word) in words.iter().enumerate() {
        if word == "and" && at == taken && at > 0 && room >= 100 {
            continue;
        }
        match (scale(word), cardinal(word)) {
            (Some(100), _) if group < 100 && at == taken => (group, room) = (group.max(1) * 100, 100),
            (Some(scale @ 1_000..), _) if at == taken && (group > 0 || at == 0) => {
                (total, group, room) = (total.checked_add(group.max(1) * scale)?, 0, scale);
            }
            (None, Some(value)) if value < room => {
                (group, room) = (group + value, if matches!(value, 20..100) && value % 10 == 0 { 10 } else { 0 });
            }
            _ => break,
        }
        taken = at + 1;
    }
    (taken > 0).then_some((total.checked_add(group)?, taken))
}

/// "third", "fourth" and so on.
pub(crate) fn ordinal(word: &str) -> Option<u64> {
    match word {
        "first" => Some(1),
        "second" => Some(2),
        "third" => Some(3),
        "fifth" => Some(5),
        "eighth" => Some(8),
        "ninth" => Some(9),
        "twelfth" => Some(12),
        _ => cardinal(&word.strip_suffix("th")?.replace("tie", "ty")),
    }
}

/// "erste", "zweiter", "drittes" and so on.
pub(crate) fn german_ordinal(word: &str) -> Option<u64> {
    match word.strip_suffix(['r', 's', 'n']).unwrap_or(word).strip_suffix("te")? {
        "ers" => Some(1),
        "drit" => Some(3),
        "sieb" => Some(7),
        "ach" => Some(8),
        stem => german(stem).or_else(|| german(stem.strip_suffix('s')?)),
    }
}

/// "halves", "thirds", "Viertel" and so on.
pub(crate) fn denominator(word: &str) -> Option<u64> {
    match word {
        "half" | "halves" | "halb" | "halbe" | "halbes" => Some(2),
        "quarter" | "quarters" => Some(4),
        _ => match word.strip_suffix('l') {
            Some(stem) => german_ordinal(stem),
            None => ordinal(word.strip_suffix('s').unwrap_or(word)),
        }
        .filter(|&parts| parts > 2),
    }
}

/// A fraction in one word, like "dreiviertel" or "zweieinhalb": its whole part if any, numerator and denominator.
pub(crate) fn german_fraction(word: &str) -> Option<(Option<u64>, u64, u64)> {
    if word == "anderthalb" {
        return Some((Some(1), 1, 2));
    }
    if let Some(whole) = word.strip_suffix("einhalb").and_then(|whole| german(whole.trim_end_matches("und"))) {
        return Some((Some(whole), 1, 2));
    }
    let endings = ["halb", "drittel", "viertel", "achtel"];
    endings.into_iter().find_map(|parts| Some((None, german(word.strip_suffix(parts)?)?, denominator(parts)?)))
}
