//! One run of a workflow, as it is stored. It only says what comes next; the engine does it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{INPUT, Workflow, fill};
use crate::chat::{Chat, Id, Options};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub id: Id<Run>,
    pub name: String,
    /// As it was then.
    pub workflow: Workflow,
    pub input: String,
    /// The input came through a pipe, and not from the user's keys.
    #[serde(default)]
    pub is_piped: bool,
    pub started: Timestamp,
    /// One for each of the workflow's.
    pub steps: Vec<Progress>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub chat: Id<Chat>,
    pub state: State,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    #[default]
    Waiting,
    Running,
    /// With its output.
    Done(String),
    /// With the reason, in the user's language.
    Failed(String),
    Stopped,
}

impl Run {
    pub fn new(name: String, workflow: Workflow, input: String) -> Self {
        let steps = workflow.steps.iter().map(|_| Progress::default()).collect();
        Self { id: Id::random(), name, workflow, input, is_piped: false, started: Timestamp::now(), steps }
    }

    /// Keeps the outputs so far. The other steps are tried again as `edited` has them, if it still has the same steps.
    pub fn again(mut self, edited: Option<&Workflow>) -> Self {
        let mut workflow = self.workflow.clone();
        edited.into_iter().for_each(|edited| workflow.take_names(edited));
        for (step, progress) in workflow.steps.iter_mut().zip(&mut self.steps) {
            if progress.output().is_none() {
                progress.state = State::Waiting;
                edited
                    .and_then(|edited| edited.steps.get(edited.position(&step.name)?))
                    .inspect(|now| step.clone_from(now));
            }
        }
        if workflow.check().is_ok() { Self { workflow, ..self } } else { self }
    }

    pub fn is_running(&self) -> bool {
        self.steps.iter().any(|step| step.state == State::Running)
    }

    pub fn is_done(&self) -> bool {
        self.steps.iter().all(|step| step.output().is_some())
    }

    pub(crate) fn halt(&mut self) {
        self.steps.iter_mut().filter(|step| step.state == State::Running).for_each(|step| step.state = State::Stopped);
    }

    /// The steps that wait for nothing any more.
    pub(crate) fn ready(&self) -> Vec<usize> {
        let is_ready = |index: &usize| {
            self.steps[*index].state == State::Waiting
                && self.workflow.needs(*index).iter().all(|needed| self.steps[*needed].output().is_some())
        };
        (0..self.steps.len()).filter(is_ready).collect()
    }

    /// The names and outputs of the steps that no other needs.
    pub fn results(&self) -> impl Iterator<Item = (&str, &str)> {
        let needed: Vec<usize> = (0..self.steps.len()).flat_map(|index| self.workflow.needs(index)).collect();
        let last = (0..self.steps.len()).filter(move |index| !needed.contains(index));
        last.filter_map(|index| Some((self.workflow.steps[index].name.as_str(), self.steps[index].output()?)))
    }

    /// What a step needs and its prompt does not place comes after it. A first step always gets the input.
    pub(crate) fn prompt(&self, index: usize) -> String {
        self.filled(index, |name| match name {
            INPUT => Some(self.input.clone()),
            _ => self.steps[self.workflow.position(name)?].output().map(str::to_owned),
        })
    }

    /// The prompt without all that the user did not write.
    pub(crate) fn typed(&self, index: usize) -> String {
        self.filled(index, |name| Some(if name == INPUT && !self.is_piped { self.input.clone() } else { "\n".into() }))
    }

    fn filled(&self, index: usize, value: impl Fn(&str) -> Option<String> + Copy) -> String {
        let (step, needs) = (&self.workflow.steps[index], self.workflow.needs(index));
        let names = needs
            .iter()
            .map(|needed| self.workflow.steps[*needed].name.as_str())
            .chain(needs.is_empty().then_some(INPUT));
        let unplaced = names.filter(|name| !step.mentions(name)).filter_map(|name| {
            value(name).filter(|text| !text.trim().is_empty()).map(|text| format!("\n\n{name}:\n{text}"))
        });
        fill(&step.prompt, value).trim().to_owned() + &unplaced.collect::<String>()
    }

    pub fn options(&self, index: usize) -> Options {
        Options { run: Some(self.id), ..self.workflow.steps[index].options() }
    }
}

impl Progress {
    pub fn output(&self) -> Option<&str> {
        if let State::Done(output) = &self.state { Some(output) } else { None }
    }
}
