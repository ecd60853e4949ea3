//! Conditions on a table's rows, such as `Year >= 2020`.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::collections::BTreeSet;

use crate::media::table::{Hints, Table, date, is_same, listed, number, quoted};

/// Longer spellings come before their parts.
const OPERATORS: &[(&str, Test)] = &[
    ("!=", Test::IsNot),
    ("<>", Test::IsNot),
    ("<=", Test::Orders(&[Less, Equal])),
    (">=", Test::Orders(&[Greater, Equal])),
    ("==", Test::Is),
    ("=", Test::Is),
    ("<", Test::Orders(&[Less])),
    (">", Test::Orders(&[Greater])),
    (" contains ", Test::Contains),
];
const MAX_CONDITIONS: usize = 20;
const MAX_ALTERNATIVES: usize = 50;

#[derive(Clone, Copy)]
enum Test {
    Is,
    IsNot,
    Contains,
    Orders(&'static [Ordering]),
}

pub(crate) struct Condition<'a> {
    pub column: &'a str,
    test: Test,
    alternatives: Vec<&'a str>,
}

pub(crate) fn parse<'a>(texts: &[&'a str]) -> Result<Vec<Condition<'a>>, String> {
    let mut conditions = Vec::new();
    for text in texts {
        // "and" joins conditions, unless it is part of a value.
        let joined = text.split(" and ").flat_map(|part| part.split(" AND ")).flat_map(|part| part.split("&&"));
        let parts: Option<Vec<_>> = joined.map(Condition::parse).collect();
        conditions.extend(parts.or_else(|| Some(vec![Condition::parse(text)?])).ok_or_else(|| {
            let operators = "=, !=, <, <=, >, >= or contains";
            format!("Write the filter {} as a column, then {operators}, then a value.", quoted(text))
        })?);
    }
    if conditions.len() > MAX_CONDITIONS || conditions.iter().any(|it| it.alternatives.len() > MAX_ALTERNATIVES) {
        return Err(format!("Use at most {MAX_CONDITIONS} filters, with {MAX_ALTERNATIVES} values each."));
    }
    Ok(conditions)
}

impl<'a> Condition<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let splits = OPERATORS.iter().filter_map(|(operator, test)| Some((text.split_once(operator)?, *test)));
        let ((column, value), test) = splits.min_by_key(|((column, _), _)| column.len())?;
        let bare = |text: &'a str| text.trim().trim_matches(['"', '\'', '`']);
        Some(Self { column: bare(column), test, alternatives: value.split('|').map(bare).collect() })
    }

    /// Keeps the rows that meet the condition. Keeping none is an error.
    pub(crate) fn apply(&self, table: &Table, hints: Hints, rows: &mut Vec<usize>) -> Result<(), String> {
        let column = table.column(self.column)?;
        let bounds: Vec<_> = self.alternatives.iter().map(|text| Bound::of(text)).collect();
        let dates = if bounds.iter().any(|it| it.date.is_some()) { column.dates(hints)? } else { Vec::new() };
        let numbers = if bounds.iter().any(|it| it.number.is_some()) { column.numbers(hints)?.values } else { vec![] };
        let unordered = bounds.iter().find(|it| it.number.is_none() && it.date.is_none());
        if let (Test::Orders(_), Some(bad)) = (self.test, unordered) {
            return Err(format!("< and > compare with a number or an ISO date, and {} is neither.", quoted(bad.text)));
        }
        let order = |row: usize, bound: &Bound| match (dates.get(row), &bound.date, numbers.get(row), bound.number) {
            (Some(Some(date)), Some(start), ..) => Some(date.to_string().get(..start.len())?.cmp(start)),
            (.., Some(Some(number)), Some(bound)) => number.partial_cmp(&bound),
            _ => is_same(&column.text(row), bound.text).then_some(Equal),
        };
        let is_any =
            |row, wanted: &[Ordering]| bounds.iter().filter_map(|it| order(row, it)).any(|it| wanted.contains(&it));
        let before = rows.clone();
        rows.retain(|&row| match self.test {
            Test::Is => is_any(row, &[Equal]),
            Test::IsNot => !is_any(row, &[Equal]),
            Test::Orders(wanted) => is_any(row, wanted),
            Test::Contains => bounds.iter().any(|it| column.text(row).to_lowercase().contains(&it.text.to_lowercase())),
        });
        if rows.is_empty() {
            let seen: BTreeSet<_> = before.into_iter().map(|row| column.text(row)).collect();
            let (name, seen) = (quoted(column.name), listed(seen));
            return Err(format!("No row passes the filter on {name}. Among its values: {seen}."));
        }
        Ok(())
    }
}

struct Bound<'a> {
    text: &'a str,
    number: Option<f64>,
    /// The start of an ISO time, as long as was given, so that `= 2024` means all of that year.
    date: Option<String>,
}

impl<'a> Bound<'a> {
    fn of(text: &'a str) -> Self {
        let length = match text.split(|c: char| !c.is_alphanumeric() || c == 'T').filter(|it| !it.is_empty()).count() {
            2 => "2024-01".len(),
            3 => "2024-01-01".len(),
            _ => "2024-01-01T00:00:00".len(),
        };
        let is_year = text.len() == 4 && text.bytes().all(|byte| byte.is_ascii_digit());
        let date = date::Reading::of(text).certain().map(|date| date.to_string().chars().take(length).collect());
        Self { text, number: number::Reading::of(text).value(), date: date.or(is_year.then(|| text.into())) }
    }
}
