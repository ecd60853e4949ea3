//! The user's language. [`t!`] looks a message up, and fails to compile if the English file lacks it.

use std::sync::LazyLock;

use i18n_embed::fluent::{FluentLanguageLoader, fluent_language_loader};
use i18n_embed::unic_langid::LanguageIdentifier;
use i18n_embed::{DesktopLanguageRequester, LanguageLoader};
use waggle_core::settings::Language;

#[derive(rust_embed::RustEmbed)]
#[folder = "../i18n"]
struct Files;

pub(crate) static LOADER: LazyLock<FluentLanguageLoader> = LazyLock::new(|| {
    let loader = fluent_language_loader!();
    load(&loader, &[]);
    loader
});

macro_rules! t {
    ($($message:tt)*) => {
        i18n_embed_fl::fl!($crate::i18n::LOADER, $($message)*)
    };
}

pub(crate) use t;

/// `None` is the system's language.
pub(crate) fn select(language: Option<Language>) {
    let wanted = match language {
        Some(Language::English) => Vec::new(),
        Some(Language::German) => "de".parse().into_iter().collect(),
        None => DesktopLanguageRequester::requested_languages(),
    };
    load(&LOADER, &wanted);
}

pub(crate) fn current() -> Language {
    if LOADER.current_language().language == "de" { Language::German } else { Language::English }
}

fn load(loader: &FluentLanguageLoader, wanted: &[LanguageIdentifier]) {
    if let Err(error) = i18n_embed::select(loader, &Files, wanted) {
        tracing::error!("the translations cannot be loaded: {error}");
    }
    // The marks around arguments would end up in terminals and copied text, and both languages run left to right.
    loader.set_use_isolating(false);
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    /// Each message's name and the variables that it uses.
    fn messages(language: &str) -> BTreeMap<String, BTreeSet<String>> {
        let file = Files::get(&format!("{language}/waggle.ftl")).unwrap();
        let text = String::from_utf8(file.data.into_owned()).unwrap().replace("\n ", " ");
        let variables = |message: &str| {
            message.split('$').skip(1).map(|rest| rest.chars().take_while(char::is_ascii_lowercase).collect()).collect()
        };
        text.lines()
            .filter_map(|line| line.split_once(" ="))
            .map(|(name, message)| (name.to_owned(), variables(message)))
            .collect()
    }

    #[test]
    fn german_has_every_message_with_the_same_variables() {
        assert_eq!(messages("de"), messages("en"));
    }
}
