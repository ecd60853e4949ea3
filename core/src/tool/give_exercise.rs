use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Need, Output, Tool};
use crate::chat::branch;
use crate::chat::entry::Body;
use crate::chat::learning::{Exercise, Form, Key, Lesson, Origin, Step};
use crate::chat::plan::Topic;
use crate::feature::learning;

const MOST_OPTIONS: usize = 8;
const MOST_HINTS: usize = 5;
const LONGEST_TEXT: usize = 4_000;

#[derive(Deserialize, JsonSchema)]
pub(super) struct GiveExercise {
    /// The id of the plan entry that it practises. Leave it out for a placement question.
    entry: Option<usize>,
    /// For a placement question: the title that its entry will have in the plan.
    skill: Option<String>,
    /// Use maths only where exactly one value is right.
    kind: Kind,
    question: String,
    /// For kind choice. They are shuffled, so never name one by its letter.
    #[serde(default)]
    options: Vec<Answer>,
    /// The right option's text, a result with its unit, such as 2x+2, x < 3 or 1.5 h, or a model answer.
    answer: Answer,
    /// For kind maths, if the question asks for one. key: written like the answer.
    #[schemars(with = "Option<Form>")]
    form: Option<serde_json::Value>,
    /// From the gentlest to the plainest.
    #[schemars(with = "Option<Vec<String>>")]
    hints: Option<Answer>,
    /// Worked, step by step.
    #[serde(default)]
    solution: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    #[serde(alias = "multiple_choice")]
    Choice,
    #[serde(alias = "math")]
    Maths,
    Text,
}

// No doc comment, which would go into the schema. Models write a number or a list as one, whatever the schema says.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(with = "String")]
pub(super) enum Answer {
    Text(String),
    Number(serde_json::Number),
    Truth(bool),
    Several(Vec<Answer>),
}

impl Answer {
    pub(super) fn each(self) -> Vec<String> {
        match self {
            Self::Several(answers) => answers.into_iter().map(String::from).collect(),
            one => vec![one.into()],
        }
    }
}

impl From<Answer> for String {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Text(text) => text.trim().to_owned(),
            Answer::Number(number) => number.to_string(),
            Answer::Truth(truth) => truth.to_string(),
            several => several.each().join(", "),
        }
    }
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
        let plan = branch::plan(&context.branch).filter(|plan| !plan.is_empty());
        let (topic, origin) = match plan.zip(self.entry.filter(|entry| *entry > 0)) {
            Some((plan, entry)) => (plan.topic(entry).map_err(|flaw| flaw.to_string())?.key, Origin::Lesson),
            // Once there is a plan, a forgotten id must not cost the learner a card.
            None if self.skill.is_none()
                && let Some(current) = plan.and_then(|plan| plan.current()) =>
            {
                (current.key, Origin::Lesson)
            }
            None => (Topic::key_of(&self.skill.unwrap_or_default()), Origin::Placement),
        };
        let (answer, options) = (String::from(self.answer), Answer::Several(self.options).each());
        let form = self.form.and_then(|form| serde_json::from_value(form).ok()).unwrap_or_default();
        let hints = Vec::from_iter(
            self.hints.into_iter().flat_map(Answer::each).filter(|hint| !hint.trim().is_empty()).take(MOST_HINTS),
        );
        let needed = || [&self.question, &answer].into_iter().chain(&options);
        if needed().any(|text| text.trim().is_empty()) {
            return Err("The question, the answer and the options may not be empty.".into());
        } else if needed().chain(&hints).chain([&self.solution]).any(|text| text.len() > LONGEST_TEXT) {
            return Err(format!("No text may be longer than {LONGEST_TEXT} bytes."));
        }

        let key = match self.kind {
            Kind::Choice => choice(&options, &answer)?,
            Kind::Maths => Key::Maths { answer, form },
            Kind::Text => Key::Text(answer),
        };
        let exercise = Exercise {
            topic,
            question: self.question,
            key,
            hints,
            solution: self.solution,
            origin,
            languages: Default::default(),
        }
        .shuffled();
        let order = exercise.labelled().map(|(label, option)| format!("\n{label}) {option}"));
        let told = "The learner sees it now.".to_owned() + &order.collect::<String>();
        Ok(Output::from(told).followed_by(Body::Lesson(Lesson::pose(exercise))))
    }
}

fn choice(written: &[String], answer: &str) -> Result<Key, String> {
    let options = learning::unlabelled(written);
    let is_distinct = |(at, option): (usize, &String)| !options[..at].contains(option);
    if !(2..=MOST_OPTIONS).contains(&options.len()) || !options.iter().enumerate().all(is_distinct) {
        return Err(format!("Give 2 to {MOST_OPTIONS} options that differ."));
    }
    let right =
        learning::right_option(answer, written).ok_or("The answer must be one of the options, word for word.")?;
    Ok(Key::Choice { options, right })
}
