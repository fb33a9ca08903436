//! What has to be done for a batch, so that its records have some properties.

use super::Property;

/// What one property is worked out from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Nothing,
    Puzzle,
    /// The puzzle, or with no puzzle the solution.
    EitherGrid,
    /// The record's own solution, or else that of its puzzle.
    Solution,
    Count,
    Difficulty,
}

/// The needs of several properties and audits together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Work {
    /// The records' puzzles are looked at.
    pub reads_puzzles: bool,
    /// So are their own solutions.
    pub reads_solutions: bool,
    /// Find out whether each puzzle has no solution, one or several.
    pub proves_unique: bool,
    /// Solve each puzzle whose record has no solution of its own.
    pub fills_solutions: bool,
    pub rates: bool,
    /// Count each puzzle's solutions, up to this many.
    pub counts_to: Option<u32>,
}

impl Work {
    pub fn of(properties: impl IntoIterator<Item = Property>, count_to: u32) -> Work {
        let mut work = Work::default();
        for property in properties {
            work.reads_puzzles |= property.is_of_grids();
            match property.entry().need {
                Need::Nothing | Need::Puzzle => {}
                Need::EitherGrid => work.reads_solutions = true,
                Need::Solution => (work.reads_solutions, work.fills_solutions) = (true, true),
                Need::Count => work.counts_to = Some(count_to),
                Need::Difficulty => work.rates = true,
            }
        }
        work
    }

    /// The same, and the proof of one solution.
    pub fn proving_unique(self) -> Work {
        Work { reads_puzzles: true, proves_unique: true, ..self }
    }
}
