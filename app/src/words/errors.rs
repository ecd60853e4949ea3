use std::path::Path;

use waggle_core::chat::media::Unreadable;
use waggle_core::provider::{Cause, Failure};
use waggle_core::{artifact, download, engine, hub, llama, picture, settings, store, svg, transfer, undo};

use super::{Worded, seconds};
use crate::i18n::t;

impl Worded for engine::Error {
    fn worded(&self) -> String {
        match self {
            Self::Stopped => t!("error-stopped"),
            Self::Panicked => t!("error-panicked"),
            Self::NoModel => t!("error-no-model"),
            Self::UnknownProvider(name) => t!("error-unknown-provider", provider = name.0.as_str()),
            Self::MissingKey { provider, variable: None } => t!("error-missing-key", provider = provider.0.as_str()),
            Self::MissingKey { provider, variable: Some(variable) } => {
                t!("error-missing-variable", provider = provider.0.as_str(), variable = variable.as_str())
            }
            Self::Empty => t!("error-empty"),
            Self::OutputBudget => t!("error-output-budget"),
            Self::Declined => t!("error-declined"),
            Self::CutShort => t!("end-output-limit"),
            Self::RoundLimit => t!("error-round-limit"),
            Self::Plan(flaw) => flaw.worded(),
            Self::NothingToCompress => t!("error-nothing-to-compress"),
            Self::Undo(undo::Error::File { path, reason }) => {
                with_details(t!("error-not-undone", path = shown(path)), reason)
            }
            Self::Provider(failure) => failure.worded(),
            Self::Llama(error) => error.worded(),
            Self::Keys(error) => t!("error-keys", reason = error.0.as_str()),
            Self::Settings(error) => error.worded(),
            Self::Project(error) => error.worded(),
            Self::Store(error) | Self::Undo(undo::Error::Store(error)) => error.worded(),
        }
    }
}

impl Worded for Failure {
    /// What happened and what to do, and on a line of its own, what the provider said.
    fn worded(&self) -> String {
        let advice = match &self.cause {
            Cause::BadAddress { url } => t!("error-bad-address", url = url.as_str()),
            Cause::Unreachable { url } => t!("error-unreachable", url = url.as_str()),
            Cause::Untrusted { url } => t!("error-untrusted", url = url.as_str()),
            Cause::Redirected { to } => t!("error-redirected", url = to.as_str()),
            Cause::NotAnApi { url } => t!("error-not-an-api", url = url.as_str()),
            Cause::Unauthorized => t!("error-unauthorized"),
            Cause::UnknownModel => t!("error-unknown-model"),
            Cause::RateLimit { wait: Some(wait) } => t!("error-rate-limit-wait", seconds = seconds(*wait)),
            Cause::RateLimit { wait: None } => t!("error-rate-limit"),
            Cause::Overloaded { .. } => t!("error-overloaded"),
            Cause::NoCredit | Cause::OutputUnaffordable { .. } => t!("error-no-credit"),
            Cause::ContextOverflow { .. } => t!("error-overflow"),
            Cause::TooLarge => t!("error-request-too-large"),
            Cause::MediaUnsupported => t!("error-media"),
            Cause::Stalled => t!("error-stalled"),
            Cause::Cut => t!("error-cut"),
            Cause::Endless => t!("error-endless"),
            Cause::ToolsUnsupported
            | Cause::TooManyTools { .. }
            | Cause::BadCall
            | Cause::ThinkingUnsupported
            | Cause::UsageUnsupported
            | Cause::StaleReasoning
            | Cause::Rejected => {
                t!("error-rejected")
            }
        };
        with_details(advice, &self.message)
    }
}

impl Worded for store::Error {
    fn worded(&self) -> String {
        match self {
            Self::UnknownChat(id) => t!("error-unknown-chat", id = id.to_string()),
            Self::Busy => t!("error-busy"),
            Self::InUse => t!("error-store-in-use"),
            Self::DiskFull { path } => t!("error-disk-full", path = shown(path)),
            Self::Damaged { path, reason } => with_details(t!("error-store-damaged", path = shown(path)), reason),
            Self::TooNew { path } => t!("error-too-new", path = shown(path)),
            Self::Io { path, reason } => file(path, reason),
        }
    }
}

impl Worded for settings::Error {
    fn worded(&self) -> String {
        match self {
            Self::Invalid { path, line, reason } => {
                with_details(t!("error-settings", path = shown(path), line = line), reason)
            }
            Self::Backslash { path, line } => t!("error-settings-backslash", path = shown(path), line = line),
            Self::Io { path, reason } => file(path, reason),
        }
    }
}

