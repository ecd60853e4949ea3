use schemars::JsonSchema;
use serde::Deserialize;

use super::give_exercise::Answer;
use super::{Context, Need, Output, Tool};
use crate::chat::branch;
use crate::chat::entry::Body;
use crate::chat::learning::Exercise;
use crate::feature::learning;

#[derive(Deserialize, JsonSchema)]
pub(super) struct CorrectKey {
    answer: Answer,
    /// Worked anew.
    #[serde(default)]
    solution: String,
}

impl Tool for CorrectKey {
    const NAME: &str = "correct_key";
    const DESCRIPTION: &str =
        "Corrects the last exercise's answer, if yours was wrong. The learner's answers are graded anew.";
    const NEEDS: Need = Need::Learning;
    const KIND: super::Kind = super::Kind::Exercise;

    fn run(self, context: &Context) -> Result<Output, String> {
        let (lesson, answer) =
            (branch::lesson(&context.branch).ok_or("There is no exercise.")?, String::from(self.answer));
        let corrected = lesson.attempt.exercise.with_answer(&answer).filter(|_| !answer.is_empty());
        let corrected = corrected.ok_or("Give the answer, and for a choice its option word for word.")?;
        // The old solution leads to the wrong answer.
        let exercise = Exercise { solution: self.solution, ..corrected };
        let lesson =
            learning::correct_key(&context.store, context.chat, lesson, exercise).map_err(|error| error.to_string())?;
        let told =
            if lesson.is_open() { "Corrected. The exercise is open." } else { "Corrected. The learner was right." };
        Ok(Output::from(told.to_owned()).followed_by(Body::Lesson(lesson)))
    }
}
