use schemars::JsonSchema;
use serde::Deserialize;

use super::prompt::{Prompt, Question, Reply};
use super::{Context, Kind, Output, Tool};

const MOST_QUESTIONS: usize = 10;
const MOST_OPTIONS: usize = 12;

#[derive(Deserialize, JsonSchema)]
pub(super) struct AskUser {
    questions: Vec<Question>,
}

impl Tool for AskUser {
    const NAME: &str = "ask_user";
    const DESCRIPTION: &str = "Asks the user what only they can decide, instead of guessing. Offer a few options and \
        recommend one; they can also write their own answer.";
    const KIND: Kind = Kind::Question;

    fn run(self, context: &Context) -> Result<Output, String> {
        let has_too_many_options = self.questions.iter().any(|question| question.options.len() > MOST_OPTIONS);
        if !(1..=MOST_QUESTIONS).contains(&self.questions.len()) || has_too_many_options {
            return Err(format!("Ask 1 to {MOST_QUESTIONS} questions, each with at most {MOST_OPTIONS} options."));
        }
        let Reply::Answers(answers) = context.turn.ask(Prompt::Questions(self.questions.clone())) else {
            return Err("The user did not answer.".into());
        };
        let pairs = self.questions.iter().zip(answers);
        let lines = pairs.map(|(asked, answer)| format!("{}\n→ {}", asked.question, answer.join("; ")));
        Ok(lines.collect::<Vec<_>>().join("\n\n").into())
    }
}
