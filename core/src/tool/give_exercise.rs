use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Need, Output, Tool};
use crate::chat::branch;
use crate::chat::entry::Body;
use crate::chat::learning::{Exercise, Form, Key, Lesson, Step};
use crate::feature::grading;

const MOST_OPTIONS: usize = 8;
const MOST_HINTS: usize = 5;
const LONGEST_TEXT: usize = 4_000;

#[derive(Deserialize, JsonSchema)]
pub(super) struct GiveExercise {
    /// The id of the plan entry that it practises.
    entry: usize,
    kind: Kind,
    question: String,
    /// For kind choice.
    #[serde(default)]
    options: Vec<String>,
    /// The right option's text, a number or expression such as 2x+2, or a model answer.
    answer: Answer,
    /// For kind maths, if the question asks for one. Answers are compared exactly, so say how to round.
    form: Option<Form>,
    /// From the gentlest to the plainest.
    hints: Vec<String>,
    /// Worked, step by step.
    solution: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Choice,
    #[serde(alias = "math")]
    Maths,
    Text,
}

/// Models write a number as one, whatever the schema says.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(with = "String")]
enum Answer {
    Text(String),
    Number(serde_json::Number),
}

impl Tool for GiveExercise {
    const NAME: &str = "give_exercise";
    const DESCRIPTION: &str = "Shows the learner an exercise and ends your turn. Its texts are Markdown. \
        It comes back as a review card, so its question must stand alone.";
    const NEEDS: Need = Need::Learning;
    const KIND: super::Kind = super::Kind::Exercise;

    fn run(self, context: &Context) -> Result<Output, String> {
        if branch::lesson(branch::response(&context.branch)).is_some_and(|lesson| lesson.step == Step::Posed) {
            return Err("An exercise is waiting for its answer. Give one at a time.".into());
        }
        let plan = branch::plan(&context.branch).ok_or("There is no plan yet. Call plan_add first.")?;
        let topic = plan.topic(self.entry).map_err(|flaw| flaw.to_string())?.key;
        let answer = match self.answer {
            Answer::Text(text) => text.trim().to_owned(),
            Answer::Number(number) => number.to_string(),
        };
        let is_unfit = |text: &String| text.trim().is_empty() || text.len() > LONGEST_TEXT;
        if [&self.question, &answer, &self.solution].into_iter().chain(&self.hints).chain(&self.options).any(is_unfit) {
            return Err(format!("No text may be empty or longer than {LONGEST_TEXT} bytes."));
        } else if !(1..=MOST_HINTS).contains(&self.hints.len()) {
            return Err(format!("Give 1 to {MOST_HINTS} hints."));
        }

        let key = match self.kind {
            Kind::Choice => choice(self.options, &answer)?,
            Kind::Maths => {
                let form = self.form.unwrap_or_default();
                grading::check_key(&answer, form, &self.question).map_err(|error| error.to_string())?;
                Key::Maths { answer, form }
            }
            Kind::Text => Key::Text(answer),
        };
        let exercise = Exercise { topic, question: self.question, key, hints: self.hints, solution: self.solution };
        Ok(Output::from("The learner sees it now.".to_owned()).followed_by(Body::Lesson(Lesson::pose(exercise))))
    }
}

fn choice(options: Vec<String>, answer: &str) -> Result<Key, String> {
    let is_distinct = |(at, option): (usize, &String)| !options[..at].iter().any(|other| other.trim() == option.trim());
    if !(2..=MOST_OPTIONS).contains(&options.len()) || !options.iter().enumerate().all(is_distinct) {
        return Err(format!("Give 2 to {MOST_OPTIONS} options that differ."));
    }
    let right = options.iter().position(|option| option.trim() == answer);
    Ok(Key::Choice { right: right.ok_or("The answer must be one of the options, word for word.")?, options })
}
