//! Bytes at rest in a file, which any thread can read at any offset.
//!
//! They are read, not mapped: a map is no faster, and dies with SIGBUS if the file shrinks.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

use super::buffer::Buffer;
use super::meter::Meter;
use crate::error::{Error, ErrorCode};
use crate::lines::{line_at, whole_lines};

/// How far past its range a worker reads at first, and at most, to finish its last line.
const FIRST_OVERSHOOT: usize = 512;
const MOST_OVERSHOOT: usize = 1 << 20;

/// Whole lines in a buffer.
pub struct Lines {
    pub place: Range<usize>,
    /// Where they start in the region.
    pub offset: u64,
    /// The last line was too long to wait for, so there are none.
    pub gave_up: bool,
}

#[derive(Clone)]
pub struct Region {
    file: Arc<File>,
    span: Range<u64>,
    meter: Meter,
}

impl Region {
    pub(super) fn new(file: Arc<File>, span: Range<u64>, meter: Meter) -> Region {
        Region { file, span, meter }
    }

    pub fn len(&self) -> u64 {
        self.span.end - self.span.start
    }

    /// The same region without its first `offset` bytes.
    pub fn after(&self, offset: u64) -> Region {
        Region { span: self.span.end.min(self.span.start.saturating_add(offset))..self.span.end, ..self.clone() }
    }

    pub fn reader(&self) -> RegionReader {
        RegionReader { region: self.clone(), position: 0, metered: true }
    }

    /// A reader for workers, who read out of order and so leave the progress meter to the commit.
    pub fn quiet_reader(&self) -> RegionReader {
        RegionReader { metered: false, ..self.reader() }
    }

    /// Tells the progress meter that reading has come as far as `offset`.
    pub fn mark(&self, offset: u64) {
        self.meter.set(self.span.start + offset);
    }

    /// Reads the lines that start within `range`. Those of neighbouring ranges meet exactly.
    pub fn read_lines(&self, range: Range<u64>, buffer: &mut Buffer) -> Result<Lines, Error> {
        // The byte before the range tells whether a line starts with it.
        let origin = range.start.saturating_sub(1);
        let (inside, available) = ((range.end - origin) as usize, self.len() - origin);
        let mut reader = RegionReader { position: origin, ..self.quiet_reader() };
        buffer.reset(self.span.start + origin, inside);
        let mut overshoot = FIRST_OVERSHOOT;
        let end = loop {
            let wanted = available.min((inside + overshoot) as u64) as usize;
            buffer.read_from(&mut reader, wanted - buffer.len()).map_err(Error::reading)?;
            let last = &buffer[inside - 1..];
            if wanted as u64 == available || !whole_lines(last).is_empty() {
                break Some(inside - 1 + line_at(last, 0).next);
            }
            overshoot *= 4;
            if overshoot > MOST_OVERSHOOT {
                break None;
            }
        };
        let start = if range.start == 0 { 0 } else { line_at(buffer, 0).next };
        Ok(Lines {
            place: start..end.unwrap_or(start),
            offset: origin + start as u64,
            gave_up: end.is_none() && start < inside,
        })
    }

    /// A file that grew while it was read has records that nobody checked.
    pub fn verify_unchanged(&self) -> Result<(), Error> {
        let length = self.file.metadata().map_err(Error::reading)?.len();
        if length == self.span.end { Ok(()) } else { Err(changed()) }
    }

    fn read_at(&self, buffer: &mut [u8], position: u64) -> io::Result<usize> {
        let wanted = self.len().saturating_sub(position).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(&*self.file, &mut buffer[..wanted], self.span.start + position);
        #[cfg(windows)]
        let count =
            std::os::windows::fs::FileExt::seek_read(&*self.file, &mut buffer[..wanted], self.span.start + position);
        match count {
            Ok(0) => Err(io::Error::other(changed())),
            // Not every decoder above would try again.
            Err(error) if error.kind() == io::ErrorKind::Interrupted => self.read_at(buffer, position),
            Err(error) => Err(io::Error::other(Error::reading(error))),
            count => count,
        }
    }
}

fn changed() -> Error {
    Error::new(ErrorCode::Unreadable, "the file changed size while it was being read")
}

/// A cursor of its own. Readers of one `File` would share theirs.
pub struct RegionReader {
    region: Region,
    position: u64,
    metered: bool,
}

impl Read for RegionReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.region.read_at(buffer, self.position)?;
        if count == 0 && !buffer.is_empty() {
            self.region.verify_unchanged().map_err(io::Error::other)?;
        }
        self.position += count as u64;
        if self.metered {
            self.region.mark(self.position);
        }
        Ok(count)
    }
}

impl Seek for RegionReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.region.len().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.filter(|&position| position <= i64::MAX as u64).ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
