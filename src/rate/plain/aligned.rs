//! Aligned exclusion: try each way to fill two or three cells, and remove the candidates that no way uses.
//!
//! A way is ruled out if it repeats a digit in cells that see each other, or if it takes all candidates of an
//! *excluder*: a cell that sees all of the cells, and has no more candidates than there are cells.

use crate::rate::board::Board;
use crate::rate::scale::Technique;
use crate::rate::sets::{CellSet, PEERS, SmallSet};
use crate::rate::step::Step;

/// With one excluder, an easier technique removes the same.
const FEWEST_EXCLUDERS: usize = 2;

pub fn pair(board: &Board) -> Option<Step> {
    let small = board.cells_with(2);
    pairs(board).find_map(|pair| exclude(board, &pair, small, Technique::AlignedPair))
}

pub fn triple(board: &Board) -> Option<Step> {
    let small = board.cells_with(2) | board.cells_with(3);
    pairs(board).find_map(|[first, second]| {
        let thirds = ((PEERS[first] | PEERS[second]) & small) - CellSet::from_iter([first, second]);
        thirds.iter().find_map(|third| exclude(board, &[first, second, third], small, Technique::AlignedTriple))
    })
}

/// Each two empty cells, in the order of the later one and then of the earlier one.
fn pairs(board: &Board) -> impl Iterator<Item = [usize; 2]> {
    let cells = board.empty().iter();
    cells.clone().flat_map(move |last| cells.clone().take_while(move |&cell| cell < last).map(move |cell| [cell, last]))
}

/// `small` is the cells that have few enough candidates to be excluders.
pub fn exclude(board: &Board, cells: &[usize], small: CellSet, technique: Technique) -> Option<Step> {
    let excluders = cells.iter().fold(small, |common, &cell| common & PEERS[cell]);
    if excluders.len() < FEWEST_EXCLUDERS {
        return None;
    }
    let mut search = Search { board, excluders, filled: [CellSet::EMPTY; 9], used: [CellSet::EMPTY; 9] };
    search.fill(cells, SmallSet::EMPTY);
    let all: CellSet = cells.iter().copied().collect();
    board.removing_each(technique, |digit| all - search.used[digit])
}

struct Search<'a> {
    board: &'a Board,
    excluders: CellSet,
    /// The cells that hold each digit, in the way that is being tried.
    filled: [CellSet; 9],
    /// The same, for all ways that were not ruled out.
    used: [CellSet; 9],
}

impl Search<'_> {
    /// Tries each way to fill `cells`, where the cells before them hold the digits `taken`.
    fn fill(&mut self, cells: &[usize], taken: SmallSet) {
        let Some((&cell, rest)) = cells.split_first() else {
            if !self.excluders.iter().any(|excluder| self.board.digits(excluder).is_within(taken)) {
                taken.iter().for_each(|digit| self.used[digit] |= self.filled[digit]);
            }
            return;
        };
        for digit in self.board.digits(cell).iter() {
            if (self.filled[digit] & PEERS[cell]).is_empty() {
                self.filled[digit] |= CellSet::only(cell);
                self.fill(rest, taken | SmallSet::only(digit));
                self.filled[digit] -= CellSet::only(cell);
            }
        }
    }
}
