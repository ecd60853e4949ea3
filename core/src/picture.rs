//! Pictures from outside, decoded and scaled for showing.

use std::io::Cursor;
use std::time::Duration;

use futures::StreamExt;
use image::{DynamicImage, ImageDecoder, ImageReader};
use url::Url;

use crate::engine::blocking;
use crate::http;

const MAX_BYTES: usize = 20 << 20;
const TIMEOUT: Duration = Duration::from_secs(60);

/// RGBA, not premultiplied.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pixels {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("only http and https addresses are loaded")]
    NotWeb,
    #[error("the picture is too large")]
    TooLarge,
    #[error("{0}")]
    Network(String),
    #[error("not a picture: {0}")]
    Unreadable(String),
}

/// Call only when the user asks: the request alone tells its server something.
pub async fn fetch(address: &str, longest_side: u32) -> Result<Pixels, Error> {
    let network = |error: reqwest::Error| Error::Network(http::root_cause(&error));
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or(Error::NotWeb)?;
    let request = blocking(move || http::client_for(&url).timeout(TIMEOUT).build().map(|client| client.get(url))).await;
    let mut chunks = request
        .map_err(network)?
        .send()
        .await
        .and_then(reqwest::Response::error_for_status)
        .map_err(network)?
        .bytes_stream();
    let mut bytes = Vec::new();
    while let Some(chunk) = chunks.next().await {
        bytes.extend(chunk.map_err(network)?);
        if bytes.len() > MAX_BYTES {
            return Err(Error::TooLarge);
        }
    }
    blocking(move || Ok(shrunk(decode(&bytes)?, longest_side).into())).await
}

pub fn read(bytes: &[u8]) -> Result<Pixels, Error> {
    decode(bytes).map(Pixels::from)
}

/// Upright, whatever way the camera was held.
fn decode(bytes: &[u8]) -> Result<DynamicImage, Error> {
    let read = || -> image::ImageResult<DynamicImage> {
        let mut decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
        image::Limits::default().reserve(decoder.total_bytes())?;
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        Ok(image)
    };
    read().map_err(|error| match error {
        image::ImageError::Limits(_) => Error::TooLarge,
        error => Error::Unreadable(error.to_string()),
    })
}

fn shrunk(image: DynamicImage, longest_side: u32) -> DynamicImage {
    if image.width().max(image.height()) > longest_side { image.thumbnail(longest_side, longest_side) } else { image }
}

impl From<DynamicImage> for Pixels {
    fn from(image: DynamicImage) -> Self {
        Self { width: image.width(), height: image.height(), rgba: image.into_rgba8().into_raw() }
    }
}
