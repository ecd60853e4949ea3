//! Pictures, documents, tables, charts, SVG and maths: bytes in, values out.

pub mod chart;
pub mod document;
pub mod math;
pub mod picture;
pub mod svg;
pub mod table;
