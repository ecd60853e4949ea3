//! What a tool says of itself, so that nothing else has to know it by its name.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Plain,
    /// Its subject is a line for the shell.
    Command,
    /// Its result is the user's answers.
    Question,
    /// Its arguments hold the answer, so a transcript must not show them.
    Exercise,
    /// Its picture says it all.
    Screenshot,
    /// It reads a skill.
    Skill,
    /// It only ticks a task off.
    Tick,
    /// Its result repeats the chat, so a search leaves it out.
    Recall,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Tool,
    Terminal,
    Chart,
    Plan,
    Tasks,
    Skill,
    Web,
}

/// What a call does, for the line that sums several up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Deed {
    Read,
    Searched,
    Changed,
    Ran,
    Browsed,
    Calculated,
    Charted,
    Planned,
    Other,
}
