//! Pictures, documents, tables, charts, SVG and maths: bytes in, values out.

pub mod chart;
pub mod document;
pub(crate) mod math;
pub mod picture;
pub mod svg;
pub(crate) mod table;
mod xml;
