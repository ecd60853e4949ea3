use std::time::Duration;

/// Why a request brought no complete answer.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{cause:?}: {message}")]
pub struct Failure {
    pub cause: Cause,
    /// The provider's or the system's own words, with the key taken out. May be empty.
    pub message: String,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    /// The address in the settings is not one.
    BadAddress {
        url: String,
    },
    Unreachable {
        url: String,
    },
    /// The server's certificate is not accepted.
    Untrusted {
        url: String,
    },
    /// The server redirects to another one, which must not get the key or the chat.
    Redirected {
        to: String,
    },
    /// Something answered, but not this kind of API.
    NotAnApi {
        url: String,
    },
    /// The key is missing, wrong, or not allowed to do this.
    Unauthorized,
    UnknownModel,
    RateLimit {
        wait: Option<Duration>,
    },
    /// A passing fault on the provider's side.
    Overloaded {
        wait: Option<Duration>,
    },
    /// Money or quota is gone, and waiting a little will not help.
    NoCredit,
    ContextOverflow {
        window: Option<u32>,
    },
    /// The money that is left pays for an answer of no more than this.
    OutputUnaffordable {
        tokens: u32,
    },
    /// For a limit beside the window: bytes, which pictures and PDFs reach first, or an account's tokens a minute.
    TooLarge,
    ToolsUnsupported,
    TooManyTools {
        most: usize,
    },
    /// The provider has checked the model's call, and found it malformed.
    BadCall,
    MediaUnsupported,
    /// The thinking parameter is refused.
    ThinkingUnsupported,
    /// `stream_options` is refused.
    UsageUnsupported,
    /// Reasoning data that was sent back is no longer accepted.
    StaleReasoning,
    /// No byte for too long.
    Stalled,
    /// The stream ended with no finish signal.
    Cut,
    /// The answer went on beyond any model's output limit.
    Endless,
    /// Any other refusal. Sending the same again will not help.
    Rejected,
}

impl Cause {
    /// As against the provider being away, or the account at fault.
    pub(crate) fn is_about_the_request(&self) -> bool {
        matches!(
            self,
            Self::ContextOverflow { .. }
                | Self::TooLarge
                | Self::Rejected
                | Self::ThinkingUnsupported
                | Self::ToolsUnsupported
        )
    }
    pub(super) fn saying(self, message: impl Into<String>) -> Failure {
        Failure { cause: self, message: message.into() }
    }
}
