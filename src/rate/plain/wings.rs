//! Wings: a pivot sees two pincers, xz and yz. Whatever the pivot holds, one of the three cells is z.

use crate::rate::board::Board;
use crate::rate::scale::Technique;
use crate::rate::sets::{CellSet, PEERS};
use crate::rate::step::Step;

/// The pivot is xy.
pub fn xy(board: &Board) -> Option<Step> {
    find(board, 2, Technique::XyWing)
}

/// The pivot is xyz.
pub fn xyz(board: &Board) -> Option<Step> {
    find(board, 3, Technique::XyzWing)
}

fn find(board: &Board, pivot_digits: usize, technique: Technique) -> Option<Step> {
    let pairs = board.cells_with(2);
    for pivot in board.cells_with(pivot_digits).iter() {
        let pincers = (PEERS[pivot] & pairs).iter();
        for (first, second) in pincers.clone().flat_map(|first| pincers.clone().map(move |second| (first, second))) {
            let (xz, yz) = (board.digits(first), board.digits(second));
            let shared = xz & yz;
            let Some(z) = shared.single() else { continue };
            if board.digits(pivot) | shared != xz | yz {
                continue;
            }
            let may_be_z = CellSet::from_iter([pivot, first, second]) & board.places(z);
            if let Some(step) = board.removing(technique, shared, may_be_z.common_peers()) {
                return Some(step);
            }
        }
    }
    None
}
