//! The totals of a score.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::{Serialize, Serializer};

use super::Mark;
use crate::error::Error;
use crate::finding::{Hint, InputFormat};
use crate::grid::BoxShape;

/// A count with its denominator. It serialises as their ratio.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Share {
    pub part: u64,
    pub whole: u64,
}

impl Share {
    #[inline]
    pub fn ratio(self) -> Option<f64> {
        (self.whole > 0).then(|| self.part as f64 / self.whole as f64)
    }

    /// The 95% Wilson score interval, which stays within 0 and 1 however few the puzzles. More samples of
    /// a puzzle tell nothing of other puzzles, so it rests on the number of `puzzles`, not of records.
    pub fn interval(self, puzzles: u64) -> Option<[f64; 2]> {
        const Z: f64 = 1.959_963_984_540_054;
        let (ratio, n) = (self.ratio()?, puzzles as f64);
        let spread = Z * (ratio * (1.0 - ratio) / n + Z * Z / (4.0 * n * n)).sqrt();
        let bound = |spread: f64| (ratio + Z * Z / (2.0 * n) + spread) / (1.0 + Z * Z / n);
        // Rounding must not move an end that is exact.
        Some([if ratio == 0.0 { 0.0 } else { bound(-spread) }, if ratio == 1.0 { 1.0 } else { bound(spread) }])
    }
}

impl Serialize for Share {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.ratio().serialize(serializer)
    }
}

/// What some [`Mark`]s add up to. Every record is in every denominator, so a figure is `None`
/// unless all of them have it.
///
/// It serialises as the figures of the JSON report.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// How many records were marked.
    pub records: u64,
    /// How many predictions have the right number of cells.
    pub parsed: u64,
    /// How many obey the rules and keep their puzzle's clues.
    pub solved: Option<u64>,
    /// How many equal their label.
    pub exact: Option<u64>,
    #[serde(rename = "cell_accuracy")]
    pub(crate) cells: Option<Share>,
    #[serde(rename = "blank_accuracy")]
    pub(crate) blanks: Option<Share>,
    /// How many records have a puzzle or a label that fails the check.
    pub bad_references: u64,
    /// How many records say that the model was stopped by a limit on tokens.
    pub truncated: u64,
    /// For each k of [`Scorer::pass_at`](crate::Scorer::pass_at), the chance that at least one of k
    /// samples of a puzzle is right.
    pub pass_at: Option<BTreeMap<u32, f64>>,
    /// How many records add no blanks to `blanks`, because their puzzle is bad.
    #[serde(skip)]
    pub(crate) without_blanks: u64,
    /// How many puzzles `pass_at` is the mean of.
    #[serde(skip)]
    pub(crate) puzzles: u64,
    /// What the intervals rest on.
    #[serde(skip)]
    pub(crate) distinct_puzzles: PuzzleCount,
}

/// How many different puzzles some records have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PuzzleCount {
    pub count: u64,
    pub is_estimate: bool,
}

impl PuzzleCount {
    /// Whether so many `records` surely have some puzzle twice. An estimate may be a little low.
    pub fn has_repeats(self, records: u64) -> bool {
        self.count < records - if self.is_estimate { records / 10 } else { 0 }
    }
}

impl Score {
    /// The share of all cells, clues included, that equal the label's.
    pub fn cell_accuracy(&self) -> Option<f64> {
        self.cells?.ratio()
    }

    /// The same share of the blanks of all puzzles together.
    pub fn blank_accuracy(&self) -> Option<f64> {
        self.blanks?.ratio()
    }
}

impl AddAssign<Mark> for Score {
    #[inline]
    fn add_assign(&mut self, mark: Mark) {
        if self.records == 0 {
            let nothing = Some(Share { part: 0, whole: 0 });
            (self.solved, self.exact, self.cells, self.blanks) = (Some(0), Some(0), nothing, nothing);
        }
        let count = |total: Option<u64>, flag: Option<bool>| Some(total? + u64::from(flag?));
        let pool = |total: Option<Share>, more: Option<Share>| {
            Some(Share { part: total?.part + more?.part, whole: total?.whole + more?.whole })
        };
        self.records += 1;
        self.parsed += u64::from(mark.parsed);
        self.bad_references += u64::from(mark.bad_reference);
        self.without_blanks += u64::from(mark.bad_reference && mark.blanks.is_some_and(|blanks| blanks.whole == 0));
        self.truncated += u64::from(mark.truncated);
        (self.solved, self.exact) = (count(self.solved, mark.solved), count(self.exact, mark.exact));
        (self.cells, self.blanks) = (pool(self.cells, mark.cells), pool(self.blanks, mark.blanks));
    }
}

impl FromIterator<Mark> for Score {
    fn from_iter<I: IntoIterator<Item = Mark>>(marks: I) -> Score {
        let mut score = Score::default();
        marks.into_iter().for_each(|mark| score += mark);
        score
    }
}

/// The records that have one value in the column of [`Scorer::by`](crate::Scorer::by).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// The value as text, which is empty for the records that have none.
    pub value: String,
    /// Their figures.
    #[serde(flatten)]
    pub score: Score,
}

/// The outcome of a [`Scorer`](crate::Scorer)'s run. It serialises as the JSON report, and displays
/// as the text one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ScoreSummary {
    pub(crate) version: u32,
    /// Whether every input was read to its end, with no errors.
    pub complete: bool,
    /// The figures of all records.
    #[serde(flatten)]
    pub score: Score,
    /// Sorted by value, and as numbers if all values are.
    pub groups: Option<Vec<Group>>,
    /// What kept the score from being made or finished.
    pub errors: Vec<Error>,
    /// Reasons to doubt the figures.
    pub hints: Vec<Hint>,
    pub(crate) inputs: Vec<ScoredInput>,
    pub(crate) skipped_members: Vec<String>,
    /// The column that the groups are by.
    #[serde(skip)]
    pub(crate) by: Option<String>,
}

/// How one input was read.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct ScoredInput {
    pub file: String,
    pub format: InputFormat,
    #[serde(rename = "box")]
    pub box_shape: BoxShape,
    pub prediction_column: Option<String>,
    pub puzzle_column: Option<String>,
    pub label_column: Option<String>,
    pub unchecked_columns: Vec<String>,
    pub records: u64,
    pub skipped_lines: u64,
    /// Which column had which role, in words.
    #[serde(skip)]
    pub roles: String,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_solve_wilsons_equation() {
        for (part, whole) in [(0, 1), (1, 1), (5, 8), (81, 263), (0, 20), (29, 29), (1, 2_000_000)] {
            let (ratio, [low, high]) = (part as f64 / whole as f64, Share { part, whole }.interval(whole).unwrap());
            assert!(0.0 <= low && low <= ratio && ratio <= high && high <= 1.0 && low < high);
            for bound in [low, high] {
                let deviation = (bound * (1.0 - bound) / whole as f64).sqrt();
                assert!(((ratio - bound).abs() - 1.959_964 * deviation).abs() < 1e-7, "{part} of {whole}");
            }
        }
    }
}
