//! Lines, areas, scatter plots and the curves of functions.

use std::collections::HashMap;

use super::axis::{self, Fit, Marks, Plot};
use super::canvas::{Canvas, Point};
use super::dots::{self, Dot};
use super::marks::{self, Posture};
use super::palette::faded;
use super::scale::Scale;
use super::text::LABEL;
use super::values::{self, Frame};
use super::{line_names, spans};
use crate::chat::chart::{Chart, Kind, Positions, Role};
use crate::media::chart::extent;

/// Up to so many points, a line has a dot on each.
const MAX_DOTTED: usize = 31;
const MAX_NUMBERED: usize = 150;

/// The x axis as it is drawn.
struct Abscissa {
    /// Of each position.
    xs: Vec<f64>,
    /// Unless the positions are categories.
    scale: Option<Scale>,
    bottom: f64,
}

pub(super) fn draw(canvas: &mut Canvas, chart: &Chart, top: f64) -> f64 {
    let data = &chart.data;
    let mut layers = data.series.clone();
    for layer in layers.iter_mut().filter(|layer| chart.stacked && layer.role == Role::Main) {
        // A layer keeps its place across a gap, or those above it would hang in the air.
        layer.values.iter_mut().for_each(|value| *value = value.or(Some(0.0)));
    }
    let spans = spans(&layers, chart.stacked);
    let on_left = spans.iter().zip(&layers).filter(|(_, layer)| layer.role != Role::RightLine);
    let ends = extent(on_left.flat_map(|(spans, _)| spans).flatten().map(|(_, to)| *to));
    let mut frame = Frame::new(canvas, chart, top, shown_values(chart, ends));
    let names_width = line_names::width(canvas, chart);
    frame.plot.right -= names_width.unwrap_or(0.0);
    frame.draw(canvas, chart);
    let plot = frame.plot;
    let Abscissa { xs, scale, bottom } = match &data.x {
        Positions::Names(_) | Positions::Steps(_) => categories(canvas, chart, plot, &canvas.labels(&data.x)),
        Positions::Numbers(places) | Positions::Times(places) => continuum(canvas, chart, plot, places),
    };
    plot.baseline(canvas, &frame.left);

    let y = |value: f64| frame.y(Role::Main, value);
    if is_dotted(chart) {
        let points =
            data.series.iter().enumerate().flat_map(|(at, series)| series.points().map(move |point| (at, point)));
        let dots = points.filter_map(|(series, (position, value))| {
            Some(Dot { series, position, at: (*xs.get(position)?, y(value)) })
        });
        dots::draw(canvas, chart, plot, dots.collect());
    } else {
        spans.iter().enumerate().for_each(|(series, spans)| line(canvas, chart, &frame, series, &xs, spans));
        let reach = plot.width() / xs.len() as f64 + 12.0;
        for (position, x) in xs.iter().enumerate() {
            canvas.spot((x - reach, plot.top), (x + reach, plot.bottom), position, None);
        }
    }
    for (series, spans) in spans.iter().enumerate() {
        annotate(canvas, chart, &frame, series, &xs, spans);
    }
    let x = |at: f64| {
        scale.as_ref().map_or_else(|| xs.get(at as usize).copied().unwrap_or(plot.left), |it| plot.x(it.share(at)))
    };
    marks::draw(canvas, chart, plot, Posture::Standing, x, y);
    if names_width.is_some() {
        line_names::draw(canvas, chart, plot, |index, value| Some((*xs.get(index)?, y(value))));
    }
    let bottom = plot.bottom_title(canvas, &data.x_title, bottom);
    dots::key(canvas, chart, bottom)
}

/// One series as a line or an area. `xs` has the pixel of each position.
pub(super) fn line(
    canvas: &mut Canvas,
    chart: &Chart,
    frame: &Frame,
    index: usize,
    xs: &[f64],
    spans: &[Option<(f64, f64)>],
) {
    let series = &chart.data.series[index];
    let places = xs.iter().skip(series.start).zip(spans);
    let points =
        places.map(|(x, span)| span.map(|span| [span.0, span.1].map(|value| (*x, frame.y(series.role, value)))));
    let points = Vec::from_iter(points.filter(|point| point.is_some() || !chart.data.bridged));
    for run in points.split(Option::is_none).filter(|run| !run.is_empty()) {
        stretch(canvas, chart, frame.plot, index, run, points.len());
    }
}

/// One series' trend and the numbers at its points, where they are asked for.
pub(super) fn annotate(
    canvas: &mut Canvas,
    chart: &Chart,
    frame: &Frame,
    index: usize,
    xs: &[f64],
    spans: &[Option<(f64, f64)>],
) {
    let series = &chart.data.series[index];
    let point = |(at, value): (usize, f64)| {
        Some(((*xs.get(at)?, frame.y(series.role, (*spans.get(at - series.start)?)?.1)), value))
    };
    let (points, numbers): (Vec<_>, Vec<_>) = series.points().filter_map(point).unzip();
    if chart.trend && series.role == Role::Main {
        let is_alone = chart.data.series.iter().filter(|series| series.role == Role::Main).count() == 1;
        let color = if is_alone { canvas.palette.text } else { canvas.color(index) };
        let end = marks::trend(canvas, frame.plot, &points, color);
        // One name explains all dashes, and more would hide the data.
        if let Some(end) = end.filter(|_| chart.data.series[..index].iter().all(|series| series.role != Role::Main)) {
            canvas.tag(&canvas.words.get("trend"), end, 4.0, frame.plot);
        }
    }
    let is_bar = chart.kind == Kind::Bar && series.role == Role::Main;
    if chart.value_labels == Some(true) && !is_bar && points.len() <= MAX_NUMBERED {
        for (point, number) in points.into_iter().zip(values::labels(canvas, &numbers)) {
            canvas.tag(&number, point, 4.0, frame.plot);
        }
    }
}

