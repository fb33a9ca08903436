//! The kinds of hint, and their words.

use crate::finding::HintCode;
use crate::grid::{BoxShape, Role};
use crate::options::Options;
use crate::setting::Setting;
use crate::text::counted;

/// A hint, before it is put into words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum HintKind {
    ScientificNotation,
    FloatSuffix,
    LeadingZeros,
    /// The side of the grid.
    ZeroBased(usize),
    Offset(i32),
    Swapped,
    Box(BoxShape),
    MixedSizes {
        found: BoxShape,
        expected: BoxShape,
    },
    PuzzlesOnly,
    /// The columns as messages list them, and the setting that would check one.
    UncheckedColumns {
        columns: String,
        record: Option<u64>,
        setting: Setting,
    },
    /// A grid with no role that does not fit its record, in words.
    OtherGridFailed(String),
    SkippedGrid,
    /// The input with the puzzles.
    Unpaired(String),
    /// The input with the puzzles, and the first record of those that do not fit them.
    OutOfStep {
        puzzles: String,
        record: u64,
    },
    /// How many records of a score have them, and the first if it has no line.
    BadReferences {
        records: u64,
        record: Option<u64>,
    },
}

impl HintKind {
    pub fn code(&self) -> HintCode {
        match self {
            HintKind::ScientificNotation => HintCode::ScientificNotation,
            HintKind::FloatSuffix => HintCode::FloatSuffix,
            HintKind::LeadingZeros => HintCode::LeadingZeros,
            HintKind::ZeroBased(_) => HintCode::ZeroBased,
            HintKind::Offset(_) => HintCode::Offset,
            HintKind::Swapped => HintCode::Swapped,
            HintKind::Box(_) => HintCode::Box,
            HintKind::MixedSizes { .. } => HintCode::MixedSizes,
            HintKind::PuzzlesOnly => HintCode::PuzzlesOnly,
            HintKind::UncheckedColumns { .. } | HintKind::OtherGridFailed(_) => HintCode::UncheckedColumn,
            HintKind::SkippedGrid => HintCode::SkippedGrid,
            HintKind::Unpaired(_) => HintCode::Unpaired,
            HintKind::OutOfStep { .. } => HintCode::OutOfStep,
            HintKind::BadReferences { .. } => HintCode::BadReference,
        }
    }

    /// Adds it to a batch's hints, unless an earlier record has suggested this kind of hint.
    pub fn note_first(self, record: usize, known: &mut Vec<(usize, HintKind)>) {
        if known.iter().all(|(_, earlier)| earlier.code() != self.code()) {
            known.push((record, self));
        }
    }

    pub fn message(&self, options: &Options) -> String {
        const AS_TEXT: &str = "load the column as text (dtype=str in pandas)";
        let word = |setting| options.word(setting);
        match self {
            HintKind::ScientificNotation => {
                "a grid is in scientific notation: a spreadsheet or a float type took it for \
                 a number and lost its digits; export it again from the original, with the column as text"
                    .to_owned()
            }
            HintKind::FloatSuffix => {
                format!("a grid has a trailing .0: a spreadsheet or a float type took it for a number; {AS_TEXT}")
            }
            HintKind::LeadingZeros => format!(
                "a short puzzle is sound once zeros are put back in front: it was read as a number and lost its \
                 leading zeros; {AS_TEXT}"
            ),
            HintKind::ZeroBased(side) => {
                format!("the digits seem to run 0-{} instead of 1-{side}, as class indexes do", side - 1)
            }
            HintKind::Offset(offset) => format!(
                "each number seems to be its digit {} {}; read them with {}",
                if *offset < 0 { "minus" } else { "plus" },
                offset.unsigned_abs(),
                word(Setting::Offset(*offset))
            ),
            HintKind::Swapped => format!(
                "puzzle and solution seem to be swapped; choose the columns with {} and {}",
                word(Setting::Column(Role::Puzzle)),
                word(Setting::Column(Role::Solution))
            ),
            HintKind::Box(shape) => format!(
                "a grid obeys the rules if its boxes have {} rows and {} columns; if they all do, use {}",
                shape.rows(),
                shape.columns(),
                word(Setting::Box(Some(*shape)))
            ),
            HintKind::MixedSizes { found, expected } => format!(
                "the sizes are mixed: this is a {} grid, but the input is read as {}; give each size a file of its own",
                found.size(),
                expected.size()
            ),
            HintKind::PuzzlesOnly => format!(
                "these grids all have blanks, but were checked as solutions; if they are puzzles, use {}",
                word(Setting::Only(Role::Puzzle))
            ),
            HintKind::UncheckedColumns { columns, record, setting } => format!(
                "grids were not checked in {columns}{}; {} picks a column",
                record.map(|record| format!(", first in record {record}")).unwrap_or_default(),
                word(*setting)
            ),
            HintKind::OtherGridFailed(message) => message.clone(),
            HintKind::SkippedGrid => "a grid in a comment or a title was not checked".to_owned(),
            HintKind::Unpaired(puzzles) => format!(
                "this input has solutions alone, and {puzzles} has as many puzzles; to check each solution against \
                 its puzzle, give the puzzles with {}, or check the two in separate runs if they are unrelated",
                word(Setting::PuzzlesFrom)
            ),
            HintKind::OutOfStep { puzzles, record } => format!(
                "from record {record} on, the solutions do not fit the puzzles of {puzzles}, so the two files seem to \
                 fall out of step there; look for a record that one of them lacks"
            ),
            HintKind::BadReferences { records, record } => format!(
                "the puzzle or label fails the check in {}, first {}; they are scored as they stand, and a check of \
                 the same columns says what is wrong",
                counted(*records, "record"),
                record.map_or_else(|| "here".to_owned(), |record| format!("in record {record}"))
            ),
        }
    }
}
