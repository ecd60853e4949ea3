//! Many lines are named where they end, since so many colours are hard to match with a legend.

use std::ops::RangeInclusive;

use super::axis::Plot;
use super::canvas::{Anchor, Canvas, Point};
use super::palette::faded;
use super::text::LABEL;
use crate::chat::chart::{Chart, Kind, Role};

const COUNTS: RangeInclusive<usize> = 6..=20;
const MAX_WIDTH: f64 = 170.0;
const PITCH: f64 = 15.0;
/// From the plot to the names.
const REACH: f64 = 22.0;

/// The room that the names take, if this chart has them.
pub(super) fn width(canvas: &Canvas, chart: &Chart) -> Option<f64> {
    let series = &chart.data.series;
    let has_room = series.iter().all(|it| it.role == Role::Main) && series.len() as f64 * PITCH <= canvas.plot_height;
    let are_many = chart.kind == Kind::Line && COUNTS.contains(&series.len()) && has_room;
    let widest = are_many.then(|| canvas.ruler.widest(series.iter().map(|series| &series.name), LABEL))?;
    (widest <= MAX_WIDTH).then_some((widest + REACH - 8.0).ceil())
}

/// `place` gives the point of a value at the index of a position.
pub(super) fn draw(canvas: &mut Canvas, chart: &Chart, plot: Plot, place: impl Fn(usize, f64) -> Option<Point>) {
    let ends = chart.data.series.iter().enumerate().filter_map(|(number, series)| {
        let (index, value) = series.points().last()?;
        Some((number, &series.name, place(index, value)?))
    });
    let mut ends: Vec<_> = ends.collect();
    ends.sort_by(|(.., a), (.., b)| a.1.total_cmp(&b.1));
    let mut above = plot.top - PITCH;
    for (below, (number, name, end)) in (0..ends.len()).rev().zip(ends) {
        // Clear of the name above, and with room left for those below.
        let y = end.1.max(above + PITCH).min(plot.bottom - 4.0 - below as f64 * PITCH);
        let (x, color) = (plot.right + REACH, canvas.color(number));
        // From a line that ends early, a leader would pass for data.
        if end.0 > plot.x(0.85) {
            canvas.line(vec![end, (x - 9.0, y)], 0.8, faded(color, 0.6));
        }
        canvas.dot((x - 9.0, y), 3.5, color);
        canvas.text(name, (x, y), Anchor::Start, LABEL, canvas.palette.text);
        above = y;
    }
}
