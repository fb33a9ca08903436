//! Tells whether two names lead to the same file.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use crate::io::duplicate;

/// Only regular files and FIFOs have one. A terminal or `/dev/null` can safely serve twice.
///
/// It does not keep the file open, since Windows may then refuse a rename over it.
#[derive(PartialEq)]
pub struct Identity {
    volume: u64,
    file: u64,
}

impl Identity {
    pub fn of_stdin() -> Option<Identity> {
        Identity::of_file(duplicate(io::stdin()).ok()?)
    }

    pub fn of_stdout() -> Option<Identity> {
        Identity::of_file(stdout_file().ok()?)
    }

    pub fn of_stderr() -> Option<Identity> {
        Identity::of_file(duplicate(io::stderr()).ok()?)
    }
}

#[cfg(unix)]
impl Identity {
    /// Without opening it, which would block on a FIFO.
    pub fn of_path(path: &Path) -> Option<Identity> {
        Identity::of_metadata(&path.metadata().ok()?)
    }

    fn of_file(file: File) -> Option<Identity> {
        Identity::of_metadata(&file.metadata().ok()?)
    }

    fn of_metadata(metadata: &std::fs::Metadata) -> Option<Identity> {
        use std::os::unix::fs::{FileTypeExt, MetadataExt};
        let has_one = metadata.is_file() || metadata.file_type().is_fifo();
        has_one.then(|| Identity { volume: metadata.dev(), file: metadata.ino() })
    }
}

#[cfg(windows)]
impl Identity {
    pub fn of_path(path: &Path) -> Option<Identity> {
        Identity::of_file(path.is_file().then(|| File::open(path))?.ok()?)
    }

    fn of_file(file: File) -> Option<Identity> {
        use winx::winapi_util::file::{information, typ};
        if !typ(&file).ok()?.is_disk() {
            return None;
        }
        let information = information(&file).ok()?;
        Some(Identity { volume: information.volume_serial_number(), file: information.file_index() })
    }
}

/// Whether standard output and standard error are both pipes or sockets. A CI runner or a container
/// gives each its own, and merges them into one log.
#[cfg(unix)]
pub fn are_both_captured() -> bool {
    use std::os::unix::fs::FileTypeExt;
    let is_pipe = |kind: std::fs::FileType| kind.is_fifo() || kind.is_socket();
    let is_captured =
        |stream: io::Result<File>| stream.and_then(|it| it.metadata()).is_ok_and(|it| is_pipe(it.file_type()));
    is_captured(stdout_file()) && is_captured(duplicate(io::stderr()))
}

#[cfg(windows)]
pub fn are_both_captured() -> bool {
    use winx::winapi_util::file::typ;
    typ(io::stdout()).is_ok_and(|kind| kind.is_pipe()) && typ(io::stderr()).is_ok_and(|kind| kind.is_pipe())
}

/// A path that leads to the file into which the shell has sent standard output, if it has.
pub fn stdout_path() -> Option<PathBuf> {
    path_of(io::stdout())
}

/// The same for standard error.
pub fn stderr_path() -> Option<PathBuf> {
    path_of(io::stderr())
}

#[cfg(all(unix, not(target_os = "macos")))]
fn path_of(stream: impl std::os::fd::AsRawFd) -> Option<PathBuf> {
    Some(format!("/dev/fd/{}", stream.as_raw_fd()).into())
}

/// Here the entries of `/dev/fd` are not links.
#[cfg(target_os = "macos")]
fn path_of(stream: impl std::os::fd::AsFd) -> Option<PathBuf> {
    use std::os::unix::ffi::OsStringExt;
    let path = rustix::fs::getpath(stream).ok()?;
    Some(std::ffi::OsString::from_vec(path.into_bytes()).into())
}

#[cfg(windows)]
fn path_of(stream: impl std::os::windows::io::AsHandle) -> Option<PathBuf> {
    if !winx::winapi_util::file::typ(&stream).ok()?.is_disk() {
        return None;
    }
    winx::file::get_file_path(&duplicate(stream).ok()?).ok()
}

/// Standard output without the standard library's line buffer.
pub fn stdout_file() -> io::Result<File> {
    duplicate(io::stdout())
}
