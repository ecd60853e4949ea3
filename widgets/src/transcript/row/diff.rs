//! A diff. Its height is capped, and it scrolls by whole lines, so only those in view are shaped.

use iced::{Color, Point, Rectangle, Size, Vector};

use super::frame::{self, BUTTON, Edge};
use super::text::{Run, Text, Type, runs};
use super::{BlockInput, Input, PartInput, Patch, Sheet, Wide, code, corners};
use crate::embed::{Change, Diff, Embed};
use crate::font;

use crate::theme::{radius, size, space};

const MOST_LINES: usize = 14;
const HEADER: f32 = BUTTON + 2.0 * space::XS;
const DIGIT: f32 = 7.2;

/// How far a row can be scrolled by itself.
pub(crate) fn hidden_lines(input: &Input) -> usize {
    match &input.part {
        PartInput::Block(input) if let Some(Embed::Diff(diff)) = &input.embed => {
            diff.lines.len().saturating_sub(MOST_LINES)
        }
        _ => 0,
    }
}

pub(crate) fn lay_out(sheet: &mut Sheet<'_>, diff: &Diff, input: &BlockInput) {
    let (colors, mono) = (sheet.look.colors, code::mono(sheet));
    let small = Type { size: size::CAPTION, color: colors.muted, ..mono };
    let header = Rectangle { x: sheet.left, y: sheet.top, width: sheet.width, height: HEADER };
    let is_all = diff.lines.is_empty() && diff.summary.is_none();
    sheet.row.panels.push(Patch::new(header, colors.sunken, corners(radius::M, true, is_all)));
    let edge = Edge::Right(header.x + header.width - space::XS);
    let right = frame::add_controls(sheet, &input.controls, edge, header.y + space::XS);
    let title = Point::new(header.x + space::M, header.y);
    let room = Size::new(right - title.x - space::S, HEADER);
    sheet.add_line(&diff.header, Type { color: colors.text, ..small }, title, room);

    let shown =
        &diff.lines[input.first_line.min(diff.lines.len())..diff.lines.len().min(input.first_line + MOST_LINES)];
    let digits = diff.lines.iter().map(|line| line.number).max().unwrap_or(0).max(10).ilog10() + 1;
    let gutter = (digits as f32 * DIGIT + 2.0 * space::S).ceil();
    let body = Rectangle { y: header.y + HEADER, height: shown.len() as f32 * mono.line_height, ..header };

    let mut colored = Vec::new();
    for (index, line) in shown.iter().enumerate() {
        let (ink, ground) = match line.change {
            Change::None => (colors.text, Color::TRANSPARENT),
            Change::Removed => (colors.danger, colors.danger_tint),
            Change::Added => (colors.success, colors.success_tint),
            Change::Gap => (colors.muted, Color::TRANSPARENT),
        };
        let bounds = Rectangle { y: body.y + index as f32 * mono.line_height, height: mono.line_height, ..body };
        sheet.row.panels.push(Patch::new(bounds, ground, 0));
        if line.change != Change::Gap {
            sheet.add_label(&line.number.to_string(), small, f32::INFINITY, |size| {
                Point::new(bounds.x + gutter - space::S - size.width, bounds.y)
            });
        }
        let with_line_end = line.bytes.start..line.bytes.end + usize::from(index + 1 < shown.len());
        colored.extend(runs(&diff.text()[with_line_end], Run::new("").font(font::MONO).color(ink)));
    }
    if let (Some(first), Some(last)) = (shown.first(), shown.last()) {
        let mut text = Text::new(colored, mono, f32::INFINITY);
        (text.origin, text.bytes) = (Point::new(body.x + gutter, body.y), first.bytes.start..last.bytes.end);
        for line in shown {
            let color = if line.change == Change::Removed { colors.danger } else { colors.success }.scale_alpha(0.16);
            let words = line.marked.iter().flat_map(|word| text.boxes(word));
            let shift = Vector::new(text.origin.x, text.origin.y);
            sheet.row.marks.extend(words.map(|bounds| Patch::new(bounds + shift, color, 3)));
        }
        let width = body.width - gutter - space::M;
        let window = Rectangle { x: text.origin.x, width, height: body.height + space::S, ..body };
        sheet.row.wide = Some(Wide { group: input.group, window, content_width: text.size().width });
        sheet.row.texts.push(text);
    }
    if shown.len() < diff.lines.len() {
        let share = |lines: usize| body.height * lines as f32 / diff.lines.len() as f32;
        let height = share(shown.len()).max(space::XL);
        let y = body.y + (body.height - height) * input.first_line as f32 / (diff.lines.len() - shown.len()) as f32;
        let thumb = Rectangle { x: body.x + body.width - space::S, y, width: 5.0, height };
        sheet.row.panels.push(Patch::new(thumb, colors.muted.scale_alpha(0.4), radius::S));
    }

    let mut bottom = body.y + body.height + if shown.is_empty() { 0.0 } else { space::S };
    if let Some(summary) = &diff.summary {
        let style = Type::new(font::TEXT, size::CAPTION, colors.muted);
        sheet.add_line(summary, style, Point::new(title.x, bottom), Size::new(body.width - space::XL, BUTTON));
        bottom += BUTTON;
    }
    sheet.end_at(bottom);
    sheet.add_outlined(sheet.content_bounds(), Color::TRANSPARENT, radius::M);
}
