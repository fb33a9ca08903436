//! One round of constraint propagation, on every lane at once.
//!
//! The code is plain integer arithmetic with no branches or tables, in loops over the lanes. The
//! compiler turns those into vectors of whichever width the kernel has.
//!
//! A *triple* is the three cells that a row shares with a box. Within a band, a digit takes one triple
//! in each row and one in each box: a permutation of a 3x3 matrix. A triple that is part of no
//! permutation is cleared. The same goes for the columns of a stack. Those two rules cover locked
//! candidates and hidden singles, and leave each settled digit alone in its row.
//!
//! The lanes are the innermost index, so that one vector holds the same word of several puzzles:
//!
//! ```text
//! candidates[digit][band]   | puzzle 0 | puzzle 1 | ... | puzzle 15 |    32 bits each, as in a Node
//! ```

use super::node::{BAND, Node, ROW_STARTS, ROW_STRIDE};

pub const LANES: usize = 16;

/// One word for each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Words(pub [u32; LANES]);

/// A [`Node`] in each lane.
#[derive(Default)]
pub struct Lanes {
    candidates: [[Words; 3]; 9],
    lone: [Words; 3],
    /// The cells with exactly two candidates, as of the last sweep.
    pub pairs: [Words; 3],
    /// The cells where each digit is alone in its row. Used only within a sweep.
    placed: [[Words; 3]; 9],
}

/// One bit for each lane.
pub struct Outcome {
    /// A digit or a cell has run out of places.
    pub dead: u32,
    /// Another sweep would settle no more cells.
    pub stuck: u32,
}

/// The spare bit of each row.
const SPARES: u32 = ROW_STARTS << 9;

/// The first cell of each triple.
const TRIPLE_STARTS: u32 = 0o111 * ROW_STARTS;

impl Lanes {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Node {
        let mut node = Node { candidates: [[0; 3]; 9], lone: [0; 3] };
        for band in 0..3 {
            node.lone[band] = self.lone[band].0[lane];
            for digit in 0..9 {
                node.candidates[digit][band] = self.candidates[digit][band].0[lane];
            }
        }
        node
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, node: &Node) {
        for band in 0..3 {
            self.lone[band].0[lane] = node.lone[band];
            for digit in 0..9 {
                self.candidates[digit][band].0[lane] = node.candidates[digit][band];
            }
        }
    }

    /// Removes the candidate `digit` from `cell` of `band`.
    #[inline(always)]
    pub fn forbid(&mut self, lane: usize, digit: usize, band: usize, cell: u32) {
        self.candidates[digit][band].0[lane] &= !cell;
    }

    #[inline(always)]
    pub fn mark_lone(&mut self, lane: usize, band: usize, cell: u32) {
        self.lone[band].0[lane] |= cell;
    }

    #[inline(always)]
    pub fn sweep(&mut self) -> Outcome {
        // The cells where an earlier digit is alone in its row.
        let mut taken = [Words::default(); 3];
        // `least` ends as 0 in a lane with a contradiction, and `changed` in one that made no progress.
        let (mut least, mut changed) = (Words([u32::MAX; LANES]), Words::default());
        for (candidates, placed) in self.candidates.iter_mut().zip(&mut self.placed) {
            for lane in 0..LANES {
                let mut bands = [0; 3];
                for band in 0..3 {
                    let free = candidates[band].0[lane] & !taken[band].0[lane];
                    bands[band] = fit_band(claim_lone_cells(free, self.lone[band].0[lane]));
                }
                let columns = fit_stacks(bands);
                for band in 0..3 {
                    let cells = bands[band] & spread_down(columns >> (ROW_STRIDE * band as u32) & 0x1FF);
                    let alone = alone_in_row(cells);
                    changed.0[lane] |= cells ^ candidates[band].0[lane];
                    least.0[lane] = least.0[lane].min(cells);
                    taken[band].0[lane] |= alone;
                    candidates[band].0[lane] = cells;
                    placed[band].0[lane] = alone;
                }
            }
        }
        // Each digit has avoided the cells of those before it. Now it avoids those after it.
        for band in 0..3 {
            let [mut later, mut once, mut twice, mut thrice] = [Words::default(); 4];
            for (candidates, placed) in self.candidates.iter_mut().zip(&self.placed).rev() {
                for lane in 0..LANES {
                    let cells = candidates[band].0[lane] & !later.0[lane];
                    changed.0[lane] |= cells ^ candidates[band].0[lane];
                    candidates[band].0[lane] = cells;
                    later.0[lane] |= placed[band].0[lane];
                    thrice.0[lane] |= twice.0[lane] & cells;
                    twice.0[lane] |= once.0[lane] & cells;
                    once.0[lane] |= cells;
                }
            }
            for lane in 0..LANES {
                let lone = BAND & !twice.0[lane];
                changed.0[lane] |= lone ^ self.lone[band].0[lane];
                least.0[lane] = if once.0[lane] == BAND { least.0[lane] } else { 0 };
                self.lone[band].0[lane] = lone;
                self.pairs[band].0[lane] = twice.0[lane] & !thrice.0[lane];
            }
        }
        Outcome { dead: zero_lanes(&least), stuck: zero_lanes(&changed) }
    }
}

