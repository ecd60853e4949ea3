//! What is read rightly, and can still make a sum or a comparison wrong. None of it changes a value.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Column, Type, counted, date, folded, listed, number, quoted};

const SIDES: [[&str; 2]; 6] =
    [["s", "h"], ["soll", "haben"], ["d", "c"], ["dr", "cr"], ["debit", "credit"], ["dbit", "crdt"]];
/// Measuring stations and surveys write these where there is no value.
const SENTINELS: [f64; 5] = [-99.9, -999.0, -999.9, -9999.0, -99999.0];
const MOST_KINDS: usize = 30;

/// A statement may say in columns of their own which amounts are debits, and in which currency they are.
pub(super) fn note_on_amounts(columns: &mut [Column]) {
    let (mut sides, mut currencies) = (None, None);
    for (column, kinds) in columns.iter().filter_map(|column| Some((column, kinds(column)?))) {
        let is_among =
            |names: &[&str]| kinds.iter().all(|kind| names.iter().any(|name| name.eq_ignore_ascii_case(kind)));
        if SIDES.iter().any(|sides| is_among(sides)) {
            sides = Some(quoted(&column.name));
        } else if kinds.iter().filter(|kind| number::UNITS.contains(kind)).count() > 1 {
            currencies = Some(format!("{} mixes {}", quoted(&column.name), listed(kinds)));
        }
    }
    for column in columns.iter_mut().filter(|column| column.holds == Type::Number && column.note.is_none()) {
        let (name, values) = (quoted(&column.name), column.values().iter().copied());
        let least = values.clone().fold(f64::INFINITY, f64::min);
        let stands_apart = || values.clone().all(|value| value.is_nan() || value == least || value > least / 4.0);
        column.note = if let Some(sides) = sides.as_ref().filter(|_| least >= 0.0) {
            Some(format!(
                "{name} has no minus signs, and {sides} seems to tell debits from credits. If so, a plain sum adds both."
            ))
        } else if SENTINELS.contains(&least) && stands_apart() {
            Some(format!("In {name}, {least} may stand for a missing value. If so, filter it out."))
        } else {
            currencies.as_ref().map(|mixed| format!("{mixed}. If they are the units of {name}, do not add them up."))
        };
    }
}

/// The different texts of a column that has several, but few.
fn kinds(column: &Column) -> Option<BTreeSet<&str>> {
    let mut kinds = BTreeSet::new();
    for text in column.rows().map(|row| column.text(row)).filter(|text| !text.is_empty()) {
        kinds.insert(text);
        if kinds.len() > MOST_KINDS || text.len() > "credit".len() {
            return None;
        }
    }
    (kinds.len() > 1).then_some(kinds)
}

/// A row with words in the place of its date, such as a closing balance, counts in every query that asks for no date.
pub(super) fn undated(columns: &[Arc<Column>], totals: &[(u32, String)]) -> Option<String> {
    let dates = columns.iter().find(|column| column.is_temporal()).filter(|column| column.has_misfits())?;
    let is_undated = |row: &u32| dates.value(*row).is_none() && !number::is_gap(dates.text(*row));
    let rows = Vec::from_iter(dates.rows().filter(is_undated).filter(|row| totals.iter().all(|total| total.0 != *row)));
    let (first, name) = (dates.cite(*rows.first()?), quoted(&dates.name));
    Some(format!(
        "{name} has no date in {} (first: {first}). If that is a balance or a remark, add WHERE {name} IS NOT NULL.",
        counted(rows.len(), "row")
    ))
}

/// Of a column that a query reads. SQLite would count text as 0, and compare dates letter by letter.
pub(super) fn check_query(sql: &str, column: &Column) -> Result<Option<String>, String> {
    let (name, plain) = (quoted(&column.name), folded(sql).replace(['"', '`', '[', ']'], ""));
    let is_in = |function: &str| plain.contains(&format!("{function}({})", folded(&column.name)));
    let literals = || sql.split('\'').skip(1).step_by(2);
    let is_date = |text: &&str| date::Reading::of(text).in_order(true).is_some();
    let is_iso =
        |text: &&str| matches!(text.as_bytes(), [_, _, _, _, b'-', _, _] | [_, _, _, _, b'-', _, _, b'-', _, _, ..]);
    if column.holds == Type::Text
        && ["sum", "avg", "total"].into_iter().any(is_in)
        && let Some(row) =
            column.rows().find(|row| !column.text(*row).is_empty() && column.text(*row).parse::<f64>().is_err())
    {
        return Err(format!(
            "{name} is text ({}), which would count as 0. Make numbers of it in the query.",
            column.cite(row)
        ));
    }
    if column.is_temporal()
        && !plain.contains("strftime(")
        && let Some(other) = literals().filter(is_date).find(|it| !is_iso(it))
    {
        return Err(format!("In a query, {name} is ISO text. Write {} as YYYY-MM-DD.", quoted(other)));
    }
    let compares_days = literals().any(|text| is_iso(&text) && text.len() == "YYYY-MM-DD".len());
    let may_miss = column.holds == Type::DateTime && compares_days && !is_in("date");
    Ok(may_miss
        .then(|| format!("{name} has times, so =, <= and BETWEEN miss the last day. Compare date({name}) instead.")))
}
