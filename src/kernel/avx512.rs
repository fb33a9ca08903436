//! The AVX-512 VBMI kernel.
//!
//! Two overlapping loads hold the whole grid. Three permutes of them line up the 27 horizontal
//! and 27 vertical triples, and three permutes of the triples line up the 27 units.
//!
//! ```text
//! loads     | cells 0 to 63 |   | cells 17 to 80 |
//! triples   | 27 horizontal           | 27 vertical             | 10 spare |
//! units     | 9 rows | 9 columns | 9 boxes | 37 spare                      |
//! ```

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::avx2::Avx2;
use super::tables::{BLANK_ECHO, DIGIT_BITS, NINE_BIT};
use super::{Core, Gather, Task};
use crate::grid::{CELLS, Plain};

/// Where the second load starts, so that it ends with the grid.
const SECOND: usize = 81 - 64;

/// For each of a triple's three cells, its place in the two loads. Horizontal triples come first.
/// Spare lanes repeat the first triple, so that no result needs a mask.
const TRIPLES: [[u8; 64]; 3] = {
    let mut places = [[0; 64]; 3];
    let mut i = 0;
    while i < 3 * 64 {
        let (k, lane) = (i / 64, i % 64);
        let cell = match lane {
            0..27 => 3 * lane + k,
            27..54 => (lane - 27) / 9 * 27 + (lane - 27) % 9 + 9 * k,
            _ => k,
        };
        places[k][lane] = if cell < 64 { cell } else { cell - SECOND + 64 } as u8;
        i += 1;
    }
    places
};

/// For each of a unit's three triples, its lane: rows, columns, boxes. Spare lanes repeat row 1.
const UNITS: [[u8; 64]; 3] = {
    let mut places = [[0; 64]; 3];
    let mut i = 0;
    while i < 3 * 64 {
        let (k, lane) = (i / 64, i % 64);
        places[k][lane] = match lane {
            0..9 => 3 * lane + k,
            9..18 => 27 + (lane - 9) + 9 * k,
            18..27 => 27 + 3 * (lane - 18) + k,
            _ => k,
        } as u8;
        i += 1;
    }
    places
};

// Truth tables of three inputs.
const XOR: i32 = 0x96;
const OR: i32 = 0xFE;
const TWO_OR_MORE: i32 = 0xE8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Avx512> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi");
        if present { Avx2::detect().map(Avx512) } else { None }
    }

    pub fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi,bmi1,bmi2,popcnt")]
        fn enabled<T: Task>(core: Avx512, task: T) -> T::Output {
            task.run(core)
        }
        // SAFETY: `self` exists only after `detect` found these features.
        unsafe { enabled(self, task) }
    }
}

impl Core for Avx512 {
    #[inline(always)]
    fn shuffle(self, bytes: [u8; 16], lanes: [u8; 16]) -> [u8; 16] {
        self.0.shuffle(bytes, lanes)
    }

    #[inline(always)]
    fn gather(self, gather: &Gather, text: &[u8], cells: &mut [u8]) {
        for step in &gather.wide {
            // SAFETY: `self` exists only after `detect` found the features.
            step.apply(
                text,
                cells,
                #[inline(always)]
                |bytes, lanes| unsafe { shuffle(&bytes, &lanes) },
            );
        }
    }

    #[inline(always)]
    fn is_solved(self, grid: &Plain) -> bool {
        // SAFETY: `self` exists only after `detect` found the features.
        unsafe { is_solved(grid) }
    }

    #[inline(always)]
    fn keeps_clues(self, puzzle: &Plain, solution: &Plain) -> bool {
        // SAFETY: `self` exists only after `detect` found the features.
        unsafe { keeps_clues(puzzle, solution) }
    }

    #[inline(always)]
    fn is_consistent(self, puzzle: &Plain) -> bool {
        // SAFETY: `self` exists only after `detect` found the features.
        unsafe { is_consistent(puzzle) }
    }

    #[inline(always)]
    fn is_plain(self, grid: &Plain) -> bool {
        // SAFETY: `self` exists only after `detect` found the features.
        unsafe { strays(halves(grid)) == 0 }
    }

    #[inline(always)]
    fn equal_cells(self, one: &Plain, other: &Plain) -> u128 {
        // SAFETY: `self` exists only after `detect` found the features.
        unsafe { equal_cells(one, other) }
    }

    #[inline(always)]
    fn are_numbers_solved(self, numbers: &[u8; CELLS]) -> bool {
        self.0.are_numbers_solved(numbers)
    }

    #[inline(always)]
    fn repeats(self, grid: &Plain) -> Option<u32> {
        // SAFETY: `self` exists only after `detect` found the features.
        unsafe { repeats(grid) }
    }

    #[inline(always)]
    fn pack_words(self, words: &[u8], bytes: &mut [u8]) -> usize {
        self.0.pack_words(words, bytes)
    }
}

