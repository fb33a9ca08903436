//! Notices two sets of grids that number their digits differently, and so could never match.

use crate::grid::Grid;

/// In fewer grids than this, a digit may be missing by chance.
const ENOUGH_GRIDS: u64 = 20;

/// The digits that some grids of one size use.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Digits {
    /// Bit n stands for the digit n, and bit 0 for a blank.
    used: u32,
    side: usize,
    grids: u64,
}

/// A digit that one set of grids never uses, and another does.
pub(crate) struct MissingDigit {
    pub digit: u32,
    /// How many grids lack it.
    pub grids: u64,
    /// What to add to their offset, for their digits to start at 1 or to end at the highest.
    pub shift: i32,
}

impl Digits {
    #[inline]
    pub fn add(&mut self, grid: &Grid) {
        self.side = grid.shape.side();
        self.grids += 1;
        // The first few grids show every digit, and the rest need no look.
        if self.unused() != 0 {
            self.used |= grid.cells.iter().fold(0, |used, &cell| used | 1 << cell);
        }
    }

    pub fn merge(&mut self, other: Digits) {
        self.used |= other.used;
        self.side = self.side.max(other.side);
        self.grids += other.grids;
    }

    pub fn grids(self) -> u64 {
        self.grids
    }

    #[inline]
    fn unused(self) -> u32 {
        let all = (2 << self.side) - 2;
        all & !self.used
    }

    /// A digit of `other` that these grids never use. Read with an offset of 1, the puzzle
    /// `..3.2.6..9…` is `..2.1.5..8…`: it is still a sound puzzle, but no such one has a 9.
    pub fn missing_from(self, other: Digits) -> Option<MissingDigit> {
        let missing = self.unused() & other.used;
        if missing == 0 || self.grids < ENOUGH_GRIDS {
            return None;
        }
        let is_unused = |digit: &usize| self.unused() >> digit & 1 == 1;
        let unused_at_top = (1..=self.side).rev().take_while(is_unused).count() as i32;
        let unused_at_bottom = (1..=self.side).take_while(is_unused).count() as i32;
        let shift = if unused_at_top > 0 { -unused_at_top } else { unused_at_bottom };
        Some(MissingDigit { digit: missing.ilog2(), grids: self.grids, shift })
    }
}
