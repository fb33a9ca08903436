//! A read buffer that is zeroed once, not before every read.

use std::io::{self, Read};
use std::ops::Deref;

#[derive(Default)]
pub struct Buffer {
    storage: Vec<u8>,
    filled: usize,
}

impl Buffer {
    pub fn truncate(&mut self, length: usize) {
        self.filled = self.filled.min(length);
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        self.spare(bytes.len()).copy_from_slice(bytes);
        self.filled += bytes.len();
    }

    /// Puts `bytes` in place of the first `length` bytes.
    pub(super) fn replace_front(&mut self, length: usize, bytes: &[u8]) {
        let kept = self.filled - length;
        self.spare(bytes.len().saturating_sub(length));
        self.storage.copy_within(length..self.filled, bytes.len());
        self.storage[..bytes.len()].copy_from_slice(bytes);
        self.filled = bytes.len() + kept;
    }

    /// Appends `length` bytes, or returns `false` if the reader ends first. What was read before
    /// an end or an error is kept.
    pub(super) fn read_from(&mut self, reader: &mut dyn Read, length: usize) -> io::Result<bool> {
        let target = self.filled + length;
        self.spare(length);
        while self.filled < target {
            match reader.read(&mut self.storage[self.filled..target]) {
                Ok(0) => return Ok(false),
                Ok(count) => self.filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }

    fn spare(&mut self, length: usize) -> &mut [u8] {
        let end = self.filled + length;
        if self.storage.len() < end {
            self.storage.resize(end, 0);
        }
        &mut self.storage[self.filled..end]
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.storage[..self.filled]
    }
}
