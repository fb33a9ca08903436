//! Counts a puzzle's solutions, up to two.
//!
//! Sixteen puzzles are searched at once, one in each vector lane: [`sweep`] propagates all lanes
//! with the same instructions, and [`lanes`] guesses and backtracks for each lane that is stuck.
//! A rare puzzle that leads this search astray goes to the slower but steadier [`weighted`] one.

mod lanes;
mod node;
mod sweep;
#[cfg(test)]
mod tests;
mod weighted;

use crate::grid::ClassicGrid;
use crate::kernel::{Core, Kernel, Task};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Solutions {
    None,
    One,
    /// Always the same two for a puzzle, whatever the kernel and its neighbours in the batch.
    Several(Box<[ClassicGrid; 2]>),
}

/// The answer for each of `puzzles`.
pub(crate) fn count(kernel: Kernel, puzzles: &[ClassicGrid]) -> Vec<Solutions> {
    struct Search<'a>(&'a [ClassicGrid]);
    impl Task for Search<'_> {
        type Output = Vec<Option<Solutions>>;

        /// The kernel's instruction set is all that this needs of it.
        #[inline(always)]
        fn run<C: Core>(self, _: C) -> Self::Output {
            lanes::search(self.0)
        }
    }
    let answers = kernel.run(Search(puzzles)).into_iter().zip(puzzles);
    answers.map(|(answer, puzzle)| answer.unwrap_or_else(|| weighted::count(puzzle))).collect()
}
