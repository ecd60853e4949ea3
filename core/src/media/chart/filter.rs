//! Turns conditions such as `Year >= 2020` into SQL.

use crate::media::table::query::literal;
use crate::media::table::{Column, date, folded, number, quoted};

/// Longer spellings come before their parts.
const OPERATORS: &[(&str, Test)] = &[
    ("!=", Test::IsNot),
    ("<>", Test::IsNot),
    ("<=", Test::Orders("<=")),
    (">=", Test::Orders(">=")),
    ("==", Test::Is),
    ("=", Test::Is),
    ("<", Test::Orders("<")),
    (">", Test::Orders(">")),
    (" contains ", Test::Contains),
];
const MAX_CONDITIONS: usize = 20;
const MAX_ALTERNATIVES: usize = 50;

#[derive(Clone, Copy)]
enum Test {
    Is,
    IsNot,
    Contains,
    Orders(&'static str),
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

    /// The values that it asks for or against, as SQL compares with them.
    pub(crate) fn literals(&self) -> String {
        self.alternatives.iter().map(|text| format!("= {}", literal(text))).collect()
    }

    /// For a view in which the column's dates or numbers are `value`, and its cells as they were written are `text`.
    pub(crate) fn sql(&self, column: &Column) -> Result<String, String> {
        let as_text = |text: &str| literal(&folded(text));
        let is_label = |text: &str| column.has_twins() && column.rows().any(|row| column.text(row) == text);
        let one = |text: &&str| match (self.test, comparison(column, text)) {
            (Test::Contains, _) => Ok(format!("instr(fold(text), {}) > 0", as_text(text))),
            (Test::Orders(operator), Some((left, right))) => Ok(format!("{left} {operator} {right}")),
            (Test::Orders(_), None) => Err(format!(
                "< and > compare with a number or an ISO date, and {} is not what the column holds.",
                quoted(text)
            )),
            (Test::Is | Test::IsNot, Some((left, right))) if !is_label(text) => Ok(format!("{left} IS {right}")),
            (Test::Is | Test::IsNot, _) => Ok(format!("fold(ifnull(text, '')) = {}", as_text(text))),
        };
        let any = self.alternatives.iter().map(one).collect::<Result<Vec<_>, _>>()?.join(" OR ");
        Ok(if let Test::IsNot = self.test { format!("NOT ({any})") } else { any })
    }
}

/// The two sides of a comparison by value. A date counts as far as it is given, so `= 2024` means all of that year.
fn comparison(column: &Column, text: &str) -> Option<(String, String)> {
    if !column.is_temporal() {
        return Some(("value".into(), format!("{:?}", number::Reading::of(text).value()?)));
    }
    let is_year = text.len() == 4 && text.bytes().all(|byte| byte.is_ascii_digit());
    let iso = if is_year { text.into() } else { date::Reading::of(text).certain()?.to_string().replace('T', " ") };
    let length = match text.split(|c: char| !c.is_alphanumeric() || c == 'T').filter(|it| !it.is_empty()).count() {
        1 => "2024".len(),
        2 => "2024-01".len(),
        3 => "2024-01-01".len(),
        _ => "2024-01-01 00:00:00".len(),
    };
    Some((format!("substr(datetime(value), 1, {length})"), literal(iso.get(..length)?)))
}
