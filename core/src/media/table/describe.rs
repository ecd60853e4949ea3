//! A table in words, for the model.

use std::collections::HashSet;
use std::fmt;

use super::{Column, Table, Type, counted, date, listed, number, on_one_line, quoted};
use crate::chat::chart::{Reason, Skipped};

/// A column with no more different texts has them all listed.
const MOST_LISTED: usize = 12;

impl Table {
    /// The header, and then the rows.
    pub(crate) fn lines(&self, between: &str) -> impl Iterator<Item = String> {
        let names = Vec::from_iter(self.columns.iter().map(|column| &*column.name)).join(between);
        let line = move |row| Vec::from_iter(self.columns.iter().map(|it| on_one_line(it.text(row)))).join(between);
        [names].into_iter().chain(self.grid.rows().map(line))
    }

    pub(crate) fn list_columns(&self) -> String {
        let example = |column: &Column| match column.rows().map(|row| column.text(row)).find(|it| !it.is_empty()) {
            Some(example) => format!("{} (such as {})", quoted(&column.name), quoted(example)),
            None => format!("{} (empty)", quoted(&column.name)),
        };
        let known = Vec::from_iter(self.columns.iter().take(60).map(|column| example(column)));
        [&[format!("The columns are: {}.", known.join(", "))], self.notes.as_slice()].concat().join(" ")
    }

    pub(crate) fn describe(&self) -> String {
        let (view, skipped) = self.view("");
        let mut lines = vec![format!("The table t has {}, and these columns:", counted(view.rows.len(), "row"))];
        lines.extend(view.columns.iter().map(|(name, column)| format!("- {name:?}: {}", column.describe(&view.rows))));
        lines.extend(self.notes.iter().cloned().chain(skipped.iter().map(Skipped::to_string)));
        lines.join("\n")
    }
}

impl Column {
    fn describe(&self, rows: &[u32]) -> String {
        let mut said = if self.holds == Type::Text { self.describe_texts(rows) } else { self.describe_range(rows) };
        let lacking = rows.iter().filter(|row| self.value(**row).is_none()).count();
        if lacking > 0 {
            said += &format!("; NULL in {}", counted(lacking, "row"));
        }
        let notes = [self.doubt.clone(), self.note.clone(), self.note_on_blanks(rows)].into_iter().flatten();
        notes.fold(said + ".", |said, note| format!("{said} {note}"))
    }

    fn describe_texts(&self, rows: &[u32]) -> String {
        let mut seen = HashSet::new();
        let texts = rows.iter().map(|row| self.text(*row)).filter(|text| !text.is_empty());
        let different = Vec::from_iter(texts.filter(|text| seen.insert(*text)));
        match different.len() {
            0 => "empty".into(),
            1..=MOST_LISTED => format!("text, one of {}", listed(different)),
            count => format!("text, {count} different, such as {}", listed(&different[..3])),
        }
    }

    fn describe_range(&self, rows: &[u32]) -> String {
        let values = || rows.iter().filter_map(|row| self.value(*row));
        let written = |value: f64| match self.holds {
            Type::Date => date::civil(value).date().to_string(),
            Type::DateTime => date::civil(value).to_string().replace('T', " "),
            _ => number::written(number::tidy(value)),
        };
        let [low, high] = [f64::min, f64::max].map(|choose| values().reduce(choose).map(written).unwrap_or_default());
        let holds = match self.holds {
            Type::Year => "integer",
            Type::Date | Type::DateTime => "date as ISO text",
            _ => "number",
        };
        format!("{holds}{}, from {low} to {high}", self.unit.map(|unit| format!(" in {unit}")).unwrap_or_default())
    }

    /// Merged cells that were saved as CSV leave blanks, and so does a label that was never filled in.
    pub(crate) fn note_on_blanks(&self, rows: &[u32]) -> Option<String> {
        let blanks = rows.iter().filter(|row| self.text(**row).is_empty()).count();
        let could_be_merged = self.holds != Type::Number && !self.text(*rows.first()?).is_empty() && self.is_leading();
        if blanks == 0 || !could_be_merged {
            return None;
        }
        let (name, blanks) = (quoted(&self.name), counted(blanks, "row"));
        Some(format!("{name} is blank in {blanks}. If a blank stands for the label above it, set fill_down to true."))
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = counted(self.count, "row");
        let why = match &self.reason {
            Reason::Total => "that other rows add up to, unless a filter or query names the label".into(),
            Reason::TooLong => "with more cells than the header".into(),
            Reason::Header => "repeating the header".into(),
            Reason::Footnote => "of notes below the table".into(),
            Reason::OtherTable => "of another table, which header_row can choose".into(),
            Reason::Empty(column) => format!("where {} is empty", quoted(column)),
            Reason::NotNumber(column) => format!("where {} is not a number", quoted(column)),
            Reason::NotDate(column) => format!("where {} is not a date", quoted(column)),
            Reason::Filtered => return write!(formatter, "The filter left out {rows}."),
            Reason::NotTop => {
                return write!(formatter, "Left out the smallest {}, by size whatever the sign.", self.count);
            }
            Reason::NotPositive => {
                return write!(formatter, "The log scale cannot show {} of 0 or less.", counted(self.count, "value"));
            }
        };
        write!(formatter, "Skipped {rows} {why} (first: row {}, {}).", self.first_row, quoted(&self.cell))
    }
}
