//! The size of a Sudoku, which the shape of its boxes decides.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, ErrorCode};

/// The rows and columns of one box. A grid's side is their product, so `2x3` boxes make a 6x6 grid.
///
/// ```
/// let shape: sudoku_check::BoxShape = "2x3".parse()?;
/// assert_eq!((shape.rows(), shape.columns(), shape.side()), (2, 3, 6));
/// # Ok::<(), sudoku_check::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoxShape {
    rows: u8,
    columns: u8,
}

impl BoxShape {
    /// The 3x3 boxes of a 9x9 grid.
    pub const CLASSIC: BoxShape = BoxShape { rows: 3, columns: 3 };

    pub(crate) const LARGEST_SIDE: usize = 25;

    /// The shape that each size has unless the user says otherwise: never taller than wide.
    pub(crate) const USUAL: [BoxShape; 7] = [
        BoxShape::CLASSIC,
        BoxShape { rows: 2, columns: 2 },
        BoxShape { rows: 2, columns: 3 },
        BoxShape { rows: 2, columns: 4 },
        BoxShape { rows: 3, columns: 4 },
        BoxShape { rows: 4, columns: 4 },
        BoxShape { rows: 5, columns: 5 },
    ];

    /// `None` unless both are at least 2, and the grid's side is 4, 6, 8, 9, 12, 16 or 25.
    pub fn new(rows: u8, columns: u8) -> Option<BoxShape> {
        let shape = BoxShape { rows, columns };
        (rows > 1 && columns > 1 && BoxShape::of_side(shape.side()).is_some()).then_some(shape)
    }

    /// The usual shape in a grid of `side` rows and columns, which is never taller than wide.
    pub fn of_side(side: usize) -> Option<BoxShape> {
        BoxShape::USUAL.into_iter().find(|shape| shape.side() == side)
    }

    /// The rows of a box.
    #[inline]
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    /// The columns of a box.
    #[inline]
    pub fn columns(self) -> usize {
        self.columns.into()
    }

    /// The rows of the grid, which has as many columns, boxes and digits.
    #[inline]
    pub fn side(self) -> usize {
        self.rows() * self.columns()
    }

    /// The cells of the grid.
    #[inline]
    pub fn cells(self) -> usize {
        self.side() * self.side()
    }

    /// The box that a cell lies in. All count from 0; boxes run left to right, then top to bottom.
    #[inline]
    pub(crate) fn box_of(self, row: usize, column: usize) -> usize {
        row / self.rows() * self.rows() + column / self.columns()
    }

    /// The grid's size in words, such as `6x6`.
    pub(crate) fn size(self) -> String {
        format!("{0}x{0}", self.side())
    }
}

impl Default for BoxShape {
    fn default() -> BoxShape {
        BoxShape::CLASSIC
    }
}

impl fmt::Display for BoxShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

impl FromStr for BoxShape {
    type Err = Error;

    fn from_str(text: &str) -> Result<BoxShape, Error> {
        let parse = |(rows, columns): (&str, &str)| BoxShape::new(rows.parse().ok()?, columns.parse().ok()?);
        text.split_once(['x', 'X', '×']).and_then(parse).ok_or_else(|| {
            let message = "give the rows and columns of one box, such as 3x3 for a 9x9 grid or 2x3 for a 6x6 one; \
                           a grid's side can be 4, 6, 8, 9, 12, 16 or 25";
            Error::new(ErrorCode::Usage, message)
        })
    }
}

impl serde::Serialize for BoxShape {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.rows, self.columns].serialize(serializer)
    }
}
