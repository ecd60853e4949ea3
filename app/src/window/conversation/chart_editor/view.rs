//! The chart or its data on the left, and what can be changed on the right.

use iced::widget::{center, column, container, mouse_area, opaque, pin, responsive, row, space, stack, text};
use iced::{Center, Element, Fill, Point, Right};
use waggle_core::chat::chart::{Kind, Reason, Shape, Size, Skipped};
use waggle_widgets::access::Role;
use waggle_widgets::theme::{self, size};
use waggle_widgets::{Icon, ellipsis, font, style};

use super::{Editor, Field, Message, Preview, Tab};
use crate::i18n::t;
use crate::window::parts;

const FORM_WIDTH: f32 = 280.0;
const TIP_WIDTH: f32 = 220.0;
const TIP_LINE: f32 = 18.0;
/// More do not fit side by side. The CSV has all.
const MOST_COLUMNS: usize = 13;

impl Editor {
    pub(crate) fn view(&self) -> Element<'_, Message> {
        let tabs = [(Tab::Chart, t!("chart")), (Tab::Data, t!("chart-data"))];
        let content = match (self.tab, &self.preview) {
            (Tab::Data, _) => self.data(),
            (Tab::Chart, Some(Ok(preview))) => responsive(move |room| self.picture(preview, room)).into(),
            (Tab::Chart, Some(Err(reason))) => parts::failure(reason),
            (Tab::Chart, None) => space().into(),
        };
        let left = column![parts::choices(tabs, self.tab, Message::Show), content].spacing(theme::space::M);
        let both = row![left.width(Fill).height(Fill), self.form()].spacing(theme::space::L);
        let card = container(both).padding(20).max_width(1480).max_height(940).style(style::container::card);
        opaque(
            center(parts::region(Role::Dialog, t!("chart"), card))
                .padding(theme::space::L)
                .style(style::container::veil),
        )
    }

    fn picture<'a>(&'a self, preview: &'a Preview, room: iced::Size) -> Element<'a, Message> {
        let (width, height) = (preview.drawing.width as f32, preview.drawing.height as f32);
        // A very tall chart scrolls, since shrunk to fit it could not be read.
        let zoom = ((room.width - theme::space::M) / width).min((room.height / height).max(0.7)).min(1.0);
        let (width, height) = (width * zoom, height * zoom);
        let picture = mouse_area(preview.picture.view().width(width).height(height))
            .on_move(move |at| Message::Hover(Some((at, zoom))))
            .on_exit(Message::Hover(None));
        let tip = self.hovered.as_ref().map(|(at, lines)| {
            let line = |line: &'a String| ellipsis(line).size(size::SMALL).into();
            let tip = container(column(lines.iter().map(line))).padding([6, 10]).max_width(TIP_WIDTH);
            let x = if at.x + 14.0 + TIP_WIDTH > width { at.x - TIP_WIDTH } else { at.x + 14.0 };
            let y = (at.y + 14.0).min(height - 14.0 - TIP_LINE * lines.len() as f32);
            pin(tip.style(style::container::tooltip)).position(Point::new(x.max(0.0), y.max(0.0)))
        });
        parts::scrolling(container(stack![picture, parts::slot(tip)]).center_x(Fill)).height(Fill).into()
    }

    fn data(&self) -> Element<'_, Message> {
        let (rows, count) = (&self.opened.rows, self.opened.row_count);
        let lines = rows.iter().enumerate().map(|(index, cells)| {
            let cells = cells.iter().take(MOST_COLUMNS).enumerate().map(|(at, cell)| {
                let cell = ellipsis(cell).size(size::SMALL);
                let cell = container(if index == 0 { cell.font(font::BOLD) } else { cell }).width(Fill);
                if at == 0 { cell } else { cell.align_x(Right) }.into()
            });
            column![row(cells).spacing(theme::space::S).padding([5, 0]), parts::divider()].into()
        });
        let is_cut = count + 1 > rows.len() || rows.first().is_some_and(|header| header.len() > MOST_COLUMNS);
        let mut notes = vec![t!("chart-rows", count = count)];
        notes.extend(is_cut.then(|| t!("chart-rows-cut")));
        notes.extend(self.chart.data.skipped.iter().map(worded));
        let notes = column(notes.into_iter().map(|note| parts::hint(note).into())).spacing(theme::space::XS);
        let all = column![notes, column(lines)].spacing(theme::space::M).padding(iced::padding::right(theme::space::L));
        parts::scrolling(all).height(Fill).into()
    }

    fn form(&self) -> Element<'_, Message> {
        let chart = &self.chart;
        let field =
            |name, field, value| parts::named(name, parts::field("", value, move |typed| Message::Type(field, typed)));
        let has_axes = !matches!(chart.kind, Kind::Pie | Kind::Donut);
        let kinds = self.opened.kinds.iter().map(|kind| (*kind, name(*kind)));
        let kinds = parts::choices(kinds, chart.kind, Message::SetKind).wrap().vertical_spacing(6);
        let sizes =
            [(Size::Small, t!("chart-small")), (Size::Medium, t!("chart-medium")), (Size::Large, t!("chart-large"))];
        let shapes = [
            (Shape::Free, t!("chart-free")),
            (Shape::Wide, "16:9".into()),
            (Shape::Classic, "4:3".into()),
            (Shape::Square, "1:1".into()),
        ];
        let fields = column![
            field(t!("chart-title"), Field::Title, &chart.title),
            field(t!("chart-subtitle"), Field::Subtitle, &chart.subtitle),
            has_axes.then(|| field(t!("chart-x-title"), Field::XTitle, &chart.data.x_title)),
            has_axes.then(|| field(t!("chart-y-title"), Field::YTitle, &chart.data.y_title)),
            field(t!("chart-caption"), Field::Caption, &chart.caption),
            (self.opened.kinds.len() > 1).then(|| parts::named(t!("chart-type"), kinds)),
            parts::named(t!("chart-size"), parts::choices(sizes, chart.size, Message::SetSize)),
            parts::named(t!("chart-shape"), parts::choices(shapes, chart.shape, Message::SetShape)),
        ];
        let fields = fields.spacing(theme::space::M).padding(iced::padding::right(theme::space::M));
        let buttons = row![
            parts::action(Icon::Download, t!("save-png"), Some(Message::SavePng)),
            space().width(Fill),
            parts::primary(text(t!("chart-done")).size(size::SMALL), Some(Message::Close)),
        ];
        let form = column![parts::scrolling(fields).height(Fill), buttons.align_y(Center)];
        form.spacing(theme::space::M).width(FORM_WIDTH).into()
    }
}

