//! One block: what it lies in, the lists and quotes around it, and the simpler kinds of content.

use iced::advanced::text::Paragraph as _;
use iced::{Point, Rectangle, Size, Vector};

use super::text::Type;
use super::{BlockInput, Button, Patch, Press, Setting, Sheet, Wide, code, corners, diff, figure, frame, table, tree};
use crate::embed::Embed;
use crate::markdown::{Gap, Kind, Marker, Nest, Rich};
use crate::theme::{radius, size, space};
use crate::transcript::assets::Asset;
use crate::{Icon, Picture, font};

const BUBBLE_SHARE: f32 = 0.82;
const BUBBLE_PADDING: Size = Size::new(space::L, 10.0);
const LIST_INDENT: f32 = 26.0;
const DIGIT_WIDTH: f32 = 9.5;
const PENDING_FORMULA_HEIGHT: f32 = 44.0;
const TALLEST_IMAGE: f32 = 520.0;

pub(crate) fn lay_out(sheet: &mut Sheet<'_>, input: &BlockInput, is_first: bool) {
    let BlockInput { block, setting, asset, .. } = input;
    let colors = sheet.look.colors;
    sheet.top = match block.gap {
        _ if is_first => 0.0,
        Gap::None | Gap::Line => 0.0,
        Gap::Item => space::XS,
        Gap::Paragraph if matches!(block.kind, Kind::Heading { .. }) => space::XL - space::XS,
        Gap::Paragraph => space::M,
    };

    // Each is a left edge, a top and a width.
    let mut bars = Vec::new();
    let whole_width = sheet.width;
    match (setting, &block.kind) {
        (Setting::Bubble { is_first, is_last }, Kind::Paragraph(rich)) => {
            return bubble(sheet, rich, *is_first, *is_last);
        }
        (Setting::Fold, _) => {
            bars.push((size::ICON / 2.0 - 1.0, 0.0, 2.0));
            (sheet.ink, sheet.text_size) = (colors.muted, size::LABEL);
            indent(sheet, frame::INDENT);
        }
        (Setting::Card, _) => {
            indent(sheet, frame::CARD_PADDING);
            sheet.width -= frame::CARD_PADDING;
        }
        _ => {}
    }
    for (depth, nest) in block.nesting.iter().enumerate() {
        match nest {
            Nest::QuoteStart | Nest::Quote => {
                bars.push((sheet.left, if *nest == Nest::Quote { 0.0 } else { sheet.top }, 3.0));
                sheet.ink = colors.muted;
                indent(sheet, space::L);
            }
            Nest::Item(marker) => indent(sheet, marker_width(*marker)),
            Nest::ItemStart(marker) => {
                let lists_around =
                    block.nesting[..depth].iter().filter(|nest| matches!(nest, Nest::Item(_) | Nest::ItemStart(_)));
                add_marker(sheet, *marker, lists_around.count());
                indent(sheet, marker_width(*marker));
            }
        }
    }

    match (&block.kind, asset) {
        (Kind::Paragraph(rich), _) => paragraph(sheet, rich, sheet.body_type()),
        (Kind::Heading { level, text }, _) => {
            let size = match (setting, level) {
                (Setting::Page, 1) => size::DISPLAY - 2.0,
                (Setting::Page, 2) => size::TITLE,
                (Setting::Page, 3) => size::HEADING,
                _ => sheet.text_size,
            };
            let line_height = (size * 1.4).round().max(22.0);
            paragraph(sheet, text, Type { line_height, ..Type::new(font::BOLD, size, sheet.ink) });
        }
        (Kind::Code(slice), _) => code::lay_out(sheet, slice, input),
        (Kind::Table(row), _) => table::lay_out(sheet, row, input),
        (Kind::Tree(row), _) => tree::lay_out(sheet, row, input),
        (Kind::Embed(Embed::Diff(lines)), _) => diff::lay_out(sheet, lines, input),
        (Kind::Embed(Embed::Figure(shown)), _) => figure::lay_out(sheet, *shown, input),
        (Kind::Embed(Embed::Chips(chips)), _) => figure::chips(sheet, chips, asset),
        (Kind::Formula(_), Asset::Picture(picture)) => {
            let slack = sheet.width - picture.size.width;
            add_picture(sheet, picture, picture.size, (slack / 2.0).max(0.0).floor());
            sheet.end_at(sheet.row.height + if slack < 0.0 { space::M } else { 0.0 });
            sheet.row.wide =
                Some(Wide { group: input.group, window: sheet.content_bounds(), content_width: picture.size.width });
        }
        (Kind::Formula(latex), Asset::Failed) => code::source(sheet, latex),
        (Kind::Formula(_), _) => drop(sheet.end_at(sheet.top + PENDING_FORMULA_HEIGHT)),
        (Kind::Image { .. }, Asset::Picture(picture)) => {
            add_picture(sheet, picture, picture.fitted(Size::new(sheet.width, TALLEST_IMAGE)), 0.0)
        }
        (Kind::Image { url, alt }, _) => image_card(sheet, url, alt),
        (Kind::Rule, _) => {
            let line = Rectangle { x: sheet.left, y: sheet.top + space::S, width: sheet.width, height: 1.0 };
            sheet.row.panels.push(Patch::new(line, colors.border, 0));
            sheet.end_at(line.y + space::S);
        }
    }
    if !block.nesting.is_empty() && block.kind.slice().is_some_and(|slice| slice.is_last) {
        sheet.end_at(sheet.row.height + space::S);
    }
    for (x, y, width) in bars {
        sheet.row.panels.push(Patch::new(Rectangle { x, y, width, height: sheet.row.height - y }, colors.border, 0));
    }
    if *setting == Setting::Card {
        let bounds = Rectangle::with_size(Size::new(whole_width, sheet.row.height));
        sheet.row.panels.insert(0, Patch::new(bounds, colors.sunken, 0));
    }
    if *setting == Setting::Page
        && matches!(block.kind, Kind::Paragraph(_) | Kind::Heading { .. })
        && sheet.row.texts.iter().any(super::Text::is_right_to_left)
    {
        mirror(sheet);
    }
}

