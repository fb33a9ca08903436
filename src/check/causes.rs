//! Recognises damage of a known shape in an invalid record, and gives the hint for it.

use super::hint::HintKind;
use crate::detect::grids::{has_few_repeats, is_scientific, is_zero_based, read_leniently};
use crate::finding::{Code, CodeSet};
use crate::grid::tokens::unguard;
use crate::grid::{BoxShape, ByRole, Grid, Reading, Role, Spelling, Value, whole_number};
use crate::kernel::{Kernel, any_size};
use crate::records::{Batch, KeptRecord};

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
        let fits = |&shape: &BoxShape| {
            read_leniently(value, Spelling::of(shape))
                .0
                .grid()
                .is_some_and(|grid| has_few_repeats(&grid.cells, shape.side()))
        };
        BoxShape::USUAL
            .into_iter()
            .filter(could_be)
            .find(fits)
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
