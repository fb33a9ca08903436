//! Counts a puzzle's solutions, up to two.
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

/// No larger puzzle is searched.
pub(crate) const LARGEST_SIDE: usize = 16;

/// How many digits the search may place for one puzzle, unless it is 9x9. That takes a few seconds.
pub(crate) const BUDGET: u64 = 4_000_000;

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
    solve(kernel, shape, puzzles, &mut |index, found| answers[index] = found.into());
    answers
}

/// The puzzle's solution, if the search shows that it has no other.
pub(crate) fn only_solution(kernel: Kernel, shape: BoxShape, puzzle: &[u8]) -> Option<Vec<u8>> {
    let mut only = None;
    solve(kernel, shape, puzzle, &mut |_, found| {
        if let Found::One(solution) = found {
            only = Some(solution());
        }
    });
    only
}

/// [`Solutions`] as a search hands them over, with nothing copied yet.
enum Found<'a> {
    None,
    /// Most callers never ask for the grid, so this function makes it on demand.
    One(&'a dyn Fn() -> Vec<u8>),
    Several([&'a [u8]; 2]),
    OverBudget,
}

impl From<Found<'_>> for Solutions {
    fn from(found: Found<'_>) -> Solutions {
        match found {
            Found::None => Solutions::None,
            Found::One(_) => Solutions::One,
            Found::Several(both) => Solutions::Several(Box::new(both.map(<[u8]>::to_vec))),
            Found::OverBudget => Solutions::OverBudget,
        }
    }
}

/// Calls `answer` with each puzzle's index and what was found, in any order.
fn solve(kernel: Kernel, shape: BoxShape, puzzles: &[u8], answer: &mut dyn FnMut(usize, Found<'_>)) {
    assert!(puzzles.len().is_multiple_of(shape.cells()), "a grid has the cells of its shape");
    if shape != BoxShape::CLASSIC {
        return weighted::solve(shape, puzzles, BUDGET, answer);
    }
    let puzzles = puzzles.as_chunks::<CELLS>().0;
    let ended = |index: usize, end: End<'_>| match end {
        End::Found([]) => answer(index, Found::None),
        End::Found([only]) => answer(index, Found::One(&|| only.solution().to_vec())),
        End::Found([first, second, ..]) => answer(index, Found::Several([&first.solution(), &second.solution()])),
        End::GaveUp => weighted::solve(shape, &puzzles[index], u64::MAX, &mut |_, found| answer(index, found)),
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
        2,
        ended,
    );
}
