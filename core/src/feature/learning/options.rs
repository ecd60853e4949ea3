//! The options of a choice, as models write them and as learners should see them.

use crate::chat::learning::{Exercise, Key};
use crate::feature::grading;

/// An option that begins so speaks of those before it.
const SUMMARIES: [&str; 8] = ["all of", "none of", "both", "neither", "alle ", "keine", "beide", "weder"];

impl Exercise {
    /// Models put the right option first. The order stays where a text names an option by its letter.
    pub(crate) fn shuffled(mut self) -> Self {
        let labels = Vec::from_iter(('A'..).take(self.options().len()));
        let is_label = |word: &str| word.parse().is_ok_and(|letter: char| labels.contains(&letter));
        let joins_labels = |option: &String| option.split([' ', ',', '.']).filter(|word| is_label(word)).count() > 1;
        let names_label = |text: &String| {
            let words = Vec::from_iter(text.split([' ', ',', '.', '*', ':']).filter(|word| !word.is_empty()));
            words.iter().any(|word| word.strip_suffix(')').is_some_and(|word| is_label(word.trim_start_matches('('))))
                || words.windows(2).any(|pair| {
                    ["option", "answer", "antwort"].contains(&&*pair[0].to_lowercase()) && is_label(pair[1])
                })
        };
        let is_letter = |option: &String| option.trim().chars().count() == 1;
        let is_named =
            self.options().iter().any(joins_labels) || self.hints.iter().chain([&self.solution]).any(names_label);
        if is_named && !self.options().iter().any(is_letter) {
            return self;
        }
        if let Key::Choice { options, right } = &mut self.key {
            let is_summary = |option: &String| SUMMARIES.iter().any(|start| option.to_lowercase().starts_with(start));
            let movable = options.iter().rposition(|option| !is_summary(option)).map_or(0, |last| last + 1);
            let mut order = Vec::from_iter(0..options.len());
            fastrand::shuffle(&mut order[..movable]);
            *right = order.iter().position(|at| at == right).unwrap_or(*right);
            *options = order.iter().map(|at| options[*at].clone()).collect();
        }
        self
    }
}

/// Without `A) `, `B) ` and so on, if all have theirs.
pub(crate) fn unlabelled(options: &[String]) -> Vec<String> {
    let bare = |(label, option): (char, &String)| {
        let rest = option.trim().trim_start_matches('(').strip_prefix([label, label.to_ascii_lowercase()])?;
        Some(rest.strip_prefix([')', '.', ':'])?.strip_prefix(' ')?.trim().to_owned())
    };
    let trimmed = || options.iter().map(|option| option.trim().to_owned()).collect();
    ('A'..).zip(options).map(bare).collect::<Option<_>>().unwrap_or_else(trimmed)
}

/// The one that a model names as the answer. A bare number could count from 0 or from 1.
pub(crate) fn right_option(answer: &str, options: &[String]) -> Option<usize> {
    let by_text = |options: &[String]| options.iter().position(|option| option.trim() == answer.trim());
    let by_meaning = || {
        let unlabelled_answer =
            answer.split_once(") ").filter(|(label, _)| label.len() <= 2).map_or(answer, |(_, text)| text);
        grading::choice(unlabelled_answer, &unlabelled(options)).filter(|_| answer.trim().parse::<usize>().is_err())
    };
    by_text(options).or_else(|| by_text(&unlabelled(options))).or_else(by_meaning)
}
