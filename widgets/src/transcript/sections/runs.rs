//! Runs: steps in a row, folded into one line.

use super::Sections;
use crate::transcript::section::{Heading, SectionId, Stride};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Run {
    pub last: SectionId,
    pub is_open: bool,
}

impl Sections {
    /// With its first section.
    pub(crate) fn run_around(&self, id: SectionId) -> Option<(SectionId, Run)> {
        let (first, run) = self.runs.range(..=id).next_back()?;
        (id <= run.last).then_some((*first, *run))
    }

    pub(crate) fn heading_of(&self, run: Run) -> Option<&Heading> {
        if let Stride::Next(heading) = &self.get(run.last)?.stride { Some(heading) } else { None }
    }

    /// Of the run that the section is in, if it is in one.
    pub(crate) fn set_run_open(&mut self, id: SectionId, is_open: bool) {
        if let Some((first, run)) = self.run_around(id).filter(|(_, run)| run.is_open != is_open) {
            self.runs.insert(first, Run { is_open, ..run });
            self.hide(first, run.last, !is_open);
            self.weigh_from(first);
        }
    }

    /// Returns the first section whose weight may have changed.
    pub(super) fn join_run(&mut self, id: SectionId) -> Option<SectionId> {
        let Stride::Next(_) = self.get(id)?.stride else { return None };
        let previous = self.step_before(id)?;
        // A step that is being read stays in sight.
        let new = (previous, Run { last: id, is_open: self.get(previous)?.is_open });
        let (first, Run { is_open, .. }) = self.run_around(previous).unwrap_or(new);
        self.runs.insert(first, Run { last: id, is_open });
        self.hide(previous, id, !is_open);
        Some(previous)
    }

    /// Before the last section is removed.
    pub(super) fn leave_run(&mut self, id: SectionId) {
        let Some(((first, run), previous)) = self.run_around(id).zip(self.step_before(id)) else { return };
        if previous == first {
            self.runs.remove(&first);
            self.hide(first, id, false);
        } else {
            self.runs.insert(first, Run { last: previous, ..run });
            self.hide(SectionId(previous.0 + 1), id, false);
        }
        self.weigh_from(previous);
    }

    fn step_before(&self, id: SectionId) -> Option<SectionId> {
        let mut earlier = (self.first..id.0).rev().map(SectionId).filter_map(|id| Some((id, &self.get(id)?.stride)));
        let (previous, stride) = earlier.find(|(_, stride)| **stride != Stride::Aside)?;
        (*stride != Stride::Alone).then_some(previous)
    }

    fn hide(&mut self, first: SectionId, last: SectionId, is_hidden: bool) {
        if let Some((first, last)) = self.index(first).zip(self.index(last)) {
            self.list.range_mut(first..=last).for_each(|(_, section)| section.is_hidden = is_hidden);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Icon;
    use crate::transcript::section::{Part, Role, Section, Sign, Tone};
    use waggle_markup::markdown::Syntax;

    fn heading() -> Heading {
        Heading { sign: Sign::Icon(Icon::Tool), title: String::new(), tone: Tone::Quiet }
    }

    /// The sections that show, and `R` for the line of a run. The way back has to pass the same rows.
    fn outline(sections: &Sections) -> String {
        let rows = Vec::from_iter(std::iter::successors(sections.first_row(), |row| sections.after(*row)));
        assert!(std::iter::successors(sections.last_row(), |row| sections.before(*row)).eq(rows.iter().rev().copied()));
        let shown = rows.iter().map(|row| match row.part {
            Part::Run => "R",
            Part::Head => sections.get(row.section).unwrap().body.source(),
            _ => "",
        });
        shown.collect()
    }

    #[test]
    fn steps_fold_as_they_come_and_unfold_as_they_go() {
        let next = || Stride::Next(heading().into());
        let strides =
            [Stride::Aside, Stride::First, Stride::Aside, next(), next(), Stride::Aside, Stride::Alone, next()];
        let section =
            |(name, stride)| Section::new(Role::Fold(heading()), Syntax::Plain, format!("{name}")).in_run(stride);
        let all = Vec::from_iter(('a'..).zip(strides).map(section));
        let expected = ["a", "ab", "abc", "aR", "aR", "aRf", "aRfg", "aRfgh"];

        let mut sections = Sections::default();
        for (section, expected) in all.iter().zip(expected) {
            sections.push_back(section.clone());
            assert_eq!(outline(&sections), expected);
        }
        for expected in expected.iter().rev() {
            assert_eq!(outline(&sections), *expected);
            sections.pop_back();
        }
        sections.prepend(all);
        assert_eq!(outline(&sections), "aRfgh");
        sections.set_run_open(SectionId(sections.first + 2), true);
        assert_eq!(outline(&sections), "aRbcdefgh");
    }
}
