//! One record a line, in one column or many.

mod fields;
mod framing;
mod header;
mod reader;
mod survey;

pub use survey::Survey;
