//! All singles of a board at once.

use super::layers::{UnitKind, cells_of_any};
use super::state::State;
use crate::rate::scale::{HIDDEN_SINGLE_IN_LINE, Technique};
use crate::rate::sets::{CellSet, UNITS};

/// Places hidden singles until none is left, and naked ones too once they cost nothing more.
///
/// It takes each hidden single for one in a line, so [`fill_easiest`] must have come first.
#[inline(always)]
pub fn fill(state: &mut State) {
    let takes_naked = state.has_reached(Technique::NakedSingle.base());
    loop {
        let mut cells = hidden(state) & state.empty;
        if takes_naked {
            cells |= naked(state);
        }
        if cells.is_empty() {
            return;
        }
        state.fill(cells);
        state.difficulty.raise(HIDDEN_SINGLE_IN_LINE, Technique::HiddenSingle);
    }
}

/// Places last cells and hidden singles in boxes until none is left.
#[inline(always)]
pub fn fill_easiest(state: &mut State) {
    // Each last cell completes a unit, so they cannot fill more cells than there are units.
    if state.empty.len() <= UNITS.len() {
        while state.place(last_cells(state.empty), Technique::LastCell) {}
    }
    while !state.is_solved() {
        let in_boxes = hidden_in_boxes(state);
        if !state.place(in_boxes, Technique::HiddenSingle) && !state.place(last_cells(state.empty), Technique::LastCell)
        {
            return;
        }
    }
}

/// The hidden singles, along with the filled cells.
#[inline(always)]
fn hidden(state: &State) -> CellSet {
    cells_of_any(
        #[inline(always)]
        |digit| {
            let wrong = state.wrong.of(digit);
            state.right.of(digit)
                - (wrong.whole(UnitKind::Box) & wrong.whole(UnitKind::Row) & wrong.whole(UnitKind::Column))
        },
    )
}

#[inline(always)]
fn hidden_in_boxes(state: &State) -> CellSet {
    cells_of_any(
        #[inline(always)]
        |digit| state.right.of(digit) - state.wrong.of(digit).whole(UnitKind::Box),
    )
}

#[inline(always)]
fn last_cells(empty: CellSet) -> CellSet {
    let mut last = CellSet::EMPTY;
    for &unit in UNITS {
        if (unit & empty).len() == 1 {
            last |= unit & empty;
        }
    }
    last
}

#[inline(always)]
pub fn naked(state: &State) -> CellSet {
    state.empty
        - cells_of_any(
            #[inline(always)]
            |digit| state.wrong.of(digit),
        )
}
