//! The grids of a batch of records, and what the solver and the rater found out about them.

use std::borrow::Cow;

use super::{Property, PropertyValue, Work};
use crate::grid::{BoxShape, Grid, Spelling};
use crate::kernel::Kernel;
use crate::rate::{self, Difficulty};
use crate::solver::{self, Solutions};

/// Records are known by the order in which they were pushed. All have one size.
#[derive(Default)]
pub(crate) struct Facts {
    file: String,
    spelling: Spelling,
    records: usize,
    puzzles: Grids,
    own_solutions: Grids,
    /// Each of these has an entry for every record, or is empty if its work was not done.
    answers: Vec<Option<Solutions>>,
    only_solutions: Grids,
    counts: Vec<Option<u32>>,
    difficulties: Vec<Option<Difficulty>>,
}

/// The search gave up on the puzzle of the record with this index. Only those before it have their facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TooHard(pub usize);

/// A grid or none for each record. They lie end to end, as the solver and the rater take them.
#[derive(Default)]
struct Grids {
    cells: Vec<u8>,
    is_present: Vec<bool>,
}

impl Grids {
    /// Records must come in order. One that is passed over has no grid.
    #[inline]
    fn set(&mut self, record: usize, cells: &[u8]) {
        self.cells.resize(record * cells.len(), 0);
        self.cells.extend_from_slice(cells);
        self.is_present.resize(record, false);
        self.is_present.push(true);
    }

    #[inline]
    fn get(&self, record: usize, shape: BoxShape) -> Option<&[u8]> {
        let is_present = self.is_present.get(record) == Some(&true);
        is_present.then(|| &self.cells[record * shape.cells()..][..shape.cells()])
    }

    /// The grids of `records`, which are in order and all have one.
    fn gather(&self, records: &[usize], shape: BoxShape) -> Cow<'_, [u8]> {
        if records.len() == self.is_present.len() {
            return Cow::Borrowed(&self.cells);
        }
        Cow::Owned(records.iter().filter_map(|&record| self.get(record, shape)).collect::<Vec<_>>().concat())
    }
}

impl Facts {
    /// `spelling` has the size of the grids, and the symbols in which they are shown.
    pub fn new(file: &str, spelling: Spelling) -> Facts {
        Facts { file: file.to_owned(), spelling, ..Facts::default() }
    }

    /// Adds a record, with those of its grids that could be read. They need not obey the rules.
    #[inline]
    pub fn push(&mut self, puzzle: Option<&Grid>, solution: Option<&Grid>) {
        if let Some(puzzle) = puzzle {
            self.puzzles.set(self.records, &puzzle.cells);
        }
        if let Some(solution) = solution {
            self.own_solutions.set(self.records, &solution.cells);
        }
        self.records += 1;
    }

    /// Call it once, when all records are there. The grids' size must [suit](Property::verify) the work.
    pub fn work_out(&mut self, kernel: Kernel, work: Work) -> Result<(), TooHard> {
        let mut outcome = Ok(());
        if work.proves_unique || work.rates || work.fills_solutions {
            outcome = self.solve(kernel, work);
        }
        if let Some(limit) = work.counts_to {
            // A count that fails does so at an earlier record.
            outcome = self.count(kernel, limit).and(outcome);
        }
        if work.rates {
            self.rate(kernel);
        }
        outcome
    }

