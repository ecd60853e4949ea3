//! X11, Windows and macOS. The only user of the `screenshots` crate, which is deprecated.

use super::{Error, Monitor, failed, no_display};
use crate::media::picture::Pixels;

pub(super) fn monitors() -> Result<Vec<Box<dyn Monitor>>, Error> {
    Ok(screenshots::Screen::all().map_err(no_display)?.into_iter().map(|screen| Box::new(screen) as _).collect())
}

impl Monitor for screenshots::Screen {
    fn position(&self) -> (i32, i32) {
        (self.display_info.x, self.display_info.y)
    }

    fn resolution(&self) -> (u32, u32) {
        let physical = |logical: u32| (logical as f32 * self.display_info.scale_factor) as u32;
        (physical(self.display_info.width), physical(self.display_info.height))
    }

    fn is_primary(&self) -> bool {
        self.display_info.is_primary
    }

    fn capture(&self) -> Result<Pixels, Error> {
        let image = screenshots::Screen::capture(self).map_err(failed)?;
        let (width, height, mut rgba) = (image.width(), image.height(), image.into_raw());
        // A screen is opaque, whatever its buffer holds in the fourth byte.
        rgba.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = u8::MAX);
        Ok(Pixels { width, height, rgba })
    }
}
