//! The audits that rest on the solver and the rater: one solution, no clue to spare, and a range of ratings.

use crate::error::{Error, ErrorCode};
use crate::finding::{Code, Problem, ProblemKind};
use crate::grid::{BoxShape, Cells, ClassicGrid, Grid, Role};
use crate::kernel::Kernel;
use crate::options::RatingRange;
use crate::property::Facts;
use crate::rate::Difficulty;
use crate::solver::{self, Solutions};
use crate::text::thousands;

fn worded(facts: &Facts, code: Code, message: String, cells: Cells) -> Problem {
    Problem::new(Role::Puzzle, facts.spelling(), ProblemKind::Worded(code, message.into()), cells)
}

/// What is wrong with a puzzle that was solved, if it does not have exactly one solution.
#[inline]
pub fn not_unique(facts: &Facts, record: usize) -> Option<Problem> {
    match facts.answer(record)? {
        Solutions::One | Solutions::OverBudget => None,
        Solutions::None => Some(worded(facts, Code::NoSolution, "the puzzle has no solution".to_owned(), Cells::new())),
        Solutions::Several(both) => {
            let both = both.each_ref().map(|cells| facts.grid(cells));
            let differences = both[0].cells_where(|cell, digit| digit != both[1].cells[cell]);
            Some(Problem::new(Role::Puzzle, facts.spelling(), ProblemKind::Solutions(Box::new(both)), differences))
        }
    }
}

/// A problem for each 9x9 puzzle with one solution that has a clue to spare, after the index of its record.
pub fn not_minimal(kernel: Kernel, facts: &Facts) -> Vec<(usize, Problem)> {
    let unique = (0..facts.records()).filter(|&record| facts.answer(record) == Some(&Solutions::One));
    let (records, puzzles): (Vec<usize>, Vec<ClassicGrid>) =
        unique.filter_map(|record| Some((record, ClassicGrid(facts.puzzle(record)?.try_into().ok()?)))).unzip();
    let mut problems = Vec::new();
    for (nth, spare) in solver::redundant_clues(kernel, &puzzles).into_iter().enumerate() {
        if spare == 0 {
            continue;
        }
        let cells = Grid::from_classic(puzzles[nth]).cells_where(|cell, _| spare >> cell & 1 == 1);
        let subject = if cells.len() == 1 { "clue could" } else { "clues could each" };
        let message = format!("{} {subject} be removed, and the solution would stay unique", cells.len());
        problems.push((records[nth], worded(facts, Code::RedundantClue, message, cells)));
    }
    problems
}

/// What is wrong with a puzzle whose rating is not in `range`. One with no difficulty has another problem.
pub fn out_of_range(facts: &Facts, record: usize, range: RatingRange) -> Option<Problem> {
    let difficulty = facts.difficulty(record)?;
    let (side, end) = match (difficulty.rating(), range.least, range.most) {
        (Some(rating), Some(least), _) if rating < least => ("below", least),
        (rating, _, Some(most)) if rating.is_none_or(|rating| rating > most) => ("above", most),
        _ => return None,
    };
    let message = format!("the puzzle is {}, {side} {end}", describe(difficulty));
    Some(worded(facts, Code::Rating, message, Cells::new()))
}

/// What follows "the puzzle is": `rated 3.2 (x-wing)`.
pub fn describe(difficulty: Difficulty) -> String {
    match difficulty {
        Difficulty::Rated { rating, technique } => format!("rated {rating} ({technique})"),
        Difficulty::Extreme => "extreme (no technique of the scale finishes it)".to_owned(),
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
