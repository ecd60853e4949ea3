//! Lines, areas, scatter plots and the curves of functions.

use std::collections::{HashMap, HashSet};

use super::axis::{self, Fit, Marks, Plot, VALUE_INTERVALS};
use super::canvas::{Canvas, Point};
use super::palette::faded;
use super::scale::Scale;
use super::text::LABEL;
use super::{line_names, spans};
use crate::chat::chart::Kind;
use crate::chat::chart::{Chart, Positions};
use crate::media::chart::extent;

/// Up to so many points, a line has a dot on each.
const MAX_DOTTED: usize = 31;

pub(crate) fn draw(canvas: &mut Canvas, chart: &Chart, top: f64) -> f64 {
    let data = &chart.data;
    let mut layers = data.series.clone();
    if chart.stacked {
        // A layer keeps its place across a gap, or those above it would hang in the air.
        layers.iter_mut().flat_map(|series| &mut series.values).for_each(|value| *value = value.or(Some(0.0)));
    }
    let spans = spans(&layers, chart.stacked);
    let scale = value_scale(chart, extent(spans.iter().flatten().flatten().map(|(_, to)| *to)));
    let mut plot = Plot::beside(canvas, top, &scale, &data.y_title);
    let names_width = line_names::width(canvas, chart);
    plot.right -= names_width.unwrap_or(0.0);
    plot.value_axis(canvas, &scale, &data.y_title);
    let (xs, bottom) = match &data.x {
        Positions::Names(labels) | Positions::Steps(labels) => categories(canvas, chart, plot, labels),
        Positions::Numbers(places) | Positions::Times(places) => continuum(canvas, chart, plot, places),
    };
    plot.baseline(canvas, &scale);

    let y = |value: f64| plot.y(scale.share(value).clamp(-1e6, 1e6));
    let count = data.values().count();
    for (index, (series, spans)) in data.series.iter().zip(&spans).enumerate() {
        let places = xs.iter().skip(series.start).zip(spans);
        let points = places.map(|(x, span)| span.map(|(from, to)| [(*x, y(from)), (*x, y(to))]));
        let points: Vec<_> = points.filter(|point| point.is_some() || !data.bridged).collect();
        if chart.kind == Kind::Scatter {
            scatter(canvas, index, points.iter().flatten().map(|[_, point]| *point), count);
            continue;
        }
        for run in points.split(Option::is_none).filter(|run| !run.is_empty()) {
            stretch(canvas, chart, plot, index, run, points.len());
        }
    }
    if names_width.is_some() {
        line_names::draw(canvas, chart, plot, |index, value| Some((*xs.get(index)?, y(value))));
    }
    plot.bottom_title(canvas, &data.x_title, bottom)
}

fn value_scale(chart: &Chart, (low, high): (f64, f64)) -> Scale {
    let (low, high) = chart.data.window.unwrap_or((low, high));
    // A line far from zero shows its changes better without it.
    let is_near_zero = low.abs().min(high.abs()) < (high - low) / 2.0 || low == high;
    let extent = if chart.kind == Kind::Area || is_near_zero { (low.min(0.0), high.max(0.0)) } else { (low, high) };
    Scale::rounded(extent, VALUE_INTERVALS, chart.data.is_whole())
}

/// Draws the x axis. Returns the x of each position, and where the axis ends.
fn categories(canvas: &mut Canvas, chart: &Chart, plot: Plot, all: &[String]) -> (Vec<f64>, f64) {
    // The points of a scatter plot can share a category.
    let (mut labels, mut known) = (Vec::new(), HashMap::new());
    let slots = all.iter().enumerate().map(|(index, label)| {
        *known.entry((label, if chart.kind == Kind::Scatter { 0 } else { index })).or_insert_with(|| {
            labels.push(label.clone());
            labels.len() - 1
        })
    });
    let slots: Vec<_> = slots.collect();
    let has_short_ends = canvas.ruler.widest(labels.first().into_iter().chain(labels.last()), LABEL) <= 52.0;
    let inset = if chart.kind == Kind::Area && has_short_ends && labels.len() > 1 { 0.0 } else { 0.5 };
    let pitch = plot.width() / (labels.len() as f64 - 1.0 + 2.0 * inset);
    let place = |slot: usize| plot.left + (slot as f64 + inset) * pitch;
    let fit = if matches!(chart.data.x, Positions::Steps(_)) || axis::is_numbered(&labels) {
        Fit::whole(canvas, &labels, pitch, 2)
    } else {
        Fit::whole(canvas, &labels, pitch, 3).or(Fit::upright(pitch))
    };
    let fit = fit.unwrap_or_else(|| Fit::thinned(canvas, &labels, pitch));
    (slots.into_iter().map(place).collect(), plot.category_labels(canvas, &labels, fit, place))
}

