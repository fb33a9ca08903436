//! Sets of cells and of digits as bits, and the grid's units as such sets.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

use crate::bits::SetBits;
use crate::grid::CELLS;

/// Cells of a 9x9 grid. They are visited in reading order.
///
/// ```text
/// bit    127..81   80..72        17..9   8..0
///      | unused  | row 8 | ... | row 1 | row 0 |    Column 0 is a row's lowest bit.
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellSet(pub u128);

/// Numbers from 0 to 8, one bit each: digits, or rows, or columns, or places within a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SmallSet(pub u16);

/// What both kinds of set can do. `|` is the union, `&` the intersection and `-` the difference.
macro_rules! bit_set {
    ($set:ident, $members:expr) => {
        impl $set {
            pub const EMPTY: $set = $set(0);
            pub const ALL: $set = $set((1 << $members) - 1);

            #[inline(always)]
            pub const fn only(member: usize) -> $set {
                $set(1 << member)
            }

            #[inline(always)]
            pub const fn has(self, member: usize) -> bool {
                self.0 >> member & 1 == 1
            }

            #[inline(always)]
            pub const fn is_empty(self) -> bool {
                self.0 == 0
            }

            #[inline(always)]
            pub const fn len(self) -> usize {
                self.0.count_ones() as usize
            }

            #[inline(always)]
            pub const fn is_within(self, other: $set) -> bool {
                self.0 & !other.0 == 0
            }

            #[inline(always)]
            pub const fn first(self) -> Option<usize> {
                if self.0 == 0 { None } else { Some(self.0.trailing_zeros() as usize) }
            }

            /// The member, if there is exactly one.
            #[inline(always)]
            pub const fn single(self) -> Option<usize> {
                if self.0 & self.0.wrapping_sub(1) == 0 { self.first() } else { None }
            }

            /// The members, lowest first.
            #[inline(always)]
            pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
                self.0.set_bits()
            }
        }

        impl FromIterator<usize> for $set {
            #[inline(always)]
            fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> $set {
                members.into_iter().fold($set::EMPTY, |set, member| set | $set::only(member))
            }
        }

        /// Collecting sets gives their union.
        impl FromIterator<$set> for $set {
            #[inline(always)]
            fn from_iter<I: IntoIterator<Item = $set>>(sets: I) -> $set {
                sets.into_iter().fold($set::EMPTY, BitOr::bitor)
            }
        }

        bit_set!($set, BitOr::bitor, BitOrAssign::bitor_assign, |a, b| a | b);
        bit_set!($set, BitAnd::bitand, BitAndAssign::bitand_assign, |a, b| a & b);
        bit_set!($set, Sub::sub, SubAssign::sub_assign, |a, b| a & !b);
    };
    ($set:ident, $operator:ident::$method:ident, $assign:ident::$assign_method:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl $operator for $set {
            type Output = $set;

            #[inline(always)]
            fn $method(self, other: $set) -> $set {
                let ($a, $b) = (self.0, other.0);
                $set($bits)
            }
        }

        impl $assign for $set {
            #[inline(always)]
            fn $assign_method(&mut self, other: $set) {
                *self = self.$method(other);
            }
        }
    };
}

bit_set!(CellSet, CELLS);
bit_set!(SmallSet, 9);

impl SmallSet {
    /// Its subsets of `size` members, by rising bit mask.
    pub fn subsets(self, size: usize) -> impl Iterator<Item = SmallSet> {
        // Subtracting the set carries through the bits that it lacks, so this counts in its own bits only.
        let next = move |subset: &SmallSet| (*subset != self).then(|| SmallSet(subset.0.wrapping_sub(self.0)) & self);
        std::iter::successors(Some(SmallSet::EMPTY), next).filter(move |subset| subset.len() == size)
    }
}

impl CellSet {
    /// Its members that come after `cell`.
    #[inline(always)]
    pub fn after(self, cell: usize) -> CellSet {
        CellSet(self.0 & !1 << cell)
    }

    /// The cells that see every one of these.
    #[inline]
    pub fn common_peers(self) -> CellSet {
        self.iter().fold(CellSet::ALL, |common, cell| common & PEERS[cell])
    }

    /// Its members at these places, where its first member is at place 0.
    pub fn at(self, places: SmallSet) -> CellSet {
        self.iter().enumerate().filter(|&(place, _)| places.has(place)).map(|(_, cell)| cell).collect()
    }

    /// The places of `cells` among its members. It is the inverse of [`CellSet::at`].
    pub fn places_of(self, cells: CellSet) -> SmallSet {
        self.iter().enumerate().filter(|&(_, cell)| cells.has(cell)).map(|(place, _)| place).collect()
    }
}

/// The row, the column and the box of a cell.
pub const fn units_of(cell: usize) -> [usize; 3] {
    [cell / 9, cell % 9, cell / 27 * 3 + cell % 9 / 3]
}

/// The nine units of the kind that is `nth` in [`units_of`].
const fn units(nth: usize) -> [CellSet; 9] {
    let mut units = [CellSet::EMPTY; 9];
    let mut cell = 0;
    while cell < CELLS {
        units[units_of(cell)[nth]].0 |= 1 << cell;
        cell += 1;
    }
    units
}

pub const ROWS: [CellSet; 9] = units(0);
pub const COLUMNS: [CellSet; 9] = units(1);
pub const BOXES: [CellSet; 9] = units(2);

/// The 27 units, in the order in which most techniques search them.
pub const UNITS: &[CellSet] = [BOXES, COLUMNS, ROWS].as_flattened();

/// A bit for each of [`UNITS`] that has `cell`.
#[inline(always)]
pub fn unit_bits(cell: usize) -> u32 {
    static BITS: [u32; CELLS] = {
        let (mut bits, mut cell) = ([0; CELLS], 0);
        while cell < CELLS {
            let [row, column, in_box] = units_of(cell);
            bits[cell] = 1 << in_box | 1 << (9 + column) | 1 << (18 + row);
            cell += 1;
        }
        bits
    };
    BITS[cell]
}

/// The box, the row and the column of a cell, which is the order in which the other techniques search them.
#[inline(always)]
pub fn units_around(cell: usize) -> [CellSet; 3] {
    UNITS_AROUND[cell]
}

static UNITS_AROUND: [[CellSet; 3]; CELLS] = {
    let mut around = [[CellSet::EMPTY; 3]; CELLS];
    let mut cell = 0;
    while cell < CELLS {
        let [row, column, in_box] = units_of(cell);
        around[cell] = [BOXES[in_box], ROWS[row], COLUMNS[column]];
        cell += 1;
    }
    around
};

/// For each cell, the 20 others that it sees: those that share a unit with it.
pub static PEERS: [CellSet; CELLS] = {
    let mut peers = [CellSet::EMPTY; CELLS];
    let mut cell = 0;
    while cell < CELLS {
        let [a, b, c] = UNITS_AROUND[cell];
        peers[cell].0 = (a.0 | b.0 | c.0) & !(1 << cell);
        cell += 1;
    }
    peers
};
