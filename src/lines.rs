//! Physical lines. LF, CRLF and CR each end one, in any mix.

use memchr::{memchr2, memrchr2};

use crate::bytes::{Lanes, any_of, bits, has_any};

pub(crate) const BOM: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// Where the line starts.
    pub start: usize,
    /// The line without its end.
    pub text: &'a [u8],
    /// Where the next line starts.
    pub next: usize,
}

/// The line of `bytes` that starts at `start`.
#[inline]
pub(crate) fn line_at(bytes: &[u8], start: usize) -> Line<'_> {
    // A short line, such as one row of a grid, is found in less time than a call to `memchr` takes.
    let early_ends = bytes[start..].first_chunk::<32>().map_or(0, |first| {
        let halves = first.as_chunks().0;
        bits(&halves[0], is_line_end) | bits(&halves[1], is_line_end) << 16
    });
    let end = if early_ends == 0 {
        memchr2(b'\n', b'\r', &bytes[start..]).map_or(bytes.len(), |length| start + length)
    } else {
        start + early_ends.trailing_zeros() as usize
    };
    Line { start, text: &bytes[start..end], next: end + line_end_length(&bytes[end..]) }
}

#[inline(always)]
fn is_line_end(lanes: Lanes) -> Lanes {
    any_of(lanes, *b"\n\r")
}

pub(crate) fn lines(bytes: &[u8]) -> impl Iterator<Item = Line<'_>> + Clone {
    let line_from = |start: usize| (start < bytes.len()).then(|| line_at(bytes, start));
    std::iter::successors(line_from(0), move |line| line_from(line.next))
}

/// The length of the line end that starts `bytes`, or 0.
#[inline(always)]
pub(crate) fn line_end_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

/// The lines of `bytes` that are known to be whole. A CR at the very end may be half a CRLF.
pub(crate) fn whole_lines(bytes: &[u8]) -> &[u8] {
    let certain = bytes.strip_suffix(b"\r").unwrap_or(bytes);
    &bytes[..last_line_start(certain)]
}

/// The place after the last line end of `bytes`, or 0.
#[inline]
pub(crate) fn last_line_start(bytes: &[u8]) -> usize {
    memrchr2(b'\n', b'\r', bytes).map_or(0, |end| end + 1)
}

#[inline]
pub(crate) fn count_line_ends(bytes: &[u8]) -> u64 {
    // Most short texts are one field, with no line end. That is quicker to see than to count.
    if bytes.len() < 512 && !has_any(bytes, is_line_end) {
        return 0;
    }
    let lone_returns = memchr::memchr_iter(b'\r', bytes).filter(|&at| line_end_length(&bytes[at..]) == 1);
    (memchr::memchr_iter(b'\n', bytes).count() + lone_returns.count()) as u64
}

/// `line` without the byte order marks that `cat` leaves at the start of a joined file.
pub(crate) fn strip_boms(mut line: &[u8]) -> &[u8] {
    while let Some(rest) = line.strip_prefix(BOM) {
        line = rest;
    }
    line
}

/// Whether `line` starts with a `#` or `//` that stands alone. `#17` and `#N/A` may be data instead.
#[inline]
pub(crate) fn has_lone_comment_mark(line: &[u8]) -> bool {
    matches!(line, [b'#', rest @ ..] | [b'/', b'/', rest @ ..] if rest.first().is_none_or(u8::is_ascii_whitespace))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_counts_once() {
        let text = b"a\r\nb\rc\n\n\rd";
        let found: Vec<&[u8]> = lines(text).map(|line| line.text).collect();
        assert_eq!(found, [&b"a"[..], b"b", b"c", b"", b"", b"d"]);
        assert_eq!(count_line_ends(text), 5);
    }

    #[test]
    fn a_crlf_is_never_cut_in_two() {
        assert_eq!(whole_lines(b"a\r\nb\r"), b"a\r\n");
        assert_eq!(whole_lines(b"a\rb"), b"a\r");
    }
}
