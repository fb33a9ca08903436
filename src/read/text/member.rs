//! Proves that a member of a folder or archive, which cannot be read as a dataset, can be skipped.

use crate::detect::members::GridSigns;
use crate::detect::{Refusal, Request};
use crate::error::{Error, ErrorCode};
use crate::io::{Buffer, Ending, Stream};
use crate::lines::{lines, whole_lines};

const CHUNK: usize = 256 << 10;

/// [`Refusal::NoGrids`] if the member has nothing like a grid, and else `refusal`.
pub fn excuse(stream: Stream<'_>, refusal: Refusal, request: Request<'_>) -> Refusal {
    match refusal {
        // Whether these are shards that failed depends on the other members.
        Refusal::Empty | Refusal::NoRecords => refusal,
        Refusal::Failed(Error { code: ErrorCode::Corrupt, .. }) => refusal,
        _ => refuse_if_it_has_grids(stream, refusal.into_error(request)),
    }
}

/// Detection saw only the member's start, and to skip the rest unseen would prove nothing. `error` is why it cannot
/// be read.
pub fn refuse_if_it_has_grids(mut stream: Stream<'_>, error: Error) -> Refusal {
    let (mut chunk, mut signs) = (Buffer::default(), GridSigns::default());
    // A sound or a minified script may have no line end. Half a grid is still seen, so it can be cut anywhere.
    let mut cut = |text: &[u8]| match whole_lines(text).len() {
        0 if text.len() >= CHUNK => CHUNK,
        whole => whole,
    };
    loop {
        let ending = stream.next_chunk(&mut chunk, CHUNK, &mut cut);
        if lines(&chunk).any(|line| signs.are_in(line.text)) {
            return error.into();
        }
        match ending {
            Ending::More => {}
            Ending::Last => return Refusal::NoGrids,
            Ending::Overflow => return Error::record_too_long().into(),
            Ending::Broken(cause) => return cause.into(),
        }
    }
}
