use crate::base::keys;
use crate::chat::provider;
use crate::feature::{project, undo};
use crate::model::llama;
use crate::model::provider::Failure;
use crate::{settings, store};

/// Why a command failed. The text here is for the log; the app has its own words for each.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// It ends a turn's work, and is then reported as [`Ending::Stopped`](super::turn::Ending::Stopped).
    #[error("the user stopped the turn")]
    Stopped,
    #[error("a panic")]
    Panicked,
    #[error("no model is chosen")]
    NoModel,
    #[error("there is no provider {0}")]
    UnknownProvider(provider::Name),
    #[error("{provider} has no key")]
    MissingKey { provider: provider::Name, variable: Option<String> },
    #[error("the provider returned nothing")]
    Empty,
    #[error("the output budget went into thinking")]
    OutputBudget,
    #[error("the model or its provider declined to answer")]
    Declined,
    #[error("the output limit cut the answer short")]
    CutShort,
    #[error("the limit of tool rounds was reached")]
    RoundLimit,
    #[error(transparent)]
    Plan(#[from] crate::chat::plan::Flaw),
    #[error("the chat is too short to compress")]
    NothingToCompress,
    #[error(transparent)]
    Undo(#[from] undo::Error),
    #[error(transparent)]
    Project(#[from] project::Error),
    // The provider's message may quote the chat, which a log must not keep.
    #[error("{:?}", .0.cause)]
    Provider(#[from] Failure),
    #[error(transparent)]
    Llama(#[from] llama::Error),
    #[error(transparent)]
    Keys(#[from] keys::Error),
    #[error(transparent)]
    Settings(#[from] settings::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
}
