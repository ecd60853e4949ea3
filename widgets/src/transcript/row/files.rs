//! Turns the names of files that the application knows into links.

use std::collections::HashSet;
use std::sync::Arc;

use waggle_markup::markdown::{Rich, Sense, Style};

/// `None` in a text whose words are no links. Names are only ever added.
#[derive(Debug)]
pub(super) struct Files(pub Option<Arc<HashSet<String>>>);

impl PartialEq for Files {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(|names| names.len()) == other.0.as_ref().map(|names| names.len())
    }
}

impl Files {
    pub(super) fn link(&self, rich: &mut Rich) {
        let Some(names) = self.0.as_ref().filter(|names| !names.is_empty()) else { return };
        let mut linked = Rich::default();
        for (text, style) in rich.pieces() {
            let link = |name: &str| Style { link: Some(name.into()), ..style.clone() };
            if style.link.is_some() || style.sense != Sense::Words {
                linked.push(text, style);
            } else if let Some(name) = Some(without_line(text)).filter(|name| style.code && names.contains(*name)) {
                linked.push(text, &link(name));
            } else {
                for word in text.split_inclusive(char::is_whitespace) {
                    let name =
                        without_line(word.trim_matches(|c: char| c.is_whitespace() || "()\"'„“”,;!?".contains(c)));
                    // Outside code, a file called `test` is not meant by every such word.
                    match word.split_once(name).filter(|_| name.contains('.') && names.contains(name)) {
                        Some((before, after)) => {
                            linked.push(before, style);
                            linked.push(name, &link(name));
                            linked.push(after, style);
                        }
                        None => linked.push(word, style),
                    }
                }
            }
        }
        *rich = linked;
    }
}

/// Without a `:12`, or the end of a sentence.
fn without_line(name: &str) -> &str {
    let name = name.trim_end_matches(['.', ':']);
    name.rsplit_once(':').filter(|(_, line)| line.parse::<u32>().is_ok()).map_or(name, |(name, _)| name)
}
