//! Rules out most unique loops and BUGs, and leaves the rest to the plain rater.

use crate::rate::board::Board;
use crate::rate::plain;
use crate::rate::sets::{CellSet, PEERS, units_around};
use crate::rate::step::Step;

#[inline(always)]
pub fn loops(board: &Board) -> Option<Step> {
    let (pairs, triples) = (board.cells_with(2), board.cells_with(3));
    let mut starts = CellSet::EMPTY;
    for start in pairs.iter() {
        let both = board.digits(start).iter().fold(PEERS[start], |cells, digit| cells & board.places(digit));
        let in_each_unit = |cells: CellSet| units_around(start).iter().all(|&unit| !(unit & cells).is_empty());
        if in_each_unit(if (both & pairs).is_empty() { both & triples } else { both }) {
            starts |= CellSet::only(start);
        }
    }
    plain::loops::easiest_from(board, starts)
}

/// In each type of BUG, some cell sees all that have extra candidates.
#[inline(always)]
pub fn bug(board: &Board) -> Option<Step> {
    let mut common = CellSet::ALL;
    for cell in (board.empty() - board.cells_with(2)).iter() {
        common &= PEERS[cell];
        if common.is_empty() {
            return None;
        }
    }
    plain::bug::first(board)
}
