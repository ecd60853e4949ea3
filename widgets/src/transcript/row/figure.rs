//! The application's pictures: figures on a line of their own, and the chips of a message's attachments.

use iced::{Point, Rectangle, Size, Vector};

use super::frame::{self, BUTTON, Edge};
use super::text::Type;
use super::{BlockInput, Button, Press, Sheet};
use crate::embed::{Chip, Figure};
use crate::theme::{radius, size, space};
use crate::transcript::THUMBNAIL;
use crate::transcript::assets::{Asset, Drawn};
use crate::{Icon, font};

/// Of the width. Most charts turn out so, and then nothing jumps.
const PENDING_HEIGHT: f32 = 0.58;
const FILE_CHIP: Size = Size::new(220.0, 52.0);

pub(crate) fn lay_out(sheet: &mut Sheet<'_>, figure: Figure, input: &BlockInput) {
    let colors = sheet.look.colors;
    if let Some((_, true)) = input.fold {
        return below_source(sheet, input);
    }
    let mut card =
        Rectangle { x: sheet.left, y: sheet.top, width: sheet.width, height: (sheet.width * PENDING_HEIGHT).round() };
    let mut ground = colors.raised;
    match drawn(&input.asset).next().flatten() {
        None => sheet.row.spinner = Some(Rectangle::new(card.center(), Size::ZERO).expand(size::ICON / 2.0)),
        Some(Ok(picture)) => {
            let size = picture.fitted(Size::new(card.width - 2.0 * space::S, f32::INFINITY));
            card.height = (size.height + 2.0 * space::S).ceil();
            let bounds =
                Rectangle::new(Point::new(card.x + ((card.width - size.width) / 2.0).floor(), card.y + space::S), size);
            sheet.row.pictures.push((picture.clone(), bounds));
            sheet.row.buttons.push(Button { bounds, press: Press::Enlarge(figure), icon: None, is_shy: false });
        }
        Some(Err(reason)) => {
            let style = Type::new(font::TEXT, size::SMALL, colors.muted);
            let origin = card.position() + Vector::new(space::M, space::S);
            card.height = sheet.add_label(reason, style, card.width - space::XL, |_| origin).height + space::L;
            ground = colors.sunken;
        }
    }
    sheet.add_outlined(card, ground, radius::L);
    let y = card.y + card.height + 2.0;
    let left = frame::add_controls(sheet, &input.controls, Edge::Right(card.x + card.width), y);
    if let Some((drawing, _)) = input.fold {
        let (look, style) = (sheet.look, Type::new(font::TEXT, size::CAPTION, colors.muted));
        let room = Size::new(left - card.x - BUTTON - space::S, BUTTON);
        let label = sheet.add_line(&look.labels.show_source, style, Point::new(card.x + BUTTON, y), room);
        let bounds = Rectangle { x: card.x, y, width: BUTTON + label.width + space::S, height: BUTTON };
        sheet.row.buttons.push(Button { bounds, press: Press::Toggle(drawing), icon: Some(Icon::Code), is_shy: false });
    }
    sheet.end_at(y + BUTTON);
}

/// Nothing, or why it cannot be drawn.
fn below_source(sheet: &mut Sheet<'_>, input: &BlockInput) {
    if let Some(Err(reason)) = drawn(&input.asset).next().flatten() {
        let (style, origin) =
            (Type::new(font::TEXT, size::CAPTION, sheet.look.colors.muted), Point::new(sheet.left, space::XS));
        let label = sheet.add_label(reason, style, sheet.width, |_| origin);
        sheet.end_at(label.y + label.height);
    }
}

/// In lines that end at the right edge.
pub(crate) fn chips(sheet: &mut Sheet<'_>, chips: &[Chip], asset: &Asset) {
    let size = |chip: &Chip| if matches!(chip, Chip::Image(_)) { Size::new(THUMBNAIL, THUMBNAIL) } else { FILE_CHIP };
    let (mut rest, mut top, mut thumbnails) = (chips, sheet.top, drawn(asset));
    while !rest.is_empty() {
        let width = |chips: &[Chip]| chips.iter().map(|chip| size(chip).width + 6.0).sum::<f32>() - 6.0;
        let line;
        (line, rest) = rest
            .split_at((2..=rest.len()).take_while(|count| width(&rest[..*count]) <= sheet.width).last().unwrap_or(1));
        let (mut x, bottom) =
            (sheet.width - width(line), top + line.iter().map(|chip| size(chip).height).fold(0.0, f32::max));
        for chip in line {
            let bounds = Rectangle::new(Point::new(x, bottom - size(chip).height), size(chip));
            match chip {
                Chip::Image(figure) => thumbnail(sheet, *figure, thumbnails.next().flatten(), bounds),
                Chip::File { name, detail } => file(sheet, name, detail, bounds),
            }
            x += bounds.width + 6.0;
        }
        top = bottom + 6.0;
    }
    sheet.end_at(top - space::XS);
}

fn drawn(asset: &Asset) -> impl Iterator<Item = Option<&Drawn>> {
    if let Asset::Figures(figures) = asset { figures.as_slice() } else { &[] }.iter().map(Option::as_ref)
}

fn thumbnail(sheet: &mut Sheet<'_>, figure: Figure, drawn: Option<&Drawn>, bounds: Rectangle) {
    let colors = sheet.look.colors;
    sheet.add_outlined(bounds, colors.sunken, radius::M);
    match drawn {
        Some(Ok(picture)) => sheet.row.pictures.push((picture.clone(), bounds)),
        Some(Err(_)) | None => sheet.add_icon(Icon::Image, colors.muted, bounds.center()),
    }
    sheet.row.buttons.push(Button { bounds, press: Press::Enlarge(figure), icon: None, is_shy: false });
}

fn file(sheet: &mut Sheet<'_>, name: &str, detail: &str, bounds: Rectangle) {
    let colors = sheet.look.colors;
    sheet.add_outlined(bounds, colors.raised, radius::M);
    sheet.add_icon(Icon::File, colors.accent_text, Point::new(bounds.x + 20.0, bounds.center_y()));
    let (origin, room) = (bounds.position() + Vector::new(38.0, space::S), Size::new(bounds.width - 46.0, 18.0));
    sheet.add_line(name, Type::new(font::MEDIUM, size::SMALL, colors.text), origin, room);
    let below = origin + Vector::new(0.0, room.height);
    sheet.add_line(detail, Type::new(font::TEXT, size::CAPTION, colors.muted), below, room);
}
