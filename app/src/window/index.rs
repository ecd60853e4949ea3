//! What the window knows of the indexing in the background.

use iced::widget::{column, container, row, text};
use iced::{Center, Element, Fill};
use waggle_core::chat::ProjectName;
use waggle_core::engine::IndexEvent;
use waggle_core::knowledge::Survey;
use waggle_widgets::theme::space;

use super::{memory, parts};
use crate::i18n::t;
use crate::words::{self, Worded};

#[derive(Default)]
pub(crate) struct Index {
    last: Option<IndexEvent>,
    surveys: Vec<(ProjectName, Survey)>,
}

impl Index {
    pub(crate) fn update(&mut self, event: IndexEvent) {
        match event {
            IndexEvent::Surveyed(surveys) => self.surveys = surveys,
            // It may have nothing to do, which it will find out only later.
            IndexEvent::Paused if !matches!(self.last, Some(IndexEvent::Working(_))) => {}
            IndexEvent::Paused | IndexEvent::Ended(_) if matches!(self.last, Some(IndexEvent::Working(_))) => {
                memory::give_back_soon();
                self.last = Some(event);
            }
            event => self.last = Some(event),
        }
    }

    pub(crate) fn survey(&self, project: &ProjectName) -> Option<&Survey> {
        self.surveys.iter().find(|(name, _)| name == project).map(|(_, survey)| survey)
    }

    /// `None` while all is up to date.
    pub(crate) fn view<'a, Message: Clone + 'a>(&self, on_retry: Message) -> Option<Element<'a, Message>> {
        let (label, done, total) = match self.last.as_ref()? {
            IndexEvent::Downloading(progress) => {
                let (done, total) = (words::bytes(progress.done), words::bytes(progress.total));
                let (name, stage) = (t!("search-by-meaning"), progress.stage.worded());
                (
                    t!("download-progress", name = name, stage = stage, done = done, total = total),
                    progress.done,
                    progress.total,
                )
            }
            IndexEvent::Working(progress) => (progress.worded(), progress.done as u64, progress.total as u64),
            IndexEvent::Paused => return Some(parts::hint(t!("index-paused")).into()),
            IndexEvent::Ended(Err(error)) => {
                let retry = parts::secondary(text(t!("retry")), Some(on_retry));
                return Some(
                    row![container(parts::failure(error.worded())).width(Fill), retry]
                        .spacing(space::S)
                        .align_y(Center)
                        .into(),
                );
            }
            IndexEvent::Ended(Ok(())) | IndexEvent::Surveyed(_) => return None,
        };
        Some(
            column![parts::hint(label), parts::gauge(done as f32 / total.max(1) as f32, Fill)]
                .spacing(space::XS)
                .into(),
        )
    }
}
