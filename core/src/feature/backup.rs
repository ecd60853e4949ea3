//! All that a user has made, in one zip, and back again. Keys stay out. Every call blocks.
//!
//! Restoring adds what is missing and overwrites nothing. What would give a model or a program more reach is only
//! returned, as [`Grants`].

mod grants;
mod preferences;
mod projects;

pub use grants::{Grant, Grants};

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::base::file;
use crate::base::home::Home;
use crate::chat::{Chat, Confinement, Digest, Id};
use crate::feature::mcp;
use crate::host::files::MAX_EDITED;
use crate::settings;
use crate::store::{self, Health, Merged, Store};

const FORMAT: &str = "waggle-backup";
const VERSION: u64 = 2;
const ABOUT: &str = "waggle-backup.json";
const RECORDS: &str = "store.records";
const SETTINGS: &str = "settings.toml";
const SERVERS: &str = "mcp.json";
const VERSIONS: &str = "versions";
const SKILLS: &str = "skills";
const WORKFLOWS: &str = "workflows";
const PROJECTS: &str = "projects";
const MAX_TEXT_BYTES: u64 = 16 << 20;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{path} must end in .zip")]
    Ending { path: PathBuf },
    #[error("{path} exists, and is not a backup of Waggle")]
    Occupied { path: PathBuf },
    #[error("{path} is not a backup of Waggle")]
    Foreign { path: PathBuf },
    #[error("{path} is damaged: {reason}")]
    Damaged { path: PathBuf, reason: String },
    #[error("{path} was written by a newer Waggle")]
    TooNew { path: PathBuf },
    #[error("{path} unpacks to more than the disk has room for")]
    TooLarge { path: PathBuf },
    #[error("{path}: {reason}")]
    Io { path: PathBuf, reason: String },
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Settings(#[from] settings::Error),
    #[error(transparent)]
    Servers(#[from] mcp::Error),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Restored {
    pub new: usize,
    pub extended: usize,
    pub known: usize,
    pub skills: usize,
    pub workflows: usize,
    pub projects: usize,
    /// What the backup itself had lost.
    pub health: Health,
    pub grants: Grants,
}

/// The file is replaced whole or not at all. Returns the health of what went in.
pub fn write(home: &Home, store: &Store, path: &Path) -> Result<Health, Error> {
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) {
        return Err(Error::Ending { path: path.into() });
    }
    let failed = |error: io::Error| Error::Io { path: path.into(), reason: error.kind().to_string() };
    if fs::metadata(path).is_ok_and(|found| found.len() > 0) && !is_backup(path) {
        return Err(Error::Occupied { path: path.into() });
    }
    let health = store.health()?;
    let texts = [
        (ABOUT, json!({ "format": FORMAT, "version": VERSION }).to_string()),
        (SETTINGS, preferences::without_keys(settings::load(&home.settings())?)),
        (SERVERS, mcp::without_secrets(&home.mcp())?),
    ];
    let target = std::path::absolute(path).map_err(failed)?;
    let folder = target.parent().unwrap_or(&target);
    fs::metadata(folder).map_err(|error| Error::Io { path: folder.into(), reason: error.to_string() })?;
    let partial = tempfile::NamedTempFile::new_in(folder).map_err(failed)?;
    let mut zip = ZipWriter::new(BufWriter::new(partial.as_file()));
    for (name, text) in texts {
        add(&mut zip, name, None, text.as_bytes()).map_err(failed)?;
    }
    zip.start_file(RECORDS, options().large_file(true)).map_err(|error| failed(error.into()))?;
    let mut records = BufWriter::with_capacity(1 << 18, &mut zip);
    let chats = store.write_records(&mut records)?;
    records.into_inner().map_err(|error| failed(error.into()))?;
    add_versions(&mut zip, store, &chats).map_err(failed)?;
    add_folder(&mut zip, SKILLS, &home.skills()).map_err(failed)?;
    add_folder(&mut zip, WORKFLOWS, &home.workflows()).map_err(failed)?;
    add_folder(&mut zip, PROJECTS, &home.projects()).map_err(failed)?;
    zip.finish().map_err(io::Error::from).and_then(|mut out| out.flush()).map_err(failed)?;
    partial.as_file().sync_all().map_err(failed)?;
    partial.persist(target).map_err(|error| failed(error.error))?;
    Ok(health)
}

