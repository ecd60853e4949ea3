//! Builds a sound table from whatever records can be found: in a damaged store, or in a backup.
//!
//! Free pages hold outdated states of records. Of each key the latest sound one is taken, unless it was erased.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::database::{self, BATCH_BYTES, Database, Writer};
use super::folder::Folder;
use super::graves::Graves;
use super::key::Key;
use super::pages::Pages;
use super::sealed::{self, Moment, Sealed};
use super::{Error, Health, Result, backup, health, mend};
use crate::base::home::Home;
use crate::chat::{Chat, Entry};

#[derive(Debug, Clone, PartialEq)]
pub struct Salvaged {
    /// What the new store lacks.
    pub health: Health,
    /// Where the old file is now.
    pub kept: PathBuf,
}

pub(super) struct Gatherer<'a> {
    database: &'a Database,
    folder: &'a Path,
    batch: Vec<(Key, Moment, Vec<u8>)>,
    batch_bytes: usize,
    /// The latest record of each key that could be recognised but not read.
    unreadable: HashMap<Key, Moment>,
    count: usize,
}

/// Puts a new store in the place of the old, with what that and the automatic backups still hold.
pub fn salvage(home: &Home) -> Result<Salvaged> {
    let folder = Folder::occupy(home.store())?;
    let file = folder.path().join(database::FILE);
    let kept =
        folder.path().join(format!("damaged-{}.mdb", jiff::ZonedDateTime::now().strftime("%Y-%m-%d-%H%M%S%.3f")));
    let health = folder.replace_database(|new| {
        let mut gatherer = Gatherer::new(new, folder.path());
        gatherer.scan(folder.check(File::open(&file))?)?;
        if new.read(|reader| reader.get::<u32>(&Key::FORMAT))? != Some(database::FORMAT) {
            return Err(Error::TooNew { path: folder.path().into() });
        }
        if gatherer.count == 0 {
            gatherer.scan_format_1(&file)?;
        }
        for backup in backup::list(folder.path()) {
            gatherer.scan(folder.check(File::open(backup.path))?)?;
        }
        let health = gatherer.finish()?;
        folder.check(folder.keep_database_as(&kept))?;
        Ok(health)
    })?;
    Ok(Salvaged { health, kept })
}

impl<'a> Gatherer<'a> {
    pub(crate) fn new(database: &'a Database, folder: &'a Path) -> Self {
        Self { database, folder, batch: Vec::new(), batch_bytes: 0, unreadable: HashMap::new(), count: 0 }
    }

    pub(crate) fn scan(&mut self, source: impl Read) -> Result<()> {
        let folder = self.folder;
        sealed::scan(source, |error| Error::io(folder, &error), |record| self.add(record))?;
        self.flush()
    }

    /// Says what is missing, and then fills the gaps so that the table is sound.
    pub(crate) fn finish(mut self) -> Result<Health> {
        self.flush()?;
        self.database.write(remove_erased)?;
        let lost = self.database.read(|reader| {
            let (graves, mut lost) = (Graves::read(reader)?, Vec::new());
            for (key, written) in &self.unreadable {
                if reader.written(key)? < Some(*written) && !graves.hold(key.bytes(), *written) {
                    lost.push(key.clone());
                }
            }
            Ok(lost)
        })?;
        let health = health::examine(self.database, &lost)?;
        for chats in self.database.read(mend::chats_by_their_entries)?.chunks(100) {
            self.database.write(|writer| chats.iter().try_for_each(|chat| complete(writer, chat)))?;
            self.database.release_memory()?;
        }
        Ok(health)
    }

    /// Its records have no header, so they are found by LMDB's pages, and say nothing of their age.
    fn scan_format_1(&mut self, file: &Path) -> Result<()> {
        let now = sealed::now();
        Pages::open(file).map_err(|error| Error::io(file, &error))?.scan(|key, value, is_current| {
            // Of the outdated states of an answer, the longest is the latest.
            let written = if is_current { now } else { value.len() as Moment };
            self.add(Sealed { key, written, payload: Key::from(key).can_hold(value).then_some(value) })
        })
    }

    fn add(&mut self, Sealed { key, written, payload }: Sealed<'_>) -> Result<()> {
        let key = Key::from(key);
        self.count += 1;
        match payload {
            _ if key == Key::BARE_FORMAT || key.is_of_index() => {}
            Some(payload) => {
                // A newer format has to show, whenever it was written.
                let written = if key == Key::FORMAT { Moment::MAX } else { written };
                self.batch_bytes += payload.len();
                self.batch.push((key.clone(), written, sealed::seal(key.bytes(), payload, written)));
            }
            None => {
                let latest = self.unreadable.entry(key).or_default();
                *latest = written.max(*latest);
            }
        }
        if self.batch_bytes > BATCH_BYTES { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        self.database.write(|writer| {
            for (key, written, sealed) in &self.batch {
                if writer.reader().written(key)? < Some(*written) {
                    writer.put_as_is(key.bytes(), sealed)?;
                }
            }
            Ok(())
        })?;
        (self.batch, self.batch_bytes) = (Vec::new(), 0);
        self.database.release_memory()
    }
}

fn remove_erased(writer: &mut Writer<'_>) -> Result<()> {
    let graves = Graves::read(&writer.reader())?;
    for prefix in graves.keys() {
        for key in writer.reader().keys(&prefix)? {
            if writer.reader().written(&key)?.is_some_and(|written| graves.hold(key.bytes(), written)) {
                writer.remove(&key)?;
            }
        }
        writer.put(&Key::NEEDS_WIPING, &())?;
    }
    // A chat is either listed or deleted, as it was last.
    for deleted in writer.reader().keys(&Key::DELETED)? {
        let Some(listed) = deleted.owner().map(Key::chat) else { continue };
        let was_restored = writer.reader().written(&listed)? > writer.reader().written(&deleted)?;
        writer.remove(if was_restored { &deleted } else { &listed })?;
    }
    Ok(())
}

fn complete(writer: &mut Writer<'_>, chat: &Chat) -> Result<()> {
    let (mut chat, reader) = (chat.clone(), writer.reader());
    let entries: Vec<Entry> = reader.all(&Key::entries(chat.id))?;
    // Only an outdated state of the chat's record may have been found.
    if let Some(latest) = mend::latest(&entries)
        && latest.at > chat.updated
        && reader.written(&Key::entry(chat.id, latest.id))? >= reader.written(&Key::chat(chat.id))?
    {
        (chat.head, chat.updated) = (Some(latest.id), latest.at);
    }
    for stand_in in mend::stand_ins(&entries, chat.head) {
        writer.put(&Key::entry(chat.id, stand_in.id), &stand_in)?;
    }
    writer.put(&Key::chat(chat.id), &chat)
}
