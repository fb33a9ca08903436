//! The kernel for any CPU: a nine-bit mask for each cell, and several units to a machine word.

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

/// The masks of all 27 units, three to a word, with each unit's cells merged by `merge`.
#[inline(always)]
fn units(grid: &Plain, merge: impl Fn(u64, u64) -> u64 + Copy) -> [u64; 9] {
    let three = |[a, b, c]: [u64; 3]| merge(merge(a, b), c);
    let fold = |word: u64| three([word, word >> FIELD, word >> (2 * FIELD)]) & MASK;
    let mut units = [0; 9];
    for band in 0..3 {
        let mut stacks = [0; 3];
        for row in 0..3 {
            let mut across = 0;
            for (stack, down) in stacks.iter_mut().enumerate() {
                let at = 27 * band + 9 * row + 3 * stack;
                let bit = |i: usize| BITS[i][usize::from(grid[at + i])];
                let triple = bit(0) | bit(1) | bit(2);
                across = merge(across, triple);
                *down = merge(*down, triple);
            }
            units[band] |= fold(across) << (FIELD * row as u32);
        }
        for (stack, down) in stacks.into_iter().enumerate() {
            units[3 + stack] = merge(units[3 + stack], down);
            units[6 + band] |= fold(down) << (FIELD * stack as u32);
        }
    }
    units
}

impl Core for Portable {
    const NAME: &'static str = "portable";

    #[inline(always)]
    fn is_solved(self, grid: &Plain) -> bool {
        let common = units(grid, |a, b| a | b).into_iter().fold(u64::MAX, |common, word| common & word);
        common == ALL_DIGITS | ALL_DIGITS << FIELD | ALL_DIGITS << (2 * FIELD)
    }

    #[inline(always)]
    fn keeps_clues(self, puzzle: &Plain, solution: &Plain) -> bool {
        let kept = |(&clue, &digit): (&u8, &u8)| BLANKS.iter().fold(clue == digit, |ok, &blank| ok | (clue == blank));
        puzzle.iter().zip(solution).fold(true, |all, cell| all & kept(cell))
    }

    #[inline(always)]
    fn is_consistent(self, puzzle: &Plain) -> bool {
        // A sum equals an OR only when no bit occurs twice.
        let no_repeats = units(puzzle, |a, b| a | b) == units(puzzle, |a, b| a + b);
        puzzle.iter().fold(no_repeats, |all, &byte| all & is_cell(byte))
    }
}
