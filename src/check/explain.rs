//! Says what is wrong with a record's grids. Only records that a kernel did not pass come here.

use crate::finding::{Fault, Problem};
use crate::grid::spelling::Reading;
use crate::grid::{ByRole, Cell, CellSet, Grid, Role, Unit};
use crate::kernel::Kernel;
use crate::text::quoted;

/// Every problem of the grids that are `Some`: the solution's, the puzzle's, then their mismatches.
pub fn problems_in(readings: &ByRole<Option<Reading<'_>>>, kernel: Kernel) -> Vec<Problem> {
    let mut problems = Vec::new();
    let grids = [Role::Solution, Role::Puzzle].map(|role| {
        let (grid, strays) = spelling_problems(readings[role].as_ref()?, role, &mut problems)?;
        let plain = grid.to_plain();
        let alone = ByRole::from_fn(|which| (which == role).then_some(&plain));
        if !kernel.passes(alone.puzzle, alone.solution) {
            rule_problems(&grid, strays, role, &mut problems);
        }
        Some(grid)
    });
    if let [Some(solution), Some(puzzle)] = grids {
        let changed =
            puzzle.cells_where(|cell, clue| (clue != 0) & (solution.digit(cell) != 0) & (solution.digit(cell) != clue));
        problems.extend(changed.iter().map(|cell| {
            let fault = Fault::Mismatch { clue: puzzle.digit(cell), digit: solution.digit(cell) };
            Problem::new(Role::Solution, fault, CellSet::of(cell))
        }));
    }
    problems
}

/// Returns the grid and its unreadable cells, if the value has 81 cells to go on with.
fn spelling_problems(reading: &Reading<'_>, role: Role, problems: &mut Vec<Problem>) -> Option<(Grid, CellSet)> {
    let mut report = |fault| problems.push(Problem::new(role, fault, CellSet::NONE));
    match reading {
        Reading::Grid(grid) => return Some((*grid, CellSet::NONE)),
        Reading::Stained { grid, strays, first } => {
            problems.push(Problem::new(role, Fault::Stray(quoted(first)), *strays));
            return Some((*grid, *strays));
        }
        Reading::WrongLength { cells, first_stray } => {
            report(Fault::Length(*cells));
            first_stray.iter().for_each(|stray| report(Fault::Stray(quoted(stray))));
        }
        Reading::Missing => report(Fault::Missing),
        Reading::Ragged => report(Fault::Ragged),
        Reading::Misgrouped => report(Fault::Misgrouped),
    }
    None
}

fn rule_problems(grid: &Grid, strays: CellSet, role: Role, problems: &mut Vec<Problem>) {
    let mut places = [CellSet::NONE; 10];
    let (mut once, mut twice) = ([0_u16; 27], [0_u16; 27]);
    for (cell, &digit) in grid.0.iter().enumerate() {
        places[usize::from(digit)] = places[usize::from(digit)].union(CellSet::of(Cell::at(cell)));
        for unit in Unit::indexes_of(cell) {
            twice[unit] |= once[unit] & 1 << digit;
            once[unit] |= 1 << digit;
        }
    }
    for (unit, twice) in Unit::ALL.into_iter().zip(twice) {
        let mut digits = twice & !1;
        while digits != 0 {
            let digit = digits.trailing_zeros() as u8;
            digits &= digits - 1;
            problems.push(Problem::new(role, Fault::Repeat { digit, unit }, places[usize::from(digit)].within(unit)));
        }
    }
    let blanks = places[0].without(strays);
    if role == Role::Solution && !blanks.is_empty() {
        problems.push(Problem::new(role, Fault::Blanks, blanks));
    }
}
