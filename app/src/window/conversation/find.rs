//! The bar for finding words in the open chat.

use iced::keyboard::key::Named;
use iced::widget::{self, container, operation, row, text};
use iced::{Center, Element, Task};
use waggle_widgets::access::Role;
use waggle_widgets::keys::Press;
use waggle_widgets::theme::{size, space};
use waggle_widgets::transcript::Direction;
use waggle_widgets::{Icon, style};

use super::{Action, Conversation, reading};
use crate::i18n::t;
use crate::window::parts;

const FIELD: widget::Id = widget::Id::new("find");

#[derive(Default)]
pub(crate) struct Find {
    query: String,
}

#[derive(Debug, Clone)]
pub enum Message {
    Search(String),
    Step(Direction),
    Close,
}

impl Conversation {
    pub(super) fn update_find(&mut self, message: Message) -> Action {
        let content = &mut self.log.content;
        let task = match message {
            Message::Search(query) => content.find(&self.find.insert(Find { query }).query),
            Message::Step(direction) => {
                content.find_next(direction);
                Task::none()
            }
            Message::Close => {
                self.find = None;
                Task::batch([content.find(""), super::focus()])
            }
        };
        Action::Run(task.map(reading::main_action))
    }

    /// For when the chat's earlier part has come, which the search has not seen.
    pub(super) fn find_anew(&mut self) -> Task<super::Message> {
        self.find.as_ref().map_or_else(Task::none, |find| self.log.content.find(&find.query).map(reading::main_action))
    }

    pub(super) fn find_again(&mut self) -> Task<super::Message> {
        let Some(find) = &self.find else { return Task::none() };
        self.log.content.find_again(&find.query).map(reading::main_action)
    }
}

impl Find {
    pub(crate) fn focus<T: Send + 'static>(&self) -> Task<T> {
        Task::batch([operation::focus(FIELD), operation::select_all(FIELD)])
    }

    /// A chat is read from its end, so the next match is the one above.
    pub(crate) fn key(&self, press: Press<'_>) -> Option<Message> {
        let direction = if press.modifiers.shift() { Direction::Down } else { Direction::Up };
        (press.named == Some(Named::F3)).then_some(Message::Step(direction))
    }

    pub(crate) fn view(&self, (current, total): (usize, usize)) -> Element<'_, Message> {
        let field = waggle_widgets::field::field(&t!("find"), &self.query, Message::Search)
            .id(FIELD)
            .on_submit(Message::Step(Direction::Up));
        let count = match total {
            0 if self.query.is_empty() => String::new(),
            0 => t!("no-matches"),
            _ => t!("find-count", current = current, total = total),
        };
        let step = |icon: Icon, direction| parts::square(icon.view(), (total > 0).then_some(Message::Step(direction)));
        let bar = row![
            field.style(style::input::bare_field).padding([0.0, space::S]),
            container(parts::news(Role::Log, text(count).size(size::SMALL).style(style::text::muted)))
                .padding([0.0, space::S]),
            step(Icon::ChevronUp, Direction::Up),
            step(Icon::ChevronDown, Direction::Down),
            parts::square(Icon::Close.view(), Some(Message::Close)),
        ];
        container(bar.align_y(Center)).width(380).padding(space::XS).style(style::container::card).into()
    }
}
