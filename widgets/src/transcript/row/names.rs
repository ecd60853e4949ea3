//! Turns the names that the application knows into links: those of files, and the `[1]` of a source.

use std::collections::HashMap;
use std::sync::Arc;

use waggle_markup::markdown::{Rich, Sense, Style};

/// With their addresses. `None` in a text whose words are no links. Names are only ever added.
#[derive(Debug)]
pub(super) struct Names(pub Option<Arc<HashMap<String, Arc<str>>>>);

impl PartialEq for Names {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(|names| names.len()) == other.0.as_ref().map(|names| names.len())
    }
}

impl Names {
    pub(super) fn link(&self, rich: &mut Rich) {
        if let Some(names) = self.0.as_ref().filter(|names| !names.is_empty()) {
            *rich = with_files(&with_citations(rich, names), names);
        }
    }
}

fn with_citations(rich: &Rich, names: &HashMap<String, Arc<str>>) -> Rich {
    let mut linked = Rich::default();
    for (text, style) in rich.pieces() {
        let is_prose = style.link.is_none() && !style.code && style.sense == Sense::Words;
        for piece in text.split_inclusive(']') {
            let Some((before, list)) = piece.strip_suffix(']').and_then(|it| it.rsplit_once('[')).filter(|_| is_prose)
            else {
                linked.push(piece, style);
                continue;
            };
            linked.push(&piece[..=before.len()], style);
            for number in list.split_inclusive(',') {
                let link = names.get(&format!("[{}]", number.trim_matches([' ', ',']))).cloned();
                linked.push(number, &Style { link, ..style.clone() });
            }
            linked.push("]", style);
        }
    }
    linked
}

fn with_files(rich: &Rich, names: &HashMap<String, Arc<str>>) -> Rich {
    let mut linked = Rich::default();
    for (text, style) in rich.pieces() {
        let link = |name: &str| Style { link: names.get(name).cloned(), ..style.clone() };
        if style.link.is_some() || style.sense != Sense::Words {
            linked.push(text, style);
        } else if let Some(name) = Some(without_line(text)).filter(|name| style.code && names.contains_key(*name)) {
            linked.push(text, &link(name));
        } else {
            for word in text.split_inclusive(char::is_whitespace) {
                let name = without_line(word.trim_matches(|c: char| c.is_whitespace() || "()\"'„“”,;!?".contains(c)));
                // Outside code, a file called `test` is not meant by every such word.
                match word.split_once(name).filter(|_| name.contains('.') && names.contains_key(name)) {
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
    linked
}

/// Without a `:12`, or the end of a sentence.
fn without_line(name: &str) -> &str {
    let name = name.trim_end_matches(['.', ':']);
    name.rsplit_once(':').filter(|(_, line)| line.parse::<u32>().is_ok()).map_or(name, |(name, _)| name)
}
