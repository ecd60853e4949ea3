//! Pictures for a model: encoded anew, so without metadata, and small enough for every provider.

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use super::{Error, Pixels, check_size, read, unreadable};
use crate::chat::media::ImageFormat;

/// Anthropic refuses longer sides once a request holds more than 20 pictures.
pub(crate) const MAX_SIDE: u32 = 2000;
pub(crate) const MAX_PREPARED_BYTES: usize = 1_000_000;

const JPEG_QUALITY: u8 = 85;

#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Prepared {
    pub format: ImageFormat,
    pub data: Vec<u8>,
    pub width: u32,
    pub height: u32,
}

pub(crate) fn prepare(bytes: &[u8]) -> Result<Prepared, Error> {
    prepare_pixels(read(bytes)?)
}

pub(crate) fn prepare_pixels(pixels: Pixels) -> Result<Prepared, Error> {
    check_size(pixels.width, pixels.height)?;
    if pixels.rgba.len() != pixels.width as usize * pixels.height as usize * 4 {
        return Err(unreadable("its size does not match its pixels"));
    }
    let has_alpha = !pixels.is_opaque();
    // The best first.
    let formats: &[ImageFormat] = if has_alpha {
        &[ImageFormat::Png]
    } else if is_drawn(&pixels) {
        &[ImageFormat::Png, ImageFormat::Jpeg]
    } else {
        &[ImageFormat::Jpeg]
    };
    let mut pixels = pixels.fitted(MAX_SIDE, MAX_SIDE)?;
    loop {
        for &format in formats {
            let prepared = encode(&pixels, format, has_alpha)?;
            if prepared.data.len() <= MAX_PREPARED_BYTES {
                return Ok(prepared);
            }
        }
        let side = pixels.width.max(pixels.height) * 3 / 4;
        pixels = pixels.fitted(side, side)?;
    }
}

/// In screenshots and drawings most pixels equal their neighbour. In photos, noise keeps them apart.
fn is_drawn(pixels: &Pixels) -> bool {
    let colors = pixels.colors();
    colors.chunk_by(|left, right| left == right).count() * 2 <= colors.len()
}

fn encode(pixels: &Pixels, format: ImageFormat, has_alpha: bool) -> Result<Prepared, Error> {
    let (width, height, colors) = (pixels.width, pixels.height, pixels.colors().iter());
    let (samples, layout) = if has_alpha {
        // What was erased from a picture may live on under its transparent pixels. Some servers ignore alpha.
        let blanked = colors.map(|&color| if color[3] == 0 { [255, 255, 255, 0] } else { color });
        (blanked.collect::<Vec<_>>().into_flattened(), ExtendedColorType::Rgba8)
    } else {
        (colors.map(|&[rgb @ .., _]| rgb).collect::<Vec<_>>().into_flattened(), ExtendedColorType::Rgb8)
    };
    let mut data = Vec::new();
    match format {
        ImageFormat::Png => {
            let encoder = PngEncoder::new_with_quality(&mut data, CompressionType::Default, FilterType::Adaptive);
            encoder.write_image(&samples, width, height, layout)?;
        }
        ImageFormat::Jpeg => {
            JpegEncoder::new_with_quality(&mut data, JPEG_QUALITY).write_image(&samples, width, height, layout)?;
        }
    }
    Ok(Prepared { format, data, width, height })
}
