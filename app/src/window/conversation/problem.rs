//! The closable note above the input field.

use iced::widget::{container, row, text};
use iced::{Center, Element, Fill};
use waggle_core::engine::Error;
use waggle_core::provider::{Cause, Failure};
use waggle_core::{llama, store};
use waggle_widgets::theme::{size, space};
use waggle_widgets::{Icon, style};

use super::Message;
use super::log::Resumption;
use crate::i18n::t;
use crate::window::parts;
use crate::words::Worded;

pub(crate) struct Problem {
    text: String,
    remedy: Option<Remedy>,
}

/// What is offered beside trying again.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Remedy {
    ChooseModel,
    OpenSettings,
    InstallServer,
    /// For another process to finish.
    Wait,
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        use Cause::{BadAddress, ContextOverflow, NotAnApi, Redirected, Unauthorized, UnknownModel, Unreachable};

        let remedy = match &error {
            Error::NoModel | Error::UnknownProvider(_) | Error::Llama(llama::Error::UnknownModel(_)) => {
                Some(Remedy::ChooseModel)
            }
            Error::Provider(Failure { cause: UnknownModel, .. }) => Some(Remedy::ChooseModel),
            Error::Provider(Failure {
                cause: BadAddress { .. } | Unreachable { .. } | Redirected { .. } | NotAnApi { .. },
                ..
            })
            | Error::Provider(Failure { cause: Unauthorized | ContextOverflow { .. }, .. })
            | Error::MissingKey { .. } => Some(Remedy::OpenSettings),
            Error::Llama(llama::Error::NotInstalled) => Some(Remedy::InstallServer),
            Error::Store(store::Error::Busy) => Some(Remedy::Wait),
            _ => None,
        };
        Self { text: error.worded(), remedy }
    }
}

impl Problem {
    pub(crate) fn plain(text: String) -> Self {
        Self { text, remedy: None }
    }

    pub(crate) fn waits_for_other(&self) -> bool {
        self.remedy == Some(Remedy::Wait)
    }

    pub(crate) fn wants_model(&self) -> bool {
        self.remedy == Some(Remedy::ChooseModel)
    }

    pub(crate) fn view(&self, resumption: Option<Resumption>, tallest: f32) -> Element<'_, Message> {
        let button = |label: String, message| parts::secondary(text(label).size(size::SMALL), Some(message));
        let remedy = self.remedy.and_then(|remedy| match remedy {
            Remedy::ChooseModel => Some(button(t!("choose-model"), Message::ChooseModel)),
            Remedy::OpenSettings => Some(button(t!("settings"), Message::OpenSettings)),
            Remedy::InstallServer => Some(button(t!("download-server"), Message::InstallServer)),
            Remedy::Wait => None,
        });
        let words = parts::scrolling(container(parts::failure(&self.text)).padding(space::S));
        let note = row![
            container(words.width(Fill)).width(Fill).max_height(tallest),
            remedy,
            resumption.filter(|it| *it == Resumption::GoOn).map(|_| button(t!("continue"), Message::GoOn)),
            resumption.map(|_| button(t!("retry"), Message::Resume)),
            parts::square(Icon::Close.view(), Some(Message::DismissProblem)),
        ];
        container(note.spacing(6).align_y(Center)).padding(space::XS).style(style::container::error).into()
    }
}
