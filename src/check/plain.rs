//! A 9x9 record whose solution is all digits and whose clues are sound, which is most of what a weak model gets wrong.
//! It needs no reading: a kernel says which units have a repeat, and the explainer looks only at those.

use super::explain::{codes_of, mismatches, repeats};
use crate::finding::{CodeSet, Finding, Problem};
use crate::grid::{BoxShape, CELLS, ClassicGrid, Grid, Plain, Role, Spelling};
use crate::kernel::any_size::BrokenRules;
use crate::records::{Batch, KeptRecord};

pub struct PlainRecord<'a> {
    puzzle: Option<&'a Plain>,
    solution: &'a Plain,
    /// A bit for each row, each column and each box that has a repeat.
    broken_units: [u32; 3],
}

impl<'a> PlainRecord<'a> {
    #[inline(always)]
    pub fn of(batch: &'a Batch, kept: &KeptRecord) -> Option<PlainRecord<'a>> {
        let handling = &batch.handling;
        if kept.malformation.is_some() || !handling.takes_shortcuts {
            return None;
        }
        let plain = |role: Role| batch.value(kept, role)?.plain(handling.spellings[role]?);
        let puzzle = if handling.spellings[Role::Puzzle].is_some() { Some(plain(Role::Puzzle)?) } else { None };
        let solution = plain(Role::Solution)?;
        let broken_units = handling.kernel.repeats(solution)?;
        if puzzle.is_some() && !handling.kernel.passes(puzzle, None) {
            return None;
        }
        Some(PlainRecord { puzzle, solution, broken_units })
    }

    #[inline]
    pub fn codes(&self) -> CodeSet {
        let [row, column, boxed] = self.broken_units.map(|units| units != 0);
        let differ = |(&clue, &digit): (&u8, &u8)| (clue != digit) & (b'1'..=b'9').contains(&clue);
        let has_mismatch =
            |puzzle: &Plain| puzzle.iter().zip(self.solution).fold(false, |any, pair| any | differ(pair));
        let mismatch = self.puzzle.is_some_and(has_mismatch);
        codes_of(BrokenRules { row, column, boxed, mismatch, ..BrokenRules::default() })
    }

    /// Gives `finding` the record's values and grids, and the problems that [`explain`](super::explain) would.
    #[inline(always)]
    pub fn explain(&self, spelling: Spelling, Finding { values, grids, problems, .. }: &mut Finding) {
        copy_into(self.solution, &mut values.solution);
        let problem = |kind, cells| Problem::new(Role::Solution, spelling, kind, cells);
        let solution = read_into(self.solution, &mut grids.solution);
        repeats(solution, BoxShape::CLASSIC, self.broken_units, problem, problems);
        if let Some(puzzle) = self.puzzle {
            copy_into(puzzle, &mut values.puzzle);
            let puzzle = read_into(puzzle, &mut grids.puzzle);
            mismatches(puzzle, solution, BoxShape::CLASSIC, |kind, cells| problems.push(problem(kind, cells)));
        }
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
    for (cell, byte) in cells.iter_mut().zip(text) {
        let value = byte.wrapping_sub(b'0');
        *cell = if value < 10 { value } else { 0 };
    }
    cells
}
