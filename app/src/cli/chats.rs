//! `waggle chats`,  `import` and `export`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde_json::json;
use waggle_core::chat::{Chat, Id};
use waggle_core::{Home, transfer};

use super::{Outcome, output, prompt};
use crate::i18n::t;
use crate::words::{self, Worded};

pub(crate) fn list(home: &Home, json: bool) -> Outcome {
    crate::start::open_store(home)?.chats()?.iter().try_for_each(|chat| {
        if json {
            output::line(json!({ "id": chat.id, "title": chat.title, "updated": chat.updated, "pinned": chat.pinned, "archived": chat.archived, "project": chat.options.project }))
        } else {
            output::line(format!("{}  {}", chat.id, chat.title.replace(char::is_control, " ")))
        }
    })
}

pub(crate) fn import(home: &Home, files: &[PathBuf]) -> Outcome {
    let bar = output::progress_bar().with_message(t!("importing"));
    let store = crate::start::open_store(home)?;
    let imported = transfer::import(&store, files, |progress| {
        bar.set_length(progress.total);
        bar.set_position(progress.done);
        ControlFlow::Continue(())
    });
    bar.finish_and_clear();
    let imported = imported?;
    output::line(imported.worded())?;
    for chat in imported.extras.iter().map(|extras| &extras.chat).filter(|chat| !chat.options.offered_rules.is_empty())
    {
        output::line(&chat.options.offered_rules)?;
        if prompt::confirm(&t!("offered-rules-question")) {
            store.edit(chat.id, |chat| chat.options.accept_offered_rules())?;
        }
    }
    Ok(())
}

pub(crate) fn export(home: &Home, chat: Id<Chat>, file: &Path) -> Outcome {
    Ok(transfer::export(&crate::start::open_store(home)?, chat, file, &words::Export)?)
}
