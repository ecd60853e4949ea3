//! Makes turns acceptable to a model that may not have written them. What a turn becomes depends only on the turns
//! before it, so the beginning of a request stays the same as the chat grows.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::family::Family;
use crate::model::provider::request::{Part, Request, Turn};

const LONGEST_ID: usize = 40;
const LONGEST_NAME: usize = 64;
/// Mistral's models take nine letters or digits and nothing else, and every other model takes those too.
const SAFEST_ID: usize = 9;

/// The request's turns, with calls whose ids, names and arguments pass the model's checks.
pub(crate) fn portable_turns(request: &Request) -> Vec<Turn> {
    let family = Family::of(&request.model);
    let mut turns = request.turns.clone();
    let mut taken = HashSet::new();
    let mut new_ids = HashMap::new();
    for (position, turn) in turns.iter_mut().enumerate() {
        match turn {
            Turn::User(_) => {}
            Turn::Assistant(reply) => {
                new_ids.clear();
                for call in &mut reply.calls {
                    let is_unique = taken.insert(call.id.clone());
                    // Opaque data comes from this same model, and may refer to the ids.
                    if reply.opaque.is_none() && !(is_unique && accepts_id(&family, &call.id)) {
                        let new = derived_id(position, &call.id);
                        new_ids.insert(std::mem::replace(&mut call.id, new.clone()), new);
                    }
                    call.name = portable_name(&call.name);
                    if crate::base::json::parse::<Map<String, Value>>(&call.arguments).is_err() {
                        call.arguments = "{}".into();
                    }
                }
            }
            Turn::Results(results) => {
                for result in results {
                    result.name = portable_name(&result.name);
                    if let Some(new) = new_ids.get(&result.call) {
                        result.call.clone_from(new);
                    }
                }
            }
        }
    }
    turns
}

/// For APIs whose tool results are text only: their images open a user turn right after them.
pub(crate) fn move_tool_images_to_user(turns: Vec<Turn>) -> Vec<Turn> {
    let mut moved = Vec::with_capacity(turns.len());
    for turn in turns {
        match (turn, moved.last_mut()) {
            (Turn::User(parts), Some(Turn::User(images))) => images.extend(parts),
            (Turn::Results(mut results), _) => {
                let mut parts = Vec::new();
                for result in results.iter_mut().filter(|result| !result.images.is_empty()) {
                    parts.push(Part::Text(format!("Returned by the tool {}:", result.name)));
                    parts.extend(result.images.drain(..).map(Part::Image));
                }
                moved.push(Turn::Results(results));
                moved.extend((!parts.is_empty()).then_some(Turn::User(parts)));
            }
            (turn, _) => moved.push(turn),
        }
    }
    moved
}

fn accepts_id(family: &Family, id: &str) -> bool {
    if family.mentions(&["stral", "mixtral"]) {
        id.len() == SAFEST_ID && id.chars().all(|character| character.is_ascii_alphanumeric())
    } else {
        // Kimi reads the tool's name from ids of its own, such as `functions.search:0`.
        family.mentions(&["kimi"]) || (id.len() <= LONGEST_ID && id.chars().all(is_plain))
    }
}

fn derived_id(position: usize, id: &str) -> String {
    hex::encode(Sha256::digest(format!("{position} {id}"))).chars().take(SAFEST_ID).collect()
}

/// A model can call a tool by any name that it makes up.
fn portable_name(name: &str) -> String {
    name.chars().take(LONGEST_NAME).map(|character| if is_plain(character) { character } else { '_' }).collect()
}

fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}
