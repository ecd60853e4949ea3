//! Pies and donuts, with their names and numbers in a table beside them.

use std::f64::consts::TAU;

use plotters::style::RGBAColor as Color;

use super::canvas::{Anchor, Canvas, Point};
use super::palette::ink_on;
use super::text::{self, NAME, SHARE, TOTAL};
use super::{MARGIN, SWATCH, values};
use crate::chat::chart::Chart;
use crate::chat::chart::Kind;

pub(crate) const MAX_SLICES: usize = 12;
/// Of the radius.
const HOLE: f64 = 0.6;
/// Between the circle and the table.
const GUTTER: f64 = 44.0;
const COLUMN_GAP: f64 = 18.0;

struct Slice {
    name: String,
    value: f64,
    color: Color,
    /// Unless it stands for several.
    position: Option<usize>,
}

pub(super) fn draw(canvas: &mut Canvas, chart: &Chart, top: f64) -> f64 {
    let (slices, radius) = (slices(canvas, chart), (canvas.plot_height * 0.47).min(canvas.width * 0.22).round());
    let values: Vec<_> = slices.iter().map(|slice| slice.value).collect();
    let total: f64 = values.iter().sum();
    let shares = Vec::from_iter(percentages(&values, total).iter().map(|share| canvas.words.number(share, "%")));
    // Values that are percentages already need not be said twice.
    let is_percent = (total - 100.0).abs() < 1e-6;
    let numbers = if is_percent { vec![String::new(); values.len()] } else { values::labels(canvas, &values) };

    let share_width = canvas.ruler.widest(&shares, SHARE) + COLUMN_GAP;
    let figures = share_width + if is_percent { 0.0 } else { canvas.ruler.widest(&numbers, NAME) + COLUMN_GAP };
    let fixed = 2.0 * radius + GUTTER + SWATCH + 8.0 + figures;
    let wrapped = |slice: &Slice| canvas.ruler.wrap(&slice.name, NAME, canvas.width - 2.0 * MARGIN - fixed, 3).lines;
    let names: Vec<_> = slices.iter().map(wrapped).collect();
    let width = fixed + canvas.ruler.widest(names.iter().flatten(), NAME);
    let row = |lines: &Vec<String>| text::height(NAME, lines.len()) + 9.0;
    let table_height: f64 = names.iter().map(row).sum();
    let (left, height) = ((canvas.width - width) / 2.0, table_height.max(2.0 * radius));
    let center = (left + radius, top + 12.0 + height / 2.0);

    let hole = if chart.kind == Kind::Donut { HOLE * radius } else { 0.0 };
    circle(canvas, center, (hole, radius), &slices, &shares);
    if chart.kind == Kind::Donut && !is_percent {
        canvas.lines(&values::labels(canvas, &[total]), center, Anchor::Middle, TOTAL, canvas.palette.text);
    }
    let (x, mut y) = (center.0 + radius + GUTTER, center.1 - table_height / 2.0);
    for ((slice, lines), (number, share)) in slices.iter().zip(&names).zip(numbers.iter().zip(&shares)) {
        let middle = y + row(lines) / 2.0;
        canvas.rectangle((x, middle - SWATCH / 2.0), (x + SWATCH, middle + SWATCH / 2.0), slice.color);
        canvas.lines(lines, (x + SWATCH + 8.0, middle), Anchor::Start, NAME, canvas.palette.text);
        canvas.text(number, (left + width - share_width, middle), Anchor::End, NAME, canvas.palette.muted);
        canvas.text(share, (left + width, middle), Anchor::End, SHARE, canvas.palette.text);
        if let Some(position) = slice.position {
            canvas.spot((x, y), (left + width, y + row(lines)), position, None);
        }
        y += row(lines);
    }
    top + 12.0 + height + 8.0
}

/// In the order given, unless there are too many: then the largest first, and the rest as one.
fn slices(canvas: &Canvas, chart: &Chart) -> Vec<Slice> {
    let labels = canvas.labels(&chart.data.x);
    let points = chart.data.series.iter().flat_map(|series| series.points());
    let mut parts: Vec<_> =
        points.filter_map(|(index, value)| Some((labels.get(index)?.clone(), value, index))).collect();
    let mut other = None;
    if parts.len() > MAX_SLICES {
        parts.sort_by(|a, b| b.1.total_cmp(&a.1));
        let rest = parts.split_off(MAX_SLICES - 1);
        let (name, value) =
            (format!("{} ({})", canvas.words.get("other"), rest.len()), rest.iter().map(|part| part.1).sum());
        other = Some(Slice { name, value, color: canvas.palette.rest, position: None });
    }
    let colored =
        |(index, (name, value, at))| Slice { name, value, color: canvas.palette.series(index), position: Some(at) };
    parts.into_iter().enumerate().map(colored).chain(other).collect()
}

fn percentages(values: &[f64], total: f64) -> Vec<String> {
    let percents = values.iter().map(|value| value / total * 100.0);
    let decimals = usize::from(percents.clone().any(|percent| (percent - percent.round()).abs() > 1e-6));
    percents.map(|it| if it > 0.0 && it < 0.05 { "<0.1".into() } else { format!("{it:.decimals$}") }).collect()
}

/// Clockwise from the top.
fn circle(canvas: &mut Canvas, center: Point, (hole, outer): (f64, f64), slices: &[Slice], shares: &[String]) {
    let total: f64 = slices.iter().map(|slice| slice.value).sum();
    let at = |turn: f64, radius: f64| (center.0 + radius * (turn * TAU).sin(), center.1 - radius * (turn * TAU).cos());
    let (mut start, mut borders) = (0.0, Vec::new());
    for (slice, share) in slices.iter().zip(shares).filter(|(slice, _)| slice.value > 0.0) {
        let sweep = slice.value / total;
        let steps = (sweep * 180.0).ceil().max(1.0) as u32;
        let arc =
            |radius: f64| (0..=steps).map(move |step| at(start + sweep * f64::from(step) / f64::from(steps), radius));
        canvas.polygon(arc(outer).chain(arc(hole).rev()).collect(), slice.color);
        let radius = if hole > 0.0 { hole.midpoint(outer) } else { outer * 0.68 };
        if sweep * TAU * radius > canvas.ruler.width(share, SHARE) + 10.0 {
            let middle = if sweep == 1.0 && hole == 0.0 { center } else { at(start + sweep / 2.0, radius) };
            canvas.text(share, middle, Anchor::Middle, SHARE, ink_on(slice.color));
        }
        // Patches along the slice, of which the nearest answers the pointer.
        for (position, (x, y)) in slice.position.into_iter().flat_map(|at| arc(radius).map(move |point| (at, point))) {
            canvas.spot((x - outer / 3.0, y - outer / 3.0), (x + outer / 3.0, y + outer / 3.0), position, None);
        }
        borders.extend((sweep < 1.0).then_some(start));
        start += sweep;
    }
    for turn in borders {
        canvas.line(vec![at(turn, hole), at(turn, outer)], 1.5, canvas.palette.ground);
    }
}
