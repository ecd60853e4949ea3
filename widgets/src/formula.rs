//! Typesets display formulas. Too slow for the UI thread.

use iced::Color;
use ratex_layout::{LayoutOptions, layout, to_display_list};
use ratex_svg::{SvgOptions, render_to_svg};
use resvg::{tiny_skia, usvg};

use crate::Picture;

const SIZE: f64 = 18.5;
const PADDING: f64 = 3.0;
/// A larger formula is set smaller.
const LARGEST: (f32, f32) = (4000.0, 2000.0);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Look {
    pub color: Color,
    pub scale: f32,
}

/// `None` for what is not LaTeX that we can set.
pub(crate) fn render(latex: &str, look: Look) -> Option<Picture> {
    // The typesetter is young, and a model writes its input.
    let svg = std::panic::catch_unwind(|| typeset(latex, look.color)).ok()??;
    let nothing_linked =
        usvg::ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    let resolvers = usvg::Resolvers { image_href: nothing_linked, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(&svg, &usvg::Options { dpi: 72.0, ..usvg::Options::default() }, &resolvers).ok()?;

    let size = tree.size();
    let zoom = look.scale * (LARGEST.0 / size.width()).min(LARGEST.1 / size.height()).min(1.0);
    let mut pixels = tiny_skia::Pixmap::new((size.width() * zoom).ceil() as u32, (size.height() * zoom).ceil() as u32)?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(zoom, zoom), &mut pixels.as_mut());
    Some(Picture::new(pixels.width(), pixels.height(), pixels.take_demultiplied(), look.scale))
}

fn typeset(latex: &str, Color { r, g, b, a }: Color) -> Option<String> {
    let nodes = ratex_parser::parse(latex).ok()?;
    let boxes = layout(&nodes, &LayoutOptions::default().with_color(ratex_types::color::Color { r, g, b, a }));
    let options = SvgOptions {
        font_size: SIZE,
        padding: PADDING,
        stroke_width: 0.8,
        embed_glyphs: true,
        ..SvgOptions::default()
    };
    Some(render_to_svg(&to_display_list(&boxes), &options))
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOOK: Look = Look { color: Color::WHITE, scale: 2.0 };

    #[test]
    fn the_usual_constructs_become_pictures_in_the_text_colour() {
        for latex in [
            r"\frac{a}{b} + \sqrt[3]{x}",
            r"\sum_{i=1}^n i^2",
            r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}",
            r"\begin{cases} 1 & x > 0 \\ 0 & \text{else} \end{cases}",
            r"\begin{aligned} a &= b \\ &= c \end{aligned}",
        ] {
            let iced::advanced::image::Handle::Rgba { pixels, .. } = render(latex, LOOK).expect(latex).handle else {
                panic!()
            };
            assert!(pixels.chunks(4).any(|pixel| pixel == [255; 4]), "{latex}");
        }
    }

    #[test]
    fn an_endless_formula_is_shrunk_and_a_broken_one_is_none() {
        assert!(render(&"x + ".repeat(400), LOOK).unwrap().size.width <= LARGEST.0 + 1.0);
        assert!(render(r"\frac{a}{", LOOK).is_none());
        assert!(render(r"\nosuchcommand", LOOK).is_none());
        assert!(render(r"\def\a{\a\a}\a", LOOK).is_none());
    }
}
