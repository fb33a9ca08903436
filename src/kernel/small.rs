//! The check for grids smaller than 9x9, as text with one byte for each cell.
//!
//! A 4x4 grid fills one vector, with a bit for each digit. Every unit is two pairs of cells, so two rounds of
//! swapping and OR leave each unit's digits in all four of its lanes.
//!
//! ```text
//! lanes      0 1 2 3    swap neighbours   1 0 3 2    swap halves   2 3 0 1    a row
//!            4 5 6 7    across            5 4 7 6    across        6 7 4 5
//!            8 9 A B                      9 8 B A                  A B 8 9
//!            C D E F                      D C F E                  E F C D
//! ```
//!
//! A column takes the same two swaps downwards, and a box one swap of neighbours each way.

use super::{Core, Kernel, any_size};
use crate::bytes::{Lanes, any_of, between};
use crate::grid::{BLANKS, BoxShape};

/// The most cells of such a grid.
const MOST_CELLS: usize = 64;

/// The lane whose number differs from each lane's in these bits.
const fn swapping(bits: u8) -> [u8; 16] {
    let (mut lanes, mut lane) = ([0; 16], 0);
    while lane < 16 {
        lanes[lane as usize] = lane ^ bits;
        lane += 1;
    }
    lanes
}

const NEIGHBOURS_ACROSS: [u8; 16] = swapping(1);
const HALVES_ACROSS: [u8; 16] = swapping(2);
const NEIGHBOURS_DOWN: [u8; 16] = swapping(4);
const HALVES_DOWN: [u8; 16] = swapping(8);

/// For the low four bits of `1` to `4`.
const DIGIT_BITS: [u8; 16] = [0, 1, 2, 4, 8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
const ALL_DIGITS: u8 = 0b1111;

/// Whether a record of this shape passes every check that applies to it. Any byte that is no cell fails it.
#[inline(always)]
pub(crate) fn passes_small<C: Core>(
    core: C,
    kernel: Kernel,
    shape: BoxShape,
    puzzle: Option<&[u8]>,
    solution: Option<&[u8]>,
) -> bool {
    match solution.and_then(|cells| <&[u8; 16]>::try_from(cells).ok()) {
        Some(solution) => solves_4x4(core, puzzle.and_then(<[u8]>::first_chunk), solution),
        None => passes_as_numbers(kernel, shape, puzzle, solution),
    }
}

#[inline(always)]
fn solves_4x4<C: Core>(core: C, puzzle: Option<&[u8; 16]>, solution: &[u8; 16]) -> bool {
    let digits = Lanes::from_array(*solution);
    let bits = core.shuffle(DIGIT_BITS, (digits & Lanes::splat(15)).to_array());
    let across = with_swapped(core, bits, NEIGHBOURS_ACROSS);
    let down = with_swapped(core, bits, NEIGHBOURS_DOWN);
    let rows = Lanes::from_array(with_swapped(core, across, HALVES_ACROSS));
    let columns = Lanes::from_array(with_swapped(core, down, HALVES_DOWN));
    let boxes = Lanes::from_array(with_swapped(core, across, NEIGHBOURS_DOWN));
    let mut sound = between(digits, b'1', b'4') & (rows & columns & boxes).simd_eq(Lanes::splat(ALL_DIGITS));
    if let Some(puzzle) = puzzle {
        let clues = Lanes::from_array(*puzzle);
        sound &= clues.simd_eq(digits) | any_of(clues, BLANKS);
    }
    sound.to_bitmask() == 0xFFFF
}

#[inline(always)]
fn with_swapped<C: Core>(core: C, bits: [u8; 16], swap: [u8; 16]) -> [u8; 16] {
    (Lanes::from_array(bits) | Lanes::from_array(core.shuffle(bits, swap))).to_array()
}

fn passes_as_numbers(kernel: Kernel, shape: BoxShape, puzzle: Option<&[u8]>, solution: Option<&[u8]>) -> bool {
    let mut are_cells = true;
    let mut numbers_of = |text: &[u8]| {
        let mut numbers = [0; MOST_CELLS];
        for (number, byte) in numbers.iter_mut().zip(text) {
            *number = if BLANKS.contains(byte) { 0 } else { byte.wrapping_sub(b'0') };
            are_cells &= usize::from(*number) <= shape.side();
        }
        numbers
    };
    let (puzzle, solution) = (puzzle.map(&mut numbers_of), solution.map(&mut numbers_of));
    let [puzzle, solution] = [&puzzle, &solution].map(|numbers| numbers.as_ref().map(|it| &it[..shape.cells()]));
    are_cells && !any_size::broken_rules(kernel, shape, puzzle, solution).any()
}
