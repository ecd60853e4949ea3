use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Icon, Kind, Need, Output, Tool};
use crate::feature::skill;

#[derive(Deserialize, JsonSchema)]
pub(super) struct SkillRead {
    name: String,
    /// One of its files, in place of its instructions.
    file: Option<String>,
}

impl Tool for SkillRead {
    const NAME: &str = "skill_read";
    const DESCRIPTION: &str = "Loads a skill's instructions, or one of its files.";
    const NEEDS: Need = Need::Skill;
    const KIND: Kind = Kind::Skill;
    const ICON: Icon = Icon::Skill;
    const SUBJECT: &[&str] = &["name"];

    fn run(self, context: &Context) -> Result<Output, String> {
        let skills = skill::usable(&context.home, &context.settings);
        let found = skills.iter().find(|found| found.name == self.name.trim()).ok_or("There is no such skill.")?;
        if let Some(file) = self.file.filter(|file| !file.is_empty()) {
            return Ok(skill::read(found, &file).map_err(|fault| fault.to_string())?.into());
        }
        Ok(instructions(found).into())
    }
}

/// With the files that they may refer to. Blocks.
pub(crate) fn instructions(found: &skill::Found) -> String {
    let body = found.skill.as_ref().map_or("", |skill| skill.body.trim());
    let files = skill::files(found);
    if files.is_empty() {
        return body.into();
    }
    format!("{body}\n\n(Its files, for skill_read, are in {}: {})", found.folder.display(), files.join(", "))
}