impl Worded for llama::Error {
    fn worded(&self) -> String {
        match self {
            Self::NotInstalled => t!("error-llama-missing"),
            Self::NoRelease { platform } => t!("error-llama-no-release", platform = platform.as_str()),
            Self::UnknownModel(model) => t!("error-llama-unknown-model", model = model.as_str()),
            Self::InUse => t!("error-llama-in-use"),
            Self::Unfit { cause } => with_details(t!("error-llama-unfit"), cause),
            Self::NoRuntime => t!("error-llama-no-runtime"),
            Self::FailedToLoad { log } => with_details(t!("error-llama-load"), log),
            Self::Crashed { log } => with_details(t!("error-llama-crashed"), log),
            Self::File { path, cause } => file(path, cause),
            Self::Download(error) => error.worded(),
        }
    }
}

impl Worded for download::Error {
    fn worded(&self) -> String {
        match self {
            Self::Network { host, cause } => with_details(t!("error-download-network", host = host.as_str()), cause),
            Self::Stalled { host } => t!("error-download-network", host = host.as_str()),
            Self::Refused { host, status } => t!("error-download-refused", host = host.as_str(), status = status),
            Self::Corrupt { path } => t!("error-download-corrupt", path = shown(path)),
            Self::DiskFull { path } => t!("error-disk-full", path = shown(path)),
            Self::File { path, cause } => file(path, cause),
            Self::Cancelled => t!("end-stopped"),
        }
    }
}

impl Worded for hub::Error {
    fn worded(&self) -> String {
        match self {
            Self::BadName(name) => t!("error-hub-name", name = name.as_str()),
            Self::BadEndpoint(url) => t!("error-bad-address", url = url.as_str()),
            Self::NotFound(name) => t!("error-hub-not-found", name = name.as_str()),
            Self::Gated(name) => t!("error-hub-gated", name = name.as_str()),
            Self::NoModel(name) => t!("error-hub-no-model", name = name.as_str()),
            Self::NoVariant { wanted, available } => {
                t!("error-hub-no-variant", name = wanted.as_str(), available = available.join(", "))
            }
            Self::Architecture(name) => t!("error-hub-architecture", name = name.as_str()),
            Self::Tokenizer(name) => t!("error-hub-tokenizer", name = name.as_str()),
            Self::NoChatTemplate => t!("error-hub-no-template"),
            Self::Unreadable { name, cause } => file(Path::new(name), cause),
            Self::Download(error) => error.worded(),
        }
    }
}

impl Worded for transfer::Error {
    fn worded(&self) -> String {
        match self {
            Self::Read { path, message } | Self::Write { path, message } => file(path, message),
            Self::Manifest { path, zips } => t!("error-manifest", path = shown(path), zips = zips.join(", ")),
            Self::NotAnExport { path } => t!("error-not-an-export", path = shown(path)),
            Self::Damaged { path, message } => with_details(t!("error-export-damaged", path = shown(path)), message),
            Self::TooLarge { path } => t!("error-too-large", path = shown(path)),
            Self::NewerVersion { path } => t!("error-too-new", path = shown(path)),
            Self::UnknownEnding { path } => t!("error-unknown-ending", path = shown(path)),
            Self::Store(error) => error.worded(),
        }
    }
}

impl Worded for picture::Error {
    fn worded(&self) -> String {
        match self {
            Self::NotWeb => t!("error-image-address"),
            Self::TooLarge => t!("error-image-too-large"),
            Self::Network(reason) | Self::Unreadable(reason) => with_details(t!("error-image"), reason),
        }
    }
}

impl Worded for artifact::Error {
    fn worded(&self) -> String {
        match self {
            Self::Missing => t!("error-picture-missing"),
            Self::Svg(svg::Error::Invalid(reason)) => with_details(t!("error-drawing"), reason),
            Self::Svg(svg::Error::TooComplex) => t!("error-drawing-too-complex"),
            Self::Picture(error) => error.worded(),
            Self::Store(error) => error.worded(),
        }
    }
}

impl Worded for Unreadable {
    fn worded(&self) -> String {
        match self {
            Self::File(reason) | Self::Reader(reason) => reason.clone(),
            Self::Picture(reason) => with_details(t!("error-image"), reason),
            Self::PictureTooLarge => t!("error-image-too-large"),
            Self::Password => t!("error-password"),
            Self::Damaged => t!("error-document-damaged"),
            Self::TooLarge => t!("error-document-too-large"),
            Self::Format(format) => t!("error-format", format = format.as_str()),
            Self::NotExported => t!("error-not-exported"),
            Self::NotText => t!("error-not-text"),
            Self::Timeout => t!("error-document-timeout"),
            Self::Interrupted => t!("error-reading-interrupted"),
            Self::LibraryMissing => t!("error-no-pdfium"),
        }
    }
}

pub(crate) fn attachment_error(name: &str, error: &Unreadable) -> String {
    t!("error-attachment", name = name, reason = error.worded())
}

pub(super) fn shown(path: &Path) -> String {
    path.display().to_string()
}

pub(crate) fn file(path: &Path, reason: &str) -> String {
    with_details(t!("error-file", path = shown(path)), reason)
}

pub(super) fn with_details(words: String, details: &str) -> String {
    if details.trim().is_empty() { words } else { format!("{words}\n{}", details.trim()) }
}
