//! The loops that run a template over a chunk. Each returns where the first line that it cannot prove starts.

use std::ops::Range;

use super::gap::{Gap, Step};
use super::stencil::Stencil;
use crate::grid::{ByRole, CELLS, Plain, Role};
use crate::kernel::{Core, Task, passes};
use crate::read::batch::{Batch, Record, Retain, Value};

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
        match (self.batch.screen.retain, self.is_pair, self.first) {
            (Retain::All, ..) => self.hold_valid(core),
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
        while let Some(line) = self.line(core, at, is_pair, first)
            && passes(core, line.grids.puzzle, line.grids.solution)
        {
            at = line.end;
            valid += 1;
        }
        self.batch.counts.records += valid;
        self.batch.counts.lines += valid;
        at
    }

    #[inline(always)]
    fn hold_valid<C: Core>(self, core: C) -> usize {
        let mut at = self.start;
        while let Some(line) = self.line(core, at, self.is_pair, self.first)
            && passes(core, line.grids.puzzle, line.grids.solution)
        {
            let id = match line.id.map(|place| &self.chunk[place]) {
                // Whether these are text, an escape or no id at all depends on the format.
                Some(id) if id == b"null" || id.contains(&b'\\') => break,
                Some([b'"', inside @ .., b'"']) => Some(inside),
                id => id,
            };
            let values = ByRole::from_fn(|role| line.grids[role].map(|grid| Value::text(grid)));
            self.batch.hold(Record { span: at..line.end, id, values, damage: None }, true);
            self.batch.counts.records += 1;
            self.batch.counts.lines += 1;
            at = line.end;
        }
        at
    }

    #[inline(always)]
    fn line<C: Core>(&self, core: C, at: usize, is_pair: bool, first: Role) -> Option<Match<'a>> {
        let ([before, between, after], chunk) = (self.gaps, self.chunk);
        // A field that starts a line with `#` may make it a comment.
        if G::IS_VARIABLE && chunk.get(at) == Some(&b'#') {
            return None;
        }
        let mut id = None;
        let mut at = before.cross(core, chunk, at, &mut id)?;
        let one: &Plain = chunk.get(at..at + CELLS)?.first_chunk()?;
        let grids = if is_pair {
            at = between.cross(core, chunk, at + CELLS, &mut id)?;
            let two: &Plain = chunk.get(at..at + CELLS)?.first_chunk()?;
            let (puzzle, solution) = if first == Role::Puzzle { (one, two) } else { (two, one) };
            ByRole { puzzle: Some(puzzle), solution: Some(solution) }
        } else {
            ByRole::from_fn(|role| (role == first).then_some(one))
        };
        let end = after.cross(core, chunk, at + CELLS, &mut id)?;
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
            self.batch.counts.records += 1;
            self.batch.counts.lines += 1;
            at = end;
        }
        at
    }
}

impl SkimSpelled<'_> {
    #[inline(always)]
    fn valid_line<C: Core>(&self, core: C, mut at: usize) -> Option<usize> {
        // A `#` may make the line a comment, even behind padding.
        self.chunk[at..]
            .iter()
            .find(|byte| !b" \t\x0C".contains(byte))
            .filter(|&&byte| byte.is_ascii() && byte != b'#')?;
        let mut cells = ByRole::from_fn(|_| [0; CELLS]);
        for (gap, (role, stencil)) in self.gaps.into_iter().zip(self.grids) {
            at = gap.cross(core, self.chunk, at, &mut None)?;
            stencil.lift(&self.chunk[at..], &mut cells[*role])?;
            at += stencil.length();
        }
        let end = self.gaps[2].cross(core, self.chunk, at, &mut None)?;
        let grids = ByRole::from_fn(|role| self.batch.screen.expects[role].then_some(&cells[role]));
        passes(core, grids.puzzle, grids.solution).then_some(end)
    }
}
