//! Gathers the rows of a split, for a format whose input is copied a part at a time, such as a row group.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::records::{InParts, Schema};

/// A writer that can take its rows from files of its own format.
pub(super) trait CopyRows {
    type File: InParts + ?Sized;

    /// Called before the rows of each input.
    fn begin_input(&mut self, _: &Schema) {}

    /// `spans` has at least one range of rows, and all lie in one part of `file`.
    fn copy_rows(&mut self, file: &Self::File, spans: &[Range<usize>]) -> io::Result<()>;

    /// Ends the output, and flushes it.
    fn finish(self) -> io::Result<()>;
}

/// Collects rows until a part of the input is complete, and then copies them. The output is thus
/// the same however the work was divided among threads.
pub(super) struct RowCopier<W: CopyRows> {
    pub writer: W,
    part: Option<Part<W::File>>,
}

/// The rows of one part that wait to be copied.
struct Part<F: ?Sized> {
    file: Arc<F>,
    end: usize,
    spans: Vec<Range<usize>>,
}

impl<W: CopyRows> RowCopier<W> {
    pub fn new(writer: W) -> Box<RowCopier<W>> {
        Box::new(RowCopier { writer, part: None })
    }

    pub fn begin_input(&mut self, schema: &Schema) -> io::Result<()> {
        self.copy_part()?;
        self.writer.begin_input(schema);
        Ok(())
    }

    pub fn add(&mut self, file: &Arc<W::File>, spans: &[Range<usize>]) -> io::Result<()> {
        for span in spans {
            let mut start = span.start;
            while start < span.end {
                let part = self.part_with(file, start)?;
                let end = span.end.min(part.end);
                match part.spans.last_mut() {
                    Some(last) if last.end == start => last.end = end,
                    _ => part.spans.push(start..end),
                }
                start = end;
            }
        }
        Ok(())
    }

    /// The part that has `row`. If that is a new one, the earlier one is copied first.
    fn part_with(&mut self, file: &Arc<W::File>, row: usize) -> io::Result<&mut Part<W::File>> {
        let is_current = self.part.as_ref().is_some_and(|part| Arc::ptr_eq(&part.file, file) && row < part.end);
        if !is_current {
            self.copy_part()?;
        }
        let new_part = || Part { file: Arc::clone(file), end: file.end_of_part(row), spans: Vec::new() };
        Ok(self.part.get_or_insert_with(new_part))
    }

    fn copy_part(&mut self) -> io::Result<()> {
        match self.part.take() {
            Some(part) => self.writer.copy_rows(&part.file, &part.spans),
            None => Ok(()),
        }
    }

    /// Copies the last part, and ends the output.
    pub fn finish(mut self) -> io::Result<()> {
        self.copy_part()?;
        self.writer.finish()
    }
}
