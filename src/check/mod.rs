//! From records to findings: explains what the kernel failed, and makes the checks that need more
//! than a kernel.

mod explain;
mod hints;
mod repeats;
mod single;

use std::sync::Arc;

pub(crate) use repeats::{Key, Register};
pub(crate) use single::problems_of;
pub use single::{check_batch, check_grid, check_pair};

use crate::canon::canonical;
use crate::finding::{Fault, Finding, HintCode, InputFormat, Problem};
use crate::format::{Batch, Held};
use crate::grid::spelling::{self, Reading, trim};
use crate::grid::{ByRole, CellSet, Grid, Role};
use crate::options::Matching;
use crate::solver::{self, Solutions};
use crate::text::excerpt;
use explain::problems_in;

/// The bytes of a value that a finding keeps: enough for any spelling of a grid.
const VALUE_LIMIT: usize = 1000;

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

/// What became of a batch. Each entry starts with the index of a held record, and they are in order.
#[derive(Default)]
pub(crate) struct Examined {
    /// Lines and records count from the batch's start, until the commit makes them absolute.
    pub findings: Vec<(usize, Finding)>,
    /// For each held record, if the run compares them and the grid could be read.
    pub keys: Vec<Option<Key>>,
    /// The first record to suggest each hint.
    pub hints: Vec<(usize, HintCode)>,
}

impl Examiner<'_> {
    pub fn examine(&self, batch: &Batch) -> Examined {
        let mut examined = Examined::default();
        // The batch has a name of its own, so that threads do not share a reference count.
        let file: Arc<str> = self.file.into();
        let (mut puzzles, mut puzzle_owners) = (Vec::new(), Vec::new());
        let needs_grids = self.unique || self.compare.is_some();
        for (index, held) in batch.held.iter().enumerate().filter(|(_, held)| needs_grids || !held.proved) {
            let readings = ByRole::from_fn(|role| match batch.value(held, role) {
                Some(value) => Some(spelling::read(value.text, value.notation)),
                // The damage explains an absence.
                None => (batch.screen.expects[role] && held.damage.is_none()).then_some(Reading::Missing),
            });
            let grid = |role: Role| readings[role].as_ref().and_then(Reading::grid);
            let mut clues_are_sound = true;
            if self.explain && !held.proved {
                let mut problems = problems_in(&readings, batch.screen.kernel);
                clues_are_sound = problems.iter().all(|problem| problem.field != Some(Role::Puzzle));
                if let Some(damage) = &held.damage {
                    problems.insert(0, Problem::malformed((**damage).clone()));
                }
                if !problems.is_empty() {
                    let hint = hints::diagnose(ByRole::from_fn(|role| batch.value(held, role)), &readings);
                    examined.hints.extend(
                        hint.filter(|hint| examined.hints.iter().all(|(_, known)| known != hint))
                            .map(|hint| (index, hint)),
                    );
                    examined.findings.push((index, self.finding(&file, batch, held, problems)));
                }
            }
            if let Some(puzzle) = grid(Role::Puzzle).filter(|_| self.unique && clues_are_sound) {
                puzzles.push(puzzle);
                puzzle_owners.push(index);
            }
            if let Some((role, matching)) = self.compare {
                // A reference record that may have swallowed others cannot vouch for them.
                let comparable = grid(role).filter(|_| self.explain || held.damage.is_none());
                examined.keys.push(comparable.map(|grid| key(&grid, matching)));
            }
        }
        if !puzzles.is_empty() {
            let answers = puzzle_owners.into_iter().zip(solver::count(batch.screen.kernel, &puzzles));
            let problems = answers.filter_map(|(index, solutions)| Some((index, solving_problem(solutions)?)));
            self.add_problems(batch, &mut examined.findings, problems);
        }
        examined
    }

    /// Adds `problems`, which are in the order of their records, to `findings`.
    pub fn add_problems(
        &self,
        batch: &Batch,
        findings: &mut Vec<(usize, Finding)>,
        problems: impl Iterator<Item = (usize, Problem)>,
    ) {
        let file: Arc<str> = self.file.into();
        let mut earlier = std::mem::take(findings).into_iter().peekable();
        for (index, problem) in problems {
            findings.extend(std::iter::from_fn(|| earlier.next_if(|(owner, _)| *owner <= index)));
            match findings.last_mut() {
                Some((owner, finding)) if *owner == index => finding.problems.push(problem),
                _ => findings.push((index, self.finding(&file, batch, &batch.held[index], vec![problem]))),
            }
        }
        findings.extend(earlier);
    }

    fn finding(&self, file: &Arc<str>, batch: &Batch, held: &Held, problems: Vec<Problem>) -> Finding {
        Finding {
            file: Arc::clone(file),
            input: self.input,
            format: self.format,
            line: self.format.has_lines().then_some(held.before.lines + 1),
            record: held.before.records + 1,
            id: batch.id(held).map(|id| excerpt(trim(id), VALUE_LIMIT)),
            values: ByRole::from_fn(|role| batch.value(held, role).map(|value| excerpt(value.text, VALUE_LIMIT))),
            problems,
        }
    }
}

fn key(grid: &Grid, matching: Matching) -> Key {
    match matching {
        Matching::Exact => Key::of(grid),
        Matching::Equivalent => Key::of(&canonical(grid)),
    }
}

fn solving_problem(solutions: Solutions) -> Option<Problem> {
    match solutions {
        Solutions::One => None,
        Solutions::None => Some(Problem::new(Role::Puzzle, Fault::NoSolution, CellSet::NONE)),
        Solutions::Several(both) => {
            let differences = both[0].cells_where(|cell, digit| digit != both[1].digit(cell));
            Some(Problem::new(Role::Puzzle, Fault::Solutions(both), differences))
        }
    }
}
