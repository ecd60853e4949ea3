//! The five sections of a handover report.

use crate::chat::entry::Flaw;

const HEADINGS: [&str; 5] = ["Goal", "Progress", "Decisions", "Facts", "Next steps"];
/// A report whose sections hold fewer letters and digits in all says nothing.
const LEAST_CONTENT: usize = 20;
const FILLERS: [&str; 7] = ["none", "na", "nothing", "unknown", "tbd", "keine", "nichts"];

/// The report in its plain form. Models decorate headings in many ways, and a section may have nothing to say.
pub(crate) fn validate(text: &str) -> Result<String, Flaw> {
    let (mut missing, mut content) = (Vec::new(), 0);
    for (heading, section) in HEADINGS.into_iter().zip(sections(text)) {
        match section.map(|text| text.replace(|character: char| !character.is_alphanumeric(), "").to_lowercase()) {
            None => missing.push(heading.to_owned()),
            Some(letters) if FILLERS.contains(&letters.as_str()) => {}
            Some(letters) => content += letters.len(),
        }
    }
    if !missing.is_empty() && !text.trim().is_empty() {
        Err(Flaw::MissingSections(missing))
    } else if content < LEAST_CONTENT {
        Err(Flaw::Empty)
    } else {
        Ok(shortened(text, usize::MAX))
    }
}

/// Within about `bytes`. Long sections give way, so that the last ones are not the ones to go.
pub(crate) fn shortened(report: &str, bytes: usize) -> String {
    let sections = sections(report).map(|section| section.unwrap_or_default().trim().to_owned());
    let mut lengths = sections.each_ref().map(String::len);
    lengths.sort_unstable();
    let (mut left, mut longest) = (bytes, 0);
    for (index, length) in lengths.into_iter().enumerate() {
        longest = length.min(left / (HEADINGS.len() - index));
        left -= longest;
    }
    let written = HEADINGS.iter().zip(&sections).map(|(heading, section)| {
        format!(
            "## {heading}\n{}{}",
            &section[..section.floor_char_boundary(longest)],
            if section.len() > longest { "…" } else { "" }
        )
    });
    written.collect::<Vec<_>>().join("\n\n")
}

fn sections(text: &str) -> [Option<String>; 5] {
    let (mut sections, mut current): ([Option<String>; 5], _) = Default::default();
    for mut line in text.lines() {
        if let Some((index, rest)) = heading(line).filter(|(index, _)| sections[*index].is_none()) {
            (current, line) = (Some(index), rest);
        }
        if let Some(index) = current {
            sections[index].get_or_insert_default().extend([line, "\n"]);
        }
    }
    sections
}

/// Which heading a line is, and what follows its colon.
fn heading(line: &str) -> Option<(usize, &str)> {
    let (title, rest) = line.split_once(':').unwrap_or((line, ""));
    let title = title.trim_matches(|character: char| !character.is_alphabetic());
    let is_it = |heading: &&str| title.trim_end_matches(['s', 'S']).eq_ignore_ascii_case(heading.trim_end_matches('s'));
    Some((HEADINGS.iter().position(is_it)?, rest.trim_start_matches(['*', '_', ' '])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_needs_all_sections_and_something_in_them() {
        let of = |content: &str| HEADINGS.map(|heading| format!("## {heading}\n{content}")).join("\n");
        assert_eq!(validate(&of("None.")), Err(Flaw::Empty));
        assert_eq!(validate(" "), Err(Flaw::Empty));
        assert_eq!(
            validate(&of("Plant trees.").replace("Facts", "Other")),
            Err(Flaw::MissingSections(vec!["Facts".into()]))
        );

        let decorated = "Sure!\n**Goal:** Plant an orchard of pears.\n2. PROGRESS\nRows marked.\n### Decisions\n-\nFacts: none\n# Next Steps\nDig.";
        let plain = "## Goal\nPlant an orchard of pears.\n\n## Progress\nRows marked.\n\n## Decisions\n-\n\n## Facts\nnone\n\n## Next steps\nDig.";
        assert_eq!(validate(decorated).unwrap(), plain);
    }

    #[test]
    fn shortening_spares_the_short_sections() {
        let short = shortened(
            &format!(
                "## Goal\n{}\n## Progress\n## Decisions\n## Facts\n## Next steps\nDig the holes.",
                "ä".repeat(900)
            ),
            200,
        );
        assert!(short.len() < 300 && short.ends_with("Dig the holes."), "{short}");
    }
}
