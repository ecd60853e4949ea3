use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Icon, Need, Output, Tool};
use crate::media::chart::Reading;
use crate::media::table::counted;

const MOST_SHOWN_ROWS: usize = 200;

#[derive(Deserialize, JsonSchema)]
pub(super) struct TableQuery {
    #[serde(alias = "path")]
    file: String,
    #[serde(alias = "query")]
    sql: Option<String>,
    #[serde(flatten)]
    reading: Reading,
}

impl Tool for TableQuery {
    const NAME: &str = "table_query";
    const DESCRIPTION: &str =
        "Runs a SQLite SELECT on a CSV, JSON or spreadsheet file as table t. Without sql, describes it.";
    const NEEDS: Need = Need::Table;
    const ICON: Icon = Icon::Chart;
    const SUBJECT: &[&str] = &["file"];
    const DEED: Deed = Deed::Calculated;

    fn run(self, context: &Context) -> Result<Output, String> {
        let table = context.table(&self.file, &self.reading.hints())?;
        let Some(sql) = self.sql.filter(|sql| !sql.trim().is_empty()) else { return Ok(table.describe().into()) };
        let answer = table.query(&sql, &context.stop)?;
        let mut lines = match answer.table.row_count() {
            0 => vec!["No rows, or only NULL. Text is compared exactly, and strftime gives text.".into()],
            _ => Vec::from_iter(answer.table.lines(" | ").take(1 + MOST_SHOWN_ROWS)),
        };
        if answer.table.row_count() > MOST_SHOWN_ROWS {
            let rows = counted(answer.table.row_count(), "row");
            lines.push(format!("These are the first {MOST_SHOWN_ROWS} of {rows}. Aggregate, or use LIMIT and OFFSET."));
        }
        lines.extend(answer.notes.into_iter().chain(answer.skipped.iter().map(ToString::to_string)));
        Ok(lines.join("\n").into())
    }
}
