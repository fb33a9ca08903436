//! A grid as its rows and columns, either of which can become the rows of its form.

/// The most lines in one direction.
pub const MOST: usize = 9;

/// Every order of three things. The first two are also the orders of two.
pub const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]];

/// A grid whose boxes have `BOX` rows and columns. Direction 0 is the grid, and 1 is its transpose.
pub struct Lines<const BOX: usize> {
    /// By direction and row. A row is padded to the size of a vector, so that two compare in one step.
    pub cells: [[[u8; 16]; MOST]; 2],
    /// By direction and row, a bit for each column that has a clue.
    pub filled: [[u16; MOST]; 2],
    /// By direction and row, a bit for each earlier row of its band that is the same, as empty ones are.
    pub twins: [[u16; MOST]; 2],
}

impl<const BOX: usize> Lines<BOX> {
    pub const SIDE: usize = BOX * BOX;

    pub fn of(grid: &[u8]) -> Self {
        let grid = &grid[..Self::SIDE * Self::SIDE];
        let mut lines = Lines { cells: [[[0; 16]; MOST]; 2], filled: [[0; MOST]; 2], twins: [[0; MOST]; 2] };
        for row in 0..Self::SIDE {
            for column in 0..Self::SIDE {
                lines.cells[0][row][column] = grid[row * Self::SIDE + column];
                lines.cells[1][column][row] = grid[row * Self::SIDE + column];
            }
        }
        for (direction, rows) in lines.cells.iter().enumerate() {
            for row in 0..Self::SIDE {
                let blanks = wide::u8x16::from_array(rows[row]).simd_eq(wide::u8x16::splat(0));
                lines.filled[direction][row] = !blanks.to_bitmask() as u16;
                for earlier in row - row % BOX..row {
                    lines.twins[direction][row] |= u16::from(rows[earlier] == rows[row]) << earlier;
                }
            }
        }
        lines
    }

    /// A bit for each line of the band, or the stack, that `line` is in.
    pub fn band_of(line: usize) -> u16 {
        ((1 << BOX) - 1) << (line - line % BOX)
    }
}

/// A row of a form, in four bits a cell with the first cell highest. A lesser row is a lesser number.
pub type Row = u64;
