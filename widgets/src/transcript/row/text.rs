//! Shaped text that knows which byte of the model each glyph stands for.

use std::ops::Range;
use std::sync::Arc;

use iced::advanced::graphics::text::Paragraph;
use iced::advanced::text::{self, Paragraph as _};
use iced::{Color, Font, Point, Rectangle, Size, Vector, alignment};
use unicode_segmentation::UnicodeSegmentation;

use super::{Label, Patch, Sheet};
use crate::markdown::Rich;
use crate::theme::{radius, size};
use crate::{Icon, font};

const INLINE_CODE_SCALE: f32 = 0.9;
/// The shaper sets an ASCII word all in its first font. With this invisible character in it, the word is not ASCII.
const JOINER: &str = "\u{2060}";
/// Does the same, and makes room for the ground of inline code.
const CODE_MARGIN: &str = "\u{202f}";

#[derive(Debug)]
pub(crate) struct Text {
    pub paragraph: Paragraph,
    pub origin: Point,
    pub color: Color,
    /// Which of its block's texts this is, or is a part of.
    pub cell: usize,
    /// Where it lies in that text.
    pub bytes: Range<usize>,
    /// This and `fillers` are offsets in the shaped text, which has the fillers in it.
    line_starts: Vec<usize>,
    fillers: Vec<usize>,
    height: f32,
    links: Vec<(Range<usize>, Arc<str>)>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Type {
    pub font: Font,
    pub size: f32,
    pub line_height: f32,
    pub color: Color,
    pub align: text::Alignment,
}

/// A stretch of text in one font and colour.
pub(crate) type Run<'a> = text::Span<'a, (), Font>;

impl Type {
    pub(crate) fn new(font: Font, size: f32, color: Color) -> Self {
        Self { font, size, line_height: (size * 1.6).round(), color, align: text::Alignment::Default }
    }
}

impl Text {
    /// An infinite width does not wrap.
    pub(crate) fn new(runs: Vec<Run<'_>>, style: Type, width: f32) -> Self {
        let (mut shaped, mut content, mut fillers) = (Vec::<Run<'_>>::new(), String::new(), Vec::new());
        for run in runs.into_iter().filter(|run| !run.text.is_empty()) {
            if let Some(last) = shaped.last().filter(|last| last.font != run.font) {
                let is_at_code = style.font != font::MONO && [last.font, run.font].contains(&Some(font::MONO));
                let filler = if is_at_code { CODE_MARGIN } else { JOINER };
                if is_at_code
                    || !(last.text.ends_with(char::is_whitespace) || run.text.starts_with(char::is_whitespace))
                {
                    fillers.push(content.len());
                    content.push_str(filler);
                    shaped.push(Run::new(filler).font(font::TEXT));
                }
            }
            content.push_str(&run.text);
            shaped.push(run);
        }

        let paragraph = shape(&shaped, style, width);
        let mut next = 0;
        let line_starts = paragraph.buffer().lines.iter().map(|line| {
            let end = next + line.text().len();
            let ending = content.get(end..).and_then(|rest| rest.chars().next()).map_or(0, char::len_utf8);
            std::mem::replace(&mut next, end + ending)
        });
        let line_starts = line_starts.collect();
        // The shaper leaves out an empty last line.
        let height = paragraph.min_height().max(style.line_height)
            + if content.ends_with('\n') { style.line_height } else { 0.0 };
        let bytes = 0..content.len() - fillers.len() * JOINER.len();
        Self {
            paragraph,
            origin: Point::ORIGIN,
            color: style.color,
            cell: 0,
            bytes,
            line_starts,
            fillers,
            height,
            links: Vec::new(),
        }
    }

    pub(crate) fn content(&self) -> String {
        let lines: Vec<&str> = self.paragraph.buffer().lines.iter().map(|line| line.text()).collect();
        lines.join("\n").replace(JOINER, "").replace(CODE_MARGIN, "")
    }

    /// From an offset in a shaped line to one in the model's text.
    fn byte(&self, line: usize, index: usize) -> usize {
        let shaped = self.line_starts.get(line).copied().unwrap_or(0) + index;
        self.bytes.start + shaped.saturating_sub(self.fillers.partition_point(|filler| *filler < shaped) * JOINER.len())
    }

    pub(crate) fn plain(content: &str, style: Type, width: f32) -> Self {
        Self::new(runs(content, Run::new("").font(style.font)).collect(), style, width)
    }

    pub(crate) fn size(&self) -> Size {
        Size::new(self.paragraph.min_width(), self.height)
    }

    pub(crate) fn is_right_to_left(&self) -> bool {
        self.paragraph.buffer().layout_runs().next().is_some_and(|run| run.rtl)
    }

    pub(crate) fn byte_at(&self, point: Point) -> usize {
        if point.y >= self.paragraph.min_height() {
            return self.bytes.end;
        }
        let cursor = self.paragraph.buffer().hit(point.x, point.y);
        cursor.map_or(self.bytes.start, |cursor| self.byte(cursor.line, cursor.index))
    }

    pub(crate) fn link_at(&self, point: Point) -> Option<&Arc<str>> {
        self.links
            .iter()
            .find(|(range, _)| self.boxes(range).iter().any(|bounds| bounds.contains(point)))
            .map(|(_, url)| url)
    }

    /// What the glyphs of these bytes cover, from the text's origin. Mixed directions give several boxes in a line.
    pub(crate) fn boxes(&self, bytes: &Range<usize>) -> Vec<Rectangle> {
        let mut boxes: Vec<Rectangle> = Vec::new();
        for run in self.paragraph.buffer().layout_runs() {
            let byte = |index| self.byte(run.line_i, index);
            for glyph in
                run.glyphs.iter().filter(|glyph| byte(glyph.end) > bytes.start && byte(glyph.start) < bytes.end)
            {
                let bounds = Rectangle { x: glyph.x, y: run.line_top, width: glyph.w, height: run.line_height };
                match boxes.last_mut() {
                    Some(last) if last.y == bounds.y && last.expand(0.5).intersects(&bounds) => {
                        *last = last.union(&bounds)
                    }
                    _ => boxes.push(bounds),
                }
            }
        }
        boxes
    }
}

impl Sheet<'_> {
    pub(crate) fn body_type(&self) -> Type {
        Type::new(font::TEXT, self.text_size, self.ink)
    }

