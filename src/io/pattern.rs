//! Expands a pattern such as `shards/train-*.csv`, as a shell would.
//!
//! Only the folders that the pattern leads to are listed, and names that are not UTF-8 match too.

use std::io;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::glob::{Glob, has_wildcard};
use crate::error::{Error, ErrorCode};

pub fn is_pattern(path: &Path) -> bool {
    path.components().any(is_wild) && path.symlink_metadata().is_err()
}

/// The `?` in the prefix of a long Windows path, `\\?\C:`, is no wildcard.
fn is_wild(part: Component<'_>) -> bool {
    matches!(part, Component::Normal(name) if has_wildcard(&name.to_string_lossy()))
}

/// The length of the folders that the name of every match starts with: 7 for `shards/*/a.csv`.
pub fn root_length(pattern: &Path) -> usize {
    let root: PathBuf = pattern.components().take_while(|&part| !is_wild(part)).collect();
    root.join("").to_string_lossy().len()
}

/// Whether `name` is one of the pattern's matches, or lies in one.
pub fn leads_to(pattern: &Path, name: &Path) -> bool {
    let Ok(glob) = Glob::without_braces(&pattern.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")) else {
        return false;
    };
    name.ancestors().any(|path| glob.matches(&path.to_string_lossy()))
}

/// The paths that match, in sorted order.
pub fn expand(pattern: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut paths = vec![PathBuf::new()];
    let mut parts = pattern.components().peekable();
    while let Some(part) = parts.next() {
        let (text, mut next) = (part.as_os_str().to_string_lossy(), Vec::new());
        for path in &paths {
            let unlisted = |error| {
                Error::new(ErrorCode::Unreadable, format!("cannot list the folder {}: {error}", path.display()))
            };
            match &*text {
                // At the end it is `*`, since the folders that match are read to any depth anyway.
                "**" if parts.peek().is_none() => next.extend(children(path, "*").map_err(unlisted)?),
                "**" => next.extend(folders(path).map_err(unlisted)?),
                // A folder's real name may have brackets, as in `set [v2]/*.csv`.
                _ if is_wild(part) && !path.join(part).exists() => {
                    next.extend(children(path, &text).map_err(unlisted)?);
                }
                _ => next.push(path.join(part)),
            }
        }
        paths = next;
    }
    // What cannot be looked at is kept, so that opening it tells why.
    paths.retain(|path| !path.symlink_metadata().is_err_and(|error| is_absent(&error)));
    paths.sort();
    paths.dedup();
    Ok(paths)
}

fn children(folder: &Path, pattern: &str) -> io::Result<Vec<PathBuf>> {
    let Ok(glob) = Glob::without_braces(pattern) else { return Ok(Vec::new()) };
    let mut names = match Path::new(".").join(folder).read_dir() {
        Err(error) if is_absent(&error) => return Ok(Vec::new()),
        entries => entries?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?,
    };
    names.retain(|name| pattern.starts_with('.') || !name.as_encoded_bytes().starts_with(b"."));
    names.retain(|name| glob.matches(&name.to_string_lossy()));
    Ok(names.iter().map(|name| folder.join(name)).collect())
}

/// `folder` and those below it, without hidden ones and links.
fn folders(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let root = Path::new(".").join(folder);
    if root.metadata().is_err_and(|error| is_absent(&error)) {
        return Ok(Vec::new());
    }
    let below = WalkDir::new(&root).into_iter().filter_entry(|entry| {
        entry.depth() == 0 || (entry.file_type().is_dir() && !entry.file_name().as_encoded_bytes().starts_with(b"."))
    });
    below.map(|entry| Ok(folder.join(entry?.path().strip_prefix(&root).map_err(io::Error::other)?))).collect()
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}
