//! Finding arithmetic that is written as plain text, such as `2*(x+1) = 8`, for the formula reader.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use super::{Tongue, group, pattern};
use crate::feature::speech::narration::formula;

const SIGNS: &str = "+-−*/:^=<>×·÷√±≤≥≠≈";

pub(super) fn read(text: &str, tongue: Tongue) -> String {
    // Each has a sign between values, or a factor before a bracket. `10-20`, `3:4` and `1/2` alone may be other things.
    static TELLING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"[\w)□%²³°!|](?:\*\*?|[+−^=<>×·÷±≤≥≠≈]|[<>!]=| (?:[-+−*/^=<>×·÷±≤≥≠≈]|[<>!]=) )[-−√\w(□?|]|\d : \d|\d\(.*\)|\)\(|\d[a-z]-\d|^[a-z]-\d|√",
        )
    });
    static CROSS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\d) x (\d)|\b([1-9]\d*)x(\d)"));
    // Two crosses may share a number.
    let text = (0..2).fold(with_plain_scripts(text), |text, _| CROSS.replace_all(&text, "$1$3 × $2$4").into_owned());
    let words = Vec::from_iter(text.split(' '));
    let is_one_run = |one: &&str, next: &&str| is_maths(one) && is_maths(next) && is_joined(one, next);
    let said = words.chunk_by(is_one_run).map(|run| {
        let written = run.join(" ");
        let (before, sum, after) = unwrapped(&written);
        if is_maths(run[0]) && TELLING.is_match(sum) {
            format!("{before} {} {after}", formula::spoken(&latex(sum, tongue), tongue))
        } else {
            written
        }
    });
    with_named_signs(&Vec::from_iter(said).join(" "), tongue)
}

/// `10⁻³` as `10^-3`, and `H₂O` as `H 2 O`. A lone square or cube may belong to a unit, and stays.
fn with_plain_scripts(text: &str) -> String {
    static SCRIPT: LazyLock<Regex> = LazyLock::new(|| pattern("[⁰¹²³⁴-⁹⁺⁻ⁿ]+|[₀-₉]+"));
    let plain = |found: &Captures<'_>| match (&found[0], found[0].nfkc().collect::<String>().replace('−', "-")) {
        ("²" | "³", _) => found[0].to_owned(),
        (lowered, digits) if lowered.starts_with(|it| ('₀'..='₉').contains(&it)) => format!(" {digits} "),
        (_, raised) if raised.parse::<i64>().is_ok() || raised.len() == 1 => format!("^{raised}"),
        (_, raised) => format!("^({raised})"),
    };
    SCRIPT.replace_all(text, plain).into_owned()
}

/// Those between words, as in "fees < 5". A voice would pass over some of them.
fn with_named_signs(text: &str, tongue: Tongue) -> String {
    static SIGN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^| )(?:([=+×÷±≤≥≠]) |([<>±≤≥]) ?([-\d]))"));
    // As programmers write a remainder, and any file's name.
    static REMAINDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\d) % (\d)"));
    static WILDCARD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\*\.(\pL)"));
    let text = REMAINDER.replace_all(text, tongue.pick("$1 percent sign $2", "$1 Prozentzeichen $2"));
    let text = &WILDCARD.replace_all(&text, tongue.pick(" star dot $1", " Stern Punkt $1"));
    let named = |found: &Captures<'_>| {
        format!(" {} {}", formula::spoken(&[group(found, 1), group(found, 2)].concat(), tongue), group(found, 3))
    };
    Vec::from_iter(SIGN.replace_all(text, named).split_whitespace()).join(" ")
}

/// Its letters stand alone, or at most two after a digit or a sign, as in `2xy`.
fn is_maths(word: &str) -> bool {
    let is_known = |c: char| c.is_alphanumeric() || SIGNS.contains(c) || "().,;%!?□°|".contains(c);
    let has_sign = word.trim_end_matches(':').contains(|c| c != '-' && SIGNS.contains(c) || c == '(')
        || word.contains('-') && word.contains(|c: char| c.is_ascii_digit());
    let longest = word.replace("sqrt", "").split(|c: char| !c.is_alphabetic()).map(|run| run.chars().count()).max();
    !word.is_empty() && word.chars().all(is_known) && longest <= Some(if has_sign { 2 } else { 1 })
}

/// Two values side by side are prose, as in "a 2*3 grid".
fn is_joined(one: &str, next: &str) -> bool {
    let is_sign = |c: char| SIGNS.contains(c);
    one.ends_with(is_sign) && (one == ":" || !one.ends_with(':')) || next.chars().all(is_sign) || next == "!="
}

/// Without the sentence's own marks and brackets.
fn unwrapped(written: &str) -> (&str, &str, &str) {
    let mut sum = written.trim_end_matches(['.', ',', ';', ':', '!']);
    if !sum.trim_end_matches(['?', ' ']).ends_with('=') {
        sum = sum.trim_end_matches('?');
    }
    let surplus = sum.matches('(').count() as isize - sum.matches(')').count() as isize;
    let start = usize::from(surplus > 0 && sum.starts_with('('));
    let end = sum.len() - usize::from(surplus < 0 && sum.ends_with(')'));
    (&written[..start], &written[start..end], &written[end..])
}

fn latex(sum: &str, tongue: Tongue) -> String {
    static COMMA: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\d),(\d)"));
    static EXPONENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\^(-?\d+(?:\.\d+)?|\([^()]*\))"));
    let spelled = [("**", "^"), ("<=", "≤"), (">=", "≥"), ("!=", "≠"), ("sqrt", "√")];
    let sum = spelled.into_iter().fold(sum.to_owned(), |sum, (typed, sign)| sum.replace(typed, sign));
    let sum = if tongue == Tongue::German { COMMA.replace_all(&sum, "$1{,}$2").into_owned() } else { sum };
    EXPONENT.replace_all(&sum, "^{$1}").into_owned()
}
