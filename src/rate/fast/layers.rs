//! A set of candidates in three vectors, with one lane for each digit.
//!
//! The work on one digit is plain arithmetic on a [`Layer`]. [`Layers::each`] and [`cells_of_any`] repeat it in a loop
//! over the lanes, which the compiler turns into vectors of whichever width the kernel has. Their closures must be
//! `#[inline(always)]` and have no branch.

use std::ops::{BitAnd, BitOr, Sub};

use crate::rate::sets::CellSet;

pub const LANES: usize = 16;

const BAND_CELLS: usize = 27;
const BAND: u32 = (1 << BAND_CELLS) - 1;

/// A set of cells, with a word for each band. `|` is the union, `&` the intersection and `-` the difference.
///
/// ```text
/// bit    31..27   26..18  17..9   8..0
///      | unused | row 2 | row 1 | row 0 |    Column 0 is a row's lowest bit.
/// ```
///
/// So each octal digit of a word is a *triple*: the three cells that a row shares with a box.
#[derive(Clone, Copy)]
pub struct Layer([u32; 3]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnitKind {
    Box,
    Row,
    Column,
}

impl Layer {
    pub const EMPTY: Layer = Layer([0; 3]);
    pub const ALL: Layer = Layer([BAND; 3]);

    #[inline(always)]
    pub const fn of(CellSet(cells): CellSet) -> Layer {
        Layer([cells as u32 & BAND, (cells >> BAND_CELLS) as u32 & BAND, (cells >> (2 * BAND_CELLS)) as u32])
    }

    #[inline(always)]
    pub fn cells(self) -> CellSet {
        let [top, middle, bottom] = self.0;
        CellSet(u128::from(top) | u128::from(middle) << BAND_CELLS | u128::from(bottom) << (2 * BAND_CELLS))
    }

    /// The columns of its cells in `row`.
    #[inline(always)]
    pub fn row(self, row: usize) -> u16 {
        (self.0[row / 3] >> (9 * (row % 3)) & 0o777) as u16
    }

    /// These cells if `condition` holds, and otherwise none.
    #[inline(always)]
    pub fn only_if(self, condition: bool) -> Layer {
        self & Layer([if condition { u32::MAX } else { 0 }; 3])
    }

    /// The whole of each unit of this kind that has one of these cells.
    #[inline(always)]
    pub fn whole(self, kind: UnitKind) -> Layer {
        match kind {
            UnitKind::Box => self.map(|band| down(widen(triples(columns(band))))),
            UnitKind::Row => self.map(|band| {
                let triples = triples(band);
                let rows = (triples | triples >> 3 | triples >> 6) & 0o001_001_001;
                (rows << 9).wrapping_sub(rows)
            }),
            UnitKind::Column => Layer([down(columns(self.0[0] | self.0[1] | self.0[2])); 3]),
        }
    }

    /// These cells, and all that see one of them.
    #[inline(always)]
    pub fn with_peers(self) -> Layer {
        self.whole(UnitKind::Box) | self.whole(UnitKind::Row) | self.whole(UnitKind::Column)
    }

    /// Each cell with the two others that share its box and its row.
    #[inline(always)]
    pub fn across_box(self) -> Layer {
        self.map(|band| widen(triples(band)))
    }

    /// Each cell with the two others that share its box and its column.
    #[inline(always)]
    pub fn down_box(self) -> Layer {
        self.map(|band| down(columns(band)))
    }

    #[inline(always)]
    fn map(self, change: impl Fn(u32) -> u32) -> Layer {
        Layer([change(self.0[0]), change(self.0[1]), change(self.0[2])])
    }

    #[inline(always)]
    fn zip(self, other: Layer, merge: impl Fn(u32, u32) -> u32) -> Layer {
        Layer([merge(self.0[0], other.0[0]), merge(self.0[1], other.0[1]), merge(self.0[2], other.0[2])])
    }
}

impl BitOr for Layer {
    type Output = Layer;

    #[inline(always)]
    fn bitor(self, other: Layer) -> Layer {
        self.zip(other, |a, b| a | b)
    }
}

impl BitAnd for Layer {
    type Output = Layer;

    #[inline(always)]
    fn bitand(self, other: Layer) -> Layer {
        self.zip(other, |a, b| a & b)
    }
}

impl Sub for Layer {
    type Output = Layer;

    #[inline(always)]
    fn sub(self, other: Layer) -> Layer {
        self.zip(other, |a, b| a & !b)
    }
}

/// The first cell of each triple that has a cell.
#[inline(always)]
fn triples(band: u32) -> u32 {
    (band | band >> 1 | band >> 2) & 0o111_111_111
}

/// The whole triples, from their first cells.
#[inline(always)]
fn widen(firsts: u32) -> u32 {
    (firsts << 3).wrapping_sub(firsts)
}

/// The three rows, laid over one another.
#[inline(always)]
fn columns(band: u32) -> u32 {
    (band | band >> 9 | band >> 18) & 0o777
}

/// A band with `row` in each of its rows.
#[inline(always)]
fn down(row: u32) -> u32 {
    row | row << 9 | row << 18
}

/// A [`Layer`] for each digit.
///
/// ```text
/// band 0    | digit 0 | digit 1 | ... | digit 8 | 7 unused lanes |    32 bits each
/// band 1    | digit 0 | digit 1 | ... | digit 8 | 7 unused lanes |
/// band 2    | digit 0 | digit 1 | ... | digit 8 | 7 unused lanes |
/// ```
///
/// The unused lanes are worked on too, as digits that have no candidate.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Layers([[u32; LANES]; 3]);

impl Layers {
    #[inline(always)]
    pub fn each(layer_of: impl Fn(usize) -> Layer) -> Layers {
        let mut layers = Layers([[0; LANES]; 3]);
        for digit in 0..LANES {
            [layers.0[0][digit], layers.0[1][digit], layers.0[2][digit]] = layer_of(digit).0;
        }
        layers
    }

    #[inline(always)]
    pub fn of(&self, digit: usize) -> Layer {
        Layer([self.0[0][digit], self.0[1][digit], self.0[2][digit]])
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        let mut any = 0;
        for digit in 0..LANES {
            any |= self.0[0][digit] | self.0[1][digit] | self.0[2][digit];
        }
        any == 0
    }

    #[inline(always)]
    pub fn remove(&mut self, cell: usize, digit: usize) {
        self.0[cell / BAND_CELLS][digit] &= !(1 << (cell % BAND_CELLS));
    }
}

/// The union of the layers of all digits.
#[inline(always)]
pub fn cells_of_any(layer_of: impl Fn(usize) -> Layer) -> CellSet {
    let mut union = Layer::EMPTY;
    for digit in 0..LANES {
        union = union | layer_of(digit);
    }
    union.cells()
}
