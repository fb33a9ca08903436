//! Says what is wrong with a record's grids. Only records that a kernel did not pass come here.

use crate::bytes::{any_of, has_any};
use crate::finding::{Code, CodeSet, Fault, Problem};
use crate::grid::{BoxShape, ByRole, Cell, Cells, Grid, Reading, Role, STRAY, Spelling, Unit};
use crate::kernel::Kernel;
use crate::kernel::any_size::{self, Word};
use crate::text::quoted;

/// The codes that [`explain`] would give, without the cells and the messages.
#[inline]
pub fn codes(kernel: Kernel, readings: &ByRole<Option<Reading>>, scratch: &mut Vec<Problem>) -> CodeSet {
    let Some(faults) = any_size::faults_in(kernel, readings) else {
        scratch.clear();
        explain(readings, ByRole::default(), scratch);
        return scratch.iter().map(Problem::code).collect();
    };
    let mut codes = CodeSet::default();
    codes.add_if(Code::RowRepeat, faults.row);
    codes.add_if(Code::ColumnRepeat, faults.column);
    codes.add_if(Code::BoxRepeat, faults.boxed);
    codes.add_if(Code::BlankCell, faults.blank);
    codes.add_if(Code::ClueMismatch, faults.mismatch);
    codes.add_if(Code::ClueConflict, faults.conflict);
    codes
}

/// Adds every problem of the grids that are `Some`: the solution's, the puzzle's, then their mismatches.
pub(crate) fn explain(readings: &ByRole<Option<Reading>>, spellings: ByRole<Spelling>, problems: &mut Vec<Problem>) {
    for role in [Role::Solution, Role::Puzzle] {
        let Some(reading) = &readings[role] else { continue };
        let problem = |fault, cells| Problem::new(role, spellings[role], fault, cells);
        spelling_problems(reading, &mut |fault, cells| problems.push(problem(fault, cells)));
        if let Some(grid) = reading.shaped() {
            // A constant shape unrolls the loops and turns their divisions into multiplications.
            match grid.shape {
                BoxShape::CLASSIC => repeats::<u64, 9>(&grid.cells, BoxShape::CLASSIC, problem, problems),
                shape => repeats::<u128, { BoxShape::LARGEST_SIDE }>(&grid.cells, shape, problem, problems),
            }
            if role == Role::Solution && has_any(&grid.cells, |lanes| any_of(lanes, [0])) {
                problems.push(problem(Fault::Blanks, grid.cells_where(|_, value| value == 0)));
            }
        }
    }
    if let [Some(puzzle), Some(solution)] = Role::BOTH.map(|role| readings[role].as_ref().and_then(Reading::shaped)) {
        mismatches(puzzle, solution, |fault, cells| {
            problems.push(Problem::new(Role::Solution, spellings.solution, fault, cells))
        });
    }
}

fn spelling_problems(reading: &Reading, report: &mut impl FnMut(Fault, Cells)) {
    match reading {
        Reading::Grid(_) => {}
        Reading::Stained { grid, first_stray } => {
            report(Fault::Stray(quoted(first_stray)), grid.cells_where(|_, value| value == STRAY));
        }
        Reading::WrongLength { cells, first_stray } => {
            report(Fault::Length(*cells), Cells::new());
            first_stray.iter().for_each(|stray| report(Fault::Stray(quoted(stray)), Cells::new()));
        }
        Reading::Missing => report(Fault::Missing, Cells::new()),
        Reading::Ragged => report(Fault::Ragged, Cells::new()),
        Reading::Misgrouped => report(Fault::Misgrouped, Cells::new()),
    }
}

/// Reports each digit that a unit has more than once. The side is at most `MOST`.
#[inline(always)]
fn repeats<W: Word, const MOST: usize>(
    cells: &[u8],
    shape: BoxShape,
    problem: impl Fn(Fault, Cells) -> Problem + Copy,
    problems: &mut Vec<Problem>,
) {
    let (side, cells) = (shape.side(), &cells[..shape.cells()]);
    let [mut rows, mut columns, mut boxes] = [[W::default(); MOST]; 3];
    for row in 0..side {
        for column in 0..side {
            let one = W::one(cells[row * side + column]);
            rows[row] += one;
            columns[column] += one;
            boxes[shape.box_of(row, column)] += one;
        }
    }
    unit_repeats(&rows, Unit::Row, cells, shape, problem, problems);
    unit_repeats(&columns, Unit::Column, cells, shape, problem, problems);
    unit_repeats(&boxes, Unit::Box, cells, shape, problem, problems);
}

/// Collects bits first and walks them afterwards, since a branch for each unit or cell would be mispredicted.
#[inline(always)]
fn unit_repeats<W: Word>(
    tallies: &[W],
    unit_of: impl Fn(u8) -> Unit,
    cells: &[u8],
    shape: BoxShape,
    problem: impl Fn(Fault, Cells) -> Problem,
    problems: &mut Vec<Problem>,
) {
    let side = shape.side();
    for number in positions(side, |number| tallies[number].has_repeat()) {
        let unit = unit_of(number as u8);
        for digit in tallies[number].repeated() {
            // The cells are written where they stay, since moving fresh bytes stalls.
            let last = problems.len();
            problems.push(problem(Fault::Repeat { digit, unit }, Cells::new()));
            for nth in positions(side, |nth| cells[unit.cell(nth, shape).index(shape)] == digit) {
                problems[last].cells.push(unit.cell(nth, shape));
            }
        }
    }
}

#[inline(always)]
fn positions(count: usize, test: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
    let mut bits = (0..count).fold(0_u32, |bits, at| bits | u32::from(test(at)) << at);
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

fn mismatches(puzzle: &Grid, solution: &Grid, mut report: impl FnMut(Fault, Cells)) {
    let differ = |(&clue, &digit): (&u8, &u8)| (clue != digit) & (clue.min(digit) != 0) & (clue.max(digit) != STRAY);
    let pairs = puzzle.cells.iter().zip(&solution.cells);
    if pairs.clone().fold(false, |any, pair| any | differ(pair)) {
        for (index, (&clue, &digit)) in pairs.enumerate().filter(|&(_, pair)| differ(pair)) {
            report(Fault::Mismatch { clue, digit }, Cells::from_slice(&[Cell::at(index, puzzle.shape)]));
        }
    }
}
