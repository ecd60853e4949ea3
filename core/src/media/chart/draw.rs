//! Lays a chart out from the top down: title, legend, plot, labels. All text is measured first, and gets its own room.

mod axis;
mod bars;
mod boxes;
mod canvas;
mod dots;
mod heat;
mod line_names;
mod lines;
mod marks;
mod numeral;
mod palette;
mod pie;
mod scale;
mod spots;
mod text;
mod values;

use super::{Chart, Series, Theme};
use crate::chat::chart::{Kind, Role, Shape, Size};
use crate::media::svg::Font;

use canvas::{Anchor, Canvas};

pub(crate) use pie::MAX_SLICES;
pub(crate) use scale::round_step;
pub use spots::{Drawing, Spot};

const MARGIN: f64 = 24.0;
const SWATCH: f64 = 11.0;
/// Of the width.
const USUAL_PLOT_HEIGHT: f64 = 320.0 / 760.0;
const LEAST_PLOT_HEIGHT: f64 = 150.0;

impl Chart {
    pub(crate) fn svg(&self, theme: Theme) -> String {
        self.drawing(theme).svg
    }

    /// It is taller than its shape where its data needs that. Blocks.
    pub fn drawing(&self, theme: Theme) -> Drawing {
        let width = match self.size {
            Size::Small => 560.0,
            Size::Medium => 760.0,
            Size::Large => 1120.0,
        };
        let usual = (width * USUAL_PLOT_HEIGHT).round();
        let (canvas, height) = self.lay_out(Canvas::new(self, theme, width, usual));
        let wanted = match self.shape {
            Shape::Free => return canvas.finish(height),
            Shape::Wide => (width * 9.0 / 16.0).round(),
            Shape::Classic => width * 3.0 / 4.0,
            Shape::Square => width,
        };
        let plot_height = (usual + wanted - height).floor().max(LEAST_PLOT_HEIGHT);
        let (canvas, height) = self.lay_out(Canvas::new(self, theme, width, plot_height));
        canvas.finish(height.max(wanted))
    }

    fn lay_out(&self, mut whole: Canvas) -> (Canvas, f64) {
        let (palette, canvas) = (whole.palette, &mut whole);
        let mut top = paragraph(canvas, &self.title, text::TITLE, palette.text, MARGIN - 8.0);
        top = paragraph(
            canvas,
            &self.subtitle,
            text::NAME,
            palette.muted,
            top - if self.title.is_empty() { 0.0 } else { 8.0 },
        );
        if !self.title.is_empty() && self.subtitle.is_empty() {
            top += 8.0;
        }
        let has_legend = self.data.series.len() > 1 && !matches!(self.kind, Kind::Box | Kind::Heatmap);
        if has_legend && line_names::width(canvas, self).is_none() {
            top = legend(canvas, self, top);
        }
        let bottom = match self.kind {
            Kind::Bar => bars::bars(canvas, self, top),
            Kind::Histogram => bars::histogram(canvas, self, top),
            Kind::Line | Kind::Area | Kind::Scatter | Kind::Bubble | Kind::Function => lines::draw(canvas, self, top),
            Kind::Pie | Kind::Donut => pie::draw(canvas, self, top),
            Kind::Box => boxes::draw(canvas, self, top),
            Kind::Heatmap => heat::draw(canvas, self, top),
        };
        let gap = if self.caption.is_empty() { 0.0 } else { 6.0 };
        let bottom = paragraph(canvas, &self.caption, text::VALUE, palette.muted, bottom + gap) - 2.0 * gap;
        (whole, bottom + MARGIN - 4.0)
    }
}

/// This and the other parts return where they end.
fn paragraph(canvas: &mut Canvas, words: &str, font: Font, color: plotters::style::RGBAColor, top: f64) -> f64 {
    if words.is_empty() {
        return top;
    }
    let lines = canvas.ruler.wrap(words, font, canvas.width - 2.0 * MARGIN, 3).lines;
    let height = text::height(font, lines.len());
    canvas.lines(&lines, (MARGIN, top + 4.0 + height / 2.0), Anchor::Start, font, color);
    top + height + 12.0
}

/// Above the plot, where it can hide nothing.
fn legend(canvas: &mut Canvas, chart: &Chart, top: f64) -> f64 {
    const ROW: f64 = 20.0;
    const SPACING: f64 = 18.0;
    let room = canvas.width - 2.0 * MARGIN;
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
        if x + width > canvas.width - MARGIN {
            (x, y) = (MARGIN, y + ROW);
        }
        let color = canvas.color(index);
        match chart.kind {
            _ if matches!(chart.kind, Kind::Line | Kind::Function) || chart.data.series[index].role != Role::Main => {
                canvas.line(vec![(x + 1.0, y), (x + SWATCH - 1.0, y)], 3.0, color);
            }
            Kind::Scatter | Kind::Bubble => canvas.dot((x + SWATCH / 2.0, y), 4.5, color),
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
    let mut all = Vec::new();
    for series in series {
        let is_piled = is_stacked && series.role == Role::Main;
        let span = |(value, (down, up)): (&Option<f64>, &mut (f64, f64))| {
            let value = (*value)?;
            if !is_piled {
                return Some((0.0, value));
            }
            let pile = if value < 0.0 { down } else { up };
            let base = std::mem::replace(pile, *pile + value);
            Some((base, base + value))
        };
        all.push(series.values.iter().zip(&mut piles).map(span).collect());
    }
    all
}
