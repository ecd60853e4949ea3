//! Markdown that has no pages, cut into parts that know their headings.

use std::collections::HashMap;

use super::{Extracted, Kind, TEXT_PAGE_BYTES, text};
use crate::media::table::shortened;

/// A shorter part takes the next section in too, unless that is a chapter.
const LEAST_BYTES: usize = TEXT_PAGE_BYTES / 4;

pub(super) fn cut(markdown: &str) -> Extracted {
    let mut extracted = Extracted::new(Kind::Parts, Vec::new());
    let mut add = |section: &str, path: &[(usize, String)]| {
        let heading = Vec::from_iter(path.iter().map(|(_, title)| title.as_str())).join(" › ");
        extracted.pages.extend(text::cut(section));
        extracted.headings.resize(extracted.pages.len(), heading);
    };
    let (mut path, mut path_at_start) = (Vec::<(usize, String)>::new(), Vec::new());
    let (mut start, mut at, mut is_code) = (0, 0, false);
    for line in markdown.split_inclusive('\n') {
        is_code ^= line.starts_with("```");
        let title = line.trim_start_matches('#');
        let level = line.len() - title.len();
        if !is_code && (1..=3).contains(&level) && title.starts_with(' ') {
            path.retain(|(outer, _)| *outer < level);
            path.push((level, shortened(title.trim().trim_matches('*'))));
            if level == 1 || at == 0 || at - start >= LEAST_BYTES {
                add(&markdown[start..at], &path_at_start);
                (start, path_at_start) = (at, path.clone());
            } else {
                // The part is now only in what both sections are in.
                path_at_start.retain(|(outer, _)| *outer < level);
            }
        }
        at += line.len();
    }
    add(&markdown[start..], &path_at_start);
    extracted
}

/// Moves each footnote from the end to below the paragraph that refers to it, so that both are on one page.
pub(super) fn with_notes_in_place(markdown: &str) -> String {
    let Some(first) = markdown.find("\n[^1]: ") else { return markdown.to_owned() };
    let (body, notes) = markdown.split_at(first);
    let notes = Vec::from_iter(notes.split("\n[^").skip(1).map(|note| (label(note), note.trim_end())));
    let mut waiting = HashMap::<_, _>::from_iter(notes.iter().copied());
    let mut placed = String::with_capacity(markdown.len());
    for paragraph in body.trim_end().split("\n\n") {
        placed.extend([paragraph, "\n\n"]);
        for note in paragraph.split("[^").skip(1).filter_map(|reference| waiting.remove(label(reference))) {
            placed.extend(["[^", note, "\n\n"]);
        }
    }
    for (_, note) in notes.iter().filter(|(label, _)| waiting.contains_key(label)) {
        placed.extend(["[^", note, "\n\n"]);
    }
    placed
}

fn label(after_opening: &str) -> &str {
    after_opening.split(']').next().unwrap_or_default()
}
