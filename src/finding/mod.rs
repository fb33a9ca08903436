//! What a run found, as plain data. Reports render it.

mod code;
mod hint;
mod problem;
mod summary;
mod value;
mod wording;

use std::sync::Arc;

use serde::Serialize;

pub use code::Code;
pub(crate) use code::CodeSet;
pub use hint::{Hint, HintCode};
pub(crate) use problem::{Damage, Fault};
pub use problem::{Origin, Problem};
pub use summary::{Check, InputFormat, InputSummary, Summary, Verdict};
pub(crate) use summary::{Comparison, Reference};
pub(crate) use value::{KeptValue, VALUE_LIMIT};

use crate::grid::ByRole;

/// The version of the JSON report. Fields may be added without changing it.
pub(crate) const REPORT_VERSION: u32 = 1;

/// One invalid record, with all of its problems.
///
/// It serialises as an entry of the JSON report's `findings`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub(crate) file: Arc<str>,
    /// Its place among the summary's inputs, since two may share a name.
    pub(crate) input: usize,
    pub(crate) format: InputFormat,
    pub(crate) line: Option<u64>,
    pub(crate) record: u64,
    pub(crate) id: Option<String>,
    pub(crate) values: ByRole<Option<KeptValue>>,
    pub(crate) problems: Vec<Problem>,
}

impl Finding {
    /// The input's name: its path as given, `-`, or `archive.zip/member.csv`.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The physical line on which the record starts, from 1. Parquet has none.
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
        self.values.puzzle.as_ref().map(KeptValue::as_str)
    }

    /// The solution as it was found. A very long value is cut, and says so.
    pub fn solution(&self) -> Option<&str> {
        self.values.solution.as_ref().map(KeptValue::as_str)
    }

    /// Everything that is wrong with the record. Never empty.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub(crate) fn texts(&self) -> ByRole<Option<&[u8]>> {
        ByRole::from_fn(|role| self.values[role].as_ref().map(|value| value.as_str().as_bytes()))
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

impl Serialize for Finding {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut entry = serializer.serialize_struct("Finding", 7)?;
        entry.serialize_field("file", self.file())?;
        entry.serialize_field("line", &self.line)?;
        entry.serialize_field("record", &self.record)?;
        entry.serialize_field("id", &self.id)?;
        entry.serialize_field("puzzle", &self.puzzle())?;
        entry.serialize_field("solution", &self.solution())?;
        entry.serialize_field("problems", &self.problems)?;
        entry.end()
    }
}
