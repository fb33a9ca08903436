//! The totals of a run.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::{Code, Hint, REPORT_VERSION, Stats};
use crate::error::Error;
use crate::grid::{BoxShape, Matching, Role};

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// All input was read, it held at least one record, and every record passed.
    Valid,
    /// At least one record is invalid.
    Invalid,
    /// The check could not be made or finished. [`Summary::errors`] says why.
    Failed,
}

/// The totals of a run. It serialises as the JSON report's `summary`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    version: u32,
    /// How many records were checked.
    pub records: u64,
    /// How many of them passed.
    pub valid: u64,
    /// How many of them failed.
    pub invalid: u64,
    /// How many findings were listed: fewer than `invalid` under a limit.
    pub listed: u64,
    /// Whether every input was read to its end.
    pub complete: bool,
    /// For each code, how many records have it.
    pub codes: BTreeMap<Code, u64>,
    /// What kept the check from being made or finished.
    pub errors: Vec<Error>,
    /// Likely causes of the findings.
    pub hints: Vec<Hint>,
    /// How each input was read.
    pub inputs: Vec<InputSummary>,
    /// The members of archives and folders that are no data, such as a README.
    pub skipped_members: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) comparison: Option<CopySearch>,
    /// What the inputs hold, if [`Options::stats`](crate::Options::stats) asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stats: Option<Stats>,
}

/// What a search for duplicates or overlap compared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct CopySearch {
    #[serde(rename = "match")]
    pub matching: Matching,
    pub match_on: Role,
    pub against: Vec<Reference>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Reference {
    pub file: String,
    pub records: u64,
}

impl Summary {
    pub(crate) fn new(stats: Option<Stats>) -> Summary {
        Summary {
            version: REPORT_VERSION,
            records: 0,
            valid: 0,
            invalid: 0,
            listed: 0,
            complete: true,
            codes: BTreeMap::new(),
            errors: Vec::new(),
            hints: Vec::new(),
            inputs: Vec::new(),
            skipped_members: Vec::new(),
            comparison: None,
            stats,
        }
    }

    /// The outcome. An error outranks an invalid record.
    pub fn verdict(&self) -> Verdict {
        match self {
            Summary { errors, .. } if !errors.is_empty() => Verdict::Failed,
            Summary { invalid: 1.., .. } => Verdict::Invalid,
            Summary { complete: true, records: 1.., .. } => Verdict::Valid,
            _ => Verdict::Failed,
        }
    }
}

/// How one input was read, and what it held.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct InputSummary {
    /// The input's name.
    pub file: String,
    /// How its records are laid out.
    pub format: InputFormat,
    /// The shape of its grids' boxes.
    #[serde(rename = "box")]
    pub box_shape: BoxShape,
    /// What was proved of its valid records.
    pub checks: Vec<Check>,
    /// The column or key that held the puzzles. One with no name is `#2`.
    pub puzzle_column: Option<String>,
    /// The column or key that held the solutions.
    pub solution_column: Option<String>,
    /// Columns of grids that were given no role.
    pub unchecked_columns: Vec<String>,
    /// How many of its records were checked.
    pub records: u64,
    /// How many of them failed.
    pub invalid: u64,
    /// How many lines were part of no record: headers, titles, comments and blank lines.
    pub skipped_lines: u64,
}

/// How an input's records are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum InputFormat {
    /// One record a line, in one or more columns.
    Table,
    /// A line for each row of a grid.
    Blocks,
    /// JSON Lines.
    Jsonl,
    /// A JSON document.
    Json,
    /// Apache Parquet.
    Parquet,
    /// A NumPy array, or an archive of them.
    Npy,
    /// Apache Arrow, as a file or a stream.
    Arrow,
    /// A [`Table`](crate::Table) in memory.
    Memory,
    /// Grids with names before them: YAML, XML, source code, links or a log.
    Labelled,
}

/// Something that a run proves of each valid record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Check {
    /// The solution is complete and obeys the rules.
    Solution,
    /// The clues are well formed, do not conflict, and are kept by the solution if there is one.
    Clues,
    /// The puzzle has exactly one solution.
    Unique,
    /// No earlier record is the same.
    Duplicates,
    /// No record of a reference input is the same.
    Overlap,
    /// No clue of the puzzle could be removed.
    Minimal,
    /// The number of clues is in the range that was asked for.
    #[serde(rename = "clue-count")]
    ClueCount,
    /// The puzzle's rating is in the range that was asked for.
    Rating,
    /// The columns that state a property state the right one.
    Claims,
}

impl InputFormat {
    pub(crate) fn has_lines(self) -> bool {
        self.is_line_based() || matches!(self, InputFormat::Json | InputFormat::Labelled)
    }

    /// Whether each record has lines of its own, so that a line identifies it.
    pub(crate) fn is_line_based(self) -> bool {
        matches!(self, InputFormat::Table | InputFormat::Blocks | InputFormat::Jsonl)
    }
}

impl fmt::Display for InputFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
