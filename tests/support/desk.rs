//! A desktop that only remembers what it was asked.

use std::ffi::{OsStr, OsString};
use std::sync::{Mutex, MutexGuard};

use waggle::window::{Desktop, Pasted};
use waggle_core::picture::Pixels;

#[derive(Default)]
pub(crate) struct Desk(Mutex<Record>);

#[derive(Default)]
pub(crate) struct Record {
    pub pasted: Option<Pasted>,
    pub html: String,
    pub notifications: Vec<String>,
    pub opened: Vec<OsString>,
}

impl Desk {
    pub(crate) fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap()
    }
}

impl Desktop for Desk {
    fn pasted(&self) -> Option<Pasted> {
        self.record().pasted.clone()
    }

    fn copy_html(&self, html: String, _: String) -> Result<(), String> {
        self.record().html = html;
        Ok(())
    }

    fn copy_image(&self, pixels: Pixels) -> Result<(), String> {
        self.record().pasted = Some(Pasted::Image(pixels.into()));
        Ok(())
    }

    fn notify(&self, summary: &str, body: &str) -> Result<(), String> {
        self.record().notifications.push(format!("{summary}: {body}"));
        Ok(())
    }

    fn open(&self, target: &OsStr) -> Result<(), String> {
        self.record().opened.push(target.into());
        Ok(())
    }
}
