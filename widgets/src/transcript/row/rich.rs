//! Styled text, with its links and the formulas in its lines.

use iced::advanced::text::LineHeight;
use iced::{Font, Point, Rectangle, Size, Vector};
use waggle_markup::markdown::{Rich, Sense, Style};

use super::text::{Link, Run, Text, Type, runs};
use super::{Patch, Sheet};
use crate::font;
use crate::formula::Formula;
use crate::theme::radius;

const INLINE_CODE_SCALE: f32 = 0.9;
const NOTE_SCALE: f32 = 0.8;
/// In ems. The shaper puts the baseline this far below the middle of a line, however high that is.
const BASELINE_DROP: f32 = 0.364;

impl Sheet<'_> {
    pub(crate) fn shape_rich(&self, rich: &Rich, base: Type, width: f32) -> Text {
        let mut styled = Vec::new();
        for (text, style) in rich.pieces() {
            let Some(formula) = self.formula(style) else {
                styled.extend(runs(text, self.run_like(style, base)));
                continue;
            };
            let size = formula.picture.fitted(Size::new(width.max(base.size) - 1.0, f32::INFINITY));
            let above = formula.baseline * size.height / formula.picture.size.height - BASELINE_DROP * base.size;
            let line_height = (2.0 * above.max(size.height - above)).ceil().max(base.line_height);
            styled.push(Run::new(text).link(size.width).line_height(LineHeight::Absolute(line_height.into())));
        }
        let links = rich.spans.iter().filter_map(|span| match (&span.style.link, &span.style.sense) {
            (Some(address), _) => Some((span.range.clone(), Link::Address(address.clone()))),
            (None, Sense::Note(label)) => Some((span.range.clone(), Link::Note(label.clone()))),
            (None, _) => None,
        });
        let mut text = Text::new(styled, base, width);
        text.links = links.collect();
        text
    }

    /// Adds the text with what the shaper does not draw: formulas, the ground of code, and lines through and under.
    pub(crate) fn add_rich(&mut self, rich: &Rich, text: Text) {
        let (colors, shift) = (self.look.colors, Vector::new(text.origin.x, text.origin.y));
        for span in rich.spans.iter().filter(|span| span.style != Style { bold: span.style.bold, ..Style::default() }) {
            let boxes = text.boxes(&span.range);
            if let Some((Formula { picture, baseline }, room)) = self.formula(&span.style).cloned().zip(boxes.first()) {
                // The room is a hair narrower where its widths were rounded.
                let size = picture.fitted(Size::new(room.width + 0.5, f32::INFINITY));
                let top = text.baseline(*room) - baseline * size.height / picture.size.height;
                self.row.pictures.push((picture, Rectangle::new(Point::new(room.x, top), size) + shift));
            }
            for bounds in boxes.into_iter().map(|bounds| bounds + shift) {
                let around = |height: f32| Rectangle { y: bounds.center_y() - height / 2.0, height, ..bounds };
                let bounds = around(bounds.height.min(self.text_size * 1.6).round());
                let line = |at: f32| Rectangle { y: (bounds.y + bounds.height * at).round(), height: 1.0, ..bounds };
                if span.style.code {
                    let ground = bounds.shrink([2.0, 0.0]).expand([0.0, 3.0]);
                    self.row.marks.push(Patch::new(ground, colors.hovered.scale_alpha(0.75), radius::S));
                }
                if span.style.strike {
                    self.row.marks.push(Patch::new(line(0.53), text.color, 0));
                }
                if span.style.link.is_some() {
                    self.row.marks.push(Patch::new(line(0.82), colors.accent_text.scale_alpha(0.45), 0));
                }
            }
        }
        self.row.texts.push(text);
    }

    fn formula(&self, style: &Style) -> Option<&Formula> {
        let Sense::Typeset(latex) = &style.sense else { return None };
        self.formulas.iter().find(|(own, _)| own == latex).map(|(_, formula)| formula)
    }

    fn run_like(&self, style: &Style, base: Type) -> Run<'static> {
        let is_note = matches!(style.sense, Sense::Note(_));
        let run = Run::new("").color_maybe((style.link.is_some() || is_note).then_some(self.look.colors.accent_text));
        if style.code {
            return run.font(font::MONO).size(base.size * INLINE_CODE_SCALE);
        }
        let run = run.font(Font {
            weight: if style.bold { font::BOLD.weight } else { base.font.weight },
            style: if style.italic { iced::font::Style::Italic } else { base.font.style },
            ..base.font
        });
        if is_note { run.size(base.size * NOTE_SCALE) } else { run }
    }
}
