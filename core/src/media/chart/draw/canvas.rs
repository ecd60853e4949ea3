//! Collects shapes until the height is known, and then writes them with plotters' SVG back end.

use plotters::prelude::{DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color as _, FontDesc, FontStyle, FontTransform, RGBAColor as Color};

use super::axis::Plot;
use super::palette::faded;
use super::palette::{DARK, LIGHT, Palette};
use super::spots::{Area, Drawing, Spot};
use super::text::{self, VALUE};
use crate::chat::chart::{Chart, Positions};
use crate::media::chart::Theme;
use crate::media::chart::words::Words;
use crate::media::svg::{FAMILY, Font, Ruler};

/// plotters has whole coordinates only, which would make curves jagged. So it draws large, and the view box shrinks it.
const UNITS_PER_PIXEL: f64 = 10.0;
/// plotters divides every font size by this.
const FONT_FACTOR: f64 = 1.24;

pub(crate) type Point = (f64, f64);

/// Which part of a text lies at its point. Across the line, it is always centred.
#[derive(Clone, Copy)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
    /// Reading upwards.
    UprightMiddle,
    UprightEnd,
}

enum Shape {
    Rectangle(Point, Point),
    Polygon(Vec<Point>),
    Line(Vec<Point>, f64),
    Dot(Point, f64),
    Text(String, Point, Anchor, Font),
}

pub(super) struct Canvas {
    pub palette: &'static Palette,
    pub ruler: Ruler,
    pub words: Words,
    pub width: f64,
    /// Of a plot whose data does not need more.
    pub plot_height: f64,
    /// Of each series.
    colors: Vec<Color>,
    shapes: Vec<(Shape, Color)>,
    /// What tags must not cover.
    taken: Vec<Area>,
    spots: Vec<(Area, Spot)>,
}

impl Canvas {
    pub(super) fn new(chart: &Chart, theme: Theme, width: f64, plot_height: f64) -> Self {
        let palette = if theme == Theme::Dark { &DARK } else { &LIGHT };
        let chosen =
            chart.data.series.iter().map(|series| series.color.map(|[red, green, blue]| Color(red, green, blue, 1.0)));
        let colors = chosen.enumerate().map(|(index, color)| color.unwrap_or(palette.series(index))).collect();
        let (ruler, shapes, taken, spots) = Default::default();
        Self { palette, ruler, words: Words(chart.language), width, plot_height, colors, shapes, taken, spots }
    }

    pub(super) fn color(&self, series: usize) -> Color {
        self.colors[series]
    }

    pub(super) fn labels(&self, positions: &Positions) -> Vec<String> {
        let texts = positions.texts();
        let are_seasons = texts.iter().all(|text| crate::media::table::date::is_season(text));
        texts.into_iter().map(|text| if are_seasons { text } else { self.words.date(&text) }).collect()
    }

    /// Where the pointer shows the values of a position.
    pub(super) fn spot(&mut self, a: Point, b: Point, position: usize, series: Option<usize>) {
        self.spots.push((Area::between(a, b), Spot { position, series }));
    }

    pub(super) fn dashes(&mut self, from: Point, to: Point, width: f64, color: Color) {
        let count = ((to.0 - from.0).hypot(to.1 - from.1) / 10.0).clamp(1.0, 400.0).round();
        let at = |dash: f64| (from.0 + (to.0 - from.0) * dash / count, from.1 + (to.1 - from.1) * dash / count);
        for dash in (0..count as u32).map(f64::from) {
            self.line(vec![at(dash), at(dash + 0.55)], width, color);
        }
    }

    /// A small label above, below or beside a point, where it covers no other. Returns whether there was room.
    pub(super) fn tag(&mut self, words: &str, (x, y): Point, distance: f64, plot: Plot) -> bool {
        let words = self.ruler.shorten(words, VALUE, plot.width() / 3.0);
        let half = self.ruler.width(&words, VALUE) / 2.0 + 2.0;
        let (upwards, sideways) = (distance + 8.0, distance + half + 2.0);
        let inside = x.min(plot.right - half).max(plot.left + half);
        let area = |(x, y): Point| Area::between((x - half, y - 6.5), (x + half, y + 6.5));
        let is_free = |middle: &Point| {
            let Area { from, to } = area(*middle);
            let is_inside = from.0 >= plot.left - 0.5
                && to.0 <= plot.right + 0.5
                && from.1 >= plot.top - 14.0
                && to.1 <= plot.bottom;
            is_inside && !self.taken.iter().any(|other| other.meets(area(*middle)))
        };
        let places = [(inside, y - upwards), (inside, y + upwards), (x + sideways, y), (x - sideways, y)];
        let Some(middle) = places.into_iter().find(is_free).filter(|_| !words.is_empty()) else { return false };
        self.rectangle(area(middle).from, area(middle).to, faded(self.palette.ground, 0.75));
        self.text(&words, middle, Anchor::Middle, VALUE, self.palette.text);
        self.reserve(area(middle).from, area(middle).to);
        true
    }

