//! SQL on a table, by SQLite in memory. A query can only read, reaches no file, and has limits on time and memory.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, Row};
use tokio_util::sync::CancellationToken;

use super::grid::Grid;
use super::{Hints, Origin, Table, View, cautions, functions, number, quoted, virtual_table};
use crate::chat::chart::{Reason, Skipped};

const TIME_LIMIT: Duration = Duration::from_secs(if cfg!(test) { 3 } else { 10 });
/// For all queries that run at once.
const MEMORY_LIMIT: i64 = 500_000_000;
const LONGEST_VALUE: i32 = 1_000_000;
const LONGEST_QUERY: i32 = 100_000;
const STEPS_BETWEEN_CHECKS: i32 = 1_000;

/// What a query has found.
pub(crate) struct Answer {
    pub table: Table,
    /// The rows that the query did not see, or saw without a value.
    pub skipped: Vec<Skipped>,
    pub notes: Vec<String>,
}

/// A row of the table, and the numbers that a query gives for it.
type Found = (u32, Vec<Option<f64>>);

enum Error {
    Sqlite(rusqlite::Error),
    Said(String),
}

pub(crate) fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\"").replace('\0', " "))
}

pub(crate) fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''").replace('\0', " "))
}

impl Table {
    /// A query that a model wrote.
    pub(crate) fn query(&self, sql: &str, stop: &CancellationToken) -> Result<Answer, String> {
        let ((view, mut skipped), mut grid) = (self.view(sql), Grid::default());
        let outcome = view.run(sql, stop.clone(), |row| {
            if grid.len() == 0 {
                row.as_ref().column_names().for_each(|name| grid.push_text(name));
                grid.end_row(0)?;
            }
            for index in 0..row.as_ref().column_count() {
                match row.get_ref(index)? {
                    ValueRef::Null => grid.push_text(""),
                    ValueRef::Integer(value) => grid.push_text(&value.to_string()),
                    ValueRef::Real(value) => grid.push_number(number::tidy(value), ""),
                    ValueRef::Text(text) | ValueRef::Blob(text) => grid.push_text(&String::from_utf8_lossy(text)),
                }
            }
            let line = grid.len();
            grid.end_row(line).map_err(|said| format!("{said} Use GROUP BY or LIMIT for a smaller result.").into())
        });
        let used = outcome.map_err(|error| match error.worded() {
            _ if stop.is_cancelled() => "The user stopped the query.".into(),
            said if said.contains("no such") => format!("{said}\nThe table is t. {}", self.list_columns()),
            said => said,
        })?;

        let mut notes = self.notes.clone();
        for column in self.columns.iter().filter(|column| used.contains(&column.name)) {
            notes.extend(cautions::check_query(sql, column)?);
            notes.extend(column.note.clone().or_else(|| column.note_on_blanks(&view.rows)));
            if column.has_misfits() {
                let misfits =
                    column.lacking(&view.rows).into_iter().filter(|it| !matches!(it.reason, Reason::Empty(_)));
                skipped.extend(misfits);
                notes.push(format!(
                    "What {} says in words is in {}.",
                    quoted(&column.name),
                    quoted(&column.name_as_written())
                ));
            }
        }
        if grid.len() == 0 {
            grid.push_text("result");
            grid.end_row(0)?;
        }
        Ok(Answer { table: Self::of_grid(grid, Origin::Records, &Hints::default(), Vec::new())?, skipped, notes })
    }
}

impl View {
    /// A query that we wrote, whose first column is a `rowid` and whose others are numbers.
    pub(crate) fn select(&self, sql: &str) -> Result<Vec<Found>, String> {
        let mut found = Vec::new();
        let collect = |row: &Row<'_>| {
            let numbers = (1..row.as_ref().column_count()).map(|index| row.get(index));
            found.push((row.get::<_, u32>(0)? - 1, numbers.collect::<Result<_, _>>()?));
            Ok(())
        };
        self.run(sql, CancellationToken::new(), collect).map_err(Error::worded)?;
        Ok(found)
    }

    /// Returns the names of the columns that it read.
    fn run(
        &self,
        sql: &str,
        stop: CancellationToken,
        mut each: impl FnMut(&Row<'_>) -> Result<(), Error>,
    ) -> Result<BTreeSet<String>, Error> {
        let (mut connection, used) = (Connection::open_in_memory()?, Arc::new(Mutex::new(BTreeSet::new())));
        connection.execute_batch(&format!("PRAGMA temp_store = MEMORY; PRAGMA hard_heap_limit = {MEMORY_LIMIT};"))?;
        connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, LONGEST_VALUE)?;
        connection.set_limit(Limit::SQLITE_LIMIT_SQL_LENGTH, LONGEST_QUERY)?;
        connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        // A mistyped "column" would be taken for a text.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
        functions::add(&connection)?;
        virtual_table::show(&connection, self)?;
        // Declaring the table's columns counts as writing, so it has to happen first.
        connection.prepare("SELECT 1 FROM t")?;

        let (deadline, reading) = (Instant::now() + TIME_LIMIT, used.clone());
        connection
            .progress_handler(STEPS_BETWEEN_CHECKS, Some(move || stop.is_cancelled() || Instant::now() > deadline))?;
        connection.authorizer(Some(move |request: AuthContext<'_>| match request.action {
            AuthAction::Read { column_name, .. } => {
                reading.lock().unwrap_or_else(PoisonError::into_inner).insert(column_name.to_owned());
                Authorization::Allow
            }
            AuthAction::Select | AuthAction::Recursive | AuthAction::Function { .. } => Authorization::Allow,
            _ => Authorization::Deny,
        }))?;

        let mut statement = connection.prepare(sql)?;
        if !statement.readonly() || statement.column_count() == 0 {
            return Err(Error::Said(ONLY_SELECT.into()));
        }
        let used = used.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let mut read = self.columns.iter().filter(|(name, _)| used.contains(name));
        if let Some(doubt) = read.find_map(|(_, column)| column.doubt.clone()) {
            return Err(doubt.into());
        }
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            each(row)?;
        }
        Ok(used)
    }
}

const ONLY_SELECT: &str = "Only one SELECT on the table t can be run. Nothing can be changed, and no file reached.";

impl Error {
    fn worded(self) -> String {
        let error = match self {
            Self::Said(said) => return said,
            Self::Sqlite(error) => error,
        };
        match error.sqlite_error_code() {
            Some(ErrorCode::OperationInterrupted) => format!(
                "The query took more than {} seconds. Use GROUP BY or a window function instead of joining t with itself.",
                TIME_LIMIT.as_secs()
            ),
            Some(ErrorCode::OutOfMemory) => {
                format!("The query needs more than {} MB of memory.", MEMORY_LIMIT / 1_000_000)
            }
            Some(ErrorCode::TooBig) => "The query, or a value that it makes, is too long.".into(),
            Some(ErrorCode::AuthorizationForStatementDenied) => ONLY_SELECT.into(),
            _ if matches!(error, rusqlite::Error::MultipleStatement) => ONLY_SELECT.into(),
            _ => format!("SQLite says: {error}"),
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl From<String> for Error {
    fn from(said: String) -> Self {
        Self::Said(said)
    }
}