fn is_dotted(chart: &Chart) -> bool {
    matches!(chart.kind, Kind::Scatter | Kind::Bubble)
}

fn shown_values(chart: &Chart, ends: (f64, f64)) -> (f64, f64) {
    let (low, high) = chart.data.window.unwrap_or(ends);
    // A line far from zero shows its changes better without it.
    let is_near_zero = low.abs().min(high.abs()) < (high - low) / 2.0 || low == high;
    let spare = if chart.kind == Kind::Bubble { (high - low) * 0.06 } else { 0.0 };
    if chart.kind == Kind::Area || is_near_zero {
        (low.min(0.0), (high + spare).max(0.0))
    } else {
        (low - spare, high + spare)
    }
}

fn categories(canvas: &mut Canvas, chart: &Chart, plot: Plot, all: &[String]) -> Abscissa {
    // The points of a scatter plot can share a category.
    let (mut labels, mut known) = (Vec::new(), HashMap::new());
    let slots = all.iter().enumerate().map(|(index, label)| {
        *known.entry((label, if is_dotted(chart) { 0 } else { index })).or_insert_with(|| {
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
    Abscissa {
        xs: slots.into_iter().map(place).collect(),
        scale: None,
        bottom: plot.category_labels(canvas, &labels, fit, place),
    }
}

fn continuum(canvas: &mut Canvas, chart: &Chart, plot: Plot, places: &[f64]) -> Abscissa {
    let marks = chart.marks.iter().filter_map(|mark| mark.x);
    let (low, high) = extent(places.iter().copied().chain(marks).filter(|place| !chart.log_x || *place > 0.0));
    let has_dots = is_dotted(chart) || chart.kind == Kind::Line && places.len() <= MAX_DOTTED;
    let spare = if has_dots { (high - low) * if chart.kind == Kind::Bubble { 0.06 } else { 0.03 } } else { 0.0 };
    let (range, is_whole) = ((low - spare, high + spare), places.iter().all(|place| place.fract() == 0.0));
    let numbers = |intervals| match Scale::angles(range, intervals) {
        _ if chart.log_x => Scale::logarithmic((low / 1.3, high * 1.3), intervals),
        _ if low == high && is_whole => Scale::exact((low - 1.0, high + 1.0), intervals, true),
        Some(angles) if chart.kind == Kind::Function => angles,
        _ => Scale::exact(range, intervals, is_whole),
    };
    let scale = plot.fitting_scale(canvas, |intervals| match chart.data.x {
        Positions::Times(_) => Scale::times(places, range, intervals).dated(canvas.words),
        _ => numbers(intervals).worded(canvas.words, ""),
    });
    let is_plane = is_dotted(chart) || chart.kind == Kind::Function;
    if is_plane {
        plot.upright_grid(canvas, &scale);
    }
    if is_plane && low < 0.0 && high > 0.0 {
        let x = plot.x(scale.share(0.0));
        canvas.rule((x, plot.top), (x, plot.bottom), canvas.palette.axis);
    }
    let bottom = plot.tick_labels(canvas, &scale, if is_plane { Marks::None } else { Marks::Ticks });
    Abscissa { xs: places.iter().map(|place| plot.x(scale.share(*place))).collect(), scale: Some(scale), bottom }
}

/// An unbroken part of a series that has `count` points in all.
fn stretch(canvas: &mut Canvas, chart: &Chart, plot: Plot, series: usize, run: &[Option<[Point; 2]>], count: usize) {
    let line = thinned(run.iter().flatten().map(|[_, point]| *point).collect());
    let (color, is_main) = (canvas.color(series), chart.data.series[series].role == Role::Main);
    if chart.kind == Kind::Area && is_main {
        let floor = thinned(run.iter().flatten().map(|[floor, _]| *floor).collect());
        let outline = line.iter().copied().chain(floor.into_iter().rev()).collect();
        canvas.polygon(outline, faded(color, if chart.stacked { 0.9 } else { 0.2 }));
    }
    let has_dots = (chart.kind == Kind::Line || !is_main) && count <= MAX_DOTTED && chart.data.series.len() <= 6;
    if has_dots || line.len() == 1 && chart.kind != Kind::Function {
        line.iter().for_each(|point| canvas.dot(*point, if count > 200 { 1.5 } else { 3.5 }, color));
    }
    let width = if count > 300 && chart.kind != Kind::Function { 1.2 } else { 2.2 };
    for part in clipped(&line, plot).into_iter().filter(|_| !(chart.stacked && is_main)) {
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
