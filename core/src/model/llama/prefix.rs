//! Has the server read the tools' definitions once, and not for each chat or after each start.
//!
//! What it makes of the tokens that all chats begin with is saved as a file, which holds no chat's words.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::Value;

use super::shared::{Lock, Setup, Shared};
use crate::base::blocking;
use crate::chat::Digest;
use crate::model::provider::Failure;
use crate::model::provider::request::Request;
use crate::model::provider::slots::{self, Slots};

/// For all saved prefixes. One of a model of 4B takes about 0.3 GB.
const MOST_BYTES: u64 = 2_000_000_000;
const FRESH: &str = "fresh";
const WAIT_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{:?}", .0.cause)]
    Server(#[from] Failure),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Does nothing if this run of the server has read it already.
pub(super) async fn read(
    shared: &Shared,
    setup: &Setup,
    slots: Slots<'_>,
    request: &Request,
    progress: impl Fn(u8),
) -> Result<(), Error> {
    let probes = slots::probes(request)?;
    let receipt = shared.receipts().join(name(&probes[0].to_string()));
    let _alone = loop {
        if tokio::fs::try_exists(&receipt).await? {
            return Ok(());
        }
        let shared = shared.clone();
        match blocking(move || shared.try_exclusive(Lock::Prefix)).await? {
            Some(lock) => break lock,
            None => tokio::time::sleep(WAIT_INTERVAL).await,
        }
    };
    let done = restore_or_save(shared.prefixes(), setup.clone(), &slots, &probes, progress).await;
    // A server that cannot do it is not asked again in each turn.
    tokio::fs::write(receipt, "").await?;
    done
}

/// The saved prefixes of a model that is being deleted.
pub(super) fn forget(shared: &Shared, model: &Path) -> io::Result<()> {
    let own = name(&model.to_string_lossy());
    let files = fs::read_dir(shared.prefixes()).into_iter().flatten().flatten();
    files
        .filter(|file| file.file_name().to_string_lossy().starts_with(&own))
        .try_for_each(|file| fs::remove_file(file.path()))
}

async fn restore_or_save(
    folder: PathBuf,
    setup: Setup,
    slots: &Slots<'_>,
    probes: &[Value; 2],
    progress: impl Fn(u8),
) -> Result<(), Error> {
    let tokens = slots.common_tokens(probes).await?;
    let (written, searched) = (format!("{tokens:?}"), folder.clone());
    let (name, saved_bytes) = blocking(move || find(&searched, &setup, &written)).await;
    let file = folder.join(&name);

    let (mut should_save, mut is_restored) = (saved_bytes.is_none(), false);
    if saved_bytes > Some(0) {
        let restored = slots.restore(&name).await;
        (should_save, is_restored) = (restored.is_err(), restored == Ok(true));
    }
    // After a restore that worked, this has one token left to read.
    let held = slots.read(&tokens, progress).await?;
    tracing::info!(tokens = tokens.len(), held.cached, is_restored, "the prefix is read");
    if is_restored && held.cached < tokens.len() / 2 {
        // Some models' state is restored to no effect. An empty file says so.
        tokio::fs::write(&file, "").await?;
    }
    if should_save {
        // A chat may have taken the slot meanwhile, and then there are more tokens in it.
        let is_prefix = slots.save(held.slot, FRESH).await.map(|saved| saved == tokens.len());
        let (fresh, is_kept) = (folder.join(FRESH), is_prefix == Ok(true));
        blocking(move || {
            if is_kept { fs::rename(fresh, file) } else { fs::remove_file(fresh) }?;
            trim(&folder, MOST_BYTES)
        })
        .await?;
        is_prefix?;
    }
    Ok(())
}

/// The name of the file for these tokens, and its size if it is there.
fn find(folder: &Path, setup: &Setup, tokens: &str) -> (String, Option<u64>) {
    let version = |path: &PathBuf| fs::metadata(path).ok().map(|file| (file.len(), file.modified().ok()));
    let files =
        [Some(&setup.program), Some(&setup.model), setup.mmproj.as_ref()].map(|path| (path, path.and_then(version)));
    // These can change the cache's type, or add an adapter.
    let is_option = |(name, _): &(OsString, OsString)| name.as_encoded_bytes().starts_with(b"LLAMA_ARG_");
    let mut options = Vec::from_iter(std::env::vars_os().filter(is_option));
    options.sort();
    let depends_on = format!("{files:?} {options:?} {} {tokens}", setup.context_window);
    let name = format!("{}-{}", name(&setup.model.to_string_lossy()), name(&depends_on));

    // What was saved just before a kill has not been checked.
    let _ = fs::remove_file(folder.join(FRESH));
    let Ok(file) = File::options().write(true).open(folder.join(&name)) else { return (name, None) };
    // Without this it is only given up sooner.
    let _ = file.set_modified(SystemTime::now());
    (name, file.metadata().ok().map(|file| file.len()))
}

/// Removes those that have been unused for longest. Half of the disk's free space is left alone.
fn trim(folder: &Path, most_bytes: u64) -> io::Result<()> {
    let mut files = Vec::new();
    for file in fs::read_dir(folder)? {
        let file = file?;
        files.push((file.metadata()?.modified()?, file.metadata()?.len(), file.path()));
    }
    files.sort();
    let mut used: u64 = files.iter().map(|(_, bytes, _)| bytes).sum();
    let room = most_bytes.min((used + fs4::available_space(folder)?) / 2);
    for (_, bytes, path) in files {
        if used > room {
            fs::remove_file(path)?;
            used -= bytes;
        }
    }
    Ok(())
}

fn name(text: &str) -> String {
    Digest::of(text.as_bytes()).to_string()[..24].to_owned()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::base::download::mock::{Mock, Reply};
    use crate::chat::provider::Kind;
    use crate::model::provider::Endpoint;

    /// The prefix has four tokens. Returns what the server was asked to do with files, and the files' sizes after it.
    async fn start(folder: &Path, cached: usize, saved: usize) -> (Vec<String>, Vec<u64>) {
        let fresh = folder.join(FRESH);
        let server = Mock::start(move |request| match request.path.as_str() {
            "/tokenize" => Reply::new(200, json!({ "tokens": [1, 2, 3, 4] }).to_string()),
            "/slots" => Reply::new(200, json!([{ "id": 0, "id_task": 7 }, { "id": 1 }]).to_string()),
            "/completion" => Reply::new(
                200,
                format!("data: {}\n\n", json!({ "stop": true, "id_slot": 2, "timings": { "cache_n": cached } })),
            ),
            path if path.ends_with("save") => {
                fs::write(&fresh, "state").unwrap();
                Reply::new(200, json!({ "n_saved": saved }).to_string())
            }
            _ => Reply::new(200, "{}"),
        });
        let endpoint = Endpoint::new(Kind::Llama, server.url.as_str(), None).unwrap();
        let setup = Setup { program: "p".into(), model: "m".into(), mmproj: None, context_window: 9 };
        restore_or_save(folder.into(), setup, &Slots(&endpoint), &[json!({}), json!({})], drop).await.unwrap();

        let actions = server.requests().into_iter().map(|request| request.path).filter(|path| path.contains("action"));
        (actions.collect(), fs::read_dir(folder).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).collect())
    }

    #[tokio::test]
    async fn a_prefix_is_saved_once_and_restored_for_as_long_as_that_helps() {
        let folder = tempfile::tempdir().unwrap();
        let (save, restore) = (|| vec!["/slots/2?action=save".into()], || vec!["/slots/1?action=restore".into()]);
        assert_eq!(start(folder.path(), 0, 4).await, (save(), vec![5]));
        assert_eq!(start(folder.path(), 3, 4).await, (restore(), vec![5]));
        assert_eq!(start(folder.path(), 0, 4).await, (restore(), vec![0]));
        assert_eq!(start(folder.path(), 0, 4).await, (vec![], vec![0]));
    }

    #[tokio::test]
    async fn a_slot_that_holds_more_than_the_prefix_is_not_kept() {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(start(folder.path(), 0, 40).await.1, [0; 0]);
    }

    #[test]
    fn the_prefixes_that_were_used_last_stay_within_the_cap() {
        let folder = tempfile::tempdir().unwrap();
        for (name, seconds) in [("old", 1), ("newest", 3), ("new", 2)] {
            let file = File::create(folder.path().join(name)).unwrap();
            file.set_len(10).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
        }
        trim(folder.path(), 25).unwrap();
        assert_eq!(["old", "new", "newest"].map(|name| folder.path().join(name).exists()), [false, true, true]);
    }
}
