//! A read buffer that is zeroed once, not before every read.

use std::io::{self, Read};
use std::ops::Deref;

const PAGE: usize = 4096;

#[derive(Default)]
pub struct Buffer {
    storage: Vec<u8>,
    /// The content is `storage[start..end]`.
    start: usize,
    end: usize,
}

impl Buffer {
    /// Empties the buffer for about `length` bytes that start at `offset` in a file or pipe.
    ///
    /// The system copies them out of its pages. On AMD processors that copy is up to six times
    /// slower if it lands 1 to 31 bytes further into a page than it came from, which is where the
    /// allocator tends to put a large buffer. So the content is placed half a page away.
    pub(super) fn reset(&mut self, offset: u64, length: usize) {
        self.storage.reserve((length + 2 * PAGE).saturating_sub(self.storage.len()));
        self.start = (offset as usize).wrapping_add(PAGE / 2).wrapping_sub(self.storage.as_ptr().addr()) % PAGE;
        self.end = self.start;
        self.spare(0);
    }

    pub(super) fn truncate(&mut self, length: usize) {
        self.end = self.end.min(self.start + length);
    }

    pub(super) fn extend(&mut self, bytes: &[u8]) {
        self.spare(bytes.len()).copy_from_slice(bytes);
        self.end += bytes.len();
    }

    /// Puts `bytes` in place of the first `length` bytes.
    pub(super) fn replace_front(&mut self, length: usize, bytes: &[u8]) {
        let kept = self.start + length..self.end;
        self.spare(bytes.len().saturating_sub(length));
        self.storage.copy_within(kept.clone(), self.start + bytes.len());
        self.storage[self.start..][..bytes.len()].copy_from_slice(bytes);
        self.end = self.start + bytes.len() + kept.len();
    }

    /// Appends `length` bytes, or returns `false` if the reader ends first. What was read before
    /// an end or an error is kept.
    pub(super) fn read_from(&mut self, reader: &mut dyn Read, length: usize) -> io::Result<bool> {
        let target = self.end + length;
        self.spare(length);
        while self.end < target {
            match reader.read(&mut self.storage[self.end..target]) {
                Ok(0) => return Ok(false),
                Ok(count) => self.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }

    /// The `length` bytes after the content. The storage grows if it lacks them.
    fn spare(&mut self, length: usize) -> &mut [u8] {
        let end = self.end + length;
        if self.storage.len() < end {
            self.storage.resize(end, 0);
        }
        &mut self.storage[self.end..end]
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.storage[self.start..self.end]
    }
}
