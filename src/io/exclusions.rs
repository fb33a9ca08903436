//! Files that folders and patterns leave out.

use std::path::{Path, PathBuf};

#[derive(Clone, Default)]
pub struct Exclusions(pub Vec<PathBuf>);

impl Exclusions {
    /// A test of whether a path leads to one of the files, by any spelling or symbolic link.
    pub fn matcher(&self) -> impl Fn(&Path) -> bool + use<> {
        let files: Vec<PathBuf> = self.0.iter().filter_map(|path| path.canonicalize().ok()).collect();
        move |path| {
            // Resolving a path takes a system call for each of its parts, so most are spared it.
            // Windows and macOS find a file by its name in any case.
            let name = path.file_name().unwrap_or_default();
            let may_match = |file: &PathBuf| file.file_name().unwrap_or_default().eq_ignore_ascii_case(name);
            let is_candidate = files.iter().any(may_match) || (!files.is_empty() && path.is_symlink());
            is_candidate && path.canonicalize().is_ok_and(|path| files.contains(&path))
        }
    }
}
