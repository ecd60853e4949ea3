//! A chart's numbers as text: for a spreadsheet, and for the model.

use super::{Chart, Positions, draw};
use crate::chat::chart::Kind;
use crate::media::table::number::written as number;
use crate::media::table::{counted, quoted};

/// Up to so many values, the summary lists them all.
const MAX_LISTED: usize = 120;
/// Without it, Excel takes UTF-8 for the system's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

impl Chart {
    /// A header, and a row for each position.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let data = &self.data;
        let mut header = vec![or(&data.x_title, "x")];
        header.extend(data.series.iter().map(|series| or(&series.name, "y")));
        header.extend(data.sizes.first().map(|_| or(&data.size_title, "size")));
        header.extend(data.point_names.first().map(|_| ""));
        let rows = labels(self).into_iter().enumerate().map(|(index, label)| {
            let values = data.series.iter().map(|series| *series.values.get(index.checked_sub(series.start)?)?);
            let mut row = vec![label];
            row.extend(values.map(|value| value.map(number).unwrap_or_default()));
            row.extend(data.sizes.get(index).copied().map(number));
            row.extend(data.point_names.get(index).cloned());
            row
        });
        [header.into_iter().map(String::from).collect()].into_iter().chain(rows).collect()
    }

    pub(crate) fn csv(&self) -> Vec<u8> {
        let mut writer =
            csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from(BYTE_ORDER_MARK));
        // Rows of one length, written to memory, cannot fail.
        let written = self.rows().into_iter().try_for_each(|row| writer.write_record(row.into_iter().map(inert)));
        written.ok().and(writer.into_inner().ok()).unwrap_or_default()
    }

    /// For the model: what was drawn, its numbers if they are few, and what was left out.
    pub(crate) fn summary(&self) -> String {
        let data = &self.data;
        let kind = format!("{:?}", self.kind).to_lowercase();
        let (series, values) = (data.series.len(), data.values().count());
        let title = if self.title.is_empty() { String::new() } else { format!(" {}", quoted(&self.title)) };
        let mut lines = vec![format!("Drew the {kind} chart{title}: {series} series, {}.", counted(values, "value"))];
        lines.extend(data.remarks());
        if matches!(self.kind, Kind::Pie | Kind::Donut) && values > draw::MAX_SLICES {
            lines.push(format!("The smallest {} share one slice, \"Other\".", values + 1 - draw::MAX_SLICES));
        }
        if data.series.iter().map(|series| series.values.len()).sum::<usize>() <= MAX_LISTED {
            lines.extend(self.rows().into_iter().map(|row| row.join(" | ")));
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

fn or<'a>(name: &'a str, default: &'a str) -> &'a str {
    if name.is_empty() { default } else { name }
}

pub(super) fn label(chart: &Chart, position: usize) -> Option<String> {
    match (chart.kind, &chart.data.x) {
        (Kind::Histogram, _) => labels(chart).into_iter().nth(position),
        (_, Positions::Names(labels) | Positions::Steps(labels)) => labels.get(position).cloned(),
        (_, Positions::Numbers(numbers)) => numbers.get(position).copied().map(number),
        // Its neighbour shows whether the first of a month stands for the month.
        (_, Positions::Times(times)) => {
            let neighbour = times.get(position + 1).or(times.get(position.saturating_sub(1)));
            super::time::texts(&[*times.get(position)?, *neighbour?]).into_iter().next()
        }
    }
}

fn labels(chart: &Chart) -> Vec<String> {
    match (chart.kind, &chart.data.x) {
        (Kind::Histogram, Positions::Numbers(edges)) => {
            edges.array_windows().map(|[from, to]| format!("{} to {}", number(*from), number(*to))).collect()
        }
        (_, positions) => positions.texts(),
    }
}
