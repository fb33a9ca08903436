//! Says what is wrong with a record's grids. Only records that a kernel did not pass come here.

use crate::bits::SetBits;
use crate::bytes::{any_of, has_any};
use crate::finding::{Code, CodeSet, Problem, ProblemKind};
use crate::grid::{BoxShape, ByRole, Cell, Cells, Reading, Role, STRAY, Spelling, Unit};
use crate::kernel::Kernel;
use crate::kernel::any_size::{self, BrokenRules};
use crate::text::quoted;

/// `1 << n` for each n. Without BMI2, a load is quicker than a shift by a variable.
const BITS: [u32; 32] = {
    let (mut bits, mut n) = ([0; 32], 0);
    while n < 32 {
        bits[n] = 1 << n;
        n += 1;
    }
    bits
};

/// The codes that [`explain`] would give, without the cells and the messages.
#[inline]
pub fn codes(kernel: Kernel, readings: &ByRole<Option<Reading>>, scratch: &mut Vec<Problem>) -> CodeSet {
    let Some(broken) = any_size::broken_rules_in(kernel, readings) else {
        scratch.clear();
        explain(kernel, readings, ByRole::default(), scratch);
        return scratch.iter().map(Problem::code).collect();
    };
    codes_of(broken)
}

#[inline]
pub(super) fn codes_of(broken: BrokenRules) -> CodeSet {
    let mut codes = CodeSet::default();
    codes.add_if(Code::RowRepeat, broken.row);
    codes.add_if(Code::ColumnRepeat, broken.column);
    codes.add_if(Code::BoxRepeat, broken.boxed);
    codes.add_if(Code::BlankCell, broken.blank);
    codes.add_if(Code::ClueMismatch, broken.mismatch);
    codes.add_if(Code::ClueConflict, broken.conflict);
    codes
}

/// Adds every problem of the grids that are `Some`: the solution's, the puzzle's, then their mismatches.
pub(crate) fn explain(
    kernel: Kernel,
    readings: &ByRole<Option<Reading>>,
    spellings: ByRole<Spelling>,
    problems: &mut Vec<Problem>,
) {
    for role in [Role::Solution, Role::Puzzle] {
        let Some(reading) = &readings[role] else { continue };
        let problem = |kind, cells| Problem::new(role, spellings[role], kind, cells);
        spelling_problems(reading, &mut |kind, cells| problems.push(problem(kind, cells)));
        if let Some(grid) = reading.shaped() {
            let suspects = grid.to_classic().and_then(|classic| kernel.repeats(&classic.to_plain()));
            let suspects = suspects.unwrap_or([(1 << grid.shape.side()) - 1; 3]);
            // A constant shape unrolls the loops and turns their divisions into multiplications.
            match grid.shape {
                BoxShape::CLASSIC => repeats(&grid.cells, BoxShape::CLASSIC, suspects, problem, problems),
                shape => repeats(&grid.cells, shape, suspects, problem, problems),
            }
            if role == Role::Solution && has_any(&grid.cells, |lanes| any_of(lanes, [0])) {
                problems.push(problem(ProblemKind::Blanks, grid.cells_where(|_, value| value == 0)));
            }
        }
    }
    if let [Some(puzzle), Some(solution)] = Role::BOTH.map(|role| readings[role].as_ref().and_then(Reading::shaped)) {
        mismatches(&puzzle.cells, &solution.cells, puzzle.shape, |kind, cells| {
            problems.push(Problem::new(Role::Solution, spellings.solution, kind, cells))
        });
    }
}

fn spelling_problems(reading: &Reading, report: &mut impl FnMut(ProblemKind, Cells)) {
    match reading {
        Reading::Grid(_) => {}
        Reading::BadCells { grid, first_stray } => {
            report(ProblemKind::Stray(quoted(first_stray)), grid.cells_where(|_, value| value == STRAY));
        }
        Reading::WrongLength { cells, first_stray } => {
            report(ProblemKind::Length(*cells), Cells::new());
            first_stray.iter().for_each(|stray| report(ProblemKind::Stray(quoted(stray)), Cells::new()));
        }
        Reading::Missing => report(ProblemKind::Missing, Cells::new()),
        Reading::Ragged => report(ProblemKind::Ragged, Cells::new()),
        Reading::Misgrouped => report(ProblemKind::Misgrouped, Cells::new()),
    }
}

/// Reports each digit that a unit has more than once, looking only at the units that have a bit.
#[inline(always)]
pub(super) fn repeats(
    cells: &[u8],
    shape: BoxShape,
    [rows, columns, boxes]: [u32; 3],
    problem: impl Fn(ProblemKind, Cells) -> Problem + Copy,
    problems: &mut Vec<Problem>,
) {
    let cells = &cells[..shape.cells()];
    for row in rows.set_bits() {
        unit_repeats(Unit::Row(row as u8), cells, shape, problem, problems);
    }
    for column in columns.set_bits() {
        unit_repeats(Unit::Column(column as u8), cells, shape, problem, problems);
    }
    for number in boxes.set_bits() {
        unit_repeats(Unit::Box(number as u8), cells, shape, problem, problems);
    }
}

/// Collects bits first and walks them afterwards, since a branch for each cell would be mispredicted.
#[inline(always)]
fn unit_repeats(
    unit: Unit,
    cells: &[u8],
    shape: BoxShape,
    problem: impl Fn(ProblemKind, Cells) -> Problem,
    problems: &mut Vec<Problem>,
) {
    let (mut places, mut seen, mut repeated) = ([0_u32; 32], 0_u32, 0_u32);
    // Counted from its first cell, every unit of a kind has the same places. One check of a bound then serves all.
    let place = |nth: usize| unit.first_of_its_kind().cell(nth, shape).index(shape);
    let span = &cells[unit.cell(0, shape).index(shape)..][..=place(shape.side() - 1)];
    for nth in 0..shape.side() {
        let value = usize::from(span[place(nth)] % 32);
        places[value] |= 1 << nth;
        repeated |= seen & BITS[value];
        seen |= BITS[value];
    }
    for digit in (repeated & !(1 | 1 << STRAY)).set_bits() {
        // The problem and its cells are written where they stay, since moving fresh bytes stalls.
        let last = problems.len();
        problems.resize_with(last + 1, || problem(ProblemKind::Repeat { digit: digit as u8, unit }, Cells::new()));
        for nth in places[digit].set_bits() {
            problems[last].cells.push(unit.cell(nth, shape));
        }
    }
}

#[inline]
pub(super) fn mismatches(puzzle: &[u8], solution: &[u8], shape: BoxShape, mut report: impl FnMut(ProblemKind, Cells)) {
    let differ = |(&clue, &digit): (&u8, &u8)| (clue != digit) & (clue.min(digit) != 0) & (clue.max(digit) != STRAY);
    let pairs = puzzle.iter().zip(solution);
    if pairs.clone().fold(false, |any, pair| any | differ(pair)) {
        for (index, (&clue, &digit)) in pairs.enumerate().filter(|&(_, pair)| differ(pair)) {
            report(ProblemKind::Mismatch { clue, digit }, Cells::from_slice(&[Cell::at(index, shape)]));
        }
    }
}
