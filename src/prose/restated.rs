//! A model often checks its answer under it, with a labelled line for each unit. Such lines are no second answer.

use crate::grid::BoxShape;

/// Whether the labelled rows in `cells` only go over `earlier`, the last whole grid before them. Their labels may be
/// in any language, so only the cells can tell. `is_ticked` says that the rows have ticks.
pub fn is_check_of(cells: &[u8], earlier: &[u8], is_ticked: bool, shape: BoxShape) -> bool {
    if earlier.len() != shape.cells() || cells.len() > earlier.len() {
        return false;
    }
    let side = shape.side();
    // Whether the cells list the units of `earlier`, where `place` gives the nth cell of a unit.
    let lists = |place: &dyn Fn(usize, usize) -> usize| {
        cells.iter().enumerate().all(|(nth, &cell)| cell == earlier[place(nth / side, nth % side)])
    };
    let in_column = |unit: usize, nth: usize| nth * side + unit;
    let in_box = |unit: usize, nth: usize| {
        let (row, column) = (unit / shape.rows() * shape.rows(), unit % shape.rows() * shape.columns());
        (row + nth / shape.columns()) * side + column + nth % shape.columns()
    };
    // `Row 1: 1, 2, 3, 4, 5, 6, 7, 8, 9`, and the same for the other rows.
    let are_sorted = cells.chunks(side).all(|row| row.is_sorted_by(|one, next| one < next));
    // `Row 1: 5 3 4 6 7 8 9 1 2 ✓`, for the first few rows. With no ticks, they could be an answer that was cut short.
    let are_first_rows = is_ticked && cells.len() < earlier.len() && earlier.starts_with(cells);
    are_sorted || are_first_rows || lists(&in_column) || lists(&in_box)
}
