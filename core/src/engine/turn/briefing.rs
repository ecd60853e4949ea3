//! What a chat adds to the system message. It stays the same from turn to turn unless the user changes something.

use crate::base::home::Home;
use crate::chat::Options;
use crate::chat::learning::Goal;
use crate::feature::skill::{self, Found};
use crate::settings::Settings;
use crate::tool;

const TUTOR: &str = include_str!("../../../prompts/tutor.md");
const TUTOR_WITHOUT_TOOLS: &str = include_str!("../../../prompts/tutor-without-tools.md");
const SKILLS: &str = include_str!("../../../prompts/skills.md");

pub(crate) struct Briefing {
    goal: Option<String>,
    /// Rules, and the skills that the user chose for this chat.
    standing: Vec<String>,
    /// A line for each of the other skills.
    on_demand: Vec<String>,
    pub has_skills: bool,
}

impl Briefing {
    /// Blocks.
    pub(crate) fn gather(home: &Home, settings: &Settings, options: &Options) -> Self {
        let skills = skill::usable(home, settings);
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
    pub(crate) fn text(&self, has_tool: impl Fn(tool::Kind) -> bool) -> String {
        let role = if has_tool(tool::Kind::Exercise) { TUTOR } else { TUTOR_WITHOUT_TOOLS };
        let mut parts = Vec::from_iter(self.goal.as_ref().map(|goal| role.replace("{goal}", goal)));
        parts.extend(self.standing.iter().cloned());
        if has_tool(tool::Kind::Skill) && !self.on_demand.is_empty() {
            parts.push(SKILLS.to_owned() + &self.on_demand.join("\n"));
        }
        Vec::from_iter(parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty())).join("\n\n")
    }
}

fn goal(Goal { subject, level, target }: &Goal) -> String {
    let mut text = subject.clone();
    if !level.trim().is_empty() {
        text += &format!("\nTheir level: {level}");
    }
    text.extend(target.map(|target| format!("\nTheir target date: {target}")));
    text
}
