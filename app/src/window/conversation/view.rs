use iced::widget::{bottom, center, column, container, opaque, progress_bar, right, row, space, stack, text};
use iced::{Center, Element, Fill, Length, Size, padding};
use iced_aw::drop_down::{Alignment, DropDown, Offset};
use waggle_core::chat::{Id, Switch};
use waggle_core::engine::Revision;
use waggle_core::speech::Mode;
use waggle_widgets::embed::{Control, Key};
use waggle_widgets::theme::{self, COLUMN, size};
use waggle_widgets::{Icon, ellipsis, style, transcript};

use super::log::Resumption;
use super::reading::{self, Pane};
use super::{Addressed, Conversation, Message, composer, plus, prompt, regenerating, revising};
use crate::i18n::t;
use crate::window::{Context, parts};
use crate::words;
use waggle_core::chat::Confinement;

const LOW_WINDOW: f32 = 560.0;

impl Conversation {
    pub(crate) fn view<'a>(&'a self, context: &'a Context, room: Size) -> Element<'a, Addressed> {
        let content = &self.log.content;
        let page: Element<'_, Message> = if content.is_empty() && !self.is_step() {
            center(column![parts::emblem(48.0), parts::title(t!("greeting"))].spacing(theme::space::L).align_x(Center))
                .into()
        } else {
            transcript(content, &context.display.look, reading::main_action)
                .id(Pane::Main.id())
                .controls(|key| self.controls(key, context))
                .tail(self.question().map(|card| card.view(self.tallest(room.height) - 48.0).map(Message::Card)))
                .into()
        };
        let in_column = |content: Element<'a, Message>| {
            container(container(content).width(Fill).max_width(COLUMN + 2.0 * theme::space::L))
                .center_x(Fill)
                .padding([0.0, theme::space::S])
        };
        let find = self.find.as_ref().map(|find| {
            right(find.view(content.found()).map(Message::Find))
                .padding(padding::horizontal(theme::space::L).bottom(theme::space::XS))
        });
        let suggestions = self.mention.view().map(|list| {
            bottom(in_column(opaque(list.map(Message::Mention)))).padding(padding::bottom(theme::space::XS))
        });
        let note = self.note(room.height, context);
        let note = note.map(|note| container(note).center_x(Fill).padding(padding::bottom(theme::space::S)));
        let input = column![parts::slot(note), (!self.hides_input(room.height)).then(|| self.input(context))];
        let input = in_column(input.padding(padding::bottom(theme::space::L)).into());
        self.addressed(column![parts::slot(find), stack![page, parts::slot(suggestions)], input].into())
    }

    pub(crate) fn panel<'a>(&'a self, context: &'a Context, room: Size) -> Option<Element<'a, Addressed>> {
        self.panel.is_open.then(|| {
            let preview = transcript(&self.panel.content, &context.display.look, reading::preview_action)
                .id(Pane::Preview.id())
                .aside()
                .controls(|key| self.controls(key, context));
            let plan = (!self.is_step()).then(|| self.plan_view(context).map(Message::Plan));
            let width = self.panel.width(context.settings.appearance.panel_width, room.width);
            self.addressed(self.panel.view(
                plan,
                self.log.tasks(),
                preview.into(),
                Message::Panel,
                Size { width, ..room },
            ))
        })
    }

    /// Lies over the whole window.
    pub(crate) fn enlarged(&self) -> Option<Element<'_, Addressed>> {
        self.figures.view().map(|picture| self.addressed(picture.map(Message::Figures)))
    }

    fn addressed<'a>(&self, content: Element<'a, Message>) -> Element<'a, Addressed> {
        let id = self.id;
        content.map(move |message| Addressed(id, message))
    }

    fn controls(&self, key: Key, context: &Context) -> Vec<Control<Message>> {
        match key {
            Key::Note(entry) if let Some(control) = self.overrule_control(Id::from_bits(entry), context) => {
                vec![control.map(Message::Tutoring)]
            }
            Key::Figure(figure) => {
                self.figures.controls(figure).into_iter().map(|control| control.map(Message::Figures)).collect()
            }
            _ => {
                let mark = self.log.is_folded(key).then(|| Control::label(t!("is-compressed")));
                let controls = self.revising_controls(key).into_iter().map(|control| control.map(Message::Revising));
                let read_aloud =
                    (matches!(key, Key::Answer(_)) && !self.is_step()).then(|| self.read_aloud_control(key, context));
                self.regenerating_controls(key).into_iter().chain(controls).chain(mark).chain(read_aloud).collect()
            }
        }
    }

    fn regenerating_controls(&self, key: Key) -> Vec<Control<Message>> {
        // A run has taken what a step said.
        let (Key::Answer(entry), false) = (key, self.is_step()) else { return Vec::new() };
        let control = |icon, name, message: fn(_) -> _| {
            let message = Message::Regenerating(message(Id::from_bits(entry)));
            Control::bare(icon, name, (!self.log.is_running()).then_some(message))
        };
        vec![
            control(Icon::Refresh, t!("said-regenerate"), regenerating::Message::Begin),
            control(Icon::Cpu, t!("regenerate-with"), regenerating::Message::PickModel),
        ]
    }

    /// A confirmation is not one: it stays in sight wherever the transcript is scrolled to.
    fn question(&self) -> Option<&prompt::Card> {
        self.card.as_ref().filter(|card| card.question().is_some())
    }

    /// For the body of a card, in a window of this height.
    fn tallest(&self, height: f32) -> f32 {
        (height - if self.hides_input(height) { 170.0 } else { 320.0 }).max(64.0)
    }

    /// In a low window a question needs the room.
    fn hides_input(&self, height: f32) -> bool {
        self.is_step() || (height < LOW_WINDOW && (self.card.is_some() || self.offer.is_some()))
    }

    /// The one thing that most needs the user, between the transcript and the input field.
    fn note<'a>(&'a self, height: f32, context: &'a Context) -> Option<Element<'a, Message>> {
        let button = |icon, label, message| Element::from(parts::action(icon, label, Some(message)));
        let resumption = self.log.resumption().filter(|_| !self.is_step());
        let tallest = self.tallest(height);
        Some(match (&self.card, &self.offer, &self.problem) {
            (Some(card), ..) if card.question().is_none() => card.view(tallest).map(Message::Card),
            (_, Some(offer), _) => offer.view(tallest)?.map(Message::Revising),
            _ if let Some(models) = self.regenerating_view(context, tallest) => models.map(Message::Regenerating),
            (.., Some(problem)) => problem.view(resumption, tallest.min(132.0)),
            _ if self.card.is_some() || self.is_step() => return None,
            _ if let Some(offer) = self.folder_rules.view(&context.settings, tallest) => {
                offer.map(Message::FolderRules)
            }
            _ if self.log.is_running() => return None,
            _ if !self.options.offered_rules.is_empty() => self.offered_rules(tallest),
            _ if let Some(version) = self.log.set_aside() => {
                let restore = revising::Message::Revise(Revision::ShowVersion(version));
                button(Icon::ArrowDown, t!("restore-later"), Message::Revising(restore))
            }
            _ if resumption.is_none() => self.tutoring_note(context)?.map(Message::Tutoring),
            _ if resumption == Some(Resumption::GoOn) => {
                let go_on = button(Icon::ChevronRight, t!("continue"), Message::GoOn);
                let lesson = self.tutoring_note(context).map(|note| note.map(Message::Tutoring));
                column![go_on, lesson].spacing(theme::space::S).align_x(Center).into()
            }
            _ if resumption == Some(Resumption::Retry) => button(Icon::Refresh, t!("retry"), Message::Resume),
            _ => button(Icon::ChevronRight, t!("continue"), Message::Resume),
        })
    }

    fn offered_rules(&self, tallest: f32) -> Element<'_, Message> {
        let title = prompt::title(Icon::Shield, t!("offered-rules"));
        let buttons = row![
            space::horizontal(),
            parts::secondary(text(t!("use-rules")), Some(Message::UseOfferedRules)),
            parts::secondary(text(t!("discard-rules")), Some(Message::DiscardOfferedRules))
        ];
        prompt::frame(column![title, parts::verbatim(&self.options.offered_rules)], buttons, tallest)
    }

    fn input<'a>(&'a self, context: &'a Context) -> Element<'a, Message> {
        let about = || plus::About {
            options: &self.options,
            model: self.model(context),
            can: self.capabilities(context),
            skills: &self.skills,
            context,
        };
        let menu = self.plus.as_ref().map(|plus| plus.view(&about()).map(Message::Plus));
        let button = parts::icon_button(Icon::Plus, t!("plus-menu"), Message::TogglePlus);
        let plus = DropDown::new(button, parts::slot(menu), self.plus.is_some())
            .width(Length::Shrink)
            .alignment(Alignment::TopEnd)
            .offset(Offset::new(-parts::CONTROL, parts::CONTROL + theme::space::XS))
            .on_dismiss(Message::Plus(plus::Message::Close));

        let voice_button = |mode| context.voice.button(mode).map(Message::Voice);
        let controls = row![
            row![plus, voice_button(Mode::Dictation), voice_button(Mode::Conversation)].spacing(2),
            container(self.model_chip(context)).width(Fill),
            parts::slot(self.sandbox_warning(context)),
            parts::slot(self.meter(context)),
            self.send_button(context)
        ];
        let placeholder = if self.open_exercise().is_some() { t!("answer-or-ask") } else { t!("message-placeholder") };
        let no_vision = || container(parts::failure(t!("error-no-vision"))).padding(theme::space::XS);
        let field = column![
            parts::slot(context.voice.view(self.needs_click()).map(|bar| bar.map(Message::Voice))),
            parts::slot(self.queue.view(self.log.is_running()).map(|queue| queue.map(Message::Queue))),
            parts::slot(self.tray.view().map(|chips| chips.map(Message::Tray))),
            parts::slot(self.lacks_vision(context).then(no_vision)),
            self.composer.view(placeholder).map(Message::Composer),
            controls.spacing(theme::space::S).align_y(Center),
        ];
        container(field).padding(theme::space::S).style(style::container::composer).into()
    }

    fn model_chip<'a>(&self, context: &Context) -> Element<'a, Message> {
        let label = self.model(context).map_or_else(|| t!("select-model"), |model| model.to_string());
        let brain = (self.options.thinking == Some(Switch::On)
            && self.capabilities(context).is_none_or(|can| can.thinking))
        .then(|| Icon::Brain.view().size(size::LABEL).style(style::text::accent));
        let chip = container(row![brain, ellipsis(label.clone()).size(size::SMALL)].spacing(6).align_y(Center));
        parts::with_tip(chip.max_width(340).padding([5, 10]).style(style::container::chip), label)
    }

    fn sandbox_warning<'a>(&self, context: &Context) -> Option<Element<'a, Message>> {
        let is_off = self.options.sandbox.unwrap_or(context.settings.tools.sandbox) == Confinement::FullAccess;
        (is_off && self.options.has_file_tools())
            .then(|| parts::with_tip(Icon::ShieldOff.view().style(style::text::danger), t!("full-access-warning")))
    }

    /// How full the context window was after the last answer.
    fn meter<'a>(&self, context: &Context) -> Option<Element<'a, Message>> {
        let used = self.log.usage().map(|usage| usage.input_tokens + usage.output_tokens)?;
        let window = self.capabilities(context).map(|can| can.context_window);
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
    fn send_button(&self, context: &Context) -> Element<'_, Message> {
        let send = (self.can_send() || context.voice.mode() == Some(Mode::Dictation))
            .then_some(Message::Composer(composer::Message::Submit));
        let stop = (self.log.is_running() || self.card.is_some()).then(|| {
            let square = container(space()).width(11).height(11).style(style::container::stop_sign);

            parts::with_tip(parts::square(square, Some(Message::Stop)).style(style::button::round), t!("stop"))
        });
        let send = (stop.is_none() || send.is_some()).then(|| {
            let arrow = Icon::ArrowUp.view().size(size::HEADING);
            let tip = if self.log.is_running() { t!("send-or-queue", keys = words::queue_keys()) } else { t!("send") };
            parts::with_tip(parts::square(arrow, send).style(style::button::round), tip)
        });
        row![stop, send].spacing(theme::space::XS).into()
    }
}
