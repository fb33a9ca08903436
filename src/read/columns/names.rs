//! What the names of columns and keys say.

use crate::grid::Role;

const PUZZLE: [&str; 11] =
    ["puzzle", "puzzles", "quiz", "quizzes", "question", "problem", "unsolved", "clues", "givens", "sudoku", "input"];
const SOLUTION: [&str; 6] = ["solution", "solutions", "answer", "solved", "output", "target"];
const PREDICTION: [&str; 5] = ["prediction", "pred", "response", "completion", "result"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Role(Role),
    /// A model's or solver's output: never the puzzle, and the solution only if nothing else is.
    Prediction,
    Id,
}

impl Meaning {
    pub fn of(name: &[u8]) -> Option<Meaning> {
        let is_in = |names: &[&str]| names.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(name.trim_ascii()));
        [
            (&PUZZLE[..], Meaning::Role(Role::Puzzle)),
            (&SOLUTION, Meaning::Role(Role::Solution)),
            (&PREDICTION, Meaning::Prediction),
            (&["id"], Meaning::Id),
        ]
        .into_iter()
        .find_map(|(names, meaning)| is_in(names).then_some(meaning))
    }
}
