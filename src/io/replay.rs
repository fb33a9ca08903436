//! Lets a pipe be previewed, and then read again from its start.

use std::io::{self, Read, Seek, Write};

use tempfile::SpooledTempFile;

use super::Meter;
use super::stall::is_stall;

/// The copy of a pipe's start is kept in memory up to this size, and in a temporary file beyond it.
const COPY_IN_MEMORY: usize = 1 << 20;

/// A reader that cannot seek.
pub struct Pipe<'a> {
    reader: Box<dyn Read + Send + 'a>,
    /// All that has been read, if it is to be read again.
    copy: Option<SpooledTempFile>,
    /// Why the last read failed. Bytes may have been lost, so a replay must not carry on past that.
    failure: Option<io::ErrorKind>,
}

impl<'a> Pipe<'a> {
    pub fn new(reader: Box<dyn Read + Send + 'a>, is_replayable: bool) -> Pipe<'a> {
        Pipe { reader, copy: is_replayable.then(|| SpooledTempFile::new(COPY_IN_MEMORY)), failure: None }
    }

    /// Reads the pipe, and tells `meter` how far it has come.
    pub fn reader(&mut self, meter: Meter) -> impl Read + Send {
        Metered { pipe: self, position: 0, meter }
    }

    /// A reader of the copy, if there is one, and then of the rest of the pipe.
    pub fn replay(self) -> io::Result<Box<dyn Read + Send + 'a>> {
        if let Some(kind) = self.failure {
            return Err(kind.into());
        }
        let Some(mut copy) = self.copy else { return Ok(self.reader) };
        copy.rewind()?;
        Ok(Box::new(copy.chain(self.reader)))
    }

    fn read_and_copy(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        if let Some(copy) = &mut self.copy {
            copy.write_all(&buffer[..count])?;
        }
        Ok(count)
    }
}

struct Metered<'p, 'a> {
    pipe: &'p mut Pipe<'a>,
    position: u64,
    meter: Meter,
}

impl Read for Metered<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let outcome = self.pipe.read_and_copy(buffer);
        self.pipe.failure = match &outcome {
            Err(error) if error.kind() != io::ErrorKind::Interrupted && !is_stall(error) => Some(error.kind()),
            _ => None,
        };
        let count = outcome?;
        self.position += count as u64;
        self.meter.set(self.position);
        Ok(count)
    }
}
