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
