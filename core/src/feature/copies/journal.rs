//! A mirror on disk: a list that only grows of what became of each path, and a pack with the small files' bytes.
//!
//! The list begins with its generation, which also names the pack. Frames follow, each with its length and checksum.
//! Bytes are durable before the frame that names them, so a frame that a crash tore is all that is ever lost.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::survey::Known;
use crate::base::file;

const LIST: &str = "journal-1";
const PACK_ENDING: &str = "pack";
const FIRST_FRAME: u64 = 8;
const LINES_IN_FRAME: usize = 10_000;

/// A path from the shared folder, and what is there now.
pub(crate) type Line = (OsString, Option<Known>);

/// How far a journal has been read or written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Position {
    generation: u64,
    length: u64,
}

pub(crate) struct Journal {
    folder: PathBuf,
    pub position: Position,
    /// The name of the list. A new one has another until it is whole.
    list: &'static str,
}

impl Journal {
    pub(crate) fn open(folder: &Path) -> io::Result<Self> {
        let mut generation = [0; 8];
        File::open(folder.join(LIST))?.read_exact(&mut generation)?;
        let position = Position { generation: u64::from_le_bytes(generation), length: FIRST_FRAME };
        Ok(Self { folder: folder.into(), position, list: LIST })
    }

    /// An empty one, which takes the old one's place on [`Self::publish`].
    pub(crate) fn begin(folder: &Path) -> io::Result<Self> {
        let position = Position { generation: fastrand::u64(..), length: FIRST_FRAME };
        let journal = Self { folder: folder.into(), position, list: "fresh" };
        File::create(journal.pack_path())?;
        fs::write(folder.join(journal.list), position.generation.to_le_bytes())?;
        Ok(journal)
    }

    pub(crate) fn publish(&mut self) -> io::Result<()> {
        file::open_lock(&self.folder.join(self.list))?.sync_all()?;
        fs::rename(self.folder.join(self.list), self.folder.join(LIST))?;
        self.list = LIST;
        self.folder.ancestors().take(3).try_for_each(file::sync_folder)?;
        let files = fs::read_dir(&self.folder)?.flatten().map(|file| file.path());
        files
            .filter(|path| path.extension().is_some_and(|ending| ending == PACK_ENDING) && *path != self.pack_path())
            .try_for_each(fs::remove_file)
    }

    pub(crate) fn is_same_generation(&self, other: Position) -> bool {
        self.position.generation == other.generation
    }

    /// Reads on to `end`, or else as far as the frames are whole.
    pub(crate) fn read(&mut self, end: Option<Position>, mut visit: impl FnMut(Line)) -> io::Result<()> {
        let mut list = BufReader::new(File::open(self.folder.join(self.list))?);
        list.seek(SeekFrom::Start(self.position.length))?;
        while end != Some(self.position) {
            let Some((length, lines)) = read_frame(&mut list) else {
                return if end.is_none() { Ok(()) } else { Err(io::ErrorKind::InvalidData.into()) };
            };
            lines.into_iter().for_each(&mut visit);
            self.position.length += length;
        }
        Ok(())
    }

    /// Returns once they are durable.
    pub(crate) fn write(&mut self, lines: impl Iterator<Item = Line>) -> io::Result<()> {
        let mut lines = lines.peekable();
        if lines.peek().is_none() {
            return Ok(());
        }
        let mut list = file::open_lock(&self.folder.join(self.list))?;
        list.set_len(self.position.length)?;
        list.seek(SeekFrom::End(0))?;
        while lines.peek().is_some() {
            let body =
                postcard::to_stdvec(&Vec::from_iter(lines.by_ref().take(LINES_IN_FRAME))).map_err(io::Error::other)?;
            list.write_all(
                &[&(body.len() as u32).to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body[..]].concat(),
            )?;
        }
        list.sync_data()?;
        self.position.length = list.stream_position()?;
        Ok(())
    }

    pub(crate) fn pack_path(&self) -> PathBuf {
        self.folder.join(format!("{:016x}.{PACK_ENDING}", self.position.generation))
    }

    /// Of the list and the pack.
    pub(crate) fn bytes(&self) -> u64 {
        self.position.length + fs::metadata(self.pack_path()).map_or(0, |pack| pack.len())
    }
}

fn read_frame(list: &mut impl Read) -> Option<(u64, Vec<Line>)> {
    let mut header = [[0; 4]; 2];
    list.read_exact(header.as_flattened_mut()).ok()?;
    let ([length, checksum], mut body) = (header.map(u32::from_le_bytes), Vec::new());
    list.take(length.into()).read_to_end(&mut body).ok()?;
    if body.len() != length as usize || crc32fast::hash(&body) != checksum {
        return None;
    }
    Some((8 + u64::from(length), postcard::from_bytes(&body).ok()?))
}
