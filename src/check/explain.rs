//! Says what is wrong with a record's grids. Only records that a kernel did not pass come here.

use crate::finding::{Fault, Problem};
use crate::grid::spelling::Reading;
use crate::grid::{ByRole, CellSet, Grid, Role, Unit};
use crate::text::quoted;

/// Every problem of the grids that are `Some`: the solution's, the puzzle's, then their mismatches.
pub fn problems_in(readings: &ByRole<Option<Reading<'_>>>) -> Vec<Problem> {
    let mut problems = Vec::new();
    let grids = [Role::Solution, Role::Puzzle].map(|role| {
        let (grid, strays) = spelling_problems(readings[role].as_ref()?, role, &mut problems)?;
        rule_problems(grid, strays, role, &mut problems);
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
fn spelling_problems<'r>(
    reading: &'r Reading<'_>,
    role: Role,
    problems: &mut Vec<Problem>,
) -> Option<(&'r Grid, CellSet)> {
    let mut report = |fault| problems.push(Problem::new(role, fault, CellSet::NONE));
    match reading {
        Reading::Grid(grid) => return Some((grid, CellSet::NONE)),
        Reading::Stained { grid, strays, first } => {
            problems.push(Problem::new(role, Fault::Stray(quoted(first)), *strays));
            return Some((grid, *strays));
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
    const MORE_THAN_ONCE: u64 = 0xEE_EEEE_EEE0;
    let counts = count_digits(grid);
    let mut places = [CellSet::NONE; 10];
    for (&unit, count) in Unit::ALL.iter().zip(&counts) {
        let mut repeats = count & MORE_THAN_ONCE;
        while repeats != 0 {
            let digit = repeats.trailing_zeros() as u8 / 4;
            repeats &= !(0xF << (4 * digit));
            let cells = &mut places[usize::from(digit)];
            if cells.is_empty() {
                *cells = grid.cells_where(|_, held| held == digit);
            }
            problems.push(Problem::new(role, Fault::Repeat { digit, unit }, cells.within(unit)));
        }
    }
    let blanks = counts[..9].iter().map(|count| count & 0xF).sum::<u64>() as usize;
    if role == Role::Solution && blanks > strays.len() {
        problems.push(Problem::new(role, Fault::Blanks, grid.blanks().without(strays)));
    }
}

/// For each of [`Unit::ALL`], a four-bit counter for blanks and one for each digit.
fn count_digits(grid: &Grid) -> [u64; 27] {
    const ONE_OF: [u64; 256] = {
        let (mut table, mut digit) = ([0; 256], 0);
        while digit < 10 {
            table[digit] = 1 << (4 * digit);
            digit += 1;
        }
        table
    };
    let mut counts = [0; 27];
    for (row, digits) in grid.0.as_chunks::<9>().0.iter().enumerate() {
        for (column, &digit) in digits.iter().enumerate() {
            for unit in [row, 9 + column, 18 + row / 3 * 3 + column / 3] {
                counts[unit] += ONE_OF[usize::from(digit)];
            }
        }
    }
    counts
}
