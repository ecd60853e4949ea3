//! Money, units, shares and ranges.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{Tongue, group, nth, pattern};
use crate::feature::speech::wording::is_among;

const NUMBER: &str = r"\d+(?:[.,]\d+)*";

/// Spellings, and the English and German names. After a bar stands the plural, where it is not the usual one.
type Names = (&'static str, &'static str, &'static str);

/// Each with its hundredth part.
const CURRENCIES: [(Names, &str, &str); 5] = [
    (("$ US$ USD", "dollar", "Dollar"), "cent", "Cent"),
    (("€ EUR", "euro", "Euro"), "cent", "Cent"),
    (("£ GBP", "pound", "Pfund"), "penny|pence", "Penny|Pence"),
    (("CHF", "franc", "Franken"), "centime", "Rappen"),
    (("¥ JPY", "yen|yen", "Yen"), "sen|sen", "Sen"),
];

const UNITS: &[Names] = &[
    ("m", "metre", "Meter"),
    ("km", "kilometre", "Kilometer"),
    ("cm", "centimetre", "Zentimeter"),
    ("mm", "millimetre", "Millimeter"),
    ("µm μm", "micrometre", "Mikrometer"),
    ("nm", "nanometre", "Nanometer"),
    ("ft", "foot|feet", "Fuß"),
    ("mi", "mile", "Meile|Meilen"),
    ("g", "gram", "Gramm"),
    ("kg", "kilogram", "Kilogramm"),
    ("mg", "milligram", "Milligramm"),
    ("µg μg", "microgram", "Mikrogramm"),
    ("tsp TL", "teaspoon", "Teelöffel"),
    ("tbsp Tbsp EL", "tablespoon", "Esslöffel"),
    ("lb lbs", "pound", "Pfund"),
    ("oz", "ounce", "Unze|Unzen"),
    ("l L", "litre", "Liter"),
    ("ml mL", "millilitre", "Milliliter"),
    ("s sec", "second", "Sekunde|Sekunden"),
    ("ms", "millisecond", "Millisekunde|Millisekunden"),
    ("min Min", "minute", "Minute|Minuten"),
    ("h hr hrs Std", "hour", "Stunde|Stunden"),
    ("mph", "mile per hour|miles per hour", "Meile pro Stunde|Meilen pro Stunde"),
    ("°", "degree", "Grad"),
    ("°C ℃", "degree Celsius|degrees Celsius", "Grad Celsius"),
    ("°F", "degree Fahrenheit|degrees Fahrenheit", "Grad Fahrenheit"),
    ("%", "percent|percent", "Prozent"),
    ("mol", "mole", "Mol"),
    ("N", "newton", "Newton"),
    ("J", "joule", "Joule"),
    ("kJ", "kilojoule", "Kilojoule"),
    ("kcal", "kilocalorie", "Kilokalorie|Kilokalorien"),
    ("W", "watt", "Watt"),
    ("kW", "kilowatt", "Kilowatt"),
    ("kWh", "kilowatt hour", "Kilowattstunde|Kilowattstunden"),
    ("V", "volt", "Volt"),
    ("mA", "milliampere", "Milliampere"),
    ("Ω", "ohm", "Ohm"),
    ("Pa", "pascal", "Pascal"),
    ("hPa", "hectopascal", "Hektopascal"),
    ("Hz", "hertz|hertz", "Hertz"),
    ("kHz", "kilohertz|kilohertz", "Kilohertz"),
    ("MHz", "megahertz|megahertz", "Megahertz"),
    ("GHz", "gigahertz|gigahertz", "Gigahertz"),
    ("kB KB", "kilobyte", "Kilobyte"),
    ("MB", "megabyte", "Megabyte"),
    ("GB", "gigabyte", "Gigabyte"),
    ("TB", "terabyte", "Terabyte"),
];

const SCALES: [Names; 3] = [
    ("k K thousand Tsd.", "thousand|thousand", "Tausend"),
    ("m M million Mio. Mio Million Millionen", "million|million", "Million|Millionen"),
    ("bn B billion Mrd. Mrd Milliarde Milliarden", "billion|billion", "Milliarde|Milliarden"),
];

/// A German voice would take the point of `3.5` for a thousands mark. Where it may be one, it is said as it stands.
pub(crate) fn number(written: &str, tongue: Tongue) -> String {
    match written.split_once('.') {
        Some((whole, part)) if tongue == Tongue::German && !part.contains(['.', ',']) && part != "000" => {
            if part.len() == 3 && whole != "0" { format!("{whole} Punkt {part}") } else { format!("{whole},{part}") }
        }
        _ => written.into(),
    }
}

/// Those that have a name, such as three quarters.
pub(crate) fn fraction(upper: &str, lower: &str, tongue: Tongue) -> Option<String> {
    let english = "|half|third|quarter|fifth|sixth|seventh|eighth|ninth|tenth";
    let name =
        nth(tongue.pick(english, "|Halb|Drittel|Viertel|Fünftel|Sechstel|Siebtel|Achtel|Neuntel|Zehntel"), lower);
    let is_proper = !name.is_empty() && (1..lower.parse::<u8>().ok()?).contains(&upper.parse::<u8>().ok()?);
    is_proper.then(|| counted(upper, &inflected(name, upper, tongue), tongue))
}

/// The name of a unit such as `km/h` or `cm²`, for this many.
pub(crate) fn unit(symbol: &str, count: &str, tongue: Tongue) -> Option<String> {
    if let Some((what, per)) = symbol.split_once('/') {
        return Some([unit(what, count, tongue)?, unit(per, "1", tongue)?].join(tongue.pick(" per ", " pro ")));
    }
    let base = symbol.trim_end_matches(['²', '³']);
    let name = inflected(named(UNITS, base, tongue)?, count, tongue);
    Some(match (&symbol[base.len()..], tongue) {
        ("", _) => name,
        ("²", _) if !base.ends_with('m') => name + tongue.pick(" squared", " Quadrat"),
        (power, Tongue::German) => format!("{}{}", if power == "²" { "Quadrat" } else { "Kubik" }, name.to_lowercase()),
        (power, _) => format!("{} {name}", if power == "²" { "square" } else { "cubic" }),
    })
}

pub(super) fn money(text: &str, tongue: Tongue) -> String {
    static PRICE: LazyLock<Regex> = LazyLock::new(|| {
        let sign = r"(US\$|[$€£¥]|\b(?:USD|EUR|GBP|CHF|JPY)\b)";
        let scale = r"((?:[kKmMB]|bn)\b| (?:thousand|[mb]illion|Million(?:en)?|Milliarden?)\b| (?:Tsd|Mio|Mrd)\b\.?)?";
        let amount = format!(r"({NUMBER})(?:[,.][-–] ?)?(?:[-–][$€£]?({NUMBER}))?{scale}");
        pattern(&format!(r"{sign} ?{amount}|{amount}\s?{sign}"))
    });
    let price = |found: &Captures<'_>| {
        let order = if found.get(1).is_some() { [1, 2, 3, 4] } else { [8, 5, 6, 7] };
        let [sign, from, to, scale] = order.map(|number| group(found, number).trim());
        let Some(((_, english, german), cent, cent_in_german)) = CURRENCIES.iter().find(|it| is_among(sign, it.0.0))
        else {
            return found[0].to_owned();
        };
        let (range, amount) =
            if to.is_empty() { (String::new(), from) } else { (format!("{from} {} ", tongue.pick("to", "bis")), to) };
        let of = |count: &str, name| counted(count, &inflected(name, count, tongue), tongue);
        let name = tongue.pick(english, german);
        let words = match (named(&SCALES, scale, tongue), amount.rsplit_once(['.', ','])) {
            (Some(scale), _) => format!("{} {}", of(amount, scale), inflected(name, "2", tongue)),
            (None, Some((whole, "00"))) => of(whole, name),
            (None, Some((whole, cents))) if cents.len() == 2 => {
                let cents = of(cents.trim_start_matches('0'), tongue.pick(cent, cent_in_german));
                if whole == "0" { cents } else { format!("{} {} {cents}", of(whole, name), tongue.pick("and", "und")) }
            }
            _ => of(amount, name),
        };
        range + &words
    };
    PRICE.replace_all(text, price).into_owned()
}

