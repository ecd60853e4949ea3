//! A chart's numbers as text: for a spreadsheet, and for the model.

use super::{Chart, Positions, draw};
use crate::chat::chart::Kind;
use crate::media::table::{counted, quoted};

/// Up to so many values, the summary lists them all.
const MAX_LISTED: usize = 120;
/// Without it, Excel takes UTF-8 for the system's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

impl Chart {
    pub(crate) fn csv(&self) -> Vec<u8> {
        let mut writer =
            csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from(BYTE_ORDER_MARK));
        // Rows of one length, written to memory, cannot fail.
        let written = rows(self).into_iter().try_for_each(|row| writer.write_record(row.into_iter().map(inert)));
        written.ok().and(writer.into_inner().ok()).unwrap_or_default()
    }

    /// For the model: what was drawn, its numbers if they are few, and what was left out.
    pub(crate) fn summary(&self) -> String {
        let data = &self.data;
        let kind = format!("{:?}", self.kind).to_lowercase();
        let (series, values) = (data.series.len(), data.values().count());
        let title = if self.title.is_empty() { String::new() } else { format!(" {}", quoted(&self.title)) };
        let mut lines = vec![format!("Drew the {kind} chart{title}: {series} series, {}.", counted(values, "value"))];
        lines.extend(data.notes.iter().cloned());
        if matches!(self.kind, Kind::Pie | Kind::Donut) && values > draw::MAX_SLICES {
            lines.push(format!("The smallest {} share one slice, \"Other\".", values + 1 - draw::MAX_SLICES));
        }
        if data.series.iter().map(|series| series.values.len()).sum::<usize>() <= MAX_LISTED {
            lines.extend(rows(self).into_iter().map(|row| row.join(" | ")));
        } else if self.kind != Kind::Function {
            let labels = labels(self);
            let cited = |(index, value): (usize, f64)| {
                format!("{} at {}", number(value), labels.get(index).map_or("", String::as_str))
            };
            lines.extend(data.series.iter().filter_map(|series| {
                let by_value = |a: &(usize, f64), b: &(usize, f64)| a.1.total_cmp(&b.1);
                let (low, high) = (series.points().min_by(by_value)?, series.points().max_by(by_value)?);
                Some(format!("{}: lowest {}, highest {}.", quoted(or(&series.name, "y")), cited(low), cited(high)))
            }));
        }
        lines.join("\n")
    }
}

/// Keeps a spreadsheet from running text as a formula, also one that splits cells at semicolons.
fn inert(cell: String) -> String {
    if cell.parse::<f64>().is_ok() {
        return cell;
    }
    let guarded = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    cell.split(';').map(guarded).collect::<Vec<_>>().join(";")
}

/// A header, and a row for each position.
fn rows(chart: &Chart) -> Vec<Vec<String>> {
    let data = &chart.data;
    let header = [or(&data.x_title, "x")].into_iter().chain(data.series.iter().map(|series| or(&series.name, "y")));
    let rows = labels(chart).into_iter().enumerate().map(|(index, label)| {
        let values = data.series.iter().map(|series| *series.values.get(index.checked_sub(series.start)?)?);
        [label].into_iter().chain(values.map(|value| value.map(number).unwrap_or_default())).collect()
    });
    [header.map(String::from).collect()].into_iter().chain(rows).collect()
}

fn or<'a>(name: &'a str, default: &'a str) -> &'a str {
    if name.is_empty() { default } else { name }
}

fn labels(chart: &Chart) -> Vec<String> {
    match (chart.kind, &chart.data.x) {
        (Kind::Histogram, Positions::Numbers(edges)) => {
            edges.array_windows().map(|[from, to]| format!("{} to {}", number(*from), number(*to))).collect()
        }
        (_, positions) => positions.texts(),
    }
}

/// In full, but without hundreds of zeros.
pub(crate) fn number(value: f64) -> String {
    if value == 0.0 || (1e-6..1e16).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}
