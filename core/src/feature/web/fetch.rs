//! One page, through its redirects. Each host is looked up once, and only what was checked is connected to.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::{self, Read};
use std::net::SocketAddr;

use reqwest::redirect::Policy;
use url::{Origin, Url};

use super::address::{Trust, Vouched, is_private_by_name, is_public};
use super::{Error, MAX_BYTES, in_time};
use crate::base::{blocking, http};
use crate::media::document::Format;

pub(super) const MOST_REDIRECTS: usize = 5;
const WANTED: &str = "text/html, application/xhtml+xml, text/markdown, application/pdf, */*;q=0.8";

#[derive(Debug)]
pub(crate) struct Page {
    /// After its redirects.
    pub address: Url,
    pub bytes: Vec<u8>,
    is_html: bool,
}

/// The user's yes is the caller's to get.
pub(crate) async fn fetch(address: Url, vouched: &Vouched) -> Result<Page, Error> {
    let look_up = async |address: Url| blocking(move || address.socket_addrs(|| None)).await;
    in_time(follow(address, vouched, look_up)).await
}

pub(super) async fn follow(
    mut address: Url,
    vouched: &Vouched,
    look_up: impl AsyncFn(Url) -> io::Result<Vec<SocketAddr>>,
) -> Result<Page, Error> {
    // So a server whose address the user typed may redirect to its own pages.
    let mut checked = HashMap::<Origin, io::Result<Vec<SocketAddr>>>::new();
    for _ in 0..=MOST_REDIRECTS {
        if !matches!(address.scheme(), "http" | "https") {
            return Err(Error::NotWeb(address.into()));
        }
        if let Entry::Vacant(unchecked) = checked.entry(address.origin()) {
            let is_typed = vouched.trust(&address) == Trust::Typed;
            if !is_typed && is_private_by_name(&address) {
                return Err(Error::Private(address.into()));
            }
            let mut found = look_up(address.clone()).await;
            if let Ok(found) = &mut found {
                if found.iter().any(|place| is_public(place.ip())) {
                    found.retain(|place| is_public(place.ip()));
                } else if !is_typed {
                    return Err(Error::Private(address.into()));
                }
            }
            unchecked.insert(found);
        }
        let response = get(&address, &checked[&address.origin()]).await?;
        match http::header(&response, "location").filter(|_| response.status().is_redirection()) {
            Some(next) => address = address.join(next).map_err(|_| Error::NotWeb(next.into()))?,
            None => return page(address, response).await,
        }
    }
    Err(Error::Redirects)
}

/// A name that cannot be looked up here is reached only through a proxy.
async fn get(address: &Url, found: &io::Result<Vec<SocketAddr>>) -> Result<reqwest::Response, Error> {
    let (target, places) = (address.clone(), found.as_deref().unwrap_or_default().to_vec());
    let request = blocking(move || {
        let client = http::client_for(&target).redirect(Policy::none());
        client.resolve_to_addrs(target.host_str().unwrap_or_default(), &places).build().map(|client| client.get(target))
    });
    let sent = request.await?.header("accept", WANTED).send().await;
    sent.map_err(|error| {
        found.as_ref().map_or_else(|unknown| Error::Unreachable(unknown.to_string()), |_| error.into())
    })
}

async fn page(address: Url, response: reqwest::Response) -> Result<Page, Error> {
    if !response.status().is_success() {
        return Err(Error::Status(response.status().to_string()));
    }
    let kind = http::media_type(&response);
    let stated = http::header(&response, "content-type").unwrap_or_default().to_lowercase();
    let charset = stated.split_once("charset=").and_then(|(_, rest)| rest.split(';').next());
    let encoding =
        charset.and_then(|label| encoding_rs::Encoding::for_label(label.trim_matches(['"', ' ']).as_bytes()));
    let is_packed = http::header(&response, "content-encoding") == Some("gzip");
    let mut bytes = http::body(response, MAX_BYTES).await?.ok_or(Error::TooLarge)?;
    // Some servers pack a page although nobody has asked for that.
    if is_packed {
        bytes = blocking(move || unpacked(&bytes)).await?;
    }
    if let Some(encoding) = encoding.filter(|_| kind.starts_with("text/") && !bytes.starts_with(b"%PDF-")) {
        bytes = encoding.decode(&bytes).0.into_owned().into_bytes();
    }
    Ok(Page { address, bytes, is_html: kind.contains("html") })
}

fn unpacked(gzip: &[u8]) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = flate2::read::MultiGzDecoder::new(gzip).take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|error| Error::Unreachable(error.to_string()))? > MAX_BYTES {
        Err(Error::TooLarge)
    } else {
        Ok(bytes)
    }
}

impl Page {
    pub(crate) fn format(&self) -> Result<Format, crate::chat::media::Unreadable> {
        Ok(match Format::of(self.address.path(), &self.bytes)? {
            format if self.is_html && format.is_text(&self.bytes) => Format::Article(self.address.clone()),
            format => format,
        })
    }
}
