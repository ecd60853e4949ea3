//! Reads an export chat by chat: `source` finds the JSON, `split` cuts it into chats, a reader for each format
//! understands them, and `conversation` turns what they found into entries.

mod chatgpt;
mod citation;
mod claude;
mod conversation;
mod draft;
mod source;
mod split;

use std::io::Read;
use std::mem;
use std::ops::ControlFlow;
use std::path::Path;

use super::error::{Error, Fault};
use super::native;
use crate::chat::{Chat, Entry, Id};
use crate::store::{Merged, Store};
use source::Source;
use split::{Object, Splitter};

const CHUNK_BYTES: u64 = 256 << 10;
/// How much JSON goes into one transaction. Each waits for the disk, and holds up other writers while it lasts.
const BATCH_BYTES: usize = 4 << 20;

/// In bytes of JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Imported {
    pub new: usize,
    /// Chats that were here already and gained messages.
    pub extended: usize,
    pub known: usize,
    /// Empty, unreadable or too large.
    pub skipped_chats: usize,
    /// Hidden and system messages, pictures, files without text, and content of unknown kinds.
    pub skipped_parts: usize,
    /// The file's first chat, whether new or not.
    pub first: Option<Id<Chat>>,
    /// Of each new chat that Waggle exported.
    pub extras: Vec<Extras>,
}

/// What came with a chat beside its messages.
#[derive(Debug, Clone, PartialEq)]
pub struct Extras {
    /// Its options have the rules that it offers, its skills and its learning goal.
    pub chat: Chat,
    /// It was left out.
    pub had_full_access: bool,
    pub cards: usize,
    /// Attachments, pictures and earlier versions.
    pub files: usize,
}

/// Adds the chats of a ChatGPT, Claude or Waggle export, which may come in several files, to the store. Blocks.
///
/// The chats that were read stay, also after an error or when `progress` breaks off, which is no error.
/// Importing again adds only what is missing.
pub fn import(
    store: &Store,
    files: &[impl AsRef<Path>],
    mut progress: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<Imported, Error> {
    let mut import = Import { store, batch: Batch::default(), imported: Imported::default(), fault: None };
    // An export has parts without chats, and one part's fault must not cost the others.
    let (mut failure, mut without_chats) = (None, None);
    let mut note = |fault: Fault, file: &Path| match fault {
        Fault::Manifest(_) => without_chats = Some(fault.at(file)),
        Fault::Foreign => _ = without_chats.get_or_insert(fault.at(file)),
        _ => _ = failure.get_or_insert(fault.at(file)),
    };
    let mut sources = Vec::new();
    for file in files.iter().map(AsRef::as_ref) {
        match Source::all_in(file) {
            Ok(found) => sources.extend(found.into_iter().map(|source| (file, source))),
            Err(fault) => note(fault, file),
        }
    }

    let mut done = Progress { done: 0, total: sources.iter().map(|(_, source)| source.bytes).sum() };
    for (file, source) in sources {
        let before = import.imported.new + import.imported.extended + import.imported.known;
        let read = import.read(source, &mut done, &mut progress);
        import.commit().map_err(|fault| fault.at(file))?;
        let has_none = before == import.imported.new + import.imported.extended + import.imported.known;
        match (read, import.fault.take()) {
            (Ok(ControlFlow::Break(())), _) => break,
            (Err(fault), _) => note(fault, file),
            // Unreadable chats are only counted, unless there were no others.
            (_, Some(fault)) if has_none => note(fault, file),
            _ => {}
        }
    }
    failure.or(without_chats.filter(|_| import.imported.first.is_none())).map_or(Ok(import.imported), Err)
}

#[derive(Default)]
struct Batch {
    chats: Vec<(Chat, Vec<Entry>)>,
    belongings: Vec<(Id<Chat>, native::Belongings)>,
    bytes: usize,
}

struct Import<'a> {
    store: &'a Store,
    batch: Batch,
    imported: Imported,
    /// Of the first chat that could not be read.
    fault: Option<Fault>,
}

impl Import<'_> {
    fn read(
        &mut self,
        mut source: Source,
        so_far: &mut Progress,
        progress: &mut impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Fault> {
        let mut chunk = Vec::new();
        while let Some(mut json) = source.next_file()? {
            let mut splitter = Splitter::new();
            loop {
                // A pipe has no length.
                if progress(Progress { total: so_far.total.max(so_far.done), ..*so_far }).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                chunk.clear();
                if json.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)? == 0 {
                    break;
                }
                so_far.done += chunk.len() as u64;
                splitter.feed(&chunk, |object| self.add(object))?;
            }
            splitter.finish()?;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn add(&mut self, object: Object) -> Result<(), Fault> {
        self.batch.bytes += object.size();
        match self.understand(object) {
            Ok(Some(chat)) => self.batch.chats.push(chat),
            Ok(None) => self.imported.skipped_chats += 1,
            Err(fault @ Fault::Manifest(_)) => return Err(fault),
            Err(fault) => {
                self.imported.skipped_chats += 1;
                self.fault.get_or_insert(fault);
            }
        }
        if self.batch.bytes >= BATCH_BYTES { self.commit() } else { Ok(()) }
    }

    fn understand(&mut self, object: Object) -> Result<Option<(Chat, Vec<Entry>)>, Fault> {
        let value = object.parse()?;
        if native::recognizes(&value) {
            let (chat, entries, belongings, had_full_access) = native::read(value)?;
            let (cards, files) = (belongings.deck.cards.len(), belongings.blobs.iter().count());
            self.imported.extras.push(Extras { chat: chat.clone(), had_full_access, cards, files });
            self.batch.belongings.push((chat.id, belongings));
            return Ok(Some((chat, entries)));
        }
        if let Some(zips) = claude::zips_in_manifest(&value) {
            return Err(Fault::Manifest(zips));
        }
        let conversation = chatgpt::read(&value).or_else(|| claude::read(&value)).ok_or(Fault::Foreign)?;
        self.imported.skipped_parts += conversation.skipped_parts;
        Ok(conversation.into_chat())
    }

    fn commit(&mut self) -> Result<(), Fault> {
        let Batch { chats, belongings, .. } = mem::take(&mut self.batch);
        let Some((first, _)) = chats.first() else { return Ok(()) };
        self.imported.first.get_or_insert(first.id);
        for ((chat, _), merged) in chats.iter().zip(self.store.merge(&chats).map_err(Fault::Store)?) {
            self.imported.extras.retain(|extras| extras.chat.id != chat.id || merged == Merged::New);
            match merged {
                Merged::New => self.imported.new += 1,
                Merged::Extended => self.imported.extended += 1,
                Merged::Known => self.imported.known += 1,
            }
        }
        for (chat, native::Belongings { blobs, deck }) in belongings {
            self.store.add_blobs(chat, &blobs).map_err(Fault::Store)?;
            if !deck.is_empty() {
                self.store.merge_deck(chat, &deck).map_err(Fault::Store)?;
            }
        }
        Ok(())
    }
}
