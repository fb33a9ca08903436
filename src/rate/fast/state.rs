//! A puzzle on its way to its known solution.

use super::layers::{Layer, Layers};
use crate::grid::{CELLS, low_bits};
use crate::rate::board::Board;
use crate::rate::scale::{Difficulty, Rating, Technique};
use crate::rate::sets::CellSet;
use crate::rate::step::{Action, Step};

#[derive(Clone)]
pub struct State {
    /// The solution, in the filled cells and in the empty ones.
    pub right: Layers,
    /// The other candidates.
    pub wrong: Layers,
    pub empty: CellSet,
    /// That of the steps so far.
    pub difficulty: Difficulty,
}

impl State {
    #[inline(always)]
    pub fn of(puzzle: &[u8; CELLS], solution: &[u8; CELLS]) -> State {
        let mut with_bit = [Layer::EMPTY; 4];
        for (bit, cells) in with_bit.iter_mut().enumerate() {
            *cells = Layer::of(cells_where(solution, |numbers| numbers >> bit));
        }
        let right = Layers::each(
            #[inline(always)]
            |digit| {
                let mut cells = Layer::ALL;
                for (bit, &with_bit) in with_bit.iter().enumerate() {
                    let is_set = (digit as u32 + 1) >> bit & 1 == 1;
                    cells = cells & (with_bit.only_if(is_set) | (Layer::ALL - with_bit).only_if(!is_set));
                }
                cells
            },
        );
        let wrong = Layers::each(
            #[inline(always)]
            |digit| (Layer::ALL - right.of(digit)).only_if(digit < 9),
        );
        // Adding 15 carries into bit 4 unless the number is 0.
        let clues = cells_where(puzzle, |numbers| numbers.wrapping_add(0x0F0F_0F0F_0F0F_0F0F) >> 4);
        let mut state = State { right, wrong, empty: CellSet::ALL, difficulty: Difficulty::NO_STEP };
        state.fill(clues);
        state
    }

    #[inline(always)]
    pub fn is_solved(&self) -> bool {
        self.empty.is_empty()
    }

    /// Whether a step of this value would leave the difficulty as it is.
    #[inline(always)]
    pub fn has_reached(&self, value: Rating) -> bool {
        self.difficulty.rating() >= Some(value)
    }

    #[inline(always)]
    pub fn candidates(&self) -> Layers {
        let empty = Layer::of(self.empty);
        Layers::each(
            #[inline(always)]
            |digit| self.wrong.of(digit) | (self.right.of(digit) & empty),
        )
    }

    #[inline(always)]
    pub fn board(&self) -> Board {
        let (candidates, mut places) = (self.candidates(), [CellSet::EMPTY; 9]);
        for (digit, places) in places.iter_mut().enumerate() {
            *places = candidates.of(digit).cells();
        }
        Board::with_places(places)
    }

    /// Puts the right digit in each of `cells`.
    #[inline(always)]
    pub fn fill(&mut self, cells: CellSet) {
        self.empty -= cells;
        let cells = Layer::of(cells);
        self.wrong = Layers::each(
            #[inline(always)]
            |digit| self.wrong.of(digit) - cells - (self.right.of(digit) & cells).with_peers(),
        );
    }

    /// Fills those of `cells` that are empty, as steps of `technique`. Returns whether there were any.
    #[inline(always)]
    pub fn place(&mut self, cells: CellSet, technique: Technique) -> bool {
        if (cells & self.empty).is_empty() {
            return false;
        }
        self.fill(cells);
        self.difficulty.raise(technique.base(), technique);
        true
    }

    /// Removes these `wrong` candidates, as steps of `technique`. Returns whether there were any.
    #[inline(always)]
    pub fn remove(&mut self, wrong: &Layers, technique: Technique) -> bool {
        if wrong.is_empty() {
            return false;
        }
        self.wrong = Layers::each(
            #[inline(always)]
            |digit| self.wrong.of(digit) - wrong.of(digit),
        );
        self.difficulty.raise(technique.base(), technique);
        true
    }

    #[inline(always)]
    pub fn take(&mut self, step: &Step) {
        self.difficulty.raise(step.value, step.technique);
        match &step.action {
            Action::Place(candidate) => self.fill(CellSet::only(candidate.indexes().0)),
            Action::Remove(candidates) => {
                for candidate in candidates {
                    let (cell, digit) = candidate.indexes();
                    self.wrong.remove(cell, digit);
                }
            }
        }
    }

    /// Makes the removals of the easiest technique, and any others up to the XYZ-wing that then cost nothing more.
    #[inline(always)]
    pub fn remove_easiest(&mut self, removals: &Removals) {
        if let Some(easiest) = removals.easiest {
            self.difficulty.raise(easiest.base(), easiest);
        }
        for &Removal { technique, cell, digit } in &removals.all {
            if technique <= Technique::XyzWing && self.has_reached(technique.base()) {
                self.wrong.remove(cell, digit);
            }
        }
    }
}

/// The cells for which `test` sets the lowest bit of a byte. It is given the numbers of eight cells at a time.
#[inline(always)]
fn cells_where(grid: &[u8; CELLS], test: impl Fn(u64) -> u64) -> CellSet {
    let mut cells = u128::from(test(grid[CELLS - 1].into()) & 1) << (CELLS - 1);
    for (nth, eight) in grid.as_chunks::<8>().0.iter().enumerate() {
        cells |= u128::from(low_bits(test(u64::from_le_bytes(*eight)))) << (8 * nth);
    }
    CellSet(cells)
}

/// The candidates that sets, fish and wings could remove from one board.
#[derive(Default)]
pub struct Removals {
    all: Vec<Removal>,
    easiest: Option<Technique>,
}

struct Removal {
    technique: Technique,
    cell: usize,
    digit: usize,
}

impl Removals {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.all.clear();
        self.easiest = None;
    }

    #[inline(always)]
    pub fn add(&mut self, technique: Technique, cell: usize, digit: usize) {
        self.all.push(Removal { technique, cell, digit });
        self.easiest = Some(self.easiest.map_or(technique, |easiest| easiest.min(technique)));
    }

    #[inline(always)]
    pub fn has_any_up_to(&self, technique: Technique) -> bool {
        self.easiest.is_some_and(|easiest| easiest <= technique)
    }
}
