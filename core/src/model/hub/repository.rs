//! A repository on the hub: its list of files, and the fetching of them.

use std::path::Path;

use reqwest::Response;
use reqwest::header::LINK;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use url::Url;

use super::wanted::is_plain_name;
use super::{Error, Hub};
use crate::base::download::{self, Checksum, Download, Job, Source};

const MAX_PAGES: usize = 20;
const MAX_PAGE_BYTES: usize = 8 << 20;

pub(crate) struct Repository {
    pub id: String,
    /// Those with plain names only.
    pub files: Vec<Listed>,
    endpoint: Url,
    source: Source,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Listed {
    pub path: String,
    #[serde(default)]
    pub size: u64,
    #[serde(rename = "type")]
    kind: Kind,
    oid: String,
    lfs: Option<LargeFile>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    File,
    #[serde(other)]
    Other,
}

#[derive(Debug, Deserialize)]
struct LargeFile {
    oid: String,
}

impl Repository {
    pub(crate) fn open(hub: &Hub, id: &str, job: &Job) -> Result<Self, Error> {
        Self::open_below(hub, id, "", job)
    }

    /// Lists only what is in `folder`, which is empty or starts with a slash.
    pub(crate) fn open_below(hub: &Hub, id: &str, folder: &str, job: &Job) -> Result<Self, Error> {
        let (endpoint, source) = hub.source()?;
        let mut repository = Self { id: id.to_owned(), files: Vec::new(), endpoint, source };

        let mut page = repository.url(&format!("api/models/{id}/tree/main{folder}"));
        page.set_query(Some("recursive=true"));
        for _ in 0..MAX_PAGES {
            match repository.read_page(&page, job)? {
                Some(next) => page = next,
                None => return Ok(repository),
            }
        }
        Err(Error::unreadable(id, "too many files"))
    }

    /// The file with this path from the repository's root.
    pub(crate) fn file(&self, path: &str) -> Option<&Listed> {
        self.files.iter().find(|file| file.path == path)
    }

    /// Fetches `files` straight into `folder`, whatever folders they are in here.
    pub(crate) fn fetch(&self, files: &[&Listed], folder: &Path, job: &mut Job) -> Result<(), Error> {
        let download = |file: &&Listed| Download {
            url: self.url(&format!("{}/resolve/main/{}", self.id, file.path)),
            path: folder.join(file.name()),
            bytes: file.size,
            checksum: match &file.lfs {
                Some(large) => Checksum::Sha256(large.oid.clone()),
                None => Checksum::GitBlob(file.oid.clone()),
            },
        };
        download::fetch(job, &self.source, &files.iter().map(download).collect::<Vec<_>>()).map_err(|error| match error
        {
            download::Error::Refused { status: 401 | 403, .. } => Error::Gated(self.id.clone()),
            error => error.into(),
        })
    }

    /// Adds a page's files to the list, and returns the address of the next page.
    fn read_page(&mut self, url: &Url, job: &Job) -> Result<Option<Url>, Error> {
        let mut response = self.source.get(job, url, 0).map_err(|error| match error {
            // The hub does not tell strangers whether a repository is private or missing.
            download::Error::Refused { status: 401 | 404, .. } => Error::NotFound(self.id.clone()),
            error => error.into(),
        })?;
        let listed: Vec<Listed> = read_json(&self.source, &mut response, &self.id, job)?;
        let is_usable = |file: &Listed| file.kind == Kind::File && file.path.split('/').all(is_plain_name);
        self.files.extend(listed.into_iter().filter(is_usable));

        // Only the link's query is used: a mirror passes on links that lead to the hub itself.
        let links = response.headers().get(LINK).and_then(|links| links.to_str().ok());
        Ok(links.and_then(next_query).and_then(|query| url.join(&format!("?{query}")).ok()))
    }

    fn url(&self, path: &str) -> Url {
        below(&self.endpoint, path)
    }
}

pub(super) fn below(endpoint: &Url, path: &str) -> Url {
    let mut url = endpoint.clone();
    url.set_path(&format!("{}/{path}", endpoint.path().trim_end_matches('/')));
    url
}

/// `name` is what an error calls it.
pub(super) fn read_json<T: DeserializeOwned>(
    source: &Source,
    response: &mut Response,
    name: &str,
    job: &Job,
) -> Result<T, Error> {
    let mut body = Vec::new();
    while let Some(chunk) = source.next_chunk(job, response)? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_PAGE_BYTES {
            return Err(Error::unreadable(name, "the list is too long"));
        }
    }
    serde_json::from_slice(&body).map_err(|error| Error::unreadable(name, error))
}

impl Listed {
    pub(crate) fn name(&self) -> &str {
        self.path.rsplit_once('/').map_or(&self.path, |(_, name)| name)
    }

    pub(crate) fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}

/// From `<https://host/path?QUERY>; rel="next"`.
fn next_query(links: &str) -> Option<&str> {
    let link = links.split(',').find(|link| link.contains(r#"rel="next""#))?;
    Some(link.split_once('?')?.1.split_once('>')?.0)
}
