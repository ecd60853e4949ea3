//! The names that are suggested while an `@` link is typed.

use std::cmp::Reverse;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use unicode_normalization::UnicodeNormalization;

use super::Files;
use super::walk::{self, Entry, Walk};
use crate::base::path::Real;
use crate::host::scope::{Access, Scope};

const MAX_ENTRIES: usize = 300_000;

/// The files of the shared folders that are not ignored, the shallowest first.
#[derive(Debug, Default)]
pub struct Index {
    names: Vec<Box<str>>,
}

impl Index {
    pub fn build(scope: &Scope) -> Self {
        let files = Files::new(scope);
        let is_file = |entry: &Entry| {
            let is_reachable = |real: std::path::PathBuf| real.is_file() && scope.access(&real).is_some();
            entry.kind.is_file() || (entry.kind.is_symlink() && entry.slot.path.real().is_ok_and(is_reachable))
        };
        let entries = Walk::new(scope, walk::roots(scope, Access::ReadOnly)).unignored().take(MAX_ENTRIES);
        Self { names: entries.filter(is_file).map(|entry| composed(files.address(&entry.slot.path)).into()).collect() }
    }

    /// The best matches first. `query` may begin with the link's `@` and opening quote.
    pub fn suggest(&self, query: &str, count: usize) -> Vec<String> {
        let query = composed(query.trim_start_matches(['@', '"']).trim().into());
        if query.is_empty() {
            return self.names.iter().take(count).map(|name| name.to_string()).collect();
        }
        let pattern = Pattern::new(&query, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
        let (mut matcher, mut buffer) = (Matcher::new(Config::DEFAULT.match_paths()), Vec::new());
        let mut score = |text: &str| pattern.score(Utf32Str::new(text, &mut buffer), &mut matcher);
        let ranks = self.names.iter().filter_map(|name| {
            // A match in the file's own name counts twice.
            let score = score(name)? + name.rsplit('/').next().and_then(&mut score).unwrap_or(0);
            Some((Reverse(score), name.len(), name))
        });
        let mut ranked: Vec<_> = ranks.collect();
        if count < ranked.len() {
            ranked.select_nth_unstable(count);
            ranked.truncate(count);
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(.., name)| name.to_string()).collect()
    }
}

fn composed(text: String) -> String {
    if text.is_ascii() { text } else { text.nfc().collect() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::files::fixture::Fixture;
    use crate::host::files::{link_text, links};

    fn fixture() -> Fixture {
        let names = ["report/old/a.md", "docs/report.md", "U\u{308}bung 1.txt", "../other/docs/report.md"];
        let unwanted = [".ssh/report", "node_modules/report.js", "data/report"];
        names.iter().chain(&unwanted).fold(Fixture::new(), |fixture, name| fixture.with(name, name))
    }

    #[test]
    fn the_best_names_come_first() {
        let index = Index::build(&fixture().scope);
        for (query, count, expected) in [
            ("@report", 9, &["docs/report.md", "other/docs/report.md", "report/old/a.md"][..]),
            ("drpt", 1, &["docs/report.md"]),
            ("@\"übung 1", 9, &["Übung 1.txt"]),
            ("ubung", 9, &["Übung 1.txt"]),
            ("@", 1, &["Übung 1.txt"]),
            ("report", 0, &[]),
            ("zzz", 9, &[]),
        ] {
            assert_eq!(index.suggest(query, count), expected, "{query}");
        }
    }

    #[test]
    fn each_suggestion_links_its_own_file() {
        let fixture = fixture();
        let text = Vec::from_iter(Index::build(&fixture.scope).suggest("", 9).iter().map(|name| link_text(name)));
        assert_eq!((text.len(), links(&text.join(" "), &fixture.files()).len()), (4, 4));
    }
}
