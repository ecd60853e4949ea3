//! X11, Windows and macOS. The only user of the `screenshots` crate, which is deprecated.

use super::{Error, Monitor, failed, no_display};
use crate::media::picture::Pixels;

pub(super) fn monitors() -> Result<Vec<Monitor>, Error> {
    Ok(screenshots::Screen::all().map_err(no_display)?.into_iter().map(monitor).collect())
}

fn monitor(screen: screenshots::Screen) -> Monitor {
    let info = &screen.display_info;
    let physical = |logical: u32| (logical as f32 * info.scale_factor) as u32;
    let resolution = (physical(info.width), physical(info.height));
    let (position, is_primary) = ((info.x, info.y), info.is_primary);
    let capture = move || {
        // Without the permission, a capture succeeds and shows the wallpaper alone. macOS asks the user the first time.
        #[cfg(target_os = "macos")]
        if !objc2_core_graphics::CGRequestScreenCaptureAccess() {
            return Err(failed(
                "the user has to allow Waggle under System Settings → Privacy & Security → Screen Recording",
            ));
        }
        let image = screen.capture().map_err(failed)?;
        let (width, height, mut rgba) = (image.width(), image.height(), image.into_raw());
        // A screen is opaque, whatever its buffer holds in the fourth byte.
        rgba.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = u8::MAX);
        Ok::<_, Error>(Pixels { width, height, rgba })
    };
    Monitor { position, resolution, is_primary, capture: Box::new(capture) }
}
