//! Editing a card. It keeps its reviews.

use iced::widget::{self, column, container, operation, row, space, text};
use iced::{Center, Element, Task};
use waggle_core::chat::learning::{Card, Key};
use waggle_widgets::access;
use waggle_widgets::editor::{self, Draft};
use waggle_widgets::focus::Standing;
use waggle_widgets::{Icon, style, theme};

use crate::i18n::t;
use crate::window::parts;

const ANSWER: widget::Id = widget::Id::new("card-answer");

pub(crate) fn focus<T>() -> Task<T> {
    operation::focus(ANSWER)
}

pub(crate) struct Form {
    card: Card,
    question: Draft,
    solution: Draft,
    is_refused: bool,
}

#[derive(Debug, Clone)]
pub enum Message {
    Question(editor::Action),
    Solution(editor::Action),
    Answer(String),
    Option(usize, String),
    MarkRight(usize),
    Save,
    Cancel,
}

impl Form {
    pub(crate) fn new(card: Card) -> Self {
        Self {
            question: Draft::new(&card.exercise.question),
            solution: Draft::new(&card.exercise.solution),
            card,
            is_refused: false,
        }
    }

    pub(crate) fn is_about(&self, card: &Card) -> bool {
        self.card.id == card.id
    }

    /// Returns the card once it is to be saved.
    pub(crate) fn update(&mut self, message: Message) -> Option<Card> {
        let exercise = &mut self.card.exercise;
        match (message, &mut exercise.key) {
            (Message::Question(action), _) => self.question.perform(action),
            (Message::Solution(action), _) => self.solution.perform(action),
            (Message::Answer(typed), Key::Maths { answer, .. } | Key::Text(answer)) => *answer = typed,
            (Message::Option(index, typed), Key::Choice { options, .. }) => *options.get_mut(index)? = typed,
            (Message::MarkRight(index), Key::Choice { right, .. }) => *right = index,
            (Message::Save, key) => {
                (exercise.question, exercise.solution) = (self.question.text(), self.solution.text());
                self.is_refused = self.question.is_blank()
                    || match key {
                        Key::Choice { options, .. } => options.iter().any(|option| option.trim().is_empty()),
                        Key::Maths { answer, .. } | Key::Text(answer) => answer.trim().is_empty(),
                    };
                return (!self.is_refused).then(|| self.card.clone());
            }
            (Message::Answer(_) | Message::Option(..) | Message::MarkRight(_) | Message::Cancel, _) => {}
        }
        None
    }

    pub(crate) fn view(&self) -> Element<'_, Message> {
        let answer: Element<'_, Message> = match &self.card.exercise.key {
            Key::Maths { answer, .. } | Key::Text(answer) => {
                parts::field("", answer, Message::Answer).id(ANSWER).on_submit(Message::Save).into()
            }
            Key::Choice { options, right } => column(options.iter().enumerate().map(|(index, option)| {
                let mark = if index == *right {
                    Icon::CircleDot.view().style(style::text::accent)
                } else {
                    Icon::Circle.view()
                };
                let field = parts::field("", option, move |typed| Message::Option(index, typed));
                let mark = access::hint(
                    parts::square(mark, Some(Message::MarkRight(index))).standing(Standing::Choice(index == *right)),
                    option.clone(),
                );
                row![mark, field].spacing(theme::space::XS).align_y(Center).into()
            }))
            .spacing(theme::space::XS)
            .into(),
        };
        let buttons = row![
            space::horizontal(),
            parts::secondary(text(t!("cancel")), Some(Message::Cancel)),
            parts::primary(text(t!("save")), Some(Message::Save))
        ];
        let form = column![
            parts::named(t!("question"), parts::area(&self.question, String::new(), 72.0, Message::Question)),
            parts::named(t!("right-answer"), answer).push(parts::hint(t!("regrade-hint"))),
            parts::named(t!("solution"), parts::area(&self.solution, String::new(), 92.0, Message::Solution)),
            self.is_refused.then(|| parts::failure(t!("error-card"))),
            buttons.spacing(theme::space::S),
        ];
        container(form.spacing(theme::space::M)).padding(theme::space::L).style(style::container::attention).into()
    }
}
