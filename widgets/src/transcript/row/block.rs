//! One block, and the simpler kinds of content.

use iced::advanced::text::Paragraph as _;
use iced::{Point, Rectangle, Size, Vector};
use waggle_markup::markdown::{Gap, Kind, Rich};

use super::nesting::{self, Ground};
use super::text::Type;
use super::{
    BlockInput, Button, Patch, Press, Setting, Sheet, Wide, bubble, code, diff, figure, fold, frame, table, tree,
};
use crate::embed::Embed;
use crate::theme::{radius, size, space};
use crate::transcript::assets::Asset;
use crate::{Icon, Picture, font};

const PENDING_FORMULA_HEIGHT: f32 = 44.0;
const TALLEST_IMAGE: f32 = 520.0;

pub(crate) fn lay_out<'a>(sheet: &mut Sheet<'a>, input: &'a BlockInput) {
    let BlockInput { block, setting, asset, .. } = input;
    sheet.top = match block.gap {
        _ if input.is_first || block.kind == Kind::DetailsEnd => 0.0,
        Gap::None | Gap::Line => 0.0,
        Gap::Item => space::XS,
        Gap::Paragraph if matches!(setting, Setting::Bubble { .. }) => space::XS,
        Gap::Paragraph if matches!(block.kind, Kind::Heading { .. }) => space::XL - space::XS,
        Gap::Paragraph => space::M,
    };
    if let Asset::Formulas(formulas) = asset {
        sheet.formulas = formulas;
    }

    let whole_width = sheet.width;
    let ground = match (setting, &block.kind) {
        (Setting::Bubble { is_first, is_last }, Kind::Paragraph(rich)) => {
            return bubble::lay_out(sheet, rich, *is_first, *is_last);
        }
        (Setting::Bubble { .. }, Kind::Slot(_)) => Ground::Other,
        (Setting::Bubble { .. }, _) => {
            nesting::indent(sheet, (whole_width * (1.0 - bubble::SHARE)).ceil());
            Ground::Other
        }
        (Setting::Card, _) => {
            nesting::indent(sheet, frame::CARD_PADDING);
            sheet.width -= frame::CARD_PADDING;
            Ground::Other
        }
        (Setting::Fold, _) => Ground::Fold,
        (Setting::Page, _) => Ground::Page,
    };
    let bars = nesting::enter(sheet, block, ground);
    let mut kind = block.kind.clone();
    kind.riches_mut().iter_mut().for_each(|rich| input.names.link(rich));
    content(sheet, &kind, input);
    if !block.nesting.is_empty() && block.kind.slice().is_some_and(|slice| slice.is_last) {
        sheet.end_at(sheet.row.height + space::S);
    }
    nesting::leave(sheet, bars);

    if *setting == Setting::Card {
        let bounds = Rectangle::with_size(Size::new(whole_width, sheet.row.height));
        sheet.row.panels.insert(0, Patch::new(bounds, sheet.look.colors.sunken, 0));
    }
    if *setting == Setting::Page
        && matches!(block.kind, Kind::Paragraph(_) | Kind::Heading { .. })
        && sheet.row.texts.iter().any(super::Text::is_right_to_left)
    {
        mirror(sheet);
    }
}

fn content(sheet: &mut Sheet<'_>, kind: &Kind, input: &BlockInput) {
    match (kind, &input.asset) {
        (Kind::Paragraph(rich), _) => paragraph(sheet, rich, sheet.body_type()),
        (Kind::Heading { text, .. }, _) => {
            let line_height = (sheet.text_size * 1.4).round().max(22.0);
            paragraph(sheet, text, Type { font: font::BOLD, line_height, ..sheet.body_type() });
        }
        (Kind::Code(slice), _) => code::lay_out(sheet, slice, input),
        (Kind::Table(row), _) => table::lay_out(sheet, row, input),
        (Kind::Tree(row), _) => tree::lay_out(sheet, row, input),
        (Kind::Alert(alert), _) => fold::alert(sheet, *alert),
        (Kind::Details { summary, .. }, _) => input.fold.into_iter().for_each(|own| fold::details(sheet, summary, own)),
        (Kind::DetailsEnd, _) => {}
        (Kind::Art(_) | Kind::Drawing(_) | Kind::Slot(_), asset) => match &input.embed {
            Some(Embed::Diff(lines)) => diff::lay_out(sheet, lines, input),
            Some(Embed::Figure(shown)) => figure::lay_out(sheet, *shown, input),
            Some(Embed::Chips(chips)) => figure::chips(sheet, chips, asset),
            None => {}
        },
        (Kind::Formula(_), Asset::Picture(picture)) => {
            let slack = sheet.width - picture.size.width;
            add_picture(sheet, picture, picture.size, (slack / 2.0).max(0.0).floor());
            sheet.end_at(sheet.row.height + if slack < 0.0 { space::M } else { 0.0 });
            sheet.row.wide =
                Some(Wide { group: input.group, window: sheet.content_bounds(), content_width: picture.size.width });
        }
        (Kind::Formula(latex), Asset::Failed) => code::source(sheet, latex),
        (Kind::Formula(_), _) => {
            sheet.end_at(sheet.top + PENDING_FORMULA_HEIGHT);
        }
        (Kind::Image { .. }, Asset::Picture(picture)) => {
            add_picture(sheet, picture, picture.fitted(Size::new(sheet.width, TALLEST_IMAGE)), 0.0)
        }
        (Kind::Image { url, alt }, _) => image_card(sheet, url, alt),
        (Kind::Rule, _) => {
            let line = Rectangle { x: sheet.left, y: sheet.top + space::S, width: sheet.width, height: 1.0 };
            sheet.row.panels.push(Patch::new(line, sheet.look.colors.border, 0));
            sheet.end_at(line.y + space::S);
        }
    }
}

fn paragraph(sheet: &mut Sheet<'_>, rich: &Rich, style: Type) {
    let mut text = sheet.shape_rich(rich, style, sheet.width);
    let slack = if text.is_right_to_left() { sheet.width - text.size().width } else { 0.0 };
    text.origin = Point::new(sheet.left + slack, sheet.top);
    // A high formula moves the first line down, and its marker with it.
    let first_line = text.paragraph.buffer().layout_runs().next().map_or(style.line_height, |line| line.line_height);
    let shift = ((first_line - style.line_height) / 2.0).round();
    sheet.row.labels.iter_mut().for_each(|label| label.origin.y += shift);
    sheet.row.panels.iter_mut().for_each(|panel| panel.bounds.y += shift);
    sheet.end_at(sheet.top + text.size().height);
    sheet.add_rich(rich, text);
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
    row.pictures.iter_mut().for_each(|(_, bounds)| bounds.x -= sheet.left);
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