/// Takes a zip from [`write`], or one of the window's automatic backups.
pub fn restore(home: &Home, store: &Store, path: &Path) -> Result<Restored, Error> {
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput | io::ErrorKind::UnexpectedEof => {
            Error::Damaged { path: path.into(), reason: error.to_string() }
        }
        _ => Error::Io { path: path.into(), reason: error.to_string() },
    };
    let (mut file, mut start) = (File::open(path).map_err(failed)?, Vec::new());
    (&file).take(4).read_to_end(&mut start).and_then(|_| file.rewind()).map_err(failed)?;
    if !start.starts_with(b"PK") {
        return if Store::are_records(&start) {
            merge_chats(store, file, path)
        } else {
            Err(Error::Foreign { path: path.into() })
        };
    }

    let mut zip =
        ZipArchive::new(file).map_err(|error| Error::Damaged { path: path.into(), reason: error.to_string() })?;
    let about: Value = serde_json::from_str(&text(&mut zip, ABOUT).map_err(failed)?).unwrap_or_default();
    if about["format"] != FORMAT {
        return Err(Error::Foreign { path: path.into() });
    } else if about["version"].as_u64() > Some(VERSION) {
        return Err(Error::TooNew { path: path.into() });
    }
    // The chats are unpacked into a table of their own first.
    let needed = zip.decompressed_size().unwrap_or_default().saturating_mul(2);
    if fs4::available_space(home.data()).is_ok_and(|free| u128::from(free) < needed) {
        return Err(Error::TooLarge { path: path.into() });
    }
    let (saved, servers) = (text(&mut zip, SETTINGS).map_err(failed)?, text(&mut zip, SERVERS).map_err(failed)?);
    let saved = toml_edit::de::from_str(&saved)
        .map_err(|error| Error::Damaged { path: path.into(), reason: error.to_string() })?;

    // The checksum is known only at the end, and nothing is to be taken from a damaged file.
    io::copy(&mut zip.by_name(RECORDS).map_err(|error| failed(error.into()))?, &mut io::sink()).map_err(failed)?;
    let mut restored = merge_chats(store, zip.by_name(RECORDS).map_err(|error| failed(error.into()))?, path)?;
    unpack_versions(&mut zip, store).map_err(failed)?;
    restored.skills = unpack_missing(&mut zip, SKILLS, &home.skills()).map_err(failed)?;
    restored.workflows = unpack_missing(&mut zip, WORKFLOWS, &home.workflows()).map_err(failed)?;
    restored.grants = Grants(preferences::merge(&home.settings(), saved)?);
    restored.grants.0.extend(mcp::missing(&home.mcp(), &servers)?.into_iter().map(Grant::Server));
    projects::restore(&mut zip, home, &mut restored).map_err(failed)?;
    Ok(restored)
}

fn is_backup(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| ZipArchive::new(file).is_ok_and(|zip| zip.index_for_name(ABOUT).is_some()))
}

fn merge_chats(store: &Store, records: impl Read, path: &Path) -> Result<Restored, Error> {
    let confine = |chat: &mut Chat| {
        chat.options.sandbox.take_if(|sandbox| *sandbox == Confinement::FullAccess);
    };
    let (chats, health) = store.merge_records(records, confine).map_err(|error| match error {
        store::Error::TooNew { .. } => Error::TooNew { path: path.into() },
        error => error.into(),
    })?;
    let count = |wanted| chats.iter().filter(|(chat, merged)| chat.options.run.is_none() && *merged == wanted).count();
    Ok(Restored {
        new: count(Merged::New),
        extended: count(Merged::Extended),
        known: count(Merged::Known),
        health,
        ..Restored::default()
    })
}

fn options() -> SimpleFileOptions {
    SimpleFileOptions::default().compression_level(Some(1))
}

fn add(
    zip: &mut ZipWriter<impl Write + Seek>,
    name: &str,
    mode: Option<u32>,
    mut content: impl Read,
) -> io::Result<()> {
    zip.start_file(name, options().unix_permissions(mode.unwrap_or(0o600)))?;
    io::copy(&mut content, zip).map(drop)
}

