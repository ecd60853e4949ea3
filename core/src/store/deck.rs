//! A learning chat's cards and reviews, which lie outside its tree. Each card has one record, and one for its reviews.
//!
//! Format 1 has a whole deck in one record. That is read as it is, and split at the first change.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use serde::de::DeserializeOwned;

use super::database::{Reader, Writer};
use super::key::Key;
use super::{Result, Store};
use crate::chat::learning::{Deck, Exercise, Review, Tracked};
use crate::chat::{Chat, Id};

/// Fewer cards are not worth another thread.
const CARDS_PER_THREAD: usize = 1_000;

impl Store {
    /// In the order in which they were added, without their reviews.
    pub(crate) fn cards(&self, chat: Id<Chat>) -> Result<Vec<Tracked>> {
        self.0.database.read(|reader| {
            if !reader.contains(&Key::deck(chat))? {
                return split_cards(reader, chat);
            }
            let deck = whole(reader, chat)?;
            let reviews = by_card(deck.reviews);
            let cards = deck.cards.into_iter().enumerate();
            Ok(cards
                .map(|(place, card)| {
                    Tracked::new(place, card.clone(), reviews.get(&card.id).map_or(&[], Vec::as_slice))
                })
                .collect())
        })
    }

    pub fn deck(&self, chat: Id<Chat>) -> Result<Deck> {
        self.0.database.read(|reader| whole(reader, chat))
    }

    /// Adds what the chat lacks of `deck`.
    pub fn merge_deck(&self, chat: Id<Chat>, deck: &Deck) -> Result<()> {
        self.edit_cards(chat, &deck.ids(), |known| known.merge(deck)).map(drop)
    }

    /// `change` gets those of these cards that exist, with their reviews, and may add the others. Returns them as it
    /// left them.
    pub(crate) fn edit_cards(&self, chat: Id<Chat>, ids: &[Id<Exercise>], change: impl Fn(&mut Deck)) -> Result<Deck> {
        self.0.database.write(|writer| {
            super::record(&writer.reader(), chat)?;
            split(writer, chat)?;
            edit(writer, chat, ids, &change)
        })
    }
}

pub(super) fn copy_missing(source: &Reader<'_>, writer: &mut Writer<'_>, chat: Id<Chat>) -> Result<()> {
    let saved = whole(source, chat)?;
    // A backup mends what is damaged.
    let own = saved.cards.iter().flat_map(|card| [Key::card(chat, card.id), Key::reviews(chat, card.id)]);
    for key in own.chain((!saved.is_empty()).then(|| Key::deck(chat))) {
        if writer.reader().raw(&key)?.is_none() {
            writer.remove(&key)?;
        }
    }
    if !saved.is_empty() {
        split(writer, chat)?;
        edit(writer, chat, &saved.ids(), |deck| deck.merge(&saved))?;
    }
    Ok(())
}

fn split_cards(reader: &Reader<'_>, chat: Id<Chat>) -> Result<Vec<Tracked>> {
    let records = reader.all_raw(&Key::cards(chat))?;
    let parse = |record: &Option<&[u8]>| serde_json::from_str(str::from_utf8((*record)?).ok()?).ok();
    let mut cards: Vec<Tracked> = if records.len() < CARDS_PER_THREAD {
        records.iter().filter_map(parse).collect()
    } else {
        records.par_iter().filter_map(parse).collect()
    };
    cards.sort_by_cached_key(|tracked| tracked.place);
    Ok(cards)
}

fn whole(reader: &Reader<'_>, chat: Id<Chat>) -> Result<Deck> {
    let mut deck = Deck::default();
    for Tracked { card, .. } in split_cards(reader, chat)? {
        deck.reviews.extend(reader.get::<Vec<Review>>(&Key::reviews(chat, card.id))?.unwrap_or_default());
        deck.cards.push(card);
    }
    if let Some(unsplit) = reader.get(&Key::deck(chat))? {
        deck.merge(&unsplit);
    }
    Ok(deck)
}

fn split(writer: &mut Writer<'_>, chat: Id<Chat>) -> Result<()> {
    let Some(unsplit) = unless_damaged::<Deck>(&writer.reader(), &Key::deck(chat))? else { return Ok(()) };
    edit(writer, chat, &unsplit.ids(), |deck| deck.merge(&unsplit))?;
    writer.remove(&Key::deck(chat))
}

fn edit(writer: &mut Writer<'_>, chat: Id<Chat>, ids: &[Id<Exercise>], change: impl Fn(&mut Deck)) -> Result<Deck> {
    let (mut deck, mut before, mut seen) = (Deck::default(), HashMap::new(), HashSet::new());
    for &id in ids.iter().filter(|id| seen.insert(**id)) {
        let reviews: Vec<Review> = unless_damaged(&writer.reader(), &Key::reviews(chat, id))?.unwrap_or_default();
        deck.reviews.extend_from_slice(&reviews);
        if let Some(tracked) = unless_damaged::<Tracked>(&writer.reader(), &Key::card(chat, id))? {
            deck.cards.push(tracked.card.clone());
            before.insert(id, (tracked, reviews));
        }
    }
    change(&mut deck);

    let has_new = deck.cards.len() > before.len();
    let mut next_place = if has_new { writer.reader().keys(&Key::cards(chat))?.len() } else { 0 };
    let mut reviews = by_card(deck.reviews.clone());
    for card in &deck.cards {
        let reviews = reviews.remove(&card.id).unwrap_or_default();
        let place = match before.get(&card.id) {
            Some((old, old_reviews)) if old.card == *card && *old_reviews == reviews => continue,
            Some((old, _)) => old.place,
            None => {
                next_place += 1;
                next_place - 1
            }
        };
        writer.put(&Key::card(chat, card.id), &Tracked::new(place, card.clone(), &reviews))?;
        if !reviews.is_empty() {
            writer.put(&Key::reviews(chat, card.id), &reviews)?;
        }
    }
    Ok(deck)
}

/// Salvage can still find an earlier state of a damaged record, but not once it has been written over.
fn unless_damaged<T: DeserializeOwned>(reader: &Reader<'_>, key: &Key) -> Result<Option<T>> {
    match reader.get(key)? {
        None if reader.contains(key)? => Err(reader.damaged("a chat's cards cannot be read")),
        found => Ok(found),
    }
}

fn by_card(reviews: Vec<Review>) -> HashMap<Id<Exercise>, Vec<Review>> {
    let mut by_card: HashMap<_, Vec<_>> = HashMap::new();
    for review in reviews {
        by_card.entry(review.card).or_default().push(review);
    }
    by_card
}