fn name(kind: Kind) -> String {
    match kind {
        Kind::Bar => t!("chart-bars"),
        Kind::Line => t!("chart-line"),
        Kind::Area => t!("chart-area"),
        Kind::Scatter => t!("chart-dots"),
        Kind::Pie => t!("chart-pie"),
        Kind::Donut => t!("chart-donut"),
        Kind::Heatmap => t!("chart-heat-map"),
        // These turn into no other kind, so they are never offered.
        Kind::Bubble | Kind::Histogram | Kind::Box | Kind::Function => t!("chart"),
    }
}

fn worded(Skipped { reason, count, first_row, cell }: &Skipped) -> String {
    let why = match reason {
        Reason::Total => t!("skipped-total"),
        Reason::TooLong => t!("skipped-too-long"),
        Reason::Header => t!("skipped-header"),
        Reason::Footnote => t!("skipped-footnote"),
        Reason::OtherTable => t!("skipped-other-table"),
        Reason::Empty(column) => t!("skipped-empty", column = column.as_str()),
        Reason::NotNumber(column) => t!("skipped-not-number", column = column.as_str()),
        Reason::NotDate(column) => t!("skipped-not-date", column = column.as_str()),
        Reason::Filtered => t!("skipped-filtered"),
        Reason::NotTop => t!("skipped-not-top"),
        Reason::NotPositive => t!("skipped-not-positive"),
    };
    let said = t!("skipped-because", count = count, why = why);
    match (first_row, cell.as_str()) {
        (0, _) => said,
        (row, "") => format!("{said} {}", t!("skipped-first-row", row = row)),
        (row, cell) => format!("{said} {}", t!("skipped-first-cell", row = row, cell = cell)),
    }
}
