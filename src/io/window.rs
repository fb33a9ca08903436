//! A worker's view of part of a file: mapped where that pays, and read otherwise.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use super::Buffer;
#[cfg(target_os = "linux")]
pub(super) use super::mapping::Mapping;

/// The system calls of a mapping cost more than a copy of less than this.
const WORTH_MAPPING: u64 = 128 << 10;

/// Holds one view at a time. See [`Region::view`](super::Region::view).
#[derive(Default)]
pub struct Window {
    file: Option<Arc<File>>,
    /// The view's offsets in the file.
    span: Range<u64>,
    /// The view is in this if there is one, and else in the buffer.
    mapping: Option<Mapping>,
    buffer: Buffer,
}

impl Window {
    /// The last view again.
    pub fn bytes(&self) -> &[u8] {
        match &self.mapping {
            Some(mapping) => mapping.bytes(&self.span),
            None => &self.buffer[..(self.span.end - self.span.start) as usize],
        }
    }

    /// Moves to `span` of `file`. `reader` gives a reader that starts at an offset in the file.
    pub(super) fn show<R: Read>(
        &mut self,
        file: &Arc<File>,
        span: Range<u64>,
        may_map: bool,
        reader: impl FnOnce(u64) -> R,
    ) -> io::Result<()> {
        let is_same_file = self.file.as_ref().is_some_and(|last| Arc::ptr_eq(last, file));
        let goes_on = is_same_file && self.span.start == span.start && !self.span.is_empty();
        let known = if goes_on { self.span.end.min(span.end) } else { span.start };
        let is_in_buffer = goes_on && self.mapping.is_none();
        // The earlier pages go before the next ones come.
        let kept = self.mapping.take().filter(|mapping| is_same_file && mapping.covers(&span));
        if !is_same_file {
            self.file = Some(Arc::clone(file));
        }
        self.span = span.start..span.start;

        if may_map && !is_in_buffer && span.end - span.start >= WORTH_MAPPING {
            self.mapping = match kept {
                Some(mapping) => mapping.load(&(known..span.end)).then_some(mapping),
                None => Mapping::new(file, &span).filter(|mapping| mapping.load(&span)),
            };
        }
        // If the pages could not be loaded, a read tells why.
        if self.mapping.is_none() {
            let length = (span.end - span.start) as usize;
            if !is_in_buffer {
                self.buffer.reset(span.start, length);
            }
            let present = self.buffer.len();
            self.buffer.read_from(&mut reader(span.start + present as u64), length.saturating_sub(present))?;
        }
        self.span = span;
        Ok(())
    }

    /// For a mapped view, where it ends in the file and whether zeros have taken its place.
    pub(super) fn mapped(&self) -> Option<(u64, bool)> {
        self.mapping.as_ref().map(|mapping| (self.span.end, mapping.has_faulted()))
    }
}

/// Other systems read.
#[cfg(not(target_os = "linux"))]
pub(super) enum Mapping {}

#[cfg(not(target_os = "linux"))]
impl Mapping {
    pub fn is_possible(_: &File) -> bool {
        false
    }

    fn new(_: &File, _: &Range<u64>) -> Option<Mapping> {
        None
    }

    fn covers(&self, _: &Range<u64>) -> bool {
        match *self {}
    }

    fn load(&self, _: &Range<u64>) -> bool {
        match *self {}
    }

    fn bytes(&self, _: &Range<u64>) -> &[u8] {
        match *self {}
    }

    fn has_faulted(&self) -> bool {
        match *self {}
    }
}
