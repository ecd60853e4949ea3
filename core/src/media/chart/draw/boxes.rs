//! Box plots.

use super::axis::Fit;
use super::canvas::Canvas;
use super::marks::{self, Posture};
use super::palette::faded;
use super::values::Frame;
use crate::chat::chart::{Chart, Role};
use crate::media::chart::extent;

const MAX_HALF_WIDTH: f64 = 36.0;

pub(super) fn draw(canvas: &mut Canvas, chart: &Chart, top: f64) -> f64 {
    let (data, labels) = (&chart.data, canvas.labels(&chart.data.x));
    let frame = Frame::new(canvas, chart, top, extent(data.values().chain(data.outliers.iter().map(|it| it.1))));
    frame.draw(canvas, chart);
    let (plot, color) = (frame.plot, canvas.palette.series(0));
    let pitch = plot.width() / labels.len() as f64;
    let (x, half) = (|place: f64| plot.left + (place + 0.5) * pitch, (pitch * 0.3).min(MAX_HALF_WIDTH));
    let y = |value: f64| frame.y(Role::Main, value);

    for place in 0..labels.len() {
        // On a log scale, what is not above zero lies on the axis.
        let part = |at: usize| data.series.get(at).and_then(|it| *it.values.get(place)?).map_or(plot.bottom, y);
        let ([least, low, median, high, most], middle) = ([0, 1, 2, 3, 4].map(part), x(place as f64));
        for (end, edge) in [(least, low), (most, high)] {
            canvas.line(vec![(middle, end), (middle, edge)], 1.4, color);
            canvas.line(vec![(middle - half / 2.0, end), (middle + half / 2.0, end)], 1.4, color);
        }
        let (left, right) = (middle - half, middle + half);
        canvas.rectangle((left, low), (right, high), faded(color, 0.25));
        canvas.line(vec![(left, low), (right, low), (right, high), (left, high), (left, low)], 1.4, color);
        canvas.line(vec![(left, median), (right, median)], 2.6, color);
        canvas.spot((middle - pitch / 2.0, plot.top), (middle + pitch / 2.0, plot.bottom), place, None);
    }
    for (place, value) in &data.outliers {
        canvas.dot((x(*place as f64), y(*value)), 2.4, faded(color, 0.6));
    }
    canvas.rule((plot.left, plot.bottom), (plot.right, plot.bottom), canvas.palette.axis);
    marks::draw(canvas, chart, plot, Posture::Standing, x, y);
    let fit = Fit::whole(canvas, &labels, pitch, 3).or(Fit::upright(pitch));
    let fit = fit.unwrap_or_else(|| Fit::thinned(canvas, &labels, pitch));
    let bottom = plot.category_labels(canvas, &labels, fit, |place| x(place as f64));
    plot.bottom_title(canvas, &data.x_title, bottom)
}
