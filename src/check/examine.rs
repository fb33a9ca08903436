//! The workers' part of a check: each record's codes, its audits, and its key for comparing.
//!
//! Cells and messages wait until it is known which findings are listed.

use super::audits::{not_minimal, not_unique, out_of_range, over_budget};
use super::causes::{Case, may_have_cause};
use super::claims::ClaimJudge;
use super::explain::codes;
use super::{Digits, FilledVerdict, HintKind, Key, Memberships};
use crate::canon;
use crate::error::Error;
use crate::finding::{Code, CodeSet, Problem, ProblemKind};
use crate::grid::{BoxShape, ByRole, Cells, Grid, Matching, Reading, Role};
use crate::options::Options;
use crate::property::{Facts, TooHard, Work};
use crate::records::{Batch, KeptRecord};
use crate::setting::Setting;
use crate::solver;

/// What the workers do with one input's records.
#[derive(Clone, Copy)]
pub(crate) struct Examiner<'a> {
    pub options: &'a Options,
    /// The input's name.
    pub file: &'a str,
    /// The grid that is compared with those of other records.
    pub compared: Option<Role>,
}

/// What became of a batch. Records are known by their index among the kept ones.
#[derive(Default)]
pub(crate) struct Examined {
    /// Empty for a valid record.
    pub codes: Vec<CodeSet>,
    /// The problems that a second look at the record alone would not show.
    pub audited: Vec<(usize, Problem)>,
    /// For each record, the verdict that spares its finding the general reader. Empty if all records are read anyway.
    pub filled: Vec<Option<FilledVerdict>>,
    pub keys: Vec<(usize, Key)>,
    /// Those of the grids that have keys.
    pub digits: Digits,
    /// The number of clues in each readable puzzle, for statistics.
    pub clues: Vec<(usize, u32)>,
    /// The first record to suggest each kind of hint.
    pub hints: Vec<(usize, HintKind)>,
    /// They have every record and each of the options' properties, if the options ask for any.
    pub facts: Facts,
    /// Empty unless the options ask for groups.
    pub groups: Memberships,
}

impl Examined {
    pub fn add_problem(&mut self, record: usize, problem: Problem) {
        self.codes[record].add_if(problem.code(), true);
        self.audited.push((record, problem));
    }

    /// Forgets all but the first `records`.
    pub fn truncate(&mut self, records: usize) {
        self.codes.truncate(records);
        self.audited.retain(|(record, _)| *record < records);
        self.keys.retain(|(record, _)| *record < records);
        self.clues.retain(|(record, _)| *record < records);
        self.hints.retain(|(record, _)| *record < records);
    }

    /// Ends `batch`, and so the input, just before `record`.
    pub fn fail_at(&mut self, batch: &mut Batch, record: usize, error: Error) {
        self.truncate(record);
        batch.fail_at(record, error);
    }
}

