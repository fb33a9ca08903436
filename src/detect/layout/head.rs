//! The start of a text.

use crate::detect::{Refusal, SAMPLE};
use crate::lines::{count_line_ends, whole_lines};

/// The start of an input, from which its layout is detected.
#[derive(Clone, Copy)]
pub struct Head<'a> {
    pub text: &'a [u8],
    pub extent: Extent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// More can be read.
    Partial,
    /// More may come, but the run should not wait for it if this is enough.
    Stalled,
    /// There is more, but it is past the limit or cannot be read.
    Cut,
    Whole,
}

impl<'a> Head<'a> {
    /// The head without a last line that may be unfinished.
    pub fn whole_lines(self) -> &'a [u8] {
        if self.extent == Extent::Whole { self.text } else { whole_lines(self.text) }
    }

    /// The number of the line that has the byte at `offset`.
    pub fn line_of(self, offset: usize) -> u64 {
        count_line_ends(&self.text[..offset]) + 1
    }

    /// Numbers lines for offsets that only grow, in one pass.
    pub fn line_counter(self) -> impl FnMut(usize) -> u64 + use<'a> {
        let (mut counted, mut line) = (0, 1);
        move |offset| {
            line += count_line_ends(&self.text[std::mem::replace(&mut counted, offset)..offset]);
            line
        }
    }

    /// Asks for a longer head if there is one and this held too few records.
    pub fn require_sample(self, records: usize) -> Result<(), Refusal> {
        if self.extent == Extent::Partial && records < SAMPLE { Err(Refusal::NeedMore) } else { Ok(()) }
    }
}
