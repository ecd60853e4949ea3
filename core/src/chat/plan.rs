//! The long-term plan: what a chat sets out to do over many messages.

use serde::{Deserialize, Serialize};

use super::Id;
use super::task::{Status, Task};

const MOST_TOPICS: usize = 200;
const LONGEST_TITLE: usize = 200;

/// Each entry is followed by its subtasks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Plan(Vec<Topic>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Topic {
    /// Made from its first title. Numbers are given out again after a Rewind, so reviews refer to this.
    pub key: Id<Topic>,
    #[serde(flatten)]
    pub task: Task,
}

/// By the model or the user. Entries are named by [`Task::id`].
#[derive(Debug, Clone, PartialEq)]
pub enum Edit {
    Add {
        title: String,
        parent: Option<usize>,
    },
    Rename(usize, String),
    Mark(usize, Status),
    /// Past its neighbour on the same level.
    Raise(usize),
    Lower(usize),
    /// With its subtasks.
    Remove(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("The plan has no entry {0}.")]
    Unknown(usize),
    #[error("Entry {0} is a subtask, and cannot have subtasks.")]
    TooDeep(usize),
    #[error("A title has 1 to {LONGEST_TITLE} characters.")]
    Title,
    #[error("A plan has at most {MOST_TOPICS} entries.")]
    Full,
}

impl Topic {
    /// That of an entry with this title that is no subtask, whether or not it exists yet.
    pub(crate) fn key_of(title: &str) -> Id<Self> {
        Id::derived(&checked(title).unwrap_or_default().to_lowercase())
    }
}

impl Plan {
    pub fn topics(&self) -> &[Topic] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn topic(&self, id: usize) -> Result<&Topic, Flaw> {
        self.position(id).map(|at| &self.0[at])
    }

    pub fn by_key(&self, key: Id<Topic>) -> Option<&Topic> {
        self.0.iter().find(|topic| topic.key == key)
    }

    /// Without the discarded ones.
    pub(crate) fn subtasks(&self, of: &Topic) -> impl Iterator<Item = &Topic> {
        let parent = Some(of.task.id);
        self.0.iter().filter(move |topic| topic.task.parent == parent && topic.task.status != Status::Discarded)
    }

    /// What there is to learn or do: the entries that are neither discarded nor split into subtasks.
    pub fn leaves(&self) -> impl Iterator<Item = &Topic> {
        let is_kept = |id| self.topic(id).is_ok_and(|topic| topic.task.status != Status::Discarded);
        self.0.iter().filter(move |topic| {
            is_kept(topic.task.id) && topic.task.parent.is_none_or(is_kept) && self.subtasks(topic).next().is_none()
        })
    }

    /// The entry in progress, or else the first open one.
    pub fn current(&self) -> Option<&Topic> {
        let first = |status| self.leaves().find(|topic| topic.task.status == status);
        first(Status::InProgress).or_else(|| first(Status::Open))
    }

    pub(crate) fn apply(&mut self, edit: Edit) -> Result<(), Flaw> {
        match edit {
            Edit::Add { title, parent } => self.add(checked(&title)?, parent)?,
            Edit::Rename(id, title) => self.task_mut(id)?.title = checked(&title)?,
            Edit::Mark(id, status) => self.task_mut(id)?.status = status,
            Edit::Raise(id) => {
                let own = self.span(id)?;
                if let Some(above) = self.sibling(id, self.0[..own.start].iter().rev()) {
                    let start = self.position(above)?;
                    self.0[start..own.end].rotate_right(own.len());
                }
            }
            Edit::Lower(id) => {
                if let Some(below) = self.sibling(id, self.0[self.span(id)?.end..].iter()) {
                    self.apply(Edit::Raise(below))?;
                }
            }
            Edit::Remove(id) => drop(self.0.drain(self.span(id)?)),
        }
        Ok(())
    }

