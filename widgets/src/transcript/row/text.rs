//! Shaped text that knows which byte of the model each glyph stands for.

use std::ops::Range;
use std::sync::Arc;

use iced::advanced::graphics::text::Paragraph;
use iced::advanced::text::{self, Paragraph as _};
use iced::{Color, Font, Point, Rectangle, Size, Vector, alignment};
use unicode_segmentation::UnicodeSegmentation;

use super::{Label, Sheet};

use crate::theme::size;
use crate::{Icon, font};

/// The shaper sets an ASCII word all in its first font. With this invisible character in it, the word is not ASCII.
const JOINER: &str = "\u{2060}";
/// Does the same, and makes room for the ground of inline code.
const CODE_MARGIN: &str = "\u{202f}";

/// The shaper knows no pictures. Their room is held by icons in no colour, each as wide as its size and at most this.
const LARGEST_BLANK: f32 = 8.0;

#[derive(Debug)]
pub(crate) struct Text {
    pub paragraph: Paragraph,
    pub origin: Point,
    pub color: Color,
    /// Which of its block's texts this is, or is a part of.
    pub cell: usize,
    /// Where it lies in that text.
    pub bytes: Range<usize>,
    pub content: String,
    pub links: Vec<(Range<usize>, Link)>,
    /// Offsets in the shaped text.
    line_starts: Vec<usize>,
    /// Where the shaped text differs from the content, in order.
    swaps: Vec<Swap>,
    height: f32,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Link {
    Address(Arc<str>),
    /// The label of a footnote.
    Note(Arc<str>),
}

#[derive(Debug)]
struct Swap {
    shaped: Range<usize>,
    content: Range<usize>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Type {
    pub font: Font,
    pub size: f32,
    pub line_height: f32,
    pub color: Color,
    pub align: text::Alignment,
}

/// A stretch of text in one font and colour. One whose `link` is a width leaves so much room in its place.
pub(crate) type Run<'a> = text::Span<'a, f32, Font>;

impl Type {
    pub(crate) fn new(font: Font, size: f32, color: Color) -> Self {
        Self { font, size, line_height: (size * 1.6).round(), color, align: text::Alignment::Default }
    }
}

impl Text {
    /// An infinite width does not wrap.
    pub(crate) fn new(runs: Vec<Run<'_>>, style: Type, width: f32) -> Self {
        let (mut shaped, mut swaps) = (Vec::<Run<'_>>::new(), Vec::new());
        let (mut shaped_text, mut content) = (String::new(), String::new());
        for run in runs.into_iter().filter(|run| !run.text.is_empty()) {
            let own = content.len()..content.len() + run.text.len();
            content.push_str(&run.text);
            let is_room = run.link.is_some();
            let run = if let Some(width) = run.link { blanks(width, &run) } else { run };
            if let Some(filler) = shaped.last().and_then(|last| filler(last, &run, style)) {
                let start = shaped_text.len();
                swaps.push(Swap { shaped: start..start + filler.len(), content: own.start..own.start });
                shaped_text.push_str(filler);
                shaped.push(Run::new(filler).font(font::TEXT));
            }
            if is_room {
                swaps.push(Swap { shaped: shaped_text.len()..shaped_text.len() + run.text.len(), content: own });
            }
            shaped_text.push_str(&run.text);
            shaped.push(run);
        }

        let paragraph = shape(&shaped, style, width);
        let mut next = 0;
        let line_starts = paragraph.buffer().lines.iter().map(|line| {
            let end = next + line.text().len();
            let ending = shaped_text.get(end..).and_then(|rest| rest.chars().next()).map_or(0, char::len_utf8);
            std::mem::replace(&mut next, end + ending)
        });
        let line_starts = line_starts.collect();
        // The shaper leaves out an empty last line.
        let height = paragraph.min_height().max(style.line_height)
            + if content.ends_with('\n') { style.line_height } else { 0.0 };

        Self {
            paragraph,
            origin: Point::ORIGIN,
            color: style.color,
            cell: 0,
            bytes: 0..content.len(),
            content,
            line_starts,
            swaps,
            height,
            links: Vec::new(),
        }
    }

    /// From an offset in a shaped line to the model's text. Inside the room for a picture it is all that this stands for.
    fn bytes_at(&self, line: usize, index: usize) -> Range<usize> {
        let shaped = self.line_starts.get(line).copied().unwrap_or(0) + index;
        let own = match self.swaps[..self.swaps.partition_point(|swap| swap.shaped.start < shaped)].last() {
            Some(swap) if shaped < swap.shaped.end => swap.content.clone(),
            Some(swap) => swap.content.end + shaped - swap.shaped.end..swap.content.end + shaped - swap.shaped.end,
            None => shaped..shaped,
        };
        self.bytes.start + own.start..self.bytes.start + own.end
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
        let Some(cursor) = self.paragraph.buffer().hit(point.x, point.y) else { return self.bytes.start };
        let bytes = self.bytes_at(cursor.line, cursor.index);
        let is_nearer_start =
            !bytes.is_empty() && self.boxes(&bytes).first().is_some_and(|room| point.x < room.center_x());
        if is_nearer_start { bytes.start } else { bytes.end }
    }

    pub(crate) fn link_at(&self, point: Point) -> Option<&Link> {
        self.links
            .iter()
            .find(|(range, _)| self.boxes(range).iter().any(|bounds| bounds.contains(point)))
            .map(|(_, link)| link)
    }

    /// What the glyphs of these bytes cover, from the text's origin. Mixed directions give several boxes in a line.
    pub(crate) fn boxes(&self, bytes: &Range<usize>) -> Vec<Rectangle> {
        let mut boxes: Vec<Rectangle> = Vec::new();
        for run in self.paragraph.buffer().layout_runs() {
            let at = |index| self.bytes_at(run.line_i, index);
            for glyph in
                run.glyphs.iter().filter(|glyph| at(glyph.end).end > bytes.start && at(glyph.start).start < bytes.end)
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

    /// Of the line that a box lies in.
    pub(crate) fn baseline(&self, bounds: Rectangle) -> f32 {
        let mut lines = self.paragraph.buffer().layout_runs();
        lines.find(|line| line.line_top == bounds.y).map_or(bounds.center_y(), |line| line.line_y)
    }
}

/// What has to stand between two runs.
fn filler(last: &Run<'_>, next: &Run<'_>, style: Type) -> Option<&'static str> {
    if last.font == next.font {
        None
    } else if style.font != font::MONO && [last.font, next.font].contains(&Some(font::MONO)) {
        Some(CODE_MARGIN)
    } else if last.text.ends_with(char::is_whitespace) || next.text.starts_with(char::is_whitespace) {
        None
    } else {
        Some(JOINER)
    }
}

fn blanks(width: f32, like: &Run<'_>) -> Run<'static> {
    let count = (width / LARGEST_BLANK).ceil().max(1.0);
    let blanks = Run::new(Icon::Minus.character().to_string().repeat(count as usize));
    Run { line_height: like.line_height, ..blanks.font(font::ICONS).size(width / count).color(Color::TRANSPARENT) }
}

impl Sheet<'_> {
    pub(crate) fn body_type(&self) -> Type {
        Type::new(font::TEXT, self.text_size, self.ink)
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
