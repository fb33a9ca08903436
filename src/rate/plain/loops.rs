//! Unique rectangles and loops.
//!
//! A loop is a ring of cells that all have the candidates a and b. Its cells are odd and even in turn, and each
//! unit that it touches holds one of each. If they held only a and b, the two could be swapped, and the puzzle
//! would have two solutions. So one of the *extra* cells, those with more candidates, holds another digit.

use super::subsets::{closed_sets, digits_by_place, places_by_digit};
use crate::rate::board::Board;
use crate::rate::scale::{Rating, Technique};
use crate::rate::sets::{CellSet, PEERS, SmallSet, units_around};
use crate::rate::step::Step;

/// The ways to use a loop, by their usual numbers. Of two steps with one value, the lower type is taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Type {
    /// The only extra cell is neither a nor b.
    One,
    /// The extra cells have one extra digit, so a cell that sees them all cannot have it.
    Two,
    /// Two extra cells act as one cell of a naked or hidden set.
    Three,
    /// One of two extra cells must be a, so neither is b.
    Four,
}

/// The step of the lowest value and then the lowest type, among those of all loops.
pub fn easiest(board: &Board) -> Option<Step> {
    let mut easiest: Option<(Type, Step)> = None;
    for found in all_loops(board) {
        for (kind, step) in found.steps(board) {
            if easiest.as_ref().is_none_or(|(best_kind, best)| (step.value, kind) < (best.value, *best_kind)) {
                easiest = Some((kind, step));
            }
        }
    }
    easiest.map(|(_, step)| step)
}

fn all_loops(board: &Board) -> Vec<Loop> {
    let (mut loops, mut started) = (Vec::new(), CellSet::EMPTY);
    for start in board.cells_with(2).iter() {
        let digits = board.digits(start);
        // A loop through an earlier start was found from there.
        let allowed = digits.iter().fold(CellSet::ALL - started, |cells, digit| cells & board.places(digit));
        let begun = Loop { digits, sides: [CellSet::only(start), CellSet::EMPTY], extra: CellSet::EMPTY };
        begun.complete(board, allowed, &mut loops);
        started |= CellSet::only(start);
    }
    loops
}

#[derive(Clone, Copy)]
struct Loop {
    /// a and b.
    digits: SmallSet,
    /// The odd cells and the even ones.
    sides: [CellSet; 2],
    extra: CellSet,
}

impl Loop {
    fn cells(&self) -> CellSet {
        self.sides[0] | self.sides[1]
    }

    fn extra_digits(&self, board: &Board) -> SmallSet {
        board.digits_in(self.extra) - self.digits
    }

    /// Adds to `loops` each way to finish this one with `allowed` cells.
    ///
    /// The search is small: a unit has at most two cells that are only ab and three with the same extra digit,
    /// and a loop has at most two other cells.
    fn complete(self, board: &Board, allowed: CellSet, loops: &mut Vec<Loop>) {
        let Some((side, unit)) = self.open_unit() else {
            return loops.push(self);
        };
        for cell in ((unit & allowed) - self.cells()).iter() {
            if !(PEERS[cell] & self.sides[side]).is_empty() {
                continue;
            }
            let mut longer = self;
            longer.sides[side] |= CellSet::only(cell);
            if board.digits(cell) != self.digits {
                longer.extra |= CellSet::only(cell);
            }
            if longer.extra.len() <= 2 || longer.extra_digits(board).len() == 1 {
                longer.complete(board, allowed, loops);
            }
        }
    }

    /// A unit that has a cell of one side only, with the side that it lacks.
    fn open_unit(&self) -> Option<(usize, CellSet)> {
        for (has, lacks) in [(0, 1), (1, 0)] {
            let mut units = self.sides[has].iter().flat_map(units_around);
            if let Some(unit) = units.find(|&unit| (unit & self.sides[lacks]).is_empty()) {
                return Some((lacks, unit));
            }
        }
        None
    }

    fn base(&self) -> Rating {
        match self.cells().len() {
            4 => Technique::UniqueRectangle.base(),
            6 => Technique::UniqueLoop.base(),
            8 => Technique::UniqueLoop.base().plus_tenths(1),
            _ => Technique::UniqueLoop.base().plus_tenths(4),
        }
    }

    fn steps(&self, board: &Board) -> Vec<(Type, Step)> {
        let technique = if self.cells().len() == 4 { Technique::UniqueRectangle } else { Technique::UniqueLoop };
        let mut steps = Vec::new();
        let mut add = |kind: Type, tenths: usize, digits: SmallSet, cells: CellSet| {
            let step = board.removing(technique, digits, cells);
            steps.extend(step.map(|step| (kind, step.valued(self.base().plus_tenths(tenths)))));
        };
        let extra_digits = self.extra_digits(board);
        if self.extra.len() == 1 {
            add(Type::One, 0, self.digits, self.extra);
        } else if extra_digits.len() == 1 {
            add(Type::Two, 0, extra_digits, self.extra.common_peers());
        }
        for unit in self.units_of_two_extra_cells() {
            if extra_digits.len() >= 2 {
                self.with_sets(board, unit, &mut add);
            }
            for digit in self.digits.iter().filter(|&digit| unit & board.places(digit) == self.extra) {
                add(Type::Four, 0, self.digits - SmallSet::only(digit), self.extra);
            }
        }
        steps
    }

    /// If there are exactly two extra cells, the units that hold both.
    fn units_of_two_extra_cells(&self) -> impl Iterator<Item = CellSet> {
        let around = self.extra.iter().take(1).flat_map(units_around);
        around.filter(|&unit| self.extra.len() == 2 && self.extra.is_within(unit))
    }

    /// Type 3. The first extra cell stands for both, and the second is left out.
    fn with_sets(&self, board: &Board, unit: CellSet, add: &mut impl FnMut(Type, usize, SmallSet, CellSet)) {
        let mut places = unit.places_of(self.extra).iter();
        let (Some(first), Some(second)) = (places.next(), places.next()) else { return };
        let (extra_digits, empty_cells) = (self.extra_digits(board), (unit & board.empty()).len());
        for size in extra_digits.len()..=empty_cells / 2 {
            let mut digits_of = digits_by_place(board, unit);
            (digits_of[first], digits_of[second]) = (extra_digits, SmallSet::EMPTY);
            for (places, digits) in closed_sets(digits_of, size).filter(|(places, _)| places.has(first)) {
                add(Type::Three, size - 1, digits, unit - unit.at(places) - self.extra);
            }
            if empty_cells == 2 * size {
                continue;
            }
            let places_of = places_by_digit(board, unit).map(|places| places - SmallSet::only(second));
            for others in (SmallSet::ALL - self.digits - extra_digits).subsets(size - 2) {
                let digits = self.digits | others;
                let places: SmallSet = digits.iter().map(|digit| places_of[digit]).collect();
                if places.len() == size && digits.iter().all(|digit| !places_of[digit].is_empty()) {
                    add(Type::Three, size - 2, SmallSet::ALL - digits, unit.at(places) - self.extra);
                }
            }
        }
    }
}
