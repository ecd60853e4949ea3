use iced::Size;
use iced::advanced::image::Handle;

/// Pixels that are ready to draw. Make it once, off the UI thread: each new one is uploaded anew.
#[derive(Debug, Clone)]
pub struct Picture {
    pub(crate) handle: Handle,
    /// In logical pixels.
    pub(crate) size: Size,
}

impl Picture {
    /// `rgba` is not premultiplied, and has `scale` pixels for each logical one.
    pub fn new(width: u32, height: u32, rgba: Vec<u8>, scale: f32) -> Self {
        Self {
            handle: Handle::from_rgba(width, height, rgba),
            size: Size::new(width as f32 / scale, height as f32 / scale),
        }
    }

    pub fn view(&self) -> iced::widget::Image<Handle> {
        iced::widget::image(&self.handle).width(self.size.width).height(self.size.height)
    }

    /// Its size, shrunk if need be.
    pub(crate) fn fitted(&self, room: Size) -> Size {
        self.size * (room.width / self.size.width).min(room.height / self.size.height).min(1.0)
    }
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        self.handle.id() == other.handle.id()
    }
}

/// Rounds the corners of a square picture's pixels, which tiny-skia cannot do when it draws.
pub fn round_corners(rgba: &mut [u8], side: u32, radius: f32) {
    for (index, pixel) in (0..).zip(rgba.as_chunks_mut::<4>().0) {
        let beyond = |at: u32| (radius - 0.5 - at.min(side - 1 - at) as f32).max(0.0);
        let coverage = (radius + 0.5 - beyond(index % side).hypot(beyond(index / side))).clamp(0.0, 1.0);
        pixel[3] = (f32::from(pixel[3]) * coverage) as u8;
    }
}
