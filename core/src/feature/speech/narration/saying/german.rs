//! Dates, times, ordinals and abbreviations in German.

use std::sync::LazyLock;

use super::{Rule, expanded, group, nth};
use crate::feature::speech::wording::is_among;

const MONTHS: &str = "Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember";
/// After these an ordinal ends in "-ten", and in "-te".
const OBLIQUE: &str = "am vom zum zur im beim ins dem den des einem einer seinem seiner ihrem ihrer jeden";
const ARTICLES: &str = "der die das jede";
/// These make "der" oblique.
const PREPOSITIONS: &str = "in an auf aus bei mit nach seit von vor zu ab während";

const SHORT_FORMS: &[(&str, &str)] = &[
    ("z. B.", "zum Beispiel"),
    ("Z. B.", "Zum Beispiel"),
    ("d. h.", "das heißt"),
    ("u. a.", "unter anderem"),
    ("z. T.", "zum Teil"),
    ("i. d. R.", "in der Regel"),
    ("v. Chr.", "vor Christus"),
    ("n. Chr.", "nach Christus"),
    ("usw.", "und so weiter"),
    ("etc.", "et cetera"),
    ("bzw.", "beziehungsweise"),
    ("ca.", "circa"),
    ("vgl.", "vergleiche"),
    ("ggf.", "gegebenenfalls"),
    ("evtl.", "eventuell"),
    ("zzgl.", "zuzüglich"),
    ("MwSt.", "Mehrwertsteuer"),
    ("max.", "maximal"),
    ("inkl.", "inklusive"),
    ("sog.", "sogenannte"),
    ("Nr.", "Nummer"),
    ("Abb.", "Abbildung"),
    ("Mio.", "Millionen"),
    ("Mrd.", "Milliarden"),
    ("Jh.", "Jahrhundert"),
    ("Dr.", "Doktor"),
    ("Prof.", "Professor"),
    ("&", "und"),
    ("→", "zu"),
];

pub(super) fn dates(text: &str) -> String {
    static RULES: LazyLock<[Rule; 7]> = LazyLock::new(|| {
        [
            Rule::new(r"\b(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)\b", |it| format!("{}.{}.{}", &it[3], &it[2], &it[1])),
            Rule::new(r"(^|[^\d.])0?([1-9]|[12]\d|3[01])\.(0?[1-9]|1[0-2])\.(\d{4}\b|\s)", |it| {
                format!("{}{}. {} {}", &it[1], &it[2], nth(MONTHS, &it[3]), &it[4])
            }),
            Rule::new(&format!(r"(\b\w+ )?(\b\pL+ )?\b([1-9]\d?)\. ({MONTHS}|\pL)"), |it| {
                let (earlier, last) = (group(it, 1), group(it, 2));
                let (earlier, last) = if last.is_empty() { ("", earlier) } else { (earlier, last) };
                let is = |word: &str, list| is_among(&word.trim().to_lowercase(), list);
                let is_month = it[4].chars().count() > 1;
                let ending = if is(last, OBLIQUE) || is(last, "der") && is(earlier, PREPOSITIONS) {
                    "en"
                } else if is(last, ARTICLES) {
                    "e"
                } else if is_month {
                    if is(last, "bis ab seit") { "en" } else { "er" }
                } else {
                    // It may end a sentence.
                    return it[0].into();
                };
                format!("{earlier}{last}{}{ending} {}", ordinal_stem(&it[3]), &it[4])
            }),
            Rule::new(r"(\d:[0-5]\d) ?[-–] ?(\d)", |it| format!("{} bis {}", &it[1], &it[2])),
            Rule::new(r"\b((?:1?\d|2[0-4]):00)( Uhr| Std| h\b|:\d)?", |it| {
                format!("{}{}", &it[1], it.get(2).map_or(" Uhr", |it| it.as_str()))
            }),
            // A voice would count the thousands.
            Rule::new(&format!(r"\b((?:Jahre?|[Ss]eit|{MONTHS}) 1[1-9])(\d\d)($|[ )]|[.,;?!](?: |$))"), |it| {
                format!("{} hundert {}{}", &it[1], it[2].trim_start_matches('0'), &it[3])
            }),
            Rule::new(
                r"\b(?:([Uu]m |[Aa]b |bis |gegen )([01]?\d|2[0-4]):([0-5]\d)\b(?: Uhr)?|([01]?\d|2[0-4])[:.]([0-5]\d) Uhr)",
                |it| {
                    let [hour, minutes] = if it.get(1).is_some() { [&it[2], &it[3]] } else { [&it[4], &it[5]] }
                        .map(|it| it.trim_start_matches('0'));
                    let hour = match hour {
                        "" => "0",
                        "1" => "ein",
                        hour => hour,
                    };
                    format!("{}{hour} Uhr {minutes}", group(it, 1))
                },
            ),
        ]
    });
    Rule::apply(&*RULES, text)
}

pub(super) fn short_forms(text: &str) -> String {
    static RULES: LazyLock<[Rule; 2]> = LazyLock::new(|| {
        [
            Rule::new(r"\bS\. ?(\d)", |it| format!("Seite {}", &it[1])),
            Rule::new(r"[~≈] ?(\d)", |it| format!("etwa {}", &it[1])),
        ]
    });
    expanded(&Rule::apply(&*RULES, text), SHORT_FORMS)
}

/// From 1 to 99.
fn ordinal_stem(number: &str) -> String {
    let small = "erst|zweit|dritt|viert|fünft|sechst|siebt|acht|neunt|zehnt|elft|zwölft|dreizehnt|vierzehnt|fünfzehnt|\
        sechzehnt|siebzehnt|achtzehnt|neunzehnt";
    match (nth(small, number), number.split_at(1)) {
        ("", (tens, ones)) => {
            let ones = nth("einund|zweiund|dreiund|vierund|fünfund|sechsund|siebenund|achtund|neunund", ones);
            format!("{ones}{}st", nth("|zwanzig|dreißig|vierzig|fünfzig|sechzig|siebzig|achtzig|neunzig", tens))
        }
        (stem, _) => stem.into(),
    }
}
