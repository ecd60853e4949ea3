//! The text of a `SKILL.md`.

use serde::Deserialize;

use super::{Fault, Skill};

const FENCE: &str = "---";
const LONGEST_DESCRIPTION: usize = 1024;

#[derive(Deserialize)]
struct FrontMatter {
    description: Option<String>,
}

pub(crate) fn parse(text: &str) -> Result<Skill, Fault> {
    let lines: Vec<&str> = text.trim_start().lines().collect();
    let mut parts = lines.splitn(3, |line| line.trim_end() == FENCE);
    let (Some([]), Some(front), Some(body)) = (parts.next(), parts.next(), parts.next()) else {
        return Err(Fault::NoFrontMatter);
    };
    let description = description(front).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    if description.is_empty() {
        return Err(Fault::NoDescription);
    }
    let body = body.join("\n").trim_start_matches('\n').trim_end().to_owned();
    Ok(Skill { description: description.chars().take(LONGEST_DESCRIPTION).collect(), body })
}

/// Only this key is read, so a mistake in another does no harm.
fn description(front: &[&str]) -> Option<String> {
    let mut lines = front.iter().copied().skip_while(|line| !line.starts_with("description:"));
    let first = lines.next()?;
    let rest = lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t']));
    let entry = std::iter::once(first).chain(rest).collect::<Vec<_>>().join("\n");
    match yaml_serde::from_str::<FrontMatter>(&entry) {
        Ok(front) => front.description,
        // Real files leave colons unquoted, which is not YAML.
        Err(_) => entry.split_once(':').map(|(_, value)| value.into()),
    }
}
