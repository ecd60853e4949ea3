use serde::{Deserialize, Serialize};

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
    /// An example of one, since only a model or the learner can judge free text.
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
    // A product, factored as far as the key is.
    Factored,
}

impl Exercise {
    /// The same for an exercise that is posed again, even with its options in another order.
    pub(crate) fn id(&self) -> Id<Self> {
        let mut options = self.options().to_vec();
        options.sort();
        let words = format!("{}{}", self.question, options.concat()).to_lowercase();
        Id::derived(&words.replace(|character: char| character.is_whitespace() || character == '$', ""))
    }

    pub fn options(&self) -> &[String] {
        if let Key::Choice { options, .. } = &self.key { options } else { &[] }
    }

    /// The question, and its options under their letters.
    pub fn posed(&self) -> String {
        let options = ('A'..).zip(self.options()).map(|(letter, option)| format!("\n\n**{letter})** {option}"));
        self.question.clone() + &options.collect::<String>()
    }

    pub fn answer(&self) -> &str {
        match &self.key {
            Key::Choice { options, right } => options.get(*right).map_or("", String::as_str),
            Key::Maths { answer, .. } | Key::Text(answer) => answer,
        }
    }
}
