//! Naked sets, hidden sets and fish of every size, in all units and digits at once.
//!
//! In a unit, cell `a` *leads to* cell `b` if the right digit of `b` is a candidate of `a`. The cells that `b` leads
//! to, in any number of moves, are the smallest naked set that has `b`. If `a` is not among them, the set removes that
//! digit from `a`. So does a hidden set: the cells that lead to `a`.
//!
//! Fish are the same for one digit, with rows in place of cells and columns in place of digits.

use super::layers::{self, Layers};
use super::state::{Removals, State};
use crate::bits::SetBits;
use crate::grid::CELLS;
use crate::rate::board::Board;
use crate::rate::scale::Technique;
use crate::rate::sets::{CellSet, SmallSet, UNITS};

const LANES: usize = 32;

/// A set of options for each of nine members, in several problems at once.
///
/// ```text
/// member 0    | problem 0 | problem 1 | ... |    16 bits each, of which bit n stands for option n
/// ...
/// member 8    | problem 0 | problem 1 | ... |
/// ```
///
/// A problem is one of the 27 [`UNITS`], or one of the 9 digits. The other lanes hold 0.
type Matrices = [[u16; LANES]; 9];

/// The cell of each member of each unit.
const MEMBERS: [[usize; 27]; 9] = {
    let (mut cells, mut unit) = ([[0; 27]; 9], 0);
    while unit < 27 {
        let (mut rest, mut member) = (UNITS[unit].0, 0);
        while rest != 0 {
            cells[member][unit] = rest.trailing_zeros() as usize;
            (rest, member) = (rest & (rest - 1), member + 1);
        }
        unit += 1;
    }
    cells
};

#[inline(always)]
fn by_unit(digits_of: impl Fn(usize) -> SmallSet) -> Matrices {
    let mut matrices = [[0; LANES]; 9];
    for (lanes, cells) in matrices.iter_mut().zip(&MEMBERS) {
        for (lane, &cell) in lanes.iter_mut().zip(cells) {
            *lane = digits_of(cell).0;
        }
    }
    matrices
}

#[inline(always)]
fn by_digit(layers: &Layers) -> Matrices {
    let mut matrices = [[0; LANES]; 9];
    for digit in 0..layers::LANES {
        for (row, lanes) in matrices.iter_mut().enumerate() {
            lanes[digit] = layers.of(digit).row(row);
        }
    }
    matrices
}

/// The right option of each member.
pub struct Subsets {
    digits: Matrices,
    columns: Matrices,
}

impl Subsets {
    #[inline(always)]
    pub fn of(state: &State, solution: &[u8; CELLS]) -> Subsets {
        let digits = solution.map(|number| SmallSet(1 << (number - 1)));
        Subsets { digits: by_unit(|cell| digits[cell]), columns: by_digit(&state.right) }
    }

    #[inline(always)]
    fn in_units(&self, board: &Board) -> Paths<'_> {
        Paths::of(&self.digits, by_unit(|cell| board.digits(cell)))
    }

    /// Adds each candidate that a set or a fish removes, with the easiest technique that does so.
    /// The board must have no single.
    #[inline(always)]
    pub fn find(&self, state: &State, board: &Board, removals: &mut Removals) {
        let paths = self.in_units(board);
        for unit in paths.with_removals() {
            paths.each_removal(unit, |member, digit, naked, hidden| {
                let is_left_single = paths.from[member][unit] & paths.to[member][unit] == self.digits[member][unit];
                let technique = match (naked, hidden) {
                    (_, 3) if is_left_single => Technique::DirectHiddenPair,
                    (_, 4) if is_left_single => Technique::DirectHiddenTriple,
                    (2, _) => Technique::NakedPair,
                    (_, 2) => Technique::HiddenPair,
                    (3, _) => Technique::NakedTriple,
                    (_, 3) => Technique::HiddenTriple,
                    (4, _) => Technique::NakedQuad,
                    _ => Technique::HiddenQuad,
                };
                removals.add(technique, MEMBERS[member][unit], digit);
            });
        }
        let paths = Paths::of(&self.columns, by_digit(&state.candidates()));
        for digit in paths.with_removals() {
            paths.each_removal(digit, |row, column, rows, columns| {
                let technique = match rows.min(columns) {
                    2 => Technique::XWing,
                    3 => Technique::Swordfish,
                    _ => Technique::Jellyfish,
                };
                removals.add(technique, 9 * row + column, digit);
            });
        }
    }

    /// The cells that direct hidden pairs fill, and those that direct hidden triples do. The board must have no
    /// hidden single.
    ///
    /// The others that lead to such a cell are the hidden set, and it leads to none of them.
    #[inline(always)]
    pub fn direct(&self, board: &Board) -> [CellSet; 2] {
        let paths = self.in_units(board);
        let (mut by_pairs, mut by_triples) = ([0; LANES], [0; LANES]);
        for member in 0..9 {
            for unit in 0..LANES {
                let (from, to) = (paths.from[member][unit], paths.to[member][unit]);
                let own = only_if(from & to == self.digits[member][unit], 1 << member);
                let beyond_three = without_lowest(without_lowest(without_lowest(to)));
                by_pairs[unit] |= only_if((to != 0) & (beyond_three == 0), own);
                by_triples[unit] |= only_if((to != 0) & (without_lowest(beyond_three) == 0), own);
            }
        }
        let mut cells = [CellSet::EMPTY; 2];
        for (cells, found) in cells.iter_mut().zip([&by_pairs, &by_triples]) {
            for unit in used_lanes(found) {
                for member in SmallSet(found[unit]).iter() {
                    *cells |= CellSet::only(MEMBERS[member][unit]);
                }
            }
        }
        cells
    }
}

