//! The checks that solve puzzles: one solution, and no clue to spare.

use crate::error::{Error, ErrorCode};
use crate::finding::{Code, Problem, ProblemKind};
use crate::grid::{BoxShape, ClassicGrid, Grid, Role, Spelling};
use crate::kernel::Kernel;
use crate::solver::{self, Solutions};
use crate::text::thousands;

/// The sound puzzles of one batch.
#[derive(Default)]
pub struct Puzzles {
    /// For each, the index of its kept record.
    owners: Vec<usize>,
    cells: Vec<u8>,
}

impl Puzzles {
    #[inline]
    pub fn push(&mut self, owner: usize, puzzle: &Grid) {
        self.owners.push(owner);
        self.cells.extend_from_slice(&puzzle.cells);
    }

    /// Reports each problem with its record, and fails at the first record whose puzzle is too hard.
    pub fn solve(
        &self,
        kernel: Kernel,
        spelling: Spelling,
        minimal: bool,
        mut report: impl FnMut(usize, Problem),
    ) -> Result<(), (usize, Error)> {
        let shape = spelling.shape;
        let blank = Grid { shape, symbols: spelling.symbols, cells: Default::default() };
        let mut report = |owner, kind, cells| report(owner, Problem::new(Role::Puzzle, spelling, kind, cells));
        // A large puzzle may take seconds to give up on, and the run ends with the first that does.
        let together = if shape.side() > 9 { 1 } else { self.owners.len().max(1) };
        let answers = self.cells.chunks(together * shape.cells()).flat_map(|cells| solver::count(kernel, shape, cells));
        let (mut unique_owners, mut unique) = (Vec::new(), Vec::new());
        for ((answer, &owner), cells) in answers.zip(&self.owners).zip(self.cells.chunks(shape.cells())) {
            match answer {
                Solutions::One if minimal => {
                    unique_owners.push(owner);
                    unique.extend(cells.try_into().map(ClassicGrid));
                }
                Solutions::One => {}
                Solutions::None => {
                    report(
                        owner,
                        ProblemKind::Worded(Code::NoSolution, "the puzzle has no solution".into()),
                        Default::default(),
                    );
                }
                Solutions::Several(both) => {
                    let both = both.map(|cells| blank.with_cells(&cells));
                    let differences = both[0].cells_where(|cell, digit| digit != both[1].cells[cell]);
                    report(owner, ProblemKind::Solutions(Box::new(both)), differences);
                }
                Solutions::OverBudget => return Err((owner, over_budget(shape))),
            }
        }
        let spare = solver::redundant_clues(kernel, &unique).into_iter().zip(unique.iter().zip(unique_owners));
        for (clues, (puzzle, owner)) in spare.filter(|(clues, _)| *clues != 0) {
            let cells = Grid::from_classic(*puzzle).cells_where(|cell, _| clues >> cell & 1 == 1);
            let subject = if cells.len() == 1 { "clue could" } else { "clues could each" };
            let message = format!("{} {subject} be removed, and the solution would stay unique", cells.len());
            report(owner, ProblemKind::Worded(Code::RedundantClue, message.into()), cells);
        }
        Ok(())
    }
}

pub(crate) fn over_budget(shape: BoxShape) -> Error {
    let message = format!(
        "this {} puzzle is too hard: its solutions were not counted within the limit of {} steps of search",
        shape.size(),
        thousands(solver::BUDGET)
    );
    Error::new(ErrorCode::Limit, message)
}
