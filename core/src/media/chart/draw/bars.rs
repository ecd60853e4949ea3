//! Bars and histograms. Bars whose names do not fit under them lie down, where names have room.

use super::axis::{self, Fit, GAP, Marks, Plot, RIGHT_MARGIN};
use super::canvas::{Anchor, Canvas, Point};
use super::marks::{self, Posture};
use super::palette::{faded, ink_on};
use super::scale::Scale;
use super::text::{self, LABEL, VALUE};
use super::values::{self, Frame};
use super::{MARGIN, lines, spans};
use crate::chat::chart::{Chart, Positions, Role, Shape};
use crate::media::chart::extent;

const MAX_THICKNESS: f64 = 72.0;
/// Of the room for a category, what its bars take.
const FILL: f64 = 0.72;
const MAX_LYING_HEIGHT: f64 = 3_200.0;
/// Of the width, what the names of lying bars may take.
const NAME_SHARE: f64 = 0.34;
/// More bars than this carry no numbers.
const MAX_NUMBERED: usize = 150;

#[derive(Clone, Copy)]
struct Bar {
    series: usize,
    category: usize,
    /// Among the bars that stand side by side.
    lane: usize,
    from: f64,
    to: f64,
}

struct Bars<'a> {
    chart: &'a Chart,
    labels: Vec<String>,
    lanes: usize,
    bars: Vec<Bar>,
    /// A bar, and what to write at its end.
    numbers: Vec<(Bar, String)>,
}

pub(super) fn bars(canvas: &mut Canvas, chart: &Chart, top: f64) -> f64 {
    let bars = Bars::of(canvas, chart);
    let has_lines = chart.trend || chart.data.series.iter().any(|series| series.role != Role::Main);
    let may_lie = !has_lines && bars.labels.len() as f64 * bars.row_height(1) <= MAX_LYING_HEIGHT;
    if chart.horizontal && may_lie {
        return bars.lying(canvas, top);
    }
    let frame = Frame::new(canvas, chart, top, bars.extent(0.06));
    let (labels, pitch) = (&bars.labels, frame.plot.width() / bars.labels.len() as f64);
    let fit = match chart.data.x {
        Positions::Steps(_) | Positions::Times(_) => Fit::whole(canvas, labels, pitch, 2),
        _ => match Fit::whole(canvas, labels, pitch, 3) {
            None if may_lie && !axis::is_numbered(labels) => return bars.lying(canvas, top),
            fit => fit.or(Fit::upright(pitch)),
        },
    };
    bars.standing(canvas, &frame, fit.unwrap_or_else(|| Fit::thinned(canvas, labels, pitch)))
}

impl<'a> Bars<'a> {
    fn of(canvas: &Canvas, chart: &'a Chart) -> Self {
        let (mut bars, mut lanes) = (Vec::new(), 1);
        let all = spans(&chart.data.series, chart.stacked).into_iter().enumerate();
        for (count, (series, spans)) in all.filter(|(at, _)| chart.data.series[*at].role == Role::Main).enumerate() {
            let lane = if chart.stacked { 0 } else { count };
            let present = spans.into_iter().enumerate().filter_map(|(category, span)| Some((category, span?)));
            bars.extend(present.map(|(category, (from, to))| Bar { series, category, lane, from, to }));
            lanes = lane + 1;
        }
        let labels = canvas.labels(&chart.data.x);
        // A stack shows its total, which it has no place for if it reaches both ways.
        let is_mixed = chart.stacked && bars.iter().any(|bar| bar.to < 0.0) && bars.iter().any(|bar| bar.to > 0.0);
        // A line would run through them.
        let has_lines = chart.data.series.iter().any(|series| series.role != Role::Main);
        let is_wanted = chart.value_labels.unwrap_or(!has_lines) && !is_shares(chart);
        let mut ends = std::collections::BTreeMap::new();
        if labels.len() * lanes <= MAX_NUMBERED && is_wanted && !is_mixed {
            ends.extend(bars.iter().map(|bar| ((bar.category, bar.lane), (*bar, bar.to))));
        }
        let (numbered, values): (Vec<_>, Vec<_>) = ends.into_values().unzip();
        Self {
            chart,
            labels,
            lanes,
            bars,
            numbers: numbered.into_iter().zip(values::labels(canvas, &values)).collect(),
        }
    }

