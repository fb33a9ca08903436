//! One record of any size, looked at by itself.

use super::audits::{not_unique, over_budget};
use super::explain;
use super::{Case, HintKind};
use crate::detect::size::spellings_of_pair;
use crate::finding::{Code, Problem, Verdict};
use crate::grid::{BoxShape, ByRole, Grid, Reading, Spelling, Value};
use crate::options::Options;
use crate::property::{Facts, Work};
use crate::rate::{self, Difficulty, Step};
use crate::solver;

/// A solution, a puzzle or both, at any size, with all that is wrong with them.
///
/// It displays as the grids drawn in 80 columns, followed by the problems.
///
/// ```
/// use sudoku_check::{Explanation, Options};
///
/// let explanation = Explanation::new(Some(b"1234341221434322"), Some(b"12.4.41.2..3.32."), &Options::default());
/// assert_eq!(explanation.problems()[0].to_string(), "2 appears twice in row 4 (r4c3, r4c4)");
/// assert_eq!(explanation.correct().as_deref(), Some("1234341221434321"));
/// assert!(explanation.to_string().contains("4 │ 4  3 │[2][2]│"));
/// ```
#[derive(Clone, Debug)]
pub struct Explanation {
    pub(crate) grids: ByRole<Option<Grid>>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) correct: Option<Grid>,
    difficulty: Option<Difficulty>,
    /// Why it is unknown how many solutions the puzzle has.
    pub(crate) unsolved: Option<String>,
    /// What else is worth knowing, though it is no problem.
    pub(crate) notes: Vec<String>,
    pub(crate) spellings: ByRole<Spelling>,
}

impl Explanation {
    /// Checks `solution`, and that it keeps the clues of `puzzle`. A puzzle alone must have exactly
    /// one solution.
    ///
    /// The grids may have any spelling that a dataset may use. Their size is told from their cells,
    /// unless `options` has a `box_shape`. Its `offset`, `kernel` and `wording` apply too.
    pub fn new(solution: Option<&[u8]>, puzzle: Option<&[u8]>, options: &Options) -> Explanation {
        // With neither grid, the solution is missing.
        let solution = solution.or(puzzle.is_none().then_some(b""));
        let values = ByRole { puzzle: puzzle.map(Value::text), solution: solution.map(Value::text) };
        let spellings = spellings_of_pair(values, options);
        let readings = ByRole::from_fn(|role| Some(values[role]?.read(spellings[role])));
        let mut problems = Vec::new();
        explain(options.kernel, &readings, spellings, &mut problems);

        let case = Case { values, readings: &readings, spelling: spellings.solution, kernel: options.kernel };
        let hints = if problems.is_empty() { Vec::new() } else { case.diagnose() };
        // The other hints are about a dataset's columns.
        let hints = hints.iter().filter(|hint| matches!(hint, HintKind::Box(_) | HintKind::Offset(_)));
        let notes = hints.map(|hint| hint.message(options)).collect();
        let grids = ByRole::from_fn(|role| readings[role].as_ref()?.shaped().cloned());
        let mut explanation =
            Explanation { grids, problems, correct: None, difficulty: None, unsolved: None, notes, spellings };
        let conflicts = explanation.problems.iter().any(|problem| problem.code() == Code::ClueConflict);
        if let Some(puzzle) = readings.puzzle.as_ref().and_then(Reading::grid)
            && !conflicts
        {
            explanation.solve(puzzle, solution.is_none(), options);
        }
        explanation
    }

    fn solve(&mut self, puzzle: &Grid, is_alone: bool, options: &Options) {
        let mut facts = Facts::new("", self.spellings.puzzle);
        facts.push(Some(puzzle), None);
        let unsolved = if puzzle.shape.side() > solver::LARGEST_SIDE {
            Some(format!("a {} puzzle is too large to be solved", puzzle.shape.size()))
        } else {
            let work = Work { fills_solutions: true, rates: puzzle.shape == BoxShape::CLASSIC, ..Work::default() };
            facts.work_out(options.kernel, work).err().map(|_| over_budget(puzzle.shape).message)
        };
        match (not_unique(&facts, 0), unsolved) {
            (None, None) => {
                self.correct = facts.only_solution(0).map(|cells| puzzle.with_cells(cells));
                self.difficulty = facts.difficulty(0);
            }
            (problem, unsolved) if is_alone => {
                self.problems.extend(problem);
                self.unsolved = unsolved;
            }
            // A solution that keeps the clues is valid, however many others there are.
            (problem, unsolved) => self.notes.extend(problem.map(|it| it.to_string()).or(unsolved)),
        }
    }

    /// Everything that is wrong.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The puzzle's solution on one line, if it has exactly one and is no larger than 16x16.
    pub fn correct(&self) -> Option<String> {
        self.correct.as_ref().map(Grid::to_line)
    }

    /// How hard the puzzle is, if it is 9x9 and has exactly one solution.
    pub fn difficulty(&self) -> Option<Difficulty> {
        self.difficulty
    }

    /// The steps that give it that difficulty. For an extreme puzzle they end where no technique applies.
    pub fn steps(&self) -> Option<Vec<Step>> {
        self.difficulty?;
        Some(rate::walk_through(&self.grids.puzzle.as_ref()?.to_classic()?.0).steps)
    }

    /// The outcome. It is [`Verdict::Failed`] only for a puzzle alone that is too large or too hard to solve.
    pub fn verdict(&self) -> Verdict {
        match (&self.unsolved, &self.problems[..]) {
            (Some(_), _) => Verdict::Failed,
            (None, []) => Verdict::Valid,
            (None, _) => Verdict::Invalid,
        }
    }
}
