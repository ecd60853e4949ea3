//! Waggle's iced widgets and its look. Nothing here knows a provider, the store or the settings.

pub mod drag;
pub mod editor;
pub mod embed;
pub mod field;
pub mod field_menu;
pub mod focus;
pub mod font;
pub mod graph;
pub mod grip;
pub mod keys;
pub mod list;

pub mod picture;
pub mod style;
pub mod theme;
pub mod transcript;

pub mod access;
mod background;
mod decorate;
mod ellipsis;
mod formula;
mod highlight;
mod icon;
mod popup;
mod select;
mod spinner;

pub use ellipsis::ellipsis;
pub use icon::Icon;
pub use picture::Picture;
pub use popup::popup;
pub use select::select;
pub use spinner::{hold_still, spinner};
pub use transcript::transcript;
