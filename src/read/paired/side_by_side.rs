//! The fast path for two plain files with one grid on each line.
//!
//! While all lines have one length, record N lies at a known place in both files. So each worker reads its own range
//! of both, and copies nothing. From the first line that is any different, the general pairing takes over.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::Paired;
use crate::error::Error;
use crate::finding::Origin;
use crate::grid::{BySlot, CELLS, Plain, Value, is_plain};
use crate::io::Window;
use crate::kernel::{Core, Task, passes, prefetch_ahead};
use crate::options::Options;
use crate::records::{Batch, EvenLines, JobSize, Keep, Reader, Record, Source};

const FEWEST_IN_JOB: usize = 64;

/// A grid and a CRLF.
const LONGEST_LINE: usize = CELLS + 2;

pub struct SideBySide<'a> {
    solutions: EvenLines,
    puzzles: EvenLines,
    puzzle_file: Arc<str>,
    /// How many lines stand above the first puzzle.
    lines_above_puzzles: u64,
    /// How many records both files have room for.
    records: u64,
    /// The first record that no job has claimed, and the first that no accepted batch has.
    claimed: AtomicU64,
    reached: AtomicU64,
    job_size: JobSize,
    rest: Paired<'a>,
    has_handed_over: AtomicBool,
}

impl<'a> SideBySide<'a> {
    pub fn new(
        [solutions, puzzles]: [EvenLines; 2],
        puzzle_file: Arc<str>,
        lines_above_puzzles: u64,
        rest: Paired<'a>,
        options: &Options,
    ) -> SideBySide<'a> {
        // Two views are open at once, so each is at most half the size. A byte more could map a third huge page.
        let most = solutions.region.best_view().min(puzzles.region.best_view()) / (2 * LONGEST_LINE);
        let fixed = options.chunk_size.and_then(|bytes| NonZeroUsize::new(bytes.get().div_ceil(CELLS)));
        SideBySide {
            records: solutions.count().min(puzzles.count()),
            solutions,
            puzzles,
            puzzle_file,
            lines_above_puzzles,
            claimed: AtomicU64::new(0),
            reached: AtomicU64::new(0),
            job_size: JobSize::new(FEWEST_IN_JOB..=most, None, fixed),
            rest,
            has_handed_over: AtomicBool::new(false),
        }
    }
}

impl Source for SideBySide<'_> {
    fn reader(&self) -> Box<dyn Reader + Send + '_> {
        if self.has_handed_over.load(Relaxed) {
            return self.rest.reader();
        }
        Box::new(SideReader { source: self, job: 0..0, windows: Default::default() })
    }

    fn job_size(&self) -> &JobSize {
        &self.job_size
    }

    fn accept(&self, batch: &Batch) -> bool {
        if self.has_handed_over.load(Relaxed) {
            return self.rest.accept(batch);
        }
        let follows = batch.extent.start == self.reached.load(Relaxed);
        if follows {
            self.reached.store(batch.extent.end, Relaxed);
            self.solutions.region.mark(self.solutions.offset_of(batch.extent.end));
        }
        follows
    }

    fn resume(&self) -> Result<bool, Error> {
        if self.has_handed_over.swap(true, Relaxed) {
            return self.rest.resume();
        }
        let records = self.reached.load(Relaxed);
        self.rest.skip_lines(records, self.solutions.offset_of(records), self.puzzles.offset_of(records));
        Ok(true)
    }
}

struct SideReader<'s, 'a> {
    source: &'s SideBySide<'a>,
    job: Range<u64>,
    windows: [Window; 2],
}

impl Reader for SideReader<'_, '_> {
    fn claim(&mut self) -> bool {
        let size = self.source.job_size.size() as u64;
        let start = self.source.claimed.fetch_add(size, Relaxed);
        self.job = start..self.source.records.min(start + size);
        !self.job.is_empty()
    }

    fn read(&mut self, batch: &mut Batch) -> bool {
        let (source, first) = (self.source, self.job.start);
        // A batch that is not accepted leaves its records, and any failure among them, to the general pairing.
        batch.extent = u64::MAX..u64::MAX;
        if batch.handling.keep != Keep::Failures || batch.handling.splits {
            return false;
        }
        let [one, other] = &mut self.windows;
        let (Ok(solutions), Ok(puzzles)) =
            (source.solutions.view(&self.job, one), source.puzzles.view(&self.job, other))
        else {
            return false;
        };
        batch.handling.kernel.run(CheckLines { source, solutions, puzzles, first, batch });
        if source.solutions.region.verify_view(one).is_err() || source.puzzles.region.verify_view(other).is_err() {
            return false;
        }
        self.job.start += batch.counts.records;
        batch.extent = first..self.job.start;
        batch.is_full() && !self.job.is_empty()
    }
}

/// Adds pairs of lines to the batch, until it is full or a line is no plain grid.
struct CheckLines<'t, 'a> {
    source: &'t SideBySide<'a>,
    solutions: &'t [u8],
    puzzles: &'t [u8],
    /// How many records stand before these.
    first: u64,
    batch: &'t mut Batch,
}

impl Task for CheckLines<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Core>(mut self, core: C) {
        let SideBySide { solutions, puzzles, .. } = self.source;
        let lines = self.solutions.chunks_exact(solutions.length()).zip(self.puzzles.chunks_exact(puzzles.length()));
        let mut valid = 0;
        for (solution, puzzle) in lines {
            for line in [solution, puzzle] {
                prefetch_ahead(line, 0);
                prefetch_ahead(line, 64);
            }
            let (Some(solution), Some(puzzle)) = (solutions.grid_in(solution), puzzles.grid_in(puzzle)) else { break };
            if passes(core, Some(puzzle), Some(solution)) {
                valid += 1;
                continue;
            }
            self.batch.count(valid, valid, 0..0);
            valid = 0;
            if !self.keep(puzzle, solution) {
                break;
            }
        }
        self.batch.count(valid, valid, 0..0);
    }
}

impl CheckLines<'_, '_> {
    /// Keeps a pair that failed, if the general reader would find the same values in its lines.
    fn keep(&mut self, puzzle: &Plain, solution: &Plain) -> bool {
        let is_record = |grid: &Plain| is_plain(grid) && grid.iter().any(u8::is_ascii_digit);
        if self.batch.is_full() || !is_record(puzzle) || !is_record(solution) {
            return false;
        }
        let values = BySlot([Some(Value::text(puzzle)), Some(Value::text(solution)), None]);
        let record = self.first + self.batch.counts.records + 1;
        let (file, line) = (Arc::clone(&self.source.puzzle_file), Some(self.source.lines_above_puzzles + record));
        self.batch.keep(&Record { values, ..Record::default() }, false);
        self.batch.partners.push(Some(Origin { file, line, record }));
        self.batch.count(1, 1, 0..0);
        true
    }
}
