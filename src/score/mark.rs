//! How good one prediction is.

use super::Share;
use crate::detect::size::{Spellings, Values};
use crate::grid::{ByRole, BySlot, CELLS, Grid, Plain, Reading, STRAY, Slot, Value};
use crate::kernel::{Comparison, Kernel, any_size};

/// One record's figures. Those that need a puzzle or a label are `None` without one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mark {
    /// The prediction has the right number of cells.
    pub parsed: bool,
    /// It obeys the rules and keeps the puzzle's clues.
    pub solved: Option<bool>,
    /// It equals the label.
    pub exact: Option<bool>,
    /// The record's own puzzle or label fails the check.
    pub bad_reference: bool,
    /// The record says that the model was stopped by a limit on tokens.
    pub truncated: bool,
    pub(super) cells: Option<Share>,
    pub(super) blanks: Option<Share>,
}

impl Mark {
    /// The share of all cells, clues included, that equal the label's.
    #[inline]
    pub fn cell_accuracy(&self) -> Option<f64> {
        self.cells?.ratio()
    }

    /// The same share of the puzzle's blanks, if it has any.
    #[inline]
    pub fn blank_accuracy(&self) -> Option<f64> {
        self.blanks?.ratio()
    }

    /// Solved, or exact where there is no puzzle.
    #[inline]
    pub(crate) fn is_right(&self) -> bool {
        self.solved.or(self.exact) == Some(true)
    }

    /// Marks a record that has a bare grid for each of `spellings`, or should have.
    pub(super) fn of(kernel: Kernel, grids: &Values<'_>, spellings: &Spellings) -> Mark {
        if let Some(BySlot([puzzle, label, Some(prediction)])) = Mark::plain_grids(|slot| grids[slot], spellings)
            && let Some(mark) = Mark::of_plain(kernel, prediction, puzzle, label)
        {
            return mark;
        }
        Mark::of_spelled(kernel, grids, spellings)
    }

    /// A record's grids, if each that it should have is 81 bytes that a kernel can judge.
    #[inline(always)]
    pub(super) fn plain_grids<'a>(
        value: impl Fn(Slot) -> Option<Value<'a>>,
        spellings: &Spellings,
    ) -> Option<BySlot<Option<&'a Plain>>> {
        // `Some(None)` is a grid that the records do not have.
        let plain = |slot: Slot| match &spellings[slot] {
            Some(spelling) if spelling.blank.is_some() => None,
            Some(spelling) => value(slot)?.plain(*spelling).map(Some),
            None => Some(None),
        };
        Some(BySlot([plain(Slot::Puzzle)?, plain(Slot::Solution)?, plain(Slot::Prediction)?]))
    }

    /// `None` unless the prediction is all digits and blanks, and the puzzle and the label are sound.
    #[inline]
    pub(crate) fn of_plain(
        kernel: Kernel,
        prediction: &Plain,
        puzzle: Option<&Plain>,
        label: Option<&Plain>,
    ) -> Option<Mark> {
        let comparison = kernel.compare(prediction, puzzle, label)?;
        Some(Mark::of_comparison(comparison, ByRole { puzzle: puzzle.is_some(), solution: label.is_some() }))
    }

    /// `has` says which grids the prediction was compared with.
    #[inline(always)]
    pub(super) fn of_comparison(comparison: Comparison, has: ByRole<bool>) -> Mark {
        let cells = Share { part: comparison.right_cells.into(), whole: CELLS as u64 };
        let blanks = Share { part: comparison.right_blanks.into(), whole: comparison.blanks.into() };
        Mark {
            parsed: true,
            solved: has.puzzle.then_some(comparison.is_solved),
            exact: has.solution.then_some(cells.part == cells.whole),
            bad_reference: false,
            truncated: false,
            cells: has.solution.then_some(cells),
            blanks: (has.puzzle && has.solution).then_some(blanks),
        }
    }

    pub(super) fn of_spelled(kernel: Kernel, values: &Values<'_>, spellings: &Spellings) -> Mark {
        let read = |slot: Slot| spellings[slot].map(|it| values[slot].map_or(Reading::Missing, |value| value.read(it)));
        let (references, reading) = (ByRole::from_fn(|role| read(role.into())), read(Slot::Prediction));
        let shape = spellings[Slot::Prediction].unwrap_or_default().shape;
        let [prediction, puzzle, label] = [&reading, &references.puzzle, &references.solution]
            .map(|reading| reading.as_ref()?.shaped().map(|grid| &grid.cells[..]));

        let is_right = |(&cell, &wanted): (&u8, &u8)| (cell == wanted) & (cell != STRAY);
        let compared = || prediction.unwrap_or_default().iter().zip(label.unwrap_or_default()).map(is_right);
        let blanks = || puzzle.unwrap_or_default().iter().map(|&clue| clue == 0);
        let cells = Share { part: count(compared()), whole: shape.cells() as u64 };
        let blanks =
            Share { part: count(compared().zip(blanks()).map(|(right, blank)| right & blank)), whole: count(blanks()) };
        let solves = |puzzle: &Grid| {
            let answer = reading.as_ref().and_then(Reading::grid);
            answer.is_some_and(|it| !any_size::broken_rules(kernel, shape, Some(&puzzle.cells), Some(&it.cells)).any())
        };
        let (has_puzzle, has_label) = (references.puzzle.is_some(), references.solution.is_some());
        Mark {
            parsed: prediction.is_some(),
            solved: references.puzzle.as_ref().map(|puzzle| puzzle.grid().is_some_and(solves)),
            exact: has_label.then_some(cells.part == cells.whole),
            bad_reference: (has_puzzle || has_label)
                && any_size::broken_rules_in(kernel, &references).is_none_or(|broken| broken.any()),
            truncated: false,
            cells: has_label.then_some(cells),
            blanks: (has_puzzle && has_label).then_some(blanks),
        }
    }
}

/// A narrow sum keeps the loop in vectors.
#[inline(always)]
fn count(flags: impl Iterator<Item = bool>) -> u64 {
    flags.fold(0_u16, |count, flag| count + u16::from(flag)).into()
}
