use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, ImageEncoder, Rgba, RgbaImage};

use super::*;
use crate::chat::media::ImageFormat::{Jpeg, Png};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn drawn(width: u32, height: u32, mut color: impl FnMut(u32, u32) -> [u8; 4]) -> DynamicImage {
    RgbaImage::from_fn(width, height, |x, y| Rgba(color(x, y))).into()
}

fn halves(width: u32, height: u32) -> DynamicImage {
    drawn(width, height, |x, _| if x < width / 2 { RED } else { BLUE })
}

fn noise(width: u32, height: u32, alpha: u8) -> DynamicImage {
    let mut random = fastrand::Rng::with_seed(1);
    drawn(width, height, |_, _| [random.u8(..), random.u8(..), random.u8(..), alpha])
}

fn saved(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

#[track_caller]
fn check_color(pixels: &Pixels, (x, y): (u32, u32), expected: [u8; 4]) {
    let found = pixels.colors()[(y * pixels.width + x) as usize];
    assert!(found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) < 12), "{found:?}");
}

#[test]
fn every_format_is_read() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Bmp] {
        let file = saved(&halves(64, 32), format);
        assert!(is_image(&file), "{format:?}");
        let pixels = read(&prepare(&file).unwrap().data).unwrap();
        assert_eq!((pixels.width, pixels.height), (64, 32));
        check_color(&pixels, (4, 4), RED);
        check_color(&pixels, (60, 4), BLUE);

        assert!(is_image(&file[..20]), "{format:?}");
        assert!(matches!(prepare(&file[..20]), Err(Error::Unreadable(_))), "{format:?}");
    }
}

#[test]
fn text_is_no_picture() {
    for text in ["", "BMW;Audi;Opel\n1;2;3\n", "P1 is the first player", "RIFF raff and others", "%PDF-1.7"] {
        assert!(!is_image(text.as_bytes()), "{text}");
        assert!(prepare(text.as_bytes()).is_err(), "{text}");
    }
}

#[test]
fn the_content_decides_format_and_size() {
    for (image, expected) in [
        (halves(64, 32), (Png, 64, 32)),
        (noise(64, 32, 255), (Jpeg, 64, 32)),
        (noise(64, 32, 100), (Png, 64, 32)),
        (halves(2000, 10), (Png, 2000, 10)),
        (halves(10, 4000), (Png, 5, 2000)),
        (halves(9000, 1), (Png, 2000, 1)),
    ] {
        let prepared = prepare_pixels(image.into()).unwrap();
        assert_eq!((prepared.format, prepared.width, prepared.height), expected);
        assert_eq!(image::guess_format(&prepared.data).unwrap().to_mime_type(), prepared.format.media_type());
    }
}

#[test]
fn what_does_not_compress_is_made_smaller() {
    let prepared = prepare_pixels(noise(640, 640, 100).into()).unwrap();
    assert_eq!((prepared.format, prepared.width, prepared.height), (Png, 480, 480));
    assert!(prepared.data.len() <= prepare::MAX_PREPARED_BYTES);
}

#[test]
fn a_photo_is_turned_upright_and_loses_its_metadata() {
    // A TIFF directory with one entry: orientation 6, a quarter turn clockwise.
    let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0home address";
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new(&mut file);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    encoder.write_image(&halves(64, 32).into_rgb8(), 64, 32, ExtendedColorType::Rgb8).unwrap();

    let prepared = prepare(&file).unwrap();
    assert!(!String::from_utf8_lossy(&prepared.data).contains("home address"));
    let pixels = read(&prepared.data).unwrap();
    assert_eq!((pixels.width, pixels.height), (32, 64));
    check_color(&pixels, (4, 4), RED);
    check_color(&pixels, (4, 60), BLUE);
}

#[test]
fn what_transparency_hides_is_not_sent() {
    let erased = drawn(2, 1, |x, _| if x == 0 { RED } else { [1, 2, 3, 0] });
    assert_eq!(read(&prepare_pixels(erased.into()).unwrap().data).unwrap().colors(), [RED, [255, 255, 255, 0]]);
}

#[test]
fn too_many_pixels_are_refused_from_the_header() {
    let mut header = saved(&halves(2, 2), ImageFormat::Bmp);
    header[18..26].copy_from_slice([11_000_u32.to_le_bytes(); 2].as_flattened());
    assert_eq!(prepare(&header), Err(Error::TooLarge));
    assert_eq!(thumbnail(&header, 8), Err(Error::TooLarge));
}

#[test]
fn pixels_that_belie_their_size_are_refused() {
    for (width, height, bytes) in [(0, 0, 0), (2, 2, 15), (2, 2, 20)] {
        assert!(matches!(prepare_pixels(Pixels { width, height, rgba: vec![0; bytes] }), Err(Error::Unreadable(_))));
    }
}

#[test]
fn scaling_keeps_the_shape_and_never_enlarges() {
    let file = saved(&halves(64, 32), ImageFormat::Png);
    for ((width, height), expected) in
        [((99, 99), (64, 32)), ((32, 99), (32, 16)), ((99, 8), (16, 8)), ((0, 0), (1, 1))]
    {
        let pixels = scaled(&file, width, height).unwrap();
        assert_eq!((pixels.width, pixels.height), expected);
    }
}

#[test]
fn fine_lines_blend_instead_of_vanishing() {
    let stripes = drawn(64, 64, |x, _| if x % 2 == 0 { RED } else { BLUE });
    check_color(&scaled(&saved(&stripes, ImageFormat::Png), 16, 16).unwrap(), (8, 8), [128, 0, 128, 255]);
}

#[test]
fn a_thumbnail_is_the_middle() {
    let file = saved(&drawn(90, 30, |x, _| if (20..70).contains(&x) { RED } else { BLUE }), ImageFormat::Png);
    for side in [10, 48] {
        assert_eq!(thumbnail(&file, side).unwrap().colors(), vec![RED; (side * side) as usize]);
    }
}
