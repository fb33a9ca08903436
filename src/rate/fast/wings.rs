//! XY-wings, XYZ-wings and aligned pairs, which are one pattern in three sizes.
//!
//! For each of its candidates y other than z, a pivot sees a pincer yz. A cell loses z if it sees a pincer for each
//! y, and also the pivot if that has z. With two pincers this is a wing, and with more it is an aligned pair.

use super::layers::{Layer, Layers};
use super::state::{Removals, State};
use crate::rate::board::Board;
use crate::rate::scale::Technique;
use crate::rate::sets::{CellSet, PEERS, SmallSet};

/// Adds each candidate that the pattern removes. The board must have no naked pair that removes any.
#[inline(always)]
pub fn find(state: &State, board: &Board, removals: &mut Removals) {
    let pairs = board.cells_with(2);
    let pivots = pivots(state, pairs);
    for z in 0..9 {
        for pivot in pivots.of(z).cells().iter() {
            let has_z = board.digits(pivot).has(z);
            let others = board.digits(pivot) - SmallSet::only(z);
            let pincers = PEERS[pivot] & pairs & board.places(z);
            let mut targets = board.places(z) & if has_z { PEERS[pivot] } else { CellSet::ALL };
            for y in others.iter() {
                targets &= (pincers & board.places(y)).iter().map(|pincer| PEERS[pincer]).collect();
            }
            let technique = match (others.len(), has_z) {
                (2, false) => Technique::XyWing,
                (2, true) => Technique::XyzWing,
                _ => Technique::AlignedPair,
            };
            for target in targets.iter() {
                removals.add(technique, target, z);
            }
        }
    }
}

/// For each z, the cells that see all the pincers that they need.
#[inline(always)]
fn pivots(state: &State, pairs: CellSet) -> Layers {
    let (candidates, empty, pairs) = (state.candidates(), Layer::of(state.empty), Layer::of(pairs));
    let mut pivots = Layers::each(
        #[inline(always)]
        |z| empty - (candidates.of(z) & pairs),
    );
    for y in 0..9 {
        let places = candidates.of(y);
        pivots = Layers::each(
            #[inline(always)]
            |z| {
                let has_y = places.only_if(z as u32 != y as u32);
                pivots.of(z) - (has_y - (has_y & pairs & candidates.of(z)).with_peers())
            },
        );
    }
    pivots
}
