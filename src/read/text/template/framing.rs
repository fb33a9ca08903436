//! How the records of a template lie among the lines of their text.

use std::ops::Range;

use crate::records::Batch;

#[derive(Clone, Copy)]
pub struct Framing {
    /// The line ends in the text that leads up to a record, and how many of those end a line that no record has.
    pub lines_before: u64,
    pub skipped: u64,
    /// The line ends in the record and after it.
    pub lines: u64,
    pub follower: Follower,
}

/// What must come after a record, for the general reader to end it in the same place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Follower {
    Anything,
    /// The comma before the next item of a JSON list.
    Comma,
    /// Another record of the same shape. One more row would make a drawn grid too long.
    SameShape,
}

impl Framing {
    pub const ONE_LINE: Framing = Framing { lines_before: 0, skipped: 0, lines: 1, follower: Follower::Anything };

    /// How many bytes at the end of a template belong to the next record.
    #[inline(always)]
    pub fn overlap(self) -> usize {
        usize::from(self.follower == Follower::Comma)
    }

    /// Counts `records` that lie in `span`, with all that leads up to them.
    #[inline(always)]
    pub fn count(self, records: u64, span: Range<usize>, batch: &mut Batch) {
        batch.counts.skipped += records * self.skipped;
        batch.count(records, records * (self.lines_before + self.lines), span);
    }
}
