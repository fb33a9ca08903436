//! Inputs as callers name them, and opening them.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::exclusions::Exclusions;
use super::name::is_named_as_archive;
use super::replay::Pipe;
use super::stall::waiting_reader;
use super::{Found, Meter, Provenance, Region, Selection, Stream, Visitor, folder, inner, pattern, unpack};
use crate::array::Table;
use crate::error::{Error, ErrorCode};

/// A dataset to read. Its container, encoding and layout are recognised from its content.
pub struct Input<'a> {
    name: String,
    handle: Handle<'a>,
    options: ReadOptions,
}

/// How an input is to be read.
#[derive(Clone, Default)]
struct ReadOptions {
    /// A read of a pipe may time out. See `stall.rs`.
    may_stall: bool,
    mapped: bool,
    exclusions: Exclusions,
    selection: Selection,
    /// The rest of a path that goes on past the file.
    inner: Option<String>,
}

impl ReadOptions {
    fn provenance(&self, name: &str) -> Provenance {
        let (selection, inner) = (self.selection.clone(), self.inner.clone());
        // The file of `set.zip/train.csv` is `set.zip`.
        let file = match &inner {
            Some(inner) => &name[..name.len() - inner.len() - 1],
            None => name,
        };
        Provenance { name: file.to_owned(), layers: Vec::new(), is_member: false, selection, inner }
    }
}

