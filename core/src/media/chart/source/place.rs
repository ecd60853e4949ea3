//! Where each row goes along x.

use std::collections::HashMap;

use super::{BLANK, Measure, Rows};
use crate::chat::chart::Kind;
use crate::chat::chart::Positions;
use crate::media::chart::spec::{Period, Source};
use crate::media::chart::{one_line, time};
use crate::media::table::{Column, quoted};

pub(crate) struct Places {
    pub title: String,
    /// By row, an index into `labels` and `scale`.
    of_row: HashMap<usize, usize>,
    /// Distinct: numbers and dates in their order, names as they first appear.
    pub labels: Vec<String>,
    scale: Positions,
}

impl Places {
    pub(crate) fn read(
        column: Column,
        kind: Kind,
        source: &Source,
        measures: &[Measure],
        rows: &mut Rows,
    ) -> Result<Self, String> {
        // Footnotes have no value, and so no say in what the column holds.
        let has_value = |row: &usize| measures.iter().any(|measure| measure.at(*row).is_some());
        let valued: Vec<_> = rows.kept.iter().copied().filter(has_value).collect();
        let filled: Vec<_> = valued.iter().copied().filter(|row| !column.text(*row).is_empty()).collect();
        let is_scaled = matches!(kind, Kind::Line | Kind::Area | Kind::Scatter);
        // A scale is worth skipping a few odd rows for. A bar can simply carry their text.
        let needed = if is_scaled || source.period.is_some() { filled.len() * 3 / 4 } else { filled.len() };
        let holds = |it: &Measure| filled.iter().filter(|row| it.at(**row).is_some()).count() >= needed.max(1);

        let start = |date: jiff::civil::DateTime| source.period.map_or(date, |it| it.start(date.date()).into());
        let dates = column.dates(rows.hints)?.into_iter().map(|date| date.map(start).map(time::seconds));
        let times = Measure { name: column.name.into(), values: dates.collect() };
        if holds(&times) {
            let (of_row, times) = ranked(column, "date", &times, rows);
            let labels: Vec<String> = match source.period {
                Some(period) => times.iter().map(|start| period.label(time::civil(*start))).collect(),
                None => time::texts(&times),
            };
            let is_scaled = is_scaled && source.period != Some(Period::Quarter);
            let scale = if is_scaled { Positions::Times(times) } else { Positions::Steps(labels.clone()) };
            return Ok(Self { title: column.name.into(), of_row, labels, scale });
        }
        if source.period.is_some() {
            rows.notes.push(format!("The period was ignored, since {} does not hold dates.", quoted(column.name)));
        }
        if column.is_mostly_numbers()
            && let numbers = rows.numbers(column)?
            && holds(&numbers)
        {
            let (of_row, values) = ranked(column, "number", &numbers, rows);
            // As written, so that a postcode keeps its leading zero.
            let mut labels = vec![String::new(); values.len()];
            for (row, place) in rows.kept.iter().rev().filter_map(|row| Some((*row, *of_row.get(row)?))) {
                labels[place] = one_line(&column.text(row));
            }
            let scale = if is_scaled { Positions::Numbers(values) } else { Positions::Steps(labels.clone()) };
            return Ok(Self { title: numbers.name, of_row, labels, scale });
        }

        let (mut known, mut labels) = (HashMap::new(), Vec::new());
        let of_row = valued.into_iter().map(|row| {
            let place = known.entry(column.text(row)).or_insert_with_key(|name| {
                labels.push(one_line(if name.is_empty() { BLANK } else { name }));
                labels.len() - 1
            });
            (row, *place)
        });
        let of_row = of_row.collect();
        Ok(Self { title: column.name.into(), of_row, scale: Positions::Names(labels.clone()), labels })
    }

    pub(crate) fn of(&self, row: usize) -> Option<usize> {
        self.of_row.get(&row).copied()
    }

    pub(crate) fn positions(&self, order: &[usize]) -> Positions {
        match &self.scale {
            Positions::Names(labels) => Positions::Names(picked(labels, order)),
            Positions::Steps(labels) => Positions::Steps(picked(labels, order)),
            Positions::Numbers(numbers) => Positions::Numbers(picked(numbers, order)),
            Positions::Times(times) => Positions::Times(picked(times, order)),
        }
    }
}

pub(crate) fn picked<T: Clone>(items: &[T], order: &[usize]) -> Vec<T> {
    order.iter().filter_map(|index| items.get(*index).cloned()).collect()
}

/// Each row's rank, and the distinct values in order. Rows without a value are dropped.
fn ranked(column: Column, expected: &str, x: &Measure, rows: &mut Rows) -> (HashMap<usize, usize>, Vec<f64>) {
    rows.note_skipped(column, expected, |row| x.at(row).is_none());
    rows.kept.retain(|row| x.at(*row).is_some());
    let mut values: Vec<_> = rows.kept.iter().filter_map(|row| x.at(*row)).collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    let rank = |row: &usize| x.at(*row).map(|own| (*row, values.partition_point(|value| *value < own)));
    (rows.kept.iter().filter_map(rank).collect(), values)
}
