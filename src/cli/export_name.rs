//! What the name of an export's output says: its format, and the file of each side.

use std::path::{Path, PathBuf};

use super::output::format_extension;
use super::status::Failure;
use crate::{Export, ExportFormat, Options, Setting};

/// Stands for the name of a side.
const SIDE: &str = "{split}";

/// Sets the export's format, and returns a path for each of its outputs. `-` is standard output.
pub fn resolve(name: &Path, export: &mut Export, options: &Options) -> Result<Vec<PathBuf>, Failure> {
    let refuse = |cause: String| Failure::Message(format!("{}: {cause}", name.display()));
    export.format = match format_extension(name) {
        None => ExportFormat::Csv,
        Some(extension) => extension.parse().map_err(|_| {
            refuse(format!(
                "an export cannot be a .{extension} file; name it .csv, .jsonl, .json, .parquet, .txt, .npz or .npy"
            ))
        })?,
    };
    let split = options.word(Setting::Split);
    match (&export.split, name.to_str().filter(|name| name.contains(SIDE))) {
        (Some(shares), Some(name)) => Ok(shares.names().map(|side| name.replace(SIDE, side).into()).collect()),
        (None, None) => Ok(vec![name.to_owned()]),
        (None, Some(_)) => Err(refuse(format!("{SIDE} stands for the name of a side, so it needs {split}"))),
        (Some(_), None) => {
            let example = format!("data-{SIDE}.csv");
            Err(Failure::Message(format!(
                "{split} writes a file for each side, so it needs an output with {SIDE} in its name, such as {example}"
            )))
        }
    }
}