enum Handle<'a> {
    Path(PathBuf),
    Stdin,
    Reader(Box<dyn Read + Send + 'a>),
    Table(Table<'a>),
    /// A match of a pattern that `include` or `exclude` leaves out. It is named in a note, and not read.
    LeftOut,
}

impl<'a> Input<'a> {
    /// The file at `path`. This is the fastest kind of input: each thread reads its own part.
    ///
    /// A folder stands for the files in and below it, in sorted order. A path that names no file
    /// and has `*`, `?` or `[` is a pattern, and stands for what it matches. A path may go on past a
    /// file, as the names in a report do: `set.zip/train.csv`, or `bank.json/easy`.
    pub fn path(path: impl AsRef<Path>) -> Input<'a> {
        let path = path.as_ref();
        Input::new(path.to_string_lossy().into_owned(), Handle::Path(path.to_owned()))
    }

    /// Standard input, which reports call `-`.
    pub fn stdin() -> Input<'a> {
        Input::new("-".to_owned(), Handle::Stdin)
    }

    /// Any reader, with the name that reports should give it. It needs no buffering.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'a) -> Input<'a> {
        Input::new(name.into(), Handle::Reader(Box::new(reader)))
    }

    /// Columns in memory, with the name that reports should give them. They cannot be split.
    pub fn table(name: impl Into<String>, table: Table<'a>) -> Input<'a> {
        Input::new(name.into(), Handle::Table(table))
    }

    fn new(name: String, handle: Handle<'a>) -> Input<'a> {
        Input { name, handle, options: ReadOptions::default() }
    }

    /// Lets a large plain file be mapped into memory, which spares a copy. Only Linux does so, and
    /// the results are the same.
    ///
    /// The first such file installs a handler of SIGBUS for the whole process, so that a file that
    /// shrinks is an error and not a crash. Any other SIGBUS goes to the handler that was there before.
    #[must_use]
    pub fn mapped(mut self) -> Input<'a> {
        self.options.mapped = true;
        self
    }

    /// Leaves `files` out of a folder or a pattern's matches, as a run must do with its own outputs.
    /// An input that names one of them itself is still read.
    #[must_use]
    pub fn except(mut self, files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Input<'a> {
        self.options.exclusions.0.extend(files.into_iter().map(Into::into));
        self
    }

    #[cfg(feature = "cli")]
    pub(crate) fn as_path(&self) -> Option<&Path> {
        if let Handle::Path(path) = &self.handle { Some(path) } else { None }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The inputs that a pattern matches, or else this one. Each reads the members that `selection` chooses.
    pub(crate) fn expand(mut self, selection: &Selection) -> Result<Vec<Input<'a>>, Error> {
        self.options.selection = selection.clone();
        if let Handle::Path(path) = &self.handle
            && let Some((file, rest)) = inner::split(path)
        {
            self.options.inner = Some(rest);
            self.handle = Handle::Path(file.to_owned());
        }
        let pattern = match &self.handle {
            Handle::Path(path) if pattern::is_pattern(path) => path,
            _ => return Ok(vec![self]),
        };
        let refuse = |cause: &str| Err(Error::new(ErrorCode::Unreadable, cause).in_file(&self.name));
        let mut paths = pattern::expand(pattern).map_err(|error| error.in_file(&self.name))?;
        let is_excluded = self.options.exclusions.matcher();
        paths.retain(|path| !is_excluded(path));
        if paths.is_empty() {
            return refuse("no file matches this pattern");
        }
        let options =
            ReadOptions { selection: selection.inside(pattern::root_length(pattern)), ..self.options.clone() };
        let matches: Vec<Input<'a>> = paths.into_iter().map(|path| Input::of_match(path, options.clone())).collect();
        if matches.iter().all(|input| matches!(input.handle, Handle::LeftOut)) {
            return refuse("every file that matches this pattern is excluded, or is not included");
        }
        Ok(matches)
    }

    fn of_match(path: PathBuf, options: ReadOptions) -> Input<'a> {
        let name = path.to_string_lossy().into_owned();
        let is_left_out = options.selection.leaves_out(&name, path.is_dir() || is_named_as_archive(&name));
        Input { name, handle: if is_left_out { Handle::LeftOut } else { Handle::Path(path) }, options }
    }

    /// The path by which this folder or pattern would come upon `file` and read it, if there is one.
    /// It is not `file`'s own if it is that of a link.
    #[cfg(feature = "cli")]
    pub(crate) fn way_to(self, file: &Path, selection: &Selection) -> Option<PathBuf> {
        let is_file = Exclusions(vec![file.to_owned()]).matcher();
        self.expand(selection).ok()?.into_iter().find_map(|Input { name, handle, options }| match handle {
            Handle::Path(root) if root.is_dir() => {
                let from = options.provenance(&name);
                let mut files = folder::files(&root, &options.exclusions, &from);
                files.find(|entry| is_file(entry.path())).map(walkdir::DirEntry::into_path)
            }
            Handle::Path(path) if is_file(&path) => Some(path),
            _ => None,
        })
    }

    /// Lets the stream of a pipe or socket stall, instead of waiting until a block is full.
    pub(crate) fn allow_stalls(mut self) -> Input<'a> {
        self.options.may_stall = true;
        self
    }

    /// The size in bytes, if it can be known before reading. One that cannot be opened has none to read.
    pub(crate) fn size(&self) -> Option<u64> {
        let length = match &self.handle {
            Handle::Path(path) if path.is_dir() => {
                return Some(folder::size(path, &self.options.exclusions, &self.options.provenance(&self.name)));
            }
            Handle::LeftOut => return Some(0),
            Handle::Path(path) => path.metadata().map(|metadata| metadata.is_file().then_some(metadata.len())),
            Handle::Stdin => duplicate(io::stdin()).and_then(|file| regular_length(&file)),
            Handle::Reader(_) | Handle::Table(_) => return None,
        };
        length.unwrap_or(Some(0))
    }

    /// With `replayable`, a pipe keeps what is read from it, so that [`Opened::close`] can give
    /// back an input that starts from the beginning.
    pub(crate) fn open(self, replayable: bool) -> Result<Opened<'a>, Error> {
        let piped = |reader| Bytes::Piped(Pipe::new(reader, replayable));
        let from_file = |file: io::Result<File>, handle: Handle<'a>| {
            let mut file = file.map_err(Error::opening)?;
            // Files in /proc and the like claim to be empty, so an empty file is read as a pipe is.
            let Some(end @ 1..) = regular_length(&file).map_err(Error::opening)? else {
                widen_pipe(&file);
                return Ok(piped(waiting_reader(file, self.options.may_stall)));
            };
            // An earlier program may have read the start of standard input.
            let start = file.stream_position().map_err(Error::opening)?.min(end);
            Ok(Bytes::File { file: Arc::new(file), start, end, handle })
        };
        let bytes = match self.handle {
            Handle::Path(path) if path.is_dir() => Ok(Bytes::Folder(path)),
            Handle::Path(path) => from_file(File::open(&path), Handle::Path(path)),
            Handle::Stdin => from_file(duplicate(io::stdin()), Handle::Stdin),
            Handle::Reader(reader) => Ok(piped(reader)),
            Handle::Table(table) => Ok(Bytes::Table(table)),
            Handle::LeftOut => Ok(Bytes::LeftOut),
        };
        let bytes = bytes.map_err(|error: Error| error.in_file(&self.name))?;
        Ok(Opened { name: self.name, bytes, options: self.options })
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.name).finish()
    }
}

/// A standard stream as a file, without the standard library's buffer and lock.
#[cfg(unix)]
pub(crate) fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
pub(crate) fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// The length of a regular file. A pipe or a device has none.
fn regular_length(file: &File) -> io::Result<Option<u64>> {
    // Windows has no metadata for a console. It calls a pipe a file, whose length is what waits in it at the moment.
    #[cfg(windows)]
    if !winx::winapi_util::file::typ(file)?.is_disk() {
        return Ok(None);
    }
    let metadata = file.metadata()?;
    Ok(metadata.is_file().then_some(metadata.len()))
}

