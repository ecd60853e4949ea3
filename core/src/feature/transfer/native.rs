//! Waggle's own JSON: one chat with its whole tree, in the stored types.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::Fault;
use crate::chat::entry::Body;
use crate::chat::learning::Deck;
use crate::chat::{Blobs, Chat, Confinement, Entry, Switch, tree};

const FORMAT: &str = "waggle-chat";
const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
struct File {
    format: String,
    version: u64,
    chat: Chat,
    entries: Vec<Entry>,
    /// In base64. Entries name them by their SHA-256 hash.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    blobs: Vec<String>,
    #[serde(default, skip_serializing_if = "Deck::is_empty")]
    deck: Deck,
}

/// What a chat has beside its tree.
pub(crate) struct Belongings {
    pub blobs: Blobs,
    pub deck: Deck,
}

pub(crate) fn write(chat: Chat, mut entries: Vec<Entry>, belongings: Belongings) -> serde_json::Result<String> {
    entries.sort_by_key(|entry| (entry.at, entry.id));
    let blobs = belongings.blobs.iter().map(|(_, bytes)| BASE64_STANDARD.encode(bytes)).collect();
    let file = File { format: FORMAT.into(), version: VERSION, chat, entries, blobs, deck: belongings.deck };
    Ok(serde_json::to_string_pretty(&file)? + "\n")
}

pub(crate) fn recognizes(value: &Value) -> bool {
    value["format"] == FORMAT
}

/// With whether the chat had Full Access.
pub(crate) fn read(value: Value) -> Result<(Chat, Vec<Entry>, Belongings, bool), Fault> {
    if value["version"].as_u64().is_some_and(|version| version > VERSION) {
        return Err(Fault::NewerVersion);
    }
    let File { mut chat, mut entries, blobs: encoded, deck, .. } = serde_json::from_value(value)?;
    tree::check(chat.head, &entries).map_err(|flaw| Fault::Damaged(flaw.into()))?;
    let mut blobs = Blobs::default();
    for blob in encoded {
        blobs.add(BASE64_STANDARD.decode(blob).map_err(|error| Fault::Damaged(error.to_string()))?);
    }
    // Only this user can take a chat out of the sandbox, or give a model standing orders.
    let had_full_access = chat.options.sandbox.take_if(|sandbox| *sandbox == Confinement::FullAccess).is_some();
    let rules = [std::mem::take(&mut chat.options.rules), std::mem::take(&mut chat.options.offered_rules)];
    chat.options.offered_rules = rules.join("\n").trim().into();
    // Or open the web, and vouch for an address.
    chat.options.web.take_if(|web| *web == Switch::On);
    for entry in &mut entries {
        if let Body::User(message) = &mut entry.body {
            message.addresses.clear();
        }
    }
    // The run is not in the file, and without it a step could not be reached.
    chat.options.run = None;
    Ok((chat, entries, Belongings { blobs, deck }, had_full_access))
}
