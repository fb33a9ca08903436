//! Failures of a run. A bad record is data, never an error.

use std::{fmt, io};

use serde::Serialize;

/// The most bytes that one record may take. It bounds memory when a line or a quote never ends.
pub(crate) const RECORD_LIMIT: usize = 16 << 20;

/// Why a check could not be made or finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The options contradict each other, the machine or the inputs.
    Usage,
    /// The input could not be opened or read.
    Unreadable,
    /// A container or document is damaged or cut short.
    Corrupt,
    /// A quoted field runs to the end of the input.
    UnclosedQuote,
    /// The input is not a dataset of grids in a known format.
    Unsupported,
    /// It is not safe to guess which grids to check.
    Ambiguous,
    /// The input holds no records, or none with a grid.
    NoRecords,
    /// The input is past a limit on size or depth.
    Limit,
    /// An input lacks the grids that a comparison needs.
    Incomparable,
    /// An output could not be written.
    WriteFailed,
    /// Whoever was reading an output went away.
    ClosedPipe,
    /// A strict run passed over grids.
    Unchecked,
    /// The caller stopped the run.
    Cancelled,
}

/// A failure of a run, with its place where it has one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Error {
    /// The kind of failure.
    pub code: ErrorCode,
    /// The input that it concerns.
    pub file: Option<String>,
    /// The line at which reading stopped, from 1.
    pub line: Option<u64>,
    /// The cause, in words.
    pub message: String,
}

impl Error {
    pub(crate) fn new(code: ErrorCode, message: impl Into<String>) -> Error {
        Error { code, file: None, line: None, message: message.into() }
    }

    pub(crate) fn record_too_long() -> Error {
        let limit = RECORD_LIMIT >> 20;
        let causes = "a line that never ends, a quote that is never closed, or binary data";
        Error::new(ErrorCode::Limit, format!("a record is longer than the limit of {limit} MiB ({causes})"))
    }

    pub(crate) fn value_too_long() -> Error {
        Error::new(ErrorCode::Limit, format!("a value is longer than the limit of {} MiB", RECORD_LIMIT >> 20))
    }

    /// An audit that grids of this `size` cannot have.
    pub(crate) fn wrong_size(size: &str, audit: &str, sizes: &str) -> Error {
        Error::new(ErrorCode::Unsupported, format!("these are {size} grids, and {audit} works only on {sizes} ones"))
    }

    pub(crate) fn cancelled() -> Error {
        Error::new(ErrorCode::Cancelled, "the run was cancelled")
    }

    pub(crate) fn opening(error: io::Error) -> Error {
        Error::new(ErrorCode::Unreadable, format!("cannot open: {error}"))
    }

    pub(crate) fn no_records() -> Error {
        Error::new(ErrorCode::NoRecords, "no records: there is nothing but a header, comments or blank lines")
    }

    /// A failed read. A layer that knows the cause passes its own `Error` through `io::Error`.
    pub(crate) fn reading(error: io::Error) -> Error {
        error.downcast().unwrap_or_else(|error| Error::new(ErrorCode::Unreadable, format!("cannot read: {error}")))
    }

    pub(crate) fn writing(error: &io::Error) -> Error {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Error::new(ErrorCode::ClosedPipe, "the output was closed by its reader"),
            _ => Error::new(ErrorCode::WriteFailed, format!("cannot write: {error}")),
        }
    }

    pub(crate) fn in_file(mut self, file: &str) -> Error {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }

    pub(crate) fn at_line(mut self, line: u64) -> Error {
        self.line.get_or_insert(line);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_placed(f, self.file.as_deref(), self.line, &self.message)
    }
}

impl std::error::Error for Error {}

/// Writes `file:line: message`, leaving out what is unknown.
pub(crate) fn write_placed(
    f: &mut fmt::Formatter<'_>,
    file: Option<&str>,
    line: Option<u64>,
    message: &str,
) -> fmt::Result {
    match (file, line) {
        (Some(file), Some(line)) => write!(f, "{file}:{line}: {message}"),
        (Some(file), None) => write!(f, "{file}: {message}"),
        (None, _) => f.write_str(message),
    }
}
