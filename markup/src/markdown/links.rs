//! Link reference definitions, which reach across the chunks that comrak sees one at a time.

use std::collections::HashMap;
use std::sync::Arc;

use comrak::ResolvedReference;
use comrak::nodes::NodeLink;
use comrak::options::BrokenLinkReference;

/// What a text can refer to.
#[derive(Debug, Clone, Default)]
pub(crate) struct Definitions {
    /// By their normalised labels.
    addresses: HashMap<String, Arc<str>>,
    pub figures: u32,
}

/// A label and its address.
pub(crate) type Definition = (String, Arc<str>);

impl Definitions {
    pub(crate) fn is_empty(&self) -> bool {
        self.addresses.is_empty()
    }

    /// A footnote's label is kept with its `^`.
    pub(crate) fn has_note(&self, label: &str) -> bool {
        self.addresses.contains_key(&format!("^{label}"))
    }

    /// The first definition of a label is the one that counts.
    pub(crate) fn extend(&mut self, definitions: Vec<Definition>) {
        for (label, url) in definitions {
            self.addresses.entry(label).or_insert(url);
        }
    }

    /// Answers comrak with the label, for [`Self::address`] to look up, so a long address is not copied for each use.
    pub(crate) fn resolve(&self, reference: &BrokenLinkReference) -> Option<ResolvedReference> {
        self.addresses.contains_key(reference.normalized).then(|| ResolvedReference::new("", reference.normalized))
    }

    /// The address of a link that [`Self::resolve`] made.
    pub(crate) fn address(&self, link: &NodeLink) -> Option<Arc<str>> {
        self.addresses.get(&link.title).filter(|_| link.url.is_empty()).cloned()
    }
}