fn indent(sheet: &mut Sheet<'_>, by: f32) {
    let by = by.min(sheet.width / 4.0);
    sheet.left += by;
    sheet.width -= by;
}

fn paragraph(sheet: &mut Sheet<'_>, rich: &Rich, style: Type) {
    let mut text = sheet.shape_rich(rich, style, sheet.width);
    let slack = if text.is_right_to_left() { sheet.width - text.size().width } else { 0.0 };
    text.origin = Point::new(sheet.left + slack, sheet.top);
    sheet.end_at(sheet.top + text.size().height);
    sheet.add_rich(rich, text);
}

fn bubble(sheet: &mut Sheet<'_>, rich: &Rich, is_first: bool, is_last: bool) {
    let widest = (sheet.width * BUBBLE_SHARE).floor() - 2.0 * BUBBLE_PADDING.width;
    let mut text = sheet.shape_rich(rich, sheet.body_type(), widest);
    let width = if is_first && is_last { text.size().width.ceil() } else { widest } + 2.0 * BUBBLE_PADDING.width;
    let padding = |is_edge| if is_edge { BUBBLE_PADDING.height } else { 0.0 };

    text.origin = Point::new(sheet.width - width + BUBBLE_PADDING.width, sheet.top + padding(is_first));
    let height = sheet.end_at(text.origin.y + text.size().height + padding(is_last));
    let bounds = Rectangle { x: sheet.width - width, y: sheet.top, width, height: height - sheet.top };
    sheet.row.panels.push(Patch::new(bounds, sheet.look.colors.accent_tint, corners(radius::XL, is_first, is_last)));
    sheet.add_rich(rich, text);
}

fn marker_width(marker: Marker) -> f32 {
    match marker {
        Marker::Number(number @ 100..) => LIST_INDENT + DIGIT_WIDTH * (number.ilog10() - 1) as f32,
        _ => LIST_INDENT,
    }
}

fn add_marker(sheet: &mut Sheet<'_>, marker: Marker, level: usize) {
    let colors = sheet.look.colors;
    let style = Type { color: colors.muted, ..sheet.body_type() };
    let center = Point::new(sheet.left + 10.0, sheet.top + style.line_height / 2.0);
    match marker {
        Marker::Bullet => {
            let mut dot = Patch::new(Rectangle::new(center, Size::ZERO).expand(2.5), colors.muted, 2.5);
            if level % 2 == 1 {
                (dot.color, dot.border) = (iced::Color::TRANSPARENT, dot.border.width(1).color(colors.muted));
            }
            sheet.row.panels.push(dot);
        }
        Marker::Number(number) => {
            let right = Point::new(sheet.left + marker_width(marker) - 6.0, sheet.top);
            sheet.add_label(&format!("{number}."), style, f32::INFINITY, |size| right - Vector::new(size.width, 0.0));
        }
        Marker::OpenTask => sheet.add_icon(Icon::Unchecked, colors.muted, center),
        Marker::DoneTask => sheet.add_icon(Icon::Checked, colors.accent_text, center),
    }
}

fn add_picture(sheet: &mut Sheet<'_>, picture: &Picture, size: Size, indent: f32) {
    sheet.row.pictures.push((picture.clone(), Rectangle::new(Point::new(sheet.left + indent, sheet.top), size)));
    sheet.end_at(sheet.top + size.height);
}

/// Right-to-left text has its bullets and bars on the right.
fn mirror(sheet: &mut Sheet<'_>) {
    let (row, width) = (&mut sheet.row, sheet.left + sheet.width);
    row.panels.iter_mut().for_each(|panel| panel.bounds.x = width - panel.bounds.x - panel.bounds.width);
    row.labels.iter_mut().for_each(|label| label.origin.x = width - label.origin.x - label.paragraph.min_width());
    row.marks.iter_mut().for_each(|mark| mark.bounds.x -= sheet.left);
    row.texts.iter_mut().for_each(|text| text.origin.x -= sheet.left);
}

/// Nothing is fetched until the card is clicked, and the card says where from.
fn image_card(sheet: &mut Sheet<'_>, url: &std::sync::Arc<str>, alt: &str) {
    const HEIGHT: f32 = 56.0;
    const TEXT_LEFT: f32 = 44.0;

    let colors = sheet.look.colors;
    let bounds = Rectangle { x: sheet.left, y: sheet.top, width: sheet.width.min(440.0), height: HEIGHT };
    sheet.add_outlined(bounds, iced::Color::TRANSPARENT, radius::M);
    sheet.add_icon(Icon::Image, colors.muted, Point::new(bounds.x + TEXT_LEFT / 2.0, bounds.center_y()));

    let load = &sheet.look.labels.load_image;
    let title = if alt.is_empty() { load.clone() } else { format!("{load}: {alt}") };
    let room = Size::new(bounds.width - TEXT_LEFT - space::M, 19.0);
    let origin = bounds.position() + Vector::new(TEXT_LEFT, 9.0);
    sheet.add_line(&title, Type::new(font::MEDIUM, size::SMALL, colors.text), origin, room);
    let below = origin + Vector::new(0.0, room.height);
    sheet.add_line(url, Type::new(font::TEXT, size::CAPTION, colors.muted), below, room);
    sheet.row.buttons.push(Button { bounds, press: Press::LoadImage(url.clone()), icon: None, is_shy: false });
    sheet.end_at(sheet.top + HEIGHT);
}
