//! A puzzle that is partly solved: the candidates of its empty cells.

use super::scale::Technique;
use super::sets::{CellSet, PEERS, SmallSet};
use super::step::{Action, Candidate, Step};
use crate::grid::CELLS;

/// The same candidates by digit and by cell. Digits count from 0. A filled cell has no candidate.
#[derive(Clone)]
pub struct Board {
    places: [CellSet; 9],
    digits: [SmallSet; CELLS],
    empty: CellSet,
}

impl Board {
    pub fn of(puzzle: &[u8; CELLS]) -> Board {
        let mut board = Board { places: [CellSet::ALL; 9], digits: [SmallSet::ALL; CELLS], empty: CellSet::ALL };
        for (cell, &clue) in puzzle.iter().enumerate() {
            if clue != 0 {
                board.place(cell, usize::from(clue) - 1);
            }
        }
        board
    }

    /// The board with these `places` for each digit.
    #[inline(always)]
    pub fn with_places(places: [CellSet; 9]) -> Board {
        // Sixteen cells at a time, with no branch, so that the compiler uses vectors.
        let mut digits = [[0; 16]; CELLS.div_ceil(16)];
        for (nth, chunk) in digits.iter_mut().enumerate() {
            for (digit, cells) in places.iter().enumerate() {
                let cells = (cells.0 >> (16 * nth)) as u16;
                for (lane, digits) in chunk.iter_mut().enumerate() {
                    *digits |= u16::from(cells & 1 << lane != 0) << digit;
                }
            }
        }
        let digits = std::array::from_fn(|cell| SmallSet(digits.as_flattened()[cell]));
        Board { places, digits, empty: places.into_iter().collect() }
    }

    /// The cells that have `digit` as a candidate.
    #[inline(always)]
    pub fn places(&self, digit: usize) -> CellSet {
        self.places[digit]
    }

    /// The candidates of `cell`.
    #[inline(always)]
    pub fn digits(&self, cell: usize) -> SmallSet {
        self.digits[cell]
    }

    /// The candidates that any of `cells` has.
    #[inline]
    pub fn digits_in(&self, cells: CellSet) -> SmallSet {
        cells.iter().map(|cell| self.digits[cell]).collect()
    }

    #[inline(always)]
    pub fn empty(&self) -> CellSet {
        self.empty
    }

    /// The cells that have exactly `count` candidates.
    #[inline(always)]
    pub fn cells_with(&self, count: usize) -> CellSet {
        let mut more_than = [CellSet::EMPTY; 10];
        for places in self.places {
            for fewer in (0..count).rev() {
                more_than[fewer + 1] |= more_than[fewer] & places;
            }
            more_than[0] |= places;
        }
        more_than[count - 1] - more_than[count]
    }

    pub fn apply(&mut self, action: &Action) {
        match action {
            Action::Place(candidate) => {
                let (cell, digit) = candidate.indexes();
                self.place(cell, digit);
            }
            Action::Remove(candidates) => {
                for (cell, digit) in candidates.iter().map(|candidate| candidate.indexes()) {
                    self.remove(cell, digit);
                }
            }
        }
    }

    fn place(&mut self, cell: usize, digit: usize) {
        self.empty -= CellSet::only(cell);
        for own in self.digits[cell].iter() {
            self.remove(cell, own);
        }
        for peer in (PEERS[cell] & self.places[digit]).iter() {
            self.remove(peer, digit);
        }
    }

    pub fn remove(&mut self, cell: usize, digit: usize) {
        self.places[digit] -= CellSet::only(cell);
        self.digits[cell] -= SmallSet::only(digit);
    }

    /// The step that removes `digits` from `cells`, unless that changes nothing.
    pub fn removing(&self, technique: Technique, digits: SmallSet, cells: CellSet) -> Option<Step> {
        self.removing_each(technique, |digit| if digits.has(digit) { cells } else { CellSet::EMPTY })
    }

    /// The same, where each digit has its own cells.
    pub fn removing_each(&self, technique: Technique, cells_of: impl Fn(usize) -> CellSet) -> Option<Step> {
        let mut removed = Vec::new();
        for digit in 0..9 {
            for cell in (cells_of(digit) & self.places[digit]).iter() {
                removed.push(Candidate::new(cell, digit));
            }
        }
        if removed.is_empty() {
            return None;
        }
        Some(Step::new(technique, Action::Remove(removed)))
    }
}
