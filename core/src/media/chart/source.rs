//! Data from a table: its rows are filtered, placed by x, split into groups and aggregated.

mod place;

use std::collections::HashMap;

use super::spec::{Aggregate, Count, List, Source, Text};
use super::{Data, MAX_SERIES, Positions, Series, check_size, filter};
use crate::chat::chart::Kind;
use crate::media::table::number::tidy;
use crate::media::table::{Column, Hints, Table, counted, listed, quoted};

use place::{Places, picked};

const BLANK: &str = "(blank)";

pub(crate) fn read(kind: Kind, source: &Source, bytes: &[u8]) -> Result<Data, String> {
    let (mut x, mut y, group) = (Text::given(&source.x), List::filled(&source.y), Text::given(&source.group));
    if kind == Kind::Histogram
        && let Some(name) = x.take()
        && y.is_empty()
    {
        y.push(name);
    }
    check_size(y.len(), 0)?;
    let filters = List::filled(&source.filter);
    let conditions = filter::parse(&filters)?;
    let wanted: Vec<_> =
        x.into_iter().chain(y.clone()).chain(group).chain(conditions.iter().map(|it| it.column)).collect();
    let table = Table::read(bytes, Text::given(&source.sheet), &wanted)?;
    if x.is_none() && (kind != Kind::Histogram || y.is_empty()) {
        return Err(format!("Name a column in source.x. {}", table.describe()));
    }
    let [x, group] = [x, group].map(|name| name.map(|name| table.column(name)).transpose());
    let (x, group) = (x?, group?);

    let hints = Hints { decimal_comma: source.decimal_comma, day_first: source.day_first };
    let mut rows = Rows { kept: (0..table.row_count()).collect(), hints, notes: table.notes.clone() };
    for condition in &conditions {
        condition.apply(&table, hints, &mut rows.kept)?;
    }
    let passed =
        if conditions.is_empty() { String::new() } else { format!(", of which {} pass the filter", rows.kept.len()) };
    rows.notes.insert(0, format!("{} has {}{passed}.", quoted(&source.file), counted(table.row_count(), "row")));

    let aggregate = match kind {
        _ if y.is_empty() => Some(Aggregate::Count),
        Kind::Histogram => None,
        Kind::Scatter => source.aggregate,
        _ => source.aggregate.or(Some(Aggregate::Sum)),
    };
    let measures = match y.as_slice() {
        [] => vec![Measure { name: "Count".into(), values: vec![Some(1.0); table.row_count()] }],
        names => names.iter().map(|name| rows.measure(table.column(name)?, aggregate)).collect::<Result<_, _>>()?,
    };
    let places = x.map(|x| Places::read(x, kind, source, &measures, &mut rows)).transpose()?;
    let strands = strands(&rows.kept, group, &measures)?;
    let mut data = match (aggregate, &places) {
        (Some(aggregate), Some(places)) => aggregated(&strands, places, aggregate, Count::given(source.top))?,
        _ => pointwise(&strands, places.as_ref())?,
    };
    data.bridged = group.is_some() && matches!(data.x, Positions::Numbers(_) | Positions::Times(_));
    data.x_title = places.map(|places| places.title).unwrap_or_default();
    if let [only] = measures.as_slice() {
        data.y_title.clone_from(&only.name);
    }
    data.notes.splice(..0, rows.notes);
    Ok(data)
}

/// The rows that are still in play, and an account of the others.
struct Rows {
    kept: Vec<usize>,
    hints: Hints,
    notes: Vec<String>,
}

/// A column of values, one for each row of the table.
struct Measure {
    name: String,
    values: Vec<Option<f64>>,
}

impl Rows {
    fn measure(&mut self, column: Column, aggregate: Option<Aggregate>) -> Result<Measure, String> {
        let measure = if aggregate == Some(Aggregate::Count) {
            let end = self.kept.last().map_or(0, |last| last + 1);
            let values = (0..end).map(|row| (!column.text(row).is_empty()).then_some(1.0)).collect();
            Measure { name: format!("{} (count)", column.name), values }
        } else {
            self.numbers(column)?
        };
        self.note_skipped(column, "number", |row| measure.at(row).is_none());
        Ok(measure)
    }

    fn numbers(&mut self, column: Column) -> Result<Measure, String> {
        let numbers = column.numbers(self.hints)?;
        self.notes.extend(numbers.note);
        let name = match Vec::from_iter(numbers.units).as_slice() {
            [unit] if !column.name.contains(unit) => format!("{} ({unit})", column.name),
            [] | [_] => column.name.into(),
            units => {
                self.notes.push(format!("{} mixes {}, which were not converted.", quoted(column.name), listed(units)));
                column.name.into()
            }
        };
        Ok(Measure { name, values: numbers.values })
    }

