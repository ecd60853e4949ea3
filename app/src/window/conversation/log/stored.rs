//! A stored chat, read in two steps: its end, which shows at once, and then all the rest.

use std::collections::HashMap;
use std::sync::Arc;

use waggle_core::chat::entry::Body;
use waggle_core::chat::tree::{Fork, Tree};
use waggle_core::chat::{Chat, Entry, Id};
use waggle_core::tool::prompt::Question;
use waggle_core::{Store, store, tool};
use waggle_widgets::embed::Key;
use waggle_widgets::transcript::Section;

use super::sections::Builder;
use waggle_core::attachment::Outgoing;

/// A chat opens with this many entries, and as many more as reach back to a user message.
pub(crate) const TAIL: usize = 40;

#[derive(Debug, Clone)]
pub struct Loaded {
    pub chat: Chat,
    pub draft: Outgoing,
    /// Those that the chat ends with.
    pub questions: Option<Vec<Question>>,
    pub(super) sections: Vec<Section>,
    pub(super) builder: Builder,
    pub(super) incomplete_before: Option<Id<Entry>>,
    /// Kept apart, since it may still be growing in another process.
    pub(super) last: Option<(Arc<Entry>, Vec<Section>)>,
}

#[derive(Debug, Clone)]
pub struct Archive {
    /// The sections before this entry.
    pub(super) earlier: Option<(Id<Entry>, Vec<Section>, Builder)>,
    pub(super) forks: HashMap<Key, Fork>,
    /// What a Rewind has left after the head.
    pub(super) set_aside: Option<Id<Entry>>,
}

impl Loaded {
    pub fn read(store: &Store, id: Id<Chat>) -> Result<Self, store::Error> {
        let mut count = 0;
        let is_first = move |entry: &Entry| {
            count += 1;
            count >= TAIL && matches!(entry.body, Body::User(_))
        };
        let (chat, draft, mut tail) =
            (store.chat(id)?, Outgoing::of_draft(store, Some(id))?, store.tail_until(id, is_first)?);
        let incomplete_before = tail.first().filter(|first| first.parent.is_some()).map(|first| first.id);

        let questions = tool::open_questions(&tail);
        let (mut builder, last) = (Builder::default(), tail.pop());
        let sections = tail.into_iter().flat_map(|entry| builder.sections(entry)).collect();
        let last = last.map(|last| (Arc::new(last.clone()), builder.sections(last)));
        Ok(Self { chat, draft, questions, sections, builder, incomplete_before, last })
    }
}

impl Archive {
    pub fn read(store: &Store, chat: Id<Chat>, before: Option<Id<Entry>>) -> Result<Self, store::Error> {
        let (tree, branch) = (Tree::new(&store.entries(chat)?), store.branch(chat)?);
        let (forks, set_aside) = (forks(&tree, &branch), tree.children(branch.last().map(|head| head.id)).next_back());
        let earlier = before.map(|before| {
            let mut builder = Builder::default();
            let mut sections = Vec::new();
            for entry in branch {
                if entry.id == before {
                    sections.extend(builder.date_before(&entry));
                    break;
                }
                sections.extend(builder.sections(entry));
            }
            (before, sections, builder)
        });
        Ok(Self { earlier, forks, set_aside })
    }
}

/// The versions of a response are offered under its last words, or else at the message that it answers.
fn forks(tree: &Tree, branch: &[Entry]) -> HashMap<Key, Fork> {
    let mut forks = HashMap::new();
    for (at, entry) in branch.iter().enumerate() {
        let Some(fork) = tree.fork(entry) else { continue };
        let is_message = |entry: &&Entry| matches!(entry.body, Body::User(_));
        let worded = branch[at..]
            .iter()
            .take_while(|later| !is_message(later))
            .filter(|later| matches!(&later.body, Body::Answer(answer) if !answer.text.trim().is_empty()));
        let key = worded.last().map(|answer| Key::Answer(answer.id.to_bits()));
        let asked = || branch[..=at].iter().rfind(is_message).map(|message| Key::Message(message.id.to_bits()));
        if let Some(key) = key.or_else(asked) {
            forks.entry(key).or_insert(fork);
        }
    }
    forks
}
