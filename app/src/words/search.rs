//! Projects, their documents, and indexing.

use waggle_core::chat::source::Spot;
use waggle_core::indexing::{self, Progress, Stage};
use waggle_core::knowledge::{self, MOST_FILES, Skipped, Survey};
use waggle_core::{meaning, project, settings};

use super::Worded;
use super::errors::file;
use crate::i18n::t;

pub(crate) fn spot(spot: Spot) -> Option<String> {
    match spot {
        Spot::Page(number) => Some(t!("spot-page", number = number.to_string())),
        Spot::Slide(number) => Some(t!("spot-slide", number = number.to_string())),
        Spot::Part(number) => Some(t!("spot-part", number = number.to_string())),
        Spot::Whole => None,
    }
}

pub(crate) fn file_and_spot(name: &str, at: Spot) -> String {
    spot(at).map_or_else(|| name.into(), |spot| format!("{name} · {spot}"))
}

/// A line for each thing that is not searched, with the names of at most so many files.
pub(crate) fn gaps(survey: &Survey, most_named: usize) -> Vec<String> {
    let mut lines =
        Vec::from_iter(survey.unreachable.iter().map(|it| t!("folder-unreachable", path = it.display().to_string())));
    lines.extend(survey.is_cut_off.then(|| t!("too-many-documents", count = MOST_FILES)));
    let named = survey.skipped.iter().take(most_named);
    lines.extend(named.map(|(name, reason)| t!("document-skipped", name = name.as_str(), reason = reason.worded())));
    let unnamed = survey.skipped.len().saturating_sub(most_named);
    lines.extend((unnamed > 0).then(|| t!("more-skipped", count = unnamed)));
    lines
}

impl Worded for Skipped {
    fn worded(&self) -> String {
        match self {
            Self::NoText => t!("document-no-text"),
            Self::Key => t!("document-key"),
            _ if self.is_other_kind() => t!("document-other-kind"),
            Self::Unreadable(reason) => reason.worded(),
        }
    }
}

impl Worded for Progress {
    fn worded(&self) -> String {
        match self.stage {
            Stage::Reading => t!("index-reading", done = self.done, total = self.total),
            Stage::Embedding => t!("index-embedding", done = self.done, total = self.total),
        }
    }
}

impl Worded for project::Error {
    fn worded(&self) -> String {
        match self {
            Self::Unknown(name) => t!("error-unknown-project", name = name.as_str()),
            Self::Taken(name) => t!("error-project-taken", name = name.as_str()),
            Self::File(settings::Error::Invalid { path, line, reason }) => {
                format!(
                    "{}\n{reason}",
                    t!("error-project-file", path = path.display().to_string(), line = line.to_string())
                )
            }
            Self::File(error) => error.worded(),
            Self::Store(error) => error.worded(),
        }
    }
}

impl Worded for meaning::Error {
    fn worded(&self) -> String {
        match self {
            Self::BadName(name) => t!("error-search-model-name", name = name.as_str()),
            Self::NotDownloaded(name) => t!("error-search-model-missing", name = name.as_str()),
            Self::Hub(error) => error.worded(),
            Self::Model(error) => format!("{}\n{error}", t!("error-search-model")),
        }
    }
}

impl Worded for indexing::Error {
    fn worded(&self) -> String {
        match self {
            Self::Meaning(error) => error.worded(),
            Self::Knowledge(knowledge::Error::Cache { path, reason }) => file(path, reason),
            Self::Knowledge(knowledge::Error::Model(error)) => meaning::Error::Model(error.clone()).worded(),
            Self::Store(error) => error.worded(),
        }
    }
}
