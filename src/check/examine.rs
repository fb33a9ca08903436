//! The workers' part of a check: each record's codes, its audits, and its key for comparing.
//!
//! Cells and messages wait until it is known which findings are listed.

use super::audits::Puzzles;
use super::explain::{codes, plain_codes};
use super::hint::{Case, may_have_cause};
use super::{Digits, HintKind, Key};
use crate::canon;
use crate::error::Error;
use crate::finding::{Code, CodeSet, Problem, ProblemKind};
use crate::grid::{BoxShape, ByRole, Cells, Grid, Matching, Reading, Role};
use crate::kernel::any_size;
use crate::options::Options;
use crate::records::{Batch, KeptRecord};
use crate::setting::Setting;
use crate::solver;

/// What the workers do with one input's records.
#[derive(Clone, Copy)]
pub(crate) struct Examiner<'a> {
    pub options: &'a Options,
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
    pub keys: Vec<(usize, Key)>,
    /// Those of the grids that have keys.
    pub digits: Digits,
    /// The number of clues in each readable puzzle, for statistics.
    pub clues: Vec<(usize, u32)>,
    /// The first record to suggest each kind of hint.
    pub hints: Vec<(usize, HintKind)>,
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
}

impl Examiner<'_> {
    /// Whether valid records have to be looked at too.
    pub fn needs_all(&self) -> bool {
        self.compared.is_some() || self.options.puzzle_audit().is_some()
    }

    /// Refuses an audit that grids of this size cannot have. Only an input that `has_puzzles` is solved.
    pub fn verify(&self, shape: BoxShape, has_puzzles: bool) -> Result<(), Error> {
        let options = self.options;
        let (audit, sizes) = match shape.side() {
            9 => return Ok(()),
            _ if options.minimal && has_puzzles => (options.word(Setting::Minimal), "9x9"),
            _ if self.compared.is_some() && options.matching == Matching::Equivalent && !canon::has_form(shape) => {
                ("matching up to symmetry".to_owned(), canon::SIZES)
            }
            side if options.unique && has_puzzles && side > solver::LARGEST_SIDE => {
                (options.word(Setting::Unique), "16x16 and smaller")
            }
            _ => return Ok(()),
        };
        Err(Error::wrong_size(&shape.size(), &audit, sizes))
    }

    /// A puzzle that is too hard to solve ends the batch, and the input.
    pub fn examine(&self, batch: &mut Batch) -> Examined {
        let (options, kernel) = (self.options, batch.handling.kernel);
        let mut examined = Examined { codes: vec![CodeSet::default(); batch.kept.len()], ..Examined::default() };
        let (mut puzzles, mut scratch, mut readings) = (Puzzles::default(), Vec::new(), ByRole::default());
        let spelling = batch.handling.spellings[Role::Puzzle].unwrap_or_default();
        let audits_puzzles = options.puzzle_audit().is_some();
        let is_only_checked = !self.needs_all() && !options.no_fast_paths;
        examined.keys.reserve(if self.compared.is_some() { batch.kept.len() } else { 0 });
        for (index, kept) in batch.kept.iter().enumerate() {
            if is_only_checked && let Some(codes) = codes_in_place(batch, kept) {
                examined.codes[index] = codes;
                continue;
            }
            let is_needed =
                |role| !kept.has_passed || self.compared == Some(role) || (audits_puzzles && role == Role::Puzzle);
            for role in Role::BOTH {
                if is_needed(role) {
                    batch.read_into(kept, role, &mut readings[role]);
                }
            }
            if !kept.has_passed {
                examined.codes[index] = codes(kernel, &readings, &mut scratch);
                examined.codes[index].add_if(Code::MalformedRecord, kept.malformation.is_some());
                diagnose(batch, kept, &readings, index, &mut examined);
            }
            if let Some(grid) = self.compared.and_then(|role| readings[role].as_ref()?.grid()) {
                examined.keys.push((index, key_of(grid, options.matching)));
                examined.digits.add(grid);
            }
            if !audits_puzzles {
                continue;
            }
            let Some(Reading::Grid(puzzle)) = &readings.puzzle else { continue };
            if options.solves()
                && (kept.has_passed || !any_size::broken_rules(kernel, puzzle.shape, Some(&puzzle.cells), None).any())
            {
                puzzles.push(index, puzzle);
            }
            if options.stats {
                examined.clues.push((index, puzzle.clues() as u32));
            }
            if let Some(range) = options.clues.as_ref().filter(|range| !range.contains(&(puzzle.clues() as u32))) {
                let kind = ProblemKind::ClueCount(puzzle.clues(), range.clone());
                examined.add_problem(index, Problem::new(Role::Puzzle, spelling, kind, Cells::new()));
            }
        }
        if options.solves()
            && let Err((index, error)) =
                puzzles.solve(kernel, spelling, options.minimal, |index, it| examined.add_problem(index, it))
        {
            examined.truncate(index);
            batch.fail_at(index, error);
        }
        examined
    }
}

/// The codes of a record that needs no reading, and so suggests no hint.
#[inline]
fn codes_in_place(batch: &Batch, kept: &KeptRecord) -> Option<CodeSet> {
    if kept.malformation.is_some() || !batch.handling.takes_shortcuts {
        return None;
    }
    let plain = |role: Role| batch.value(kept, role)?.plain(batch.handling.spellings[role]?);
    let puzzle = if batch.handling.spellings[Role::Puzzle].is_some() { Some(plain(Role::Puzzle)?) } else { None };
    plain_codes(batch.handling.kernel, puzzle, plain(Role::Solution)?)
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