    pub(crate) fn shape_rich(&self, rich: &Rich, style: Type, width: f32) -> Text {
        let styled = rich.spans.iter().flat_map(|span| {
            let font = Font {
                weight: if span.style.bold { font::BOLD.weight } else { style.font.weight },
                style: if span.style.italic { iced::font::Style::Italic } else { style.font.style },
                ..style.font
            };
            let run = Run::new("").color_maybe(span.link.as_ref().map(|_| self.look.colors.accent_text));
            let code = |run: Run<'static>| run.font(font::MONO).size(style.size * INLINE_CODE_SCALE);
            runs(&rich.text[span.range.clone()], if span.style.code { code(run) } else { run.font(font) })
        });
        let links = rich.spans.iter().filter_map(|span| Some((span.range.clone(), span.link.clone()?))).collect();
        Text { links, ..Text::new(styled.collect(), style, width) }
    }

    /// Adds the text with what the shaper does not draw: the ground of code, and lines through and under.
    pub(crate) fn add_rich(&mut self, rich: &Rich, text: Text) {
        let colors = self.look.colors;
        for span in rich.spans.iter().filter(|span| span.style.code || span.style.strike || span.link.is_some()) {
            for bounds in
                text.boxes(&span.range).into_iter().map(|bounds| bounds + Vector::new(text.origin.x, text.origin.y))
            {
                let line = |at: f32| Rectangle { y: (bounds.y + bounds.height * at).round(), height: 1.0, ..bounds };
                let marks = [
                    span.style.code.then(|| {
                        Patch::new(
                            bounds.shrink([2.0, 0.0]).expand([0.0, 3.0]),
                            colors.hovered.scale_alpha(0.75),
                            radius::S,
                        )
                    }),
                    span.style.strike.then(|| Patch::new(line(0.53), text.color, 0)),
                    span.link.as_ref().map(|_| Patch::new(line(0.82), colors.accent_text.scale_alpha(0.45), 0)),
                ];
                self.row.marks.extend(marks.into_iter().flatten());
            }
        }
        self.row.texts.push(text);
    }

