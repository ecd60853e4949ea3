use std::fs;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tempfile::TempDir;

use super::mock::{Mock, Reply, Request, sha256, until};
use super::*;
use crate::base::keys::Key;

const CONTENT: &[u8] = b"0123456789";

struct Case {
    server: Mock,
    download: Download,
    stall_timeout: Option<Duration>,
    reports: Arc<Mutex<Vec<Progress>>>,
    folder: TempDir,
}

impl Case {
    fn new(answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let (server, folder) = (Mock::start(answer), TempDir::new().unwrap());
        let download = Download {
            url: server.url.clone(),
            path: folder.path().join("file"),
            bytes: CONTENT.len() as u64,
            checksum: Checksum::Sha256(sha256(CONTENT)),
        };
        Self { server, download, stall_timeout: None, reports: Arc::default(), folder }
    }

    fn honest() -> Self {
        Self::new(|request| Reply::file(request, CONTENT))
    }

    fn part(&self) -> PathBuf {
        self.folder.path().join("file.part")
    }

    async fn fetch(&self) -> Result<(), Error> {
        let (download, reports, stall_timeout) = (self.download.clone(), self.reports.clone(), self.stall_timeout);
        let work = move |job: &mut Job| {
            let _claim = job.claim(download.path.parent().unwrap())?;
            let mut source = Source::new(&download.url, Key::new("secret"))?;
            source.stall_timeout = stall_timeout.unwrap_or(source.stall_timeout);
            fetch(job, &source, &[download])
        };
        Job::run(move |progress| reports.lock().unwrap().push(progress), work).await
    }

    /// Fetches the file, and compares the offsets of all requests so far.
    async fn check(&self, offsets: &[usize]) {
        assert_eq!(self.fetch().await, Ok(()));
        assert_eq!(fs::read(&self.download.path).unwrap(), CONTENT);
        assert!(!self.part().exists());
        assert_eq!(self.server.requests().iter().map(|request| request.offset).collect::<Vec<_>>(), offsets);
    }
}

#[tokio::test]
async fn a_file_is_fetched_once_and_each_stage_is_reported_to_its_end() {
    let case = Case::honest();
    case.check(&[0]).await;
    case.check(&[0]).await;
    for (stage, done) in [(Stage::Downloading, 0), (Stage::Downloading, 10), (Stage::Verifying, 10)] {
        assert!(case.reports.lock().unwrap().contains(&Progress { stage, done, total: 10 }));
    }
}

#[tokio::test]
async fn git_names_content_by_its_length_too() {
    let mut case = Case::honest();
    case.download.checksum = Checksum::GitBlob("ad471007bd7f5983d273b9584e5629230150fd54".into());
    case.check(&[0]).await;
}

#[tokio::test]
async fn a_download_goes_on_from_what_is_there() {
    for (part, offsets) in [("0123", &[4][..]), ("0123456789", &[]), ("longer than the file", &[0])] {
        let case = Case::honest();
        fs::write(case.part(), part).unwrap();
        case.check(offsets).await;
    }
}

#[tokio::test]
async fn a_server_may_ignore_the_range() {
    let case = Case::new(|_| Reply::new(200, CONTENT));
    fs::write(case.part(), "0123").unwrap();
    case.check(&[4]).await;
}

#[tokio::test]
async fn a_broken_connection_is_taken_up_while_that_helps() {
    Case::new(|request| Reply::file(request, CONTENT).break_after(4)).check(&[0, 4, 8]).await;

    let case = Case::new(|_| Reply::new(200, CONTENT).break_after(4));
    assert!(matches!(case.fetch().await, Err(Error::Network { .. })));
    assert_eq!(fs::read(case.part()).unwrap(), b"0123");
}

#[tokio::test]
async fn wrong_content_is_discarded() {
    for content in ["9876543210", "01234", "0123456789 and more"] {
        let case = Case::new(move |_| Reply::new(200, content));
        assert_eq!(case.fetch().await, Err(Error::Corrupt { path: case.download.path.clone() }));
        assert!(!case.part().exists() && !case.download.path.exists());
    }
}

#[tokio::test]
async fn a_refusal_and_a_stall_are_named() {
    assert!(matches!(Case::new(|_| Reply::new(503, "")).fetch().await, Err(Error::Refused { status: 503, .. })));

    let mut case = Case::new(|_| Reply::new(200, CONTENT).hang_after(0));
    case.stall_timeout = Some(Duration::from_millis(20));
    assert!(matches!(case.fetch().await, Err(Error::Stalled { .. })));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_is_named() {
    let case = Case::honest();
    std::os::unix::fs::symlink("/dev/full", case.part()).unwrap();
    assert_eq!(case.fetch().await, Err(Error::DiskFull { path: case.part() }));
}

#[tokio::test]
async fn dropping_the_future_frees_the_folder_and_keeps_what_has_arrived() {
    let case = Case::new(|request| match request.offset {
        0 => Reply::file(request, CONTENT).hang_after(4),
        _ => Reply::file(request, CONTENT),
    });
    tokio::select! {
        outcome = case.fetch() => panic!("{outcome:?}"),
        () = until(|| fs::read(case.part()).is_ok_and(|part| part.len() == 4)) => {}
    }
    case.check(&[0, 4]).await;
}

#[tokio::test]
async fn two_downloads_of_one_file_take_turns() {
    let case = Case::honest();
    tokio::join!(case.check(&[0]), case.check(&[0]));
}

#[tokio::test]
async fn the_token_does_not_follow_redirects_to_another_server() {
    let storage = Mock::start(|request| match request.path.as_str() {
        "/" => Reply::new(302, "").header("location", "/moved"),
        _ => Reply::file(request, CONTENT),
    });
    let location = storage.url.clone();
    let case = Case::new(move |_| Reply::new(302, "").header("location", location.as_str()));
    fs::write(case.part(), "0123").unwrap();
    case.check(&[4]).await;

    let seen = |server: &Mock| Vec::from_iter(server.requests().into_iter().map(|it| (it.authorization, it.offset)));
    assert_eq!(seen(&case.server), [(Some("Bearer secret".into()), 4)]);
    assert_eq!(seen(&storage), [(None, 4), (None, 4)]);
}

#[tokio::test]
async fn a_busy_server_is_tried_six_times_and_a_refusing_one_once() {
    for (status, wait, tries) in [(503, "0", 6), (429, "2", 6), (429, "3600", 1), (403, "0", 1)] {
        let case = Case::new(move |_| Reply::new(status, "").header("ratelimit", &format!("\"api\";r=0;t={wait}")));
        assert!(matches!(case.fetch().await, Err(Error::Refused { .. })));
        assert_eq!(case.server.requests().len(), tries, "{status}");
    }
}