/// With the default 64 KiB, writer and reader spend their time waking each other.
#[cfg(target_os = "linux")]
fn widen_pipe(file: &File) {
    // It fails on anything but a pipe, and then there is nothing to gain.
    let _ = rustix::pipe::fcntl_setpipe_size(file, 1 << 20);
}

#[cfg(not(target_os = "linux"))]
fn widen_pipe(_: &File) {}

pub struct Opened<'a> {
    name: String,
    bytes: Bytes<'a>,
    options: ReadOptions,
}

enum Bytes<'a> {
    Folder(PathBuf),
    LeftOut,
    Table(Table<'a>),
    /// `handle` opens it again.
    File {
        file: Arc<File>,
        start: u64,
        end: u64,
        handle: Handle<'a>,
    },
    Piped(Pipe<'a>),
}

impl<'a> Opened<'a> {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_left_out(&self) -> bool {
        matches!(self.bytes, Bytes::LeftOut)
    }

    /// Shows `visit` everything in the input, until it breaks.
    pub fn walk(&mut self, meter: &Meter, visit: &mut Visitor<'_>) -> ControlFlow<()> {
        let from = self.options.provenance(&self.name);
        let ReadOptions { mapped, ref exclusions, .. } = self.options;
        let raw = match &mut self.bytes {
            Bytes::Folder(path) => return folder::walk(path, exclusions, mapped, &from, meter, visit),
            Bytes::LeftOut => return visit(Found::LeftOut(from.name)),
            Bytes::Table(table) => Content { table: Some(table), ..Content::stream(io::empty()) },
            Bytes::File { file, start, end, .. } => {
                let region = Region::new(Arc::clone(file), *start..*end, meter.clone());
                Content::in_file(if mapped { region.mapped() } else { region })
            }
            Bytes::Piped(pipe) => Content::stream(pipe.reader(meter.clone())),
        };
        unpack(raw, from, visit)
    }

    /// The input again, to be read from its start.
    pub fn close(self) -> Result<Input<'a>, Error> {
        let handle = match self.bytes {
            Bytes::Folder(path) => Ok(Handle::Path(path)),
            Bytes::LeftOut => Ok(Handle::LeftOut),
            Bytes::Table(table) => Ok(Handle::Table(table)),
            // On Windows a read at an offset moves the cursor, which standard input shares.
            Bytes::File { file, start, handle, .. } => (&*file).seek(io::SeekFrom::Start(start)).map(|_| handle),
            Bytes::Piped(pipe) => pipe.replay().map(Handle::Reader),
        };
        let handle = handle.map_err(|error| Error::reading(error).in_file(&self.name))?;
        Ok(Input { name: self.name, handle, options: self.options })
    }
}

/// Bytes that may still be in a container.
pub struct Content<'a> {
    pub stream: Stream<'a>,
    /// The same bytes, if they lie in a file.
    pub region: Option<Region>,
    /// Columns in memory, which come with no bytes.
    pub table: Option<&'a Table<'a>>,
}

impl<'a> Content<'a> {
    pub fn stream(reader: impl Read + Send + 'a) -> Content<'a> {
        Content { stream: Stream::new(reader), region: None, table: None }
    }

    pub(super) fn decoded(reader: impl Read + Send + 'a, has_large_state: bool) -> Content<'a> {
        Content { stream: Stream::decoded(reader, has_large_state), region: None, table: None }
    }

    /// Content that lies in a file, and so can be read at any offset too.
    pub(super) fn in_file(region: Region) -> Content<'a> {
        Content { stream: Stream::new(region.reader()), region: Some(region), table: None }
    }

    /// Zip and Parquet keep their index at the end, so a stream is first copied to a temporary file.
    pub fn into_region(self) -> Result<Region, Error> {
        let (region, broken) = self.into_partial_region()?;
        match broken {
            Some(error) => Err(error),
            None => Ok(region),
        }
    }

    /// The same for a stream that may break off: what came before the break, and its cause.
    pub fn into_partial_region(mut self) -> Result<(Region, Option<Error>), Error> {
        if let Some(region) = self.region {
            return Ok((region, None));
        }
        let cannot_spool =
            |error| Error::new(ErrorCode::Unreadable, format!("cannot copy to a temporary file: {error}"));
        let mut file = tempfile::tempfile().map_err(cannot_spool)?;
        let broken = match io::copy(&mut self.stream, &mut file) {
            Ok(_) => None,
            // The stream's own failures are an `Error`. Any other comes from the temporary file.
            Err(error) => Some(error.downcast().map_err(cannot_spool)?),
        };
        let length = file.metadata().map_err(cannot_spool)?.len();
        Ok((Region::new(Arc::new(file), 0..length, Meter::default()), broken))
    }
}
