//! Compares a prediction with its puzzle and its label. A wrong one takes the same steps as a right one.

use super::{Core, Kernel, Task, passes};
use crate::grid::{CELLS, Plain};

/// What a score needs to know of a plain 9x9 prediction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Comparison {
    /// It obeys the rules and keeps the clues. That takes a puzzle.
    pub is_solved: bool,
    /// How many of its cells equal the label's.
    pub right_cells: u8,
    /// How many blanks the puzzle has, and in how many it equals the label. These take both grids.
    pub blanks: u8,
    pub right_blanks: u8,
}

impl Comparison {
    /// `None` unless the prediction is all digits and blanks, and the puzzle and the label are sound.
    #[inline(always)]
    pub fn of<C: Core>(core: C, prediction: &Plain, puzzle: Option<&Plain>, label: Option<&Plain>) -> Option<Self> {
        if !(core.is_plain(prediction) & passes(core, puzzle, label)) {
            return None;
        }
        let mut comparison = Comparison::default();
        if puzzle.is_some() {
            comparison.is_solved = passes(core, puzzle, Some(prediction));
        }
        if let Some(label) = label {
            // The label keeps the clues, so the puzzle differs from it just in the blanks.
            let (right, clues) =
                (core.equal_cells(prediction, label), core.equal_cells(puzzle.unwrap_or(label), label));
            comparison.right_cells = right.count_ones() as u8;
            comparison.blanks = CELLS as u8 - clues.count_ones() as u8;
            comparison.right_blanks = (right & !clues).count_ones() as u8;
        }
        Some(comparison)
    }
}

impl Kernel {
    /// [`Comparison::of`] one record.
    #[inline]
    pub(crate) fn compare(
        self,
        prediction: &Plain,
        puzzle: Option<&Plain>,
        label: Option<&Plain>,
    ) -> Option<Comparison> {
        struct Record<'a> {
            prediction: &'a Plain,
            puzzle: Option<&'a Plain>,
            label: Option<&'a Plain>,
        }
        impl Task for Record<'_> {
            type Output = Option<Comparison>;
            #[inline(always)]
            fn run<C: Core>(self, core: C) -> Option<Comparison> {
                Comparison::of(core, self.prediction, self.puzzle, self.label)
            }
        }
        self.run(Record { prediction, puzzle, label })
    }
}
