//! Likely causes of damage, and grids that were passed over. Only a strict run fails on a hint.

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
    /// A column of grids was not checked, or does not fit its records in a run that has invalid ones too.
    UncheckedColumn,
    /// A grid in a comment or a title was not checked.
    SkippedGrid,
    /// One input has puzzles and another as many solutions, and they were not checked together.
    Unpaired,
    /// The numbers are the digits plus a constant.
    Offset,
    /// The grids obey the rules with boxes of another shape.
    Box,
    /// A grid has another size than its input's.
    MixedSizes,
    /// In a score, some puzzles or labels fail the check.
    BadReference,
    /// From some record on, the solutions do not fit the puzzles that they are paired with by position.
    OutOfStep,
    /// A split of paired inputs has the records of only one of them.
    SplitUnpaired,
    /// An exported CSV has a `'` before text that a spreadsheet would run as a formula.
    GuardedFormula,
}

/// Advice on the likely cause of some findings. Each is given once in a run.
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
