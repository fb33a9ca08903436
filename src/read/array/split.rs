//! Collects the rows that go to one output, and has them copied in parts that the input decides.
//! The output is then the same however the work was divided.

use std::any::Any;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::records::Splitter;

/// Writes one output in a store's format.
pub trait Copier: Send {
    type File: Any + Send + Sync;

    /// The end of the part that has `row`, such as a row group.
    fn end_of_part(file: &Self::File, row: usize) -> usize;

    /// `spans` are in order, and all in one part.
    fn copy(&mut self, file: &Self::File, spans: &[Range<usize>]) -> io::Result<()>;

    fn finish(self) -> io::Result<()>;
}

/// The store's `original` must be an `Arc` of the copier's file.
pub fn splitter<'o>(copier: impl Copier + 'o) -> Box<dyn Splitter + 'o> {
    Box::new(Parts { copier, part: None, spans: Vec::new() })
}

struct Parts<C: Copier> {
    copier: C,
    /// The file that `spans` are of, and the end of their part.
    part: Option<(Arc<C::File>, usize)>,
    spans: Vec<Range<usize>>,
}

impl<C: Copier> Parts<C> {
    fn flush(&mut self) -> io::Result<()> {
        self.part.take().map_or(Ok(()), |(file, _)| self.copier.copy(&file, &std::mem::take(&mut self.spans)))
    }
}

impl<C: Copier> Splitter for Parts<C> {
    fn write(&mut self, original: &(dyn Any + Send + Sync), spans: &[Range<usize>]) -> io::Result<()> {
        let file: &Arc<C::File> = original.downcast_ref().ok_or(io::ErrorKind::InvalidInput)?;
        for mut span in spans.iter().cloned() {
            while !span.is_empty() {
                if !self.part.as_ref().is_some_and(|(known, end)| Arc::ptr_eq(known, file) && span.start < *end) {
                    self.flush()?;
                }
                let (_, end) = self.part.get_or_insert_with(|| (Arc::clone(file), C::end_of_part(file, span.start)));
                let end = span.end.min(*end);
                match self.spans.last_mut() {
                    Some(last) if last.end == span.start => last.end = end,
                    _ => self.spans.push(span.start..end),
                }
                span.start = end;
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.flush()?;
        self.copier.finish()
    }
}
