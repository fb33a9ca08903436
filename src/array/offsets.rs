//! Where the strings or lists of a column lie among its values, as Arrow stores that.

use std::ops::Range;

use super::require;
use crate::error::Error;

/// Where each string or list starts, and where the last one ends.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Offsets<'a> {
    /// The bytes of little-endian 32-bit integers: one more than there are rows.
    I32(&'a [u8]),
    /// The same with 64-bit integers.
    I64(&'a [u8]),
    /// So many rows, which all have one size.
    Fixed {
        /// The number of rows.
        rows: usize,
        /// The bytes of each string, or the items of each list.
        size: usize,
    },
}

impl Offsets<'_> {
    /// An offset that is negative or missing comes out as one that is too large for anything.
    #[inline(always)]
    pub(crate) fn get(self, index: usize) -> usize {
        let offset = match self {
            Offsets::I32(bytes) => bytes.as_chunks().0.get(index).map(|&bytes| i32::from_le_bytes(bytes).into()),
            Offsets::I64(bytes) => bytes.as_chunks().0.get(index).map(|&bytes| i64::from_le_bytes(bytes)),
            Offsets::Fixed { size, .. } => return index.saturating_mul(size),
        };
        offset.and_then(|offset| usize::try_from(offset).ok()).unwrap_or(usize::MAX)
    }

    /// The values that `rows` have together.
    #[inline(always)]
    pub(crate) fn span(self, rows: Range<usize>) -> Range<usize> {
        self.get(rows.start)..self.get(rows.end)
    }

    /// The size that each of `rows` has, if they agree.
    #[inline(always)]
    pub(super) fn common_size(self, rows: Range<usize>) -> Option<usize> {
        let first = self.span(rows.start..rows.start + 1);
        let is_in_step =
            |count: usize| self.get(rows.start + count).wrapping_sub(first.start) == first.len().wrapping_mul(count);
        (2..rows.len() + 1).all(is_in_step).then_some(first.len())
    }

    /// The number of rows, if the offsets never decrease and all lie within `length`.
    pub(crate) fn verify(self, length: usize) -> Result<usize, Error> {
        let (rows, is_sorted) = match self {
            Offsets::I32(bytes) => ((bytes.len() / 4).saturating_sub(1), is_sorted(bytes, i32::from_le_bytes)),
            Offsets::I64(bytes) => ((bytes.len() / 8).saturating_sub(1), is_sorted(bytes, i64::from_le_bytes)),
            Offsets::Fixed { rows, .. } => (rows, true),
        };
        let fits = rows == 0 || (is_sorted && self.get(0) <= length && self.get(rows) <= length);
        require(fits, "a column's offsets decrease, or lead outside its values")?;
        Ok(rows)
    }
}

/// It has no early exit, so that the loop vectorises.
fn is_sorted<const N: usize, T: PartialOrd>(bytes: &[u8], read: impl Fn([u8; N]) -> T) -> bool {
    let (numbers, _) = bytes.as_chunks::<N>();
    let pairs = numbers.iter().zip(numbers.get(1..).unwrap_or_default());
    pairs.fold(true, |is_sorted, (&one, &next)| is_sorted & (read(one) <= read(next)))
}

/// One row of Arrow's string view type. It is four little-endian words:
///
/// ```text
/// short:  length | the string, in up to 12 bytes
/// long:   length | its first 4 bytes | the number of a buffer | the offset in that buffer
/// ```
pub(crate) enum StringView<'a> {
    Short(&'a [u8]),
    Long { buffer: usize, bytes: Range<usize> },
}

impl StringView<'_> {
    pub const SIZE: usize = 16;

    #[inline]
    pub fn parse(view: &[u8; StringView::SIZE]) -> StringView<'_> {
        let word = |index: usize| u32::from_le_bytes(view.as_chunks().0[index]) as usize;
        match word(0) {
            length @ ..=12 => StringView::Short(&view[4..4 + length]),
            length => StringView::Long { buffer: word(2), bytes: word(3)..word(3).saturating_add(length) },
        }
    }

    /// Changes a long view to say that its string starts at `offset` in the first buffer.
    #[cfg(feature = "arrow")]
    pub fn point_at_first_buffer(view: &mut [u8; StringView::SIZE], offset: u32) {
        view[8..12].fill(0);
        view[12..].copy_from_slice(&offset.to_le_bytes());
    }
}
