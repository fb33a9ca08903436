//! Output files that appear whole or not at all.
//!
//! A regular file is written under a temporary name beside its destination, and renamed at the end.
//! FIFOs, devices and standard output cannot be replaced, so they are written in place.

mod access;
mod encoder;
mod identity;
mod name;
mod plan;
mod signals;
mod staging;

use std::fs::{self, File, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use encoder::Encoder;
use identity::Identity;
pub use identity::{stderr_path, stdout_path};
use name::Compression;
pub use name::{Promise, format_extension, refuse_false_name};
pub use plan::{Plan, Wanted};
use staging::Staged;
pub use staging::{Scratch, own_signals};

/// Where an output will go. Nothing has been opened yet.
pub struct Destination {
    /// As the user knows it.
    name: String,
    place: Place,
    identity: Option<Identity>,
    compression: Option<Compression>,
}

#[derive(PartialEq)]
enum Place {
    Stdout,
    /// A FIFO, a device or an open descriptor.
    Special(PathBuf),
    /// A path with no links left in it, so that the rename replaces the file and not a link to it.
    Regular(PathBuf),
}

impl Place {
    /// The file to write to. For a regular one, that is a temporary file.
    fn open(&self) -> io::Result<(File, Option<Staged>)> {
        match self {
            Place::Stdout => Ok((identity::stdout_file()?, None)),
            Place::Special(path) => Ok((OpenOptions::new().append(true).open(path)?, None)),
            Place::Regular(path) => Staged::create(path).map(|(file, staged)| (file, Some(staged))),
        }
    }
}

impl Destination {
    /// No path, or `-`, is standard output.
    pub fn of(path: Option<&Path>) -> io::Result<Destination> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            return Ok(Destination {
                name: "standard output".to_owned(),
                place: Place::Stdout,
                identity: Identity::of_stdout(),
                compression: None,
            });
        };
        let name = path.display().to_string();
        let place = place_of(path).map_err(|error| named(&name, &error))?;
        Ok(Destination { name, place, identity: Identity::of_path(path), compression: Compression::of(path) })
    }

    pub fn open(self) -> io::Result<Output> {
        let with_name = |error| named(&self.name, &error);
        let (file, staged) = self.place.open().map_err(with_name)?;
        let encoder = Encoder::new(file, self.compression).map_err(with_name)?;
        Ok(Output { encoder, staged, destination: self, failed: false })
    }
}

fn place_of(path: &Path) -> io::Result<Place> {
    let is_directory = || io::Error::new(io::ErrorKind::IsADirectory, "it is a directory");
    // This device has no metadata to ask for.
    if cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("NUL") {
        return Ok(Place::Special(path.to_owned()));
    }
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => return Err(is_directory()),
        Ok(metadata) if !metadata.is_file() => return Ok(Place::Special(path.to_owned())),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ if path.to_string_lossy().ends_with(std::path::is_separator) => return Err(is_directory()),
        _ => {}
    }
    // Links are followed one at a time, since the last may lead to no file yet. A loop of them has failed above.
    let mut target = path.to_owned();
    loop {
        let folder = match target.parent() {
            Some(folder) if !folder.as_os_str().is_empty() => folder.canonicalize()?,
            _ => Path::new(".").canonicalize()?,
        };
        // `/dev/stdout` may lead to a regular file, which the shell has open and we must not replace.
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            return Ok(Place::Special(path.to_owned()));
        }
        match fs::read_link(&target) {
            Ok(next) => target = folder.join(next),
            Err(_) => return Ok(Place::Regular(folder.join(target.file_name().ok_or_else(is_directory)?))),
        }
    }
}

fn named(name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{name}: {error}"))
}

/// An open output. If it is dropped before [`commit`], an earlier file of its name stays as it was.
pub struct Output {
    /// Declared first, so that it is closed before its temporary name is removed.
    encoder: Encoder,
    staged: Option<Staged>,
    destination: Destination,
    /// A write has failed, so the file is never given its name.
    failed: bool,
}

impl Output {
    pub fn is_stdout(&self) -> bool {
        self.destination.place == Place::Stdout
    }

    /// Ends the writing. On a network or under a quota, a write may fail as late as this.
    pub fn close(self) -> io::Result<Written> {
        let Output { encoder, staged, destination, failed } = self;
        if failed {
            drop(encoder);
            return Ok(Written { staged: None, destination });
        }
        let with_name = |error| named(&destination.name, &error);
        let file = encoder.finish().map_err(with_name)?;
        if staged.is_some() {
            sync(&file).map_err(with_name)?;
        }
        close(file).map_err(with_name)?;
        Ok(Written { staged, destination })
    }

    /// The paths by which a folder or a pattern could come upon it.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let own = match &self.destination.place {
            Place::Stdout => None,
            Place::Special(path) | Place::Regular(path) => Some(path.as_path()),
        };
        own.into_iter().chain(self.staged.as_ref().map(Staged::temporary_path))
    }

    /// Its name, if nothing appears there until the commit.
    pub fn staged_name(&self) -> Option<&str> {
        if self.staged.is_some() { Some(&self.destination.name) } else { None }
    }

    pub fn is_terminal(&self) -> bool {
        self.encoder.file().is_terminal()
    }

    /// Whether this and standard error reach the same screen or log.
    pub fn is_where_errors_go(&self) -> bool {
        let identity = &self.destination.identity;
        (self.is_terminal() && io::stderr().is_terminal())
            || (self.is_stdout() && identity::are_both_captured())
            || (identity.is_some() && *identity == Identity::of_stderr())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A Windows console takes text only through the standard library's conversion.
        let to_console = cfg!(windows) && self.is_stdout() && self.is_terminal();
        let written = if to_console { io::stdout().write(bytes) } else { self.encoder.write(bytes) };
        written.map_err(|error| {
            self.failed |= error.kind() != io::ErrorKind::Interrupted;
            named(&self.destination.name, &error)
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.is_stdout() { io::stdout().flush() } else { Ok(()) }
    }
}

fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // Some file systems cannot sync.
        Err(error) if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) => Ok(()),
        synced => synced,
    }
}

/// Dropping a file would hide the error.
fn close(file: File) -> io::Result<()> {
    #[cfg(unix)]
    if let Err(error) = nix::unistd::close(file)
        && error != nix::Error::EINTR
    {
        return Err(error.into());
    }
    #[cfg(windows)]
    drop(file);
    Ok(())
}

/// A closed output, which waits for [`commit`]. One with a failed write never gets its name.
pub struct Written {
    staged: Option<Staged>,
    destination: Destination,
}

impl Written {
    /// Throws away what was written, so that its place can be opened again. `None` if it was written in place, as to a
    /// pipe, where it cannot be taken back.
    pub fn retract(self) -> Option<Destination> {
        if self.staged.is_some() { Some(self.destination) } else { None }
    }

    fn rename(&self) -> io::Result<()> {
        let Some(staged) = &self.staged else { return Ok(()) };
        staged.rename().map_err(|error| named(&self.destination.name, &error))
    }

    /// A new name outlasts a power cut only once its folder is synced.
    fn sync_folder(&self) -> io::Result<()> {
        let Some(folder) = self.staged.as_ref().and_then(Staged::folder) else { return Ok(()) };
        sync(&folder).map_err(|error| named(&self.destination.name, &error))
    }
}

/// Gives each output its name, in order.
pub fn commit(outputs: &[Written]) -> io::Result<()> {
    staging::uninterrupted(|| outputs.iter().try_for_each(Written::rename))?;
    outputs.iter().try_for_each(Written::sync_folder)
}
