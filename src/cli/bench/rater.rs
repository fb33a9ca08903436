//! The rater on one thread, with the search that first shows each puzzle to have one solution.

use std::hint::black_box;
use std::time::Duration;

use serde::Serialize;

use super::timing::{Spread, time_in_turns, verify};
use crate::cli::status::Failure;
use crate::generate::grids::remove_clues;
use crate::generate::minimal::MinimalPuzzles;
use crate::generate::random::Random;
use crate::grid::{BoxShape, CELLS};
use crate::kernel::Kernel;
use crate::rate::{Difficulty, rate};
use crate::solver;

const PUZZLES: usize = 500;

#[derive(Serialize)]
pub struct RaterFigures {
    /// `easy` for puzzles that singles solve, or `minimal` for those from which no clue can go.
    pub puzzles: &'static str,
    pub puzzles_per_second: Spread,
}

pub fn measure(kernel: Kernel, budget: Duration) -> Result<Vec<RaterFigures>, Failure> {
    let MinimalPuzzles { puzzles: minimal, solutions: mut easy } = MinimalPuzzles::new(PUZZLES, 0);
    let mut random = Random::new(0, 0);
    for grid in &mut easy {
        remove_clues(BoxShape::CLASSIC, grid, &mut random);
    }
    let sets = [("easy", easy), ("minimal", minimal)];
    let portable = "portable".parse()?;
    let expected = sets.each_ref().map(|(_, puzzles)| solve_and_rate(portable, puzzles));
    let seconds = time_in_turns(sets.len(), budget, |set| {
        let found = solve_and_rate(kernel, black_box(&sets[set].1));
        let agreeing = found.iter().zip(&expected[set]).filter(|(found, expected)| found == expected).count();
        verify("the rater", agreeing, PUZZLES)
    })?;
    let figures = sets.iter().zip(seconds).map(|(&(puzzles, _), seconds)| RaterFigures {
        puzzles,
        puzzles_per_second: Spread::of(seconds.iter().map(|seconds| PUZZLES as f64 / seconds)),
    });
    Ok(figures.collect())
}

fn solve_and_rate(kernel: Kernel, puzzles: &[[u8; CELLS]]) -> Vec<Difficulty> {
    let mut solutions = vec![[0; CELLS]; puzzles.len()];
    solver::solve(kernel, BoxShape::CLASSIC, puzzles.as_flattened(), solutions.as_flattened_mut());
    rate(kernel, puzzles, &solutions)
}