    /// `place` gets the label's size and returns its origin. Returns its bounds.
    pub(crate) fn add_label(
        &mut self,
        content: &str,
        style: Type,
        width: f32,
        place: impl FnOnce(Size) -> Point,
    ) -> Rectangle {
        let paragraph = shape(&runs(content, Run::new("").font(style.font)).collect::<Vec<_>>(), style, width);
        self.add_shaped_label(paragraph, style.color, place)
    }

    /// On one line that is `height` high and starts at `origin`, shortened to fit.
    pub(crate) fn add_line(&mut self, content: &str, style: Type, origin: Point, room: Size) -> Rectangle {
        let paragraph = crate::ellipsis::fit(content, style.size, style.font, room.width, crate::ellipsis::Cut::End);
        self.add_shaped_label(paragraph, style.color, |size| {
            origin + Vector::new(0.0, ((room.height - size.height) / 2.0).round())
        })
    }

    pub(crate) fn add_icon(&mut self, icon: Icon, color: Color, center: Point) {
        let style = Type { line_height: size::BODY, ..Type::new(font::ICONS, size::BODY, color) };
        self.add_label(&icon.character().to_string(), style, f32::INFINITY, |size| {
            center - Vector::new(size.width, size.height) * 0.5
        });
    }

    fn add_shaped_label(&mut self, paragraph: Paragraph, color: Color, place: impl FnOnce(Size) -> Point) -> Rectangle {
        let bounds = Rectangle::new(place(paragraph.min_bounds()), paragraph.min_bounds());
        self.row.labels.push(Label { paragraph, origin: bounds.position(), color, is_shy: false });
        bounds
    }
}

fn shape(runs: &[Run<'_>], style: Type, width: f32) -> Paragraph {
    Paragraph::with_spans(text::Text {
        content: runs,
        bounds: Size::new(width.max(style.size), f32::INFINITY),
        size: style.size.into(),
        line_height: text::LineHeight::Absolute(style.line_height.into()),
        font: style.font,
        align_x: style.align,
        align_y: alignment::Vertical::Top,
        shaping: text::Shaping::Advanced,
        wrapping: if width.is_finite() { text::Wrapping::WordOrGlyph } else { text::Wrapping::None },
    })
}

/// Cuts text where the shaper would choose badly: it prefers grey emoji, and finds no font for italic CJK.
pub(crate) fn runs<'a>(content: &'a str, like: Run<'static>) -> impl Iterator<Item = Run<'a>> {
    let font = like.font.unwrap_or(font::TEXT);
    let font_for = move |grapheme: &str| match grapheme.chars().next() {
        _ if grapheme.contains('\u{fe0f}') => font::EMOJI,
        Some(
            '\u{1f1e6}'..='\u{1faff}'
            | '✅'
            | '❌'
            | '❓'
            | '❗'
            | '⭐'
            | '⚡'
            | '✨'
            | '⛔'
            | '⚪'
            | '⚫'
            | '☕'
            | '⌛'
            | '⏰'
            | '⏳',
        ) => font::EMOJI,
        Some(..'\u{530}' | '\u{1d00}'..='\u{20cf}') => font,
        _ => Font { style: iced::font::Style::Normal, ..font },
    };
    let mut pieces: Vec<(Range<usize>, Font)> = Vec::new();
    if content.is_ascii() {
        pieces.push((0..content.len(), font));
    } else {
        for (start, grapheme) in content.grapheme_indices(true) {
            match pieces.last_mut() {
                Some((range, font)) if *font == font_for(grapheme) => range.end += grapheme.len(),
                _ => pieces.push((start..start + grapheme.len(), font_for(grapheme))),
            }
        }
    }
    pieces.into_iter().map(move |(range, font)| Run { text: content[range].into(), font: Some(font), ..like.clone() })
}
