//! Lays a chart out from the top down: title, legend, plot, labels. All text is measured first, and gets its own room.

mod axis;
mod bars;
mod canvas;
mod line_names;
mod lines;
mod numeral;
mod palette;
mod pie;
mod scale;
mod text;

use super::{Chart, Series, Theme};
use crate::chat::chart::Kind;

use canvas::{Anchor, Canvas};

pub(crate) use pie::MAX_SLICES;
pub(crate) use scale::round_step;

const WIDTH: f64 = 760.0;
const MARGIN: f64 = 24.0;
const SWATCH: f64 = 11.0;

impl Chart {
    /// 760 pixels wide, and as tall as it needs to be. Blocks.
    pub(crate) fn svg(&self, theme: Theme) -> String {
        let mut canvas = Canvas::new(theme);
        let mut top = title(&mut canvas, &self.title);
        if self.data.series.len() > 1 && line_names::width(&canvas, self).is_none() {
            top = legend(&mut canvas, self, top);
        }
        let bottom = match self.kind {
            Kind::Bar => bars::bars(&mut canvas, self, top),
            Kind::Histogram => bars::histogram(&mut canvas, self, top),
            Kind::Line | Kind::Area | Kind::Scatter | Kind::Function => lines::draw(&mut canvas, self, top),
            Kind::Pie | Kind::Donut => pie::draw(&mut canvas, self, top),
        };
        canvas.finish(bottom + MARGIN - 4.0)
    }
}

/// This and the other parts return where they end.
fn title(canvas: &mut Canvas, title: &str) -> f64 {
    if title.is_empty() {
        return MARGIN - 8.0;
    }
    let lines = canvas.ruler.wrap(title, text::TITLE, WIDTH - 2.0 * MARGIN, 3).lines;
    let height = text::height(text::TITLE, lines.len());
    canvas.lines(&lines, (MARGIN, MARGIN - 4.0 + height / 2.0), Anchor::Start, text::TITLE, canvas.palette.text);
    MARGIN + height + 4.0
}

/// Above the plot, where it can hide nothing.
fn legend(canvas: &mut Canvas, chart: &Chart, top: f64) -> f64 {
    const ROW: f64 = 20.0;
    const SPACING: f64 = 18.0;
    let room = WIDTH - 2.0 * MARGIN;
    let name = |series: &Series| canvas.ruler.shorten(&series.name, text::NAME, room - 2.0 * SWATCH);
    let names: Vec<_> = chart.data.series.iter().map(name).collect();
    let mut widths: Vec<_> = names.iter().map(|name| SWATCH + 7.0 + canvas.ruler.width(name, text::NAME)).collect();
    // Several rows line up in columns.
    if widths.iter().map(|width| width + SPACING).sum::<f64>() > room + SPACING {
        let widest = widths.iter().copied().fold(0.0, f64::max);
        widths.fill(widest);
    }
    let (mut x, mut y) = (MARGIN, top + ROW / 2.0);
    for (index, (name, width)) in names.iter().zip(widths).enumerate() {
        if x + width > WIDTH - MARGIN {
            (x, y) = (MARGIN, y + ROW);
        }
        let color = canvas.palette.series(index);
        match chart.kind {
            Kind::Line | Kind::Function => canvas.line(vec![(x + 1.0, y), (x + SWATCH - 1.0, y)], 3.0, color),
            Kind::Scatter => canvas.dot((x + SWATCH / 2.0, y), 4.5, color),
            _ => canvas.rectangle((x, y - SWATCH / 2.0), (x + SWATCH, y + SWATCH / 2.0), color),
        }
        canvas.text(name, (x + SWATCH + 7.0, y), Anchor::Start, text::NAME, canvas.palette.text);
        x += width + SPACING;
    }
    y + ROW / 2.0 + 4.0
}

/// Where each value begins and ends. Stacked, positive values pile up and negative ones down.
fn spans(series: &[Series], is_stacked: bool) -> Vec<Vec<Option<(f64, f64)>>> {
    let mut piles = vec![(0.0, 0.0); series.iter().map(|series| series.values.len()).max().unwrap_or(0)];
    let span = |(value, (down, up)): (&Option<f64>, &mut (f64, f64))| {
        let value = (*value)?;
        let pile = if value < 0.0 { down } else { up };
        let base = if is_stacked { *pile } else { 0.0 };
        *pile += value;
        Some((base, base + value))
    };
    series.iter().map(|series| series.values.iter().zip(&mut piles).map(span).collect()).collect()
}
