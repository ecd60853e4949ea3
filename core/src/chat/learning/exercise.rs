use serde::{Deserialize, Serialize};

use super::is_default;
use crate::chat::Id;
use crate::chat::plan::Topic;

/// All its texts are Markdown.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Exercise {
    pub topic: Id<Topic>,
    pub question: String,
    pub key: Key,
    /// From the gentlest to the plainest.
    pub hints: Vec<String>,
    pub solution: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Origin,
    #[serde(default, skip_serializing_if = "is_default")]
    pub languages: Languages,
}

/// Of a vocabulary card's sides, as codes such as `es`, for speaking and for listening.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Languages {
    pub question: Option<String>,
    pub answer: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    #[default]
    Lesson,
    /// Asked to find out what the learner knows, so it is not reviewed.
    Placement,
    /// A word or fact, which is first met in a review.
    List,
}

/// The right answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    Choice {
        options: Vec<String>,
        right: usize,
    },
    Maths {
        answer: String,
        form: Form,
    },
    /// Words. An answer in other words is judged by the tutor or the learner.
    Text(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    // Doc comments would turn the schema into a `oneOf`, which local servers stumble over.
    #[default]
    Any,
    // A plain number, with nothing left to compute.
    Number,
    // A fraction in lowest terms.
    Reduced,
    // A decimal number.
    Decimal,
    // No brackets, and like terms collected.
    Expanded,
    // A product, factored completely.
    Factored,
    // Built like the key, whatever the order.
    Key,
}

impl Exercise {
    /// The same for an exercise that is posed again, even with its options in another order.
    pub fn id(&self) -> Id<Self> {
        let mut options = self.options().to_vec();
        options.sort();
        let words = format!("{}{}", self.question, options.concat()).to_lowercase();
        Id::derived(&words.replace(|character: char| character.is_whitespace() || character == '$', ""))
    }

    pub fn options(&self) -> &[String] {
        if let Key::Choice { options, .. } = &self.key { options } else { &[] }
    }

    /// The question, and its options under their labels.
    pub fn posed(&self) -> String {
        let options = self.labelled().map(|(label, option)| format!("\n\n**{label})** {option}"));
        self.question.clone() + &options.collect::<String>()
    }

    pub fn labelled(&self) -> impl Iterator<Item = (char, &String)> {
        let first = if Self::has_letters_for(self.options()) { 'A' } else { '1' };
        (first..).zip(self.options())
    }

    /// Options that are letters themselves, or end in one as "Vitamin C" does, get numbers.
    pub(crate) fn has_letters_for(options: &[String]) -> bool {
        let is_letter = |option: &String| {
            let bare = option.trim_matches(['$', '*', '`', '.', ' ']).as_bytes();
            matches!(bare, [b'a'..=b'z' | b'A'..=b'Z'] | [.., b' ' | b'$', b'A'..=b'H'])
                && !option.contains(" and ")
                && !option.contains(" und ")
        };
        !options.iter().any(is_letter)
    }

    /// `None` if it is not among the options.
    pub(crate) fn with_answer(&self, right_answer: &str) -> Option<Self> {
        let mut corrected = self.clone();
        match &mut corrected.key {
            Key::Choice { options, right } => {
                *right = options.iter().position(|it| it.trim() == right_answer.trim())?
            }
            Key::Maths { answer, .. } | Key::Text(answer) => *answer = right_answer.into(),
        }
        Some(corrected)
    }

    pub fn answer(&self) -> &str {
        match &self.key {
            Key::Choice { options, right } => options.get(*right).map_or("", String::as_str),
            Key::Maths { answer, .. } | Key::Text(answer) => answer,
        }
    }
}
