use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Need, Output, Tool};
use crate::chat::entry::Body;
use crate::chat::learning::{Deck, Grader, Key};
use crate::chat::{Id, branch};
use crate::feature::learning::Move;

#[derive(Deserialize, JsonSchema)]
pub(super) struct GradeAnswer {
    right: bool,
}

impl Tool for GradeAnswer {
    const NAME: &str = "grade_answer";
    const DESCRIPTION: &str = "Grades the learner's last message as their answer to the open exercise of kind text.";
    const NEEDS: Need = Need::Learning;

    fn run(self, context: &Context) -> Result<Output, String> {
        let lesson = branch::lesson(&context.branch).filter(|lesson| lesson.is_open()).ok_or("No exercise is open.")?;
        if !matches!(lesson.attempt.exercise.key, Key::Text(_)) {
            return Err("The app grades this exercise itself. Ask the learner for just the answer.".into());
        }
        let (id, message) = branch::ungraded(&context.branch).ok_or("The learner has given no new answer.")?;
        let judged = Move::Judge { given: message.text.clone(), is_right: self.right, by: Grader::Tutor };
        let review = Id::from_bits(id.to_bits());
        let played = lesson.play(judged, review, context.clock.today()).ok_or("No exercise is open.")?;
        let record = |deck: &mut Deck| {
            played.add_to(deck);
            // A regenerated response may judge otherwise.
            deck.overrule(review, self.right);
        };
        context.store.edit_deck(context.chat, record).map_err(|error| error.to_string())?;
        Ok(Output::from("Recorded. Now tell the learner why.".to_owned()).followed_by(Body::Lesson(played.lesson)))
    }
}
