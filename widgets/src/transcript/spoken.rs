//! Finding the sentence that is being read aloud.

use super::Content;
use super::section::{Role, RowId, Section, SectionId};
use super::selection::{Place, Selection};
use crate::embed::Key;
use waggle_markup::markdown;

impl Content {
    /// Marks a sentence of the section with this key, or else of the last response. Of several, the next.
    pub fn mark_spoken(&mut self, markdown: &str, within: Option<Key>) {
        let response =
            self.sections.iter().rev().take_while(|(_, section)| within.is_some() || section.role != Role::User);
        let mut sections = Vec::from_iter(response.filter(|(_, section)| match within {
            Some(_) => section.key == within,
            None => matches!(section.role, Role::Answer { .. } | Role::Card(_)),
        }));
        sections.reverse();
        // A sentence on its own may be parsed otherwise than in its place, but its letters are the same.
        let wanted = Vec::from_iter(markdown::plain(markdown).chars().filter(|it| it.is_alphanumeric()));
        let after = self.spoken.map(|spoken| spoken.end);
        self.spoken = [after, None].into_iter().find_map(|after| find(&sections, &wanted, after));
    }

    pub fn unmark_spoken(&mut self) {
        self.spoken = None;
    }
}

fn find(sections: &[(SectionId, &Section)], wanted: &[char], after: Option<Place>) -> Option<Selection> {
    let blocks = sections.iter().flat_map(|(id, section)| {
        section.blocks().iter().enumerate().map(|(index, block)| (RowId::block(*id, index), block))
    });
    blocks.skip_while(|(row, _)| after.is_some_and(|after| *row < after.row)).find_map(|(row, block)| {
        let texts = block.kind.texts();
        let letters = texts.iter().enumerate().flat_map(|(cell, text)| {
            text.char_indices().map(move |(byte, letter)| (Place { row, cell, byte }, letter))
        });
        let letters =
            Vec::from_iter(letters.filter(|(place, letter)| letter.is_alphanumeric() && Some(*place) >= after));
        let found = letters.windows(wanted.len().max(1)).find(|run| run.iter().map(|(_, letter)| letter).eq(wanted))?;
        let (start, last) = (found[0].0, found[found.len() - 1].0);
        let rest = &texts[last.cell][last.byte..];
        Some(Selection {
            start,
            end: Place { byte: last.byte + rest.find(char::is_whitespace).unwrap_or(rest.len()), ..last },
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use waggle_markup::markdown::Syntax;

    #[test]
    fn the_mark_moves_on_through_sentences_that_are_alike() {
        let answer = Section::new(
            Role::Answer { caption: String::new(), details: String::new() },
            Syntax::Markdown,
            "**Go. Go.** Stop!".into(),
        );
        let mut content = Content::new(vec![Section::new(Role::User, Syntax::Plain, "Go.".into()), answer]);
        let marked = ["**Go. ", "Go.** ", "Stop!", "**Go. ", "Absent."].map(|sentence| {
            content.mark_spoken(sentence, None);
            content.spoken.map(|spoken| spoken.start.byte..spoken.end.byte)
        });
        assert_eq!(marked, [Some(0..3), Some(4..7), Some(8..13), Some(0..3), None]);
    }
}
