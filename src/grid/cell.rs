//! Positions in a grid: cells, sets of cells, and the 27 units.

use std::fmt;

/// A position in the grid. It displays as `r4c3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u8);

impl Cell {
    pub(crate) fn at(index: usize) -> Cell {
        debug_assert!(index < 81);
        Cell(index as u8)
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The row, from 1 at the top to 9.
    pub fn row(self) -> u8 {
        self.0 / 9 + 1
    }

    /// The column, from 1 on the left to 9.
    pub fn column(self) -> u8 {
        self.0 % 9 + 1
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("r{}c{}", self.row(), self.column()))
    }
}

/// Gathers the lowest bit of each of eight bytes.
#[inline(always)]
pub(crate) fn low_bits(bytes: u64) -> u8 {
    ((bytes & (u64::MAX / 0xFF)).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// A set of cells, which iterates in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellSet(u128);

impl CellSet {
    pub const NONE: CellSet = CellSet(0);

    pub fn of(cell: Cell) -> CellSet {
        CellSet(1 << cell.0)
    }

    /// The cells that `keep` likes. Asking first and packing afterwards lets both steps vectorise.
    #[inline]
    pub fn from_fn(mut keep: impl FnMut(Cell) -> bool) -> CellSet {
        let mut flags = [0; 88];
        (0..81).for_each(|cell| flags[cell] = u8::from(keep(Cell(cell as u8))));
        let eights = flags.as_chunks().0.iter().rev();
        CellSet(eights.fold(0, |set, &eight| set << 8 | u128::from(low_bits(u64::from_le_bytes(eight)))))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn contains(self, cell: Cell) -> bool {
        self.0 >> cell.0 & 1 == 1
    }

    pub fn union(self, other: CellSet) -> CellSet {
        CellSet(self.0 | other.0)
    }

    pub fn without(self, other: CellSet) -> CellSet {
        CellSet(self.0 & !other.0)
    }

    pub fn within(self, unit: Unit) -> CellSet {
        const COLUMN: u128 = ((1 << 81) - 1) / 0x1FF;
        CellSet(
            self.0
                & match unit {
                    Unit::Row(n) => 0x1FF << (9 * n),
                    Unit::Column(n) => COLUMN << n,
                    Unit::Box(n) => 0o007_007_007 << (n / 3 * 27 + n % 3 * 3),
                },
        )
    }

    pub fn iter(self) -> impl Iterator<Item = Cell> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let lowest = (left != 0).then(|| Cell(left.trailing_zeros() as u8))?;
            left &= left - 1;
            Some(lowest)
        })
    }
}

/// Nine cells that must hold nine different digits. The number counts from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Row(u8),
    Column(u8),
    Box(u8),
}

impl Unit {
    /// Rows, then columns, then boxes.
    pub const ALL: [Unit; 27] = {
        let mut all = [Unit::Row(0); 27];
        let mut n = 0;
        while n < 9 {
            all[n as usize] = Unit::Row(n);
            all[n as usize + 9] = Unit::Column(n);
            all[n as usize + 18] = Unit::Box(n);
            n += 1;
        }
        all
    };

    /// Where a cell's row, column and box stand in [`Unit::ALL`].
    #[inline(always)]
    pub const fn indexes_of(cell: usize) -> [usize; 3] {
        [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3]
    }

    /// The cells of each of [`Unit::ALL`].
    #[cfg(test)]
    pub const CELLS: [[Cell; 9]; 27] = {
        let (mut cells, mut filled) = ([[Cell(0); 9]; 27], [0; 27]);
        let mut i = 0;
        while i < 3 * 81 {
            let unit = Unit::indexes_of(i / 3)[i % 3];
            cells[unit][filled[unit]] = Cell((i / 3) as u8);
            filled[unit] += 1;
            i += 1;
        }
        cells
    };
}