    fn note_skipped(&mut self, column: Column, expected: &str, is_skipped: impl Fn(usize) -> bool) {
        let skipped = self.kept.iter().copied().filter(|row| is_skipped(*row));
        let (empty, other): (Vec<_>, Vec<_>) = skipped.partition(|row| column.text(*row).is_empty());
        for (rows, reason) in [(empty, "empty".into()), (other, format!("not a {expected}"))] {
            if let Some(&first) = rows.first() {
                let (count, name, cell) = (counted(rows.len(), "row"), quoted(column.name), column.cite(first));
                self.notes.push(format!("Skipped {count} where {name} is {reason} (first: {cell})."));
            }
        }
    }
}

impl Measure {
    fn at(&self, row: usize) -> Option<f64> {
        *self.values.get(row)?
    }
}

/// What becomes one series: a measure, in the rows of one group.
struct Strand<'a> {
    name: String,
    measure: &'a Measure,
    rows: Vec<usize>,
}

fn strands<'a>(rows: &[usize], group: Option<Column>, measures: &'a [Measure]) -> Result<Vec<Strand<'a>>, String> {
    let mut strands = Vec::new();
    for measure in measures {
        let Some(group) = group else {
            strands.push(Strand { name: measure.name.clone(), measure, rows: rows.into() });
            continue;
        };
        let mut known = HashMap::new();
        for &row in rows.iter().filter(|row| measure.at(**row).is_some()) {
            let index = *known.entry(group.text(row)).or_insert_with_key(|name| {
                let name = if name.is_empty() { BLANK } else { name };
                let name = if measures.len() > 1 { format!("{name}: {}", measure.name) } else { name.into() };
                strands.push(Strand { name, measure, rows: Vec::new() });
                strands.len() - 1
            });
            strands[index].rows.push(row);
            if strands.len() > MAX_SERIES {
                break;
            }
        }
    }
    check_size(strands.len(), 0).map(|()| strands)
}

/// Each row is a point of its own.
fn pointwise(strands: &[Strand], places: Option<&Places>) -> Result<Data, String> {
    let (mut data, mut order) = (Data::default(), Vec::new());
    for Strand { name, measure, rows } in strands {
        let rows = rows.iter().copied().filter(|row| measure.at(*row).is_some());
        let values = rows.clone().map(|row| measure.at(row)).collect();
        data.series.push(Series { start: order.len(), ..Series::new(name, values) });
        order.extend(rows.filter_map(|row| places?.of(row)));
    }
    check_size(strands.len(), order.len())?;
    data.x = places.map(|places| places.positions(&order)).unwrap_or_default();
    Ok(data)
}

fn aggregated(strands: &[Strand], places: &Places, aggregate: Aggregate, top: Option<usize>) -> Result<Data, String> {
    let mut order: Vec<_> = (0..places.labels.len()).collect();
    check_size(strands.len(), top.unwrap_or(usize::MAX).min(order.len()) * strands.len())?;
    let (mut data, mut is_combined) = (Data::default(), false);
    let mut columns = Vec::new();
    for Strand { measure, rows, .. } in strands {
        let mut buckets = HashMap::<_, Vec<_>>::new();
        for (place, value) in rows.iter().filter_map(|row| places.of(*row).zip(measure.at(*row))) {
            buckets.entry(place).or_default().push(value);
        }
        is_combined |= buckets.values().any(|values| values.len() > 1);
        columns
            .push(HashMap::<_, _>::from_iter(buckets.into_iter().map(|(place, values)| (place, aggregate.of(values)))));
    }
    if is_combined {
        data.notes.push(format!("Each value is the {} of its rows.", format!("{aggregate:?}").to_lowercase()));
    }
    if let Some(top) = top {
        let total = |place: &usize| columns.iter().filter_map(|column| column.get(place)).sum::<f64>();
        order.sort_by(|a, b| total(b).total_cmp(&total(a)));
        if order.len() > top {
            data.notes.push(format!("Only the largest {top} of {} are shown.", order.len()));
        }
        order.truncate(top);
    }
    let series = |(strand, column): (&Strand, &HashMap<usize, f64>)| {
        Series::new(&strand.name, order.iter().map(|place| column.get(place).copied()).collect())
    };
    data.series = strands.iter().zip(&columns).map(series).collect();
    data.x = if top.is_some() { Positions::Names(picked(&places.labels, &order)) } else { places.positions(&order) };
    Ok(data)
}

impl Aggregate {
    /// Of at least one value.
    fn of(self, mut values: Vec<f64>) -> f64 {
        values.sort_by(f64::total_cmp);
        let count = values.len();
        let chosen = match self {
            Self::Sum | Self::Count | Self::Mean => &values[..],
            Self::Median => &values[(count - 1) / 2..=count / 2],
            Self::Min => &values[..1],
            Self::Max => &values[count - 1..],
        };
        match (self, chosen) {
            (_, [only]) => *only,
            (Self::Sum | Self::Count, _) => tidy(sum(chosen)),
            _ => tidy(sum(chosen) / chosen.len() as f64),
        }
    }
}

/// Kahan's, so that the cents of many rows add up.
fn sum(values: &[f64]) -> f64 {
    let add = |(total, lost): (f64, f64), value: &f64| {
        let next = total + (value - lost);
        (next, (next - total) - (value - lost))
    };
    values.iter().fold((0.0, 0.0), add).0
}
