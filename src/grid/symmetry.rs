//! The maps that turn a Sudoku into an equivalent one.

use super::ClassicGrid;

/// A transposition, a reordering of rows and columns, and a relabelling of digits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symmetry {
    pub transpose: bool,
    /// For each new row, the row that it comes from. It must keep bands together.
    pub rows: [u8; 9],
    pub columns: [u8; 9],
    /// The new name of each digit. Blanks stay blank.
    pub digits: [u8; 10],
}

impl Symmetry {
    #[inline]
    pub fn apply(&self, grid: &ClassicGrid) -> ClassicGrid {
        let (down, across) = if self.transpose { (1, 9) } else { (9, 1) };
        let mut image = ClassicGrid::EMPTY;
        for (cells, row) in image.0.chunks_exact_mut(9).zip(self.rows) {
            for (cell, column) in cells.iter_mut().zip(self.columns) {
                *cell = self.digits[usize::from(grid.0[usize::from(row * down + column * across)])];
            }
        }
        image
    }
}
