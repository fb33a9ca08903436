//! Seeded minimal 9x9 puzzles, which range from the easiest ratings to extreme ones.

use super::grids::fresh;
use super::random::Random;
use crate::grid::{BoxShape, CELLS};
use crate::kernel::Kernel;
use crate::solver::{self, Solutions};

/// Puzzles from which no clue can go without allowing a second solution. A blank is 0.
pub struct MinimalPuzzles {
    pub puzzles: Vec<[u8; CELLS]>,
    pub solutions: Vec<[u8; CELLS]>,
}

impl MinimalPuzzles {
    /// Takes the clues out of random solutions in a random order, and puts back each one that was needed.
    pub fn new(count: usize, seed: u64) -> MinimalPuzzles {
        let mut random = Random::new(seed, 0);
        let mut solutions = vec![[0; CELLS]; count];
        let mut orders: Vec<[usize; CELLS]> = vec![std::array::from_fn(|cell| cell); count];
        for (solution, order) in solutions.iter_mut().zip(&mut orders) {
            fresh(BoxShape::CLASSIC, solution, &mut random);
            random.shuffle(order);
        }
        let mut puzzles = solutions.clone();
        for turn in 0..CELLS {
            for (puzzle, order) in puzzles.iter_mut().zip(&orders) {
                puzzle[order[turn]] = 0;
            }
            let answers = solver::count(Kernel::default(), BoxShape::CLASSIC, puzzles.as_flattened());
            for (nth, answer) in answers.into_iter().enumerate() {
                if answer != Solutions::One {
                    let cell = orders[nth][turn];
                    puzzles[nth][cell] = solutions[nth][cell];
                }
            }
        }
        MinimalPuzzles { puzzles, solutions }
    }
}
