//! The errors of speech, skills, MCP servers, the web and workflows.

use waggle_core::chat;
use waggle_core::{mcp, skill, speech, web, workflow};

use super::Worded;
use super::errors::{file, with_details};
use crate::i18n::t;

impl Worded for speech::models::Language {
    fn worded(&self) -> String {
        t!("language-name", code = self.code, name = self.name.as_str())
    }
}

impl Worded for speech::models::Voice {
    /// Its language.
    fn worded(&self) -> String {
        let language = speech::models::languages().into_iter().find(|language| language.code == self.language);
        language.map_or_else(|| self.language.into(), |language| language.worded())
    }
}

impl Worded for speech::Error {
    fn worded(&self) -> String {
        match self {
            Self::NoMicrophone => t!("error-no-microphone"),
            Self::MicrophoneLost => t!("error-microphone-lost"),
            Self::Microphone(reason) => with_details(t!("error-microphone"), reason),
            Self::Speaker(reason) | Self::Voice(reason) => with_details(t!("error-speaking"), reason),
            Self::NotDownloaded => t!("error-no-speech-model"),
            Self::OldProcessor => t!("error-old-processor"),
            Self::UnknownName(name) => t!("error-speech-name", name = name.as_str()),
            Self::Unreadable { path, cause } => file(path, cause),
            Self::NoEspeak => t!("error-no-espeak"),
            Self::Download(error) => error.worded(),
        }
    }
}

impl Worded for skill::Fault {
    fn worded(&self) -> String {
        match self {
            Self::NoFrontMatter => t!("error-skill-front-matter"),
            Self::NoDescription => t!("error-skill-description"),
            Self::BadName => t!("error-skill-name"),
            Self::NameTaken => t!("error-skill-taken"),
            Self::Outside => t!("error-skill-outside"),
            Self::TooLarge => t!("error-too-large", path = "SKILL.md"),
            Self::NotText => t!("error-skill-not-text"),
            Self::File(reason) => file("SKILL.md".as_ref(), reason),
        }
    }
}

impl Worded for mcp::Error {
    fn worded(&self) -> String {
        match self {
            Self::File(reason) => file("mcp.json".as_ref(), reason),
            Self::Damaged { line } => t!("error-settings", path = "mcp.json", line = line),
            Self::Syntax { line } => t!("error-mcp-syntax", line = line),
            Self::NoServers => t!("error-mcp-no-servers"),
            Self::Entry { key } => t!("error-mcp-entry", key = key.to_string()),
            Self::Off => t!("error-mcp-off"),
            Self::NoProgram(program) => t!("error-mcp-program", program = program.as_str()),
            Self::Unauthorized { .. } => t!("error-mcp-unauthorized"),
            Self::SignIn(reason) => with_details(t!("error-sign-in"), reason),
            Self::Input(input) => t!("error-mcp-input", what = input.description.as_str()),
            Self::NoFolder => t!("error-mcp-no-folder"),
            Self::Keyring(reason) => with_details(t!("error-keyring"), reason),
            Self::Ended => t!("error-mcp-ended"),
            Self::TimedOut => t!("error-mcp-timeout"),
            Self::Unreachable(reason) => with_details(t!("error-mcp-unreachable"), reason),
            Self::Answer(reason) => with_details(t!("error-mcp-answer"), reason),
        }
    }
}

impl Worded for web::Error {
    fn worded(&self) -> String {
        match self {
            Self::NotSetUp | Self::NotWeb(_) => t!("error-search-address"),
            Self::NoKey => t!("error-search-key"),
            Self::Refused(said) | Self::Status(said) => with_details(t!("error-search-refused"), said),
            Self::Limit(said) => with_details(t!("error-search-limit"), said),
            Self::NoJson => t!("error-search-json"),
            Self::NotASearch | Self::Private(_) | Self::Redirects | Self::TooLarge => t!("error-not-a-search"),
            Self::Timeout => t!("error-mcp-timeout"),
            Self::Unreachable(reason) => with_details(t!("error-mcp-unreachable"), reason),
            Self::Keyring(reason) => with_details(t!("error-keyring"), reason),
        }
    }
}

impl Worded for chat::workflow::Flaw {
    fn worded(&self) -> String {
        match self {
            Self::Size => t!("error-workflow-size", most = chat::workflow::MOST_STEPS),
            Self::Name(name) => t!("error-step-name", name = name.as_str()),
            Self::NoPrompt(step) => t!("error-step-prompt", step = step.as_str()),
            Self::HalfModel(step) => t!("error-step-model", step = step.as_str()),
            Self::Unknown { step, unknown } => {
                t!("error-step-unknown", step = step.as_str(), unknown = unknown.as_str())
            }
            Self::Cycle(steps) => t!("error-cycle", steps = steps.join(", ")),
        }
    }
}

impl Worded for workflow::Error {
    fn worded(&self) -> String {
        match self {
            Self::Unknown(name) => t!("error-unknown-workflow", name = name.as_str()),
            Self::Name(name) => t!("error-workflow-name", name = name.as_str()),
            Self::File { path, reason } => file(path, reason),
            Self::Flaw(flaw) => flaw.worded(),
        }
    }
}

impl Worded for chat::workflow::State {
    fn worded(&self) -> String {
        match self {
            Self::Waiting => t!("step-waiting"),
            Self::Running => t!("step-running"),
            Self::Done(_) => t!("task-done"),
            Self::Failed(_) => t!("step-failed"),
            Self::Stopped => t!("step-stopped"),
        }
    }
}

impl Worded for workflow::Example {
    fn worded(&self) -> String {
        match self {
            Self::Proofread => t!("example-proofread"),
            Self::Decision => t!("example-decision"),
        }
    }
}
