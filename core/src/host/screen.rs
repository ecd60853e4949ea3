//! The monitors, and screenshots of them. Everything here blocks.

mod native;
#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests;
#[cfg(target_os = "linux")]
mod tools;
#[cfg(target_os = "linux")]
mod wayland;

use crate::media::picture::{self, Pixels, Prepared};

/// The size is in the monitor's own pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Screen {
    /// From 0, left to right.
    pub index: usize,
    pub width: u32,
    pub height: u32,
    pub is_primary: bool,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum Error {
    #[error("no screen can be reached: {0}")]
    NoDisplay(String),
    #[error("there is no screen {index}; screens count from 0, and there are {count}")]
    NoSuchScreen { index: usize, count: usize },
    #[cfg(target_os = "linux")]
    #[error("on Wayland a screenshot needs grim, spectacle or gnome-screenshot, and none is installed")]
    NoTool,
    #[error("the screenshot failed: {0}")]
    Failed(String),
}

/// A monitor as a window system knows it.
struct Monitor {
    position: (i32, i32),
    resolution: (u32, u32),
    is_primary: bool,
    capture: Box<dyn Fn() -> Result<Pixels, Error>>,
}

/// Never empty, and exactly one is primary.
pub(crate) fn list() -> Result<Vec<Screen>, Error> {
    let monitors = monitors()?;
    let primary = primary(&monitors);
    let screens = monitors.iter().map(|monitor| monitor.resolution).enumerate();
    Ok(screens.map(|(index, (width, height))| Screen { index, width, height, is_primary: index == primary }).collect())
}

/// Of the primary screen, unless another is named. Asks nobody.
pub(crate) fn capture(index: Option<usize>) -> Result<Prepared, Error> {
    let monitors = monitors()?;
    let index = index.unwrap_or_else(|| primary(&monitors));
    let monitor = monitors.get(index).ok_or(Error::NoSuchScreen { index, count: monitors.len() })?;
    picture::prepare_pixels((monitor.capture)()?).map_err(failed)
}

fn monitors() -> Result<Vec<Monitor>, Error> {
    #[cfg(target_os = "linux")]
    let mut monitors = if wayland::is_in_use() { wayland::monitors() } else { native::monitors() }?;
    #[cfg(not(target_os = "linux"))]
    let mut monitors = native::monitors()?;
    if monitors.is_empty() {
        return Err(no_display("no monitor is connected"));
    }
    monitors.sort_by_key(|monitor| monitor.position);
    Ok(monitors)
}

fn primary(monitors: &[Monitor]) -> usize {
    monitors.iter().position(|monitor| monitor.is_primary).unwrap_or(0)
}

fn no_display(reason: impl ToString) -> Error {
    Error::NoDisplay(reason.to_string())
}

fn failed(reason: impl ToString) -> Error {
    Error::Failed(reason.to_string())
}
