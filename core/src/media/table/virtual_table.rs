//! Shows a [`View`] to SQLite as the table `t`, without copying it. Inserting the rows would cost more than a query.

#![expect(unsafe_code, reason = "SQLite casts pointers to these types, so rusqlite's traits for them are unsafe")]

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::HashMap;
use std::ffi::{CStr, CString, c_int};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rusqlite::types::Null;
use rusqlite::vtab::{Context, Filters, IndexInfo, Module, VTab, VTabConnection, VTabCursor};
use rusqlite::{Connection, Error, Result, ffi};

use super::query::identifier;
use super::{Column, Type, View, date};

#[repr(C)]
struct Rows {
    base: ffi::sqlite3_vtab,
    view: View,
    /// By the columns that they are sorted by. A subquery asks for the same order again and again.
    sorted: Mutex<HashMap<String, Arc<Sorted>>>,
}

struct Sorted {
    rows: Vec<u32>,
    /// Of each column that is read, in that order. Fetching them one by one would wait for memory at every row.
    values: Vec<OnceLock<Vec<f64>>>,
}

#[repr(C)]
struct Cursor<'a> {
    base: ffi::sqlite3_vtab_cursor,
    table: &'a Rows,
    sorted: Option<Arc<Sorted>>,
    at: usize,
}

pub(super) fn show(connection: &Connection, view: &View) -> Result<()> {
    const MODULE: Module<Rows> = Module::eponymous_only_module();
    connection.create_module(c"t", &MODULE, Some(view.clone()))
}

// SAFETY: only SQLite touches the pointers in `base`, and only on the thread that uses the connection.
unsafe impl Send for Rows {}

// SAFETY: the struct is `repr(C)`, and begins with the base that SQLite expects.
unsafe impl VTab for Rows {
    type Aux = View;
    type Cursor<'a> = Cursor<'a>;

    fn connect(
        _: &mut VTabConnection,
        view: Option<&View>,
        _: &str,
        _: &str,
        _: &str,
        _: &[&str],
    ) -> Result<(Cow<'static, CStr>, Self)> {
        let view = view.ok_or(Error::InvalidQuery)?.clone();
        let declared = view.columns.iter().map(|(name, column)| {
            let affinity = match column.holds {
                Type::Number => "REAL",
                Type::Year => "INTEGER",
                Type::Text | Type::Date | Type::DateTime => "TEXT",
            };
            format!("{} {affinity}", identifier(name))
        });
        let schema = CString::new(format!("CREATE TABLE t({})", Vec::from_iter(declared).join(", ")))?;
        Ok((schema.into(), Self { base: ffi::sqlite3_vtab::default(), view, sorted: Mutex::default() }))
    }

    /// Offers the rows in the order that `GROUP BY` needs, since sorting them here is several times faster.
    fn best_index(&self, info: &mut IndexInfo) -> Result<bool> {
        let order = Vec::from_iter(info.order_bys().map(|term| (term.column(), term.is_order_by_desc())));
        if !order.is_empty() && order.iter().all(|(column, is_falling)| *column >= 0 && !is_falling) {
            info.set_idx_str(&Vec::from_iter(order.iter().map(|(column, _)| column.to_string())).join(" "))?;
            info.set_order_by_consumed(true);
        }
        info.set_estimated_cost(self.view.rows.len() as f64);
        info.set_estimated_rows(self.view.rows.len() as i64);
        Ok(true)
    }

    fn open(&self) -> Result<Cursor<'_>> {
        Ok(Cursor { base: ffi::sqlite3_vtab_cursor::default(), table: self, sorted: None, at: 0 })
    }
}

impl Rows {
    fn sorted_by(&self, columns: &str) -> Arc<Sorted> {
        let sort = || {
            let mut keyed = Vec::from_iter(self.view.rows.iter().map(|row| (f64::NEG_INFINITY, *row)));
            // The sort is stable, so the first column goes last. `max` puts a missing value first, as SQL does.
            for (_, column) in columns.rsplit(' ').filter_map(|at| self.view.columns.get(at.parse::<usize>().ok()?)) {
                let values = column.values();
                keyed.iter_mut().for_each(|(key, row)| *key = values[*row as usize].max(f64::NEG_INFINITY));
                keyed.par_sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));
            }
            let rows = keyed.into_iter().map(|(_, row)| row).collect();
            Arc::new(Sorted { rows, values: vec![OnceLock::new(); self.view.columns.len()] })
        };
        self.sorted.lock().unwrap_or_else(PoisonError::into_inner).entry(columns.into()).or_insert_with(sort).clone()
    }
}

impl Cursor<'_> {
    fn row(&self) -> u32 {
        self.sorted.as_ref().map_or(&*self.table.view.rows, |sorted| &sorted.rows)[self.at]
    }

    fn value(&self, index: usize, column: &Column) -> Option<f64> {
        let Some(sorted) = &self.sorted else { return column.value(self.row()) };
        let gather = || {
            let values = column.values();
            sorted.rows.iter().map(|row| values[*row as usize]).collect()
        };
        let value = sorted.values[index].get_or_init(gather)[self.at];
        if value.is_nan() { None } else { Some(value) }
    }
}

// SAFETY: the struct is `repr(C)`, and begins with the base that SQLite expects.
unsafe impl VTabCursor for Cursor<'_> {
    fn filter(&mut self, _: c_int, order: Option<&CStr>, _: &Filters<'_>) -> Result<()> {
        self.sorted = order.map(|columns| self.table.sorted_by(&columns.to_string_lossy()));
        self.at = 0;
        Ok(())
    }

    fn next(&mut self) -> Result<()> {
        self.at += 1;
        Ok(())
    }

    fn eof(&self) -> bool {
        self.at >= self.table.view.rows.len()
    }

    fn column(&self, result: &mut Context, index: c_int) -> Result<()> {
        let (_, column) = &self.table.view.columns[index as usize];
        let value = || self.value(index as usize, column);
        let time = || value().map(date::civil);
        match column.holds {
            Type::Text if self.sorted.is_some() => result.set_result(value().map(|rank| column.text_of(rank))),
            Type::Text if column.text(self.row()).is_empty() => result.set_result(Null),
            Type::Text => result.set_result(column.text(self.row())),
            Type::Year if let Some(year) = value().filter(|year| year.fract() == 0.0) => result.set_result(year as i64),
            Type::Number | Type::Year => result.set_result(value()),
            Type::Date => result.set_result(time().map(|time| time.date().to_string())),
            Type::DateTime => result.set_result(time().map(|time| format!("{} {}", time.date(), time.time()))),
        }
    }

    /// From 1.
    fn rowid(&self) -> Result<i64> {
        Ok(i64::from(self.row()) + 1)
    }
}