impl Examiner<'_> {
    /// Whether valid records have to be looked at too.
    pub fn needs_all(&self) -> bool {
        let options = self.options;
        self.compared.is_some()
            || options.puzzle_audit().is_some()
            || options.takes_either_grid()
            || !options.claims.is_empty()
    }

    /// Refuses an audit or a property that these grids cannot have. Only an input that `has_puzzles` is solved.
    pub fn verify(&self, shape: BoxShape, has_puzzles: bool) -> Result<(), Error> {
        let options = self.options;
        let refuse = |setting, sizes| Err(Error::wrong_size(&shape.size(), &options.word(setting), sizes));
        let only_classic = [
            (options.minimal && has_puzzles, Setting::Minimal),
            (options.rate, Setting::Rate),
            (options.rating.is_some(), Setting::Rating),
        ];
        if shape != BoxShape::CLASSIC
            && let Some((_, setting)) = only_classic.into_iter().find(|&(is_on, _)| is_on)
        {
            return refuse(setting, "9x9");
        }
        if self.compared.is_some() {
            verify_matching(options.matching, shape)?;
        }
        options.properties().try_for_each(|(_, property)| property.verify(shape, has_puzzles))?;
        if options.unique && has_puzzles && shape.side() > solver::LARGEST_SIDE {
            return refuse(Setting::Unique, "16x16 and smaller");
        }
        Ok(())
    }

    /// A puzzle that is too hard to solve ends the batch, and the input.
    pub fn examine(&self, batch: &mut Batch) -> Examined {
        let work = self.options.work();
        let mut examined = self.read(batch, work);
        if !self.needs_all() {
            return examined;
        }
        if let Err(TooHard(record)) = examined.facts.work_out(batch.handling.kernel, work) {
            examined.fail_at(batch, record, over_budget(examined.facts.shape()));
        }
        // The problems are added to `examined` while the facts are looked at.
        let facts = std::mem::take(&mut examined.facts);
        self.audit(batch, &facts, &mut examined);
        self.group(batch, &facts, &mut examined);
        Examined { facts, ..examined }
    }

    /// Does all that needs only one record's grids, and gathers those for the `work` on the whole batch.
    fn read(&self, batch: &Batch, work: Work) -> Examined {
        let (options, kernel, spellings) = (self.options, batch.handling.kernel, &batch.handling.spellings);
        let mut examined = Examined { codes: vec![CodeSet::default(); batch.kept.len()], ..Examined::default() };
        let (mut scratch, mut readings) = (Vec::new(), ByRole::default());
        let spelling = spellings[Role::Puzzle].or(spellings[Role::Solution]).unwrap_or_default();
        let (needs_all, has_stats) = (self.needs_all(), options.has_stats());
        let is_read = ByRole {
            puzzle: self.compared == Some(Role::Puzzle) || has_stats || options.clues.is_some() || work.reads_puzzles,
            solution: self.compared == Some(Role::Solution) || work.reads_solutions,
        };
        examined.keys.reserve(if self.compared.is_some() { batch.kept.len() } else { 0 });
        if needs_all {
            examined.facts = Facts::new(self.file, spelling);
        } else {
            examined.filled = vec![None; batch.kept.len()];
        }
        for (index, kept) in batch.kept.iter().enumerate() {
            if kept.has_passed && !is_read.puzzle && !is_read.solution {
                continue;
            }
            // Such a record suggests no hint.
            if !needs_all && let Some(verdict) = FilledVerdict::of(batch, kept) {
                examined.codes[index] = verdict.codes();
                examined.filled[index] = Some(verdict);
                continue;
            }
            for role in Role::BOTH {
                if !kept.has_passed || is_read[role] {
                    batch.read_into(kept, role, &mut readings[role]);
                }
            }
            if !kept.has_passed {
                examined.codes[index] = codes(kernel, &readings, &mut scratch);
                examined.codes[index].add_if(Code::MalformedRecord, kept.malformation.is_some());
                diagnose(batch, kept, &readings, index, &mut examined);
            }
            let grid = |role: Role| if is_read[role] { readings[role].as_ref()?.grid() } else { None };
            if let Some(grid) = self.compared.and_then(grid) {
                examined.keys.push((index, key_of(grid, options.matching)));
                examined.digits.add(grid);
            }
            let puzzle = grid(Role::Puzzle);
            if work.reads_puzzles {
                // A solution does not stand in for a puzzle that cannot be read.
                let takes_solution = work.reads_solutions && puzzle.is_some() == spellings[Role::Puzzle].is_some();
                examined.facts.push(puzzle, if takes_solution { grid(Role::Solution) } else { None });
            }
            let Some(puzzle) = puzzle else { continue };
            if has_stats {
                examined.clues.push((index, puzzle.clues() as u32));
            }
            if let Some(range) = options.clues.as_ref().filter(|range| !range.contains(&(puzzle.clues() as u32))) {
                let kind = ProblemKind::ClueCount(puzzle.clues(), range.clone());
                examined.add_problem(index, Problem::new(Role::Puzzle, spelling, kind, Cells::new()));
            }
        }
        examined
    }

    fn audit(&self, batch: &mut Batch, facts: &Facts, examined: &mut Examined) {
        let options = self.options;
        if options.solves() {
            for record in 0..facts.records() {
                // Clues that conflict are the cause of there being no solution, and are reported already.
                if let Some(problem) = not_unique(facts, record)
                    && !examined.codes[record].contains(Code::ClueConflict)
                {
                    examined.add_problem(record, problem);
                }
            }
        }
        if options.minimal {
            for (record, problem) in not_minimal(batch.handling.kernel, facts) {
                examined.add_problem(record, problem);
            }
        }
        if let Some(range) = options.rating {
            for record in 0..facts.records() {
                if let Some(problem) = out_of_range(facts, record, range) {
                    examined.add_problem(record, problem);
                }
            }
        }
        for claim in &options.claims {
            let judge = ClaimJudge { claim, options, batch, facts, most_counted: solver::MOST_COUNTED };
            if let Err((record, error)) = judge.judge(|record, problem| examined.add_problem(record, problem)) {
                examined.fail_at(batch, record, error);
            }
        }
    }

    fn group(&self, batch: &mut Batch, facts: &Facts, examined: &mut Examined) {
        let Some(by) = &self.options.by else { return };
        let lookup = self.options.lookup(by);
        for record in 0..batch.kept.len() {
            if let Err(error) = examined.groups.add(self.options, lookup, batch, facts, record) {
                return examined.fail_at(batch, record, error);
            }
        }
    }
}

/// Refuses a way of comparing grids that this size does not have.
pub(crate) fn verify_matching(matching: Matching, shape: BoxShape) -> Result<(), Error> {
    if matching == Matching::Equivalent && !canon::has_form(shape) {
        return Err(Error::wrong_size(&shape.size(), "matching up to symmetry", canon::SIZES));
    }
    Ok(())
}

#[inline]
fn diagnose(
    batch: &Batch,
    kept: &KeptRecord,
    readings: &ByRole<Option<Reading>>,
    index: usize,
    examined: &mut Examined,
) {
    let (spellings, codes) = (&batch.handling.spellings, examined.codes[index]);
    let spelling = spellings[Role::Solution].or(spellings[Role::Puzzle]).unwrap_or_default();
    if !codes.is_empty() && may_have_cause(codes, spelling.shape) {
        for hint in Case::of(batch, kept, readings).diagnose() {
            hint.note_first(index, &mut examined.hints);
        }
    }
}

/// Grids that are the same under `matching` have the same key.
#[inline(always)]
pub(crate) fn key_of(grid: &Grid, matching: Matching) -> Key {
    if matching == Matching::Exact {
        return Key::of(&grid.cells);
    }
    match grid.to_classic() {
        Some(classic) => Key::of(&canon::canonical(&classic).0),
        None => Key::of(&canon::minlex(grid.shape, &grid.cells)),
    }
}
