//! The files in a folder and below it, in sorted order.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::exclusions::Exclusions;
use super::{Content, Found, Meter, Provenance, Region, Visitor, member};
use crate::error::{Error, ErrorCode};

/// The bytes that [`walk`] would read.
pub fn size(root: &Path, exclusions: &Exclusions, from: &Provenance) -> u64 {
    files(root, exclusions, from).filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum()
}

/// The files that [`walk`] would read.
pub fn files(root: &Path, exclusions: &Exclusions, from: &Provenance) -> impl Iterator<Item = DirEntry> {
    let from = without_last_separator(from);
    let to_read =
        entries(root, exclusions, from.clone()).filter(move |(path, _)| member::choose(&from, path).is_read());
    to_read.filter_map(|(_, entry)| entry.ok()).filter(|entry| !entry.file_type().is_dir())
}

fn without_last_separator(from: &Provenance) -> Provenance {
    Provenance { name: from.name.trim_end_matches(std::path::is_separator).to_owned(), ..from.clone() }
}

pub fn walk(
    root: &Path,
    exclusions: &Exclusions,
    mapped: bool,
    from: &Provenance,
    meter: &Meter,
    visit: &mut Visitor<'_>,
) -> ControlFlow<()> {
    let from = without_last_separator(from);
    let mut bytes_before = 0;
    entries(root, exclusions, from.clone()).try_for_each(|(path, entry)| {
        let entry = match entry {
            Err(error) if error.path().is_some_and(Path::is_dir) && may_hold_data(&from, &path) => {
                return visit(Found::Failed(unreachable_entry(error).in_file(&from.member(&path).name)));
            }
            entry => entry,
        };
        member::choose(&from, &path).show(visit, || {
            let entry = entry.map_err(unreachable_entry)?;
            // A FIFO or a device might never end, or never begin. A folder comes here only if it was read already.
            if !entry.file_type().is_file() {
                return Ok(None);
            }
            let file = File::open(entry.path()).map_err(Error::opening)?;
            let length = file.metadata().map_err(Error::opening)?.len();
            let region = Region::new(Arc::new(file), 0..length, meter.after(bytes_before));
            bytes_before += length;
            Ok(Some(Content::in_file(if mapped { region.mapped() } else { region })))
        })
    })
}

/// A folder that cannot be listed may hold what `include` asks for, whatever its own name.
fn may_hold_data(from: &Provenance, path: &str) -> bool {
    let folder = from.member(path);
    !member::is_hidden(path) && !folder.selection.leaves_out(&folder.name, true)
}

/// A folder, and all that decides which of its files are read. Links can lead to one folder by several ways, and a
/// way that was hidden or left out has not read the files that another would.
#[derive(PartialEq, Eq, Hash)]
struct Visit {
    real_path: PathBuf,
    is_hidden: bool,
    glob_progress: Vec<bool>,
}

/// Each file and each failure below `root`, with its path from there. A folder that links lead to a second time is not
/// entered again, and is given as an entry instead.
fn entries(
    root: &Path,
    exclusions: &Exclusions,
    from: Provenance,
) -> impl Iterator<Item = (String, walkdir::Result<DirEntry>)> {
    let is_excluded = exclusions.matcher();
    let is_wanted = move |entry: &DirEntry| {
        let is_litter = member::is_litter(&entry.file_name().to_string_lossy());
        entry.depth() == 0 || !(is_litter || is_excluded(entry.path()))
    };
    let mut all = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted);
    let mut entered = HashSet::new();
    std::iter::from_fn(move || {
        loop {
            let entry = all.next()?;
            let path = entry.as_ref().map_or_else(|error| error.path().unwrap_or(root), DirEntry::path);
            let path =
                path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            let folder = match &entry {
                Ok(entry) if entry.file_type().is_dir() => entry.path(),
                _ => return Some((path, entry)),
            };
            let member = from.member(&path);
            let visit = Visit {
                real_path: folder.canonicalize().unwrap_or_else(|_| folder.to_owned()),
                is_hidden: member::is_hidden(&path),
                glob_progress: member.selection.progress(&member.name),
            };
            if !entered.insert(visit) {
                all.skip_current_dir();
                return Some((path, entry));
            }
        }
    })
}

fn unreachable_entry(error: walkdir::Error) -> Error {
    let is_link = error.path().is_some_and(Path::is_symlink);
    let cause = match error.into_io_error() {
        Some(error) if !is_link => return Error::opening(error),
        Some(error) if error.kind() == io::ErrorKind::NotFound => "it leads to no file".to_owned(),
        Some(error) => error.to_string(),
        None => "it loops back to a folder that holds it".to_owned(),
    };
    Error::new(ErrorCode::Unreadable, format!("cannot follow the link: {cause}"))
}
