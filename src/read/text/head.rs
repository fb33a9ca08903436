//! Reads as much of a text as detection needs, without using any of it up.

use crate::detect::SAMPLE;
use crate::detect::layout::{Extent, Head};
use crate::error::RECORD_LIMIT;
use crate::io::Stream;
use crate::lines::{count_line_ends, whole_lines};

/// ValueKind the sample of most inputs at the first try.
pub const FIRST_LENGTH: usize = 96 << 10;

/// The first `length` bytes of `stream`.
pub fn of<'a>(stream: &'a mut Stream<'_>, length: usize) -> Head<'a> {
    stream.peek(length + 1);
    let buffered = stream.buffered();
    if buffered.len() > length {
        let can_grow = length <= RECORD_LIMIT;
        return Head { text: &buffered[..length], extent: if can_grow { Extent::Partial } else { Extent::Cut } };
    }
    match stream.end() {
        Some(Ok(())) => Head { text: buffered, extent: Extent::Whole },
        Some(Err(_)) => Head { text: buffered, extent: Extent::Cut },
        None => Head { text: whole_lines(buffered), extent: Extent::Stalled },
    }
}

/// A length to try after `head`: enough for the sample, if the records are lines like these.
pub fn next_length(head: Head<'_>) -> usize {
    let length = head.text.len();
    let line_length = length / (count_line_ends(head.text) as usize).max(1);
    let for_sample = line_length * (SAMPLE + SAMPLE / 8);
    let guess = if for_sample > length && for_sample < RECORD_LIMIT { for_sample.max(2 * length) } else { 8 * length };
    guess.min(RECORD_LIMIT + FIRST_LENGTH)
}
