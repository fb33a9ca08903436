//! One record a line, in one column or many.

mod fields;
mod header;
mod reader;
mod record;
mod survey;
mod template;

pub use survey::Survey;
