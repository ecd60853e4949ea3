//! `waggle backup`, `restore` and `salvage`.

use std::path::Path;

use waggle_core::{Home, backup, store};

use super::{Outcome, open_store, output, prompt};
use crate::i18n::t;
use crate::words::{self, Worded};

pub fn back_up(home: &Home, file: &Path) -> Outcome {
    output::line(words::backed_up(&backup::write(home, &open_store(home)?, file)?, file))
}

pub fn restore(home: &Home, file: &Path, is_agreed: bool) -> Outcome {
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

pub fn salvage(home: &Home) -> Outcome {
    // Makes a store if there is none, which then has nothing to mend.
    if open_store(home).and_then(|store| store.health()).is_ok_and(|health| health.is_sound()) {
        return output::line(t!("salvage-not-needed"));
    }
    output::line(store::salvage(home)?.worded())
}
