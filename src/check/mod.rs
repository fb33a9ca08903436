//! From records to findings: explains what the kernel failed, and makes the checks that need more
//! than a kernel.

mod explain;
mod hints;
mod repeats;
mod single;

use std::sync::Arc;

pub(crate) use repeats::{Entry, Key, Register};
pub(crate) use single::problems_of;
pub use single::{check_batch, check_grid, check_pair};

use crate::canon::canonical;
use crate::finding::{Fault, Finding, HintCode, InputFormat, KeptValue, Problem, VALUE_LIMIT};
use crate::grid::spelling::{self, Reading, trim};
use crate::grid::{ByRole, CellSet, ClassicGrid, Matching, Role};
use crate::read::{Batch, Held};
use crate::solver::{self, Solutions};
use crate::text::excerpt;
use explain::problems_in;

/// What the workers do with one input's records.
pub(crate) struct Examiner<'a> {
    pub file: &'a str,
    pub input: usize,
    pub format: InputFormat,
    /// Whether to look for problems at all. A reference input is only compared.
    pub explain: bool,
    pub unique: bool,
    pub compare: Option<(Role, Matching)>,
}

/// A batch's findings, in the order of their records.
#[derive(Default)]
pub(crate) struct Findings {
    /// Lines and records count from the batch's start, until the commit makes them absolute.
    pub list: Vec<Finding>,
    /// For each finding, the index of its held record.
    pub owners: Vec<usize>,
}

impl Findings {
    fn with_capacity(capacity: usize) -> Findings {
        Findings { list: Vec::with_capacity(capacity), owners: Vec::with_capacity(capacity) }
    }

    pub fn truncate(&mut self, length: usize) {
        self.list.truncate(length);
        self.owners.truncate(length);
    }

    #[inline]
    fn push(&mut self, owner: usize, finding: Finding) {
        self.list.push(finding);
        self.owners.push(owner);
    }
}

/// What became of a batch.
#[derive(Default)]
pub(crate) struct Examined {
    pub findings: Findings,
    /// For each held record, if the run compares them and the grid could be read.
    pub keys: Vec<Option<Key>>,
    /// The index of the first held record to suggest each hint.
    pub hints: Vec<(usize, HintCode)>,
}

