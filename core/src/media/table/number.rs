//! Numbers as people write them: `1.234,50 €`, `$1,234.50`, `(12)`, `3 %`.

use std::collections::BTreeSet;

use super::{Cell, Column, HEAD_ROWS, Hints, Origin, quoted};

/// Longer ones come before their parts.
const UNITS: &[&str] = &[
    "%", "‰", "US$", "R$", "$", "€", "£", "¥", "￥", "₹", "₽", "₩", "₺", "zł", "Kč", "kr", "EUR", "USD", "GBP", "CHF",
    "JPY", "CNY", "CAD", "AUD", "INR", "SEK", "NOK", "DKK", "PLN",
];
const MINUS: [char; 3] = ['-', '−', '–'];
const GROUP_MARKS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// What a text is worth with each decimal mark.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Reading {
    with_point: Option<f64>,
    with_comma: Option<f64>,
    unit: Option<&'static str>,
}

impl Reading {
    pub(crate) fn of(text: &str) -> Self {
        let mut rest = text.trim().trim_start_matches('\'');
        let (mut unit, mut signs) = (None, 0);
        // Signs, brackets and units come in any order.
        for _ in 0..3 {
            let bracketed = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
            if let Some(inner) = bracketed.or(rest.strip_prefix(MINUS)).or(rest.strip_suffix(MINUS)) {
                (rest, signs) = (inner.trim(), signs + 1);
            } else if rest.starts_with(|c: char| c.is_ascii_digit()) && rest.ends_with(|c: char| c.is_ascii_digit()) {
                break;
            } else if let Some((inner, found)) =
                UNITS.iter().find_map(|unit| Some((rest.strip_prefix(unit).or(rest.strip_suffix(unit))?, *unit)))
            {
                (rest, unit) = (inner.trim(), Some(found));
            } else {
                rest = rest.strip_prefix('+').unwrap_or(rest);
            }
        }
        let sign = [1.0, -1.0].get(signs);
        let value = |decimal, group| Some(unsigned(rest, decimal, group)? * sign?);
        Self { with_point: value('.', ','), with_comma: value(',', '.'), unit }
    }

    /// With a decimal point, if it can be read so.
    pub(crate) fn value(self) -> Option<f64> {
        self.with_point.or(self.with_comma)
    }

    fn is_ambiguous(self) -> bool {
        self.with_point.zip(self.with_comma).is_some_and(|(a, b)| a != b)
    }
}

fn unsigned(text: &str, decimal: char, group: char) -> Option<f64> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let groups: Vec<_> = whole.split(|c| c == group || GROUP_MARKS.contains(&c)).collect();
    let is_well_grouped = match groups.as_slice() {
        // India groups by two, above the thousands.
        [first, middle @ .., last] => {
            matches!(first.len(), 1..=3)
                && !first.starts_with('0')
                && middle.iter().all(|group| matches!(group.len(), 2 | 3))
                && last.len() == 3
        }
        _ => true,
    };
    let is_digits = groups.iter().chain([&fraction]).all(|part| part.bytes().all(|byte| byte.is_ascii_digit()));
    let plain = (is_well_grouped && is_digits).then(|| format!("{}.{fraction}e{exponent}", groups.concat()))?;
    plain.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Without the noise that arithmetic leaves in a float's last digits.
pub(crate) fn tidy(value: f64) -> f64 {
    if value.fract() == 0.0 { value + 0.0 } else { format!("{value:.12e}").parse().unwrap_or(value) }
}

pub(crate) struct Numbers {
    /// One for each row.
    pub values: Vec<Option<f64>>,
    pub units: BTreeSet<&'static str>,
    /// What had to be assumed.
    pub note: Option<String>,
}

impl Column<'_> {
    /// Whether `1.234` is about one or about a thousand follows from the rest of the column, or else of the table.
    pub(crate) fn numbers(self, hints: Hints) -> Result<Numbers, String> {
        let readings: Vec<_> = self.readings().collect();
        let (mut has_comma, mut note) = (false, None);
        if let Some(row) = readings.iter().position(|reading| reading.is_ambiguous()) {
            let table = || self.table.columns().flat_map(|column| column.readings().take(4 * HEAD_ROWS));
            let doubt = format!("In {}, the decimal mark is unclear ({}).", quoted(self.name), self.cite(row));
            match shows_comma(readings.iter().copied()).or(hints.decimal_comma).or_else(|| shows_comma(table())) {
                Some(shown) => has_comma = shown,
                None if matches!(self.table.origin, Origin::Text { delimiter: b',' }) => {
                    note = Some(format!("{doubt} It was taken to be a point; if not, set source.decimal_comma."));
                }
                None => return Err(format!("{doubt} Set source.decimal_comma to true or false.")),
            }
        }
        let value = |it: &Reading| if has_comma { it.with_comma.or(it.with_point) } else { it.value() };
        let units = readings.iter().filter(|it| it.value().is_some()).filter_map(|it| it.unit).collect();
        Ok(Numbers { values: readings.iter().map(value).collect(), units, note })
    }

    pub(crate) fn is_mostly_numbers(self) -> bool {
        let filled = self.cells().flatten().filter(|cell| !cell.is_empty()).count();
        2 * self.readings().filter(|reading| reading.value().is_some()).count() >= filled
    }

    fn readings(self) -> impl Iterator<Item = Reading> {
        let certain = |value: f64, unit| {
            let value = value.is_finite().then_some(value);
            Reading { with_point: value, with_comma: value, unit }
        };
        self.cells().map(move |cell| match cell {
            Some(Cell::Text(text)) => Reading::of(text),
            Some(Cell::Number(value)) => certain(*value, None),
            Some(Cell::Percent(value)) => certain(*value, Some("%")),
            None => Reading::default(),
        })
    }
}

/// `None` if no number settles it, or if they disagree.
fn shows_comma(readings: impl Iterator<Item = Reading>) -> Option<bool> {
    let mut telling =
        readings.filter(|it| it.with_point.is_some() != it.with_comma.is_some()).map(|it| it.with_comma.is_some());
    let first = telling.next()?;
    telling.all(|other| other == first).then_some(first)
}
