//! Rates 9x9 puzzles on the classic Sudoku Explainer scale, which `docs/scale.md` describes.
//!
//! The [`plain`] rater takes one step at a time, as the scale defines it. The [`fast`] one gives the same
//! difficulty without the steps.
//!
//! A grid is its cells row by row, each from 0 for a blank up to 9.

mod board;
mod fast;
mod plain;
mod scale;
mod sets;
mod step;
#[cfg(test)]
mod tests;

pub use scale::{Difficulty, Level, ParseRatingError, Rating, Technique};
pub use step::{Action, Candidate, Step, Walkthrough};

use crate::grid::CELLS;
use crate::kernel::Kernel;

/// The difficulty of each of `puzzles`. Each must have exactly one solution, at the same index of `solutions`.
pub fn rate(kernel: Kernel, puzzles: &[[u8; CELLS]], solutions: &[[u8; CELLS]]) -> Vec<Difficulty> {
    assert_eq!(puzzles.len(), solutions.len(), "each puzzle has its solution");
    fast::rate(kernel, puzzles, solutions)
}

/// Each step that the scale takes on `puzzle`, which must have exactly one solution.
pub fn walk_through(puzzle: &[u8; CELLS]) -> Walkthrough {
    plain::walk_through(puzzle)
}
