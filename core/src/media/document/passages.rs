//! A document as the rows of a search index.

use waggle_search::{Builder, Link, passages};
use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::Extracted;

/// Where a passage is.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Extent {
    page: U32,
    start: U32,
    end: U32,
}

impl Extent {
    pub(crate) fn page(&self) -> usize {
        self.page.get() as usize
    }
}

impl Extracted {
    /// Adds a row for each passage. The words of `name` count in each, as a year may stand only in a folder's name.
    pub(crate) fn index(&self, name: &str, builder: &mut Builder) -> Vec<Extent> {
        let mut extents = Vec::new();
        for (number, page) in self.numbered() {
            for range in passages(page) {
                builder.add(
                    &format!("{}\n{name}", &page[range.clone()]),
                    if extents.is_empty() { Link::Begins } else { Link::Follows },
                );
                let [page, start, end] = [number, range.start, range.end].map(|value| U32::new(value as u32));
                extents.push(Extent { page, start, end });
            }
        }
        extents
    }

    pub(crate) fn passage(&self, extent: &Extent) -> Option<&str> {
        self.pages.get(extent.page().checked_sub(1)?)?.get(extent.start.get() as usize..extent.end.get() as usize)
    }
}
