//! The loops that run a template over a chunk. Each returns where the first line that it cannot prove starts.

use std::ops::Range;

use super::gap::{Gap, Step};
use super::stencil::Stencil;
use crate::columns::{BySlot, Slot};
use crate::grid::{ByRole, CELLS, Plain, Role, Value};
use crate::kernel::{Core, Task, passes};
use crate::records::{Batch, Keep, Record};

/// For plain grids, which are checked where they stand.
pub struct Skim<'a, G> {
    pub gaps: [G; 3],
    pub first: Role,
    pub is_pair: bool,
    pub chunk: &'a [u8],
    pub start: usize,
    pub batch: &'a mut Batch,
}

struct Match<'a> {
    grids: ByRole<Option<&'a Plain>>,
    id: Option<Range<usize>>,
    end: usize,
}

impl<G: Gap> Task for Skim<'_, G> {
    type Output = usize;

    #[inline(always)]
    fn run<C: Core>(self, core: C) -> usize {
        // Spelled out, so that each case is a loop of its own with nothing left to decide.
        match (self.batch.handling.keep, self.is_pair, self.first) {
            (Keep::All | Keep::AllUnchecked, ..) => self.hold_valid(core),
            (_, true, first) => self.count_valid(core, true, first),
            (_, false, Role::Solution) => self.count_valid(core, false, Role::Solution),
            (_, false, Role::Puzzle) => self.count_valid(core, false, Role::Puzzle),
        }
    }
}

impl<'a, G: Gap> Skim<'a, G> {
    #[inline(always)]
    fn count_valid<C: Core>(self, core: C, is_pair: bool, first: Role) -> usize {
        let (mut at, mut valid) = (self.start, 0);
        while let Some(line) = self.line(at, is_pair, first)
            && passes(core, line.grids.puzzle, line.grids.solution)
        {
            at = line.end;
            valid += 1;
        }
        self.batch.count(valid, valid, self.start..at);
        at
    }

    #[inline(always)]
    fn hold_valid<C: Core>(self, core: C) -> usize {
        let mut at = self.start;
        while !self.batch.is_full()
            && let Some(line) = self.line(at, self.is_pair, self.first)
            && passes(core, line.grids.puzzle, line.grids.solution)
        {
            let id = match line.id.map(|place| &self.chunk[place]) {
                // Whether these are text, an escape or no id at all depends on the format.
                Some(id) if id == b"null" || id == b"NaN" || id.contains(&b'\\') => break,
                Some([b'"', inside @ .., b'"']) => Some(inside),
                id => id,
            };
            let value =
                |slot: Slot| line.grids[slot.role()].filter(|_| slot != Slot::Prediction).map(|grid| Value::text(grid));
            self.batch
                .hold(Record { span: at..line.end, id, values: BySlot::from_fn(value), ..Record::default() }, true);
            self.batch.count(1, 1, at..line.end);
            at = line.end;
        }
        at
    }

    #[inline(always)]
    fn line(&self, at: usize, is_pair: bool, first: Role) -> Option<Match<'a>> {
        let ([before, between, after], chunk) = (self.gaps, self.chunk);
        let mut id = None;
        let mut at = before.cross(chunk, at, &mut id)?;
        let one: &Plain = chunk.get(at..at + CELLS)?.first_chunk()?;
        let grids = if is_pair {
            at = between.cross(chunk, at + CELLS, &mut id)?;
            let two: &Plain = chunk.get(at..at + CELLS)?.first_chunk()?;
            let (puzzle, solution) = if first == Role::Puzzle { (one, two) } else { (two, one) };
            ByRole { puzzle: Some(puzzle), solution: Some(solution) }
        } else {
            ByRole::from_fn(|role| (role == first).then_some(one))
        };
        let end = after.cross(chunk, at + CELLS, &mut id)?;
        Some(Match { grids, id, end })
    }
}

/// For grids that are spelled out, whose cells must be gathered first.
pub struct SkimSpelled<'a> {
    pub gaps: [&'a [Step]; 3],
    pub grids: &'a [(Role, Stencil)],
    pub chunk: &'a [u8],
    pub start: usize,
    pub batch: &'a mut Batch,
}

impl Task for SkimSpelled<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<C: Core>(self, core: C) -> usize {
        let mut at = self.start;
        while let Some(end) = self.valid_line(core, at) {
            self.batch.count(1, 1, at..end);
            at = end;
        }
        at
    }
}

impl SkimSpelled<'_> {
    #[inline(always)]
    fn valid_line<C: Core>(&self, core: C, mut at: usize) -> Option<usize> {
        let mut cells = ByRole::from_fn(|_| [0; CELLS]);
        for (gap, (role, stencil)) in self.gaps.into_iter().zip(self.grids) {
            at = gap.cross(self.chunk, at, &mut None)?;
            stencil.lift(&self.chunk[at..], &mut cells[*role])?;
            at += stencil.length();
        }
        let end = self.gaps[2].cross(self.chunk, at, &mut None)?;
        let grids = ByRole::from_fn(|role| self.batch.handling.spellings[role].map(|_| &cells[role]));
        passes(core, grids.puzzle, grids.solution).then_some(end)
    }
}