fn continuum(canvas: &mut Canvas, chart: &Chart, plot: Plot, places: &[f64]) -> (Vec<f64>, f64) {
    let (low, high) = extent(places.iter().copied());
    let has_dots = chart.kind == Kind::Scatter || chart.kind == Kind::Line && places.len() <= MAX_DOTTED;
    let spare = if has_dots { (high - low) * 0.03 } else { 0.0 };
    let (range, is_whole) = ((low - spare, high + spare), places.iter().all(|place| place.fract() == 0.0));
    let scale = plot.fitting_scale(canvas, |intervals| match chart.data.x {
        Positions::Times(_) => Scale::times(places, range, intervals),
        _ if low == high && is_whole => Scale::exact((low - 1.0, high + 1.0), intervals, true),
        _ => (Scale::angles(range, intervals).filter(|_| chart.kind == Kind::Function))
            .unwrap_or_else(|| Scale::exact(range, intervals, is_whole)),
    });
    let is_plane = matches!(chart.kind, Kind::Scatter | Kind::Function);
    if is_plane {
        plot.upright_grid(canvas, &scale);
    }
    if is_plane && low < 0.0 && high > 0.0 {
        let x = plot.x(scale.share(0.0));
        canvas.rule((x, plot.top), (x, plot.bottom), canvas.palette.axis);
    }
    let bottom = plot.tick_labels(canvas, &scale, if is_plane { Marks::None } else { Marks::Ticks });
    (places.iter().map(|place| plot.x(scale.share(*place))).collect(), bottom)
}

/// The more dots there are in all, the smaller and fainter, so that their density shows.
fn scatter(canvas: &mut Canvas, series: usize, points: impl Iterator<Item = Point>, count: usize) {
    let (radius, opacity) = match count {
        ..=60 => (4.5, 0.85),
        61..=600 => (3.2, 0.7),
        601..=4_000 => (2.2, 0.55),
        _ => (1.5, 0.4),
    };
    let mut taken = HashSet::new();
    for point in points.filter(|(x, y)| taken.insert((*x as i32, *y as i32))) {
        canvas.dot(point, radius, faded(canvas.palette.series(series), opacity));
    }
}

/// An unbroken part of a series that has `count` points in all.
fn stretch(canvas: &mut Canvas, chart: &Chart, plot: Plot, series: usize, run: &[Option<[Point; 2]>], count: usize) {
    let line = thinned(run.iter().flatten().map(|[_, point]| *point).collect());
    let color = canvas.palette.series(series);
    if chart.kind == Kind::Area {
        let floor = thinned(run.iter().flatten().map(|[floor, _]| *floor).collect());
        let outline = line.iter().copied().chain(floor.into_iter().rev()).collect();
        canvas.polygon(outline, faded(color, if chart.stacked { 0.9 } else { 0.2 }));
    }
    let is_dotted = chart.kind == Kind::Line && count <= MAX_DOTTED && chart.data.series.len() <= 6;
    if is_dotted || line.len() == 1 && chart.kind != Kind::Function {
        line.iter().for_each(|point| canvas.dot(*point, if count > 200 { 1.5 } else { 3.5 }, color));
    }
    let width = if count > 300 && chart.kind != Kind::Function { 1.2 } else { 2.2 };
    for part in clipped(&line, plot).into_iter().filter(|_| !chart.stacked) {
        canvas.line(part, width, color);
    }
}

/// Of the points in each half pixel, the first, lowest, highest and last look the same as all of them.
fn thinned(line: Vec<Point>) -> Vec<Point> {
    let columns = line.chunk_by(|a, b| (a.0 * 2.0).floor() == (b.0 * 2.0).floor());
    let kept = columns.flat_map(|column| match *column {
        [first, _, _, _, .., last] => {
            let (top, bottom) = extent(column.iter().map(|point| point.1));
            vec![first, (first.0, top), (last.0, bottom), last]
        }
        _ => column.into(),
    });
    kept.collect()
}

/// The parts of a line between the top and the bottom of the plot.
fn clipped(line: &[Point], plot: Plot) -> Vec<Vec<Point>> {
    let (top, bottom) = (plot.top - 0.5, plot.bottom + 0.5);
    let mut parts: Vec<Vec<Point>> = Vec::new();
    for [a, b] in line.array_windows().filter(|[a, b]| a.1.max(b.1) >= top && a.1.min(b.1) <= bottom) {
        let inside = |(x, y): Point| match y.clamp(top, bottom) {
            edge if edge == y => (x, y),
            edge => (a.0 + (b.0 - a.0) * (edge - a.1) / (b.1 - a.1), edge),
        };
        match parts.last_mut() {
            Some(part) if part.last() == Some(a) => part.push(inside(*b)),
            _ => parts.push(vec![inside(*a), inside(*b)]),
        }
    }
    parts
}
