//! Recognises damage of a known shape, and words the hints.

use crate::detect::grids::{has_few_repeats, is_scientific, is_zero_based, read_leniently};
use crate::finding::{Code, CodeSet, HintCode};
use crate::grid::tokens::unguard;
use crate::grid::{BoxShape, ByRole, Grid, Reading, Role, Spelling, Value, whole_number};
use crate::kernel::{Kernel, any_size};
use crate::options::Options;
use crate::records::{Batch, KeptRecord};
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
                "the puzzle or label fails the check in {}, first {}; they stay in every figure, and a check of \
                 the same columns says what is wrong",
                counted(*records, "record"),
                record.map_or_else(|| "here".to_owned(), |record| format!("in record {record}"))
            ),
        }
    }
}

/// An invalid record's grids.
pub struct Case<'a> {
    pub values: ByRole<Option<Value<'a>>>,
    pub readings: &'a ByRole<Option<Reading>>,
    pub spelling: Spelling,
    pub kernel: Kernel,
}

/// Whether [`Case::diagnose`] could find anything. Most wrong grids only have repeats.
#[inline]
pub fn may_have_cause(codes: CodeSet, shape: BoxShape) -> bool {
    [Code::BlankCell, Code::BadLength, Code::BadCharacter].into_iter().any(|code| codes.contains(code))
        || shape.rows() != shape.columns()
}

impl<'a> Case<'a> {
    #[inline]
    pub fn of(batch: &'a Batch, kept: &'a KeptRecord, readings: &'a ByRole<Option<Reading>>) -> Case<'a> {
        let (values, spellings) = (ByRole::from_fn(|role| batch.value(kept, role)), &batch.handling.spellings);
        let spelling = spellings[Role::Solution].or(spellings[Role::Puzzle]).unwrap_or_default();
        Case { values, readings, spelling, kernel: batch.handling.kernel }
    }

    /// The likely causes of the record's problems, if its damage shows any.
    pub fn diagnose(&self) -> Vec<HintKind> {
        let unreadable = || Role::BOTH.into_iter().filter(|&role| self.grid(role).is_none());
        let mut texts = unreadable().filter_map(|role| Some(unguard(self.values[role]?.text)));
        let solution = self.grid(Role::Solution);
        if texts.clone().any(is_scientific) {
            return vec![HintKind::ScientificNotation];
        }
        if texts.any(|text| self.has_float_suffix(text)) {
            return vec![HintKind::FloatSuffix];
        }
        if solution.is_some_and(is_zero_based) {
            let zero_based = (self.spelling.offset == 0).then_some(HintKind::ZeroBased(self.spelling.shape.side()));
            return zero_based.into_iter().chain([HintKind::Offset(self.spelling.offset - 1)]).collect();
        }
        let swapped = self.grid(Role::Puzzle).zip(solution).filter(|(puzzle, solution)| {
            puzzle.count(0) == 0 && solution.count(0) > 0 && self.passes(puzzle.shape, Some(solution), Some(puzzle))
        });
        let cause = (swapped.map(|_| HintKind::Swapped))
            .or_else(|| self.other_boxes().map(HintKind::Box))
            .or_else(|| unreadable().find_map(|role| self.offset(role)).map(HintKind::Offset))
            .or_else(|| unreadable().find_map(|role| self.other_size(role)))
            .or_else(|| self.has_lost_zeros().then_some(HintKind::LeadingZeros));
        cause.into_iter().collect()
    }

    fn grid(&self, role: Role) -> Option<&Grid> {
        self.readings[role].as_ref()?.grid()
    }

    fn passes(&self, shape: BoxShape, puzzle: Option<&Grid>, solution: Option<&Grid>) -> bool {
        let [puzzle, solution] = [puzzle, solution].map(|grid| Some(&grid?.cells[..]));
        !any_size::broken_rules(self.kernel, shape, puzzle, solution).any()
    }

    fn has_float_suffix(&self, text: &[u8]) -> bool {
        let is_grid =
            |number: &[u8]| 2 * number.len() >= self.spelling.shape.cells() && number.iter().all(u8::is_ascii_digit);
        text.strip_suffix(b".0").is_some_and(is_grid)
    }

    /// A 6x6 grid whose boxes are three rows tall fails in boxes alone.
    fn other_boxes(&self) -> Option<BoxShape> {
        let (shape, grid) = (self.spelling.shape, self.grid(Role::Solution).or(self.grid(Role::Puzzle))?);
        let passes = |shape| match self.readings.solution {
            Some(_) => self.passes(shape, None, Some(grid)),
            None => self.passes(shape, Some(grid), None),
        };
        let shapes = (2..shape.side() as u8).filter_map(|rows| BoxShape::new(rows, shape.side() as u8 / rows));
        shapes
            .filter(|other| other.side() == shape.side())
            .find(|&other| other != shape && !passes(shape) && passes(other))
    }

    /// A `10` among the numbers of a 9x9 grid, and a sound grid once each is 1 less.
    fn offset(&self, role: Role) -> Option<i32> {
        let Some(Reading::BadCells { first_stray, .. }) = &self.readings[role] else { return None };
        let (stray, side) = (i32::try_from(whole_number(first_stray)?).ok()?, self.spelling.shape.side() as i32);
        (stray.checked_sub(side)?..=stray).filter(|&offset| offset != self.spelling.offset).find(|&offset| {
            let reading = self.values[role].map(|value| value.read(Spelling { offset, ..self.spelling }));
            reading.as_ref().and_then(Reading::grid).is_some_and(|grid| match role {
                Role::Puzzle => grid.count(0) > 1 && self.passes(grid.shape, Some(grid), None),
                Role::Solution => grid.count(0) == 0 && has_few_repeats(&grid.cells, grid.shape.side()),
            })
        })
    }

    fn other_size(&self, role: Role) -> Option<HintKind> {
        let (Some(Reading::WrongLength { cells, .. }), Some(value)) = (&self.readings[role], self.values[role]) else {
            return None;
        };
        // Read as 9x9, each number from 10 on counts as two cells.
        let could_be = |shape: &BoxShape| {
            *cells == shape.cells() || (shape.side() > 9 && (shape.cells()..2 * shape.cells()).contains(cells))
        };
        let is = |&shape: &BoxShape| {
            read_leniently(value, Spelling::of(shape))
                .0
                .grid()
                .is_some_and(|grid| has_few_repeats(&grid.cells, shape.side()))
        };
        BoxShape::USUAL
            .into_iter()
            .filter(could_be)
            .find(is)
            .map(|found| HintKind::MixedSizes { found, expected: self.spelling.shape })
    }

    fn has_lost_zeros(&self) -> bool {
        let (Some(value), cells) = (self.values.puzzle, self.spelling.shape.cells()) else { return false };
        let short = unguard(value.text);
        if !(cells / 2 + 1..cells).contains(&short.len()) || short[0] == b'0' || !short.iter().all(u8::is_ascii_digit) {
            return false;
        }
        let padded = Value::text(&[&b"0".repeat(cells - short.len()), short].concat()).read(self.spelling);
        padded.grid().is_some_and(|puzzle| match (self.grid(Role::Solution), &self.readings.solution) {
            (Some(solution), _) => {
                puzzle.cells.iter().zip(&solution.cells).all(|(&clue, &digit)| clue == 0 || clue == digit)
            }
            (None, solution) => solution.is_none() && self.passes(puzzle.shape, Some(puzzle), None),
        })
    }
}
