//! The fast rater. It gives the plain rater's difficulty for every puzzle.
//!
//! **Up to the XYZ-wing, it takes all steps of a technique at once.** What such a step removes can still be removed
//! after any other step, by the same technique or an easier one. So the order of these steps changes neither the
//! hardest one nor the board on which they run out.
//!
//! **Above that, it takes the plain rater's very step.** There the order does matter, since a removal can destroy
//! a unique rectangle. Most of the work is to show cheaply that a technique has no step, or where its step must be.
//! It stops early once it can show that no later step is harder.
//!
//! All of it uses the solution. It tells the one *right* candidate of each cell from the *wrong* ones, and only wrong ones
//! can be removed. For example, a hidden single is a right candidate whose digit has no wrong one in some unit.
//!
//! Functions here are `#[inline(always)]`, so that they are compiled for each kernel's instructions.

mod chains;
mod layers;
mod locked;
mod singles;
mod state;
mod subsets;
#[cfg(test)]
mod tests;
mod triples;
mod uniqueness;
mod wings;

use super::board::Board;
use super::plain;
use super::scale::{Difficulty, Technique};
use super::step::Step;
use crate::grid::CELLS;
use crate::kernel::{Core, Kernel, Task};
use chains::Chains;
use state::{Removals, State};
use subsets::Subsets;

pub fn rate(kernel: Kernel, puzzles: &[[u8; CELLS]], solutions: &[[u8; CELLS]]) -> Vec<Difficulty> {
    struct Rate<'a> {
        puzzles: &'a [[u8; CELLS]],
        solutions: &'a [[u8; CELLS]],
    }
    impl Task for Rate<'_> {
        type Output = Vec<Difficulty>;

        /// The kernel's instruction set is all that this needs of it.
        #[inline(always)]
        fn run<C: Core>(self, _: C) -> Vec<Difficulty> {
            let mut difficulties = Vec::with_capacity(self.puzzles.len());
            let mut chains = Chains::new();
            for (puzzle, solution) in self.puzzles.iter().zip(self.solutions) {
                difficulties.push(rate_one(puzzle, solution, &mut chains));
            }
            difficulties
        }
    }
    kernel.run(Rate { puzzles, solutions })
}

#[inline(always)]
fn rate_one(puzzle: &[u8; CELLS], solution: &[u8; CELLS], chains: &mut Chains) -> Difficulty {
    let mut state = State::of(puzzle, solution);
    singles::fill_easiest(&mut state);
    singles::fill(&mut state);
    if state.is_solved() {
        return state.difficulty;
    }
    let (subsets, mut removals) = (Subsets::of(&state, solution), Removals::default());
    chains.forget();
    while !state.is_solved() {
        if !take_easy_steps(&mut state, &subsets) {
            let board = state.board();
            if !take_sets_or_wings(&mut state, &board, &subsets, &mut removals) {
                let Some(step) = hard_step(&board, solution, &removals, chains) else { return Difficulty::Extreme };
                let is_hardest = !state.has_reached(step.value);
                state.take(&step);
                // At lower values, most puzzles go on to need a harder step.
                let is_worth_trying = is_hardest && step.value > Technique::MixedChain.base();
                if is_worth_trying && needs_nothing_harder(state.clone(), &subsets, &mut removals, chains) {
                    break;
                }
            }
        }
        singles::fill(&mut state);
    }
    state.difficulty
}

/// Whether steps that cost nothing more finish the puzzle, when all are taken at once. The state must have reached
/// a mixed chain.
///
/// This uses only techniques whose removals stay possible after any other step, as those of forcing chains do. So if
/// they finish the puzzle, one of them applies wherever the plain rater goes, and it never takes a harder step.
#[inline(always)]
fn needs_nothing_harder(mut state: State, subsets: &Subsets, removals: &mut Removals, chains: &mut Chains) -> bool {
    let bookmark = chains.bookmark();
    chains.remove_known(&mut state);
    loop {
        singles::fill(&mut state);
        if state.is_solved() {
            return true;
        }
        if locked::remove_all(&mut state) {
            continue;
        }
        let board = state.board();
        if !chains.remove_all(&board, &mut state) && !take_sets_or_wings(&mut state, &board, subsets, removals) {
            chains.go_back(bookmark);
            return false;
        }
    }
}

/// Takes the steps of one technique up to claiming, and returns whether there were any. It is the easiest that
/// has some, or else one that costs nothing more.
///
/// Direct claiming is not among them. Wherever it applies, a hidden single or direct pointing does too.
#[inline(always)]
fn take_easy_steps(state: &mut State, subsets: &Subsets) -> bool {
    if state.has_reached(Technique::Claiming.base()) {
        return locked::remove_all(state);
    }
    if state.has_reached(Technique::Pointing.base()) {
        if state.remove(&locked::pointed(state), Technique::Pointing) {
            return true;
        }
    } else if state.place(locked::direct_pointing(state), Technique::DirectPointing) {
        return true;
    }
    let [by_pairs, by_triples] = subsets.direct(&state.board());
    state.place(by_pairs, Technique::DirectHiddenPair)
        || state.place(singles::naked(state), Technique::NakedSingle)
        || state.place(by_triples, Technique::DirectHiddenTriple)
        || state.remove(&locked::pointed(state), Technique::Pointing)
        || state.remove(&locked::claimed(state), Technique::Claiming)
}

/// Takes the steps of the easiest set, fish or wing up to the XYZ-wing, and returns whether there were any.
/// If not, `removals` is left with those of larger patterns.
#[inline(always)]
fn take_sets_or_wings(state: &mut State, board: &Board, subsets: &Subsets, removals: &mut Removals) -> bool {
    removals.clear();
    subsets.find(state, board, removals);
    if !removals.has_any_up_to(Technique::HiddenTriple) {
        wings::find(state, board, removals);
    }
    let has_any = removals.has_any_up_to(Technique::XyzWing);
    if has_any {
        state.remove_easiest(removals);
    }
    has_any
}

/// The plain rater's next step, on a board where nothing up to the XYZ-wing applies.
#[inline(always)]
fn hard_step(board: &Board, solution: &[u8; CELLS], removals: &Removals, chains: &mut Chains) -> Option<Step> {
    if let Some(step) = uniqueness::loops(board) {
        return Some(step);
    }
    if removals.has_any_up_to(Technique::HiddenQuad) {
        return plain::subsets::of_four(board);
    }
    if let Some(step) = uniqueness::bug(board) {
        return Some(step);
    }
    if removals.has_any_up_to(Technique::AlignedPair) {
        return plain::aligned::pair(board);
    }
    if let Some(step) = chains.easiest(board, solution) {
        return Some(step);
    }
    triples::first(board)
}
