//! The kernel for any CPU: a nine-bit mask for each cell, and several units to a machine word.
//!
//! ```text
//! bits      63..48   47..32   31..16   15..0
//! triple  | unused | cell 2 | cell 1 | cell 0 |    Each field has one bit, for its cell's digit.
//! ```

use super::Core;
use crate::grid::{BLANKS, Plain, is_cell};

#[derive(Clone, Copy)]
pub struct Portable;

/// Three masks lie side by side in a word, with room between them for a sum of nine.
const FIELD: u32 = 16;
const MASK: u64 = (1 << FIELD) - 1;
const ALL_DIGITS: u64 = 0x1FF;

/// A digit's bit in each of the three fields. Other bytes have no bit.
static BITS: [[u64; 256]; 3] = {
    let mut bits = [[0; 256]; 3];
    let mut i = 0;
    while i < 27 {
        bits[i / 9][b'1' as usize + i % 9] = 1 << (i as u32 / 9 * FIELD + i as u32 % 9);
        i += 1;
    }
    bits
};

/// A row's three triples, each with a cell in each field.
#[inline(always)]
fn triples(row: &[u8; 9]) -> [u64; 3] {
    let bit = |cell: usize| BITS[cell % 3][usize::from(row[cell])];
    [bit(0) | bit(1) | bit(2), bit(3) | bit(4) | bit(5), bit(6) | bit(7) | bit(8)]
}

impl Core for Portable {
    /// Nine masks add up to nine set bits only if they all differ, so sums will do, and one
    /// multiplication adds up a word's three fields.
    #[inline(always)]
    fn is_solved(self, grid: &Plain) -> bool {
        const EACH_FIELD: u64 = 1 | 1 << FIELD | 1 << (2 * FIELD);
        let (mut columns, mut sums) = ([0; 3], u64::MAX);
        for band in grid.as_chunks::<27>().0 {
            let mut boxes = [0; 3];
            for row in band.as_chunks::<9>().0 {
                let triples = triples(row);
                sums &= (triples[0] + triples[1] + triples[2]).wrapping_mul(EACH_FIELD);
                boxes = [0, 1, 2].map(|stack| boxes[stack] + triples[stack]);
            }
            for (down, in_box) in columns.iter_mut().zip(boxes) {
                sums &= in_box.wrapping_mul(EACH_FIELD);
                *down += in_box;
            }
        }
        (sums >> (2 * FIELD) & ALL_DIGITS == ALL_DIGITS)
            & (columns[0] & columns[1] & columns[2] == ALL_DIGITS * EACH_FIELD)
    }

    #[inline(always)]
    fn keeps_clues(self, puzzle: &Plain, solution: &Plain) -> bool {
        let kept = |(&clue, &digit): (&u8, &u8)| BLANKS.iter().fold(clue == digit, |ok, &blank| ok | (clue == blank));
        puzzle.iter().zip(solution).fold(true, |all, cell| all & kept(cell))
    }

    #[inline(always)]
    fn is_consistent(self, puzzle: &Plain) -> bool {
        let mut repeats = 0;
        // Joins three sets of digits, and notes any digit that two of them have.
        let mut merge = |[a, b, c]: [u64; 3]| {
            repeats |= (a & b) | ((a | b) & c);
            a | b | c
        };
        let fields = |word: u64| [word & MASK, word >> FIELD & MASK, word >> (2 * FIELD)];
        let mut bands = [[0; 3]; 3];
        for (stacks, band) in bands.iter_mut().zip(puzzle.as_chunks::<27>().0) {
            let rows: [[u64; 3]; 3] = std::array::from_fn(|row| triples(&band.as_chunks().0[row]));
            for nth in 0..3 {
                let across = merge(rows[nth]);
                stacks[nth] = merge([rows[0][nth], rows[1][nth], rows[2][nth]]);
                merge(fields(across));
                merge(fields(stacks[nth]));
            }
        }
        for stack in 0..3 {
            merge(bands.map(|stacks| stacks[stack]));
        }
        puzzle.iter().fold(repeats == 0, |all, &byte| all & is_cell(byte))
    }
}
