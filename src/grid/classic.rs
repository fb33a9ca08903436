//! The 9x9 grid in fixed arrays, for the kernels, the solver and the canonical form.

use std::fmt;

use crate::bytes::{any_of, between, has_any};

pub(crate) const CELLS: usize = 81;

/// A 9x9 grid as it stands in a plain file: one byte a cell, row by row.
pub(crate) type Plain = [u8; CELLS];

/// The spellings of an empty cell that every column may use.
pub(crate) const BLANKS: [u8; 4] = *b"0._-";

#[inline(always)]
pub(crate) const fn is_cell(byte: u8) -> bool {
    // No short circuits, so that loops over a grid vectorise.
    (byte.wrapping_sub(b'0') < 10) | (byte == b'.') | (byte == b'_') | (byte == b'-')
}

/// Whether each byte is a digit or a blank.
#[inline]
pub(crate) fn is_plain(text: &Plain) -> bool {
    !has_any(text, |lanes| !(between(lanes, b'0', b'9') | any_of(lanes, *b"._-")))
}

/// The value of a byte that [`is_cell`]: its digit, or 0 for a blank.
#[inline(always)]
pub(crate) const fn cell_value(byte: u8) -> u8 {
    // The blanks `.` and `-` come before the digits, and so does `_` without its highest bit.
    (byte & 0x3F).saturating_sub(b'0')
}

/// Gathers the lowest bit of each of eight bytes.
#[inline(always)]
pub(crate) fn low_bits(bytes: u64) -> u8 {
    ((bytes & (u64::MAX / 0xFF)).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// 81 cells, each a digit or 0 for a blank. It need not obey the rules.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ClassicGrid(pub [u8; CELLS]);

impl ClassicGrid {
    pub const EMPTY: ClassicGrid = ClassicGrid([0; CELLS]);

    /// Reads exactly 81 digits and blanks.
    #[inline]
    pub fn from_plain(text: &[u8]) -> Option<ClassicGrid> {
        let plain: &Plain = text.try_into().ok()?;
        let well_formed = is_plain(plain);
        let mut grid = ClassicGrid::EMPTY;
        for (digit, &byte) in grid.0.iter_mut().zip(plain) {
            *digit = cell_value(byte);
        }
        well_formed.then_some(grid)
    }

    /// The plain spelling, with `0` for blanks.
    pub fn to_plain(self) -> Plain {
        self.0.map(|digit| b'0' + digit)
    }
}

impl fmt::Display for ClassicGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.to_plain()))
    }
}

impl fmt::Debug for ClassicGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
