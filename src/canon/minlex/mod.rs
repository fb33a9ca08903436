//! The minlex form: of all grids that are equivalent to one, the least as a string, with 0 for a blank.
//!
//! [`search`] builds it a row at a time, and keeps every arrangement that gives the least rows so far.
//! A solved 9x9 grid has 23,328 arrangements with the least first row, so [`solved`] finds the few
//! with the least second row directly.

mod lines;
mod search;
mod solved;
#[cfg(test)]
mod tests;

use crate::grid::{BoxShape, CellValues};
use lines::Lines;
use search::Search;

/// The form of a grid whose shape [has one](super::has_form). Each cell is a digit or 0, and the grid
/// need not obey the rules.
pub fn minlex(shape: BoxShape, cells: &[u8]) -> CellValues {
    match shape.side() {
        4 => Search::from_top(&Lines::<2>::of(cells)).finish(),
        9 => {
            let lines = Lines::<3>::of(cells);
            if solved::is_solved(&lines) {
                return Search::from_two_rows(&lines, &solved::least_starts(&lines)).finish();
            }
            Search::from_top(&lines).finish()
        }
        side => panic!("a {side}x{side} grid has no minlex form"),
    }
}
