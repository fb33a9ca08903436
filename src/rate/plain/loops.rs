//! Unique rectangles and loops.
//!
//! A loop is a ring of cells that all have the candidates a and b. Its cells are odd and even in turn, and each
//! unit that it touches holds one of each. If they held only a and b, the two could be swapped, and the puzzle
//! would have two solutions. So one of the *extra* cells, those with more candidates, holds another digit.

use super::subsets::{closed_sets, digits_by_place};
use crate::rate::board::Board;
use crate::rate::scale::{Rating, Technique};
use crate::rate::sets::{CellSet, PEERS, SmallSet, UNITS, unit_bits, units_around};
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
    easiest_from(board, board.cells_with(2))
}

/// The same, among the loops through any of `starts`, which have two candidates each.
pub fn easiest_from(board: &Board, starts: CellSet) -> Option<Step> {
    let mut easiest: Option<(Type, Step)> = None;
    for found in all_loops(board, starts) {
        for (kind, step) in found.steps(board) {
            if easiest.as_ref().is_none_or(|(best_kind, best)| (step.value, kind) < (best.value, *best_kind)) {
                easiest = Some((kind, step));
            }
        }
    }
    easiest.map(|(_, step)| step)
}

fn all_loops(board: &Board, starts: CellSet) -> Vec<Loop> {
    let (pairs, triples) = (board.cells_with(2), board.cells_with(3));
    let mut search = Search { board, pairs, triples, loops: Vec::new() };
    let mut started = CellSet::EMPTY;
    for start in starts.iter() {
        let digits = board.digits(start);
        // A loop through an earlier start was found from there.
        let allowed = digits.iter().fold(CellSet::ALL - started, |cells, digit| cells & board.places(digit));
        search.extend(Loop { digits, ..Loop::default() }, start, 0, allowed);
        started |= CellSet::only(start);
    }
    search.loops
}

struct Search<'a> {
    board: &'a Board,
    /// The cells with two candidates, and those with three.
    pairs: CellSet,
    triples: CellSet,
    loops: Vec<Loop>,
}

impl Search<'_> {
    /// Adds `cell` to an unfinished loop, as an odd cell if `parity` is 0 and as an even one if it is 1. Then it finds
    /// each way to finish the loop with `allowed` cells.
    ///
    /// The search is small: a unit has at most two cells that are only ab and three with the same extra digit,
    /// and a loop has at most two other cells.
    fn extend(&mut self, mut so_far: Loop, cell: usize, parity: usize, mut allowed: CellSet) {
        so_far.units_by_parity[parity] |= unit_bits(cell);
        so_far.cells |= CellSet::only(cell);
        if !self.pairs.has(cell) {
            // Only loops that some type can use: one with two extra cells in a unit, or with one extra digit.
            let second_extra = if so_far.extra.is_empty() { PEERS[cell] } else { CellSet::EMPTY };
            so_far.extra |= CellSet::only(cell);
            so_far.extra_digits |= self.board.digits(cell) - so_far.digits;
            let alike = so_far.extra_digits.single().map_or(CellSet::EMPTY, |digit| self.board.places(digit));
            allowed &= self.pairs | second_extra | (alike & self.triples);
        }
        // The units that have only one of their two cells so far.
        let unbalanced = so_far.units_by_parity[0] ^ so_far.units_by_parity[1];
        if unbalanced == 0 {
            return self.loops.push(so_far);
        }
        // The first of them gets its other cell.
        let unit = unbalanced.trailing_zeros();
        let parity = usize::from(so_far.units_by_parity[0] >> unit & 1 == 1);
        for next in ((UNITS[unit as usize] & allowed) - so_far.cells).iter() {
            if so_far.units_by_parity[parity] & unit_bits(next) == 0 {
                self.extend(so_far, next, parity, allowed);
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Loop {
    /// a and b.
    digits: SmallSet,
    cells: CellSet,
    /// The units that have an odd cell and those that have an even one, with a bit for each of [`UNITS`].
    units_by_parity: [u32; 2],
    /// The cells that have more candidates than a and b, and those candidates.
    extra: CellSet,
    extra_digits: SmallSet,
}

impl Loop {
    fn base(&self) -> Rating {
        match self.cells.len() {
            4 => Technique::UniqueRectangle.base(),
            6 => Technique::UniqueLoop.base(),
            8 => Technique::UniqueLoop.base().plus_tenths(1),
            _ => Technique::UniqueLoop.base().plus_tenths(4),
        }
    }

    fn steps(&self, board: &Board) -> Vec<(Type, Step)> {
        let technique = if self.cells.len() == 4 { Technique::UniqueRectangle } else { Technique::UniqueLoop };
        let mut steps = Vec::new();
        let mut add = |kind: Type, tenths: usize, digits: SmallSet, cells: CellSet| {
            let step = board.removing(technique, digits, cells);
            steps.extend(step.map(|step| (kind, step.valued(self.base().plus_tenths(tenths)))));
        };
        let extra_digits = self.extra_digits;
        if self.extra.len() == 1 {
            add(Type::One, 0, self.digits, self.extra);
        } else if extra_digits.len() == 1 {
            add(Type::Two, 0, extra_digits, self.extra.common_peers());
        }
        for unit in self.units_of_two_extra_cells() {
            if extra_digits.len() >= 2 {
                self.add_type_3(board, unit, &mut add);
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

    /// Adds the steps in which the two extra cells in `unit` act as one cell of a set. As in `subsets`, a set takes up
    /// at most half of the empty cells.
    fn add_type_3(&self, board: &Board, unit: CellSet, add: &mut impl FnMut(Type, usize, SmallSet, CellSet)) {
        let (extra_digits, empty_cells) = (self.extra_digits, (unit & board.empty()).len());
        if 2 * extra_digits.len() > empty_cells {
            return;
        }
        let mut places = unit.places_of(self.extra).iter();
        let (Some(first), Some(second)) = (places.next(), places.next()) else { return };
        let mut digits_of = digits_by_place(board, unit);
        (digits_of[first], digits_of[second]) = (extra_digits, SmallSet::EMPTY);
        let others = (unit & board.empty()) - self.extra;
        let free_digits = board.digits_in(others) - self.digits - extra_digits;
        for size in extra_digits.len()..=empty_cells / 2 {
            // A naked set, in which the first extra cell stands for both, and has only their extra digits.
            for (places, digits) in closed_sets(digits_of, size).filter(|(places, _)| places.has(first)) {
                add(Type::Three, size - 1, digits, others - unit.at(places));
            }
            if empty_cells == 2 * size {
                continue;
            }
            // A hidden set with a and b. At most one extra cell holds a or b, so the set needs one other cell less.
            for digits in free_digits.subsets(size - 2).map(|more| self.digits | more) {
                let cells = others & digits.iter().map(|digit| board.places(digit)).collect();
                if cells.len() + 1 == size {
                    add(Type::Three, size - 2, SmallSet::ALL - digits, cells);
                }
            }
        }
    }
}
