//! Pictures on the clipboard, which iced's own has no room for. Every call blocks.

use std::sync::{Mutex, PoisonError};

use waggle_core::picture::Pixels;

/// On X11 what was copied lasts only as long as this does.
static CLIPBOARD: Mutex<Option<arboard::Clipboard>> = Mutex::new(None);

pub(crate) fn read_image() -> Option<Pixels> {
    let image = with(|clipboard| clipboard.get_image()).ok()?;
    Some(Pixels {
        width: image.width.try_into().ok()?,
        height: image.height.try_into().ok()?,
        rgba: image.bytes.into_owned(),
    })
}

pub(crate) fn write_image(Pixels { width, height, rgba }: Pixels) -> Result<(), arboard::Error> {
    with(|clipboard| {
        clipboard.set_image(arboard::ImageData { width: width as usize, height: height as usize, bytes: rgba.into() })
    })
}

fn with<T>(work: impl FnOnce(&mut arboard::Clipboard) -> Result<T, arboard::Error>) -> Result<T, arboard::Error> {
    let mut kept = CLIPBOARD.lock().unwrap_or_else(PoisonError::into_inner);
    let clipboard = kept.take().map_or_else(arboard::Clipboard::new, Ok)?;
    work(kept.insert(clipboard))
}
