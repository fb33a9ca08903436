//! A grid of any size.

use smallvec::SmallVec;

use super::{BoxShape, Cell, Cells, ClassicGrid, Spelling, Symbols};

/// The value of a cell that is neither a digit nor a blank.
pub(crate) const STRAY: u8 = 31;

/// What the cells of one grid hold. Up to 9x9 they need no allocation.
pub(crate) type CellValues = SmallVec<[u8; 96]>;

/// Cells row by row, each a digit, 0 for a blank, or [`STRAY`]. It need not obey the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub shape: BoxShape,
    /// How its input writes digits, and so how messages and drawings do.
    pub symbols: Symbols,
    pub cells: CellValues,
}

impl Grid {
    #[inline]
    pub fn empty(Spelling { shape, symbols, .. }: Spelling) -> Grid {
        let cells = match shape.cells() {
            cells @ ..=96 => SmallVec::from_buf_and_len([0; 96], cells),
            cells => SmallVec::from_elem(0, cells),
        };
        Grid { shape, symbols, cells }
    }

    #[inline]
    pub fn from_classic(grid: ClassicGrid) -> Grid {
        let mut cells = [0; 96];
        cells[..grid.0.len()].copy_from_slice(&grid.0);
        let cells = SmallVec::from_buf_and_len(cells, grid.0.len());
        Grid { shape: BoxShape::CLASSIC, symbols: Symbols::Numbers, cells }
    }

    pub fn to_classic(&self) -> Option<ClassicGrid> {
        self.cells[..].try_into().ok().map(ClassicGrid)
    }

    /// A grid of the same shape and symbols.
    pub fn with_cells(&self, cells: &[u8]) -> Grid {
        Grid { cells: SmallVec::from_slice(cells), ..*self }
    }

    pub fn count(&self, value: u8) -> usize {
        self.cells.iter().filter(|&&cell| cell == value).count()
    }

    pub fn clues(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell != 0 && cell != STRAY).count()
    }

    /// The cells that `keep` likes, given each one's index and value.
    pub fn cells_where(&self, mut keep: impl FnMut(usize, u8) -> bool) -> Cells {
        let kept = self.cells.iter().enumerate().filter(|&(index, &value)| keep(index, value));
        kept.map(|(index, _)| Cell::at(index, self.shape)).collect()
    }

    /// The grid on one line, in its input's symbols.
    pub fn to_line(&self) -> String {
        let separator = if self.symbols == Symbols::Numbers && self.shape.side() > 9 { " " } else { "" };
        self.cells.iter().map(|&cell| self.symbols.show(cell)).collect::<Vec<_>>().join(separator)
    }
}