    /// With zero, and a share of the whole to spare beyond the ends of the bars.
    fn extent(&self, spare: f64) -> (f64, f64) {
        let lines = self.chart.data.series.iter().filter(|series| series.role == Role::Line);
        let lines = lines.flat_map(|series| series.values.iter().flatten().copied());
        let (low, high) = extent(self.bars.iter().map(|bar| bar.to).chain(lines).chain([0.0]));
        let spare = if self.numbers.is_empty() { 0.0 } else { spare };
        let spare = (high - low) * spare;
        let reaches_up = high > 0.0 || self.bars.iter().any(|bar| bar.to == 0.0);
        (if low < 0.0 { low - spare } else { 0.0 }, if reaches_up { high + spare } else { 0.0 })
    }

    fn thickness(&self, pitch: f64) -> f64 {
        // Gaps thinner than a pixel would only shimmer.
        (pitch * if pitch < 3.0 { 1.0 } else { FILL } / self.lanes as f64).min(MAX_THICKNESS)
    }

    /// How far the middle of a bar is from the start of the axis of categories.
    fn middle(&self, bar: &Bar, pitch: f64) -> f64 {
        (bar.category as f64 + 0.5) * pitch + (bar.lane as f64 - (self.lanes - 1) as f64 / 2.0) * self.thickness(pitch)
    }

    /// `point` turns a distance along the categories, and a value, into a place.
    fn paint(&self, canvas: &mut Canvas, pitch: f64, point: impl Fn(f64, f64) -> Point) {
        let thickness = self.thickness(pitch);
        let half = (if self.lanes > 1 && thickness > 6.0 { thickness - 1.5 } else { thickness }).max(0.8) / 2.0;
        for bar in &self.bars {
            let (middle, color) = (self.middle(bar, pitch), canvas.color(bar.series));
            canvas.rectangle(point(middle - half, bar.from), point(middle + half, bar.to), color);
        }
        for bar in self.bars.iter().filter(|bar| bar.from != 0.0 && thickness > 6.0) {
            let middle = self.middle(bar, pitch);
            let seam = vec![point(middle - half, bar.from), point(middle + half, bar.from)];
            canvas.line(seam, 0.8, canvas.palette.ground);
        }
        let is_shares = is_shares(self.chart);
        let has_parts = self.chart.stacked && self.chart.value_labels.unwrap_or(is_shares);
        if has_parts && self.bars.len() <= MAX_NUMBERED {
            let size = |bar: &Bar| if is_shares { (bar.to - bar.from).round() } else { bar.to - bar.from };
            for (bar, number) in
                self.bars.iter().zip(values::labels(canvas, &Vec::from_iter(self.bars.iter().map(size))))
            {
                let middle = self.middle(bar, pitch);
                let (a, b) = (point(middle - half, bar.from), point(middle + half, bar.to));
                if (a.0 - b.0).abs() > canvas.ruler.width(&number, VALUE) + 4.0 && (a.1 - b.1).abs() > 13.0 {
                    let ink = ink_on(canvas.color(bar.series));
                    canvas.text(&number, (a.0.midpoint(b.0), a.1.midpoint(b.1)), Anchor::Middle, VALUE, ink);
                }
            }
        }
    }

    /// Each category answers the pointer across the whole scale.
    fn add_spots(&self, canvas: &mut Canvas, pitch: f64, scale: &Scale, point: impl Fn(f64, f64) -> Point) {
        for category in 0..self.labels.len() {
            let start = category as f64 * pitch;
            canvas.spot(point(start, scale.from), point(start + pitch, scale.to), category, None);
        }
    }

