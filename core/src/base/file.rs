//! File plumbing that several modules share.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::path::{Real, is_device};

/// Creates a folder, and any missing parent, that only the user can enter.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Replaces a file whole or not at all. A link is followed, and an existing file keeps its permissions;
/// a new one can be read by the user alone.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.real().or_else(|_| std::path::absolute(path))?;
    let mut temporary = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    temporary.write_all(bytes)?;
    if let Ok(existing) = fs::metadata(&path) {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.as_file().sync_all()?;
    temporary.persist(&path)?;
    Ok(())
}

/// Makes the names in a folder survive a power cut. Windows journals them by itself.
pub(crate) fn sync_folder(path: &Path) -> io::Result<()> {
    if cfg!(windows) { Ok(()) } else { File::open(path)?.sync_all() }
}

/// Makes a new file. Where the file system can, it shares the blocks of `source`.
pub(crate) fn clone_or_copy(mut source: &File, target: &Path) -> io::Result<()> {
    // The clone of a file that is locked in Finder could not be removed.
    #[cfg(target_os = "macos")]
    if rustix::fs::fstat(source)?.st_flags & (libc::UF_IMMUTABLE | libc::UF_APPEND) == 0
        && rustix::fs::fclonefileat(source, rustix::fs::CWD, target, rustix::fs::CloneFlags::NOOWNERCOPY).is_ok()
    {
        return fs::set_permissions(target, std::os::unix::fs::PermissionsExt::from_mode(0o600));
    }
    // On Linux this is `copy_file_range`, which clones.
    io::copy(&mut source, &mut File::create_new(target)?).map(drop)
}

/// Of all the files below a folder.
pub fn bytes_in(folder: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).filter_map(|file| file.metadata().ok()).map(|it| it.len()).sum()
}

/// Opens or creates a file, as for a lock. The OS frees its locks however the process ends.
pub(crate) fn open_lock(path: &Path) -> io::Result<File> {
    File::options().create(true).truncate(false).read(true).write(true).open(path)
}

/// Text from a file as people save it: with a byte order mark, in UTF-8, or in a legacy encoding.
pub fn decode(bytes: &[u8]) -> String {
    guess_encoding(bytes).decode(bytes).0.into_owned()
}

/// The likeliest encoding of text that has no byte order mark.
pub(crate) fn guess_encoding(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    // The detector reads only about 6 MB a second, so it gets no UTF-8, and of other text only a sample.
    if str::from_utf8(bytes).is_ok() {
        return encoding_rs::UTF_8;
    }
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    let sample = bytes.get(..encoding_rs::Encoding::ascii_valid_up_to(bytes) + 300_000);
    detector.feed(sample.unwrap_or(bytes), sample.is_none());
    // Where little speaks for another, as in a list of £ amounts, a western domain tips it to Windows-1252.
    detector.guess(Some(b"uk"), chardetng::Utf8Detection::Deny)
}

/// A path as people type or paste it: perhaps in quotes, perhaps from `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches(['"', '\'']));
    let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    in_home.map_or_else(|| path.into(), |(rest, home)| home.join(rest))
}

/// A program on `PATH`, or on macOS from Homebrew, whose folders are not on the `PATH` of an app that Finder opens.
pub(crate) fn find_program(name: &str) -> Option<PathBuf> {
    let homebrew = cfg!(target_os = "macos").then_some("/opt/homebrew/bin:/usr/local/bin");
    which::which(name).ok().or_else(|| which::which_in_global(name, homebrew).ok()?.next())
}

/// A title as the beginning of a file's name.
pub fn stem_for(title: &str, otherwise: &str) -> String {
    let dashed = title.replace(['/', '\\', '–'], "-");
    let kept: String =
        dashed.chars().filter(|character| character.is_alphanumeric() || " -_".contains(*character)).take(60).collect();
    Some(kept.trim_start_matches('-').split_whitespace().collect::<Vec<_>>().join(" "))
        .filter(|stem| !stem.is_empty() && !is_device(stem))
        .unwrap_or_else(|| otherwise.into())
}

/// Saves a new file in the user's downloads, or else their home folder, and never over another.
pub fn download(stem: &str, ending: &str, bytes: &[u8]) -> io::Result<PathBuf> {
    let user = directories::UserDirs::new().ok_or(io::ErrorKind::NotFound)?;
    // Linux names the folder only where a desktop has set it up.
    let usual = user.home_dir().join("Downloads");
    let downloads = user.download_dir().unwrap_or(&usual);
    let folder = if downloads.is_dir() { downloads } else { user.home_dir() };
    let (mut file, path) = create_numbered(folder, stem, ending)?;
    file.write_all(bytes).map(|()| path)
}

/// Makes a new file, with a number after its stem if the name is taken.
pub fn create_numbered(folder: &Path, stem: &str, ending: &str) -> io::Result<(File, PathBuf)> {
    let mut count = 0;
    loop {
        count += 1;
        let path =
            folder.join(if count == 1 { format!("{stem}.{ending}") } else { format!("{stem} {count}.{ending}") });
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => return Ok((file?, path)),
        }
    }
}
