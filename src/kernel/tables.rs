//! Lookup tables for byte shuffles, indexed by the low four bits of a cell.

use crate::grid::BLANKS;

/// One bit each for `1` to `8`, and none for `9`.
pub const DIGIT_BITS: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];

/// The bit that [`DIGIT_BITS`] has no room for. In a grid with blanks, a 9 cannot be inferred.
pub const NINE_BIT: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0];

/// Maps a blank to itself and any other byte to a different one. The four blanks happen to
/// differ in their low bits.
pub const BLANK_ECHO: [u8; 16] = {
    let mut table = [0; 16];
    let mut i = 0;
    while i < BLANKS.len() {
        table[(BLANKS[i] & 15) as usize] = BLANKS[i];
        i += 1;
    }
    table
};
