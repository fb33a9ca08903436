//! What the name of an output says about its content.

use std::path::Path;

use crate::cli::status::Failure;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    pub fn of(path: &Path) -> Option<Compression> {
        match extension(path)?.as_str() {
            "gz" => Some(Compression::Gzip),
            "zst" => Some(Compression::Zstd),
            _ => None,
        }
    }
}

/// The family of formats that an extension stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    Table,
    Json,
    Jsonl,
    Parquet,
    Arrow,
    Npy,
    Npz,
    /// A format in which no records are ever written.
    Never,
}

/// `None` for a name such as `out.txt`, which any content suits.
fn promised_format(path: &Path) -> Option<Promise> {
    Some(match format_extension(path)?.as_str() {
        "csv" | "tsv" => Promise::Table,
        "json" => Promise::Json,
        "jsonl" | "ndjson" => Promise::Jsonl,
        "parquet" | "pq" => Promise::Parquet,
        "arrow" | "arrows" | "feather" | "ipc" => Promise::Arrow,
        "npy" => Promise::Npy,
        "npz" => Promise::Npz,
        "7z" | "br" | "bz2" | "gz" | "lz4" | "lzma" | "rar" | "tar" | "tgz" | "xz" | "zip" | "zst" | "zstd"
        | "docx" | "htm" | "html" | "ods" | "pdf" | "png" | "svg" | "xls" | "xlsx" | "xml" | "yaml" | "yml"
        | "avro" | "db" | "h5" | "hdf5" | "orc" | "pickle" | "pkl" | "pt" | "safetensors" | "sqlite" | "sqlite3" => {
            Promise::Never
        }
        _ => return None,
    })
}

/// In lower case, and from before `.gz` or `.zst`.
pub fn format_extension(path: &Path) -> Option<String> {
    extension(if Compression::of(path).is_some() { Path::new(path.file_stem()?) } else { path })
}

fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_ascii_lowercase())
}

/// Refuses a name that promises another format than the `written` one, or any format if `written` is `None`. `truth`
/// says what is written.
pub fn refuse_false_name(path: Option<&Path>, written: Option<Promise>, truth: &str) -> Result<(), Failure> {
    let Some(path) = path else { return Ok(()) };
    let promise = promised_format(path);
    if promise.is_none() || promise == written {
        return Ok(());
    }
    let extension = format_extension(path).unwrap_or_default();
    Err(Failure::Message(format!("{}: the name promises a .{extension} file, but {truth}", path.display())))
}
