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
        if !self.is_within_limits() {
            return Err(format!("Ask 1 to {MOST_QUESTIONS} questions, each with at most {MOST_OPTIONS} options."));
        }
        answered(&self.questions, context.turn.ask(Prompt::Questions(self.questions.clone())))
    }
}

impl AskUser {
    fn is_within_limits(&self) -> bool {
        (1..=MOST_QUESTIONS).contains(&self.questions.len())
            && self.questions.iter().all(|question| question.options.len() <= MOST_OPTIONS)
    }
}

pub(super) fn questions(arguments: &str) -> Option<Vec<Question>> {
    serde_json::from_str(arguments).ok().filter(AskUser::is_within_limits).map(|call| call.questions)
}

pub(crate) fn answered(questions: &[Question], reply: Reply) -> Result<Output, String> {
    let Reply::Answers(answers) = reply else { return Err("The user did not answer.".into()) };
    let pairs = questions.iter().zip(answers);
    let lines = pairs.map(|(asked, answer)| format!("{}\n→ {}", asked.question, answer.join("; ")));
    Ok(lines.collect::<Vec<_>>().join("\n\n").into())
}
