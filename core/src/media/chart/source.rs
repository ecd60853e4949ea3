//! Data from a table. The fields of `source` become queries, and their results are laid out as series.

mod axis;
mod pivot;

use std::collections::BTreeSet;
use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use self::axis::Axis;
use super::spec::{Aggregate, Count, List, Source, Text};
use super::words::Words;
use super::{Data, Positions, check_size, filter};
use crate::chat::chart::{Kind, Reason, Skipped};
use crate::media::table::{Column, Hints, Table, View, counted, listed, quoted};

/// The columns that a chart is made of, and the rows that are still in play.
struct Selection {
    x: Option<Axis>,
    group: Option<Arc<Column>>,
    /// None means that rows are counted.
    measures: Vec<Arc<Column>>,
    size: Option<Arc<Column>>,
    label: Option<Arc<Column>>,
    rows: Arc<[u32]>,
    words: Words,
}

/// What the model and the user are told beside the numbers.
#[derive(Default)]
struct Account {
    notes: Vec<String>,
    skipped: Vec<Skipped>,
}

/// `open` reads the source's file.
pub(super) fn read(
    kind: Kind,
    source: &Source,
    words: Words,
    open: impl Fn(&Hints) -> Result<Arc<Table>, String>,
    stop: &CancellationToken,
) -> Result<Data, String> {
    let (mut x, mut y) = (Text::given(&source.x), List::filled(&source.y));
    if y.is_empty() && matches!(kind, Kind::Histogram | Kind::Box) {
        y.extend(x.take());
    } else if kind == Kind::Histogram {
        x = None;
    }
    check_size(kind, y.len(), 0)?;
    let filters = List::filled(&source.filter);
    let conditions = filter::parse(&filters)?;
    let [group, size, label] = [&source.group, &source.size, &source.label].map(Text::given);
    let wanted = [x, group, size, label].into_iter().flatten().chain(y.clone());
    let wanted = Vec::from_iter(wanted.chain(conditions.iter().map(|it| it.column)).map(String::from));

    let mut account = Account::default();
    let table = table(source, wanted, open, stop, &mut account)?;
    if x.is_none() && (y.is_empty() || !matches!(kind, Kind::Histogram | Kind::Box)) {
        return Err(format!("Name a column in source.x. {}", table.list_columns()));
    }
    let (view, skipped) = table.view(&String::from_iter(conditions.iter().map(filter::Condition::literals)));
    account.skipped.extend(skipped);
    let mut rows = filtered(&table, view.rows, &conditions, &mut account)?;

    let is_counted = source.aggregate == Some(Aggregate::Count) && !matches!(kind, Kind::Histogram | Kind::Box);
    let mut measure = |name: &str, is_counted: bool| {
        let column = table.column(name)?;
        account.using(if is_counted { column.as_written() } else { numbers(column) }, &rows)
    };
    let measures = y.iter().map(|name| measure(name, is_counted)).collect::<Result<Vec<_>, _>>()?;
    let size = size.filter(|_| kind == Kind::Bubble).map(|name| measure(name, false)).transpose()?;
    if !measures.is_empty() {
        // A row with no value has no say in what x holds.
        rows = rows.iter().copied().filter(|row| measures.iter().any(|it| it.value(*row).is_some())).collect();
    }
    let written = |name: &str| table.column(name).map(Column::as_written);
    let (group, label) = (group.map(written).transpose()?, label.map(written).transpose()?);
    account.notes.extend(group.as_ref().and_then(|group| group.note_on_blanks(&rows)));
    let x = x.map(|name| Axis::of(table.column(name)?, kind, source.period, &mut rows, &mut account)).transpose()?;
    let selection = Selection { x, group, measures, size, label, rows, words };

    let mut data = match (kind, source.aggregate) {
        (Kind::Histogram | Kind::Box, _) => selection.samples(kind)?,
        (Kind::Scatter | Kind::Bubble, None) if !y.is_empty() => selection.points(kind)?,
        (Kind::Bubble, _) => return Err("Each bubble is a row. Name y, and aggregate with source.sql.".into()),
        (_, aggregate) => selection.aggregated(kind, aggregate.unwrap_or(Aggregate::Sum), Count::given(source.top))?,
    };
    data.bridged |= selection.group.is_some() && matches!(data.x, Positions::Numbers(_) | Positions::Times(_));
    data.notes.splice(..0, account.notes);
    data.skipped.splice(..0, account.skipped);
    Ok(data)
}

/// The file's table, or what `source.sql` makes of it.
fn table(
    source: &Source,
    wanted: Vec<String>,
    open: impl Fn(&Hints) -> Result<Arc<Table>, String>,
    stop: &CancellationToken,
    account: &mut Account,
) -> Result<Arc<Table>, String> {
    let (hints, sql) = (source.reading.hints(), Text::given(&source.sql));
    let mut table = open(&hints)?;
    let has_all = |table: &Table| wanted.iter().all(|name| table.column(name).is_ok());
    if sql.is_none() && !has_all(&table) {
        // They may be on another sheet, or in another row.
        let other = open(&Hints { wanted: wanted.clone(), ..hints })?;
        if has_all(&other) {
            table = other;
        }
    }
    account.notes.push(format!("{} has {}.", quoted(&source.file), counted(table.row_count(), "row")));
    let Some(sql) = sql else {
        account.notes.extend_from_slice(table.notes());
        return Ok(table);
    };
    let answer = table.query(sql, stop)?;
    if answer.table.row_count() == 0 {
        return Err([&["The query gives no rows.".into()], &answer.notes[..]].concat().join(" "));
    }
    account.notes.extend(answer.notes);
    account.skipped.extend(answer.skipped);
    Ok(Arc::new(answer.table))
}

fn filtered(
    table: &Table,
    mut rows: Arc<[u32]>,
    conditions: &[filter::Condition<'_>],
    account: &mut Account,
) -> Result<Arc<[u32]>, String> {
    let before = rows.len();
    for condition in conditions {
        let column = table.column(condition.column)?;
        let value = if column.is_temporal() { column.clone() } else { numbers(column) };
        let columns = vec![("value".into(), value), ("text".into(), column.as_written())];
        let view = View { columns, rows };
        let passing = view.select(&format!("SELECT rowid FROM t WHERE {}", condition.sql(column)?))?;
        if passing.is_empty() {
            let seen = listed(BTreeSet::from_iter(view.rows.iter().map(|row| column.text(*row))));
            return Err(format!("No row passes the filter on {}. Among its values: {seen}.", quoted(&column.name)));
        }
        rows = passing.into_iter().map(|(row, _)| row).collect();
    }
    account.skipped.extend(Skipped::some(Reason::Filtered, before - rows.len()));
    Ok(rows)
}

/// Also of a column in which few cells are numbers. The others are then accounted for.
fn numbers(column: &Arc<Column>) -> Arc<Column> {
    if column.is_numeric() { column.clone() } else { Arc::new(column.as_numbers()) }
}

impl Account {
    /// Fails if the column's values are in doubt.
    fn using(&mut self, column: Arc<Column>, rows: &[u32]) -> Result<Arc<Column>, String> {
        if let Some(doubt) = &column.doubt {
            return Err(doubt.clone());
        }
        self.notes.extend(column.note.clone());
        self.skipped.extend(column.lacking(rows));
        Ok(column)
    }
}
