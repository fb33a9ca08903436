//! All locked candidates of a board at once.
//!
//! A digit can be locked only in a *segment* that has its right place: the three cells that this place's box
//! shares with its row, or with its column.

use super::layers::{Layer, Layers, UnitKind, cells_of_any};
use super::state::State;
use crate::rate::scale::Technique;
use crate::rate::sets::{COLUMNS, CellSet, ROWS};

/// The wrong candidates that go from a unit of kind `second` because `digit` is locked within one of kind `first`.
#[inline(always)]
fn locked_out(state: &State, digit: usize, first: UnitKind, second: UnitKind) -> Layer {
    let right = state.right.of(digit);
    let segments =
        if first == UnitKind::Row || second == UnitKind::Row { right.across_box() } else { right.down_box() };
    let outside = state.wrong.of(digit) - segments;
    outside & (right - outside.whole(first)).whole(second)
}

#[inline(always)]
fn pointed_in(state: &State, digit: usize) -> Layer {
    locked_out(state, digit, UnitKind::Box, UnitKind::Row) | locked_out(state, digit, UnitKind::Box, UnitKind::Column)
}

#[inline(always)]
fn claimed_in(state: &State, digit: usize) -> Layer {
    locked_out(state, digit, UnitKind::Row, UnitKind::Box) | locked_out(state, digit, UnitKind::Column, UnitKind::Box)
}

#[inline(always)]
pub fn pointed(state: &State) -> Layers {
    Layers::each(
        #[inline(always)]
        |digit| pointed_in(state, digit),
    )
}

#[inline(always)]
pub fn claimed(state: &State) -> Layers {
    Layers::each(
        #[inline(always)]
        |digit| claimed_in(state, digit),
    )
}

/// Makes the removals of both pointing and claiming, and returns whether there were any.
#[inline(always)]
pub fn remove_all(state: &mut State) -> bool {
    let removed = Layers::each(
        #[inline(always)]
        |digit| pointed_in(state, digit) | claimed_in(state, digit),
    );
    state.remove(&removed, Technique::Claiming)
}

/// The cells that direct pointing fills, along with some that are filled already.
#[inline(always)]
pub fn direct_pointing(state: &State) -> CellSet {
    cells_of_any(
        #[inline(always)]
        |digit| left_single(state, digit, UnitKind::Row, &ROWS) | left_single(state, digit, UnitKind::Column, &COLUMNS),
    )
}

/// The places of `digit` that pointing along one of `lines` leaves alone in their box.
#[inline(always)]
fn left_single(state: &State, digit: usize, kind: UnitKind, lines: &[CellSet; 9]) -> Layer {
    let pointed = locked_out(state, digit, UnitKind::Box, kind);
    let mut contested = Layer::ALL;
    // One line must do it alone, so this takes one line of each box at a time.
    for nth in 0..3 {
        let removed = pointed & Layer::of(lines[nth] | lines[nth + 3] | lines[nth + 6]);
        contested = contested & (state.wrong.of(digit) - removed).whole(UnitKind::Box);
    }
    state.right.of(digit) - contested
}
