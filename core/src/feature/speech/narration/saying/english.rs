//! Dates, times and abbreviations in English.

use std::sync::LazyLock;

use super::{Rule, expanded, group, nth};

const MONTHS: &str = "January|February|March|April|May|June|July|August|September|October|November|December";

const SHORT_FORMS: &[(&str, &str)] = &[
    ("e. g.", "for example"),
    ("E. g.", "For example"),
    ("i. e.", "that is"),
    ("etc.", "et cetera"),
    ("vs.", "versus"),
    ("approx.", "approximately"),
    ("cf.", "compare"),
    ("Prof.", "Professor"),
    ("Mr.", "Mister"),
    ("Mrs.", "Missus"),
    ("Ms.", "Miz"),
    ("Fig.", "Figure"),
    ("&", "and"),
    ("→", "to"),
];

pub(super) fn dates(text: &str) -> String {
    static RULES: LazyLock<[Rule; 6]> = LazyLock::new(|| {
        [
            Rule::new(r"\b(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)\b", |it| {
                format!("{} {}, {}", nth(MONTHS, &it[2]), it[3].trim_start_matches('0'), &it[1])
            }),
            Rule::new(&format!(r"\b({MONTHS}) ([12]?\d|3[01])(, \d{{4}}|[ .,;)?]|$)(\d)?"), |it| {
                let is_day = it.get(4).is_none();
                format!("{} {}{}{}", &it[1], if is_day { ordinal(&it[2]) } else { it[2].into() }, &it[3], group(it, 4))
            }),
            Rule::new(&format!(r"\b([1-9]|[12]\d|3[01]) ({MONTHS})\b"), |it| {
                format!("the {} of {}", ordinal(&it[1]), &it[2])
            }),
            // A voice would count the hundreds.
            Rule::new(
                &format!(
                    r"\b((?:[Ii]n|[Ss]ince|until|year|{MONTHS}|\d(?:st|nd|rd|th),) 1[1-9])([1-9]\d)($|[ )]|[.,;?!](?: |$))"
                ),
                |it| format!("{} {}{}", &it[1], &it[2], &it[3]),
            ),
            Rule::new(r"(\d:[0-5]\d) ?[-–] ?(\d)", |it| format!("{} to {}", &it[1], &it[2])),
            Rule::new(r"(^|[^\d:])([01]?\d|2[0-4]):([0-5]\d)(\s?[ap]\.?m\b\.?|\s?[AP]M\b)?($|[^\d:])", |it| {
                let half = group(it, 4).trim().to_uppercase().replace('.', "").replace('A', "eigh ").replace('P', "P ");
                let minutes = match it[3].strip_prefix('0') {
                    Some("0") if half.is_empty() => "o'clock".into(),
                    Some("0") => String::new(),
                    Some(minutes) => format!("oh {minutes}"),
                    None => it[3].into(),
                };
                format!(
                    "{}{} {minutes} {half}{}",
                    &it[1],
                    it[2].strip_prefix('0').filter(|it| !it.is_empty()).unwrap_or(&it[2]),
                    &it[5]
                )
            }),
        ]
    });
    Rule::apply(&*RULES, text)
}

pub(super) fn short_forms(text: &str) -> String {
    static RULES: LazyLock<[Rule; 2]> = LazyLock::new(|| {
        [
            Rule::new(r"(?:\bNo\. ?|#)(\d)", |it| format!("number {}", &it[1])),
            Rule::new(r"[~≈] ?(\d)", |it| format!("about {}", &it[1])),
        ]
    });
    expanded(&Rule::apply(&*RULES, text), SHORT_FORMS)
}

fn ordinal(number: &str) -> String {
    let ending = match number.as_bytes() {
        [.., b'1', _] => "th",
        [.., b'1'] => "st",
        [.., b'2'] => "nd",
        [.., b'3'] => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}
