//! English and German: their stems, and their stop words, which also tell the two apart.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

// Folded, and without what carries meaning in the other language, such as "war", "hat", "fur", "not" and "bin".
const ENGLISH: &str = "a about after again all and any are as at be because been before being both but by can could d \
    did didn do does doesn doing don during each for from had has have having he her here hers herself him himself his \
    how i if into is isn it its itself just ll m me more most my myself no nor not of off on only or other our ours \
    out over re s she should some such t than that the their theirs them themselves then there these they this those \
    through to too under until up us ve very wasn we were what when where which while who whom whose why with would \
    you your yours yourself";
const GERMAN: &str = "aber alle als auch auf aus bei beim bis bist da dann das dass dein deine dem den denn der des \
    dich die diese diesem diesen dieser dieses dir doch du durch ein eine einem einen einer eines er es euch habe \
    haben hast hatte hatten ich ihm ihn ihnen ihr ihre ihren im ist kann kein keine konnen mein meine meinem meinen \
    meiner mich mir mit nach nicht noch nur ob oder schon sehr sein seine seinen sich sie sind soll uber um und uns \
    unser unsere vom von vor wann waren warum welche welchem welchen welcher welches wem wen wenn wer werden wie wieso \
    wir wird wo wurde wurden zu zum zur";
const EITHER: &str = "_ also am an in so was will";

static STOP_WORDS: LazyLock<HashMap<&str, Language>> = LazyLock::new(|| {
    let lists = [(ENGLISH, Language::English), (GERMAN, Language::German), (EITHER, Language::Either)];
    lists.into_iter().flat_map(|(list, language)| list.split(' ').map(move |word| (word, language))).collect()
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Either,
    English,
    German,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Stems {
    english: String,
    german: String,
}

impl Language {
    pub(crate) fn of_stop_word(word: &str) -> Option<Self> {
        STOP_WORDS.get(word).copied()
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self == other || self == Self::Either || other == Self::Either
    }

    /// By how many stop words of each it has. A text that mixes the two, or gives no sign, is stemmed both ways.
    pub(crate) fn of_text(english: usize, german: usize) -> Self {
        const CLEAR_MAJORITY: usize = 4;

        if english > CLEAR_MAJORITY * german {
            Language::English
        } else if german > CLEAR_MAJORITY * english {
            Language::German
        } else {
            Language::Either
        }
    }
}

impl Stems {
    /// `None` for what is not inflected: stop words, numbers, identifiers and other scripts.
    pub(crate) fn of(word: &str) -> Option<Self> {
        let inflects = word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase());
        (inflects && Language::of_stop_word(word).is_none()).then(|| {
            let stem = |algorithm| Cow::into_owned(Stemmer::create(algorithm).stem(word));
            Self { english: stem(Algorithm::English), german: stem(Algorithm::German) }
        })
    }

    /// How `word`, which has these stems, and its inflections all begin.
    pub(crate) fn root<'a>(&self, word: &'a str) -> &'a str {
        // An English stem may end in a letter that some of its words lack: happy is "happi", hoping is "hope".
        let english = self.english.strip_suffix(['e', 'i', 'l']).unwrap_or(&self.english);
        let shared = |stem: &str| word.bytes().zip(stem.bytes()).take_while(|(ours, its)| ours == its).count();
        &word[..shared(english).min(shared(&self.german)).max(1)]
    }

    /// The language in which the two are forms of one word.
    pub(crate) fn agree(&self, other: &Self) -> Option<Language> {
        match (self.english == other.english, self.german == other.german) {
            (true, true) => Some(Language::Either),
            (true, false) => Some(Language::English),
            (false, true) => Some(Language::German),
            (false, false) => None,
        }
    }
}
