//! Where each row goes along x.

use std::collections::HashMap;
use std::sync::Arc;

use super::Account;
use crate::chat::chart::{Kind, Positions};
use crate::media::chart::spec::Period;
use crate::media::chart::words::Words;
use crate::media::chart::{MAX_POINTS, one_line, time};
use crate::media::table::{Column, Type, date, quoted};

pub(super) struct Axis {
    /// Rows with the same value in it are at the same place.
    pub column: Arc<Column>,
    order: Order,
    /// Whether distances along it mean something.
    is_scaled: bool,
}

enum Order {
    /// As they first appear.
    Names,
    /// By this column. Labels stay as they were written.
    Numbers(Arc<Column>),
    Dates(Option<Period>),
}

/// A place on the axis: its first row, unless it is a period that has none, and its value.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub row: Option<u32>,
    pub value: f64,
}

impl Axis {
    /// Rows that have no place on it are taken out.
    pub(super) fn of(
        column: &Arc<Column>,
        kind: Kind,
        period: Option<Period>,
        rows: &mut Arc<[u32]>,
        account: &mut Account,
    ) -> Result<Self, String> {
        let is_scaled = matches!(kind, Kind::Line | Kind::Area | Kind::Scatter | Kind::Bubble);
        account.notes.extend(column.note_on_blanks(rows));
        if period.is_some() && !column.is_temporal() {
            account.notes.push(format!("The period was ignored, since {} does not hold dates.", quoted(&column.name)));
        }
        // A scale is worth skipping a few odd rows for. A bar can simply carry their text.
        let may_skip = is_scaled || (period.is_some() && column.is_temporal());
        if column.holds == Type::Text || !(may_skip || rows.iter().all(|row| column.value(*row).is_some())) {
            return Ok(Self { column: column.as_written(), order: Order::Names, is_scaled: false });
        }
        account.using(column.clone(), rows)?;
        *rows = rows.iter().copied().filter(|row| column.value(*row).is_some()).collect();

        if column.is_numeric() {
            let order = Order::Numbers(column.clone());
            return Ok(Self { column: if is_scaled { column.clone() } else { column.as_written() }, order, is_scaled });
        }
        let Some(period) = period else {
            return Ok(Self { column: column.clone(), order: Order::Dates(None), is_scaled });
        };
        let mut starts = foldhash::HashMap::default();
        let start = |seconds: f64| {
            let day = (seconds / date::DAY).floor() as i64;
            *starts.entry(day).or_insert_with(|| date::seconds(period.start(date::civil(seconds).date()).into()))
        };
        let column = Arc::new(column.mapped(Type::Date, start));
        Ok(Self { column, order: Order::Dates(Some(period)), is_scaled: is_scaled && period != Period::Quarter })
    }

    pub(super) fn title(&self) -> String {
        super::pivot::titled(&self.column)
    }

    /// Tells places apart.
    pub(super) fn key(&self, row: u32) -> Option<u64> {
        self.column.value(row).map(|value| (value + 0.0).to_bits())
    }

    pub(super) fn place(&self, row: u32) -> Place {
        let value = match &self.order {
            Order::Names => None,
            Order::Numbers(numbers) => numbers.value(row),
            Order::Dates(_) => self.column.value(row),
        };
        Place { row: Some(row), value: value.unwrap_or(f64::from(row)) }
    }

    /// Each once, and in order.
    pub(super) fn places(&self, rows: impl Iterator<Item = u32>) -> Vec<Place> {
        let mut first_rows = HashMap::new();
        for row in rows {
            first_rows.entry(self.key(row)).and_modify(|first| *first = row.min(*first)).or_insert(row);
        }
        let mut places = Vec::from_iter(first_rows.into_values().map(|row| self.place(row)));
        places.sort_by(|a, b| a.value.total_cmp(&b.value).then(a.row.cmp(&b.row)));
        places
    }

    /// With the periods in between that have no rows, so that they are not closed up.
    pub(super) fn with_gaps(&self, places: Vec<Place>) -> Vec<Place> {
        let day = |place: &Place| date::civil(place.value).date();
        let is_monthly = || {
            places.iter().all(|place| date::civil(place.value) == day(place).first_of_month().into())
                && places.array_windows().any(|[a, b]| Period::Month.after(day(a)) == day(b))
        };
        let period = match self.order {
            Order::Dates(Some(period)) => period,
            Order::Dates(None) if !self.is_scaled && is_monthly() => Period::Month,
            _ => return places,
        };
        let mut all = Vec::<Place>::new();
        for place in places {
            while let Some(next) = all.last().map(|last| period.after(day(last)))
                && next < day(&place)
                && all.len() <= MAX_POINTS
            {
                all.push(Place { row: None, value: date::seconds(next.into()) });
            }
            all.push(place);
        }
        all
    }

    pub(super) fn labels(&self, places: &[Place], words: Words) -> Vec<String> {
        let written = |place: &Place| match place.row.map_or("", |row| self.column.text(row)) {
            "" => words.get("blank"),
            text => one_line(text),
        };
        match self.order {
            Order::Names | Order::Numbers(_) => places.iter().map(written).collect(),
            Order::Dates(Some(period)) => places.iter().map(|it| period.label(date::civil(it.value))).collect(),
            Order::Dates(None) => time::texts(&values(places)),
        }
    }

    pub(super) fn positions(&self, places: &[Place], words: Words) -> Positions {
        match self.order {
            Order::Names => Positions::Names(self.labels(places, words)),
            Order::Numbers(_) if self.is_scaled => Positions::Numbers(values(places)),
            Order::Dates(_) if self.is_scaled => Positions::Times(values(places)),
            _ => Positions::Steps(self.labels(places, words)),
        }
    }

    /// Nobody expects a line to break at each weekend.
    pub(super) fn is_by_day(&self) -> bool {
        matches!(self.order, Order::Dates(Some(Period::Day)))
    }
}

fn values(places: &[Place]) -> Vec<f64> {
    places.iter().map(|place| place.value).collect()
}
