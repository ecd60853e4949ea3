//! Units after a number, and converting between them.

use std::collections::BTreeMap;

use num_rational::BigRational;
use num_traits::{One, ToPrimitive};

use super::term::bracketed;
use super::token::Token::{self, Letter, Number, Symbol, Unit};

/// Names, what it measures and to which power, and its size. The first name is its symbol, and a plural in -s or -n
/// need not be listed.
const UNITS: &[(&str, &str, i32, &str)] = &[
    ("mm millimeter millimetre", LENGTH, 1, "1/1000"),
    ("cm centimeter centimetre zentimeter", LENGTH, 1, "1/100"),
    ("dm decimeter decimetre dezimeter", LENGTH, 1, "1/10"),
    ("m meter metre", LENGTH, 1, "1"),
    ("km kilometer kilometre", LENGTH, 1, "1000"),
    ("inch inches zoll", LENGTH, 1, "254/10000"),
    ("ft foot feet", LENGTH, 1, "3048/10000"),
    ("yd yard", LENGTH, 1, "9144/10000"),
    ("mi mile meile", LENGTH, 1, "1609344/1000"),
    ("ml milliliter millilitre", LENGTH, 3, "1/1000000"),
    ("cl centiliter centilitre zentiliter", LENGTH, 3, "1/100000"),
    ("l liter litre", LENGTH, 3, "1/1000"),
    ("mg milligram milligramm", "mass", 1, "1/1000"),
    ("g gram gramm", "mass", 1, "1"),
    ("kg kilo kilogram kilogramm", "mass", 1, "1000"),
    ("tonne", "mass", 1, "1000000"),
    ("s sec secs second sekunde", "time", 1, "1"),
    ("min mins minute", "time", 1, "60"),
    ("h hr hrs std hour stunde", "time", 1, "3600"),
    ("day days tag tage", "time", 1, "86400"),
    ("week woche", "time", 1, "604800"),
    ("n newton", "force", 1, "1"),
    ("kn kilonewton", "force", 1, "1000"),
    ("j joule", "energy", 1, "1"),
    ("kj kilojoule", "energy", 1, "1000"),
    ("kwh", "energy", 1, "3600000"),
    ("w watt", "power", 1, "1"),
    ("kw kilowatt", "power", 1, "1000"),
    ("v volt", "voltage", 1, "1"),
    ("hz hertz", "frequency", 1, "1"),
    ("mol mole", "amount", 1, "1"),
    ("° deg degree grad", "angle", 1, "1"),
    ("celsius", "celsius", 1, "1"),
    ("fahrenheit", "fahrenheit", 1, "1"),
    ("€ eur euro", MONEY, 1, "1"),
    ("$ usd dollar", MONEY, 1, "1"),
    ("£ pound pfund", MONEY, 1, "1"),
    ("cent ct pence", MONEY, 1, "1/100"),
];
const LENGTH: &str = "length";
const MONEY: &str = "money";
const CURRENCIES: [&str; 3] = ["€", "$", "£"];
const POWERS: &[(&str, &str)] = &[("square", "2"), ("sq", "2"), ("cubic", "3"), ("quadrat", "2"), ("kubik", "3")];

/// What a unit like `km/h` measures, and its size.
struct Measure {
    powers: BTreeMap<&'static str, i32>,
    size: BigRational,
}

fn symbol(names: &'static str) -> &'static str {
    names.split(' ').next().unwrap_or(names)
}

/// The unit that a single letter may stand for.
pub(super) fn of_letter(letter: &str) -> Option<&'static str> {
    UNITS.iter().map(|(names, ..)| symbol(names)).find(|symbol| symbol.len() == 1 && *symbol == letter)
}

fn named(word: &str) -> Option<&'static str> {
    let is_named = |name: &str| name == word || name.len() > 3 && word.strip_suffix(['s', 'n']) == Some(name);
    UNITS.iter().find(|(names, ..)| word.len() > 1 && names.split(' ').any(is_named)).map(|(names, ..)| symbol(names))
}

pub(super) fn is_money(token: &Token) -> bool {
    matches!(token, Unit(unit) if CURRENCIES.contains(unit))
}

pub(super) fn is_length(unit: &str) -> bool {
    UNITS.iter().any(|(names, measures, power, _)| symbol(names) == unit && (*measures, *power) == (LENGTH, 1))
}

