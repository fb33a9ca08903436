//! Turns invalid records into findings, one at a time and only when asked.

use std::sync::Arc;

use super::{FilledVerdict, explain};
use crate::finding::{Code, Finding, InputFormat, Listing, Problem};
use crate::grid::tokens::trim;
use crate::grid::{ByRole, Grid, Reading, Role};
use crate::records::{Batch, KeptRecord};
use crate::solver::only_solution;
use crate::text::set_excerpt;

/// The bytes of a value or an id that a finding keeps: enough for any spelling of a 9x9 grid.
const VALUE_LIMIT: usize = 1000;

/// A batch whose every record has been judged.
pub(crate) struct Verdicts {
    pub batch: Batch,
    pub file: Arc<str>,
    /// The input's place among the summary's.
    pub input: usize,
    pub format: InputFormat,
    /// The indexes of the invalid records among the kept ones.
    pub invalid: Vec<usize>,
    /// As in [`Examined`](super::Examined), in the order of their records.
    pub audited: Vec<(usize, Problem)>,
    /// As in [`Examined`](super::Examined).
    pub filled: Vec<Option<FilledVerdict>>,
    /// How many findings are within the limit that the options set, if they set one.
    pub within_limit: Option<usize>,
    pub solves: bool,
    /// The grids that are checked as solutions all seem to be puzzles.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only a terminal shows causes"))]
    pub look_like_puzzles: bool,
}

impl Verdicts {
    pub fn explainer(&self) -> Explainer<'_> {
        let finding = Finding {
            file: Arc::clone(&self.file),
            input: self.input,
            format: self.format,
            line: None,
            record: 0,
            id: None,
            values: ByRole::default(),
            grids: ByRole::default(),
            problems: Vec::new(),
            puzzle_from: None,
            correct: None,
            listing: Listing::Open,
        };
        Explainer { verdicts: self, finding, readings: ByRole::default() }
    }

    /// The hints that explain the `nth` invalid record.
    #[cfg(feature = "cli")]
    pub fn causes(&self, nth: usize) -> Vec<super::HintKind> {
        let (batch, kept) = (&self.batch, &self.batch.kept[self.invalid[nth]]);
        let readings = ByRole::from_fn(|role| batch.read(kept, role));
        if self.look_like_puzzles
            && readings.solution.as_ref().and_then(Reading::grid).is_some_and(|it| it.count(0) > 0)
        {
            return vec![super::HintKind::PuzzlesOnly];
        }
        super::Case::of(batch, kept, &readings).diagnose()
    }
}

/// Makes one finding after another in the same memory.
pub(crate) struct Explainer<'a> {
    verdicts: &'a Verdicts,
    finding: Finding,
    readings: ByRole<Option<Reading>>,
}

impl Explainer<'_> {
    /// The finding of the `nth` invalid record.
    pub fn finding(&mut self, nth: usize) -> &Finding {
        let (verdicts, finding) = (self.verdicts, &mut self.finding);
        let (batch, index) = (&verdicts.batch, verdicts.invalid[nth]);
        let (kept, place) = (&batch.kept[index], batch.place(index));
        (finding.line, finding.record) = (place.line, place.record);
        finding.listing = verdicts
            .within_limit
            .map_or(Listing::Open, |within| if nth < within { Listing::Within } else { Listing::Past });
        finding.puzzle_from = batch.partners.get(index).cloned().flatten();
        set_excerpt(&mut finding.id, batch.id(kept).map(trim), VALUE_LIMIT);

        finding.problems.clear();
        match verdicts.filled.get(index).copied().flatten() {
            Some(verdict) => verdict.explain(batch, kept, finding),
            None => self.read_and_explain(kept),
        }
        let finding = &mut self.finding;
        let audited = &verdicts.audited[verdicts.audited.partition_point(|&(record, _)| record < index)..];
        for (_, problem) in audited.iter().take_while(|&&(record, _)| record == index) {
            finding.problems.push(problem.clone());
        }
        if verdicts.solves {
            finding.correct = correct_solution(batch, kept, &finding.problems);
        }
        finding
    }

    /// Gives the finding the record's values and grids, and the problems that they show.
    fn read_and_explain(&mut self, kept: &KeptRecord) {
        let Explainer { verdicts: Verdicts { batch, .. }, finding, readings } = self;
        Role::BOTH.into_iter().for_each(|role| batch.read_into(kept, role, &mut readings[role]));
        let spellings = ByRole::from_fn(|role| batch.handling.spellings[role].unwrap_or_default());
        finding.problems.extend(kept.malformation.as_deref().cloned().map(Problem::malformed));
        explain(batch.handling.kernel, readings, spellings, &mut finding.problems);
        for role in Role::BOTH {
            set_excerpt(&mut finding.values[role], batch.value(kept, role).map(|value| value.text), VALUE_LIMIT);
            // All grids of a column have one shape.
            match (&mut finding.grids[role], readings[role].as_ref().and_then(Reading::shaped)) {
                (Some(kept), Some(grid)) => kept.cells.copy_from_slice(&grid.cells),
                (kept, grid) => *kept = grid.cloned(),
            }
        }
    }
}

/// The one solution of the record's puzzle, unless its `problems` say that there is no such thing.
fn correct_solution(batch: &Batch, kept: &KeptRecord, problems: &[Problem]) -> Option<Grid> {
    let has_no_answer =
        |problem: &Problem| matches!(problem.code(), Code::ClueConflict | Code::NoSolution | Code::MultipleSolutions);
    if problems.iter().any(has_no_answer) {
        return None;
    }
    let Reading::Grid(puzzle) = batch.read(kept, Role::Puzzle)? else { return None };
    let cells = only_solution(batch.handling.kernel, puzzle.shape, &puzzle.cells)?;
    Some(puzzle.with_cells(&cells))
}
