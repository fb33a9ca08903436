//! The AVX2 kernel.
//!
//! AVX2 cannot shuffle bytes across the two 16-byte lanes of a register, so each lane gets one row,
//! in its first nine bytes. The rows of a band stand in the same lane of three registers:
//!
//! ```text
//!         low lane           high lane
//! r03   | row 0 . . . . . . | row 3 . . . . . . |
//! r14   | row 1 . . . . . . | row 4 . . . . . . |    The XOR of these three has the
//! r25   | row 2 . . . . . . | row 5 . . . . . . |    vertical triples of two bands.
//! r67   | row 6 . . . . . . | row 7 . . . . . . |
//! r8    | row 8             |                   |
//! ```
//!
//! A column is then the XOR of one byte of all the lanes, and a box that of three vertical triples.
//!
//! Rows are summed instead, which one instruction does. A sum of 255 (mod 256) needs eight
//! non-zero terms, so such a row has at most one 9. Valid columns hold nine 9s, so each row has
//! exactly one, and eight powers of two reach 255 only if they all differ.
//!
//! If the columns are valid, the last row follows from the other eight, and the last three boxes
//! from the six above them. So those are not checked.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::tables::{BLANK_ECHO, DIGIT_BITS, NINE_BIT};
use super::{Core, Gather, Task, prefetch_ahead};
use crate::grid::{CELLS, Plain};

// A comparison's mask has a bit for each byte. These are the bits that hold a result.
const COLUMNS: u32 = 0x0000_01FF;
const TRIPLES: u32 = 0x0049_0049;
const ROW_SUMS: u32 = 0x0101_0101;
const ROW_STARTS: u32 = 0x0001_0001;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Avx2(()))
    }

    pub fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<T: Task>(core: Avx2, task: T) -> T::Output {
            task.run(core)
        }
        // SAFETY: `self` exists only after `detect` found these features.
        unsafe { enabled(self, task) }
    }
}

impl Core for Avx2 {
    #[inline(always)]
    fn shuffle(self, bytes: [u8; 16], lanes: [u8; 16]) -> [u8; 16] {
        // SAFETY: `self` exists only after `detect` found AVX2, which includes this instruction.
        bytemuck::cast(unsafe { _mm_shuffle_epi8(bytemuck::cast(bytes), bytemuck::cast(lanes)) })
    }

    #[inline(always)]
    fn gather(self, gather: &Gather, text: &[u8], cells: &mut [u8]) {
        gather.by_narrow_shuffles(self, text, cells);
    }

    #[inline(always)]
    fn is_solved(self, grid: &Plain) -> bool {
        // SAFETY: `self` exists only after `detect` found AVX2.
        unsafe { is_solved(grid, b'1') }
    }

    #[inline(always)]
    fn are_numbers_solved(self, numbers: &[u8; CELLS]) -> bool {
        // SAFETY: `self` exists only after `detect` found AVX2.
        unsafe { is_solved(numbers, 1) }
    }

    #[inline(always)]
    fn keeps_clues(self, puzzle: &Plain, solution: &Plain) -> bool {
        // SAFETY: `self` exists only after `detect` found AVX2.
        unsafe { keeps_clues(puzzle, solution) }
    }

    #[inline(always)]
    fn is_consistent(self, puzzle: &Plain) -> bool {
        // SAFETY: `self` exists only after `detect` found AVX2.
        unsafe { is_consistent(puzzle) }
    }

    #[inline(always)]
    fn equal_cells(self, one: &Plain, other: &Plain) -> u128 {
        // SAFETY: `self` exists only after `detect` found AVX2.
        unsafe { equal_cells(one, other) }
    }

    #[inline(always)]
    fn repeats(self, grid: &Plain) -> Option<u32> {
        // SAFETY: `self` exists only after `detect` found AVX2.
        unsafe { repeats(grid) }
    }

