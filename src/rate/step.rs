//! The steps that solve a puzzle, as data.

use std::fmt;

use super::scale::{Difficulty, Rating, Technique};
use crate::grid::{BoxShape, Cell};

/// A digit in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    /// Where it is.
    pub cell: Cell,
    /// From 1 to 9.
    pub digit: u8,
}

impl Candidate {
    /// Both count from 0, as they do everywhere inside the rater.
    pub(super) fn new(cell: usize, digit: usize) -> Candidate {
        Candidate { cell: Cell::at(cell, BoxShape::CLASSIC), digit: digit as u8 + 1 }
    }

    /// The arguments of [`Candidate::new`].
    pub(super) fn indexes(self) -> (usize, usize) {
        (self.cell.index(BoxShape::CLASSIC), usize::from(self.digit) - 1)
    }
}

/// What a step does. It displays as `places 4 in r1c2`, or as `removes 4 from r1c2, r1c3; 7 from r1c3`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Fills a cell.
    Place(Candidate),
    /// Rules out one or more candidates. They are sorted by digit, and then by cell.
    Remove(Vec<Candidate>),
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Action::Place(Candidate { cell, digit }) => write!(f, "places {digit} in {cell}"),
            Action::Remove(candidates) => {
                let of_one_digit = |group: &[Candidate]| {
                    let cells: Vec<String> = group.iter().map(|candidate| candidate.cell.to_string()).collect();
                    format!("{} from {}", group[0].digit, cells.join(", "))
                };
                let groups: Vec<String> = candidates.chunk_by(|a, b| a.digit == b.digit).map(of_one_digit).collect();
                write!(f, "removes {}", groups.join("; "))
            }
        }
    }
}

/// One use of a technique.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// What justifies it.
    pub technique: Technique,
    /// Its value on the scale.
    pub value: Rating,
    /// What it places or removes.
    pub action: Action,
}

impl Step {
    /// A step of the technique's simplest form.
    pub(super) fn new(technique: Technique, action: Action) -> Step {
        Step { technique, value: technique.base(), action }
    }

    pub(super) fn placing(technique: Technique, cell: usize, digit: usize) -> Step {
        Step::new(technique, Action::Place(Candidate::new(cell, digit)))
    }

    /// The same step, for a form of the technique that is not its simplest.
    pub(super) fn valued(self, value: Rating) -> Step {
        Step { value, ..self }
    }
}

/// How the scale solves a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Walkthrough {
    /// In order. For an extreme puzzle they end where no technique applies.
    pub steps: Vec<Step>,
    /// What the steps add up to.
    pub difficulty: Difficulty,
}
