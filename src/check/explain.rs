//! Says what is wrong with a record's grids. Only records that a kernel did not pass come here.

use crate::finding::{Fault, Problem};
use crate::grid::spelling::Reading;
use crate::grid::{ByRole, CellSet, ClassicGrid, Role, Unit};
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
) -> Option<(&'r ClassicGrid, CellSet)> {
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

fn rule_problems(grid: &ClassicGrid, strays: CellSet, role: Role, problems: &mut Vec<Problem>) {
    const MORE_THAN_ONCE: u64 = 0xEE_EEEE_EEE0;
    let counts = count_digits(grid);
    let mut places = [CellSet::NONE; 10];
    // Which units are at fault is hard to predict, so they are gathered before any branch.
    let mut faulty = counts.iter().rfold(0, |set, count| set << 1 | u32::from(count & MORE_THAN_ONCE != 0));
    while faulty != 0 {
        let index = faulty.trailing_zeros() as usize;
        faulty &= faulty - 1;
        let (unit, mut repeats) = (Unit::ALL[index], counts[index] & MORE_THAN_ONCE);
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
    if role == Role::Solution && counts[..9].iter().fold(0, |all, count| all | count) & 0xF != 0 {
        let blanks = grid.blanks().without(strays);
        problems.extend((!blanks.is_empty()).then(|| Problem::new(role, Fault::Blanks, blanks)));
    }
}

/// For each of [`Unit::ALL`], a four-bit counter for blanks and one for each digit.
fn count_digits(grid: &ClassicGrid) -> [u64; 27] {
    const ONE_OF: [u64; 256] = {
        let (mut table, mut digit) = ([0; 256], 0);
        while digit < 10 {
            table[digit] = 1 << (4 * digit);
            digit += 1;
        }
        table
    };
    let mut counts = [0; 27];
    for (band, rows) in grid.0.as_chunks::<27>().0.iter().enumerate() {
        let mut down = [0; 9];
        for (nth, row) in rows.as_chunks::<9>().0.iter().enumerate() {
            let ones = row.map(|digit| ONE_OF[usize::from(digit)]);
            counts[3 * band + nth] = ones.iter().sum();
            down = std::array::from_fn(|column| down[column] + ones[column]);
        }
        (0..9).for_each(|column| counts[9 + column] += down[column]);
        (0..3).for_each(|stack| counts[18 + 3 * band + stack] = down[3 * stack..][..3].iter().sum());
    }
    counts
}
