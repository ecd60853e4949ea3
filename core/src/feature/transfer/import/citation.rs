//! The sources of an imported answer. ChatGPT leaves marks in its answers where its own page draws a source, a name or a widget.

use crate::base::json::Lenient;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use serde_json::Value;
use url::Url;
use waggle_markup::literal;

use super::draft::add_paragraph;

const OPEN: char = '\u{e200}';
const CLOSE: char = '\u{e201}';
const SEPARATOR: char = '\u{e202}';
/// These and the three above are private characters that no font shows.
const SPAN_SIGNS: std::ops::RangeInclusive<char> = '\u{e203}'..='\u{e206}';
const OLD_OPEN: char = '【';
const OLD_CLOSE: char = '】';
/// Each mark of unknown shape costs a pass over the text.
const MAX_ODD_MARKS: usize = 100;
/// So does looking for a source.
const MAX_UNPLACED: usize = 500;

/// Makes links of citations, and puts the words back that other marks stand for. A source whose mark is not found
/// goes to the end.
pub(crate) fn with_links(text: &str, metadata: &Value) -> String {
    let (references, older) = (metadata["content_references"].items(), metadata["citations"].items());
    // The list of sources at the end of an answer is "matched" by a single space.
    let listed = references.iter().filter_map(|mark| {
        let matched = mark["matched_text"].filled()?;
        let links = if is_citation(matched) { cited(sources(mark)) } else { String::new() };
        Some((matched, if links.is_empty() { mark["alt"].text().into() } else { links }))
    });
    let offsets =
        Vec::from_iter(text.char_indices().map(|(at, _)| at).chain([text.len()]).filter(|_| !older.is_empty()));
    let placed = older.iter().filter_map(|citation| {
        let [start, end] = ["start_ix", "end_ix"].map(|index| offsets.get(citation[index].count() as usize).copied());
        Some((text.get(start?..end?).filter(|mark| mark.starts_with(OLD_OPEN))?, cited(sources(&citation["metadata"]))))
    });
    let mut alternatives = HashMap::<_, VecDeque<_>>::new();
    for (mark, words) in listed.clone().chain(placed) {
        alternatives.entry(mark).or_default().push_back(words);
    }

    let mut clean = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, mark, after)) = next_candidate(rest) {
        clean.push_str(before);
        rest = after;
        // Used once, or a small file could multiply a long alternative without bound.
        let alternative = alternatives.get_mut(mark).and_then(VecDeque::pop_front);
        if alternative.is_none() && !mark.ends_with(CLOSE) && !(mark.ends_with(OLD_CLOSE) && mark.contains('†')) {
            clean.push_str(mark);
            continue;
        }
        let words = words_for(mark, &alternative.unwrap_or_default());
        if words.is_empty() && clean.ends_with(' ') && !after.starts_with(char::is_alphanumeric) {
            clean.pop();
        }
        if is_citation(mark) && !words.is_empty() && !clean.ends_with(char::is_whitespace) {
            clean.push(' ');
        }
        clean.push_str(&words);
    }
    clean.push_str(rest);

    for (mark, alternative) in listed.filter(|(mark, _)| !mark.starts_with([OPEN, OLD_OPEN])).take(MAX_ODD_MARKS) {
        clean = clean.replacen(mark, &words_for(mark, &alternative), 1);
    }
    clean.retain(|c| ![OPEN, CLOSE, SEPARATOR].contains(&c) && !SPAN_SIGNS.contains(&c));
    let all = references.iter().chain(older.iter().map(|citation| &citation["metadata"])).flat_map(sources);
    with_rest(clean, all.collect())
}

/// Claude names the sources of a text beside it, each with where its passage ends.
pub(crate) fn with_sources_of_block(text: &str, citations: &[Value]) -> String {
    let mut by_end = BTreeMap::<_, Vec<_>>::new();
    for citation in citations {
        let end = citation["end_index"].as_u64().and_then(|end| text.char_indices().nth(end as usize));
        // Never inside a word, in case the index counts otherwise than we do.
        let end = end.and_then(|(at, _)| Some(at + text[at..].find(char::is_whitespace)?)).unwrap_or(text.len());
        by_end.entry(end).or_default().extend([citation, &citation["details"]].into_iter().flat_map(sources));
    }
    let mut linked = text.to_owned();
    for (end, sources) in by_end.into_iter().rev().filter(|(_, sources)| !sources.is_empty()) {
        linked.insert_str(end, &format!(" {}", cited(sources)));
    }
    linked
}

/// Titles and addresses.
fn sources(reference: &Value) -> Vec<(&str, Url)> {
    let items = ["items", "sources", "fallback_items"].into_iter().flat_map(|list| reference[list].items());
    let all = [reference]
        .into_iter()
        .chain(items)
        .flat_map(|item| [item].into_iter().chain(item["supporting_websites"].items()));
    let all = all.filter_map(|item| Some((item["title"].text(), Url::parse(item["url"].text()).ok()?)));
    all.filter(|(_, address)| matches!(address.scheme(), "http" | "https")).collect()
}

fn cited(mut sources: Vec<(&str, Url)>) -> String {
    let mut seen = HashSet::new();
    sources.retain(|(_, address)| seen.insert(address.clone()));
    let link = |(title, address): &(&str, Url)| {
        let title = if title.trim().is_empty() { address.host_str().unwrap_or_default() } else { title };
        format!("[{}]({})", literal(title), address.as_str().replace('(', "%28").replace(')', "%29"))
    };
    if sources.is_empty() {
        String::new()
    } else {
        format!("({})", Vec::from_iter(sources.iter().map(link)).join(", "))
    }
}

fn with_rest(mut text: String, mut sources: Vec<(&str, Url)>) -> String {
    sources.truncate(MAX_UNPLACED);
    sources.retain(|(_, address)| !text.contains(address.as_str().split(['(', '?']).next().unwrap_or_default()));
    add_paragraph(&mut text, &cited(sources));
    text
}

fn is_citation(mark: &str) -> bool {
    let kind = mark.split(SEPARATOR).next().unwrap_or(mark);
    kind.contains("cite") || kind.contains('†')
}

/// Splits around the next opening sign and what follows it, up to its closing sign or the next opening one.
fn next_candidate(text: &str) -> Option<(&str, &str, &str)> {
    let (before, from_open) = text.split_at(text.find([OPEN, OLD_OPEN])?);
    let signs = if from_open.starts_with(OPEN) { [OPEN, OPEN, CLOSE] } else { [OPEN, OLD_OPEN, OLD_CLOSE] };
    let length = match from_open.char_indices().skip(1).find(|(_, c)| signs.contains(c)) {
        Some((at, close @ (CLOSE | OLD_CLOSE))) => at + close.len_utf8(),
        Some((at, _)) => at,
        None => from_open.len(),
    };
    let (mark, after) = from_open.split_at(length);
    Some((before, mark, after))
}

fn words_for(mark: &str, alternative: &str) -> String {
    let (kind, payload) = mark.trim_matches([OPEN, CLOSE]).split_once(SEPARATOR).unwrap_or((mark, ""));
    if kind == "entity" && alternative.is_empty() {
        // The payload is a category, the name, and a description.
        crate::base::json::parse::<Value>(payload).unwrap_or_default()[1].text().into()
    } else {
        alternative.into()
    }
}
