//! JSON Lines, and JSON documents with arrays of records.

mod document;
mod keys;
mod lines;
mod members;
mod records;
mod schema;

pub use document::sample as sample_document;
pub use lines::sample as sample_lines;
pub use members::{has_records_in_members, open as open_members};
