//! Temporary files that never outlive the run, even after Ctrl-C.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// The temporary files that exist. A signal takes this lock and never gives it back.
static LEFTOVERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn leftovers() -> MutexGuard<'static, Vec<PathBuf>> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `renames` so that a signal comes before all of them or after.
pub fn uninterrupted<T>(renames: impl FnOnce() -> T) -> T {
    let _held = leftovers();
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
        static WATCH: Once = Once::new();
        WATCH.call_once(clean_up_on_signals);
        let mut leftovers = leftovers();
        // Opened here and not by the crate, whose files only their owner can read.
        let created = tempfile::Builder::new()
            .prefix(".sudoku-check-")
            .disable_cleanup(true)
            .make_in(folder, |path| File::create_new(path));
        let (file, path) = created?.into_parts();
        leftovers.push(path.to_path_buf());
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
        leftovers().retain(|path| *path != self.0);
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
            file => Some(file?.metadata()?.permissions()),
        };
        let (file, scratch) = Scratch::create(destination.parent().unwrap_or(destination))?;
        if let Some(permissions) = earlier {
            // Some file systems have no permissions to keep.
            let _ = file.set_permissions(permissions);
        }
        Ok((file, Staged { scratch, destination: destination.to_owned() }))
    }

    pub fn rename(&self) -> io::Result<()> {
        fs::rename(self.scratch.path(), &self.destination)
    }
}

fn remove_leftovers() -> MutexGuard<'static, Vec<PathBuf>> {
    let leftovers = leftovers();
    leftovers.iter().for_each(|path| drop(fs::remove_file(path)));
    leftovers
}

#[cfg(unix)]
fn clean_up_on_signals() {
    use std::io::IsTerminal;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    // `nohup` takes the output off the terminal and ignores SIGHUP, which a handler would undo.
    let hangup = (io::stdout().is_terminal() || io::stderr().is_terminal()).then_some(SIGHUP);
    let Ok(mut signals) =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGQUIT, SIGXFSZ].into_iter().chain(hangup))
    else {
        return;
    };
    let _ = std::thread::Builder::new().spawn(move || {
        // With SIGXFSZ caught, a write past the size limit fails as on a full disk.
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            let _held = remove_leftovers();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
            std::process::exit(128 + signal);
        }
    });
}

#[cfg(windows)]
fn clean_up_on_signals() {
    let _ = ctrlc::set_handler(|| {
        let _held = remove_leftovers();
        std::process::exit(130);
    });
}