/// Adds the unit that `words` begin with, and tells how many of them that took.
pub(super) fn read(words: &[&str], tokens: &mut Vec<Token>) -> Option<usize> {
    let first = *words.first()?;
    if let Some(unit) = named(first) {
        let is_price = |next: &&&str| next.starts_with(|c: char| c.is_ascii_digit());
        let is_before_price = CURRENCIES.contains(&unit) && !matches!(tokens.last(), Some(Number(_)));
        let price = words.get(1).filter(|next| is_before_price && is_price(next));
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
pub(super) fn split(tokens: &[Token]) -> Option<(&[Token], &[Token])> {
    let (value, unit) = tokens.split_at(tokens.iter().position(|token| token.name().is_some_and(|name| name != "e"))?);
    let goes_on = |pair: &[Token]| pair[1].name().is_some() || pair[1].is("/^") || pair[0].is("^");
    (value.last()?.ends_operand() && unit.windows(2).all(goes_on)).then_some((value, unit))
}

/// `5m` and `5 metres` have the same unit, and "20 degrees" may be of either scale.
pub(super) fn same(given: &[Token], key: &[Token]) -> bool {
    let is_same = |(a, b): (&Token, &Token)| a == b || a.name().is_some() && a.name() == b.name();
    given.len() == key.len() && given.iter().zip(key).all(is_same)
        || matches!((given, key), ([Unit("°")], [Unit("celsius" | "fahrenheit")]))
}

/// `mW` is not `MW`, nor `Mb` `MB`. Tokens are all in lower case.
pub(super) fn differ_in_case(given: &str, key: &str) -> bool {
    let symbols =
        |text| Vec::from_iter(str::split(text, |c: char| !c.is_alphabetic()).filter(|word| word.chars().count() <= 3));
    let differs = |given: &str, key: &str| {
        given.to_lowercase() == key.to_lowercase()
            && given.chars().zip(key.chars()).any(|(a, b)| a != b && "mMbB".contains(a))
    };
    symbols(given).iter().any(|given| symbols(key).iter().any(|key| key.len() > 1 && differs(given, key)))
}

/// `90 min` or `1 h 30 min` as a sum in the unit `to`.
pub(super) fn converted(tokens: &[Token], to: &[Token]) -> Option<Vec<Token>> {
    let target = Measure::of(to)?;
    let mut currencies = tokens.iter().chain(to).filter(|token| is_money(token));
    if currencies.next().is_some_and(|first| currencies.any(|other| other != first)) {
        return None;
    }
    let amounts = match tokens {
        [hours, Unit("h") | Letter('h'), minutes @ Number(_)] => {
            vec![(hours, &[Unit("h")][..]), (minutes, &[Unit("min")][..])]
        }
        [large @ Number(_), first, small @ Number(_), second] if first.name().is_some() => {
            vec![(large, std::slice::from_ref(first)), (small, std::slice::from_ref(second))]
        }
        _ => return split(tokens).and_then(|(value, unit)| target.of_amount(value, unit)),
    };
    let each = amounts.into_iter().map(|(value, unit)| target.of_amount(std::slice::from_ref(value), unit));
    Some(each.collect::<Option<Vec<_>>>()?.join(&Symbol('+')))
}

/// By what a number changes if it is meant in another unit of the same kind.
pub(super) fn factors_to_others(unit: &[Token]) -> Vec<f64> {
    let Some(measure) = Measure::of(unit) else { return Vec::new() };
    let others = UNITS.iter().map(|(names, ..)| Unit(symbol(names))).flat_map(|other| {
        let raised = ["1", "2", "3"].map(|power| vec![other.clone(), Symbol('^'), Number(power.into())]);
        let per = ["s", "h"].map(|time| vec![other.clone(), Symbol('/'), Unit(time)]);
        raised.into_iter().chain(per)
    });
    let alike = others.filter_map(|other| Measure::of(&other)).filter(|other| other.powers == measure.powers);
    alike.filter(|other| other.size != measure.size).filter_map(|other| (other.size / &measure.size).to_f64()).collect()
}

impl Measure {
    fn of(mut unit: &[Token]) -> Option<Self> {
        let (mut measure, mut sign) = (Self { powers: BTreeMap::new(), size: BigRational::one() }, 1);
        while let [first, rest @ ..] = unit {
            unit = rest;
            if first.is("/") {
                sign = -1;
                continue;
            }
            let mut exponent = sign;
            if let [Symbol('^'), Number(power), rest @ ..] = unit {
                (exponent, unit) = (sign * power.parse().ok().filter(|power: &i32| *power <= 3)?, rest);
            }
            let name = first.name()?;
            let (_, measures, power, size) = UNITS.iter().find(|(names, ..)| symbol(names) == name)?;
            *measure.powers.entry(measures).or_default() += power * exponent;
            measure.size *= size.parse::<BigRational>().ok()?.pow(exponent);
        }
        (!measure.powers.is_empty()).then_some(measure)
    }

    fn of_amount(&self, value: &[Token], unit: &[Token]) -> Option<Vec<Token>> {
        let factor = Self::of(unit).filter(|given| given.powers == self.powers)?.size / &self.size;
        let times = [Symbol('*'), Number(factor.numer().to_string()), Symbol('/'), Number(factor.denom().to_string())];
        Some([&bracketed(value)[..], &times].concat())
    }
}