    /// `None` if the record's value is empty.
    #[inline]
    pub fn value(&self, property: Property, record: usize) -> Option<PropertyValue<'_>> {
        (property.entry().value)(self, record)
    }

    pub fn records(&self) -> usize {
        self.records
    }

    pub fn shape(&self) -> BoxShape {
        self.spelling.shape
    }

    pub fn spelling(&self) -> Spelling {
        self.spelling
    }

    pub(super) fn file(&self) -> &str {
        &self.file
    }

    /// A grid of the records' size and symbols.
    #[inline]
    pub fn grid(&self, cells: &[u8]) -> Grid {
        let mut grid = Grid::empty(self.spelling);
        grid.cells.copy_from_slice(cells);
        grid
    }

    #[inline]
    pub fn puzzle(&self, record: usize) -> Option<&[u8]> {
        self.puzzles.get(record, self.shape())
    }

    #[inline]
    pub fn own_solution(&self, record: usize) -> Option<&[u8]> {
        self.own_solutions.get(record, self.shape())
    }

    /// Whether the puzzle has no solution, one or several, if it was solved.
    #[inline]
    pub fn answer(&self, record: usize) -> Option<&Solutions> {
        self.answers.get(record)?.as_ref()
    }

    /// The puzzle's solution, if it has exactly one and the work needed it.
    #[inline]
    pub fn only_solution(&self, record: usize) -> Option<&[u8]> {
        self.only_solutions.get(record, self.shape())
    }

    pub fn solution_count(&self, record: usize) -> Option<u32> {
        *self.counts.get(record)?
    }

    /// Only a puzzle with exactly one solution has one.
    #[inline]
    pub fn difficulty(&self, record: usize) -> Option<Difficulty> {
        *self.difficulties.get(record)?
    }

    /// Counts the solutions of the puzzles of `records`, which are in order, up to `limit`. The list ends before
    /// the first puzzle that is too hard.
    pub fn count_to(&self, kernel: Kernel, records: &[usize], limit: u32) -> Vec<u32> {
        let shape = self.shape();
        let count = |records| solver::count_to(kernel, shape, &self.puzzles.gather(records, shape), limit);
        records.chunks(self.most_at_once()).flat_map(count).map_while(|count| count).collect()
    }

    fn solve(&mut self, kernel: Kernel, work: Work) -> Result<(), TooHard> {
        let shape = self.shape();
        let solves_all = work.proves_unique || work.rates;
        let records = self.records_with_puzzles(|record| solves_all || self.own_solution(record).is_none());
        self.answers = vec![None; self.records];
        for records in records.chunks(self.most_at_once()) {
            let puzzles = self.puzzles.gather(records, shape);
            // The proof alone is quicker, since it writes out no solution.
            let mut solutions = Vec::new();
            let answers = if work.rates || work.fills_solutions {
                solutions.resize(puzzles.len(), 0);
                solver::solve(kernel, shape, &puzzles, &mut solutions)
            } else {
                solver::count(kernel, shape, &puzzles)
            };
            self.only_solutions.cells.reserve(solutions.len());
            let mut solutions = solutions.chunks(shape.cells());
            for (&record, answer) in records.iter().zip(answers) {
                match (&answer, solutions.next()) {
                    (Solutions::OverBudget, _) => return Err(self.give_up_at(record)),
                    (Solutions::One, Some(solution)) => self.only_solutions.set(record, solution),
                    _ => {}
                }
                self.answers[record] = Some(answer);
            }
        }
        Ok(())
    }

    fn count(&mut self, kernel: Kernel, limit: u32) -> Result<(), TooHard> {
        let known = |record| match self.answer(record)? {
            Solutions::None => Some(0),
            Solutions::One => Some(1),
            Solutions::Several(_) | Solutions::OverBudget => None,
        };
        self.counts = (0..self.records).map(known).collect();
        let unknown = self.records_with_puzzles(|record| self.counts[record].is_none());
        let counts = self.count_to(kernel, &unknown, limit);
        for (&record, &count) in unknown.iter().zip(&counts) {
            self.counts[record] = Some(count);
        }
        unknown.get(counts.len()).map_or(Ok(()), |&record| Err(self.give_up_at(record)))
    }

    fn rate(&mut self, kernel: Kernel) {
        assert!(self.shape() == BoxShape::CLASSIC, "callers refuse to rate any other size");
        let records = self.records_with_puzzles(|record| self.only_solution(record).is_some());
        let [puzzles, solutions] = [&self.puzzles, &self.only_solutions].map(|it| it.gather(&records, self.shape()));
        let rated = rate::rate(kernel, puzzles.as_chunks().0, solutions.as_chunks().0);
        self.difficulties = vec![None; self.records];
        for (record, difficulty) in records.into_iter().zip(rated) {
            self.difficulties[record] = Some(difficulty);
        }
    }

    fn records_with_puzzles(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.records).filter(|&record| self.puzzle(record).is_some() && is_wanted(record)).collect()
    }

    /// A large puzzle may take seconds to give up on, and the run ends with the first that does.
    fn most_at_once(&self) -> usize {
        if self.shape().side() > 9 { 1 } else { usize::MAX }
    }

    fn give_up_at(&mut self, record: usize) -> TooHard {
        self.records = self.records.min(record);
        TooHard(record)
    }
}
