//! What is laid over a plot: reference lines, labelled points and trends.

use plotters::style::RGBAColor as Color;

use super::axis::Plot;
use super::canvas::{Canvas, Point};
use super::text::LABEL;
use crate::chat::chart::Chart;
use crate::media::chart::extent;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Posture {
    Standing,
    /// The positions run down, and the values to the right.
    Lying,
}

/// `along` gives the pixel of a position, and `across` that of a value.
pub(super) fn draw(
    canvas: &mut Canvas,
    chart: &Chart,
    plot: Plot,
    posture: Posture,
    along: impl Fn(f64) -> f64,
    across: impl Fn(f64) -> f64,
) {
    let color = canvas.palette.text;
    for mark in &chart.marks {
        let (position, value) = (mark.x.map(&along), mark.y.map(&across));
        let (x, y) = if posture == Posture::Lying { (value, position) } else { (position, value) };
        let at = match (x, y) {
            (Some(x), Some(y)) => {
                canvas.dot((x, y), 5.5, canvas.palette.ground);
                canvas.dot((x, y), 4.0, color);
                (x, y)
            }
            (Some(x), None) => {
                canvas.dashes((x, plot.top), (x, plot.bottom), 1.2, color);
                (x + canvas.ruler.width(&mark.label, LABEL) / 2.0 + 6.0, plot.top + 18.0)
            }
            (None, Some(y)) => {
                canvas.dashes((plot.left, y), (plot.right, y), 1.2, color);
                (plot.right - canvas.ruler.width(&mark.label, LABEL) / 2.0 - 4.0, y)
            }
            (None, None) => continue,
        };
        canvas.insist_on_tag(&mark.label, at, 6.0, plot);
    }
}

/// The least-squares line through the points as they are shown, so it is straight on a log scale too.
/// Returns its right end.
pub(super) fn trend(canvas: &mut Canvas, plot: Plot, points: &[Point], color: Color) -> Option<Point> {
    let mean = |of: fn(&Point) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
    let (x, y) = (mean(|point| point.0), mean(|point| point.1));
    let spread: f64 = points.iter().map(|point| (point.0 - x).powi(2)).sum();
    if points.len() < 2 || spread < 1e-6 {
        return None;
    }
    let slope = points.iter().map(|point| (point.0 - x) * (point.1 - y)).sum::<f64>() / spread;
    let end = |at: f64| {
        let height = y + slope * (at - x);
        let inside = height.clamp(plot.top, plot.bottom);
        (if inside == height { at } else { x + (inside - y) / slope }, inside)
    };
    let (left, right) = extent(points.iter().map(|point| point.0));
    canvas.dashes(end(left), end(right), 1.8, color);
    Some(end(right))
}
