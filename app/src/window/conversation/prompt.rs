//! The card at the end of the conversation while the response waits for the user.

use std::collections::BTreeSet;
use std::time::Duration;

use iced::widget::{self, Column, Row, column, container, operation, row, space, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::Settings;
use waggle_core::chat::Id;
use waggle_core::engine::Command;
use waggle_core::tool::prompt::{Choice, Confirmation, Prompt, Question, Reply};
use waggle_widgets::access;
use waggle_widgets::access::Role;
use waggle_widgets::focus::Standing;
use waggle_widgets::keys::Press;
use waggle_widgets::theme::{self, size};
use waggle_widgets::{Icon, font, style};

use super::{Action, Conversation, focus};
use crate::i18n::t;
use crate::window::{Context, parts};
use crate::words;
use waggle_core::grading;
use waggle_markup::markdown;
use waggle_widgets::focus::Button;

const FIELD: widget::Id = widget::Id::new("own-answer");

/// For the desktop to show a frame.
const CLEARING: Duration = Duration::from_millis(400);

pub(crate) struct Card {
    /// `None` if no turn waits for it any more, as after a restart.
    id: Option<Id<Prompt>>,
    prompt: Prompt,
    page: usize,
    answers: Vec<Answer>,
}

#[derive(Default, Clone)]
struct Answer {
    picked: BTreeSet<usize>,
    own: String,
}

#[derive(Debug, Clone)]
pub enum Message {
    Pick(usize),
    OwnChanged(String),
    Back,
    Next,
    Allow,
    Always,
    Decline,
    /// Picks the option that the words mean, or else takes them as they are, and goes on.
    Said(String),
    /// The card that allowed a screenshot has left the screen.
    Cleared(Id<Prompt>, Reply),
}

impl Conversation {
    pub(super) fn update_card(&mut self, message: Message, context: &Context) -> Action {
        if let Message::Cleared(id, reply) = message {
            context.engine.send(Command::Reply(self.id, id, reply));
            return Action::None;
        }
        let Some(card) = &mut self.card else { return Action::None };
        let page = card.page;
        let Some(reply) = card.update(&message) else {
            // Whoever ticks several options keeps their place among them.
            let is_ticking = matches!(message, Message::Pick(_)) && card.question().is_some_and(|it| it.multiple);
            let focus = if is_ticking { Task::none() } else { card.focus() };
            if card.page != page {
                self.read_question(context);
            }
            return Action::Run(focus);
        };
        let Some(id) = card.id else {
            // The card stays until the answers are stored.
            return self.begin(Command::ReplyLater(self.id, reply), context);
        };
        let (is_capture, is_question) =
            (card.prompt == Prompt::Confirm(Confirmation::Screenshot), card.question().is_some());
        self.card = None;
        if is_capture && reply != Reply::Decline {
            return allow_capture(id, reply, context);
        }
        context.engine.send(Command::Reply(self.id, id, reply));
        if is_question {
            self.go_on_speaking(context);
        }
        Action::Run(focus())
    }
}

/// The reply goes through the UI thread, so however slow that is, it has drawn the window without the card by then.
fn allow_capture(id: Id<Prompt>, reply: Reply, context: &Context) -> Action {
    let mut settings = Box::new(Settings::clone(&context.settings));
    settings.tools.can_capture |= reply == Reply::Always;
    let cleared = Task::perform(async { tokio::time::sleep(CLEARING).await }, move |()| Message::Cleared(id, reply));
    let task = Task::batch([focus(), cleared.map(super::Message::Card)]);
    if *settings == *context.settings { Action::Run(task) } else { Action::Configure(settings, task) }
}

impl Card {
    pub(crate) fn new(id: Option<Id<Prompt>>, prompt: Prompt) -> Self {
        let pages = if let Prompt::Questions(questions) = &prompt { questions.len() } else { 0 };
        Self { id, prompt, page: 0, answers: vec![Answer::default(); pages] }
    }

    /// A confirmation takes no focus, so that nothing typed can allow it.
    pub(crate) fn focus<T>(&self) -> Task<T> {
        if self.answers.is_empty() { Task::none() } else { operation::focus(FIELD) }
    }

    pub(crate) fn is_left_open(&self) -> bool {
        self.id.is_none()
    }

    /// `None` for a confirmation.
    pub(crate) fn question(&self) -> Option<&Question> {
        if let Prompt::Questions(questions) = &self.prompt { questions.get(self.page) } else { None }
    }

    /// Alt and a digit stand for an option or a button.
    pub(crate) fn key(&self, press: Press<'_>) -> Option<Message> {
        let index = press.alt_digit()?;
        match &self.prompt {
            Prompt::Questions(questions) => {
                (index < questions[self.page].options.len()).then_some(Message::Pick(index))
            }
            Prompt::Confirm(confirmation) if index == 2 => can_be_for_good(confirmation).then_some(Message::Always),
            Prompt::Confirm(_) => [Message::Allow, Message::Decline].into_iter().nth(index),
        }
    }

    fn update(&mut self, message: &Message) -> Option<Reply> {
        let Prompt::Questions(questions) = &self.prompt else {
            return Some(match message {
                Message::Allow => Reply::Allow,
                Message::Always => Reply::Always,
                _ => Reply::Decline,
            });
        };
        let (is_multiple, answer) = (questions[self.page].multiple, &mut self.answers[self.page]);
        match message {
            Message::Pick(index) if is_multiple => answer.picked = &answer.picked ^ &BTreeSet::from([*index]),
            Message::Pick(index) => *answer = Answer { picked: [*index].into(), own: String::new() },
            Message::OwnChanged(own) => {
                answer.own.clone_from(own);
                answer.picked.retain(|_| is_multiple);
            }
            Message::Said(words) => {
                let labels: Vec<_> = questions[self.page].options.iter().map(|choice| choice.label.clone()).collect();
                *answer = match grading::choice(words, &labels) {
                    Some(index) => Answer { picked: [index].into(), own: String::new() },
                    None => Answer { picked: BTreeSet::new(), own: words.clone() },
                };
                return self.update(&Message::Next);
            }
            Message::Back => self.page = self.page.saturating_sub(1),
            Message::Next if answer.is_empty() => {}
            Message::Next if self.page + 1 < questions.len() => self.page += 1,
            Message::Next => {
                let answers = questions.iter().zip(&self.answers).map(|(question, answer)| answer.words(question));
                return Some(Reply::Answers(answers.collect()));
            }
            Message::Allow | Message::Always | Message::Decline | Message::Cleared(..) => {}
        }
        None
    }

    pub(crate) fn view(&self, tallest: f32) -> Element<'_, Message> {
        match &self.prompt {
            Prompt::Questions(questions) => self.ask(&questions[self.page], tallest),
            Prompt::Confirm(confirmation) => confirm(confirmation, tallest),
        }
    }

    fn ask<'a>(&'a self, question: &'a Question, tallest: f32) -> Element<'a, Message> {
        let (answer, pages) = (&self.answers[self.page], self.answers.len());
        let choices = question.options.iter().enumerate();
        let options =
            choices.map(|(index, choice)| option(choice, question.multiple, answer.picked.contains(&index), index));
        let count = (pages > 1).then(|| parts::hint(t!("question-count", current = (self.page + 1), total = pages)));
        let words = markdown::plain(&question.question);
        let (first_line, rest) = words.split_once('\n').unwrap_or((&words, ""));
        let heading = column![
            count,
            parts::heading(first_line.to_owned()),
            (!rest.is_empty()).then(|| parts::body(rest.to_owned())),
            question.multiple.then(|| parts::hint(t!("pick-several")))
        ];

        let next = (!answer.is_empty()).then_some(Message::Next);
        let buttons = row![
            parts::field(&t!("own-answer"), &answer.own, Message::OwnChanged).id(FIELD).on_submit(Message::Next),
            parts::slot((self.page > 0).then(|| parts::secondary(text(t!("back")), Some(Message::Back)))),
            parts::primary(text(if self.page + 1 < pages { t!("next") } else { t!("continue") }), next),
        ];
        let picked = Answer { picked: answer.picked.clone(), own: String::new() }.words(question);
        let chosen = (!picked.is_empty()).then(|| t!("said-chosen", options = picked.join(", ")));
        parts::aside(
            chosen,
            frame_as(Role::Form, column![heading.spacing(2), column(options).spacing(6)], buttons, tallest),
        )
    }
}

