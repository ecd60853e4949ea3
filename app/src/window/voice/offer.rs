//! Offering to download a voice that an answer needed.

use iced::widget::{container, row, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::Home;
use waggle_core::download::Progress;
use waggle_core::speech::{self, models};
use waggle_widgets::Icon;
use waggle_widgets::theme::space;

use crate::i18n::t;
use crate::window::job::{Job, Output};
use crate::window::parts;
use crate::window::settings::speech::{Update, download};
use crate::words::Worded;

pub(super) struct Offer {
    voice: models::Voice,
    language: String,
    phase: Phase,
}

enum Phase {
    Open,
    Getting { progress: Option<Progress>, _job: Job },
    Failed(speech::Error),
}

#[derive(Debug, Clone)]
pub enum Message {
    Accept,
    Dismiss,
    Reported(Output<Update>),
}

impl Offer {
    pub(super) fn new(voice: models::Voice) -> Self {
        Self { voice, language: voice.worded(), phase: Phase::Open }
    }

    /// A voice that has arrived is used from the next sentence on.
    pub(super) fn update(slot: &mut Option<Self>, message: Message, home: &Home) -> Task<Message> {
        let Some(offer) = slot else { return Task::none() };
        match message {
            Message::Accept => {
                let (home, voice) = (home.clone(), offer.voice);
                let (job, task) = download(|report| async move { models::get_voice(&home, voice, report).await });
                offer.phase = Phase::Getting { progress: None, _job: job };
                return task.map(Message::Reported);
            }
            Message::Dismiss => *slot = None,
            Message::Reported(report) => match (report.current(), &mut offer.phase) {
                (Some(Update::Progressed(now)), Phase::Getting { progress, .. }) => *progress = Some(now),
                (Some(Update::Finished(Ok(()))), _) => *slot = None,
                (Some(Update::Finished(Err(error))), phase) => *phase = Phase::Failed(error),
                _ => {}
            },
        }
        Task::none()
    }

    pub(super) fn view(&self) -> Element<'_, Message> {
        let note = match &self.phase {
            Phase::Getting { progress, .. } => {
                let (done, total) = progress.map_or((0, 1), |progress| (progress.done, progress.total));
                return parts::progress(
                    t!("getting-voice", language = self.language.as_str()),
                    done,
                    total,
                    Message::Dismiss,
                );
            }
            Phase::Open => parts::hint(t!("lacks-voice", language = self.language.as_str())).into(),
            Phase::Failed(error) => parts::failure(error.worded()),
        };
        let offer = row![
            container(note).width(Fill),
            parts::secondary(text(t!("download")), Some(Message::Accept)),
            parts::icon_button(Icon::Close, t!("not-now"), Message::Dismiss),
        ];
        offer.spacing(space::S).align_y(Center).into()
    }
}
