//! Temporary files that never outlive the run, even after Ctrl-C.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use super::{access, signals};

/// The temporary files that exist. A fatal signal takes this lock and keeps it, so that no more are made.
static TEMPORARY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

static OWNS_SIGNALS: AtomicBool = AtomicBool::new(false);

/// Lets the first temporary file install signal handlers. The command does this, but never a
/// program that only uses the library, whose signals are its own.
pub fn own_signals() {
    OWNS_SIGNALS.store(true, Relaxed);
}

fn temporary_files() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARY_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `renames` so that a signal comes before all of them or after.
pub fn uninterrupted<T>(renames: impl FnOnce() -> T) -> T {
    let _lock = temporary_files();
    renames()
}

/// A temporary file, which is removed on drop.
pub struct Scratch(PathBuf);

impl Scratch {
    /// A file in the system's temporary folder, with what `fill` writes.
    pub fn with(fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<Scratch> {
        let (mut file, scratch) = Scratch::create(&std::env::temp_dir())?;
        fill(&mut file).map(|()| scratch)
    }

    fn create(folder: &Path) -> io::Result<(File, Scratch)> {
        static INSTALL_HANDLERS: Once = Once::new();
        if OWNS_SIGNALS.load(Relaxed) {
            INSTALL_HANDLERS.call_once(|| signals::on_fatal(remove_temporary_files));
        }
        let mut temporary_files = temporary_files();
        // Opened here and not by the crate, whose files only their owner can read.
        let created = tempfile::Builder::new()
            .prefix(".sudoku-check-")
            .disable_cleanup(true)
            .make_in(folder, |path| File::create_new(path));
        let (file, path) = created?.into_parts();
        temporary_files.push(path.to_path_buf());
        Ok((file, Scratch(path.to_path_buf())))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // After a rename there is nothing left to remove.
        let _ = fs::remove_file(&self.0);
        temporary_files().retain(|path| *path != self.0);
    }
}

/// A temporary file that is to take the place of another.
pub struct Staged {
    scratch: Scratch,
    destination: PathBuf,
}

impl Staged {
    pub fn create(destination: &Path) -> io::Result<(File, Staged)> {
        // A rename would get past the permissions of a file that was made read-only.
        let earlier = match OpenOptions::new().write(true).open(destination) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            file => Some(file?),
        };
        let (file, scratch) = Scratch::create(destination.parent().unwrap_or(destination))?;
        if let Some(earlier) = earlier {
            access::inherit(&file, &earlier)?;
        }
        Ok((file, Staged { scratch, destination: destination.to_owned() }))
    }

    pub fn temporary_path(&self) -> &Path {
        self.scratch.path()
    }

    pub fn rename(&self) -> io::Result<()> {
        fs::rename(self.scratch.path(), &self.destination)
    }

    /// Its folder, if that can be opened: not on Windows, and not if it may only be written to.
    pub fn folder(&self) -> Option<File> {
        File::open(self.destination.parent()?).ok()
    }
}

fn remove_temporary_files() -> MutexGuard<'static, Vec<PathBuf>> {
    let temporary_files = temporary_files();
    for path in temporary_files.iter() {
        let _ = fs::remove_file(path);
    }
    temporary_files
}
