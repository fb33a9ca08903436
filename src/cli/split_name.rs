//! A split keeps its input's format, so its name must not promise another.

use std::path::{Path, PathBuf};

use super::output::{Promise, format_extension, refuse_false_name};
use super::status::Failure;
use crate::records::{Dialect, Layout};
use crate::{Error, ErrorCode, InputFormat, Validator};

/// Has `validator` check the names in `paths` once it knows the format of an input.
pub fn approve_split_names<'a>(validator: &mut Validator<'a>, paths: [&'a Option<PathBuf>; 2]) {
    validator.approve_splits(Box::new(move |file, layout| {
        paths.into_iter().flatten().try_for_each(|path| verify_split_name(path, file, layout))
    }));
}

fn verify_split_name(path: &Path, input: &str, layout: &Layout) -> Result<(), Error> {
    let (written, name) = match (layout.dialect.format(), &layout.dialect) {
        (InputFormat::Table | InputFormat::Blocks, _) => (Promise::Table, "a table of text"),
        (InputFormat::Jsonl, _) => (Promise::Jsonl, "JSON Lines"),
        (InputFormat::Json, _) => (Promise::Json, "JSON"),
        (InputFormat::Parquet, _) => (Promise::Parquet, "Parquet"),
        (InputFormat::Arrow, _) => (Promise::Arrow, "Arrow"),
        (InputFormat::Npy, Dialect::Npz) => (Promise::Npz, "npz"),
        (InputFormat::Npy, _) => (Promise::Npy, "npy"),
        (InputFormat::Memory | InputFormat::Labelled, _) => return Ok(()),
    };
    let extension = format_extension(path);
    // `datasets` writes JSON Lines to `.json` files, and the split may be named as its input is.
    if layout.dialect.format().has_lines() && extension == format_extension(Path::new(input)) {
        return Ok(());
    }
    // `.csv` suits any table, but `.tsv` promises tabs.
    let is_false_tsv =
        extension.as_deref() == Some("tsv") && matches!(layout.dialect, Dialect::Separated(byte) if byte != b'\t');
    let written = if is_false_tsv { None } else { Some(written) };
    let truth = format!("the records keep the format of {input}, which is {name}");
    match refuse_false_name(Some(path), written, &truth) {
        Err(Failure::Message(message)) => Err(Error::new(ErrorCode::Usage, message)),
        _ => Ok(()),
    }
}