pub(super) fn measures(text: &str, tongue: Tongue) -> String {
    static MEASURE: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"\b({NUMBER})(\s?)(°[CF]?|[%℃]|[\pL²³]+(?:/[\pL²³]+)?)(['’.-]\w)?")));
    static PAIR: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"{NUMBER}(?:[-–/:⁄]{NUMBER})+(\s?\pL)?|(?:^|[ (])[-−]\d")));
    let text =
        text.replace('½', " 1/2").replace('¼', " 1/4").replace('¾', " 3/4").replace('⅓', " 1/3").replace('⅔', " 2/3");
    let text = MEASURE.replace_all(&text, |found: &Captures<'_>| {
        let (count, symbol) = (&found[1], &found[3]);
        // The 1990s, 5G and 3m may be anything.
        let is_doubtful = found[2].is_empty() && symbol.len() == 1 && !"%g".contains(symbol) || found.get(4).is_some();
        let before = &text[..found.get_match().start()];
        let is_part = before.ends_with(['-', '–', '/', ':']);
        // As in the road I-95 N.
        let is_name = before.strip_suffix('-').is_some_and(|before| before.ends_with(char::is_alphabetic));
        match unit(symbol, count, tongue).filter(|_| !is_doubtful && !is_name) {
            Some(name) if is_part => format!("{count} {name}"),
            Some(name) => counted(count, &name, tongue),
            None => found[0].to_owned(),
        }
    });
    PAIR.replace_all(&text, |found: &Captures<'_>| {
        let written = found[0].strip_suffix(group(found, 1)).unwrap_or_default();
        let after_number =
            text[..found.get_match().start()].trim_end_matches(' ').ends_with(|last: char| last.is_ascii_digit());
        linked(written, found.get(1).is_some(), after_number, tongue) + group(found, 1)
    })
    .into_owned()
}