#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi")]
fn shuffle(bytes: &[u8; 64], lanes: &[u8; 64]) -> [u8; 64] {
    let mut shuffled = [0; 64];
    // SAFETY: `shuffled` is the 64 bytes that the store writes, which needs no alignment.
    unsafe { _mm512_storeu_si512(shuffled.as_mut_ptr().cast(), _mm512_permutexvar_epi8(load(lanes), load(bytes))) };
    shuffled
}

#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi")]
fn is_solved(grid: &Plain) -> bool {
    let (digits, units) = digits_and_units(grid);
    _mm512_mask_cmpeq_epi8_mask(digits, units, _mm512_set1_epi8(-1)) == u64::MAX
}

#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi")]
fn repeats(grid: &Plain) -> Option<u32> {
    let (digits, units) = digits_and_units(grid);
    let broken = _mm512_cmpneq_epi8_mask(units, _mm512_set1_epi8(-1));
    (digits == u64::MAX).then_some(broken as u32 & ((1 << 27) - 1))
}

/// A mask that is full if all cells are digits, and the XOR of each unit.
#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi")]
fn digits_and_units(grid: &Plain) -> (__mmask64, __m512i) {
    let [low, high] = halves(grid);
    let highest = _mm512_max_epu8(above_one(low), above_one(high));
    let digits = _mm512_cmple_epu8_mask(highest, _mm512_set1_epi8(8));
    let triples = merge::<XOR>(triples(look_up(&DIGIT_BITS, low), look_up(&DIGIT_BITS, high)));
    (digits, merge::<XOR>(units(triples)))
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn keeps_clues(puzzle: &Plain, solution: &Plain) -> bool {
    let ([low, high], [solved_low, solved_high]) = (halves(puzzle), halves(solution));
    let changed_low = _mm512_mask_cmpneq_epi8_mask(not_blank(low), low, solved_low);
    let changed_high = _mm512_mask_cmpneq_epi8_mask(not_blank(high), high, solved_high);
    changed_low | changed_high == 0
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn equal_cells(one: &Plain, other: &Plain) -> u128 {
    let ([low, high], [other_low, other_high]) = (halves(one), halves(other));
    let last_cells = _mm512_cmpeq_epi8_mask(high, other_high) >> (64 - SECOND);
    u128::from(_mm512_cmpeq_epi8_mask(low, other_low)) | u128::from(last_cells) << 64
}

#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi")]
fn is_consistent(puzzle: &Plain) -> bool {
    let [low, high] = halves(puzzle);
    let repeats = |table| {
        let cells = triples(look_up(table, low), look_up(table, high));
        _mm512_or_si512(merge::<TWO_OR_MORE>(cells), merge::<TWO_OR_MORE>(units(merge::<OR>(cells))))
    };
    let repeats = _mm512_or_si512(repeats(&DIGIT_BITS), repeats(&NINE_BIT));
    strays([low, high]) | _mm512_test_epi8_mask(repeats, repeats) == 0
}

/// Not 0 if some byte is neither a digit nor a blank.
#[inline]
#[target_feature(enable = "avx512bw")]
fn strays([low, high]: [__m512i; 2]) -> __mmask64 {
    let stray = |cells| _mm512_mask_cmpgt_epu8_mask(not_blank(cells), above_one(cells), _mm512_set1_epi8(8));
    stray(low) | stray(high)
}

#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi")]
fn triples(low: __m512i, high: __m512i) -> [__m512i; 3] {
    let gather = |places: &[u8; 64]| _mm512_permutex2var_epi8(low, load(places), high);
    [gather(&TRIPLES[0]), gather(&TRIPLES[1]), gather(&TRIPLES[2])]
}

#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi")]
fn units(triples: __m512i) -> [__m512i; 3] {
    let gather = |places: &[u8; 64]| _mm512_permutexvar_epi8(load(places), triples);
    [gather(&UNITS[0]), gather(&UNITS[1]), gather(&UNITS[2])]
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn merge<const LOGIC: i32>([a, b, c]: [__m512i; 3]) -> __m512i {
    _mm512_ternarylogic_epi32::<LOGIC>(a, b, c)
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn above_one(cells: __m512i) -> __m512i {
    _mm512_sub_epi8(cells, _mm512_set1_epi8(b'1' as i8))
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn not_blank(cells: __m512i) -> __mmask64 {
    _mm512_cmpneq_epi8_mask(look_up(&BLANK_ECHO, cells), cells)
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn look_up(table: &[u8; 16], cells: __m512i) -> __m512i {
    // SAFETY: the load reads the table's 16 bytes, and needs no alignment.
    let table = unsafe { _mm_loadu_si128(table.as_ptr().cast()) };
    _mm512_shuffle_epi8(_mm512_broadcast_i32x4(table), cells)
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn halves(grid: &Plain) -> [__m512i; 2] {
    [load(grid), load(&grid[SECOND..])]
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn load(bytes: &[u8]) -> __m512i {
    // SAFETY: the slice is cut to the 64 bytes that the load reads, which needs no alignment.
    unsafe { _mm512_loadu_si512(bytes[..64].as_ptr().cast()) }
}
