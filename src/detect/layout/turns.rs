//! Pairs in turn: one column in which each puzzle is followed by its solution, as a solver prints them.

use crate::detect::grids::{count_blanks, looks_like_grid, read_leniently};
use crate::detect::{Purpose, Request};
use crate::grid::{Reading, Spelling, Value};

/// A user who says what to check, or where the puzzles are, has said that the column is of one kind.
pub fn may_be_in_turn(request: Request<'_>) -> bool {
    let options = request.options;
    matches!(request.purpose, Purpose::Check | Purpose::Reference(_))
        && !request.is_paired()
        && options.only.is_none()
        && options.puzzle.is_none()
        && options.solution.is_none()
}

/// What a value in such a column is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Puzzle,
    Full,
    /// It is damaged, or it has no clues, which any full grid would solve.
    Other,
}

impl Turn {
    pub fn of(value: Value<'_>, spelling: Spelling) -> Turn {
        match read_leniently(value, spelling).0 {
            Reading::Grid(grid) if grid.count(0) == 0 => Turn::Full,
            Reading::Grid(grid) if grid.clues() > 0 => Turn::Puzzle,
            _ => Turn::Other,
        }
    }
}

/// How many pairs there are, if most puzzles are followed by a full grid and most full grids follow a puzzle.
pub fn count_pairs(turns: &[Turn]) -> Option<usize> {
    let pairs = turns.windows(2).filter(|two| two == &[Turn::Puzzle, Turn::Full]).count();
    let is_most = |kind: Turn| 2 * pairs > turns.iter().filter(|&&turn| turn == kind).count();
    (pairs >= 2 && is_most(Turn::Puzzle) && is_most(Turn::Full)).then_some(pairs)
}

pub fn are_in_turn<'a>(values: impl Iterator<Item = Value<'a>>, spelling: Spelling) -> bool {
    count_pairs(&values.map(|value| Turn::of(value, spelling)).collect::<Vec<_>>()).is_some()
}

/// Whether `value` is a grid with blanks, however damaged it is. Such a grid opens a record.
pub fn has_blanks(value: Value<'_>, spelling: Spelling) -> bool {
    match read_leniently(value, spelling).0.shaped() {
        Some(grid) => grid.count(0) > 0,
        None => looks_like_grid(value, spelling) && count_blanks(value.text) > 1,
    }
}

/// Whether `next` stands for the solution of `puzzle`. With blanks it does if it keeps every clue: the solver gave up.
pub fn is_answer_to(puzzle: Value<'_>, next: Value<'_>, spelling: Spelling) -> bool {
    if !has_blanks(next, spelling) {
        return true;
    }
    let [puzzle, next] = [puzzle, next].map(|value| read_leniently(value, spelling).0);
    let Some((puzzle, next)) = puzzle.grid().zip(next.grid()) else { return false };
    puzzle.clues() > 0 && puzzle.cells.iter().zip(&next.cells).all(|(&clue, &digit)| clue == 0 || clue == digit)
}
