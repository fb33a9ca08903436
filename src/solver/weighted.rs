//! A search that learns where a puzzle is tight.
//!
//! A sparse puzzle can hide a small contradiction in a wide-open grid, and a search that guesses
//! elsewhere proves it anew under each of millions of guesses. This one treats the puzzle as an
//! exact cover, weighs each constraint by how often it has failed, branches on the one with the
//! fewest options for its weight, and restarts so that its first guesses gain from what it learned.

use super::Solutions;
use crate::grid::{CELLS, ClassicGrid, Unit};

/// Each cell holds one digit, and each unit holds each digit once.
const CONSTRAINTS: usize = CELLS + 27 * 9;

/// A digit in a cell, numbered `9 * cell + digit - 1`.
type Placement = usize;

/// The four constraints that a placement satisfies.
const fn constraints(placement: Placement) -> [usize; 4] {
    let (cell, digit) = (placement / 9, placement % 9);
    let [row, column, block] = Unit::indexes_of(cell);
    [cell, CELLS + 9 * row + digit, CELLS + 9 * column + digit, CELLS + 9 * block + digit]
}

/// The nine placements that satisfy each constraint.
static OPTIONS: [[u16; 9]; CONSTRAINTS] = {
    let (mut options, mut filled) = ([[0; 9]; CONSTRAINTS], [0; CONSTRAINTS]);
    let mut i = 0;
    while i < 4 * 9 * CELLS {
        let constraint = constraints(i / 4)[i % 4];
        options[constraint][filled[constraint]] = (i / 4) as u16;
        filled[constraint] += 1;
        i += 1;
    }
    options
};

#[derive(Clone)]
struct State {
    grid: ClassicGrid,
    possible: [bool; 9 * CELLS],
    options_left: [u8; CONSTRAINTS],
    satisfied: [bool; CONSTRAINTS],
}

impl State {
    fn place(&mut self, placement: Placement) {
        self.grid.0[placement / 9] = (placement % 9 + 1) as u8;
        for constraint in constraints(placement) {
            self.satisfied[constraint] = true;
            OPTIONS[constraint].iter().for_each(|&rival| self.rule_out(usize::from(rival)));
        }
    }

    fn rule_out(&mut self, placement: Placement) {
        if std::mem::take(&mut self.possible[placement]) {
            constraints(placement).into_iter().for_each(|constraint| self.options_left[constraint] -= 1);
        }
    }
}

struct Search {
    failures: [u32; CONSTRAINTS],
    failures_left: u64,
    found: Vec<ClassicGrid>,
}

pub fn count(puzzle: &ClassicGrid) -> Solutions {
    let mut start = State {
        grid: ClassicGrid::EMPTY,
        possible: [true; 9 * CELLS],
        options_left: [9; CONSTRAINTS],
        satisfied: [false; CONSTRAINTS],
    };
    for (cell, &digit) in puzzle.0.iter().enumerate().filter(|&(_, &digit)| digit > 0) {
        let placement = 9 * cell + usize::from(digit) - 1;
        if !start.possible[placement] {
            return Solutions::None;
        }
        start.place(placement);
    }
    let mut search = Search { failures: [1; CONSTRAINTS], failures_left: 0, found: Vec::new() };
    // The allowance grows without bound, so some round runs to the end.
    let mut allowance = 64;
    while search.failures_left == 0 && search.found.len() < 2 {
        search.failures_left = allowance;
        search.explore(start.clone());
        allowance += allowance / 2;
    }
    match search.found[..] {
        [] => Solutions::None,
        [_] => Solutions::One,
        [first, second, ..] => Solutions::Several(Box::new([first, second])),
    }
}

impl Search {
    fn explore(&mut self, mut state: State) {
        while self.failures_left > 0 && self.found.len() < 2 {
            let Some(constraint) = self.tightest(&state) else {
                // A later round may meet an earlier round's solution again.
                if !self.found.contains(&state.grid) {
                    self.found.push(state.grid);
                }
                return;
            };
            let mut options = OPTIONS[constraint].iter().map(|&placement| usize::from(placement));
            let Some(placement) = options.find(|&placement| state.possible[placement]) else {
                self.failures[constraint] = self.failures[constraint].saturating_add(1);
                self.failures_left -= 1;
                return;
            };
            if state.options_left[constraint] == 1 {
                state.place(placement);
            } else {
                let mut guess = state.clone();
                guess.place(placement);
                self.explore(guess);
                state.rule_out(placement);
            }
        }
    }

    fn tightest(&self, state: &State) -> Option<usize> {
        let open = || (0..CONSTRAINTS).filter(|&constraint| !state.satisfied[constraint]);
        let forced =
            open().min_by_key(|&constraint| state.options_left[constraint]).filter(|&c| state.options_left[c] <= 1);
        let slack = |c: usize| (u64::from(state.options_left[c]) << 32) / u64::from(self.failures[c]);
        forced.or_else(|| open().min_by_key(|&constraint| slack(constraint)))
    }
}