#[inline(always)]
fn zero_lanes(words: &Words) -> u32 {
    (0..LANES).fold(0, |lanes, lane| lanes | u32::from(words.0[lane] == 0) << lane)
}

/// All cells of the rows whose spare bit is set.
#[inline(always)]
pub fn rows_flagged(word: u32) -> u32 {
    let flags = word & SPARES;
    flags.wrapping_sub(flags >> 9)
}

/// If the digit is a cell's only candidate, removes it from the rest of that row. Of two such cells
/// in a row the first keeps it, and the other is then found empty.
#[inline(always)]
fn claim_lone_cells(cells: u32, lone: u32) -> u32 {
    let own = cells & lone;
    let borrowed = (own | SPARES).wrapping_sub(ROW_STARTS);
    (cells & !rows_flagged(borrowed)) | (own & !borrowed)
}

/// Those of `cells` that are the only one in their row.
#[inline(always)]
fn alone_in_row(cells: u32) -> u32 {
    let beyond_first = cells & (cells | SPARES).wrapping_sub(ROW_STARTS);
    cells & !rows_flagged(beyond_first.wrapping_add(BAND))
}

/// Row `r` gets row `r + 1`, cyclically. Bits above the band are left for the caller to mask.
#[inline(always)]
fn next_row(word: u32) -> u32 {
    (word >> ROW_STRIDE) | (word << (2 * ROW_STRIDE)) & BAND
}

/// The places in 3x3 matrices of bits from which a permutation can be completed: those for which the
/// other two rows and columns have a full diagonal. The rows are those of a band's word. `STEP` is
/// the distance between columns, and `first` marks the first column of each matrix.
#[inline(always)]
fn completable<const STEP: u32>(entries: u32, first: u32) -> u32 {
    let last = first << (2 * STEP);
    let next_column = |word: u32| (word >> STEP) & (first | first << STEP) | (word << (2 * STEP)) & last;
    let right = next_column(entries);
    let left = next_column(right);
    next_row((right & next_row(left)) | (left & next_row(right)))
}

/// `cells` without the triples that are part of no permutation.
#[inline(always)]
fn fit_band(cells: u32) -> u32 {
    let triples = (cells | cells >> 1 | cells >> 2) & TRIPLE_STARTS;
    let kept = completable::<3>(triples, ROW_STARTS);
    cells & (kept << 3).wrapping_sub(kept)
}

/// The columns that the digit can still use in each band, as the three rows of a word.
#[inline(always)]
fn fit_stacks(bands: [u32; 3]) -> u32 {
    let used =
        columns_used(bands[0]) | columns_used(bands[1]) << ROW_STRIDE | columns_used(bands[2]) << (2 * ROW_STRIDE);
    completable::<1>(used, TRIPLE_STARTS)
}

/// A bit for each column that has one of `cells`.
#[inline(always)]
pub fn columns_used(cells: u32) -> u32 {
    (cells | cells >> ROW_STRIDE | cells >> (2 * ROW_STRIDE)) & 0x1FF
}

/// A band with `row` in each of its rows.
#[inline(always)]
pub fn spread_down(row: u32) -> u32 {
    row | row << ROW_STRIDE | row << (2 * ROW_STRIDE)
}
