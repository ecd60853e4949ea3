//! What a chat adds to the system message. It stays the same from turn to turn unless the user changes something.

use crate::chat::Options;
use crate::learning::Goal;
use crate::skill::Found;
use crate::{Home, Settings, tool};

const TUTOR: &str = include_str!("../../../prompts/tutor.md");
const TUTOR_WITHOUT_TOOLS: &str = include_str!("../../../prompts/tutor-without-tools.md");
const SKILLS: &str = include_str!("../../../prompts/skills.md");

pub struct Briefing {
    goal: Option<String>,
    /// Rules, and the skills that the user chose for this chat.
    standing: Vec<String>,
    /// A line for each of the other skills.
    on_demand: Vec<String>,
    pub has_skills: bool,
}

impl Briefing {
    /// Blocks.
    pub fn gather(home: &Home, settings: &Settings, options: &Options) -> Self {
        let skills = settings.usable_skills(home);
        let (chosen, others): (Vec<&Found>, Vec<&Found>) =
            skills.iter().partition(|found| options.skills.contains(&found.name));
        let chosen =
            chosen.iter().map(|found| format!("Follow the skill {}:\n{}", found.name, tool::skill_instructions(found)));
        let line = |found: &Found| {
            Some(format!("- {}: {}", found.name, found.skill.as_ref().ok()?.description.replace('\n', " ")))
        };
        Self {
            goal: options.learning.as_ref().map(goal),
            standing: [settings.rules.clone(), options.rules.clone()].into_iter().chain(chosen).collect(),
            on_demand: others.into_iter().filter_map(line).collect(),
            has_skills: !skills.is_empty(),
        }
    }

    /// It speaks of no tool that the model does not have.
    pub fn text(&self, has_tool: impl Fn(&str) -> bool) -> String {
        let role = if has_tool(tool::GIVE_EXERCISE) { TUTOR } else { TUTOR_WITHOUT_TOOLS };
        let tutor = self.goal.as_ref().map(|goal| role.replace("{goal}", goal));
        let skills = (has_tool("skill_read") && !self.on_demand.is_empty())
            .then(|| SKILLS.to_owned() + &self.on_demand.join("\n"));
        let parts = tutor.iter().chain(&self.standing).chain(&skills).map(|part| part.trim());
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    }
}

fn goal(Goal { subject, level, target }: &Goal) -> String {
    let level = (!level.trim().is_empty()).then(|| format!("\nTheir level: {level}"));
    let target = target.map(|target| format!("\nTheir target date: {target}"));
    [subject.clone()].into_iter().chain(level).chain(target).collect()
}
