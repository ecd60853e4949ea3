//! Waggle's own JSON: one chat with its whole tree, in the stored types.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::Fault;
use super::forest;
use crate::chat::{Chat, Entry};
use crate::learning::Deck;
use crate::settings::Confinement;
use crate::store::Blobs;

const FORMAT: &str = "waggle-chat";
const VERSION: u64 = 1;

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
pub struct Belongings {
    pub blobs: Blobs,
    pub deck: Deck,
}

pub fn write(
    chat: Chat,
    mut entries: Vec<Entry>,
    Belongings { blobs, deck }: Belongings,
) -> serde_json::Result<String> {
    entries.sort_by_key(|entry| (entry.at, entry.id));
    let blobs = blobs.iter().map(|(_, bytes)| BASE64_STANDARD.encode(bytes)).collect();
    let file = File { format: FORMAT.into(), version: VERSION, chat, entries, blobs, deck };
    Ok(serde_json::to_string_pretty(&file)? + "\n")
}

pub fn recognizes(value: &Value) -> bool {
    value["format"] == FORMAT
}

pub fn read(value: Value) -> Result<(Chat, Vec<Entry>, Belongings), Fault> {
    if value["version"].as_u64().is_some_and(|version| version > VERSION) {
        return Err(Fault::NewerVersion);
    }
    let File { mut chat, entries, blobs: encoded, deck, .. } = serde_json::from_value(value)?;
    check_tree(&chat, &entries).map_err(|flaw| Fault::Damaged(flaw.into()))?;
    let mut blobs = Blobs::default();
    for blob in encoded {
        blobs.add(BASE64_STANDARD.decode(blob).map_err(|error| Fault::Damaged(error.to_string()))?);
    }
    // Only this user can take a chat out of the sandbox.
    chat.options.sandbox.take_if(|sandbox| *sandbox == Confinement::FullAccess);
    // The run is not in the file, and without it a step could not be reached.
    chat.options.run = None;
    Ok((chat, entries, Belongings { blobs, deck }))
}

fn check_tree(chat: &Chat, entries: &[Entry]) -> Result<(), &'static str> {
    let positions: HashMap<_, _> = entries.iter().enumerate().map(|(at, entry)| (entry.id, at)).collect();
    if positions.len() < entries.len() {
        return Err("two entries have the same id");
    }
    if chat.head.is_some_and(|head| !positions.contains_key(&head)) {
        return Err("the head is not among the entries");
    }
    let position = |parent| positions.get(&parent).copied().ok_or("an entry's parent is missing");
    let mut parents: Vec<_> =
        entries.iter().map(|entry| entry.parent.map(position).transpose()).collect::<Result<_, _>>()?;
    if forest::cut_cycles(&mut parents) > 0 { Err("an entry is its own ancestor") } else { Ok(()) }
}
