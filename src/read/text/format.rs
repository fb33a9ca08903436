//! What a text format must provide.

use super::template::Template;
use crate::lines::line_at;
use crate::records::Batch;

/// A reader of one input's records. Chunks are independent, so each worker has a copy.
pub trait TextFormat: Send + Sync {
    fn fork(&self) -> Box<dyn TextFormat>;

    /// Where a chunk probably starts in `text`, which begins anywhere and may go on. The start is
    /// at least one byte in. A wrong guess costs time, but is always found out.
    fn guess_start(&mut self, text: &[u8]) -> Option<usize>;

    /// How many bytes at the start of `text` are whole records, given that more text follows.
    fn cut(&mut self, text: &[u8]) -> usize;

    /// Adds the records in `chunk` to `batch`, and returns how many bytes they took. It stops
    /// early if the batch is full, or at a record that a guessed end has cut.
    fn decode(&mut self, chunk: &[u8], end: ChunkEnd, batch: &mut Batch) -> usize;

    /// The shape of most of its records, if they have one.
    fn template(&self) -> Option<&Template> {
        None
    }
}

/// Why a chunk ends where it does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChunkEnd {
    /// The input ends there.
    Last,
    /// [`TextFormat::cut`] found the end of a record.
    Cut,
    /// [`TextFormat::guess_start`] thinks that a record ends there.
    Guessed,
}

/// The start of the first line after the first byte of `text`, if it is certain.
pub fn next_line_start(text: &[u8]) -> Option<usize> {
    Some(line_at(text, 0).next).filter(|&start| start < text.len())
}
