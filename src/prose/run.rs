//! A run of cells that was found in a text, with where its lines and items end.

use smallvec::SmallVec;

use crate::bytes::{any_of, has_any};
use crate::grid::{BoxShape, STRAY};

/// Cells that follow each other.
#[derive(Default)]
pub struct Run {
    /// `1-9` and `A-P` for digits, [`OUT_OF_RANGE`] for other numbers, and blanks as they were written.
    pub(super) cells: Vec<u8>,
    /// How many of its groups are neither one cell nor whole rows, such as the `534` of `534 678 912`.
    pub partial_rows: usize,
    /// How many of those do not fit the boxes either, such as `5346` in a 9x9 grid.
    pub irregular: usize,
    /// How many of its cells are in groups like `0.4` or `3.1415927`, which could also be a box or a row.
    pub in_decimals: usize,
    /// It touches a word, with nothing between them.
    pub is_glued: bool,
    /// How many cells stand before each line end.
    pub(super) line_ends: Counts,
    /// The same for the end of each item that could be a row: a bracket, a `;`, a `/`, a `\\` or a long group.
    pub(super) item_ends: Counts,
}

/// Numbers of cells. Those of a grid's rows need no allocation.
pub type Counts = SmallVec<[usize; 16]>;

/// No grid has more cells, so a longer run needs no note of where its lines and items end.
const MOST_ENDS: usize = BoxShape::LARGEST_SIDE * BoxShape::LARGEST_SIDE;

/// The cell for a number that is no digit of the grid.
pub(super) const OUT_OF_RANGE: u8 = b'!';

/// How a run stores a cell of this value. [`Run::values`] is its inverse.
#[inline]
pub(super) fn cell_of_value(value: u8) -> u8 {
    match value {
        STRAY => OUT_OF_RANGE,
        0..=9 => b'0' + value,
        _ => b'A' + value - 10,
    }
}

impl Run {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// The cells in [`Notation::Decoded`](crate::grid::Notation::Decoded).
    pub fn decoded(&self) -> impl Iterator<Item = u8> + Clone {
        self.cells.iter().map(|&cell| if matches!(cell, b'*' | b'?' | b'x') { b'.' } else { cell })
    }

    pub fn values(&self) -> impl Iterator<Item = u8> + Clone {
        self.decoded().map(|cell| match cell {
            OUT_OF_RANGE => STRAY,
            _ => char::from(cell).to_digit(36).unwrap_or(0) as u8,
        })
    }

    pub fn has_blank(&self) -> bool {
        has_any(&self.cells, |lanes| any_of(lanes, *b"0._-*?x"))
    }

    /// How many cells it has on each line.
    pub fn line_lengths(&self) -> Counts {
        self.lengths(&self.line_ends)
    }

    /// How many cells it has in each item, such as a pair of brackets.
    pub fn item_lengths(&self) -> Counts {
        self.lengths(&self.item_ends)
    }

    fn lengths(&self, ends: &[usize]) -> Counts {
        let (mut lengths, mut start) = (Counts::new(), 0);
        // A full stop may have been taken off since the last end was noted.
        for end in ends.iter().map(|&end| end.min(self.len())).chain([self.len()]) {
            if end > start {
                lengths.push(end - start);
                start = end;
            }
        }
        lengths
    }

    pub(super) fn end_item(&mut self) {
        if self.item_ends.len() < MOST_ENDS && self.item_ends.last() != Some(&self.len()) {
            self.item_ends.push(self.len());
        }
    }

    /// Appends `other`, and empties it. Its end counts as the end of a line.
    pub(super) fn take_from(&mut self, other: &mut Run) {
        let start = self.len();
        if start <= MOST_ENDS && !(other.cells.is_empty() && start == 0) {
            for &end in &other.item_ends {
                self.item_ends.push(start + end);
            }
            if !other.cells.is_empty() {
                self.line_ends.push(start + other.len());
            }
        }
        self.cells.extend_from_slice(&other.cells);
        self.partial_rows += other.partial_rows;
        self.irregular += other.irregular;
        self.in_decimals += other.in_decimals;
        self.is_glued |= other.is_glued;
        other.clear();
    }

    pub(super) fn remove_first(&mut self, count: usize) {
        self.cells.drain(..count);
        for end in self.line_ends.iter_mut().chain(&mut self.item_ends) {
            *end = end.saturating_sub(count);
        }
    }

    /// `places` are in order, and count the cells before each row.
    pub(super) fn insert_blank_rows(&mut self, places: &[usize], side: usize) {
        for &place in places.iter().rev() {
            let place = place.min(self.len());
            self.cells.splice(place..place, std::iter::repeat_n(b'-', side));
        }
        self.line_ends.clear();
        self.item_ends.clear();
    }

    pub(super) fn clear(&mut self) {
        self.cells.clear();
        self.line_ends.clear();
        self.item_ends.clear();
        self.partial_rows = 0;
        self.irregular = 0;
        self.in_decimals = 0;
        self.is_glued = false;
    }
}
