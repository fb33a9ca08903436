//! A worker's view of part of a file: mapped where that is faster, and read otherwise.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use super::Buffer;
#[cfg(target_os = "linux")]
pub(super) use super::mapping::Mapping;

/// A smaller view is copied, which costs less than the system calls of a mapping.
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
    /// The bytes of the current view.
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
        // A view with the same start as the last one needs only the bytes that it adds.
        let has_same_start = is_same_file && self.span.start == span.start && !self.span.is_empty();
        let loaded_to = if has_same_start { self.span.end.min(span.end) } else { span.start };
        let is_in_buffer = has_same_start && self.mapping.is_none();
        // A mapping that is of no more use is dropped before the next is made, to bound memory.
        let kept = self.mapping.take().filter(|mapping| is_same_file && mapping.covers(&span));
        if !is_same_file {
            self.file = Some(Arc::clone(file));
        }
        self.span = span.start..span.start;

        if may_map && !is_in_buffer && span.end - span.start >= WORTH_MAPPING {
            self.mapping = match kept {
                Some(mapping) => mapping.load(&(loaded_to..span.end)).then_some(mapping),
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

    /// Where the view ends in the file, if it is mapped.
    pub(super) fn mapped_end(&self) -> Option<u64> {
        self.mapping.is_some().then_some(self.span.end)
    }

    /// Whether zeros have taken the place of a mapped view.
    pub(super) fn has_faulted(&self) -> bool {
        self.mapping.as_ref().is_some_and(Mapping::has_faulted)
    }
}

/// Other systems never map, so there this type has no values.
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
