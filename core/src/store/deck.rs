//! A learning chat's cards and reviews, which lie outside its tree.

use super::key::Key;
use super::{Result, Store};
use crate::chat::learning::Deck;
use crate::chat::{Chat, Id};

impl Store {
    pub(crate) fn deck(&self, chat: Id<Chat>) -> Result<Deck> {
        self.0.database.read(|reader| Ok(reader.get(&Key::deck(chat))?.unwrap_or_default()))
    }

    pub(crate) fn edit_deck(&self, chat: Id<Chat>, change: impl Fn(&mut Deck)) -> Result<()> {
        self.0.database.write(|writer| {
            super::record(&writer.reader(), chat)?;
            let (reader, key) = (writer.reader(), Key::deck(chat));
            let mut deck = match reader.get(&key)? {
                Some(deck) => deck,
                // Salvage can still find an earlier state of it, but not once a new deck has been written.
                None if reader.contains(&key)? => return Err(reader.damaged("a chat's cards cannot be read")),
                None => Deck::default(),
            };
            change(&mut deck);
            writer.put(&key, &deck)
        })
    }
}
