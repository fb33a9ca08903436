//! What a run found, as plain data. Reports render it.

mod code;
mod hint;
mod problem;
mod stats;
mod summary;
mod wording;

use std::sync::Arc;

pub use code::Code;
pub(crate) use code::CodeSet;
pub use hint::{Hint, HintCode};
pub(crate) use problem::{Malformation, ProblemKind};
pub use problem::{Origin, Problem};
pub use stats::{GroupStats, Stats};
pub use summary::{Check, InputFormat, InputSummary, Summary, Verdict};
pub(crate) use summary::{CopySearch, Reference};

use crate::grid::{ByRole, Grid};

/// The version of the JSON report. Fields may be added without changing it.
pub(crate) const REPORT_VERSION: u32 = 1;

/// One invalid record, with all of its problems.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub(crate) file: Arc<str>,
    /// Its place among the summary's inputs, since two may share a name.
    pub(crate) input: usize,
    pub(crate) format: InputFormat,
    pub(crate) line: Option<u64>,
    pub(crate) record: u64,
    pub(crate) id: Option<String>,
    pub(crate) values: ByRole<Option<String>>,
    /// The values that have a grid's shape, for drawing.
    pub(crate) grids: ByRole<Option<Grid>>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) puzzle_from: Option<Origin>,
    pub(crate) correct: Option<Grid>,
    pub(crate) listing: Listing,
}

/// Where a finding stands to the limit that the options set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Listing {
    /// They set none, so a report keeps to its own.
    Open,
    Within,
    Past,
}

impl Finding {
    /// The input's name: its path as given, `-`, or `archive.zip/member.csv`.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The physical line on which the record starts, from 1. Binary formats have none.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The record's number in its input, from 1.
    pub fn record(&self) -> u64 {
        self.record
    }

    /// The record's value in the id column.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The puzzle as it was found. A very long value is cut, and says so.
    pub fn puzzle(&self) -> Option<&str> {
        self.values.puzzle.as_deref()
    }

    /// The solution as it was found. A very long value is cut, and says so.
    pub fn solution(&self) -> Option<&str> {
        self.values.solution.as_deref()
    }

    /// Everything that is wrong with the record. Never empty.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Where the puzzle stands, if another input supplied it.
    pub fn puzzle_from(&self) -> Option<&Origin> {
        self.puzzle_from.as_ref()
    }

    /// The puzzle's one solution, on one line, if the run solved puzzles and this one has exactly one.
    pub fn correct(&self) -> Option<String> {
        self.correct.as_ref().map(Grid::to_line)
    }

    /// About `most` problems, with at least one of each code, and how many others there are.
    pub(crate) fn first_problems(&self, most: usize) -> (Vec<Problem>, usize) {
        let mut spare = most.saturating_sub(self.codes().iter().count());
        let mut shown: Vec<Problem> = Vec::new();
        for problem in &self.problems {
            let is_new = shown.iter().all(|earlier| earlier.code() != problem.code());
            if is_new || spare > 0 {
                spare -= usize::from(!is_new);
                shown.push(problem.clone());
            }
        }
        let others = self.problems.len() - shown.len();
        (shown, others)
    }

    pub(crate) fn codes(&self) -> CodeSet {
        self.problems.iter().map(Problem::code).collect()
    }
}
