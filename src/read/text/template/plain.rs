//! The loop for plain 9x9 grids, which are checked where they stand.

use std::ops::Range;

use super::framing::Framing;
use super::gap::{Gap, LITERAL_REACH, Spots};
use crate::bytes::{any_of, between, has_any};
use crate::grid::{ByRole, BySlot, CELLS, Plain, Role, Value, is_plain};
use crate::kernel::{Core, Task, passes, prefetch_ahead};
use crate::records::{Batch, ComparedRecord, Handling, Keep, Record};

/// Returns where the first record starts that it cannot read.
pub struct PlainRecords<'a, G> {
    pub gaps: [G; 3],
    pub first: Role,
    pub is_pair: bool,
    /// The gaps find the id, if there is one, and the values are their cells and no more.
    pub can_keep: bool,
    pub framing: Framing,
    pub chunk: &'a [u8],
    pub start: usize,
    pub batch: &'a mut Batch,
}

struct Match<'a> {
    grids: ByRole<Option<&'a Plain>>,
    prediction: Option<&'a Plain>,
    id: Option<Range<usize>>,
    end: usize,
}

impl<G: Gap> Task for PlainRecords<'_, G> {
    type Output = usize;

    #[inline(always)]
    fn run<C: Core>(mut self, core: C) -> usize {
        let Handling { keep, compares, .. } = self.batch.handling;
        let keeps_all = keep != Keep::Failures && !compares;
        let checks_kept = keeps_all && keep == Keep::All;
        let mut at = self.start;
        loop {
            if !keeps_all {
                at = self.pass_over(core, at);
            }
            let Some(line) = self.line(core, self.chunk, at, self.is_pair, self.first) else { return at };
            let has_passed = checks_kept && passes(core, line.grids.puzzle, line.grids.solution);
            let Some(end) = self.keep(at, line, has_passed) else { return at };
            at = end;
        }
    }
}

impl<'a, G: Gap> PlainRecords<'a, G> {
    /// Counts the records from `at` on that need not be kept, and returns where they end.
    #[inline(always)]
    fn pass_over<C: Core>(&mut self, core: C, at: usize) -> usize {
        let (compares, is_pair, first) = (self.batch.handling.compares, self.is_pair, self.first);
        // With short gaps, each usual case is a loop of its own, with nothing left to decide. The most general gaps
        // would gain little from that, and take long to compile.
        if G::IS_SHORT {
            match (compares, is_pair, first) {
                (true, true, Role::Puzzle) => self.compare(core, at, true, Role::Puzzle),
                (true, _, _) => self.compare(core, at, is_pair, first),
                (false, true, _) => self.count_valid(core, at, true, first),
                (false, false, Role::Solution) => self.count_valid(core, at, false, Role::Solution),
                (false, false, Role::Puzzle) => self.count_valid(core, at, false, Role::Puzzle),
            }
        } else if compares {
            self.compare(core, at, is_pair, first)
        } else {
            self.count_valid(core, at, is_pair, first)
        }
    }

    #[inline(always)]
    fn count_valid<C: Core>(&mut self, core: C, start: usize, is_pair: bool, first: Role) -> usize {
        let [before, between, after] = self.gaps.map(G::most_covered);
        let length =
            before.zip(between).zip(after).map(|((a, b), c)| a + b + c + if is_pair { 2 * CELLS } else { CELLS });
        let (mut at, mut valid) = (start, 0);
        while let Some(rest) = self.chunk.get(at..)
            && let Some(text) = length.map_or(Some(rest), |length| rest.get(..length + LITERAL_REACH))
            && let Some(line) = self.line(core, text, 0, is_pair, first)
            && passes(core, line.grids.puzzle, line.grids.solution)
        {
            at += line.end;
            valid += 1;
        }
        self.framing.count(valid, start..at, self.batch);
        at
    }

