use schemars::JsonSchema;
use serde::Deserialize;

use super::give_exercise::Answer;
use super::{Context, Icon, Need, Output, Tool};
use crate::chat::branch;
use crate::chat::learning::Languages;
use crate::feature::grading::ALTERNATIVE;
use crate::feature::learning::list::{self, Added, MOST_NOTES, Note, Sides};

const MOST_NAMED_LINES: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub(super) struct AddCards {
    /// The id of the plan entry that they belong to.
    entry: Option<usize>,
    #[serde(default)]
    cards: Vec<Written>,
    /// Or an attached list or table, with the front and then the back in each line.
    file: Option<String>,
    /// Its first line names the columns.
    #[serde(default)]
    has_header: bool,
    /// Also ask for the front, as for vocabulary.
    #[serde(default)]
    both_ways: bool,
    /// For vocabulary, the codes of the front's and the back's language, such as ["es", "en"].
    #[serde(default)]
    languages: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Written {
    /// A word or question. Or with no back, a sentence such as: The {{nucleus}} holds the DNA.
    #[serde(alias = "question")]
    front: Answer,
    /// Short, to be typed. Put " | " between answers of which any one will do.
    #[serde(alias = "answer")]
    back: Option<Answer>,
}

impl Tool for AddCards {
    const NAME: &str = "add_cards";
    const DESCRIPTION: &str =
        "Adds many cards for words or facts at once. The learner meets them in the reviews, a few each day.";
    const NEEDS: Need = Need::Learning;
    const ICON: Icon = Icon::Plan;
    const SUBJECT: &[&str] = &["file"];

    fn run(self, context: &Context) -> Result<Output, String> {
        let plan = branch::plan(&context.branch).cloned().unwrap_or_default();
        let topic = self.entry.filter(|entry| *entry > 0).map(|entry| plan.topic(entry)).transpose();
        let topic = topic.map_err(|flaw| flaw.to_string())?.map(|topic| topic.key);
        let note = |Written { front, back }| Note {
            front: front.into(),
            back: back.map(|back| back.each().join(ALTERNATIVE)).unwrap_or_default(),
            ..Note::default()
        };
        let mut notes = Vec::from_iter(self.cards.into_iter().map(note));
        if let Some(at) = notes.iter().position(|note| !note.is_usable()) {
            return Err(format!("Card {} needs a short front and back, or a {{{{gap}}}}. None was added.", at + 1));
        }

        let mut remarks = String::new();
        if let Some(name) = self.file.filter(|name| !name.is_empty()) {
            let (mut listed, unread) = list::read(&context.document_text(&name)?);
            // Each of several tables has it.
            let header = listed.first().filter(|_| self.has_header).cloned();
            listed.retain(|note| Some(note) != header.as_ref());
            remarks.extend(
                listed.first().map(|first| format!("\nThe file's first card: {} → {}", first.front, first.back)),
            );
            if unread.len() > listed.len() {
                return Err(format!("{name} is no list with two sides in each line. Read it, and write the cards."));
            } else if !unread.is_empty() {
                let named = &unread[..unread.len().min(MOST_NAMED_LINES)];
                remarks += &format!("\nLines without two sides, left out: {}, such as {named:?}", unread.len());
            }
            notes.extend(listed);
        }
        if !(1..=MOST_NOTES).contains(&notes.len()) {
            return Err(format!("Give 1 to {MOST_NOTES} cards."));
        }
        let language =
            |side: usize| self.languages.get(side).and_then(|tag| waggle_markup::language_code(tag)).map(String::from);
        let languages = Languages { question: language(0), answer: language(1) };
        notes.iter_mut().for_each(|note| note.languages = languages.clone());
        let sides = if self.both_ways { Sides::Both } else { Sides::Front };
        let Added { new, known } =
            list::add(&context.store, context.chat, topic, &notes, sides).map_err(|error| error.to_string())?;
        Ok(format!("New cards: {new}. There already: {known}.{remarks}").into())
    }
}
