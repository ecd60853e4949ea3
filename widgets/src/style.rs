//! How iced's own widgets look in Waggle. Borders stand in for shadows, which smear under tiny-skia.

pub mod button;
pub mod container;
pub mod input;
pub mod scrollable;
pub mod text;
