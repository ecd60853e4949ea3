//! One line of text that is shortened with "…" to fit.

use iced::advanced::graphics::text::Paragraph;
use iced::advanced::graphics::text::cosmic_text::LayoutGlyph;
use iced::advanced::text::{self, Paragraph as _, Renderer as _};
use iced::advanced::widget::{Operation, Tree, tree};
use iced::advanced::{Layout, Widget, layout, mouse, renderer};
use iced::{Element, Font, Length, Rectangle, Renderer, Size, Theme, alignment};

use crate::font;
use crate::theme::size;

/// No line on a screen holds more.
const MAX_CHARACTERS: usize = 400;

pub struct Ellipsis<'a> {
    content: text::Fragment<'a>,
    size: f32,
    font: Font,
    width: Length,
    cut: Cut,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cut {
    End,
    Middle,
}

#[derive(Default)]
struct State {
    made_for: (String, f32, f32, Font),
    paragraph: Paragraph,
}

pub fn ellipsis<'a>(content: impl text::IntoFragment<'a>) -> Ellipsis<'a> {
    Ellipsis {
        content: content.into_fragment(),
        size: size::LABEL,
        font: font::TEXT,
        width: Length::Shrink,
        cut: Cut::End,
    }
}

impl Ellipsis<'_> {
    pub fn size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    pub fn font(self, font: Font) -> Self {
        Self { font, ..self }
    }

    /// For names and paths, which often differ only at their end.
    pub fn in_middle(self) -> Self {
        Self { cut: Cut::Middle, ..self }
    }

    pub fn width(self, width: impl Into<Length>) -> Self {
        Self { width: width.into(), ..self }
    }
}

pub(crate) fn fit(content: &str, size: f32, font: Font, width: f32, cut: Cut) -> Paragraph {
    let shape = |content: &str| {
        Paragraph::with_text(text::Text {
            content,
            bounds: Size::INFINITE,
            size: size.into(),
            line_height: text::LineHeight::default(),
            font,
            align_x: text::Alignment::Default,
            align_y: alignment::Vertical::Top,
            shaping: text::Shaping::Advanced,
            wrapping: text::Wrapping::None,
        })
    };
    let line: String = content.chars().take(MAX_CHARACTERS).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let whole = shape(&line);
    if whole.min_width() <= width {
        return whole;
    }
    // In reading order, which for right-to-left text is not the order on screen.
    let mut glyphs: Vec<_> = whole.buffer().layout_runs().flat_map(|run| run.glyphs).collect();
    glyphs.sort_by_key(|glyph| glyph.start);
    let tail_room = if cut == Cut::Middle { (width - size) / 2.0 } else { 0.0 };
    let fits = |mut room: f32| {
        move |glyph: &&&LayoutGlyph| {
            room -= glyph.w;
            room >= 0.0
        }
    };
    let head = glyphs.iter().take_while(fits(width - size - tail_room)).last().map_or(0, |glyph| glyph.end);
    let tail = glyphs.iter().rev().take_while(fits(tail_room)).last().map_or(line.len(), |glyph| glyph.start);
    shape(&format!("{}…{}", line.get(..head).unwrap_or_default().trim_end(), line.get(tail..).unwrap_or_default()))
}

impl<Message> Widget<Message, Theme, Renderer> for Ellipsis<'_> {
    fn tag(&self) -> tree::Tag {
        tree::Tag::of::<State>()
    }

    fn state(&self) -> tree::State {
        tree::State::new(State::default())
    }

    fn size(&self) -> Size<Length> {
        Size::new(self.width, Length::Shrink)
    }

    fn layout(&mut self, tree: &mut Tree, _renderer: &Renderer, limits: &layout::Limits) -> layout::Node {
        let state = tree.state.downcast_mut::<State>();
        let room = limits.width(self.width).max().width;
        let (content, width, size, font) = &state.made_for;
        if (content.as_str(), *width, *size, *font) != (&self.content, room, self.size, self.font) {
            state.made_for = (self.content.to_string(), room, self.size, self.font);
            state.paragraph = fit(&self.content, self.size, self.font, room, self.cut);
        }
        layout::Node::new(limits.resolve(self.width, Length::Shrink, state.paragraph.min_bounds()))
    }

    fn operate(&mut self, _tree: &mut Tree, layout: Layout<'_>, _renderer: &Renderer, operation: &mut dyn Operation) {
        operation.text(None, layout.bounds(), &self.content);
    }

    fn draw(
        &self,
        tree: &Tree,
        renderer: &mut Renderer,
        _theme: &Theme,
        style: &renderer::Style,
        layout: Layout<'_>,
        _cursor: mouse::Cursor,
        viewport: &Rectangle,
    ) {
        let paragraph = &tree.state.downcast_ref::<State>().paragraph;
        renderer.fill_paragraph(paragraph, layout.position(), style.text_color, *viewport);
    }
}

impl<'a, Message> From<Ellipsis<'a>> for Element<'a, Message> {
    fn from(ellipsis: Ellipsis<'a>) -> Self {
        Self::new(ellipsis)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_too_long_is_shortened() {
        font::install();
        for (content, is_cut) in [("Short", false), ("Ollama · a-model-with-a-very-long-name:14b", true)] {
            let paragraph = fit(content, 14.0, font::TEXT, 120.0, Cut::End);
            assert!(paragraph.min_width() <= 120.0);
            assert_eq!(paragraph.buffer().lines[0].text().ends_with('…'), is_cut);
        }
    }
}
