//! Turns untrusted SVG into pixels. It reads no file or address, and weighs a drawing before it draws it.

mod effort;
mod expansion;
mod font;
mod mermaid;
#[cfg(test)]
mod tests;

use std::panic::{self, AssertUnwindSafe};

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{self, roxmltree};

use crate::media::picture::Pixels;

pub(crate) use font::{FAMILY, Font, Ruler};
pub use mermaid::mermaid;

const MAX_BYTES: usize = 16 << 20;
/// Elements, and the runs of text between them.
const MAX_NODES: u32 = 250_000;
const MAX_DEPTH: usize = 64;
const MAX_PIXELS: f32 = 24e6;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("not a valid drawing: {0}")]
    Invalid(String),
    #[error("the drawing is too large or too complex")]
    TooComplex,
}

/// The room for a drawing, in logical pixels. A larger drawing shrinks to fit; a smaller one keeps its size.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fit {
    pub width: f32,
    pub height: f32,
    /// Pixels to a logical pixel.
    pub scale: f32,
}

/// Transparent wherever the drawing is. Blocks.
pub(crate) fn render(source: &str, fit: Fit) -> Result<Pixels, Error> {
    let pixmap = draw(source, fit, Color::TRANSPARENT)?;
    Ok(Pixels { width: pixmap.width(), height: pixmap.height(), rgba: pixmap.take_demultiplied() })
}

/// On white, at `scale` times the drawing's own size. Blocks.
pub(crate) fn png(source: &str, scale: f32) -> Result<Vec<u8>, Error> {
    let fit = Fit { width: f32::INFINITY, height: f32::INFINITY, scale };
    draw(source, fit, Color::WHITE)?.encode_png().map_err(invalid)
}

fn draw(source: &str, fit: Fit, ground: Color) -> Result<Pixmap, Error> {
    without_panic(|| {
        let tree = parse(source)?;
        let (width, height) = (tree.size().width(), tree.size().height());
        let zoom = (fit.width / width).min(fit.height / height).min(1.0) * fit.scale;
        let [width, height] = [width, height].map(|side| (side * zoom).round().max(1.0));
        if width * height > MAX_PIXELS {
            return Err(Error::TooComplex);
        }
        let transform = Transform::from_scale(zoom, zoom);
        effort::check(&tree, transform, (width, height))?;
        let mut pixmap = Pixmap::new(width as u32, height as u32).ok_or(Error::TooComplex)?;
        pixmap.fill(ground);
        resvg::render(&tree, transform, &mut pixmap.as_mut());
        Ok(pixmap)
    })
}

pub(crate) fn parse(source: &str) -> Result<usvg::Tree, Error> {
    // Entities multiply text before anything can count it.
    if source.len() > MAX_BYTES || source.contains("<!ENTITY") {
        return Err(Error::TooComplex);
    }
    let xml = roxmltree::ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(source.trim_start(), xml).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => Error::TooComplex,
        error => invalid(error),
    })?;
    expansion::check(&document)?;
    let options = usvg::Options { font_family: "Inter".into(), font_size: 16.0, ..Default::default() };
    let no_images =
        usvg::ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    let resolvers = usvg::Resolvers { image_href: no_images, font: &*font::FONTS };
    usvg::Tree::from_xmltree(&document, &options, &resolvers).map_err(|error| match error {
        usvg::Error::ElementsLimitReached => Error::TooComplex,
        error => invalid(error),
    })
}

fn without_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(invalid("the renderer failed")))
}

fn invalid(error: impl ToString) -> Error {
    Error::Invalid(error.to_string())
}

/// What is left of a limit.
struct Allowance(f64);

impl Allowance {
    fn spend(&mut self, amount: f64) -> Result<(), Error> {
        self.0 -= amount;
        if self.0 >= 0.0 { Ok(()) } else { Err(Error::TooComplex) }
    }
}
