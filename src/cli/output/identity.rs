//! Tells whether two names lead to the same file.

use std::fs::File;
use std::io;
use std::path::Path;

/// Only regular files and FIFOs have one. A terminal or `/dev/null` can safely serve twice.
#[derive(PartialEq)]
pub struct Identity(#[cfg(unix)] (u64, u64), #[cfg(windows)] same_file::Handle);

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
        (metadata.is_file() || metadata.file_type().is_fifo()).then(|| Identity((metadata.dev(), metadata.ino())))
    }
}

#[cfg(windows)]
impl Identity {
    pub fn of_path(path: &Path) -> Option<Identity> {
        Identity::of_file(path.is_file().then(|| File::open(path))?.ok()?)
    }

    fn of_file(file: File) -> Option<Identity> {
        file.metadata().ok()?.is_file().then(|| same_file::Handle::from_file(file))?.ok().map(Identity)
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
    false
}

/// Standard output without the standard library's line buffer.
pub fn stdout_file() -> io::Result<File> {
    duplicate(io::stdout())
}

#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}