    #[inline(always)]
    fn pack_words(self, words: &[u8], bytes: &mut [u8]) -> usize {
        // SAFETY: `self` exists only after `detect` found AVX2.
        unsafe { pack_words(words, bytes) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn equal_cells(one: &Plain, other: &Plain) -> u128 {
    // SAFETY: the slice is cut to the 32 bytes that the load reads, which needs no alignment.
    let cells = |grid: &Plain, at: usize| unsafe { _mm256_loadu_si256(grid[at..][..32].as_ptr().cast()) };
    let equal = |at: usize| {
        u128::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(cells(one, at), cells(other, at))).cast_unsigned()) << at
    };
    equal(0) | equal(32) | equal(CELLS - 32)
}

/// Narrows 32 words at a time. Three rounds of packing leave each lane with two bytes from each of
/// eight vectors, and interleaving the two lanes puts those in order.
#[inline]
#[target_feature(enable = "avx2")]
fn pack_words(words: &[u8], bytes: &mut [u8]) -> usize {
    let (mut bits, mut done) = (_mm256_setzero_si256(), 0);
    for (words, bytes) in words.as_chunks::<256>().0.iter().zip(bytes.as_chunks_mut::<32>().0) {
        (0..4).for_each(|line| prefetch_ahead(words, 64 * line));
        // SAFETY: the slice is cut to the 32 bytes that the load reads, which needs no alignment.
        let at = |nth: usize| unsafe { _mm256_loadu_si256(words[32 * nth..][..32].as_ptr().cast()) };
        let mut pair = |nth: usize| {
            bits = _mm256_or_si256(bits, _mm256_or_si256(at(nth), at(nth + 1)));
            _mm256_packus_epi32(at(nth), at(nth + 1))
        };
        let packed = _mm256_packus_epi16(_mm256_packus_epi32(pair(0), pair(2)), _mm256_packus_epi32(pair(4), pair(6)));
        let (low, high) = (_mm256_castsi256_si128(packed), _mm256_extracti128_si256::<1>(packed));
        let ordered = _mm256_set_m128i(_mm_unpackhi_epi16(low, high), _mm_unpacklo_epi16(low, high));
        // SAFETY: `bytes` is the 32 bytes that the store writes, which needs no alignment.
        unsafe { _mm256_storeu_si256(bytes.as_mut_ptr().cast(), ordered) };
        done += 32;
    }
    if _mm256_testz_si256(bits, _mm256_set1_epi64x(!127)) == 1 { done } else { 0 }
}

/// `one` is the byte for the digit 1. Text and numbers have the same low bits.
#[inline]
#[target_feature(enable = "avx2")]
fn is_solved(grid: &Plain, one: u8) -> bool {
    let digits = all_digits(grid, one);

    let bits = |cells| look_up(&DIGIT_BITS, cells);
    let (r03, r14, r25) = (bits(rows(grid, 0, 3)), bits(rows(grid, 1, 4)), bits(rows(grid, 2, 5)));
    let (r67, r8) = (bits(rows(grid, 6, 7)), bits(_mm256_zextsi128_si256(row(grid, 8))));
    let down = xor([r03, r14, r25]);
    let halves = xor([down, r67, r8]);
    let columns = _mm256_xor_si256(halves, swap_lanes(halves));
    let boxes = xor(neighbours(down));
    let sums = |a, b| {
        let first_eight = _mm256_sad_epu8(_mm256_unpacklo_epi64(a, b), _mm256_setzero_si256());
        _mm256_add_epi8(first_eight, _mm256_unpackhi_epi64(a, b))
    };
    let rows = _mm256_and_si256(sums(r03, r14), sums(r25, r67));
    mask(digits) & (full(columns) | !COLUMNS) & (full(boxes) | !TRIPLES) & (full(rows) | !ROW_SUMS) == u32::MAX
}

/// No unit can be inferred from the others here, so each gets its XOR.
#[inline]
#[target_feature(enable = "avx2")]
fn repeats(grid: &Plain) -> Option<u32> {
    let digits = all_digits(grid, b'1');

    let bits = |cells| look_up(&DIGIT_BITS, cells);
    let (r03, r14, r25) = (bits(rows(grid, 0, 3)), bits(rows(grid, 1, 4)), bits(rows(grid, 2, 5)));
    let (r67, r8) = (bits(rows(grid, 6, 7)), bits(_mm256_zextsi128_si256(row(grid, 8))));
    let (upper, lower) = (xor([r03, r14, r25]), _mm256_xor_si256(r67, r8));
    let lower = _mm256_xor_si256(lower, swap_lanes(lower));
    let columns = full(xor([upper, swap_lanes(upper), lower])) & COLUMNS;
    let across = |a, b| {
        let eight = _mm256_unpacklo_epi64(a, b);
        let four = _mm256_xor_si256(eight, _mm256_srli_epi64::<32>(eight));
        let two = _mm256_xor_si256(four, _mm256_srli_epi64::<16>(four));
        full(xor([two, _mm256_srli_epi64::<8>(two), _mm256_unpackhi_epi64(a, b)]))
    };
    // Each move is the place of a bit in `mask`, and the number of the unit that it stands for.
    let gather =
        |mask: u32, moves: &[(u32, u32)]| moves.iter().fold(0, |all, (from, to)| all | (mask >> from & 1) << to);
    let rows = gather(across(r03, r14), &[(0, 0), (8, 1), (16, 3), (24, 4)])
        | gather(across(r25, r67), &[(0, 2), (8, 6), (16, 5), (24, 7)])
        | gather(across(r8, r8), &[(0, 8)]);
    let boxes = gather(full(xor(neighbours(upper))), &[(0, 0), (3, 1), (6, 2), (16, 3), (19, 4), (22, 5)])
        | gather(full(xor(neighbours(lower))), &[(0, 6), (3, 7), (6, 8)]);
    (mask(digits) == u32::MAX).then_some((rows | columns << 9 | boxes << 18) ^ ((1 << 27) - 1))
}

#[inline]
#[target_feature(enable = "avx2")]
fn keeps_clues(puzzle: &Plain, solution: &Plain) -> bool {
    let mut kept = _mm256_set1_epi8(-1);
    for (clues, digits) in thirds(puzzle).into_iter().zip(thirds(solution)) {
        kept = _mm256_and_si256(kept, _mm256_or_si256(is_blank(clues), _mm256_cmpeq_epi8(clues, digits)));
    }
    mask(kept) == u32::MAX
}

/// With blanks, a valid unit has no fixed XOR or sum. So this looks for a bit that two cells of a unit share.
#[inline]
#[target_feature(enable = "avx2")]
fn is_consistent(puzzle: &Plain) -> bool {
    let mut errors = 0;
    for cells in thirds(puzzle) {
        errors |= !mask(_mm256_or_si256(is_blank(cells), is_digit(above(cells, b'1'))));
    }
    let any = |[a, b, c]: [__m256i; 3]| _mm256_or_si256(_mm256_or_si256(a, b), c);
    let shared = |[a, b, c]: [__m256i; 3]| {
        let twice = _mm256_or_si256(_mm256_and_si256(a, b), _mm256_and_si256(_mm256_or_si256(a, b), c));
        !mask(_mm256_cmpeq_epi8(twice, _mm256_setzero_si256()))
    };
    // The last band has no partner, so its lanes hold the two tables instead of two bands.
    let both_tables = _mm256_set_m128i(load(&NINE_BIT), load(&DIGIT_BITS));
    let upper = [rows(puzzle, 0, 3), rows(puzzle, 1, 4), rows(puzzle, 2, 5)];
    let lower = [rows(puzzle, 6, 6), rows(puzzle, 7, 7), rows(puzzle, 8, 8)];
    let mut band = |table: __m256i, [a, b, c]: [__m256i; 3]| {
        let rows = [_mm256_shuffle_epi8(table, a), _mm256_shuffle_epi8(table, b), _mm256_shuffle_epi8(table, c)];
        for row in rows {
            let triples = any(neighbours(row));
            let across = [triples, _mm256_bsrli_epi128::<3>(triples), _mm256_bsrli_epi128::<6>(triples)];
            errors |= shared(across) & ROW_STARTS;
        }
        let down = any(rows);
        errors |= shared(rows) & (COLUMNS | COLUMNS << 16) | shared(neighbours(down)) & TRIPLES;
        down
    };
    let digits = band(_mm256_broadcastsi128_si256(load(&DIGIT_BITS)), upper);
    let nines = band(_mm256_broadcastsi128_si256(load(&NINE_BIT)), upper);
    let third = band(both_tables, lower);
    let first = _mm256_permute2x128_si256::<0x20>(digits, nines);
    let second = _mm256_permute2x128_si256::<0x31>(digits, nines);
    errors | shared([first, second, third]) & (COLUMNS | COLUMNS << 16) == 0
}

#[inline]
#[target_feature(enable = "avx2")]
fn xor([a, b, c]: [__m256i; 3]) -> __m256i {
    _mm256_xor_si256(_mm256_xor_si256(a, b), c)
}

/// A bit for each byte that has all eight digits.
#[inline]
#[target_feature(enable = "avx2")]
fn full(units: __m256i) -> u32 {
    mask(_mm256_cmpeq_epi8(units, _mm256_set1_epi8(-1)))
}

/// Each byte, and the two that follow it.
#[inline]
#[target_feature(enable = "avx2")]
fn neighbours(cells: __m256i) -> [__m256i; 3] {
    [cells, _mm256_bsrli_epi128::<1>(cells), _mm256_bsrli_epi128::<2>(cells)]
}

#[inline]
#[target_feature(enable = "avx2")]
fn swap_lanes(cells: __m256i) -> __m256i {
    _mm256_permute2x128_si256::<1>(cells, cells)
}

#[inline]
#[target_feature(enable = "avx2")]
fn mask(flags: __m256i) -> u32 {
    _mm256_movemask_epi8(flags) as u32
}

/// Each cell less `one`, which makes the digits 0 to 8.
#[inline]
#[target_feature(enable = "avx2")]
fn above(cells: __m256i, one: u8) -> __m256i {
    _mm256_sub_epi8(cells, _mm256_set1_epi8(one as i8))
}

/// All bytes are flagged if every cell is a digit.
#[inline]
#[target_feature(enable = "avx2")]
fn all_digits(grid: &Plain, one: u8) -> __m256i {
    let [a, b, c] = thirds(grid);
    is_digit(_mm256_max_epu8(_mm256_max_epu8(above(a, one), above(b, one)), above(c, one)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn is_digit(above_one: __m256i) -> __m256i {
    _mm256_cmpeq_epi8(_mm256_min_epu8(above_one, _mm256_set1_epi8(8)), above_one)
}

#[inline]
#[target_feature(enable = "avx2")]
fn is_blank(cells: __m256i) -> __m256i {
    _mm256_cmpeq_epi8(look_up(&BLANK_ECHO, cells), cells)
}

#[inline]
#[target_feature(enable = "avx2")]
fn look_up(table: &[u8; 16], cells: __m256i) -> __m256i {
    _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(load(table)), cells)
}

#[inline]
#[target_feature(enable = "avx2")]
fn rows(grid: &Plain, low: usize, high: usize) -> __m256i {
    _mm256_set_m128i(row(grid, high), row(grid, low))
}

/// Row `n` in the first nine bytes. The load of the last row starts seven bytes before it, to stay inside the grid.
#[inline]
#[target_feature(enable = "avx2")]
fn row(grid: &Plain, n: usize) -> __m128i {
    if n == 8 { _mm_bsrli_si128::<7>(load(&grid[65..])) } else { load(&grid[9 * n..]) }
}

/// Three overlapping loads that cover the grid.
#[inline]
#[target_feature(enable = "avx2")]
fn thirds(grid: &Plain) -> [__m256i; 3] {
    // With a plain load, the compiler rebuilds the rows from these vectors instead of loading them.
    // SAFETY: the slice is cut to the 32 bytes that the load reads, which needs no alignment.
    let at = |start: usize| unsafe { _mm256_lddqu_si256(grid[start..start + 32].as_ptr().cast()) };
    [at(0), at(32), at(49)]
}

#[inline]
#[target_feature(enable = "avx2")]
fn load(bytes: &[u8]) -> __m128i {
    // SAFETY: the slice is cut to the 16 bytes that the load reads, which needs no alignment.
    unsafe { _mm_loadu_si128(bytes[..16].as_ptr().cast()) }
}
