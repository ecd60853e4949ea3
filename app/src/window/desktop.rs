//! What the window needs of the desktop that iced does not offer. Tests put their own in its place.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use iced::Task;
use waggle_core::blocking;
use waggle_core::picture::Pixels;
use waggle_widgets::transcript::Copied;

/// Every call blocks, and fails with the system's words.
pub trait Desktop: Send + Sync {
    /// What the clipboard holds beside text.
    fn pasted(&self) -> Option<Pasted>;
    fn copy_html(&self, html: String, text: String) -> Result<(), String>;
    fn copy_image(&self, pixels: Pixels) -> Result<(), String>;
    /// Only the body may hold markup, so what is not ours belongs in the summary.
    fn notify(&self, summary: &str, body: &str) -> Result<(), String>;
    /// An address or a path, with the program that the system has for it.
    fn open(&self, target: &OsStr) -> Result<(), String>;
}

#[derive(Debug, Clone)]
pub enum Pasted {
    Files(Vec<PathBuf>),
    Image(Arc<Pixels>),
}

#[derive(Default)]
pub(super) struct System {
    /// On X11 what was copied lasts only as long as this does.
    clipboard: Mutex<Option<arboard::Clipboard>>,
}

/// Follows the text that iced has written, which stays if this fails.
pub(super) fn add_html<T: Send + 'static>(Copied { text, html }: Copied, desktop: &Arc<dyn Desktop>) -> Task<T> {
    let (Some(html), desktop) = (html, desktop.clone()) else { return Task::none() };
    Task::future(async move { blocking(move || desktop.copy_html(html, text)).await }).discard()
}

impl System {
    fn with_clipboard<T>(
        &self,
        work: impl FnOnce(&mut arboard::Clipboard) -> Result<T, arboard::Error>,
    ) -> Result<T, String> {
        let mut kept = self.clipboard.lock().unwrap_or_else(PoisonError::into_inner);
        let clipboard = kept.take().map_or_else(arboard::Clipboard::new, Ok);
        clipboard.and_then(|clipboard| work(kept.insert(clipboard))).map_err(|error| error.to_string())
    }
}

impl Desktop for System {
    /// Files come first, since a file manager may add their icon as a picture.
    fn pasted(&self) -> Option<Pasted> {
        let files = self.with_clipboard(|clipboard| clipboard.get().file_list()).unwrap_or_default();
        if !files.is_empty() {
            return Some(Pasted::Files(files));
        }
        let image = self.with_clipboard(arboard::Clipboard::get_image).ok()?;
        let (width, height) = (image.width.try_into().ok()?, image.height.try_into().ok()?);
        Some(Pasted::Image(Arc::new(Pixels { width, height, rgba: image.bytes.into_owned() })))
    }

    fn copy_html(&self, html: String, text: String) -> Result<(), String> {
        // Without it, some programs take the text for Latin-1.
        self.with_clipboard(|clipboard| clipboard.set_html(format!(r#"<meta charset="utf-8">{html}"#), Some(text)))
    }

    fn copy_image(&self, Pixels { width, height, rgba }: Pixels) -> Result<(), String> {
        let image = arboard::ImageData { width: width as usize, height: height as usize, bytes: rgba.into() };
        self.with_clipboard(|clipboard| clipboard.set_image(image))
    }

    fn notify(&self, summary: &str, body: &str) -> Result<(), String> {
        let shown =
            notify_rust::Notification::new().appname("Waggle").icon("waggle").summary(summary).body(body).show();
        shown.map(drop).map_err(|error| error.to_string())
    }

    fn open(&self, target: &OsStr) -> Result<(), String> {
        open::that_detached(target).map_err(|error| error.to_string())
    }
}
