//! `waggle backup`, `restore` and `salvage`.

use std::path::Path;

use crate::start::open_store;
use waggle_core::{Home, Store, backup, store};

use super::{Outcome, output, prompt};
use crate::i18n::t;
use crate::words::{self, Worded};

pub(crate) fn back_up(home: &Home, file: &Path) -> Outcome {
    output::line(words::backed_up(&backup::write(home, &open_store(home)?, file)?, file))
}

pub(crate) fn restore(home: &Home, file: &Path, is_agreed: bool) -> Outcome {
    let restored = backup::restore(home, &open_store(home)?, file)?;
    output::line(restored.worded())?;
    if restored.grants.0.is_empty() {
        return Ok(());
    }
    output::line(t!("grants-heading"))?;
    restored.grants.0.iter().try_for_each(|grant| output::line(format!("  {}", grant.worded())))?;
    if is_agreed || prompt::confirm(&t!("grants-question")) {
        restored.grants.give(home)?;
        output::line(t!("grants-given"))
    } else {
        output::line(t!("grants-withheld"))
    }
}

pub(crate) fn salvage(home: &Home) -> Outcome {
    // A store whose file has gone opens as an empty one, and the backups may still hold its chats.
    let is_whole = |store: Store| {
        store.health().is_ok_and(|health| health.is_sound() && (health.chats > 0 || store.backups().is_empty()))
    };
    if open_store(home).is_ok_and(is_whole) {
        return output::line(t!("salvage-not-needed"));
    }
    output::line(store::salvage(home)?.worded())
}
