//! What the user is likely to say next.

use super::narration::Narration;
use super::{command, wording};
use crate::chat::learning::Exercise;
use crate::feature::grading::ALTERNATIVE;

/// In characters. A longer prompt slows each pass.
const LONGEST_CONTEXT: usize = 240;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Expectation {
    /// The question and its options, in Markdown. Never the key, which Whisper would hear in any mumbling.
    question: String,
    /// These are replies, even if they sound like a command or like mere agreement.
    replies: Vec<String>,
    /// Of the reply, if it is a foreign one.
    pub(super) language: Option<String>,
}

impl Expectation {
    pub fn of_exercise(exercise: &Exercise) -> Self {
        let replies = exercise.options().iter().map(String::as_str).chain(exercise.answer().split(ALTERNATIVE));
        let language = exercise.languages.answer.clone();
        Self { question: exercise.posed(), replies: replies.map(String::from).collect(), language }
    }

    pub fn of_question(question: &str, options: Vec<String>) -> Self {
        let listed = options.iter().map(|option| format!("\n\n{option}.")).collect::<String>();
        Self { question: format!("{question}{listed}"), replies: options, language: None }
    }

    /// A [rating](command::rating), in reply to this question.
    pub fn of_rating(question: String) -> Self {
        Self { question, replies: command::rating_words().map(String::from).collect(), language: None }
    }

    /// What to read aloud.
    pub fn question(&self) -> &str {
        &self.question
    }

    pub(super) fn includes(&self, utterance: &str) -> bool {
        self.replies.iter().any(|reply| wording::words(reply).eq(wording::words(utterance)))
    }

    /// For Whisper, as the words that went before.
    pub(super) fn context(&self, language: &str) -> String {
        let mut narration = Narration::new(language);
        narration.push(&self.question);
        narration.flush();
        let said =
            Vec::from_iter(std::iter::from_fn(|| narration.next_sentence()).map(|sentence| sentence.text())).join(" ");
        let surplus = said.chars().count().saturating_sub(LONGEST_CONTEXT);
        said.chars().skip(surplus).filter(|character| !character.is_control()).collect()
    }
}
