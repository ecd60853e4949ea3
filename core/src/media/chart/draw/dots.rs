//! The dots of scatter plots, and bubbles.

use std::collections::HashSet;

use super::axis::Plot;
use super::canvas::{Anchor, Canvas, Point};
use super::palette::faded;
use super::text::LABEL;
use super::{MARGIN, values};
use crate::chat::chart::Chart;
use crate::media::chart::extent;

const LARGEST_RADIUS: f64 = 26.0;
/// With more, only the largest bubbles are named, or the dots that lie farthest out.
const MOST_NAMED: usize = 25;

pub(super) struct Dot {
    pub series: usize,
    pub position: usize,
    pub at: Point,
}

pub(super) fn draw(canvas: &mut Canvas, chart: &Chart, plot: Plot, mut dots: Vec<Dot>) {
    // The more dots there are, the smaller and fainter, so that their density shows.
    let (usual_radius, opacity) = match dots.len() {
        _ if !chart.data.sizes.is_empty() => (0.0, 0.6),
        ..=60 => (4.5, 0.85),
        61..=600 => (3.2, 0.7),
        601..=4_000 => (2.2, 0.55),
        _ => (1.5, 0.4),
    };
    let largest = extent(chart.data.sizes.iter().copied()).1;
    let radius = |dot: &Dot| chart.data.sizes.get(dot.position).map_or(usual_radius, |size| radius(*size, largest));
    dots.sort_by(|a, b| radius(b).total_cmp(&radius(a)));
    let mut taken = HashSet::new();
    for dot in dots.iter().filter(|dot| taken.insert((dot.series, dot.at.0 as i32, dot.at.1 as i32, radius(dot) as u8)))
    {
        let ((x, y), reach) = (dot.at, radius(dot).max(6.0));
        canvas.dot(dot.at, radius(dot), faded(canvas.color(dot.series), opacity));
        canvas.spot((x - reach, y - reach), (x + reach, y + reach), dot.position, Some(dot.series));
    }

    let mean = |of: fn(&Dot) -> f64| dots.iter().map(of).sum::<f64>() / dots.len() as f64;
    let (x, y) = (mean(|dot| dot.at.0), mean(|dot| dot.at.1));
    let distance = |dot: &Dot| (dot.at.0 - x).hypot(dot.at.1 - y);
    dots.sort_by(|a, b| radius(b).total_cmp(&radius(a)).then(distance(b).total_cmp(&distance(a))));
    for dot in dots.iter().take(if dots.len() > 2 * MOST_NAMED { MOST_NAMED / 2 } else { usize::MAX }) {
        if let Some(name) = chart.data.point_names.get(dot.position) {
            // Beside a large bubble, a name would pass for a neighbour's.
            if radius(dot) <= 9.0 || !canvas.inscribe(name, dot.at, plot) {
                canvas.tag(name, dot.at, radius(dot), plot);
            }
        }
    }
}

/// Says what the bubbles' area stands for. Returns where it ends.
pub(super) fn key(canvas: &mut Canvas, chart: &Chart, top: f64) -> f64 {
    let largest = extent(chart.data.sizes.iter().copied()).1;
    if largest <= 0.0 {
        return top;
    }
    let size = 10f64.powf((largest / 2.0).log10().floor());
    let (radius, number) = (radius(size, largest), values::labels(canvas, &[size]).concat());
    let (x, y) = (MARGIN + radius, top + 8.0 + radius.max(8.0));
    canvas.dot((x, y), radius, faded(canvas.palette.axis, 0.6));
    let words = format!("{} = {number}", chart.data.size_title);
    let words = canvas.ruler.shorten(words.trim_start(), LABEL, canvas.width / 2.0);
    canvas.text(&words, (x + radius + 8.0, y), Anchor::Start, LABEL, canvas.palette.muted);
    y + radius.max(8.0)
}

fn radius(size: f64, largest: f64) -> f64 {
    (LARGEST_RADIUS * (size / largest).sqrt()).max(1.5)
}
