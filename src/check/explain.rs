//! Says what is wrong with a record's grids. Only records that a kernel did not pass come here.

use crate::finding::{Code, CodeSet, Fault, Problem};
use crate::grid::{BoxShape, ByRole, Cell, Cells, Grid, Reading, Role, STRAY, Spelling, Unit};
use crate::kernel::{Kernel, any_size};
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
        let mut report = |fault, cells| problems.push(Problem::new(role, spellings[role], fault, cells));
        spelling_problems(reading, &mut report);
        if let Some(grid) = reading.shaped() {
            // A constant shape unrolls the loops and turns their divisions into multiplications.
            let has_blanks = match grid.shape {
                BoxShape::CLASSIC => repeats(&grid.cells, BoxShape::CLASSIC, &mut report),
                shape => repeats(&grid.cells, shape, &mut report),
            };
            if has_blanks && role == Role::Solution {
                report(Fault::Blanks, grid.cells_where(|_, value| value == 0));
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

/// Reports each digit that a unit has more than once, and returns whether any cell is blank.
#[inline(always)]
fn repeats(cells: &[u8], shape: BoxShape, report: &mut impl FnMut(Fault, Cells)) -> bool {
    const DIGITS: u32 = !(1 | 1 << STRAY);
    let (side, cells) = (shape.side(), &cells[..shape.cells()]);
    // For rows, columns and boxes: each unit's values, and those that it has twice.
    let mut units = [[(0_u32, 0_u32); BoxShape::LARGEST_SIDE]; 3];
    for row in 0..side {
        for column in 0..side {
            let bit = 1_u32.wrapping_shl(cells[row * side + column].into());
            for (kind, number) in [row, column, shape.box_of(row, column)].into_iter().enumerate() {
                let (seen, twice) = &mut units[kind][number];
                *twice |= *seen & bit;
                *seen |= bit;
            }
        }
    }
    for (units, unit_of) in units.iter().zip([Unit::Row, Unit::Column, Unit::Box]) {
        for (number, &(_, twice)) in (0..).zip(&units[..side]) {
            let mut digits = twice & DIGITS;
            while digits != 0 {
                let (digit, unit) = (digits.trailing_zeros() as u8, unit_of(number));
                digits &= digits - 1;
                let places = (0..side).map(|nth| unit.cell(nth, shape));
                report(
                    Fault::Repeat { digit, unit },
                    places.filter(|cell| cells[cell.index(shape)] == digit).collect(),
                );
            }
        }
    }
    units[0][..side].iter().any(|(seen, _)| seen & 1 == 1)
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
