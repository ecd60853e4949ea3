//! `waggle chats`, `import` and `export`.

use std::ops::ControlFlow;
use std::path::Path;

use serde_json::json;
use waggle_core::chat::{Chat, Id};
use waggle_core::{Home, Store, transfer};

use super::{Outcome, output};
use crate::i18n::t;
use crate::words::{self, Worded};

pub fn list(home: &Home, json: bool) -> Outcome {
    Store::open(home)?.chats()?.iter().try_for_each(|chat| {
        if json {
            output::line(json!({ "id": chat.id, "title": chat.title, "updated": chat.updated, "pinned": chat.pinned }))
        } else {
            output::line(format!("{}  {}", chat.id, chat.title.replace(char::is_control, " ")))
        }
    })
}

pub fn import(home: &Home, file: &Path) -> Outcome {
    let bar = output::progress_bar().with_message(t!("importing"));
    let imported = transfer::import(&Store::open(home)?, file, |progress| {
        bar.set_length(progress.total);
        bar.set_position(progress.done);
        ControlFlow::Continue(())
    });
    bar.finish_and_clear();
    output::line(imported?.worded())
}

pub fn export(home: &Home, chat: Id<Chat>, file: &Path) -> Outcome {
    Ok(transfer::export(&Store::open(home)?, chat, file, &words::Export)?)
}
