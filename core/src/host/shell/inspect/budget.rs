//! Bounds the work of one inspection. Variables, pipes and globs multiply, so a short command can ask for any amount.

use std::cell::Cell;

use super::Value;

/// In bytes handled, which the other kinds of work are counted in too.
const TOTAL: usize = 64 << 20;
const STEP: usize = 512;
/// A value or a variable, apart from its text.
const ITEM: usize = 32;
const LOOKUP: usize = 64;
const PARSED_BYTE: usize = 64;

/// Spending gives `None` once the work is too much, and ever after.
#[derive(Default)]
pub(crate) struct Budget {
    spent: Cell<usize>,
}

impl Budget {
    pub(crate) fn is_spent(&self) -> bool {
        self.spent.get() > TOTAL
    }

    pub(crate) fn bytes(&self, count: usize) -> Option<()> {
        self.spent.set(self.spent.get().saturating_add(count));
        (!self.is_spent()).then_some(())
    }

    /// A step may copy all the variables, for a subshell.
    pub(crate) fn step(&self, variables: usize) -> Option<()> {
        self.bytes(STEP + variables * ITEM)
    }

    pub(crate) fn parse(&self, script: &str) -> Option<()> {
        self.bytes(script.len() * PARSED_BYTE)
    }

    /// Asking the disk about a path of this length.
    pub(crate) fn lookup(&self, length: usize) -> Option<()> {
        self.bytes(LOOKUP + length)
    }

    pub(crate) fn item(&self, text: &str) -> Option<()> {
        self.bytes(ITEM + text.len())
    }

    pub(crate) fn copy(&self, values: &[Value]) -> Option<()> {
        values.iter().try_for_each(|value| self.item(value.source()))
    }
}
