//! The loop for grids whose cells must be gathered first: those that are spelled out, and those smaller than 9x9.

use super::framing::{Follower, Framing};
use super::gap::{Gap, Spots, Steps};
use super::pattern::Matcher;
use crate::grid::{BoxShape, CELLS, Role};
use crate::kernel::{Core, GATHER_REACH, Task, passes, passes_small, prefetch_past};
use crate::records::Batch;

/// So many records are gathered before the first is checked. A load that overlaps several recent stores must wait
/// for them all.
const MOST_GATHERED: usize = 16;

/// A record as text that varies and patterns, in turn. Most are one pattern.
#[derive(Clone)]
pub struct Parts {
    pub parts: Vec<Part>,
    /// What stands after the last pattern, if anything does.
    pub after: Option<Steps>,
    pub shape: BoxShape,
}

#[derive(Clone)]
pub struct Part {
    pub before: Option<Steps>,
    pub pattern: Matcher,
}

impl Parts {
    /// The end of the record at `at`, if it has this shape. `found` is shown each pattern with its text.
    #[inline(always)]
    pub fn cross(&self, chunk: &[u8], mut at: usize, mut found: impl FnMut(&Matcher, &[u8])) -> Option<usize> {
        for Part { before, pattern } in &self.parts {
            if let Some(gap) = before {
                at = gap.0.as_slice().cross(chunk, at, &mut Spots::default())?;
            }
            let text = chunk.get(at..).filter(|text| pattern.fits(text))?;
            found(pattern, text);
            at += pattern.length;
        }
        match &self.after {
            Some(gap) => gap.0.as_slice().cross(chunk, at, &mut Spots::default()),
            None => Some(at),
        }
    }
}

/// Returns where the first record starts that it cannot show to be valid.
pub struct SpelledRecords<'a> {
    pub parts: &'a Parts,
    pub first: Role,
    pub is_pair: bool,
    pub framing: Framing,
    pub chunk: &'a [u8],
    pub start: usize,
    pub batch: &'a mut Batch,
}

impl Task for SpelledRecords<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<C: Core>(self, core: C) -> usize {
        let width = self.parts.shape.cells() * (1 + usize::from(self.is_pair));
        let mut cells = [0; MOST_GATHERED * 2 * CELLS + GATHER_REACH];
        let mut ends = [0; MOST_GATHERED];
        // The last record that is gathered may only confirm the end of the one before it.
        let unconfirmed = usize::from(self.framing.follower == Follower::SameShape);
        // It starts small, so that a file of invalid records wastes little.
        let (mut at, mut valid, mut wanted) = (self.start, 0, 2);
        loop {
            let gathered = self.gather(core, at, &mut cells, &mut ends[..wanted]);
            let mut passed = 0;
            while passed + unconfirmed < gathered && self.passes(core, &cells[passed * width..][..width]) {
                at = ends[passed];
                passed += 1;
            }
            valid += passed as u64;
            if passed + unconfirmed < wanted {
                self.framing.count(valid, self.start..at, self.batch);
                return at;
            }
            wanted = MOST_GATHERED.min(2 * wanted);
        }
    }
}

impl SpelledRecords<'_> {
    /// Gathers as many records as `ends` has room for, and returns how many had the shape.
    #[inline(always)]
    fn gather<C: Core>(&self, core: C, mut at: usize, cells: &mut [u8], ends: &mut [usize]) -> usize {
        let mut filled = 0;
        for (gathered, end) in ends.iter_mut().enumerate() {
            let crossed = self.parts.cross(
                self.chunk,
                at,
                #[inline(always)]
                |pattern, text| {
                    pattern.gather(core, text, &mut cells[filled..]);
                    filled += pattern.cells();
                },
            );
            let Some(next) = crossed else { return gathered };
            prefetch_past(self.chunk, at..next);
            at = next - self.framing.overlap();
            *end = at;
        }
        ends.len()
    }

    #[inline(always)]
    fn passes<C: Core>(&self, core: C, cells: &[u8]) -> bool {
        let shape = self.parts.shape;
        let (one, two) = cells.split_at(shape.cells());
        let (one, two) = (Some(one), self.is_pair.then_some(two));
        let (puzzle, solution) = if self.first == Role::Puzzle { (one, two) } else { (two, one) };
        if shape == BoxShape::CLASSIC {
            return passes(core, puzzle.and_then(<[u8]>::first_chunk), solution.and_then(<[u8]>::first_chunk));
        }
        passes_small(core, self.batch.handling.kernel, shape, puzzle, solution)
    }
}
