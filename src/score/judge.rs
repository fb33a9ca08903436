//! Marks predictions that are already in memory.

use super::Mark;
use super::record::{Rules, Scratch};
use crate::detect::size::{Values, own_spellings};
use crate::grid::{BoxShape, ByRole, BySlot, Notation, Spelling, Value};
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

    /// `None` stands for a dataset that has no such grids. A bad grid gives a low mark, never a panic.
    pub fn mark(&mut self, prediction: GridRef<'_>, puzzle: Option<GridRef<'_>>, label: Option<GridRef<'_>>) -> Mark {
        let (mut decoded, mut values) = (std::mem::take(&mut self.decoded), [None; 3]);
        for ((value, grid), room) in values.iter_mut().zip([puzzle, label, Some(prediction)]).zip(&mut decoded) {
            *value = grid.map(|grid| match grid {
                GridRef::Cells(cells) => decode(cells, room),
                GridRef::Text(text) => Value::text(text),
            });
        }
        let mark = self.mark_values(BySlot(values));
        self.decoded = decoded;
        mark
    }

    pub(crate) fn mark_values(&mut self, values: Values<'_>) -> Mark {
        let usual = BySlot::from_fn(|slot| values[slot].map(|_| self.spelling));
        let spellings = own_spellings(&values, &usual, self.spelling.shape);
        self.rules.grade(&values, &spellings, false, &mut self.scratch).mark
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
