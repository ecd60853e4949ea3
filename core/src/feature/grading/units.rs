//! Units after a number. They are recognised, and never converted.

use super::token::Token::{self, Number, Symbol, Unit};

/// The first name of each is its symbol. A plural in -s or -n need not be listed.
const UNITS: &[&str] = &[
    "mm millimeter millimetre",
    "cm centimeter centimetre zentimeter",
    "dm decimeter decimetre dezimeter",
    "m meter metre",
    "km kilometer kilometre",
    "ft foot feet",
    "inch inches zoll",
    "mi mile meile",
    "mph",
    "mg milligram milligramm",
    "g gram gramm",
    "kg kilo kilogram kilogramm",
    "ml milliliter millilitre",
    "l liter litre",
    "s sec second sekunde",
    "min minute",
    "h hour stunde",
    "n newton",
    "j joule",
    "w watt",
    "v volt",
    "kwh",
    "hz hertz",
    "mol mole",
    "° deg degree grad",
    "€ eur euro",
    "$ usd dollar",
    "£ pound pfund",
];
const POWERS: &[(&str, &str)] = &[("square", "2"), ("cubic", "3"), ("quadrat", "2"), ("kubik", "3")];

/// The unit that a single letter may stand for.
pub(crate) fn of_letter(letter: &str) -> Option<&'static str> {
    UNITS.iter().filter_map(|names| names.split(' ').next()).find(|symbol| symbol.len() == 1 && *symbol == letter)
}

fn named(word: &str) -> Option<&'static str> {
    let is_named = |name: &str| name == word || name.len() > 3 && word.strip_suffix(['s', 'n']) == Some(name);
    UNITS.iter().find(|names| word.len() > 1 && names.split(' ').any(is_named))?.split(' ').next()
}

/// Adds the unit that `words` begin with, and tells how many of them that took.
pub(crate) fn read(words: &[&str], tokens: &mut Vec<Token>) -> Option<usize> {
    let first = *words.first()?;
    if let Some(unit) = named(first) {
        let price = words.get(1).filter(|next| "€$£".contains(unit) && next.starts_with(|c: char| c.is_ascii_digit()));
        tokens.extend(price.map(|price| Number((*price).into())).into_iter().chain([Unit(unit)]));
        return Some(1 + usize::from(price.is_some()));
    }
    let (rest, exponent) =
        POWERS.iter().find_map(|(prefix, exponent)| Some((first.strip_prefix(prefix)?, exponent)))?;
    let (unit, length) = if rest.is_empty() { (named(words.get(1)?)?, 2) } else { (named(rest)?, 1) };
    tokens.extend([Unit(unit), Symbol('^'), Number((*exponent).into())]);
    Some(length)
}

/// A value without variables, and the names after it that could be its unit.
pub(crate) fn split(tokens: &[Token]) -> Option<(&[Token], &[Token])> {
    let (value, unit) = tokens.split_at(tokens.iter().position(|token| token.name().is_some_and(|name| name != "e"))?);
    let goes_on = |pair: &[Token]| pair[1].name().is_some() || pair[1].is("/^") || pair[0].is("^");
    (value.last()?.ends_operand() && unit.windows(2).all(goes_on)).then_some((value, unit))
}

/// `5m` and `5 metres` have the same unit.
pub(crate) fn same(a: &[Token], b: &[Token]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b || a.name().is_some() && a.name() == b.name())
}
