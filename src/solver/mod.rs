//! Solves puzzles, and counts their solutions.
//!
//! Sixteen 9x9 puzzles are searched at once, one in each vector lane: [`sweep`] propagates all lanes
//! with the same instructions, and [`lanes`] guesses and backtracks for each lane that is stuck.
//! A rare puzzle that takes too many guesses goes to the [`weighted`] search, which is slower on most
//! puzzles but far faster on those. So do puzzles of other sizes.
//!
//! A grid is its cells row by row, each from 0 for a blank up to the side.

mod lanes;
mod minimal;
mod node;
mod sweep;
#[cfg(test)]
mod tests;
mod weighted;

use crate::grid::{BoxShape, CELLS};
use crate::kernel::Kernel;
use lanes::End;
pub(crate) use minimal::redundant_clues;
use node::Node;
use weighted::Goal;

/// No larger puzzle is searched.
pub(crate) const LARGEST_SIDE: usize = 16;

/// How many digits the search may place for one puzzle, unless it is 9x9. That takes a few seconds.
pub(crate) const BUDGET: u64 = 4_000_000;

/// How many more it may place for each solution beyond two that it is asked to count.
const BUDGET_PER_SOLUTION: u64 = 64;

/// No count goes higher.
pub(crate) const MOST_COUNTED: u32 = 1_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Solutions {
    None,
    One,
    /// Always the same two for a puzzle, whatever the kernel and its neighbours in the batch.
    Several(Box<[Vec<u8>; 2]>),
    /// The answer is unknown: the puzzle needs more than [`BUDGET`], or is beyond [`LARGEST_SIDE`].
    OverBudget,
}

/// The answer for each of `puzzles`, which lie end to end.
pub(crate) fn count(kernel: Kernel, shape: BoxShape, puzzles: &[u8]) -> Vec<Solutions> {
    let mut answers = vec![Solutions::OverBudget; puzzles.len() / shape.cells()];
    search(kernel, shape, puzzles, 2, &mut |index, found| answers[index] = found.into());
    answers
}

/// As [`count`], and writes each puzzle's only solution to its place in `solutions`, which is as long
/// as `puzzles`. The places of the other puzzles are left as they are.
pub(crate) fn solve(kernel: Kernel, shape: BoxShape, puzzles: &[u8], solutions: &mut [u8]) -> Vec<Solutions> {
    let cells = shape.cells();
    let mut answers = vec![Solutions::OverBudget; puzzles.len() / cells];
    search(kernel, shape, puzzles, 2, &mut |index, found| {
        if let Found::One(write) = found {
            write(&mut solutions[index * cells..][..cells]);
        }
        answers[index] = found.into();
    });
    answers
}

/// How many solutions each of `puzzles` has, or `limit` if that is less. `None` stands for
/// [`Solutions::OverBudget`]. The limit is from 1 to one more than [`MOST_COUNTED`], which settles a count of that many.
pub(crate) fn count_to(kernel: Kernel, shape: BoxShape, puzzles: &[u8], limit: u32) -> Vec<Option<u32>> {
    assert!((1..=MOST_COUNTED + 1).contains(&limit), "callers refuse any other limit");
    let mut counts = vec![None; puzzles.len() / shape.cells()];
    search(kernel, shape, puzzles, limit, &mut |index, found| {
        counts[index] = match found {
            Found::None => Some(0),
            Found::One(_) => Some(1),
            Found::Several { count, .. } => Some(count),
            Found::OverBudget => None,
        };
    });
    counts
}

/// The puzzle's solution, if the search shows that it has no other.
pub(crate) fn only_solution(kernel: Kernel, shape: BoxShape, puzzle: &[u8]) -> Option<Vec<u8>> {
    let mut solution = vec![0; puzzle.len()];
    (solve(kernel, shape, puzzle, &mut solution) == [Solutions::One]).then_some(solution)
}

/// [`Solutions`] as a search hands them over, with nothing copied yet.
#[derive(Clone, Copy)]
enum Found<'a> {
    None,
    /// Most callers never ask for the grid, so this function writes it on demand.
    One(&'a dyn Fn(&mut [u8])),
    Several {
        count: u32,
        two: [&'a [u8]; 2],
    },
    OverBudget,
}

impl From<Found<'_>> for Solutions {
    fn from(found: Found<'_>) -> Solutions {
        match found {
            Found::None => Solutions::None,
            Found::One(_) => Solutions::One,
            Found::Several { two, .. } => Solutions::Several(Box::new(two.map(<[u8]>::to_vec))),
            Found::OverBudget => Solutions::OverBudget,
        }
    }
}

/// Looks for `wanted` solutions. Calls `answer` with each puzzle's index and what was found, in any order.
fn search(kernel: Kernel, shape: BoxShape, puzzles: &[u8], wanted: u32, answer: &mut dyn FnMut(usize, Found<'_>)) {
    assert!(puzzles.len().is_multiple_of(shape.cells()), "a grid has the cells of its shape");
    if shape != BoxShape::CLASSIC {
        let budget = BUDGET + BUDGET_PER_SOLUTION * u64::from(wanted.saturating_sub(2));
        return weighted::solve(shape, puzzles, Goal { wanted, budget }, answer);
    }
    let puzzles = puzzles.as_chunks::<CELLS>().0;
    let ended = |index: usize, end: End<'_>| match end {
        End::Found { kept: [], .. } => answer(index, Found::None),
        End::Found { kept: [only], .. } => answer(index, Found::One(&|cells| cells.copy_from_slice(&only.solution()))),
        End::Found { count, kept: [first, second, ..] } => {
            answer(index, Found::Several { count, two: [&first.solution(), &second.solution()] });
        }
        End::GaveUp => {
            let goal = Goal { wanted, budget: u64::MAX };
            weighted::solve(shape, &puzzles[index], goal, &mut |_, found| answer(index, found));
        }
    };
    #[expect(
        clippy::redundant_closure,
        reason = "a function passed by name may be called without the kernel's instructions"
    )]
    lanes::search(
        kernel,
        puzzles,
        #[inline(always)]
        |puzzle| Node::of(puzzle),
        wanted,
        ended,
    );
}