impl Examiner<'_> {
    pub fn examine(&self, batch: &Batch) -> Examined {
        let unproved = batch.held.iter().filter(|held| !held.proved).count();
        let mut examined = Examined { findings: Findings::with_capacity(unproved), ..Examined::default() };
        // The batch has a name of its own, so that threads do not share a reference count.
        let file: Arc<str> = self.file.into();
        for (index, held) in batch.held.iter().enumerate().filter(|(_, held)| self.explain && !held.proved) {
            self.explain(&file, batch, index, held, &mut examined);
        }
        if self.unique {
            self.solve(batch, &mut examined.findings);
        }
        if let Some((role, matching)) = self.compare {
            // A reference record that may have swallowed others cannot vouch for them.
            let comparable = |held: &Held| batch.grid(held, role).filter(|_| self.explain || held.damage.is_none());
            examined.keys = batch.held.iter().map(|held| comparable(held).map(|grid| key(&grid, matching))).collect();
        }
        examined
    }

    fn explain(&self, file: &Arc<str>, batch: &Batch, index: usize, held: &Held, examined: &mut Examined) {
        let values = ByRole::from_fn(|role| batch.value(held, role));
        let readings = ByRole::from_fn(|role| match values[role] {
            Some(value) => Some(spelling::read(value.text, value.notation)),
            // The damage explains an absence.
            None => (batch.screen.expects[role] && held.damage.is_none()).then_some(Reading::Missing),
        });
        let mut problems = problems_in(&readings);
        if let Some(damage) = &held.damage {
            problems.insert(0, Problem::malformed((**damage).clone()));
        }
        if problems.is_empty() {
            return;
        }
        if let Some(hint) = hints::diagnose(values, &readings)
            && examined.hints.iter().all(|&(_, known)| known != hint)
        {
            examined.hints.push((index, hint));
        }
        examined.findings.push(index, self.finding(file, batch, held, problems));
    }

    /// Solves each puzzle that has no problem of its own.
    fn solve(&self, batch: &Batch, findings: &mut Findings) {
        let has_bad_puzzle =
            |finding: &Finding| finding.problems.iter().any(|problem| problem.field == Some(Role::Puzzle));
        let explained = findings.owners.iter().zip(&findings.list);
        let mut unsound = explained.filter(|(_, finding)| has_bad_puzzle(finding)).map(|(&index, _)| index).peekable();
        let (mut owners, mut puzzles) = (Vec::with_capacity(batch.held.len()), Vec::with_capacity(batch.held.len()));
        for (index, held) in batch.held.iter().enumerate().filter(|(index, _)| unsound.next_if_eq(index).is_none()) {
            if let Some(puzzle) = batch.grid(held, Role::Puzzle) {
                owners.push(index);
                puzzles.push(puzzle.0);
            }
        }
        let answers = owners.into_iter().zip(solver::count(
            batch.screen.kernel,
            crate::BoxShape::CLASSIC,
            puzzles.as_flattened(),
        ));
        self.add_problems(
            batch,
            findings,
            answers.filter_map(|(index, answer)| Some((index, solving_problem(answer)?))),
        );
    }

    /// Adds `problems`, which are in the order of their records, to `findings`.
    pub fn add_problems(
        &self,
        batch: &Batch,
        findings: &mut Findings,
        problems: impl Iterator<Item = (usize, Problem)>,
    ) {
        let mut problems = problems.peekable();
        if problems.peek().is_none() {
            return;
        }
        let file: Arc<str> = self.file.into();
        let Findings { list, owners } = std::mem::take(findings);
        let mut earlier = owners.into_iter().zip(list).peekable();
        for (index, problem) in problems {
            while let Some((owner, finding)) = earlier.next_if(|(owner, _)| *owner <= index) {
                findings.push(owner, finding);
            }
            match findings.list.last_mut() {
                Some(finding) if findings.owners.last() == Some(&index) => finding.problems.push(problem),
                _ => findings.push(index, self.finding(&file, batch, &batch.held[index], vec![problem])),
            }
        }
        earlier.for_each(|(owner, finding)| findings.push(owner, finding));
    }

    #[inline(always)]
    fn finding(&self, file: &Arc<str>, batch: &Batch, held: &Held, problems: Vec<Problem>) -> Finding {
        Finding {
            file: Arc::clone(file),
            input: self.input,
            format: self.format,
            line: self.format.has_lines().then_some(held.before.lines + 1),
            record: held.before.records + 1,
            id: batch.id(held).map(|id| excerpt(trim(id), VALUE_LIMIT)),
            values: ByRole::from_fn(|role| batch.value(held, role).map(|value| KeptValue::of(value.text))),
            problems,
        }
    }
}

fn key(grid: &ClassicGrid, matching: Matching) -> Key {
    match matching {
        Matching::Exact => Key::of(&grid.0),
        Matching::Equivalent => Key::of(&canonical(grid).0),
    }
}

fn solving_problem(solutions: Solutions) -> Option<Problem> {
    match solutions {
        Solutions::One => None,
        Solutions::None => Some(Problem::new(Role::Puzzle, Fault::NoSolution, CellSet::NONE)),
        Solutions::OverBudget => unreachable!("a 9x9 search has no budget"),
        Solutions::Several(both) => {
            let both = Box::new(both.map(|cells| ClassicGrid(std::array::from_fn(|cell| cells[cell]))));
            let differences = both[0].cells_where(|cell, digit| digit != both[1].digit(cell));
            Some(Problem::new(Role::Puzzle, Fault::Solutions(both), differences))
        }
    }
}
