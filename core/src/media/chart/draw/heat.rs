//! Heat maps: a row of cells for each series, and a key to their colours.

use plotters::style::RGBAColor as Color;

use super::axis::{Fit, GAP, Plot};
use super::canvas::{Anchor, Canvas};
use super::palette::{ink_on, mixed};
use super::scale::Scale;
use super::text::{LABEL, NAME, VALUE};
use super::{MARGIN, values};
use crate::chat::chart::Chart;
use crate::media::chart::extent;

const KEY: (f64, f64) = (260.0, 10.0);
const KEY_STEPS: u32 = 52;
const MAX_NAME_WIDTH: f64 = 180.0;
const MAX_NUMBERED: usize = 400;

pub(super) fn draw(canvas: &mut Canvas, chart: &Chart, top: f64) -> f64 {
    let (data, labels) = (&chart.data, canvas.labels(&chart.data.x));
    let name = |name: &str| canvas.ruler.shorten(&canvas.words.date(name), LABEL, MAX_NAME_WIDTH);
    let names = Vec::from_iter(data.series.iter().map(|series| name(&series.name)));
    let height = (canvas.plot_height / names.len() as f64).max(17.0);
    let (left, top) = (MARGIN + canvas.ruler.widest(&names, LABEL) + GAP, top + 10.0);
    let plot = Plot { left, top, right: canvas.width - MARGIN, bottom: top + height * names.len() as f64 };
    let (pitch, range) = (plot.width() / labels.len() as f64, extent(data.values()));

    let is_numbered = chart.value_labels != Some(false) && data.values().count() <= MAX_NUMBERED;
    let numbers = if is_numbered { values::labels(canvas, &Vec::from_iter(data.values())) } else { Vec::new() };
    let has_room = canvas.ruler.widest(&numbers, VALUE) + 4.0 <= pitch;
    let (mut numbers, seam) = (numbers.iter().filter(|_| has_room), if pitch > 8.0 { 1.0 } else { 0.0 });
    for (index, (series, name)) in data.series.iter().zip(&names).enumerate() {
        let y = top + index as f64 * height;
        canvas.text(name, (left - GAP, y + height / 2.0), Anchor::End, LABEL, canvas.palette.text);
        for (place, value) in series.points() {
            let (x, color) = (left + place as f64 * pitch, shade(canvas, range, value));
            canvas.rectangle((x, y), (x + pitch - seam, y + height - 1.0), color);
            canvas.spot((x, y), (x + pitch, y + height), place, Some(index));
            if let Some(number) = numbers.next() {
                canvas.text(number, (x + pitch / 2.0, y + height / 2.0), Anchor::Middle, VALUE, ink_on(color));
            }
        }
    }
    let fit = Fit::whole(canvas, &labels, pitch, 2).or(Fit::upright(pitch));
    let fit = fit.unwrap_or_else(|| Fit::thinned(canvas, &labels, pitch));
    let bottom = plot.category_labels(canvas, &labels, fit, |place| left + (place as f64 + 0.5) * pitch);
    let bottom = plot.bottom_title(canvas, &data.x_title, bottom);
    key(canvas, chart, range, bottom + 14.0)
}

fn key(canvas: &mut Canvas, chart: &Chart, range: (f64, f64), top: f64) -> f64 {
    let right = canvas.width - MARGIN - 16.0;
    let plot = Plot { left: right - KEY.0, top, right, bottom: top + KEY.1 };
    let scale = |intervals: usize| Scale::exact(range, intervals.min(5), false).worded(canvas.words, &chart.data.unit);
    let scale = plot.fitting_scale(canvas, scale);
    for share in (0..KEY_STEPS).map(|step| f64::from(step) / f64::from(KEY_STEPS)) {
        let color = shade(canvas, range, scale.from + share * (scale.to - scale.from));
        canvas.rectangle((plot.x(share), top), (right, plot.bottom), color);
    }
    let title = canvas.ruler.shorten(&chart.data.y_title, NAME, plot.left - MARGIN - 12.0);
    canvas.text(&title, (plot.left - 12.0, top + KEY.1 / 2.0), Anchor::End, NAME, canvas.palette.muted);
    plot.tick_labels(canvas, &scale, super::axis::Marks::Ticks)
}

/// One hue from pale to full, or two that meet at zero if there are values on both sides of it.
fn shade(canvas: &Canvas, (low, high): (f64, f64), value: f64) -> Color {
    let (hue, share) = match (low < 0.0 && high > 0.0, value < 0.0) {
        (true, is_below) => (if is_below { 0 } else { 3 }, value.abs() / high.max(-low)),
        _ if low == high => (0, 0.5),
        _ => (0, (value - low) / (high - low)),
    };
    mixed(canvas.palette.ground, canvas.palette.series(hue), 0.07 + 0.93 * share.clamp(0.0, 1.0))
}