/// A member is called by its right option here.
struct Paths<'a> {
    names: &'a Matrices,
    /// The members that each leads to in one move. An empty cell leads to itself.
    moves: Matrices,
    /// Those that it leads to in any number of moves.
    from: Matrices,
    /// Those that lead to it.
    to: Matrices,
}

impl<'a> Paths<'a> {
    /// Warshall's algorithm.
    #[inline(always)]
    fn of(names: &'a Matrices, moves: Matrices) -> Paths<'a> {
        let mut from = moves;
        for (via, names) in names.iter().enumerate() {
            let onward = from[via];
            for lane in 0..LANES {
                for from in &mut from {
                    from[lane] |= only_if(from[lane] & names[lane] != 0, onward[lane]);
                }
            }
        }
        let mut to = [[0; LANES]; 9];
        for (from, start) in from.iter().zip(names) {
            for lane in 0..LANES {
                for (to, end) in to.iter_mut().zip(names) {
                    to[lane] |= only_if(from[lane] & end[lane] != 0, start[lane]);
                }
            }
        }
        Paths { names, moves, from, to }
    }

    /// The problems in which some move has no way back.
    #[inline(always)]
    fn with_removals(&self) -> impl Iterator<Item = usize> {
        let mut one_way = [0; LANES];
        for (from, to) in self.from.iter().zip(&self.to) {
            for lane in 0..LANES {
                one_way[lane] |= from[lane] ^ to[lane];
            }
        }
        used_lanes(&one_way)
    }

    /// Calls `found` for each such move, with its two ends and the sizes of the naked and the hidden set.
    #[inline(always)]
    fn each_removal(&self, lane: usize, mut found: impl FnMut(usize, usize, usize, usize)) {
        let mut naked_sizes = [0; 16];
        for (names, from) in self.names.iter().zip(&self.from) {
            naked_sizes[names[lane].trailing_zeros() as usize % 16] = SmallSet(from[lane]).len();
        }
        for member in 0..9 {
            let hidden = SmallSet(self.to[member][lane]);
            for option in (SmallSet(self.moves[member][lane]) - hidden).iter() {
                found(member, option, naked_sizes[option], hidden.len());
            }
        }
    }
}

/// With an `if`, the compiler may branch, and then it uses no vectors.
#[inline(always)]
fn only_if(condition: bool, bits: u16) -> u16 {
    bits & u16::from(condition).wrapping_neg()
}

#[inline(always)]
fn without_lowest(bits: u16) -> u16 {
    bits & bits.wrapping_sub(1)
}

/// The lanes that are not 0.
#[inline(always)]
fn used_lanes(lanes: &[u16; LANES]) -> impl Iterator<Item = usize> + use<> {
    let mut used = 0_u32;
    for (lane, &bits) in lanes.iter().enumerate() {
        used |= u32::from(bits != 0) << lane;
    }
    used.set_bits()
}