    /// Adding what is there already changes nothing, since models repeat themselves.
    fn add(&mut self, title: String, parent: Option<usize>) -> Result<(), Flaw> {
        let (at, mut name) = match parent {
            None => (self.0.len(), title.to_lowercase()),
            Some(id) if self.topic(id)?.task.parent.is_some() => return Err(Flaw::TooDeep(id)),
            Some(id) => (self.span(id)?.end, format!("{} {}", self.topic(id)?.key, title.to_lowercase())),
        };
        if self.0.iter().any(|topic| topic.task.parent == parent && topic.task.title == title) {
            return Ok(());
        } else if self.0.len() >= MOST_TOPICS {
            return Err(Flaw::Full);
        }
        while self.by_key(Id::derived(&name)).is_some() {
            name.push('+');
        }
        let id = self.0.iter().map(|topic| topic.task.id).max().unwrap_or(0).saturating_add(1);
        self.0.insert(at, Topic { key: Id::derived(&name), task: Task { id, title, status: Status::Open, parent } });
        Ok(())
    }

    fn position(&self, id: usize) -> Result<usize, Flaw> {
        self.0.iter().position(|topic| topic.task.id == id).ok_or(Flaw::Unknown(id))
    }

    fn task_mut(&mut self, id: usize) -> Result<&mut Task, Flaw> {
        self.position(id).map(|at| &mut self.0[at].task)
    }

    /// The positions of an entry and its subtasks.
    fn span(&self, id: usize) -> Result<std::ops::Range<usize>, Flaw> {
        let start = self.position(id)?;
        Ok(start..start + 1 + self.0[start + 1..].iter().take_while(|topic| topic.task.parent == Some(id)).count())
    }

    fn sibling<'a>(&self, id: usize, mut among: impl Iterator<Item = &'a Topic>) -> Option<usize> {
        let parent = self.topic(id).ok()?.task.parent;
        among.find(|topic| topic.task.parent == parent).map(|topic| topic.task.id)
    }
}

fn checked(title: &str) -> Result<String, Flaw> {
    let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    if (1..=LONGEST_TITLE).contains(&title.chars().count()) { Ok(title) } else { Err(Flaw::Title) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(title: &str, parent: Option<usize>) -> Edit {
        Edit::Add { title: title.into(), parent }
    }

    /// Applies edits to the plan `a (a1 a2) b`.
    fn edited(edits: impl IntoIterator<Item = Edit>) -> Result<Plan, Flaw> {
        let mut plan = Plan::default();
        let start = [add("a", None), add("b", None), add("a1", Some(1)), add("a2", Some(1))];
        start.into_iter().chain(edits).try_for_each(|edit| plan.apply(edit)).map(|()| plan)
    }

    fn titles<'a>(topics: impl IntoIterator<Item = &'a Topic>) -> String {
        topics.into_iter().map(|topic| topic.task.title.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn subtasks_stay_with_their_entry() {
        for (edit, expected) in [
            (Edit::Lower(1), "b a a1 a2"),
            (Edit::Raise(2), "b a a1 a2"),
            (Edit::Raise(4), "a a2 a1 b"),
            (Edit::Raise(3), "a a1 a2 b"),
            (Edit::Lower(4), "a a1 a2 b"),
            (Edit::Remove(1), "b"),
            (add(" a ", None), "a a1 a2 b"),
        ] {
            assert_eq!(titles(edited([edit]).unwrap().topics()), expected);
        }
    }

    #[test]
    fn a_bad_edit_names_its_flaw() {
        assert_eq!(edited([add("deep", Some(3))]), Err(Flaw::TooDeep(3)));
        assert_eq!(edited([Edit::Mark(9, Status::Done)]), Err(Flaw::Unknown(9)));
        assert_eq!(edited([Edit::Rename(1, " ".into())]), Err(Flaw::Title));
    }

    #[test]
    fn a_discarded_entry_takes_its_subtasks_out_of_the_count() {
        assert_eq!(titles(edited([]).unwrap().leaves()), "a1 a2 b");
        assert_eq!(titles(edited([Edit::Mark(1, Status::Discarded)]).unwrap().leaves()), "b");
    }

    #[test]
    fn a_key_outlasts_its_title_and_is_never_shared() {
        let plan = edited([Edit::Rename(2, "c".into()), add("b", None)]).unwrap();
        assert_eq!(plan.topic(2).unwrap().key, edited([]).unwrap().topic(2).unwrap().key);
        assert_ne!(plan.topic(2).unwrap().key, plan.topic(5).unwrap().key);
    }
}