impl Answer {
    fn is_empty(&self) -> bool {
        self.picked.is_empty() && self.own.trim().is_empty()
    }

    fn words(&self, question: &Question) -> Vec<String> {
        let picked =
            self.picked.iter().filter_map(|index| question.options.get(*index)).map(|choice| choice.label.clone());
        picked.chain(Some(self.own.trim().to_owned()).filter(|own| !own.is_empty())).collect()
    }
}

/// The buttons stay in view while a long body scrolls.
pub(crate) fn frame<'a, T: 'a>(body: Column<'a, T>, buttons: Row<'a, T>, tallest: f32) -> Element<'a, T> {
    frame_as(Role::Log, body, buttons, tallest)
}

fn frame_as<'a, T: 'a>(role: Role, body: Column<'a, T>, buttons: Row<'a, T>, tallest: f32) -> Element<'a, T> {
    let body = parts::scrolling(body.spacing(theme::space::M).padding([0.0, theme::space::L]).width(Fill));
    let buttons = container(buttons.spacing(theme::space::S)).padding([0.0, theme::space::L]);
    let content = column![container(body).max_height(tallest), buttons].spacing(theme::space::M);
    parts::news(role, container(content).padding([theme::space::L, 0.0]).style(style::container::attention))
}

pub(crate) fn title<'a, T: 'a>(icon: Icon, question: String) -> Row<'a, T> {
    parts::with_icon(icon.view().style(style::text::accent), parts::heading(question))
}

