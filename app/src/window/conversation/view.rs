use iced::widget::{center, column, container, opaque, progress_bar, right, row, space, stack, text};
use iced::{Center, Element, Fill, Length, padding};
use iced_aw::drop_down::{Alignment, DropDown, Offset};
use waggle_core::chat::Switch;
use waggle_widgets::theme::{self, COLUMN, size};
use waggle_widgets::{Icon, ellipsis, style, transcript};

use super::log::Resumption;
use super::{Addressed, Conversation, Message, composer, plus, reading};
use crate::i18n::t;
use crate::window::{Context, parts};
use crate::words;

impl Conversation {
    pub fn view<'a>(&'a self, context: &'a Context) -> Element<'a, Addressed> {
        let content = &self.log.content;
        let page: Element<'_, Message> = if content.is_empty() {
            center(column![parts::emblem(48.0), parts::title(t!("greeting"))].spacing(theme::space::L).align_x(Center))
                .into()
        } else {
            transcript(content, &context.display.look, reading::transcript_message).id(reading::TRANSCRIPT).into()
        };
        let find = self
            .find
            .as_ref()
            .map(|find| right(opaque(find.view(content.found()).map(Message::Find))).padding([0.0, theme::space::L]));

        let resumption = self.log.resumption();
        let note = match (&self.problem, resumption) {
            (Some(problem), _) => Some(problem.view(resumption.is_some())),
            (None, resumption) => resumption.map(resume_button),
        };
        let note = note.map(|note| container(note).center_x(Fill).padding(padding::bottom(theme::space::S)));
        let input = column![parts::slot(note), self.input(context)].max_width(COLUMN + 2.0 * theme::space::L);

        let id = self.id;
        let bottom =
            container(input).center_x(Fill).padding(padding::horizontal(theme::space::S).bottom(theme::space::L));
        Element::from(column![stack![page, parts::slot(find)], bottom]).map(move |message| Addressed(id, message))
    }

    fn input<'a>(&'a self, context: &'a Context) -> Element<'a, Message> {
        let menu =
            self.plus.as_ref().map(|plus| plus.view(&self.options, self.model(context), context).map(Message::Plus));
        let button = parts::icon_button(Icon::Plus, t!("plus-menu"), Message::TogglePlus);
        let plus = DropDown::new(button, parts::slot(menu), self.plus.is_some())
            .width(Length::Shrink)
            .alignment(Alignment::TopEnd)
            .offset(Offset::new(-parts::CONTROL, parts::CONTROL + theme::space::XS))
            .on_dismiss(Message::Plus(plus::Message::Close));

        let controls = row![
            plus,
            container(self.model_chip(context)).width(Fill),
            parts::slot(self.meter(context)),
            self.send_button()
        ];
        let field =
            column![self.composer.view().map(Message::Composer), controls.spacing(theme::space::S).align_y(Center)];
        container(field).padding(theme::space::S).style(style::container::composer).into()
    }

    fn model_chip<'a>(&self, context: &Context) -> Element<'a, Message> {
        let label = self.model(context).map_or_else(|| t!("select-model"), |model| model.to_string());
        let brain = (self.options.thinking == Some(Switch::On))
            .then(|| Icon::Brain.view().size(size::LABEL).style(style::text::accent));
        let chip = container(row![brain, ellipsis(label.clone()).size(size::SMALL)].spacing(6).align_y(Center));
        parts::with_tip(chip.max_width(340).padding([5, 10]).style(style::container::chip), label)
    }

    /// How full the context window was after the last answer.
    fn meter<'a>(&self, context: &Context) -> Option<Element<'a, Message>> {
        let used = self.log.usage.map(|usage| usage.input_tokens + usage.output_tokens)?;
        let window = self
            .model(context)
            .and_then(|model| context.catalog.capabilities(&model, &context.settings))
            .map(|can| can.context_window);
        let bar = window.map(|window| {
            progress_bar(0.0..=window as f32, used as f32).length(36).girth(4).style(style::input::progress)
        });
        let tip = window.map_or_else(
            || t!("tokens-used", used = used),
            |window| t!("tokens-used-of", used = used, window = window),
        );
        let label =
            text(t!("tokens-short", amount = words::tokens(used))).size(size::CAPTION).style(style::text::muted);
        Some(parts::with_tip(row![bar, label].spacing(6).align_y(Center), tip))
    }

    /// During an answer it is Stop, with Send beside it once there is text.
    fn send_button(&self) -> Element<'_, Message> {
        let send = (!self.composer.is_blank()).then_some(Message::Composer(composer::Message::Submit));
        let stop = self.log.is_running().then(|| {
            let square = container(space()).width(11).height(11).style(style::container::stop_sign);

            parts::with_tip(parts::square(square, Some(Message::Stop)).style(style::button::round), t!("stop"))
        });
        let send = (stop.is_none() || send.is_some()).then(|| {
            parts::with_tip(
                parts::square(Icon::ArrowUp.view().size(size::HEADING), send).style(style::button::round),
                t!("send"),
            )
        });
        row![stop, send].spacing(theme::space::XS).into()
    }
}

fn resume_button<'a>(resumption: Resumption) -> Element<'a, Message> {
    let (icon, label) = match resumption {
        Resumption::Retry => (Icon::Refresh, t!("retry")),
        Resumption::Continue => (Icon::ChevronRight, t!("continue")),
    };
    parts::secondary(
        parts::with_icon(icon.view().size(size::LABEL), text(label).size(size::SMALL)),
        Some(Message::Resume),
    )
    .into()
}
