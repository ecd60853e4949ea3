//! Undo, damage to the store, and backups.

use jiff::Timestamp;
use waggle_core::backup::{self, Grant, Restored};
use waggle_core::scope::Access;
use waggle_core::store::{Harm, Health, Salvaged};
use waggle_core::tool::prompt::NoCopy;
use waggle_core::undo::{Caveat, Effect, Item};

use super::errors::{file, shown, with_details};
use super::{Worded, bytes, date};
use crate::i18n::t;

const MOST_HARMS: usize = 20;

/// What becomes of the file, and what the user should know first.
impl Worded for Item {
    fn worded(&self) -> String {
        let effect = match self.effect {
            Effect::Restore if self.path.ends_with(".git") => t!("effect-history"),
            Effect::Restore => t!("effect-restore"),
            Effect::Recreate => t!("effect-recreate"),
            Effect::Remove => t!("effect-remove"),
        };
        match self.caveat {
            None | Some(Caveat::DuringCommand) => effect,
            Some(Caveat::ChangedSince) => format!("{effect} · {}", t!("caveat-changed")),
            Some(Caveat::OnlyCopy) => t!("caveat-only-copy"),
            Some(Caveat::NoRoom) => t!("caveat-no-room"),
            Some(Caveat::NoCopy) => t!("caveat-no-copy"),
            Some(Caveat::NotShared) => t!("caveat-not-shared"),
        }
    }
}

impl Worded for NoCopy {
    fn worded(&self) -> String {
        let named = self
            .named
            .iter()
            .map(|(name, size)| if *size == 0 { name.clone() } else { format!("{name} ({})", bytes(*size)) });
        let more = (self.count > self.named.len()).then(|| t!("and-more", count = (self.count - self.named.len())));
        Vec::from_iter(named.chain(more)).join("\n")
    }
}

/// A line for each chat that has lost something.
impl Worded for Health {
    fn worded(&self) -> String {
        let more = (self.harmed.len() > MOST_HARMS).then(|| t!("and-more", count = (self.harmed.len() - MOST_HARMS)));
        Vec::from_iter(self.harmed.iter().take(MOST_HARMS).map(Harm::worded).chain(more)).join("\n")
    }
}

impl Worded for Harm {
    fn worded(&self) -> String {
        let losses = [
            (self.entries > 0).then(|| t!("lost-entries", count = self.entries)),
            (self.files > 0).then(|| t!("lost-files", count = self.files)),
            self.record.then(|| t!("lost-record")),
            self.cards.then(|| t!("lost-cards")),
        ];
        let (title, losses) =
            (self.chat.title.replace(char::is_control, " "), Vec::from_iter(losses.into_iter().flatten()));
        t!("harm", title = title, id = self.chat.id.to_string(), losses = losses.join(", "))
    }
}

impl Worded for Salvaged {
    fn worded(&self) -> String {
        let found = with_details(t!("salvaged", count = self.health.chats), &self.health.worded());
        [found, t!("salvage-unseen"), t!("salvage-kept", path = shown(&self.kept))].join("\n")
    }
}

impl Worded for Restored {
    fn worded(&self) -> String {
        let mut summary = t!("import-summary", new = self.new, extended = self.extended, known = self.known);
        if self.skills + self.workflows > 0 {
            summary = format!(
                "{summary} {}",
                t!("restored-files", skills = self.skills, workflows = self.workflows, projects = self.projects)
            );
        }
        with_details(summary, &self.health.worded())
    }
}

impl Worded for Grant {
    fn worded(&self) -> String {
        match self {
            Self::Folder(folder) if folder.access == Access::Writable => t!("grant-folder", path = shown(&folder.path)),
            Self::Folder(folder) => t!("grant-read-only-folder", path = shown(&folder.path)),
            Self::FullAccess => t!("full-access"),
            Self::Deleting => t!("can-delete"),
            Self::Web(web) => {
                let service = web.search.map(|service| service.name().to_owned());
                let everywhere = web.enabled.then(|| t!("web-in-every-chat"));
                let how = [everywhere, service, web.url.clone(), web.key_env.clone()].into_iter().flatten();
                t!("grant-web", how = Vec::from_iter(how).join(" · "))
            }
            Self::Screenshots => t!("can-capture"),
            Self::Skill(folder) => t!("grant-skill", path = shown(folder)),
            Self::Documents(name, folder) => t!("grant-documents", name = name.as_str(), path = shown(folder)),
            Self::Rules(folder) => t!("grant-rules", path = folder.display().to_string()),
            Self::Program(provider, program) => {
                t!("grant-program", provider = provider.0.as_str(), path = shown(program))
            }
            Self::Server(server) if server.lacks_secrets => {
                t!("grant-server-off", name = server.name.as_str(), address = server.address.as_str())
            }
            Self::Server(server) => t!("grant-server", name = server.name.as_str(), address = server.address.as_str()),
        }
    }
}

impl Worded for backup::Error {
    fn worded(&self) -> String {
        match self {
            Self::Ending { path } => t!("error-backup-ending", path = shown(path)),
            Self::Occupied { path } => t!("error-backup-occupied", path = shown(path)),
            Self::Foreign { path } => t!("error-not-a-backup", path = shown(path)),
            Self::Damaged { path, reason } => with_details(t!("error-export-damaged", path = shown(path)), reason),
            Self::TooNew { path } => t!("error-too-new", path = shown(path)),
            Self::TooLarge { path } => t!("error-backup-too-large", path = shown(path)),
            Self::Io { path, reason } => file(path, reason),
            Self::Store(error) => error.worded(),
            Self::Settings(error) => error.worded(),
            Self::Servers(error) => error.worded(),
        }
    }
}

pub(crate) fn backed_up(health: &Health, file: &std::path::Path) -> String {
    with_details(t!("backed-up", count = health.chats, path = shown(file)), &health.worded())
}

/// In the local time zone.
pub(crate) fn moment(at: Timestamp) -> String {
    let local = at.to_zoned_datetime(jiff::tz::TimeZone::system());
    format!("{}, {}", date(local.date()), local.strftime("%H:%M"))
}
