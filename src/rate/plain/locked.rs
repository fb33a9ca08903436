//! Locked candidates: within one unit, a digit's places all lie in a second unit, whose other cells then lose it.
//!
//! The first unit is a box in *pointing*, and a line in *claiming*.

use crate::rate::board::Board;
use crate::rate::scale::Technique;
use crate::rate::sets::{BOXES, COLUMNS, CellSet, ROWS, SmallSet};
use crate::rate::step::Step;

type Units = [CellSet; 9];

/// The kind of the first unit and that of the second, in the order of the search.
type Directions = [(Units, Units); 2];

const POINTING: Directions = [(BOXES, COLUMNS), (BOXES, ROWS)];
const CLAIMING: Directions = [(COLUMNS, BOXES), (ROWS, BOXES)];

struct Lock<'a> {
    digit: usize,
    first: CellSet,
    second: CellSet,
    /// All units of the first one's kind.
    parallel: &'a Units,
}

pub fn pointing(board: &Board) -> Option<Step> {
    find(board, &POINTING, |lock| lock.removal(board, Technique::Pointing))
}

pub fn claiming(board: &Board) -> Option<Step> {
    find(board, &CLAIMING, |lock| lock.removal(board, Technique::Claiming))
}

pub fn direct_pointing(board: &Board) -> Option<Step> {
    find(board, &POINTING, |lock| lock.single(board, Technique::DirectPointing))
}

pub fn direct_claiming(board: &Board) -> Option<Step> {
    find(board, &CLAIMING, |lock| lock.single(board, Technique::DirectClaiming))
}

/// The step of the first lock that has one.
fn find(board: &Board, directions: &Directions, step_of: impl Fn(Lock<'_>) -> Option<Step>) -> Option<Step> {
    for (firsts, seconds) in directions {
        for &first in firsts {
            for &second in seconds.iter().filter(|&&second| !(first & second).is_empty()) {
                for digit in 0..9 {
                    let places = first & board.places(digit);
                    if places.is_within(second)
                        && places.len() >= 2
                        && let Some(step) = step_of(Lock { digit, first, second, parallel: firsts })
                    {
                        return Some(step);
                    }
                }
            }
        }
    }
    None
}

impl Lock<'_> {
    fn removal(&self, board: &Board, technique: Technique) -> Option<Step> {
        board.removing(technique, SmallSet::only(self.digit), self.second - self.first)
    }

    /// The hidden single that the removal would leave in another unit of the first one's kind.
    fn single(&self, board: &Board, technique: Technique) -> Option<Step> {
        for &other in self.parallel {
            let places = other & board.places(self.digit);
            if other != self.first
                && places.len() >= 2
                && let Some(cell) = (places - self.second).single()
            {
                return Some(Step::placing(technique, cell, self.digit));
            }
        }
        None
    }
}
