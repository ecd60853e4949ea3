//! Typesets LaTeX as SVG. Too slow for a UI thread.

use ratex_layout::{LayoutOptions, layout, to_display_list};
use ratex_parser::ParseNode;
use ratex_svg::{SvgOptions, render_to_svg};
use ratex_types::color::Color;
use ratex_types::math_style::MathStyle;

/// What a thread needs for this work, which recurses as deeply as a formula nests.
pub const STACK: usize = 64 << 20;
/// The formula's font is smaller than ours at the same size.
const ENLARGED: f32 = 1.17;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    OwnLine,
    InText,
}

/// Lengths are in the unit of the text's size.
#[derive(Debug, Clone, PartialEq)]
pub struct Typeset {
    /// It gives its size in points, one for each unit.
    pub svg: String,
    pub width: f32,
    pub height: f32,
    /// From the top.
    pub baseline: f32,
}

/// To go with text of this size. `None` for what is not LaTeX that we can set.
pub fn typeset(latex: &str, place: Place, text_size: f32, [r, g, b, a]: [f32; 4]) -> Option<Typeset> {
    let (style, padding) = match place {
        Place::OwnLine => (MathStyle::Display, 3.0),
        Place::InText => (MathStyle::Text, 1.5),
    };
    let font_size = f64::from(text_size * ENLARGED);
    let set = || {
        let options = LayoutOptions { style, color: Color { r, g, b, a }, ..LayoutOptions::default() };
        let list = to_display_list(&layout(&parse(latex)?, &options));
        let options = SvgOptions { font_size, padding, stroke_width: 0.8, embed_glyphs: true, ..SvgOptions::default() };
        Some(Typeset {
            svg: render_to_svg(&list, &options),
            width: (list.width * font_size + 2.0 * padding) as f32,
            height: (list.total_height() * font_size + 2.0 * padding) as f32,
            baseline: (list.height * font_size + padding) as f32,
        })
    };
    // The typesetter is young, and a model writes its input.
    std::panic::catch_unwind(set).ok()?
}

/// The typesetter leaves a `\tag` where it stands and with no space, where it would read as a factor.
fn parse(latex: &str) -> Option<Vec<ParseNode>> {
    // It does not know `\label`, which prints nothing.
    let nodes = ratex_parser::parse(&format!(r"\def\label#1{{}}{latex}")).ok()?;
    let (tags, mut nodes): (Vec<_>, Vec<_>) = nodes.into_iter().partition(|node| matches!(node, ParseNode::Tag { .. }));
    for tag in tags {
        nodes.extend(ratex_parser::parse(r"\qquad\quad").ok()?.into_iter().chain([tag]));
    }
    Some(nodes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(latex: &str, place: Place) -> Option<Typeset> {
        typeset(latex, place, 15.0, [0.0, 0.0, 0.0, 1.0])
    }

    #[test]
    fn a_tag_stands_apart_at_the_end() {
        let width = |latex| set(latex, Place::OwnLine).expect(latex).width;
        assert!(width(r"a = b \tag{1}") > width("a = b (1)") + 30.0);
        assert_eq!(set(r"\tag{1} a = b", Place::OwnLine), set(r"a = b \tag{1}", Place::OwnLine));
        for environment in ["align", "align*", "aligned", "gather", "equation"] {
            let [tagged, bare] = [r"\tag{1}", r"(1) \notag"]
                .map(|end| set(&format!(r"\begin{{{environment}}} a = b {end} \end{{{environment}}}"), Place::OwnLine));
            assert!(tagged.expect(environment).width > bare.expect(environment).width + 12.0, "{environment}");
        }
        assert!(set(r"a \label{eq:a}", Place::OwnLine).is_some());
    }

    #[test]
    fn a_fraction_in_text_is_lower_and_reaches_below_the_baseline() {
        let [own_line, in_text] = [Place::OwnLine, Place::InText].map(|place| set(r"\frac{a}{b}", place).unwrap());
        assert!(in_text.height < own_line.height && in_text.baseline + 4.0 < in_text.height);
    }

    #[test]
    fn what_is_broken_is_none() {
        for latex in [r"\frac{a}{", r"\nosuchcommand", r"\def\a{\a\a}\a"] {
            assert_eq!(set(latex, Place::OwnLine), None, "{latex}");
        }
    }
}
