//! What an array of numbers is, when it cannot be read as grids.

use super::columns::Name;
use super::{Decision, Request};
use crate::array::Array;
use crate::error::{Error, ErrorCode};
use crate::grid::{BoxShape, Spelling};

/// [`lacks_digits`] does not go through a row that has more numbers than this.
const MOST_NUMBERS_SEARCHED: usize = 1 << 20;

/// The refusal of a column whose `row` has a score or a flag for each digit of each cell: logits, or one-hot
/// cells. `rows` is the length of the whole column, and `subject` is what the message calls it.
pub(crate) fn refuse_class_scores(array: &Array<'_>, row: usize, rows: u64, subject: &str) -> Option<Error> {
    let shape = array.shape_of(row)?;
    let (axis, has_blank_class) = BoxShape::USUAL.into_iter().find_map(|grid| class_axis(&shape, grid))?;
    // Nine grids, as samples of one puzzle, have such a shape too.
    let numbers = array.numbers_in(row)?;
    let is_one_hot = numbers.contains(&1.0) && numbers.iter().all(|&number| number == 0.0 || number == 1.0);
    if !is_one_hot && !numbers.iter().any(|&number| number.fract().abs() > 0.0 || number < -1.0) {
        return None;
    }
    let lengths: String = shape.iter().map(|length| format!(", {length}")).collect();
    let digits = if has_blank_class { "" } else { " + 1" };
    let message = format!(
        "{subject} has the shape ({rows}{lengths}), so it holds logits or one-hot cells; \
         make digits of them first, with {axis}{digits}"
    );
    Some(Error::new(ErrorCode::Unsupported, message))
}

/// Whether the run would have to find grids in `field`: it has a role, or holds predictions that a check verifies.
/// Under any other name, such as `logits`, class scores are left alone.
pub(crate) fn needs_grids_in(field: usize, name: &Name, decision: &Decision, request: Request<'_>) -> bool {
    let has_role = decision.roles.0.iter().flatten().any(|column| column.fields.contains(&field));
    let chooses_columns = request.exported().is_some_and(|exported| !exported.wants_all);
    has_role || (name.is_of_predictions() && request.verifies_other_grids() && !chooses_columns)
}

/// Whether `row` is numbers that have under half of a grid's digits, as token ids and embeddings do.
pub(crate) fn lacks_digits(array: &Array<'_>, row: usize, spelling: Spelling) -> bool {
    let side = spelling.shape.side();
    // In a shorter list, each number may be the digits of a whole row or box, as 483921657 is.
    let counts = 3 * side + 1..=MOST_NUMBERS_SEARCHED;
    array.distinct_digits(row, spelling, counts).is_some_and(|digits| 2 * digits < side)
}

/// Whether `row` has a grid's shape, and whole numbers that span its digits, whatever the offset.
pub(crate) fn is_grid_at_some_offset(array: &Array<'_>, row: usize) -> bool {
    let Some(shape) = array.shape_of(row) else { return false };
    let Some(grid) = BoxShape::USUAL.into_iter().find(|&grid| is_shape_of(&shape, grid)) else { return false };
    let Some(numbers) = array.numbers_in(row) else { return false };
    let span = numbers.iter().copied().fold(f64::MIN, f64::max) - numbers.iter().copied().fold(f64::MAX, f64::min);
    // A puzzle has its blank too.
    let spans_digits = span == grid.side() as f64 - 1.0 || span == grid.side() as f64;
    spans_digits && numbers.iter().all(|number| number.fract() == 0.0)
}

fn is_shape_of(shape: &[usize], grid: BoxShape) -> bool {
    *shape == [grid.cells()] || *shape == [grid.side(); 2]
}

/// The NumPy call that picks each cell's class, and whether there is a class before the first digit.
fn class_axis(shape: &[usize], grid: BoxShape) -> Option<(String, bool)> {
    if BoxShape::USUAL.into_iter().any(|grid| is_shape_of(shape, grid)) {
        return None;
    }
    let side = grid.side();
    // Beside the digits there may be a blank, and a token for padding.
    let is_about_side = |classes: usize| (side..=side + 2).contains(&classes);
    let (call, classes) = match *shape {
        [ref cells @ .., classes] if is_shape_of(cells, grid) && classes >= side => {
            ("argmax(axis=-1)".to_owned(), classes)
        }
        [classes, ref cells @ ..] if is_shape_of(cells, grid) && is_about_side(classes) => {
            ("argmax(axis=1)".to_owned(), classes)
        }
        [all] if all % grid.cells() == 0 && is_about_side(all / grid.cells()) && side >= 9 => {
            let classes = all / grid.cells();
            (format!("reshape(-1, {}, {classes}).argmax(axis=-1)", grid.cells()), classes)
        }
        _ => return None,
    };
    Some((call, classes > side))
}