/// Numbers with signs between them. Where a sign may mean two things, its own name is said.
fn linked(written: &str, has_noun: bool, follows_number: bool, tongue: Tongue) -> String {
    let is_link = |c| "-−–/:⁄".contains(c);
    let size = |number: &str| (number.len(), number.to_owned());
    let (numbers, links) = (Vec::from_iter(written.split(is_link)), written.matches(is_link).collect::<String>());
    let link = match (&numbers[..], links.as_str()) {
        ([before, _], _) if !before.ends_with(|last: char| last.is_ascii_digit()) => "minus",
        ([upper, lower], "/" | "⁄") if let Some(share) = fraction(upper, lower, tongue) => {
            return if follows_number { format!("{} {share}", tongue.pick("and", "und")) } else { share };
        }
        ([upper, _], "/" | "⁄") if upper.len() < 4 => tongue.pick("over", "durch"),
        ([_, _], "–") => tongue.pick("to", "bis"),
        ([from, to], "-") if has_noun && size(from) < size(to) => tongue.pick("to", "bis"),
        // Minutes, or the second of a ratio.
        ([_, .., last], _) if links.starts_with(':') && last.len() == 2 && *last < "60" => ",",
        _ if links.chars().all(|link| link == ':') => tongue.pick("to", "zu"),
        _ => {
            let (slash, dash) = tongue.pick((" slash ", " dash "), (" Schrägstrich ", " Strich "));
            return written.replace(['/', '⁄'], slash).replace(['-', '–'], dash).replace(':', ", ");
        }
    };
    numbers.join(&format!(" {link} "))
}

fn named(names: &[Names], spelling: &str, tongue: Tongue) -> Option<&'static str> {
    names
        .iter()
        .find(|(spellings, ..)| is_among(spelling, spellings))
        .map(|(_, english, german)| tongue.pick(*english, *german))
}

fn inflected(name: &str, count: &str, tongue: Tongue) -> String {
    match name.split_once('|') {
        Some((one, many)) => if count == "1" { one } else { many }.into(),
        None if count == "1" || tongue == Tongue::German => name.into(),
        None => format!("{name}s"),
    }
}

/// A German voice would say "eins Meter".
fn counted(count: &str, name: &str, tongue: Tongue) -> String {
    let noun = name.split(' ').next().unwrap_or_default();
    let is_feminine =
        noun.ends_with(['e', 'n']) && !["oule", "yte", "pere", "ton", "en"].iter().any(|end| noun.ends_with(end));
    match (count, tongue) {
        ("1", Tongue::German) => format!("{} {name}", if is_feminine { "eine" } else { "ein" }),
        _ => format!("{count} {name}"),
    }
}
