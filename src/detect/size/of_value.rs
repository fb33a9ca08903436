//! The size that one value shows by itself, for grids in memory and on the command line.

use super::symbols::shared_symbols;
use crate::detect::grids::{extract, prose_symbols, read_leniently};
use crate::grid::{BoxShape, ByRole, BySlot, Reading, Role, STRAY, Spelling, Symbols, Value};
use crate::options::Options;

/// How well a value reads as a grid of one size, from worst to best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    None,
    /// It has a few cells too many or too few.
    Nearly,
    /// It has the cells, whatever they hold.
    Exactly,
}

fn fit(value: Value<'_>, spelling: Spelling) -> Fit {
    let cells = spelling.shape.cells();
    match read_leniently(value, spelling).0 {
        // A 9x9 grid that was cut to 64 cells has seven nines, so it is no 8x8 grid.
        Reading::BadCells { grid, .. } if cells != 81 && grid.count(STRAY) > 1 + cells / 16 => Fit::None,
        Reading::Grid(_) | Reading::BadCells { .. } | Reading::Ragged => Fit::Exactly,
        Reading::WrongLength { cells: found, first_stray: None } if 8 * found.abs_diff(cells) <= cells => Fit::Nearly,
        _ => Fit::None,
    }
}

/// The size of the grid that `value` is, or has among its words as its `role`.
pub(crate) fn size_of_value(value: Value<'_>, role: Role, offset: i32) -> Option<BoxShape> {
    let spellings = BoxShape::USUAL.map(|shape| Spelling { offset, ..Spelling::of(shape) });
    if let Some(bare) = spellings.iter().find(|&&spelling| fit(value, spelling) == Fit::Exactly) {
        return Some(bare.shape);
    }
    let mut cells = Vec::new();
    let is_among_words = |&spelling: &Spelling| {
        let spelling = Spelling { symbols: prose_symbols(value.text, spelling), ..spelling };
        extract(value.text, role, spelling, &mut cells) && cells.len() == spelling.shape.cells()
    };
    spellings.into_iter().find(is_among_words).map(|spelling| spelling.shape)
}

/// The size that the bare grids of one record come nearest to, however damaged they are. 9x9 wins a tie.
fn nearest_size(values: ByRole<Option<Value<'_>>>, offset: i32) -> BoxShape {
    let fits = |&shape: &BoxShape| {
        let spelling = Spelling { offset, ..Spelling::of(shape) };
        Role::BOTH.map(|role| values[role].map(|value| fit(value, spelling)))
    };
    BoxShape::USUAL.into_iter().rev().max_by_key(fits).unwrap_or_default()
}

/// How a solution and its puzzle are written, when there are no other records to go by.
pub(crate) fn spellings_of_pair(values: ByRole<Option<Value<'_>>>, options: &Options) -> ByRole<Spelling> {
    let at_size = |shape| Spelling { offset: options.offset, ..Spelling::of(shape) };
    let shape = options.box_shape.unwrap_or_else(|| nearest_size(values, options.offset));
    let own_symbols = |role: Role| Symbols::of(values[role]?.text, shape.side());
    let symbols = shared_symbols(BySlot([own_symbols(Role::Puzzle), own_symbols(Role::Solution), None]));
    let blank = values.puzzle.and_then(|puzzle| read_leniently(puzzle, at_size(shape)).1);
    ByRole {
        puzzle: Spelling { symbols: symbols[Role::Puzzle], blank, ..at_size(shape) },
        solution: Spelling { symbols: symbols[Role::Solution], ..at_size(shape) },
    }
}