    fn standing(&self, canvas: &mut Canvas, frame: &Frame, fit: Fit) -> f64 {
        let (chart, plot, scale) = (self.chart, frame.plot, &frame.left);
        let pitch = plot.width() / self.labels.len() as f64;
        let point = |along: f64, value: f64| (plot.left + along, plot.y(scale.share(value)));
        frame.draw(canvas, chart);
        let room = if self.lanes > 1 { self.thickness(pitch) - 2.0 } else { pitch - 6.0 };
        if self.numbers.iter().all(|(_, number)| canvas.ruler.width(number, VALUE) <= room) {
            for (bar, number) in &self.numbers {
                let (x, y) = point(self.middle(bar, pitch), bar.to);
                write_number(canvas, number, (x, y + if bar.to < 0.0 { 10.0 } else { -9.0 }));
            }
        }
        self.paint(canvas, pitch, point);
        self.add_spots(canvas, pitch, scale, point);
        plot.baseline(canvas, scale);
        let x = |place: f64| plot.left + (place + 0.5) * pitch;
        let xs = Vec::from_iter((0..self.labels.len()).map(|place| x(place as f64)));
        for (index, spans) in spans(&chart.data.series, chart.stacked).iter().enumerate() {
            if chart.data.series[index].role != Role::Main {
                lines::line(canvas, chart, frame, index, &xs, spans);
            }
            lines::annotate(canvas, chart, frame, index, &xs, spans);
        }
        marks::draw(canvas, chart, plot, Posture::Standing, x, |value| point(0.0, value).1);
        let bottom = plot.category_labels(canvas, &self.labels, fit, |index| xs[index]);
        plot.bottom_title(canvas, &self.chart.data.x_title, bottom)
    }

    fn row_height(&self, lines: usize) -> f64 {
        let thickness = if self.lanes > 4 { 8.0 } else { 15.0 };
        (self.lanes as f64 * thickness / FILL).max(text::height(LABEL, lines) + 4.0)
    }

    fn lying(&self, canvas: &mut Canvas, top: f64) -> f64 {
        let (data, count) = (&self.chart.data, self.labels.len() as f64);
        let max_lines = (1..=3).rfind(|lines| count * self.row_height(*lines) <= MAX_LYING_HEIGHT).unwrap_or(1);
        let wrapped = |label: &String| canvas.ruler.wrap(label, LABEL, canvas.width * NAME_SHARE, max_lines).lines;
        let names: Vec<_> = self.labels.iter().map(wrapped).collect();
        let pitch = self
            .row_height(names.iter().map(Vec::len).max().unwrap_or(1))
            .max(if self.chart.shape == Shape::Free { (280.0 / count).min(48.0) } else { canvas.plot_height / count });
        let (top, height) = (top + 10.0, (pitch * count).round());
        let titled = axis::side_title_width(canvas, &data.x_title, height);
        let left = (MARGIN + titled + canvas.ruler.widest(names.iter().flatten(), LABEL) + GAP).ceil();
        let plot = Plot { left, top, right: canvas.width - RIGHT_MARGIN, bottom: top + height };

        let has_numbers = self.thickness(pitch) >= 14.0;
        let numbers = if has_numbers { self.numbers.as_slice() } else { &[] };
        let widest = if has_numbers { canvas.ruler.widest(numbers.iter().map(|it| &it.1), VALUE) + 10.0 } else { 0.0 };
        let spare = widest / (plot.width() - 2.0 * widest);
        let scale = plot
            .fitting_scale(canvas, |intervals| values::scale(canvas, self.chart, self.extent(spare), intervals.min(8)));
        let point = |along: f64, value: f64| (plot.x(scale.share(value)), plot.top + along);
        plot.upright_grid(canvas, &scale);
        for (bar, number) in numbers {
            let (x, y) = point(self.middle(bar, pitch), bar.to);
            let reach = 5.0 + canvas.ruler.width(number, VALUE) / 2.0;
            write_number(canvas, number, (x + if bar.to < 0.0 { -reach } else { reach }, y));
        }
        self.paint(canvas, pitch, point);
        self.add_spots(canvas, pitch, &scale, point);
        canvas.rule(point(0.0, 0.0), point(height, 0.0), canvas.palette.axis);
        marks::draw(
            canvas,
            self.chart,
            plot,
            Posture::Lying,
            |at| top + (at + 0.5) * pitch,
            |value| point(0.0, value).0,
        );
        for (index, lines) in names.iter().enumerate() {
            let at = (left - GAP, top + (index as f64 + 0.5) * pitch);
            canvas.lines(lines, at, Anchor::End, LABEL, canvas.palette.text);
        }
        plot.side_title(canvas, &data.x_title);
        let bottom = plot.tick_labels(canvas, &scale, Marks::None);
        plot.bottom_title(canvas, &data.y_title, bottom)
    }
}

