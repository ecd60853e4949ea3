use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Need, Output, Tool};
use crate::chat::entry::Body;
use crate::chat::{Id, branch};
use crate::feature::learning::{self, Move};

#[derive(Deserialize, JsonSchema)]
pub(super) struct GradeAnswer {
    right: bool,
}

impl Tool for GradeAnswer {
    const NAME: &str = "grade_answer";
    const DESCRIPTION: &str =
        "Grades the learner's last message as their answer to the open exercise, where the app has given no verdict.";
    const NEEDS: Need = Need::Learning;
    const KIND: super::Kind = super::Kind::Exercise;

    fn run(self, context: &Context) -> Result<Output, String> {
        let lesson =
            learning::open_lesson(&context.branch).filter(|lesson| lesson.is_open()).ok_or("No exercise is open.")?;
        let (id, message) = branch::ungraded(&context.branch)
            .ok_or("That answer has its verdict. If your key was wrong, call correct_key.")?;
        let judged = Move::Judge { given: message.text.clone(), is_right: self.right };
        let played =
            lesson.play(judged, Id::from_bits(id.to_bits()), context.clock.today()).ok_or("No exercise is open.")?;
        let lesson = played.save(&context.store, context.chat).map_err(|error| error.to_string())?;
        Ok(Output::from("Recorded. Now tell the learner why.".to_owned()).followed_by(Body::Lesson(lesson)))
    }
}
