//! Workflows: saved graphs of steps, each of which is one turn in a chat of its own.

mod run;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use run::{Progress, Run, State};

use super::provider::{ModelRef, Name};
use crate::chat::{Options, Switch};

/// What a prompt calls the run's input.
pub const INPUT: &str = "input";
pub const MOST_STEPS: usize = 50;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Workflow {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(rename = "step")]
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    pub name: String,
    /// Steps whose output it gets, beside those that its prompt names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<String>,
    /// With `model`. Without them it is the default model.
    pub provider: Option<Name>,
    pub model: Option<String>,
    pub file_tools: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub disabled_tools: Vec<String>,
    pub todo_reminder: Option<bool>,
    /// `{{input}}` and `{{a step's name}}` stand for those texts.
    pub prompt: String,
}

/// Why a workflow cannot run.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Flaw {
    #[error("a workflow has 1 to {MOST_STEPS} steps")]
    Size,
    #[error("{0:?} is empty, reserved or taken")]
    Name(String),
    #[error("{0} has no prompt")]
    NoPrompt(String),
    #[error("{0} names only one of provider and model")]
    HalfModel(String),
    #[error("{step} comes after {unknown}, which is no step")]
    Unknown { step: String, unknown: String },
    #[error("these steps wait for each other: {}", .0.join(", "))]
    Cycle(Vec<String>),
}

impl Workflow {
    pub fn check(&self) -> Result<(), Flaw> {
        if !(1..=MOST_STEPS).contains(&self.steps.len()) {
            return Err(Flaw::Size);
        }
        for (index, step) in self.steps.iter().enumerate() {
            let name = step.name.clone();
            if !self.can_name(index, &name) {
                return Err(Flaw::Name(name));
            } else if step.prompt.trim().is_empty() {
                return Err(Flaw::NoPrompt(name));
            } else if step.provider.is_some() != step.model.is_some() {
                return Err(Flaw::HalfModel(name));
            } else if let Some(unknown) = step.after.iter().find(|earlier| self.position(earlier).is_none()) {
                return Err(Flaw::Unknown { step: name, unknown: unknown.clone() });
            }
        }
        self.layers().map(drop)
    }

    /// The steps that must be done before this one.
    pub fn needs(&self, index: usize) -> Vec<usize> {
        let step = &self.steps[index];
        let is_needed = |other: &Step| step.after.contains(&other.name) || step.mentions(&other.name);
        (0..self.steps.len()).filter(|other| is_needed(&self.steps[*other])).collect()
    }

    /// Each step lies in the first layer after all that it needs.
    pub fn layers(&self) -> Result<Vec<Vec<usize>>, Flaw> {
        let (mut layers, mut waiting) = (Vec::new(), Vec::<usize>::from_iter(0..self.steps.len()));
        while !waiting.is_empty() {
            let (ready, later): (Vec<usize>, Vec<usize>) =
                waiting.iter().partition(|index| !self.needs(**index).iter().any(|needed| waiting.contains(needed)));
            if ready.is_empty() {
                return Err(Flaw::Cycle(later.into_iter().map(|index| self.steps[index].name.clone()).collect()));
            }
            layers.push(ready);
            waiting = later;
        }
        Ok(layers)
    }

    pub fn can_name(&self, index: usize, name: &str) -> bool {
        let is_free = self.steps.iter().enumerate().all(|(other, step)| other == index || step.name != name);
        is_free && !["", INPUT].contains(&name) && name == name.trim() && !name.contains(['{', '}'])
    }

    /// Wherever it is named.
    pub fn rename(&mut self, index: usize, name: &str) {
        let old = std::mem::replace(&mut self.steps[index].name, name.into());
        for step in &mut self.steps {
            step.after.iter_mut().filter(|earlier| **earlier == old).for_each(|earlier| *earlier = name.into());
            step.prompt = fill(&step.prompt, |named| (named == old).then(|| placeholder(name)));
        }
    }

    pub fn remove(&mut self, index: usize) {
        let removed = self.steps.remove(index).name;
        for step in &mut self.steps {
            step.after.retain(|earlier| *earlier != removed);
            step.prompt = fill(&step.prompt, |named| (named == removed).then(String::new));
        }
    }

    /// A step has been renamed if a new name stands in its place and its own is gone.
    fn take_names(&mut self, edited: &Self) {
        for (index, now) in edited.steps.iter().enumerate().take(self.steps.len()) {
            let is_gone = edited.position(&self.steps[index].name).is_none();
            if edited.steps.len() == self.steps.len() && is_gone && self.can_name(index, &now.name) {
                self.rename(index, &now.name);
            }
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.steps.iter().position(|step| step.name == name)
    }
}

impl Step {
    pub fn mentions(&self, name: &str) -> bool {
        let mut is_mentioned = false;
        fill(&self.prompt, |named| {
            is_mentioned |= named == name;
            None
        });
        is_mentioned
    }

    pub fn model(&self) -> Option<ModelRef> {
        Some(ModelRef { provider: self.provider.clone()?, model: self.model.clone()? })
    }

    fn options(&self) -> Options {
        Options {
            model: self.model(),
            file_tools: self.file_tools.map(Switch::from),
            disabled_tools: self.disabled_tools.clone(),
            todo_reminder: self.todo_reminder.map(Switch::from),
            ..Options::default()
        }
    }
}

pub fn placeholder(name: &str) -> String {
    format!("{{{{{name}}}}}")
}

/// In one pass, so that braces in what is filled in stay text. So does a name that has no value.
fn fill(prompt: &str, mut value: impl FnMut(&str) -> Option<String>) -> String {
    let mut pieces = prompt.split("{{");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |filled, piece| {
        match piece.split_once("}}").and_then(|(name, rest)| Some((value(name.trim())?, rest))) {
            Some((value, rest)) => filled + &value + rest,
            None => filled + "{{" + piece,
        }
    })
}
