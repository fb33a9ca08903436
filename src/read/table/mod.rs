//! One record a line, in one column or many.

mod fields;
mod framing;
mod header;
mod reader;
mod shape;
mod survey;
mod template;

pub use survey::Survey;
