//! JSON Lines, and JSON documents with collections of records at any depth.

mod collections;
mod cursor;
mod document;
mod keys;
mod lines;
mod neighbours;
mod outline;
mod records;
mod schema;
mod template;
mod walk;

pub use collections::{nesting, open as open_collections};
pub use document::sample as sample_document;
pub use lines::sample as sample_lines;
pub use schema::Surroundings;
