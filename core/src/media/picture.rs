//! Pictures from outside, decoded and scaled for showing or for a model. All but [`fetch`] blocks.

mod prepare;
#[cfg(test)]
mod tests;

pub(crate) use prepare::{MAX_SIDE, Prepared, prepare, prepare_pixels};

use std::io::Cursor;
use std::time::Duration;

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{PixelType, ResizeOptions, Resizer};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use url::Url;

use crate::base::{blocking, http};
use crate::chat::media::Unreadable;

/// Above the 108 megapixels of many phone cameras.
pub(crate) const MAX_PIXELS: u64 = 120_000_000;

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
    let response = request.map_err(network)?.send().await.map_err(network)?;
    let bytes = http::body(response.error_for_status().map_err(network)?, MAX_BYTES).await.map_err(network)?;
    let bytes = bytes.ok_or(Error::TooLarge)?;
    blocking(move || scaled(&bytes, longest_side, longest_side)).await
}

/// Whether the content, intact or not, is meant to be a picture in one of the formats that are read.
pub(crate) fn is_image(bytes: &[u8]) -> bool {
    match image::guess_format(bytes) {
        // The whole signature is "BM", with which a text may begin too. A text holds no zero byte.
        Ok(ImageFormat::Bmp) => bytes.contains(&0),
        Ok(ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP | ImageFormat::Gif) => true,
        _ => false,
    }
}

/// At full size, and upright whatever way the camera was held. Of an animation, the first frame.
pub(crate) fn as_png(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let mut png = Cursor::new(Vec::new());
    let Pixels { width, height, rgba } = read(bytes)?;
    image::write_buffer_with_format(&mut png, &rgba, width, height, image::ColorType::Rgba8, image::ImageFormat::Png)?;
    Ok(png.into_inner())
}

pub fn read(bytes: &[u8]) -> Result<Pixels, Error> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes)?).into_decoder()?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    image::Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image.into())
}

/// The whole picture within the given size, never enlarged.
pub(crate) fn scaled(bytes: &[u8], max_width: u32, max_height: u32) -> Result<Pixels, Error> {
    read(bytes)?.fitted(max_width, max_height)
}

/// The largest square in the middle of the picture, at exactly `side` pixels.
pub fn thumbnail(bytes: &[u8], side: u32) -> Result<Pixels, Error> {
    check_size(side, side)?;
    read(bytes)?.resized(side, side, ResizeOptions::new().fit_into_destination(None))
}

fn check_size(width: u32, height: u32) -> Result<(), Error> {
    match u64::from(width) * u64::from(height) {
        0 => Err(Error::Unreadable("it has no pixels".into())),
        1..=MAX_PIXELS => Ok(()),
        _ => Err(Error::TooLarge),
    }
}

impl Pixels {
    pub(crate) fn on_white(mut self) -> Self {
        for pixel in self.rgba.as_chunks_mut::<4>().0 {
            let [red, green, blue, alpha] = pixel.map(u16::from);
            *pixel = [red, green, blue, 255].map(|channel| ((channel * alpha + 255 * (255 - alpha)) / 255) as u8);
        }
        self
    }

    pub(crate) fn fitted(self, max_width: u32, max_height: u32) -> Result<Self, Error> {
        let (width, height) = (f64::from(self.width), f64::from(self.height));
        let scale = (f64::from(max_width) / width).min(f64::from(max_height) / height);
        if scale >= 1.0 {
            return Ok(self);
        }
        let side = |length: f64| (length * scale).round().max(1.0) as u32;
        self.resized(side(width), side(height), ResizeOptions::new())
    }

    /// With a Lanczos filter.
    fn resized(&self, width: u32, height: u32, options: ResizeOptions) -> Result<Self, Error> {
        let source = ImageRef::new(self.width, self.height, &self.rgba, PixelType::U8x4).map_err(unreadable)?;
        let mut target = Image::new(width, height, PixelType::U8x4);
        // Weighing by alpha takes a copy of the whole source.
        Resizer::new().resize(&source, &mut target, &options.use_alpha(!self.is_opaque())).map_err(unreadable)?;
        Ok(Self { width, height, rgba: target.into_vec() })
    }

    pub(crate) fn colors(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }

    fn is_opaque(&self) -> bool {
        self.colors().iter().all(|&[.., alpha]| alpha == u8::MAX)
    }
}

fn unreadable(reason: impl ToString) -> Error {
    Error::Unreadable(reason.to_string())
}

impl From<ImageError> for Error {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Limits(_) => Self::TooLarge,
            error => unreadable(error),
        }
    }
}

impl From<Error> for Unreadable {
    fn from(error: Error) -> Self {
        match error {
            Error::TooLarge => Self::PictureTooLarge,
            Error::NotWeb => Self::Picture(String::new()),
            Error::Network(reason) | Error::Unreadable(reason) => Self::Picture(reason),
        }
    }
}

impl From<DynamicImage> for Pixels {
    fn from(image: DynamicImage) -> Self {
        Self { width: image.width(), height: image.height(), rgba: image.into_rgba8().into_raw() }
    }
}
