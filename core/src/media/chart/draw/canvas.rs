//! Collects shapes until the height is known, and then writes them with plotters' SVG back end.

use plotters::prelude::{DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color as _, FontDesc, FontStyle, FontTransform, RGBAColor as Color};

use super::WIDTH;
use super::palette::{DARK, LIGHT, Palette};
use super::text;
use crate::media::chart::Theme;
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

pub(crate) struct Canvas {
    pub palette: &'static Palette,
    pub ruler: Ruler,
    shapes: Vec<(Shape, Color)>,
}

impl Canvas {
    pub(crate) fn new(theme: Theme) -> Self {
        let palette = if theme == Theme::Dark { &DARK } else { &LIGHT };
        Self { palette, ruler: Ruler::default(), shapes: Vec::new() }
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

    pub(crate) fn finish(self, height: f64) -> String {
        let height = height.ceil();
        let (right, bottom) = units((WIDTH, height));
        let mut written = String::new();
        let mut backend = SVGBackend::with_string(&mut written, (right as u32, bottom as u32));
        let ground = (Shape::Rectangle((0.0, 0.0), (WIDTH, height)), self.palette.ground);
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
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
             viewBox=\"0 0 {right} {bottom}\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n{}",
            body.replace(r#" opacity=""#, r#" fill-opacity=""#)
        )
    }
}

fn units((x, y): Point) -> (i32, i32) {
    ((x * UNITS_PER_PIXEL).round() as i32, (y * UNITS_PER_PIXEL).round() as i32)
}

fn length(pixels: f64) -> u32 {
    (pixels * UNITS_PER_PIXEL).round() as u32
}
