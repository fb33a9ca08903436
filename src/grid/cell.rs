//! Positions in a grid: cells and units.

use std::fmt;

use smallvec::SmallVec;

use super::BoxShape;

/// A position in the grid. It displays as `r4c3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    row: u8,
    column: u8,
}

/// Cells in reading order. Those of a repeat need no allocation.
pub(crate) type Cells = SmallVec<[Cell; 12]>;

impl Cell {
    /// Both count from 0.
    #[inline]
    pub(crate) fn new(row: usize, column: usize) -> Cell {
        Cell { row: row as u8, column: column as u8 }
    }

    #[inline]
    pub(crate) fn at(index: usize, shape: BoxShape) -> Cell {
        Cell::new(index / shape.side(), index % shape.side())
    }

    #[inline]
    pub(crate) fn index(self, shape: BoxShape) -> usize {
        usize::from(self.row) * shape.side() + usize::from(self.column)
    }

    /// The row, from 1 at the top.
    pub fn row(self) -> u8 {
        self.row + 1
    }

    /// The column, from 1 on the left.
    pub fn column(self) -> u8 {
        self.column + 1
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("r{}c{}", self.row(), self.column()))
    }
}

/// Cells that must all hold different digits. The number counts from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Row(u8),
    Column(u8),
    Box(u8),
}

impl Unit {
    /// The unit's cell that comes `nth` in reading order.
    #[inline(always)]
    pub fn cell(self, nth: usize, shape: BoxShape) -> Cell {
        match self {
            Unit::Row(row) => Cell::new(row.into(), nth),
            Unit::Column(column) => Cell::new(nth, column.into()),
            Unit::Box(number) => {
                let (band, stack) = (usize::from(number) / shape.rows(), usize::from(number) % shape.rows());
                Cell::new(band * shape.rows() + nth / shape.columns(), stack * shape.columns() + nth % shape.columns())
            }
        }
    }

    /// Row 1 for a row, column 1 for a column, and box 1 for a box.
    #[inline(always)]
    pub fn first_of_its_kind(self) -> Unit {
        match self {
            Unit::Row(_) => Unit::Row(0),
            Unit::Column(_) => Unit::Column(0),
            Unit::Box(_) => Unit::Box(0),
        }
    }

    /// Where the row, column and box of a 9x9 grid's cell stand among its 27 units.
    #[inline(always)]
    pub const fn indexes_of(cell: usize) -> [usize; 3] {
        [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3]
    }
}