/// Whether each stack is 100%.
fn is_shares(chart: &Chart) -> bool {
    let ends = spans(&chart.data.series, true).into_iter().flatten().flatten().map(|(_, end)| end);
    chart.stacked && chart.data.unit == "%" && (extent(ends).1 - 100.0).abs() < 1e-6
}

/// On a patch of the ground, so that no grid line strikes it through.
fn write_number(canvas: &mut Canvas, number: &str, (x, y): Point) {
    let half = canvas.ruler.width(number, VALUE) / 2.0 + 2.0;
    canvas.rectangle((x - half, y - 6.0), (x + half, y + 6.0), canvas.palette.ground);
    canvas.reserve((x - half, y - 6.0), (x + half, y + 6.0));
    canvas.text(number, (x, y), Anchor::Middle, VALUE, canvas.palette.text);
}

pub(super) fn histogram(canvas: &mut Canvas, chart: &Chart, top: f64) -> f64 {
    let Positions::Numbers(edges) = &chart.data.x else { return top };
    let bars = Bars::of(canvas, chart);
    let Frame { plot, left: counts, .. } = Frame::new(canvas, chart, top, bars.extent(0.0));
    // One bin for each whole number has its edges at the halves.
    let is_whole =
        edges.iter().all(|edge| (edge * 2.0).fract() == 0.0) && edges.array_windows().all(|[a, b]| b - a >= 1.0);
    let range = extent(edges.iter().copied().chain(chart.marks.iter().filter_map(|mark| mark.x)));
    let scale =
        plot.fitting_scale(canvas, |intervals| Scale::exact(range, intervals, is_whole).worded(canvas.words, ""));
    plot.value_axis(canvas, &counts, &chart.data.y_title);
    let inset = if edges.len() > 100 { 0.0 } else { 0.5 };
    for bar in &bars.bars {
        let Some(&[from, to]) = edges.get(bar.category..bar.category + 2) else { continue };
        let color = faded(canvas.color(bar.series), if bars.lanes > 1 { 0.6 } else { 1.0 });
        let corner =
            |edge: f64, inset: f64, count: f64| (plot.x(scale.share(edge)) + inset, plot.y(counts.share(count)));
        canvas.rectangle(corner(from, inset, bar.from), corner(to, -inset, bar.to), color);
        canvas.spot(corner(from, 0.0, counts.from), corner(to, 0.0, counts.to), bar.category, None);
    }
    marks::draw(
        canvas,
        chart,
        plot,
        Posture::Standing,
        |at| plot.x(scale.share(at)),
        |count| plot.y(counts.share(count)),
    );
    plot.baseline(canvas, &counts);
    let bottom = plot.tick_labels(canvas, &scale, Marks::Ticks);
    plot.bottom_title(canvas, &chart.data.x_title, bottom)
}
