//! Finds the table that a tool names, and keeps the last few, so that a second query does not read one again.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;

use super::Context;
use crate::chat::branch;
use crate::context::attachment;
use crate::media::table::{Hints, Table};

/// Of their files together. The newest is always kept.
const MOST_KEPT_BYTES: usize = 32 << 20;
const MOST_KEPT: usize = 4;

#[derive(Default)]
pub(super) struct Tables(Mutex<VecDeque<Kept>>);

struct Kept {
    /// Comparing them is fast, and unlike a file's time it misses no change.
    bytes: Bytes,
    hints: Hints,
    table: Arc<Table>,
}

impl Tables {
    fn read(&self, bytes: Bytes, hints: &Hints) -> Result<Arc<Table>, String> {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = kept().iter().find(|known| known.hints == *hints && known.bytes == bytes) {
            return Ok(known.table.clone());
        }
        let table = Arc::new(Table::read(&bytes, hints)?);
        let mut kept = kept();
        kept.push_front(Kept { bytes, hints: hints.clone(), table: table.clone() });
        kept.truncate(MOST_KEPT);
        while kept.len() > 1 && kept.iter().map(|known| known.bytes.len()).sum::<usize>() > MOST_KEPT_BYTES {
            kept.pop_back();
        }
        Ok(table)
    }
}

impl Context {
    /// An attached file of that name, or else a shared one.
    pub(super) fn table(&self, name: &str, hints: &Hints) -> Result<Arc<Table>, String> {
        let archive = self.archive()?;
        let is_it = |document: &&crate::chat::media::Document| {
            document.name.eq_ignore_ascii_case(name) && !document.is_unreadable()
        };
        let bytes = match branch::documents(&archive).rfind(is_it) {
            None => self.files().bytes(name, attachment::MAX_BYTES)?.1.into(),
            Some(document) => match &document.file {
                None => document.text.clone().into(),
                Some(file) => {
                    self.blobs(&[file.original])?.get(file.original).ok_or("The file is no longer stored.")?.clone()
                }
            },
        };
        self.memory.tables.read(bytes, hints)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_read_again_only_if_its_bytes_or_the_hints_have_changed() {
        let tables = Tables::default();
        let read =
            |text: &'static str, fill_down| tables.read(text.into(), &Hints { fill_down, ..Hints::default() }).unwrap();
        let first = read("a,b\nx,1", false);
        let others = [read("a,b\nx,1", false), read("a,b\nx,2", false), read("a,b\nx,1", true)];
        assert_eq!(others.map(|other| Arc::ptr_eq(&first, &other)), [true, false, false]);
    }
}
