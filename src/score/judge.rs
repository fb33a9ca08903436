//! Marks predictions that are already in memory.

use super::Mark;
use super::lists::{BadList, samples_of};
use super::record::{Rules, Scratch};
use crate::detect::size::{Values, own_spellings};
use crate::grid::{BoxShape, ByRole, BySlot, Notation, Slot, Spelling, Value};
use crate::options::Options;

/// A grid in memory, or what stands in its place. An empty one of either kind is a missing grid.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum GridRef<'a> {
    /// A number for each cell, row by row: 0 for a blank, or a digit. Any other is a wrong cell.
    Cells(&'a [u8]),
    /// A grid in any spelling, prose with a grid in it, or a list of chat messages in JSON.
    Text(&'a [u8]),
}

/// Marks one prediction at a time, on the calling thread, as a [`Scorer`](crate::Scorer) does.
///
/// ```
/// use sudoku_check::{BoxShape, GridRef, Judge, Options, Score};
///
/// let mut options = Options::default();
/// options.box_shape = BoxShape::of_side(4);
/// let mut judge = Judge::new(&options);
/// let puzzle = GridRef::Text(b"0310200404001043");
/// let label = GridRef::Cells(&[4, 3, 1, 2, 2, 1, 3, 4, 3, 4, 2, 1, 1, 2, 4, 3]);
///
/// let score: Score = ["<answer>4312 2134 3421 1243</answer>", "I give up."]
///     .into_iter()
///     .map(|response| judge.mark(GridRef::Text(response.as_bytes()), Some(puzzle), Some(label)))
///     .collect();
/// assert_eq!((score.records, score.solved, score.cell_accuracy()), (2, Some(1), Some(0.5)));
/// ```
#[derive(Clone, Debug)]
pub struct Judge {
    rules: Rules,
    spelling: Spelling,
    decoded: [Vec<u8>; 3],
    scratch: Scratch,
}

impl Judge {
    /// Of the options, it heeds the kernel, the shape of the boxes, and the offset of the numbers in
    /// text. A record that does not fit the shape has the size of its own puzzle, or else of its label.
    pub fn new(options: &Options) -> Judge {
        Judge::expecting(options.box_shape.unwrap_or_default(), options)
    }

    /// A judge of records that mostly have this shape.
    pub(crate) fn expecting(shape: BoxShape, options: &Options) -> Judge {
        let is_prose = ByRole { puzzle: true, solution: true };
        Judge {
            rules: Rules::new(options, is_prose),
            spelling: Spelling { offset: options.offset, ..Spelling::of(shape) },
            decoded: Default::default(),
            scratch: Scratch::default(),
        }
    }

    /// Counts only an answer that stands in an `<answer>` tag.
    #[must_use]
    pub fn answer_tag(mut self, is_needed: bool) -> Judge {
        self.rules.needs_tag = is_needed;
        self
    }

    pub(crate) fn needs_tag(&self) -> bool {
        self.rules.needs_tag
    }

    /// `None` stands for a dataset that has no such grids. A bad grid gives a low mark, never a panic.
    pub fn mark(&mut self, prediction: GridRef<'_>, puzzle: Option<GridRef<'_>>, label: Option<GridRef<'_>>) -> Mark {
        let (mut decoded, mut values) = (std::mem::take(&mut self.decoded), [None; 3]);
        for ((value, grid), room) in values.iter_mut().zip([puzzle, label, Some(prediction)]).zip(&mut decoded) {
            *value = grid.map(|grid| match grid {
                GridRef::Cells(cells) => decode(cells, room),
                GridRef::Text(text) => Value::text(text),
            });
        }
        let mark = self.mark_values(BySlot(values), false);
        self.decoded = decoded;
        mark
    }

    /// Adds the mark of a prediction to `marks`, or one for each sample if it is a list of them.
    pub(crate) fn mark_samples(&mut self, values: Values<'_>, marks: &mut Vec<Mark>) -> Result<(), BadList> {
        let prediction = values[Slot::Prediction];
        let Some(samples) = prediction.map_or(Ok(None), |it| samples_of(it, None, self.spelling))? else {
            marks.push(self.mark_values(values, false));
            return Ok(());
        };
        for sample in &samples {
            let BySlot([puzzle, label, _]) = values;
            marks.push(self.mark_values(BySlot([puzzle, label, Some(sample.value())]), sample.is_truncated));
        }
        Ok(())
    }

    fn mark_values(&mut self, values: Values<'_>, is_truncated: bool) -> Mark {
        let usual = BySlot::from_fn(|slot| values[slot].map(|_| self.spelling));
        let spellings = own_spellings(&values, &usual, self.spelling.shape);
        self.rules.grade(&values, &spellings, is_truncated, &mut self.scratch).mark
    }
}

#[inline]
fn decode<'a>(cells: &[u8], out: &'a mut Vec<u8>) -> Value<'a> {
    out.clear();
    out.extend(cells.iter().map(|&cell| {
        let symbol = cell.wrapping_add(if cell < 10 { b'0' } else { b'A' - 10 });
        if usize::from(cell) <= BoxShape::LARGEST_SIDE { symbol } else { b'!' }
    }));
    Value { text: out, notation: Notation::Decoded }
}
