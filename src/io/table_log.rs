//! Refuses Delta Lake, Hudi and Iceberg tables. Their folders keep deleted and replaced parts beside the live ones,
//! and only a log tells them apart.

use super::inner::after;
use crate::error::{Error, ErrorCode};

/// The refusal of a whole table, if the member `name` belongs to its log.
pub fn refusal(name: &str) -> Option<Error> {
    let mut folder_ends = name.match_indices(std::path::is_separator).map(|(end, _)| end);
    let (table, format) = folder_ends.find_map(|end| Some((&name[..end], format_of_log(&name[end + 1..])?)))?;
    let message = format!(
        "this is {format} table, and only its log says which parts are live; \
         read it with its own library, and save it as Parquet"
    );
    Some(Error::new(ErrorCode::Unsupported, message).in_file(table))
}

/// `path` starts at the table's folder.
fn format_of_log(path: &str) -> Option<&'static str> {
    // `v3.metadata.json`, or `00003-….metadata.json`.
    let is_iceberg_version = |file: &str| {
        let is_numbered = file.trim_start_matches('v').starts_with(|letter: char| letter.is_ascii_digit());
        is_numbered && file.ends_with(".metadata.json")
    };
    if after(path, "_delta_log").is_some() {
        Some("a Delta Lake")
    } else if after(path, ".hoodie").is_some() {
        Some("a Hudi")
    } else if after(path, "metadata").is_some_and(is_iceberg_version) {
        Some("an Iceberg")
    } else {
        None
    }
}