fn add_versions(zip: &mut ZipWriter<impl Write + Seek>, store: &Store, chats: &[Chat]) -> io::Result<()> {
    let versions = store.versions();
    for chat in chats.iter().map(|chat| chat.id) {
        for (digest, _) in versions.list(chat).into_iter().filter(|(_, bytes)| *bytes <= MAX_EDITED) {
            add(zip, &format!("{VERSIONS}/{chat}/{digest}"), None, versions.open(chat, digest)?)?;
        }
    }
    Ok(())
}

/// A skill or a workflow may be a link. Links within a skill are left out.
fn add_folder(zip: &mut ZipWriter<impl Write + Seek>, name: &str, folder: &Path) -> io::Result<()> {
    for item in fs::read_dir(folder).into_iter().flatten().flatten() {
        for entry in walkdir::WalkDir::new(item.path()).into_iter().flatten() {
            if entry.file_type().is_file() || (entry.depth() == 0 && entry.path().is_file()) {
                let parts = entry.path().strip_prefix(folder).into_iter().flatten().map(|part| part.to_string_lossy());
                let content = cap_std::fs::File::from_std(File::open(entry.path())?);
                let mode = crate::host::files::slot::mode(&content.metadata()?);
                add(zip, &format!("{name}/{}", Vec::from_iter(parts).join("/")), mode, content)?;
            }
        }
    }
    Ok(())
}

/// Empty if the zip has no such file.
fn text(zip: &mut ZipArchive<File>, name: &str) -> io::Result<String> {
    zip.by_name(name).map_or(Ok(String::new()), |file| io::read_to_string(file.take(MAX_TEXT_BYTES)))
}

/// The position and the path below `folder` of each file in there.
fn files_below(zip: &mut ZipArchive<File>, folder: &str) -> io::Result<Vec<(usize, PathBuf)>> {
    let mut files = Vec::new();
    for index in 0..zip.len() {
        let file = zip.by_index_raw(index)?;
        let path = file.enclosed_name().filter(|path| file.is_file() && path.iter().all(|part| part != ".."));
        files.extend(path.and_then(|path| Some((index, path.strip_prefix(folder).ok()?.to_owned()))));
    }
    Ok(files)
}

fn unpack_versions(zip: &mut ZipArchive<File>, store: &Store) -> io::Result<()> {
    let versions = store.versions();
    let parse = |(index, path): (usize, PathBuf)| {
        let (chat, digest) =
            (path.parent()?.to_str()?.parse::<Id<Chat>>().ok()?, path.file_name()?.to_str()?.to_owned());
        (!versions.has(chat, Digest::try_from(digest).ok()?)).then_some((chat, index))
    };
    let missing = Vec::from_iter(files_below(zip, VERSIONS)?.into_iter().filter_map(parse));
    for of_one_chat in missing.chunk_by(|(one, _), (other, _)| one == other) {
        let mut intake = versions.intake(of_one_chat[0].0);
        for (_, index) in of_one_chat {
            intake.add(zip.by_index(*index)?.take(MAX_EDITED))?;
        }
        intake.commit()?;
    }
    Ok(())
}

/// Each skill or workflow comes whole, or not at all if one of its name is there. Returns how many came.
fn unpack_missing(zip: &mut ZipArchive<File>, name: &str, folder: &Path) -> io::Result<usize> {
    let is_missing = |path: &Path| path.iter().next().is_some_and(|item| folder.join(item).symlink_metadata().is_err());
    let files = Vec::from_iter(files_below(zip, name)?.into_iter().filter(|(_, path)| is_missing(path)));
    if files.is_empty() {
        return Ok(0);
    }
    file::create_private_folder(folder)?;
    let unpacked = tempfile::tempdir_in(folder)?;
    for (index, path) in files {
        let (mut content, path) = (zip.by_index(index)?, unpacked.path().join(path));
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        let mut out = File::create_new(path)?;
        #[cfg(unix)]
        out.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(
            content.unix_mode().unwrap_or(0) & 0o755 | 0o600,
        ))?;
        let size = content.size();
        io::copy(&mut content.by_ref().take(size), &mut out)?;
    }
    let items = fs::read_dir(unpacked.path())?.collect::<io::Result<Vec<_>>>()?;
    items.iter().try_for_each(|item| fs::rename(item.path(), folder.join(item.file_name())))?;
    Ok(items.len())
}
