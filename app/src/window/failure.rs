//! The small window that says why Waggle cannot start, for someone who has no terminal to read.

use iced::widget::{center, column, row, text};
use iced::{Element, Task};
use waggle_core::{Home, blocking, store};
use waggle_widgets::theme::space;
use waggle_widgets::{Icon, spinner, style};

use super::parts;
use crate::i18n::t;
use crate::words::Worded;

#[derive(Clone)]
pub(crate) struct Failure {
    home: Home,
    state: State,
}

#[derive(Clone)]
enum State {
    Failed(store::Error),
    Salvaging,
    Salvaged(store::Salvaged),
}

#[derive(Debug, Clone)]
pub(crate) enum Message {
    Salvage,
    Salvaged(Result<store::Salvaged, store::Error>),
    Quit,
}

impl Failure {
    pub(crate) fn new(home: Home, error: store::Error) -> Self {
        Self { home, state: State::Failed(error) }
    }

    pub(crate) fn update(&mut self, message: Message) -> Task<Message> {
        match message {
            Message::Salvage => {
                self.state = State::Salvaging;
                let home = self.home.clone();
                return Task::perform(blocking(move || store::salvage(&home)), Message::Salvaged);
            }
            Message::Salvaged(salvaged) => self.state = salvaged.map_or_else(State::Failed, State::Salvaged),
            Message::Quit => return iced::exit(),
        }
        Task::none()
    }

    pub(crate) fn view(&self) -> Element<'_, Message> {
        let (icon, heading, words) = match &self.state {
            State::Failed(error) => (Icon::Alert.view().style(style::text::danger), t!("cannot-start"), error.worded()),
            State::Salvaging => return center(parts::with_icon(spinner(), parts::body(t!("salvaging")))).into(),
            State::Salvaged(salvaged) => {
                (Icon::Check.view().style(style::text::success), t!("start-again"), salvaged.worded())
            }
        };
        let salvage = matches!(self.state, State::Failed(store::Error::Damaged { .. }))
            .then(|| parts::primary(text(t!("salvage")), Some(Message::Salvage)));
        let buttons = row![salvage, parts::secondary(text(t!("quit")), Some(Message::Quit))].spacing(space::S);
        let content = column![parts::with_icon(icon, parts::heading(heading)), parts::body(words), buttons];
        center(parts::scrolling(content.spacing(space::L).padding(space::XXL))).into()
    }
}
