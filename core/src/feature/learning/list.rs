//! Many cards at once: pairs of words or facts, and sentences with gaps.

mod lines;

pub use lines::read;

use std::collections::HashMap;

use crate::chat::learning::{Card, Deck, Exercise, Key, Languages, Origin};
use crate::chat::plan::Topic;
use crate::chat::{Chat, Id};
use crate::feature::grading::ALTERNATIVE;
use crate::store::{self, Store};

pub const MOST_NOTES: usize = 20_000;
const LONGEST_SIDE: usize = 2_000;
const GAP: &str = "[…]";

/// What one card is made from, or several.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Note {
    /// With `{{…}}` around words, each of them is asked for in turn.
    pub front: String,
    pub back: String,
    /// Shown with the answer.
    pub remark: String,
    /// Of the front, and of the back.
    pub languages: Languages,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sides {
    Front,
    Both,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Added {
    pub new: usize,
    pub known: usize,
}

impl Note {
    pub(crate) fn is_usable(&self) -> bool {
        let has_answer = !self.back.trim().is_empty() || !self.gaps().is_empty();
        has_answer
            && !self.front.trim().is_empty()
            && [&self.front, &self.back, &self.remark].iter().all(|it| it.len() <= LONGEST_SIDE)
    }

    /// Each as its question and its answer. Anki's `{{c1::word::hint}}` is read too.
    fn gaps(&self) -> Vec<(String, String)> {
        let mut pieces = self.front.split("{{");
        // In a formula, they are just braces.
        let start = pieces.next().filter(|start| start.matches('$').count() % 2 == 0 || self.front.contains("{{c1::"));
        let Some(start) = start else { return Vec::new() };
        let word = |gap: &str| gap.split("::").nth(usize::from(is_numbered(gap))).unwrap_or_default().trim().to_owned();
        let gaps = pieces.map(|piece| piece.split_once("}}").map(|(gap, after)| (word(gap), after)));
        let gaps = gaps.collect::<Option<Vec<_>>>().unwrap_or_default();
        let asking_for = |asked: usize| {
            let shown = gaps
                .iter()
                .enumerate()
                .map(|(at, (word, after))| format!("{}{after}", if at == asked { GAP } else { word }));
            (start.to_owned() + &shown.collect::<String>(), gaps[asked].0.clone())
        };
        (0..gaps.len()).map(asking_for).filter(|(_, answer)| !answer.is_empty()).collect()
    }
}

fn is_numbered(gap: &str) -> bool {
    gap.split_once("::")
        .and_then(|(name, _)| name.strip_prefix('c'))
        .is_some_and(|number| number.parse::<u32>().is_ok())
}

/// A question that is there already gains the answer as another right one. Blocks.
pub fn add(
    store: &Store,
    chat: Id<Chat>,
    topic: Option<Id<Topic>>,
    notes: &[Note],
    sides: Sides,
) -> Result<Added, store::Error> {
    let cards = cards(topic.unwrap_or_else(|| Topic::key_of("")), notes, sides);
    let ids = Vec::from_iter(cards.iter().map(|card| card.id));
    let known = std::cell::Cell::new(0);
    let deck = store.edit_cards(chat, &ids, |deck| {
        known.set(deck.cards.len());
        join(deck, &cards);
    })?;
    Ok(Added { new: deck.cards.len() - known.get(), known: known.get() })
}

/// The way back comes after all the others, so that one side does not give the other away.
pub(super) fn cards(topic: Id<Topic>, notes: &[Note], sides: Sides) -> Vec<Card> {
    let card = |question: &str, answer: &str, solution: &str, languages| {
        let (question, key) = (question.trim().into(), Key::Text(answer.trim().into()));
        Card::from(Exercise {
            topic,
            question,
            key,
            hints: Vec::new(),
            solution: solution.trim().into(),
            origin: Origin::List,
            languages,
        })
    };
    let (mut there, mut back) = (Vec::new(), Vec::new());
    for note in notes {
        let (gaps, Languages { question: front, answer: reverse }) = (note.gaps(), &note.languages);
        let sides_in = |question: &Option<String>, answer: &Option<String>| Languages {
            question: question.clone(),
            answer: answer.clone(),
        };
        match &gaps[..] {
            [] => {
                there.push(card(&note.front, &note.back, &note.remark, sides_in(front, reverse)));
                back.extend(
                    (sides == Sides::Both)
                        .then(|| card(&note.back, &note.front, &note.remark, sides_in(reverse, front))),
                );
            }
            // What stands in the gap only marks it.
            [(question, _)] if !note.back.trim().is_empty() && !note.front.contains("::") => {
                there.push(card(question, &note.back, &note.remark, sides_in(front, front)));
            }
            _ => {
                let remark = format!("{} {}", note.back, note.remark);
                there.extend(
                    gaps.iter().map(|(question, answer)| card(question, answer, &remark, sides_in(front, front))),
                );
            }
        }
    }
    there.extend(back);
    there
}

pub(super) fn join(deck: &mut Deck, cards: &[Card]) {
    let mut places: HashMap<_, _> = deck.cards.iter().enumerate().map(|(place, card)| (card.id, place)).collect();
    for card in cards {
        let place = *places.entry(card.id).or_insert(deck.cards.len());
        let answer = card.exercise.answer();
        match deck.cards.get_mut(place).map(|known| &mut known.exercise.key) {
            None => deck.cards.push(card.clone()),
            Some(Key::Text(known))
                if !answer.split(ALTERNATIVE).all(|it| known.split(ALTERNATIVE).any(|known| known == it)) =>
            {
                *known += &format!("{ALTERNATIVE}{answer}");
            }
            Some(_) => {}
        }
    }
}
