//! The list of sections, and the way from row to row through it.

mod runs;

use std::collections::{BTreeMap, VecDeque};
use std::ops::{Range, RangeInclusive};

use waggle_markup::markdown::Block;

use self::runs::Run;
use super::section::{Part, RowId, Section, SectionId};

const KEPT_PARSED: i64 = 6;

#[derive(Debug, Default)]
pub(super) struct Sections {
    /// Each with the sum of the weights before it.
    list: VecDeque<(f64, Section)>,
    first: i64,
    /// By their first sections.
    runs: BTreeMap<SectionId, Run>,
}

impl Sections {
    pub(crate) fn get(&self, id: SectionId) -> Option<&Section> {
        self.list.get(self.index(id)?).map(|(_, section)| section)
    }

    pub(crate) fn block(&self, row: RowId) -> Option<(&Section, &Block)> {
        let (Part::Block(index), Some(section)) = (row.part, self.get(row.section)) else { return None };
        Some((section, section.blocks().get(index)?))
    }

    pub(crate) fn ids(&self) -> Option<RangeInclusive<SectionId>> {
        (!self.list.is_empty()).then(|| SectionId(self.first)..=SectionId(self.first + self.list.len() as i64 - 1))
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (SectionId, &Section)> {
        self.list.iter().enumerate().map(|(index, (_, section))| (SectionId(self.first + index as i64), section))
    }

    pub(crate) fn push_back(&mut self, section: Section) -> SectionId {
        self.list.push_back((self.span().end, section));
        let id = SectionId(self.first + self.list.len() as i64 - 1);
        if let Some(hidden) = self.join_run(id) {
            self.weigh_from(hidden);
        }
        id
    }

    pub(crate) fn prepend(&mut self, sections: Vec<Section>) {
        let added = self.first - sections.len() as i64..self.first;
        self.first = added.start;
        self.list.reserve_exact(sections.len());
        sections.into_iter().rev().for_each(|section| self.list.push_front((0.0, section)));
        for id in added {
            self.join_run(SectionId(id));
        }
        self.weigh_from(SectionId(self.first));
    }

    pub(crate) fn pop_back(&mut self) -> Option<Section> {
        self.leave_run(*self.ids()?.end());
        self.list.pop_back().map(|(_, section)| section)
    }

    /// Costs a step for each later section.
    pub(crate) fn change(&mut self, id: SectionId, change: impl FnOnce(&mut Section)) {
        let Some(index) = self.index(id) else { return };
        let section = &mut self.list[index].1;
        let before = section.weight();
        change(section);
        let grown = section.weight() - before;
        self.list.range_mut(index + 1..).for_each(|(start, _)| *start += grown);
    }

    /// So that a chat that runs for hours holds little more than its text.
    pub(crate) fn release_before(&mut self, newest: SectionId) {
        self.change(SectionId(newest.0 - KEPT_PARSED), Section::release);
    }

    pub(crate) fn first_row(&self) -> Option<RowId> {
        self.top_of(SectionId(self.first))
    }

    pub(crate) fn last_row(&self) -> Option<RowId> {
        self.bottom_of(*self.ids()?.end())
    }

    pub(crate) fn after(&self, row: RowId) -> Option<RowId> {
        let mut next = match row.part {
            Part::Run => match self.runs.get(&row.section) {
                Some(run) if !run.is_open => return self.top_of(SectionId(run.last.0 + 1)),
                _ => return Some(RowId { part: Part::Head, ..row }),
            },
            Part::Head => 0,
            Part::Block(index) => index + 1,
            Part::Foot => return self.top_of(SectionId(row.section.0 + 1)),
        };
        let section = self.get(row.section)?;
        while let Some((_, hidden)) = section.cover(next) {
            next = hidden.end;
        }
        Some(RowId { part: if next < section.blocks().len() { Part::Block(next) } else { Part::Foot }, ..row })
    }

    pub(crate) fn before(&self, row: RowId) -> Option<RowId> {
        let section = self.get(row.section)?;
        let mut end = match row.part {
            Part::Head if self.runs.contains_key(&row.section) => return Some(RowId { part: Part::Run, ..row }),
            Part::Run | Part::Head => return self.bottom_of(SectionId(row.section.0 - 1)),
            Part::Block(index) => index,
            Part::Foot => section.blocks().len(),
        };
        while let Some((_, hidden)) = end.checked_sub(1).and_then(|previous| section.cover(previous)) {
            end = hidden.start;
        }
        Some(RowId { part: end.checked_sub(1).map_or(Part::Head, Part::Block), ..row })
    }

    /// The row, or what stands for it. Rows go when a fold closes or a streaming text turns out differently.
    pub(crate) fn shown(&self, row: RowId) -> Option<RowId> {
        let section = self.get(row.section)?;
        let part = match row.part {
            _ if section.is_hidden => return self.bottom_of(row.section),
            Part::Run => return self.top_of(row.section),
            Part::Block(index) if index >= section.blocks().len() => Part::Head,
            Part::Block(index) => Part::Block(section.cover(index).map_or(index, |(cover, _)| cover)),
            part => part,
        };
        Some(RowId { part, ..row })
    }

    /// Opens all that hides the row.
    pub(crate) fn uncover(&mut self, row: RowId) {
        self.set_run_open(row.section, true);
        self.change(row.section, |section| {
            section.is_open = true;
            while let Part::Block(index) = row.part
                && let Some((cover, _)) = section.cover(index)
            {
                section.flip(cover);
            }
        });
    }

    fn top_of(&self, section: SectionId) -> Option<RowId> {
        self.get(section)?;
        Some(RowId { section, part: if self.runs.contains_key(&section) { Part::Run } else { Part::Head } })
    }

    fn bottom_of(&self, section: SectionId) -> Option<RowId> {
        if self.get(section)?.is_hidden {
            self.run_around(section).map(|(first, _)| RowId { section: first, part: Part::Run })
        } else {
            Some(RowId { section, part: Part::Foot })
        }
    }

    fn weigh_from(&mut self, id: SectionId) {
        let Some(index) = self.index(id) else { return };
        let mut next = self.list[index].0;
        for (start, section) in self.list.range_mut(index..) {
            (*start, next) = (next, next + section.weight());
        }
    }

    /// Where the whole list lies on the scale of weights.
    pub(crate) fn span(&self) -> Range<f64> {
        let start = self.list.front().map_or(0.0, |(start, _)| *start);
        start..self.list.back().map_or(0.0, |(start, section)| start + section.weight())
    }

    /// Where a place lies on the scale of weights. `within` is from 0 at the row's top to 1 at its bottom.
    pub(crate) fn position(&self, row: RowId, within: f32) -> f64 {
        let Some((start, section)) = self.index(row.section).map(|index| &self.list[index]) else { return 0.0 };
        let blocks = section.blocks().len();
        let ordinal = match row.part {
            Part::Run | Part::Head => 0,
            Part::Block(index) => index + 1,
            Part::Foot => blocks + 1,
        };
        start + section.weight() * (ordinal as f64 + f64::from(within)) / (blocks + 2) as f64
    }

    /// The inverse of [`Self::position`].
    pub(crate) fn place_at(&self, position: f64) -> Option<(RowId, f32)> {
        let index = self.list.partition_point(|(start, _)| *start <= position).saturating_sub(1);
        let (start, section) = self.list.get(index)?;
        let blocks = section.blocks().len();
        let rows = ((position - start) / section.weight().max(1.0)).clamp(0.0, 0.999_999) * (blocks + 2) as f64;
        let part = match rows as usize {
            0 => Part::Run,
            ordinal if ordinal <= blocks => Part::Block(ordinal - 1),
            _ => Part::Foot,
        };
        Some((self.shown(RowId { section: SectionId(self.first + index as i64), part })?, rows.fract() as f32))
    }

    fn index(&self, id: SectionId) -> Option<usize> {
        usize::try_from(id.0 - self.first).ok().filter(|index| *index < self.list.len())
    }
}
