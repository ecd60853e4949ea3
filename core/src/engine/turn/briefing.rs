//! What a chat adds to the system message. It stays the same from turn to turn unless the user changes something.

use crate::base::home::Home;
use crate::chat::Options;
use crate::chat::learning::Goal;
use crate::context::builder::{Instructions, paragraphs};
use crate::feature::folder_rules::{self, FolderRules};
use crate::feature::project::Project;
use crate::feature::skill::{self, Found};
use crate::settings::Settings;
use crate::tool;

const TUTOR: &str = include_str!("../../../prompts/tutor.md");
const TUTOR_WITHOUT_TOOLS: &str = include_str!("../../../prompts/tutor-without-tools.md");
const SKILLS: &str = include_str!("../../../prompts/skills.md");

const FOLDER_RULES: &str = include_str!("../../../prompts/folder-rules.md");
/// In bytes. A small context window takes half a byte for each of its tokens.
const MOST_FOLDER_RULES: usize = 32 << 10;

pub(crate) struct Briefing {
    goal: Option<String>,
    general_rules: String,
    /// The working folder's rules, the project's, the chat's, and the skills that the user chose for it.
    standing: Vec<String>,
    /// A line for each of the other skills.
    on_demand: Vec<String>,
    pub has_skills: bool,
}

impl Briefing {
    /// Blocks.
    pub(crate) fn gather(
        home: &Home,
        settings: &Settings,
        project: Project,
        options: &Options,
        context_window: u32,
    ) -> Self {
        let agreed = |rules: &FolderRules| settings.folder_rules.get(&rules.folder) == Some(true);
        let folders =
            folder_rules::of_chat(home, settings, options).filter(agreed).map(|FolderRules { text, .. }| {
                let kept = &text[..text.floor_char_boundary(MOST_FOLDER_RULES.min(context_window as usize / 2))];
                format!(
                    "{FOLDER_RULES}\n{kept}{}",
                    if kept == text { "" } else { "\n(It goes on. Read the file for the rest.)" }
                )
            });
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
            general_rules: settings.rules.clone(),
            standing: folders.into_iter().chain([project.rules, options.rules.clone()]).chain(chosen).collect(),
            on_demand: others.into_iter().filter_map(line).collect(),
            has_skills: !skills.is_empty(),
        }
    }

    /// It speaks of no tool that the model does not have.
    pub(crate) fn instructions(&self, has_tool: impl Fn(tool::Kind) -> bool) -> Instructions {
        let role = if has_tool(tool::Kind::Exercise) { TUTOR } else { TUTOR_WITHOUT_TOOLS };
        let role = self.goal.as_ref().map(|goal| role.replace("{goal}", goal));
        let offers_skills = has_tool(tool::Kind::Skill) && !self.on_demand.is_empty();
        let skills = if offers_skills { SKILLS.to_owned() + &self.on_demand.join("\n") } else { String::new() };
        Instructions {
            for_all_chats: paragraphs([&self.general_rules, &skills]),
            for_this_chat: paragraphs(role.iter().chain(&self.standing)),
        }
    }
}

fn goal(Goal { subject, level, target, .. }: &Goal) -> String {
    let mut text = subject.clone();
    if !level.trim().is_empty() {
        text += &format!("\nTheir level: {level}");
    }
    text.extend(target.map(|target| format!("\nTheir target date: {target}")));
    text
}