fn option(choice: &Choice, is_multiple: bool, is_picked: bool, index: usize) -> Element<'_, Message> {
    let mark = match (is_multiple, is_picked) {
        (true, true) => Icon::Checked.view().style(style::text::accent),
        (true, false) => Icon::Unchecked.view().style(style::text::muted),
        (false, true) => Icon::CircleDot.view().style(style::text::accent),
        (false, false) => Icon::Circle.view().style(style::text::muted),
    };
    let words = column![
        parts::body(markdown::plain(&choice.label)),
        (!choice.explanation.is_empty()).then(|| parts::hint(markdown::plain(&choice.explanation)))
    ]
    .width(Fill);
    let badge = choice
        .recommended
        .then(|| text(t!("recommended")).size(size::CAPTION).font(font::MEDIUM).style(style::text::accent));
    let key = (index < 9).then(|| parts::hint(crate::words::alt(&(index + 1).to_string())).size(size::CAPTION));
    Button::new(row![mark, words, badge, key].spacing(theme::space::M).align_y(Center), Some(Message::Pick(index)))
        .padding([6.0, theme::space::M])
        .style(style::button::choice(is_picked))
        .standing(if is_multiple { Standing::Tick(is_picked) } else { Standing::Choice(is_picked) })
        .into()
}

fn confirm<'a>(confirmation: &Confirmation, tallest: f32) -> Element<'a, Message> {
    let (question, details) = words::confirmation(confirmation);
    let (icon, allow) = match confirmation {
        Confirmation::Delete { .. } => (Icon::Trash, t!("delete")),
        Confirmation::Remote { .. } => (Icon::Blocks, t!("allow-once")),
        _ => (Icon::Shield, t!("allow")),
    };
    let always =
        can_be_for_good(confirmation).then(|| parts::secondary(text(t!("always-allow")), Some(Message::Always)));
    let buttons = row![
        space::horizontal(),
        always,
        parts::primary(text(allow), Some(Message::Allow)),
        parts::secondary(text(t!("reject")), Some(Message::Decline))
    ];
    let keys = access::described(space(), || access::Node::new(Role::Label, t!("confirm-keys", alt = words::alt(""))));
    frame(column![title(icon, question)].extend(details.into_iter().map(parts::verbatim)), buttons.push(keys), tallest)
}

fn can_be_for_good(confirmation: &Confirmation) -> bool {
    matches!(confirmation, Confirmation::Screenshot | Confirmation::Remote { .. })
}
