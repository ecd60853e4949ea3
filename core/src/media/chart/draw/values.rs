//! The scales of values: the usual one, and a second on the right.

use super::axis::{GAP, Plot, VALUE_INTERVALS, side_title_width};
use super::canvas::{Anchor, Canvas};
use super::scale::Scale;
use super::text::LABEL;
use super::{MARGIN, numeral};
use crate::chat::chart::{Chart, Kind, Role, Series};
use crate::media::chart::extent;

/// A plot with its scales of values.
pub(super) struct Frame {
    pub plot: Plot,
    pub left: Scale,
    right: Option<Scale>,
}

/// For these values and the chart's marks.
pub(super) fn scale(canvas: &Canvas, chart: &Chart, (low, high): (f64, f64), intervals: usize) -> Scale {
    let marks = chart.marks.iter().filter_map(|mark| mark.y);
    let scale = if chart.log_y {
        let series = chart.data.series.iter().filter(|series| series.role != Role::RightLine);
        let outliers = chart.data.outliers.iter().map(|(_, value)| *value);
        let values = series.flat_map(Series::points).map(|(_, value)| value).chain(outliers).chain(marks);
        let (least, most) = extent(values.filter(|value| *value > 0.0));
        Scale::logarithmic((least / 1.5, most * if chart.kind == Kind::Bar { 2.5 } else { 1.5 }), intervals)
    } else {
        Scale::rounded(extent(marks.chain([low, high])), intervals, chart.data.is_whole())
    };
    scale.worded(canvas.words, &chart.data.unit)
}

impl Frame {
    /// `extent` is that of the values on the left scale.
    pub(super) fn new(canvas: &Canvas, chart: &Chart, top: f64, extent: (f64, f64)) -> Self {
        let left = scale(canvas, chart, extent, VALUE_INTERVALS);
        let mut plot = Plot::beside(canvas, top, &left, &chart.data.y_title);
        let right = right_scale(canvas, chart);
        if let Some(right) = &right {
            let labels = canvas.ruler.widest(right.ticks.iter().flat_map(|(_, lines)| lines), LABEL);
            let title = side_title_width(canvas, &chart.data.y2_title, canvas.plot_height);
            plot.right = (canvas.width - MARGIN - title - labels - GAP).floor();
        }
        Self { plot, left, right }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, chart: &Chart) {
        let plot = self.plot;
        plot.value_axis(canvas, &self.left, &chart.data.y_title);
        let Some(right) = &self.right else { return };
        for (value, lines) in &right.ticks {
            let y = plot.y(right.share(*value));
            canvas.rule((plot.right, y), (plot.right + 3.0, y), canvas.palette.axis);
            canvas.lines(lines, (plot.right + GAP, y), Anchor::Start, LABEL, canvas.palette.muted);
        }
        let title = side_title_width(canvas, &chart.data.y2_title, canvas.plot_height);
        plot.upright_title(canvas, &chart.data.y2_title, canvas.width - MARGIN - title + GAP);
    }

    pub(super) fn y(&self, role: Role, value: f64) -> f64 {
        let scale = self.right.as_ref().filter(|_| role == Role::RightLine).unwrap_or(&self.left);
        self.plot.y(scale.share(value).clamp(-1e6, 1e6))
    }
}

fn right_scale(canvas: &Canvas, chart: &Chart) -> Option<Scale> {
    let series = chart.data.series.iter().filter(|series| series.role == Role::RightLine);
    let values = Vec::from_iter(series.flat_map(Series::points).map(|(_, value)| value));
    if values.is_empty() {
        return None;
    }
    let is_whole = values.iter().all(|value| value.fract() == 0.0);
    let scale = Scale::rounded(extent(values.into_iter().chain([0.0])), VALUE_INTERVALS, is_whole);
    Some(scale.worded(canvas.words, &chart.data.y2_unit))
}

/// As they stand beside bars and points.
pub(super) fn labels(canvas: &Canvas, values: &[f64]) -> Vec<String> {
    numeral::values(values).iter().map(|numeral| canvas.words.number(numeral, "")).collect()
}
