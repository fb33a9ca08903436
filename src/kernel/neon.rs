//! The NEON kernel.
//!
//! A band fits in two registers, so two-register table lookups line up its nine horizontal and
//! nine vertical triples. Three-register lookups across the bands then line up rows and boxes,
//! and columns need none. Spare lanes repeat the first, so that no result needs a mask.
//!
//! ```text
//! loads of a band   | cells 0 to 15 |   | cells 11 to 26 |
//! across            | row 0: 3 triples | row 1: 3 triples | row 2: 3 triples | 7 spare |
//! down              | a triple for each of the 9 columns                     | 7 spare |
//! ```

#![allow(unsafe_code)]

use std::arch::aarch64::*;

use super::tables::{BLANK_ECHO, DIGIT_BITS, NINE_BIT};
use super::{Core, Gather};
use crate::grid::Plain;

/// Where a band's second load starts, so that it ends with the band.
const SECOND: usize = 27 - 16;

#[derive(Clone, Copy)]
enum Lookup {
    /// The cells of a band's horizontal triples, from its two loads.
    Across,
    /// The cells of a band's vertical triples, from its two loads.
    Down,
    /// The triples of nine units, where each band has its nine triples in a register.
    Units,
}

const fn places(lookup: Lookup) -> [[u8; 16]; 3] {
    let mut places = [[0; 16]; 3];
    let mut i = 0;
    while i < 3 * 16 {
        let (k, lane) = (i / 16, if i % 16 < 9 { i % 16 } else { 0 });
        let (place, from_loads) = match lookup {
            Lookup::Across => (3 * lane + k, true),
            Lookup::Down => (lane + 9 * k, true),
            Lookup::Units => (lane / 3 * 16 + lane % 3 * 3 + k, false),
        };
        places[k][i % 16] = if from_loads && place >= 16 { place - SECOND + 16 } else { place } as u8;
        i += 1;
    }
    places
}

const ACROSS: [[u8; 16]; 3] = places(Lookup::Across);
const DOWN: [[u8; 16]; 3] = places(Lookup::Down);
const UNITS: [[u8; 16]; 3] = places(Lookup::Units);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Neon> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Neon(()))
    }
}

impl Core for Neon {
    #[inline(always)]
    fn shuffle(self, bytes: [u8; 16], lanes: [u8; 16]) -> [u8; 16] {
        let mut shuffled = [0; 16];
        // SAFETY: `self` exists only after `detect` found NEON, and each array is the 16 bytes that are read or written.
        unsafe { vst1q_u8(shuffled.as_mut_ptr(), vqtbl1q_u8(vld1q_u8(bytes.as_ptr()), vld1q_u8(lanes.as_ptr()))) };
        shuffled
    }

    #[inline(always)]
    fn gather(self, gather: &Gather, text: &[u8], cells: &mut [u8]) {
        gather.by_narrow_shuffles(self, text, cells);
    }

    #[inline(always)]
    fn is_solved(self, grid: &Plain) -> bool {
        // SAFETY: `self` exists only after `detect` found NEON.
        unsafe { is_solved(grid) }
    }

    #[inline(always)]
    fn keeps_clues(self, puzzle: &Plain, solution: &Plain) -> bool {
        // SAFETY: `self` exists only after `detect` found NEON.
        unsafe { keeps_clues(puzzle, solution) }
    }

    #[inline(always)]
    fn is_consistent(self, puzzle: &Plain) -> bool {
        // SAFETY: `self` exists only after `detect` found NEON.
        unsafe { is_consistent(puzzle) }
    }
}

#[inline]
#[target_feature(enable = "neon")]
fn is_solved(grid: &Plain) -> bool {
    let cells = sixths(grid);
    let [rows, columns, boxes] = units(&cells, &DIGIT_BITS, |[a, b, c]| veorq_u8(veorq_u8(a, b), c));
    let mut valid = vandq_u8(vandq_u8(rows, columns), boxes);
    for part in cells {
        valid = vandq_u8(valid, is_digit(part));
    }
    vminvq_u8(valid) == u8::MAX
}

#[inline]
#[target_feature(enable = "neon")]
fn keeps_clues(puzzle: &Plain, solution: &Plain) -> bool {
    let mut kept = vdupq_n_u8(u8::MAX);
    for (clues, digits) in sixths(puzzle).into_iter().zip(sixths(solution)) {
        kept = vandq_u8(kept, vorrq_u8(is_blank(clues), vceqq_u8(clues, digits)));
    }
    vminvq_u8(kept) == u8::MAX
}

#[inline]
#[target_feature(enable = "neon")]
fn is_consistent(puzzle: &Plain) -> bool {
    let cells = sixths(puzzle);
    let mut errors = vdupq_n_u8(0);
    for part in cells {
        errors = vornq_u8(errors, vorrq_u8(is_blank(part), is_digit(part)));
    }
    for table in [&DIGIT_BITS, &NINE_BIT] {
        units(&cells, table, |[a, b, c]| {
            let either = vorrq_u8(a, b);
            errors = vorrq_u8(errors, vorrq_u8(vandq_u8(a, b), vandq_u8(either, c)));
            vorrq_u8(either, c)
        });
    }
    vmaxvq_u8(errors) == 0
}

/// Rows, columns and boxes, with `merge` applied to three cells and then to three triples.
#[inline]
#[target_feature(enable = "neon")]
fn units(
    cells: &[uint8x16_t; 6],
    table: &[u8; 16],
    mut merge: impl FnMut([uint8x16_t; 3]) -> uint8x16_t,
) -> [uint8x16_t; 3] {
    let (mut across, mut down) = ([vdupq_n_u8(0); 3], [vdupq_n_u8(0); 3]);
    for band in 0..3 {
        let bits = uint8x16x2_t(look_up(table, cells[2 * band]), look_up(table, cells[2 * band + 1]));
        across[band] = merge(ACROSS.map(|places| vqtbl2q_u8(bits, load(&places))));
        down[band] = merge(DOWN.map(|places| vqtbl2q_u8(bits, load(&places))));
    }
    let gather = |[a, b, c]: [uint8x16_t; 3]| UNITS.map(|places| vqtbl3q_u8(uint8x16x3_t(a, b, c), load(&places)));
    [merge(gather(across)), merge(down), merge(gather(down))]
}

#[inline]
#[target_feature(enable = "neon")]
fn is_digit(cells: uint8x16_t) -> uint8x16_t {
    vcleq_u8(vsubq_u8(cells, vdupq_n_u8(b'1')), vdupq_n_u8(8))
}

#[inline]
#[target_feature(enable = "neon")]
fn is_blank(cells: uint8x16_t) -> uint8x16_t {
    vceqq_u8(look_up(&BLANK_ECHO, cells), cells)
}

#[inline]
#[target_feature(enable = "neon")]
fn look_up(table: &[u8; 16], cells: uint8x16_t) -> uint8x16_t {
    vqtbl1q_u8(load(table), vandq_u8(cells, vdupq_n_u8(15)))
}

/// Two overlapping loads for each band.
#[inline]
#[target_feature(enable = "neon")]
fn sixths(grid: &Plain) -> [uint8x16_t; 6] {
    [0, SECOND, 27, 27 + SECOND, 54, 54 + SECOND].map(|start| load(&grid[start..]))
}

#[inline]
#[target_feature(enable = "neon")]
fn load(bytes: &[u8]) -> uint8x16_t {
    // SAFETY: the slice is cut to the 16 bytes that the load reads, which needs no alignment.
    unsafe { vld1q_u8(bytes[..16].as_ptr()) }
}
