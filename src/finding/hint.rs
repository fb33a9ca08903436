//! Likely causes of damage. A hint never changes a verdict.

use std::fmt;

use serde::Serialize;

use crate::error::write_placed;

/// The kind of a hint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum HintCode {
    /// A grid became a number like `8.64E+80`.
    ScientificNotation,
    /// A grid ends in `.0`.
    FloatSuffix,
    /// A short puzzle fits its solution once zeros are put back in front.
    LeadingZeros,
    /// The digits run from 0 to 8.
    ZeroBased,
    /// Puzzle and solution have traded places.
    Swapped,
    /// The grids that were checked as solutions all have blanks.
    PuzzlesOnly,
    /// A column of grids was not checked.
    UncheckedColumn,
}

impl HintCode {
    pub(crate) fn advice(self) -> &'static str {
        match self {
            HintCode::ScientificNotation => {
                "a grid is in scientific notation: a spreadsheet or a float type took it for a number and lost \
                 its digits; export it again from the original, with the column as text"
            }
            HintCode::FloatSuffix => {
                "a grid has a trailing .0: a spreadsheet or a float type took it for a number; \
                 load the column as text (dtype=str in pandas)"
            }
            HintCode::LeadingZeros => {
                "a short puzzle fits its solution once zeros are put back in front: it was read as a number and \
                 lost its leading zeros; load the column as text (dtype=str in pandas)"
            }
            HintCode::ZeroBased => "the digits seem to run 0-8 instead of 1-9, as class indexes do; add 1 to each",
            HintCode::Swapped => {
                "puzzle and solution seem to be swapped; choose the columns with --puzzle and --solution"
            }
            HintCode::PuzzlesOnly => {
                "these grids all have blanks, but were checked as solutions; if they are puzzles, use --puzzles-only"
            }
            HintCode::UncheckedColumn => "a column of grids was not checked",
        }
    }
}

/// Advice on the likely cause of some findings. Each kind is given once in a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hint {
    /// The kind of hint.
    pub code: HintCode,
    /// The input in which it first applied.
    pub file: String,
    /// The line on which it first applied.
    pub line: Option<u64>,
    /// The advice, in words.
    pub message: String,
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_placed(f, Some(&self.file), self.line, &self.message)
    }
}