    /// A small label on a point itself, with no patch that would hide it. Returns whether there was room.
    pub(super) fn inscribe(&mut self, words: &str, (x, y): Point, plot: Plot) -> bool {
        let half = self.ruler.width(words, VALUE) / 2.0 + 2.0;
        let area = Area::between((x - half, y - 6.5), (x + half, y + 6.5));
        let is_free = x - half >= plot.left && x + half <= plot.right && !self.taken.iter().any(|it| it.meets(area));
        if is_free {
            self.text(words, (x, y), Anchor::Middle, VALUE, self.palette.text);
            self.taken.push(area);
        }
        is_free
    }

    /// As far from the point as it has to be.
    pub(super) fn insist_on_tag(&mut self, words: &str, at: Point, distance: f64, plot: Plot) {
        (0..12).any(|step| self.tag(words, at, distance + 7.0 * f64::from(step), plot));
    }

    pub(super) fn reserve(&mut self, a: Point, b: Point) {
        self.taken.push(Area::between(a, b));
    }

    /// Between any two opposite corners.
    pub(crate) fn rectangle(&mut self, a: Point, b: Point, color: Color) {
        self.shapes.push((Shape::Rectangle((a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1))), color));
    }

    /// A level or plumb hairline, on whole pixels so that it stays sharp.
    pub(crate) fn rule(&mut self, a: Point, b: Point, color: Color) {
        let (left, top) = (a.0.min(b.0).floor(), a.1.min(b.1).floor());
        self.rectangle((left, top), (a.0.max(b.0).floor() + 1.0, a.1.max(b.1).floor() + 1.0), color);
    }

    pub(crate) fn polygon(&mut self, points: Vec<Point>, color: Color) {
        self.shapes.push((Shape::Polygon(points), color));
    }

    pub(crate) fn line(&mut self, points: Vec<Point>, width: f64, color: Color) {
        self.shapes.push((Shape::Line(points, width), color));
    }

    pub(crate) fn dot(&mut self, center: Point, radius: f64, color: Color) {
        self.shapes.push((Shape::Dot(center, radius), color));
    }

    pub(crate) fn text(&mut self, text: &str, at: Point, anchor: Anchor, font: Font, color: Color) {
        if !text.is_empty() {
            self.shapes.push((Shape::Text(text.into(), at, anchor, font), color));
        }
    }

    /// A block whose middle is at the height of the point.
    pub(crate) fn lines(&mut self, lines: &[String], (x, y): Point, anchor: Anchor, font: Font, color: Color) {
        let first = y - (text::height(font, lines.len()) - text::height(font, 1)) / 2.0;
        for (index, line) in lines.iter().enumerate() {
            self.text(line, (x, first + text::height(font, index)), anchor, font, color);
        }
    }

    pub(crate) fn finish(self, height: f64) -> Drawing {
        let (width, height) = (self.width, height.ceil());
        let (right, bottom) = units((width, height));
        let mut written = String::new();
        let mut backend = SVGBackend::with_string(&mut written, (right as u32, bottom as u32));
        let ground = (Shape::Rectangle((0.0, 0.0), (width, height)), self.palette.ground);
        for (shape, color) in [ground].into_iter().chain(self.shapes) {
            let drawn = match shape {
                Shape::Rectangle(from, to) => backend.draw_rect(units(from), units(to), &color, true),
                Shape::Polygon(points) => backend.fill_polygon(points.into_iter().map(units), &color),
                Shape::Line(points, width) => {
                    backend.draw_path(points.into_iter().map(units), &color.stroke_width(length(width)))
                }
                Shape::Dot(center, radius) => backend.draw_circle(units(center), length(radius), &color, true),
                Shape::Text(text, at, anchor, font) => {
                    let (along, turn) = match anchor {
                        Anchor::Start => (HPos::Left, FontTransform::None),
                        Anchor::Middle => (HPos::Center, FontTransform::None),
                        Anchor::End => (HPos::Right, FontTransform::None),
                        Anchor::UprightMiddle => (HPos::Center, FontTransform::Rotate270),
                        Anchor::UprightEnd => (HPos::Right, FontTransform::Rotate270),
                    };
                    let size = f64::from(font.size) * UNITS_PER_PIXEL * FONT_FACTOR;
                    let weight = if font.is_bold { FontStyle::Bold } else { FontStyle::Normal };
                    let style = FontDesc::new(FAMILY.into(), size, weight).transform(turn).color(&color);
                    backend.draw_text(&text, &style.pos(Pos::new(along, VPos::Center)), units(at))
                }
            };
            debug_assert!(drawn.is_ok(), "writing to a string cannot fail");
        }
        drop(backend);
        // The back end can set neither a size apart from the view box, nor round joins. It also centres text by its
        // small letters, which leaves digits too high, and fades a shape on a layer of its own, which is slow.
        let body = written.split_once('\n').map_or("", |(_, body)| body);
        let body = body.replace(r#" dy="0.5ex""#, r#" dy="0.36em""#).replace(r#" opacity="1""#, "");
        let body = body.replace(r#"<polyline fill="none" opacity="#, r#"<polyline fill="none" stroke-opacity="#);
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {right} {bottom}\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n{}",
            body.replace(r#" opacity=""#, r#" fill-opacity=""#)
        );
        Drawing { svg, width, height, areas: self.spots }
    }
}

fn units((x, y): Point) -> (i32, i32) {
    ((x * UNITS_PER_PIXEL).round() as i32, (y * UNITS_PER_PIXEL).round() as i32)
}

fn length(pixels: f64) -> u32 {
    (pixels * UNITS_PER_PIXEL).round() as u32
}
