//! A record of a score whose grids were compared where they stood, so that it need not be kept.

use xxhash_rust::xxh3::xxh3_64;

use crate::grid::{CELLS, Plain, cell_value};
use crate::kernel::{Comparison, Core};

#[derive(Clone, Copy)]
pub(crate) struct ComparedRecord {
    /// How many records stand before it in its batch.
    pub before: u32,
    pub comparison: Comparison,
    /// The [`hash_of_cells`] of its puzzle, or else of its label.
    pub puzzle: u64,
}

impl ComparedRecord {
    /// `None` for a record that may need a hint: its puzzle or label is bad, or its prediction may be misread.
    #[inline(always)]
    pub fn of<C: Core>(
        core: C,
        before: u64,
        prediction: &Plain,
        puzzle: Option<&Plain>,
        label: Option<&Plain>,
    ) -> Option<ComparedRecord> {
        let comparison = Comparison::of(core, prediction, puzzle, label)?;
        // Class indexes run from 0 to 8. Nearly every other grid has a 9.
        if core.equal_cells(prediction, &[b'9'; CELLS]) == 0 {
            return None;
        }
        Some(ComparedRecord { before: before.try_into().ok()?, comparison, puzzle: hash_of_plain(puzzle.or(label)?) })
    }
}

/// What a puzzle is counted under, given the values of its cells.
///
/// The last cell is mixed in afterwards. The other 80 fill whole vectors, so no load of the hash must wait for two stores.
#[inline(always)]
pub(crate) fn hash_of_cells(rest: &[u8], last: u8) -> u64 {
    xxh3_64(rest) ^ u64::from(last).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// [`hash_of_cells`] for a grid that is all digits and blanks.
#[inline(always)]
fn hash_of_plain(grid: &Plain) -> u64 {
    let [rest @ .., last] = *grid;
    let mut values = rest;
    for cell in &mut values {
        *cell = cell_value(*cell);
    }
    hash_of_cells(&values, cell_value(last))
}
