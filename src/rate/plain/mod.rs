//! The plain rater: it applies the first step that the techniques find, and starts again from the top.
//!
//! Every step removes a candidate, so a puzzle takes at most 729 of them.

pub mod aligned;
pub mod bug;
pub mod chains;
pub mod locked;
pub mod loops;
mod singles;
pub mod subsets;
mod wings;

use super::board::Board;
use super::scale::{Difficulty, Technique};
use super::step::{Step, Walkthrough};
use crate::grid::CELLS;

/// The techniques, in the order in which the scale tries them. Each gives its first step.
const TECHNIQUES: [fn(&Board) -> Option<Step>; 24] = [
    singles::last_cell,
    singles::hidden_in_box,
    singles::hidden_in_line,
    locked::direct_pointing,
    locked::direct_claiming,
    |board| subsets::direct_hidden(board, 2, Technique::DirectHiddenPair),
    singles::naked,
    |board| subsets::direct_hidden(board, 3, Technique::DirectHiddenTriple),
    locked::pointing,
    locked::claiming,
    |board| subsets::naked(board, 2, Technique::NakedPair),
    |board| subsets::fish(board, 2, Technique::XWing),
    |board| subsets::hidden(board, 2, Technique::HiddenPair),
    |board| subsets::naked(board, 3, Technique::NakedTriple),
    |board| subsets::fish(board, 3, Technique::Swordfish),
    |board| subsets::hidden(board, 3, Technique::HiddenTriple),
    wings::xy,
    wings::xyz,
    loops::easiest,
    subsets::of_four,
    bug::first,
    aligned::pair,
    chains::easiest,
    aligned::triple,
];

pub fn walk_through(puzzle: &[u8; CELLS]) -> Walkthrough {
    let mut board = Board::of(puzzle);
    let (mut steps, mut difficulty) = (Vec::new(), Difficulty::NO_STEP);
    while !board.empty().is_empty() {
        let Some(step) = next_step(&board) else {
            return Walkthrough { steps, difficulty: Difficulty::Extreme };
        };
        board.apply(&step.action);
        difficulty.raise(step.value, step.technique);
        steps.push(step);
    }
    Walkthrough { steps, difficulty }
}

fn next_step(board: &Board) -> Option<Step> {
    TECHNIQUES.iter().find_map(|technique| technique(board))
}
