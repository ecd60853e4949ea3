//! A page on the web or in a document that the model has found or read.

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

/// Where in a document something is, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spot {
    Page(usize),
    Slide(usize),
    /// Of a document that has no pages, and was cut by us.
    Part(usize),
    /// The document is short enough to be one part.
    Whole,
}

impl Spot {
    pub fn of(address: &Url) -> Option<Self> {
        let fragment = address.fragment().filter(|_| address.scheme() == "file")?;
        let Some((name, number)) = fragment.split_once('=') else { return (fragment == "top").then_some(Self::Whole) };
        let number = number.parse().ok().filter(|number| *number > 0)?;
        [Self::Page, Self::Slide, Self::Part].map(|spot| spot(number)).into_iter().find(|spot| spot.name() == name)
    }

    pub(crate) fn within(self, mut file: Url) -> Url {
        let numbered = format!("{}={}", self.name(), self.number());
        file.set_fragment(Some(if self == Self::Whole { self.name() } else { &numbered }));
        file
    }

    pub(crate) fn number(self) -> usize {
        match self {
            Self::Page(number) | Self::Slide(number) | Self::Part(number) => number,
            Self::Whole => 1,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Page(_) => "page",
            Self::Slide(_) => "slide",
            Self::Part(_) => "part",
            Self::Whole => "top",
        }
    }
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

/// A line for each. `word` gives nothing for a whole document.
pub fn markdown(sources: &[Source], word: impl Fn(Spot) -> Option<String>) -> String {
    let line = |source: &Source| {
        let title = if source.title.is_empty() { source.address.as_str() } else { &source.title };
        let place = Spot::of(&source.address).map_or_else(|| Some(source.site().into()), &word);
        let link = format!("{} [{}](<{}>)", literal(&format!("[{}]", source.number)), literal(title), source.address);
        place.iter().fold(link, |link, place| format!("{link} · {}", literal(place)))
    };
    Vec::from_iter(sources.iter().map(line)).join("  \n")
}
