//! A page on the web that the model has found or read.

use serde::{Deserialize, Serialize};
use url::Url;
use waggle_markup::literal;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// From 1, in the order of its branch. An answer cites it as `[1]`.
    pub number: u32,
    pub title: String,
    pub address: Url,
    /// Else only a search's excerpt was seen.
    pub was_read: bool,
}

impl Source {
    pub fn site(&self) -> &str {
        self.address.host_str().unwrap_or_default().trim_start_matches("www.")
    }

    pub(crate) fn is_cited_in(&self, text: &str) -> bool {
        let mut cited =
            text.split('[').skip(1).filter_map(|rest| rest.split_once(']')).flat_map(|(list, _)| list.split(','));
        cited.any(|number| number.trim().parse() == Ok(self.number)) || text.contains(self.address.as_str())
    }
}

/// A line for each.
pub fn markdown(sources: &[Source]) -> String {
    let line = |source: &Source| {
        let title = if source.title.is_empty() { source.address.as_str() } else { &source.title };
        format!(
            "{} [{}](<{}>) · {}",
            literal(&format!("[{}]", source.number)),
            literal(title),
            source.address,
            literal(source.site())
        )
    };
    Vec::from_iter(sources.iter().map(line)).join("  \n")
}
