//! Turns formulas into pixels. Too slow for the UI thread.

use iced::Color;
use resvg::{tiny_skia, usvg};
use waggle_markup::typeset::{self, Place};

use crate::Picture;

/// A larger formula is set smaller.
const LARGEST: (f32, f32) = (4000.0, 2000.0);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Look {
    pub place: Place,
    /// Of the text around it.
    pub size: f32,
    pub color: Color,
    pub scale: f32,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Formula {
    pub picture: Picture,
    /// From its top.
    pub baseline: f32,
}

/// `None` for what is not LaTeX that we can set.
pub(crate) fn render(latex: &str, look: Look) -> Option<Formula> {
    let Color { r, g, b, a } = look.color;
    let set = typeset::typeset(latex, look.place, look.size, [r, g, b, a])?;
    let nothing_linked =
        usvg::ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    let resolvers = usvg::Resolvers { image_href: nothing_linked, ..usvg::Resolvers::default() };
    let options = usvg::Options { dpi: 72.0, ..usvg::Options::default() };
    let tree = usvg::Tree::from_str(&set.svg, &options, &resolvers).ok()?;

    let zoom = look.scale * (LARGEST.0 / set.width).min(LARGEST.1 / set.height).min(1.0);
    // The baseline lies between two rows of pixels, as the text's does.
    let baseline = (set.baseline * zoom).ceil();
    let shift = baseline - set.baseline * zoom;
    let mut pixels =
        tiny_skia::Pixmap::new((set.width * zoom).ceil() as u32, (set.height * zoom + shift).ceil() as u32)?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(zoom, zoom).post_translate(0.0, shift), &mut pixels.as_mut());
    let picture = Picture::new(pixels.width(), pixels.height(), pixels.take_demultiplied(), look.scale);
    Some(Formula { picture, baseline: baseline / look.scale })
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOOK: Look = Look { place: Place::OwnLine, size: 15.0, color: Color::WHITE, scale: 2.0 };

    #[test]
    fn the_usual_constructs_become_pictures_in_the_text_colour() {
        for latex in [
            r"\frac{a}{b} + \sqrt[3]{x}",
            r"\sum_{i=1}^n i^2",
            r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}",
            r"\begin{cases} 1 & x > 0 \\ 0 & \text{else} \end{cases}",
            r"\begin{aligned} a &= b \\ &= c \end{aligned}",
        ] {
            let iced::advanced::image::Handle::Rgba { pixels, .. } = render(latex, LOOK).expect(latex).picture.handle
            else {
                panic!()
            };
            assert!(pixels.chunks(4).any(|pixel| pixel == [255; 4]), "{latex}");
        }
    }

    #[test]
    fn an_endless_formula_is_shrunk_and_a_broken_one_is_none() {
        assert!(render(&"x + ".repeat(400), LOOK).unwrap().picture.size.width <= LARGEST.0 + 1.0);
        assert!(render(r"\frac{a}{", LOOK).is_none());
    }
}
