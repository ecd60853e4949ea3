//! What only a screen reader says.

use waggle_core::speech;
use waggle_widgets::Icon;
use waggle_widgets::access::{self, Term};

use crate::i18n::{self, t};

pub(crate) struct Spoken;

impl access::Words for Spoken {
    fn icon(&self, glyph: char) -> Option<String> {
        let is = |icon: Icon| icon.character() == glyph;
        Some(match () {
            () if is(Icon::Close) => t!("close"),
            () if is(Icon::More) => t!("more"),
            () if is(Icon::Refresh) => t!("search-again"),
            () if is(Icon::ChevronLeft) || is(Icon::ChevronUp) => t!("previous"),
            () if is(Icon::ChevronRight) || is(Icon::ChevronDown) => t!("next"),
            () => return None,
        })
    }

    fn formula(&self, latex: &str) -> String {
        // A comma there only makes a voice pause.
        speech::formula_in_words(latex, i18n::current()).trim_matches([',', ' ']).into()
    }

    fn struck(&self, words: &str) -> String {
        format!("({})", t!("said-struck", words = words))
    }

    fn term(&self, term: Term) -> String {
        match term {
            Term::Transcript => t!("transcript"),
            Term::TranscriptKeys => t!("transcript-keys"),
            Term::User => t!("export-you"),
            Term::Assistant => t!("export-assistant"),
            Term::Code => t!("said-code"),
            Term::Picture => t!("image"),
            Term::Removed => t!("said-removed"),
            Term::Added => t!("said-added"),
            Term::Done => t!("said-done"),
            Term::Open => t!("said-open"),
            Term::Failed => t!("said-failed"),
            Term::Working => t!("said-working"),
        }
    }
}
