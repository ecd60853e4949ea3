//! A learning chat's cards and reviews, which lie outside its tree.

use super::key::Key;
use super::{Result, Store};
use crate::chat::{Chat, Id};
use crate::learning::Deck;

impl Store {
    pub fn deck(&self, chat: Id<Chat>) -> Result<Deck> {
        self.0.database.read(|reader| Ok(reader.get(&Key::deck(chat))?.unwrap_or_default()))
    }

    pub fn edit_deck(&self, chat: Id<Chat>, change: impl Fn(&mut Deck)) -> Result<()> {
        self.0.database.write(|writer| {
            super::record(&writer.reader(), chat)?;
            let mut deck = writer.reader().get(&Key::deck(chat))?.unwrap_or_default();
            change(&mut deck);
            writer.put(&Key::deck(chat), &deck)
        })
    }
}
