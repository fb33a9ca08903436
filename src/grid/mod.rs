//! The 9x9 grid: its cells, its units, and the ways people spell one.

mod cell;
pub(crate) mod likeness;
mod matching;
mod shape;
pub(crate) mod spelling;
pub(crate) mod symmetry;
mod tokens;

use std::fmt;

pub use cell::Cell;
pub(crate) use cell::{CellSet, Unit, low_bits};
pub use matching::Matching;
pub use shape::BoxShape;

pub(crate) const CELLS: usize = 81;

/// A grid as it stands in a plain file: one byte a cell, row by row.
pub(crate) type Plain = [u8; CELLS];

/// The spellings of an empty cell.
pub(crate) const BLANKS: [u8; 4] = *b"0._-";

/// The digit that a byte spells, with 0 for a blank.
#[inline(always)]
pub(crate) const fn cell_value(byte: u8) -> Option<u8> {
    match byte {
        b'0'..=b'9' => Some(byte - b'0'),
        b'.' | b'_' | b'-' => Some(0),
        _ => None,
    }
}

#[inline(always)]
pub(crate) const fn is_cell(byte: u8) -> bool {
    // No short circuits, so that loops over a grid vectorise.
    (byte.wrapping_sub(b'0') < 10) | (byte == b'.') | (byte == b'_') | (byte == b'-')
}

/// Whether each byte is a digit or a blank.
#[inline]
pub(crate) fn is_plain(text: &Plain) -> bool {
    text.iter().fold(true, |all, &byte| all & is_cell(byte))
}

/// The two kinds of grid that a record can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The clues, with blanks between them.
    Puzzle,
    /// The finished grid.
    Solution,
}

impl Role {
    pub(crate) const BOTH: [Role; 2] = [Role::Puzzle, Role::Solution];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Role::Puzzle => "puzzle",
            Role::Solution => "solution",
        }
    }

    pub(crate) fn other(self) -> Role {
        match self {
            Role::Puzzle => Role::Solution,
            Role::Solution => Role::Puzzle,
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// One value for the puzzle and one for the solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ByRole<T> {
    pub puzzle: T,
    pub solution: T,
}

impl<T> ByRole<T> {
    #[inline]
    pub fn from_fn(mut make: impl FnMut(Role) -> T) -> Self {
        ByRole { puzzle: make(Role::Puzzle), solution: make(Role::Solution) }
    }
}

impl<T> std::ops::Index<Role> for ByRole<T> {
    type Output = T;

    #[inline]
    fn index(&self, role: Role) -> &T {
        match role {
            Role::Puzzle => &self.puzzle,
            Role::Solution => &self.solution,
        }
    }
}

impl<T> std::ops::IndexMut<Role> for ByRole<T> {
    #[inline]
    fn index_mut(&mut self, role: Role) -> &mut T {
        match role {
            Role::Puzzle => &mut self.puzzle,
            Role::Solution => &mut self.solution,
        }
    }
}

/// 81 cells, each a digit or 0 for a blank. It need not obey the rules.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ClassicGrid(pub [u8; CELLS]);

impl ClassicGrid {
    pub const EMPTY: ClassicGrid = ClassicGrid([0; CELLS]);

    /// Reads exactly 81 digits and blanks.
    #[inline]
    pub fn from_plain(text: &[u8]) -> Option<ClassicGrid> {
        let plain: &Plain = text.try_into().ok()?;
        let well_formed = is_plain(plain);
        let mut grid = ClassicGrid::EMPTY;
        for (digit, &byte) in grid.0.iter_mut().zip(plain) {
            let value = byte.wrapping_sub(b'0');
            *digit = if value < 10 { value } else { 0 };
        }
        well_formed.then_some(grid)
    }

    /// The plain spelling, with `0` for blanks.
    pub fn to_plain(self) -> Plain {
        self.0.map(|digit| b'0' + digit)
    }

    pub fn digit(&self, cell: Cell) -> u8 {
        self.0[cell.index()]
    }

    pub fn blanks(&self) -> CellSet {
        self.cells_where(|_, digit| digit == 0)
    }

    #[inline]
    pub fn cells_where(&self, mut keep: impl FnMut(Cell, u8) -> bool) -> CellSet {
        CellSet::from_fn(|cell| keep(cell, self.digit(cell)))
    }
}

impl fmt::Display for ClassicGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.to_plain()))
    }
}

impl fmt::Debug for ClassicGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
