//! What the name of a file suggests. It never decides a format, only whether a file is worth a look.

const COMPRESSIONS: [&str; 4] = ["gz", "zst", "xz", "bz2"];

/// The last part of a path, as reports print one.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The file's name in lower case, without an extension that only says how it is compressed.
pub fn plain_name(path: &str) -> String {
    let name = file_name(path).to_ascii_lowercase();
    match name.rsplit_once('.') {
        Some((stem, extension)) if COMPRESSIONS.contains(&extension) => stem.to_owned(),
        _ => name,
    }
}

/// `csv` for `a.csv` and for `A.CSV.gz`. It is empty if there is none.
pub fn extension(path: &str) -> String {
    plain_name(path).rsplit_once('.').map(|(_, extension)| extension.to_owned()).unwrap_or_default()
}

/// What the names of a set of shards have in common: `train-.csv` for `train-07.csv`.
pub fn without_digits(name: &str) -> String {
    name.replace(|letter: char| letter.is_ascii_digit(), "")
}

/// `eval` is the zip file in which Inspect keeps a log.
pub fn is_named_as_archive(path: &str) -> bool {
    ["zip", "tar", "tgz", "tbz2", "txz", "tzst", "eval"].contains(&extension(path).as_str())
}
