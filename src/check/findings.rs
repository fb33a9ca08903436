//! Turns invalid records into findings, one at a time and only when asked.

use std::sync::Arc;

use super::explain;
use crate::finding::{Code, Finding, InputFormat, Listing, Problem};
use crate::grid::tokens::trim;
use crate::grid::{ByRole, Reading, Role};
use crate::records::Batch;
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
        super::hint::Case::of(batch, kept, &readings).diagnose()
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
        let Explainer { verdicts, finding, readings } = self;
        let (batch, index) = (&verdicts.batch, verdicts.invalid[nth]);
        let (kept, place) = (&batch.kept[index], batch.place(index));
        (finding.line, finding.record) = (place.line, place.record);
        finding.listing = verdicts
            .within_limit
            .map_or(Listing::Open, |within| if nth < within { Listing::Within } else { Listing::Past });
        finding.puzzle_from = batch.partners.get(index).cloned().flatten();
        set_excerpt(&mut finding.id, batch.id(kept).map(trim), VALUE_LIMIT);

        Role::BOTH.into_iter().for_each(|role| batch.read_into(kept, role, &mut readings[role]));
        let spellings = ByRole::from_fn(|role| batch.handling.spellings[role].unwrap_or_default());
        finding.problems.clear();
        finding.problems.extend(kept.malformation.as_deref().cloned().map(Problem::malformed));
        explain(batch.handling.kernel, readings, spellings, &mut finding.problems);
        let audited = &verdicts.audited[verdicts.audited.partition_point(|&(record, _)| record < index)..];
        finding
            .problems
            .extend(audited.iter().take_while(|&&(record, _)| record == index).map(|(_, problem)| problem.clone()));

        let has_no_answer = |problem: &Problem| {
            matches!(problem.code(), Code::ClueConflict | Code::NoSolution | Code::MultipleSolutions)
        };
        finding.correct = None;
        if verdicts.solves
            && !finding.problems.iter().any(has_no_answer)
            && let Some(Reading::Grid(puzzle)) = &readings.puzzle
        {
            let solution = only_solution(batch.handling.kernel, puzzle.shape, &puzzle.cells);
            finding.correct = solution.map(|cells| puzzle.with_cells(&cells));
        }
        for role in Role::BOTH {
            set_excerpt(&mut finding.values[role], batch.value(kept, role).map(|value| value.text), VALUE_LIMIT);
            // All grids of a column have one shape.
            match (&mut finding.grids[role], readings[role].as_ref().and_then(Reading::shaped)) {
                (Some(kept), Some(grid)) => kept.cells.copy_from_slice(&grid.cells),
                (kept, grid) => *kept = grid.cloned(),
            }
        }
        finding
    }
}
