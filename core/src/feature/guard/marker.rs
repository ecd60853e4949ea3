//! A file for each command, locked for as long as its process lives.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::base::file;
use crate::chat::Id;
use crate::feature::copies::Copies;

pub(crate) struct Marker {
    path: PathBuf,
    file: File,
    is_blank: bool,
}

impl Marker {
    /// While it exists, no process removes an outdated copy.
    pub(crate) fn create(copies: &Copies) -> io::Result<Self> {
        file::create_private_folder(&folder(copies))?;
        // Locked before it is where others look.
        let fresh = tempfile::NamedTempFile::new_in(copies.folder())?;
        fresh.as_file().lock()?;
        let path = folder(copies).join(Id::<Self>::random().to_string());
        Ok(Self { file: fresh.persist(&path)?, path, is_blank: true })
    }

    pub(crate) fn is_alone(&self) -> bool {
        self.path.parent().is_some_and(|folder| paths_in(folder).all(|path| path == self.path))
    }

    pub(super) fn abandoned(copies: &Copies) -> impl Iterator<Item = Self> + use<> {
        paths_in(&folder(copies)).filter_map(|path| {
            let file = File::options().read(true).write(true).open(&path).ok()?;
            // Its owner removes it before letting go.
            (file.try_lock().is_ok() && path.exists()).then(|| Self { path, file, is_blank: false })
        })
    }

    pub(super) fn write(&mut self, note: &[u8]) -> io::Result<()> {
        self.file.write_all(note)?;
        self.file.sync_all()?;
        self.path.parent().map_or(Ok(()), file::sync_folder)?;
        self.is_blank = false;
        Ok(())
    }

    /// With the time at which it was last touched.
    pub(super) fn read(&mut self) -> io::Result<(Vec<u8>, SystemTime)> {
        let mut note = Vec::new();
        self.file.read_to_end(&mut note)?;
        Ok((note, self.file.metadata()?.modified()?))
    }

    pub(super) fn touch(&self) {
        // An old time only makes Undo ask more.
        let _ = self.file.set_modified(SystemTime::now());
    }

    pub(super) fn remove(mut self) {
        self.is_blank = true;
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        if self.is_blank {
            // If it stays, the next process finds nothing left to do.
            let _ = fs::remove_file(&self.path);
        }
        // Closing would not do: a child that another thread is just starting has the file open too.
        let _ = self.file.unlock();
    }
}

fn folder(copies: &Copies) -> PathBuf {
    copies.folder().join("commands")
}

fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path())
}
