//! Marks predictions that are already in memory.

use super::Mark;
use crate::columns::{BySlot, Slot};
use crate::grid::likeness::read_leniently;
use crate::grid::{Notation, Spelling, Symbols, Value, is_plain};
use crate::kernel::Kernel;
use crate::options::Options;
use crate::prose::{bare_or_extracted, is_bare, prose_symbols};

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
    kernel: Kernel,
    spelling: Spelling,
    decoded: [Vec<u8>; 3],
    extracted: [Vec<u8>; 3],
}

impl Judge {
    /// Of the options, it heeds the kernel, the shape of the boxes (3x3 by default), and the offset
    /// of the numbers in text.
    pub fn new(options: &Options) -> Judge {
        let spelling = Spelling { offset: options.offset, ..Spelling::of(options.box_shape.unwrap_or_default()) };
        Judge { kernel: options.kernel, spelling, decoded: Default::default(), extracted: Default::default() }
    }

    /// `None` stands for a dataset that has no such grids. A bad grid gives a low mark, never a panic.
    pub fn mark(&mut self, prediction: GridRef<'_>, puzzle: Option<GridRef<'_>>, label: Option<GridRef<'_>>) -> Mark {
        let (mut decoded, mut values) = (std::mem::take(&mut self.decoded), [None; 3]);
        for ((value, grid), room) in values.iter_mut().zip([puzzle, label, Some(prediction)]).zip(&mut decoded) {
            *value = grid.map(|grid| match grid {
                GridRef::Cells(cells) => decode(cells, self.spelling, room),
                GridRef::Text(text) => Value::text(text),
            });
        }
        let mark = self.mark_values(BySlot(values));
        self.decoded = decoded;
        mark
    }

    pub(crate) fn mark_values(&mut self, grids: BySlot<Option<Value<'_>>>) -> Mark {
        let mut spelling = self.spelling;
        if spelling.shape.side() > 9 {
            // One choice for the record. On its own, an unfinished `1-9A-G` grid could pass for a `0-9A-F` one.
            let slots = [Slot::Solution, Slot::Puzzle, Slot::Prediction];
            spelling.symbols =
                slots.into_iter().find_map(|slot| symbols_of(grids[slot]?, spelling)).unwrap_or_default();
        }
        let (mut values, mut spellings) = (BySlot::default(), BySlot::default());
        for (slot, scratch) in Slot::ALL.into_iter().zip(&mut self.extracted) {
            let (Some(value), mut spelling) = (grids[slot], spelling) else { continue };
            if slot == Slot::Puzzle
                && value.notation != Notation::Decoded
                && !value.plain(spelling).is_some_and(is_plain)
            {
                spelling.blank = read_leniently(value, spelling).1;
            }
            (values[slot], spellings[slot]) =
                (bare_or_extracted(value, slot.role(), spelling, scratch), Some(spelling));
        }
        Mark::of(self.kernel, |slot| values[slot], &spellings)
    }
}

fn symbols_of(grid: Value<'_>, spelling: Spelling) -> Option<Symbols> {
    let Value { text: text @ [_, ..], notation: Notation::Text } = grid else { return None };
    let suited = spelling.suited_to(text);
    Some(if is_bare(Value::text(text), suited) { suited.symbols } else { prose_symbols(text, spelling) })
}

#[inline]
fn decode<'a>(cells: &[u8], spelling: Spelling, out: &'a mut Vec<u8>) -> Value<'a> {
    let side = spelling.shape.side() as u8;
    out.clear();
    out.extend(cells.iter().map(|&cell| {
        let symbol = cell.wrapping_add(if cell < 10 { b'0' } else { b'A' - 10 });
        if cell <= side { symbol } else { b'!' }
    }));
    Value { text: out, notation: Notation::Decoded }
}
