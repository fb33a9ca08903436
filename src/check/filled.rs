//! A 9x9 record whose solution is all digits and whose clues are sound, which is most of what a weak model gets wrong.
//! It needs no reading: a kernel says which units have a repeat, and the explainer looks only at those.

use super::explain::{codes_of, mismatches, repeats};
use crate::finding::{CodeSet, Finding, Problem};
use crate::grid::{BoxShape, ByRole, CELLS, ClassicGrid, Grid, Plain, Role, cell_value};
use crate::kernel::any_size::BrokenRules;
use crate::kernel::{Core, Task, by_kind_of_unit};
use crate::records::{Batch, KeptRecord};

/// What is wrong with such a record, if anything.
#[derive(Clone, Copy)]
pub(crate) struct FilledVerdict {
    /// As [`Core::repeats`] gives them.
    broken_units: u32,
    keeps_clues: bool,
}

impl FilledVerdict {
    /// `None` for any other record.
    #[inline(always)]
    pub fn of(batch: &Batch, kept: &KeptRecord) -> Option<FilledVerdict> {
        let handling = &batch.handling;
        if kept.malformation.is_some() || !handling.takes_shortcuts {
            return None;
        }
        let ByRole { puzzle, solution } = plain_grids(batch, kept);
        if puzzle.is_some() != handling.spellings[Role::Puzzle].is_some() {
            return None;
        }
        handling.kernel.run(Grids { puzzle, solution: solution? })
    }

    #[inline]
    pub fn codes(self) -> CodeSet {
        let [row, column, boxed] = by_kind_of_unit(self.broken_units).map(|units| units != 0);
        codes_of(BrokenRules { row, column, boxed, mismatch: !self.keeps_clues, ..BrokenRules::default() })
    }

    /// Gives `finding` the record's values and grids, and the problems that [`explain`](super::explain) would.
    #[inline(always)]
    pub fn explain(self, batch: &Batch, kept: &KeptRecord, Finding { values, grids, problems, .. }: &mut Finding) {
        let texts = plain_grids(batch, kept);
        let spelling = batch.handling.spellings[Role::Solution].unwrap_or_default();
        let problem = |kind, cells| Problem::new(Role::Solution, spelling, kind, cells);

        let text = texts.solution.expect("the verdict is of this record");
        copy_into(text, &mut values.solution);
        let solution = read_into(text, &mut grids.solution);
        repeats(solution, BoxShape::CLASSIC, by_kind_of_unit(self.broken_units), problem, problems);

        let Some(text) = texts.puzzle else { return };
        copy_into(text, &mut values.puzzle);
        let puzzle = read_into(text, &mut grids.puzzle);
        if !self.keeps_clues {
            mismatches(puzzle, solution, BoxShape::CLASSIC, |kind, cells| problems.push(problem(kind, cells)));
        }
    }
}

#[inline(always)]
fn plain_grids<'a>(batch: &'a Batch, kept: &KeptRecord) -> ByRole<Option<&'a Plain>> {
    ByRole::from_fn(|role| batch.value(kept, role)?.plain(batch.handling.spellings[role]?))
}

struct Grids<'a> {
    puzzle: Option<&'a Plain>,
    solution: &'a Plain,
}

impl Task for Grids<'_> {
    type Output = Option<FilledVerdict>;

    #[inline(always)]
    fn run<C: Core>(self, core: C) -> Option<FilledVerdict> {
        let broken_units = core.repeats(self.solution)?;
        let Some(puzzle) = self.puzzle else { return Some(FilledVerdict { broken_units, keeps_clues: true }) };
        if !core.is_consistent(puzzle) {
            return None;
        }
        Some(FilledVerdict { broken_units, keeps_clues: core.keeps_clues(puzzle, self.solution) })
    }
}

/// Reuses the string of the finding before.
#[inline(always)]
fn copy_into(text: &Plain, value: &mut Option<String>) {
    let value = value.get_or_insert_default();
    value.clear();
    value.push_str(str::from_utf8(text).expect("a kernel has found only digits and blanks"));
}

/// Reuses the grid of the finding before, which has the same shape.
#[inline(always)]
fn read_into<'g>(text: &Plain, grid: &'g mut Option<Grid>) -> &'g [u8] {
    let cells = &mut grid.get_or_insert_with(|| Grid::from_classic(ClassicGrid::EMPTY)).cells[..CELLS];
    for (cell, &byte) in cells.iter_mut().zip(text) {
        *cell = cell_value(byte);
    }
    cells
}
