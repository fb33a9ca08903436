//! The bivalue universal grave, or BUG.
//!
//! In a grave, each empty cell has two candidates, and each digit has two places or none in each unit. It has no
//! solution or several. So if a board is a grave but for some *extra* candidates, one of those is true.

use super::subsets::{closed_sets, digits_by_place};
use crate::rate::board::Board;
use crate::rate::scale::Technique;
use crate::rate::sets::{CellSet, SmallSet, UNITS, units_around};
use crate::rate::step::Step;

/// The most cells in the naked set of type 3.
const LARGEST_SET: usize = 5;

struct Bug<'a> {
    board: &'a Board,
    /// The board without its extra candidates.
    grave: Board,
    /// The cells that have extra candidates.
    cells: CellSet,
    extra_digits: SmallSet,
}

pub fn first(board: &Board) -> Option<Step> {
    let bug = Bug::of(board)?;
    bug.type_1().or_else(|| bug.type_2()).or_else(|| bug.type_4()).or_else(|| bug.type_3())
}

impl Bug<'_> {
    fn of(board: &Board) -> Option<Bug<'_>> {
        let cells = board.empty() - board.cells_with(2);
        let fits_a_grave = |places: CellSet| matches!(places.len(), 0 | 2);
        let (mut grave, mut extra_digits) = (board.clone(), SmallSet::EMPTY);
        for &unit in UNITS {
            for digit in 0..9 {
                // Where several cells could have the extra candidate, another unit must tell which one does.
                let places = unit & board.places(digit);
                if !fits_a_grave(places)
                    && let Some(cell) = (places & cells).single()
                {
                    grave.remove(cell, digit);
                    extra_digits |= SmallSet::only(digit);
                }
            }
        }
        let is_grave = grave.cells_with(2) == grave.empty()
            && UNITS.iter().all(|&unit| (0..9).all(|digit| fits_a_grave(unit & grave.places(digit))));
        if is_grave { Some(Bug { board, grave, cells, extra_digits }) } else { None }
    }

    /// The only cell with extra candidates holds one of them.
    fn type_1(&self) -> Option<Step> {
        let cell = self.cells.single()?;
        self.board.removing(Technique::Bug, self.grave.digits(cell), self.cells)
    }

    /// All extra candidates are one digit, so a cell that sees them all cannot have it.
    fn type_2(&self) -> Option<Step> {
        if self.extra_digits.len() != 1 {
            return None;
        }
        let step = self.board.removing(Technique::Bug, self.extra_digits, self.cells.common_peers())?;
        Some(step.valued(Technique::Bug.base().plus_tenths(1)))
    }

    /// One of two cells in a unit holds the ordinary digit that they share, and the other holds an extra one.
    fn type_4(&self) -> Option<Step> {
        if self.cells.len() != 2 || self.shared_units().next().is_none() {
            return None;
        }
        let shared = self.cells.iter().fold(SmallSet::ALL, |shared, cell| shared & self.grave.digits(cell)).single()?;
        let others = |digit| if digit == shared { CellSet::EMPTY } else { self.cells & self.grave.places(digit) };
        Some(self.board.removing_each(Technique::Bug, others)?.valued(Technique::Bug.base().plus_tenths(1)))
    }

    /// The cells are in one unit, where they act as one cell of a naked set.
    fn type_3(&self) -> Option<Step> {
        for unit in self.shared_units() {
            let merged = unit.places_of(self.cells);
            let first = merged.first()?;
            // The first of them stands for all, and has only their extra digits.
            let mut digits_of = digits_by_place(self.board, unit);
            for place in merged.iter() {
                digits_of[place] = if place == first { self.extra_digits } else { SmallSet::EMPTY };
            }
            for size in 2..=LARGEST_SET {
                for (places, digits) in closed_sets(digits_of, size).filter(|(places, _)| places.has(first)) {
                    if let Some(step) = self.board.removing(Technique::Bug, digits, unit - unit.at(places | merged)) {
                        return Some(step.valued(Technique::Bug.base().plus_tenths(size)));
                    }
                }
            }
        }
        None
    }

    /// The units that hold all cells with extra candidates.
    fn shared_units(&self) -> impl Iterator<Item = CellSet> {
        self.cells.iter().take(1).flat_map(units_around).filter(|&unit| self.cells.is_within(unit))
    }
}