    /// Compares each prediction with its puzzle and its label, up to a record that needs more.
    #[inline(always)]
    fn compare<C: Core>(&mut self, core: C, start: usize, is_pair: bool, first: Role) -> usize {
        let (mut at, before, mut count) = (start, self.batch.counts.records, 0);
        while let Some(Match { grids, prediction: Some(prediction), end, .. }) =
            self.line(core, self.chunk, at, is_pair, first)
            && let Some(record) = ComparedRecord::of(core, before + count, prediction, grids.puzzle, grids.solution)
        {
            self.batch.compared.push(record);
            at = end;
            count += 1;
        }
        self.framing.count(count, start..at, self.batch);
        at
    }

    /// Keeps the line that starts at `at`, if the general reader would find the same values in it.
    /// That is so if its grids have nothing but cells. A solution that is a JSON number cannot have blanks.
    #[inline(always)]
    fn keep(&mut self, at: usize, Match { grids, prediction, id, end }: Match<'a>, has_passed: bool) -> Option<usize> {
        let is_filled = |grid: &Plain| !has_any(grid, |lanes| !between(lanes, b'1', b'9'));
        let has_only_cells = || {
            grids.puzzle.is_none_or(is_plain) && grids.solution.is_none_or(is_filled) && prediction.is_none_or(is_plain)
        };
        if !self.can_keep || self.batch.is_full() || !(has_passed || has_only_cells()) {
            return None;
        }
        let id = match id.map(|place| &self.chunk[place]) {
            // Whether these are text, an escape or no id at all depends on the format.
            Some(id) if id == b"null" || id == b"NaN" || has_any(id, |lanes| any_of(lanes, *b"\\")) => return None,
            Some([b'"', inside @ .., b'"']) => Some(inside),
            id => id,
        };
        let value = |grid: Option<&'a Plain>| grid.map(|grid| Value::text(grid));
        let values = BySlot([value(grids.puzzle), value(grids.solution), value(prediction)]);
        // Most records have no lines before them, and to copy counts that were just written stalls the CPU.
        if self.framing.lines_before > 0 || self.framing.skipped > 0 {
            self.batch.counts.lines += self.framing.lines_before;
            self.batch.counts.skipped += self.framing.skipped;
        }
        self.batch.keep(&Record { span: at..end, id, values, ..Record::default() }, has_passed);
        self.batch.count(1, self.framing.lines, at..end);
        Some(end)
    }

    #[inline(always)]
    fn line<C: Core>(&self, core: C, chunk: &'a [u8], at: usize, is_pair: bool, first: Role) -> Option<Match<'a>> {
        let ([before, between, after], mut spots) = (self.gaps, Spots::default());
        // A line of one grid spans two cache lines at most, and most lines of two span three.
        (0..if is_pair { 3 } else { 2 }).for_each(|line| prefetch_ahead(chunk, at + 64 * line));
        let mut at = before.cross(chunk, at, &mut spots)?;
        let one: &Plain = chunk.get(at..at + CELLS)?.first_chunk()?;
        let grids = if is_pair {
            at = between.cross(chunk, at + CELLS, &mut spots)?;
            let two: &Plain = chunk.get(at..at + CELLS)?.first_chunk()?;
            let (puzzle, solution) = if first == Role::Puzzle { (one, two) } else { (two, one) };
            ByRole { puzzle: Some(puzzle), solution: Some(solution) }
        } else {
            ByRole::from_fn(|role| (role == first).then_some(one))
        };
        let end = after.cross(chunk, at + CELLS, &mut spots)? - self.framing.overlap();
        let grid_at = |at: usize| {
            prefetch_ahead(chunk, at + 32);
            chunk.get(at..at + CELLS)?.first_chunk::<CELLS>()
        };
        // Each of these shows that the bytes are cells, once the record's own grids are known to be.
        if let Some(at) = spots.answer
            && grid_at(at)? != grids.solution?
        {
            return None;
        }
        if let Some(at) = spots.other_grid {
            let other = grid_at(at)?;
            if !grids.solution.map_or(grids.puzzle == Some(other), |solution| core.keeps_clues(other, solution)) {
                return None;
            }
        }
        let prediction = match spots.prediction {
            Some(at) => Some(grid_at(at)?),
            None => None,
        };
        Some(Match { grids, prediction, id: spots.id, end })
    }
}
