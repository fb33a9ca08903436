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
    /// The indexes of the invalid records among the held ones.
    pub invalid: Vec<usize>,
    /// As in [`Examined`](super::Examined), in the order of their records.
    pub audited: Vec<(usize, Problem)>,
    /// How many findings are within the limit that the options set, if they set one.
    pub within_limit: Option<usize>,
    pub solves: bool,
    /// The grids that are checked as solutions all seem to be puzzles.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only a terminal shows causes"))]
    pub seem_puzzles: bool,
}

impl Verdicts {
    /// A finding for [`Verdicts::explain`] to fill.
    pub fn blank(&self) -> Finding {
        let (file, input, format, listing) = (Arc::clone(&self.file), self.input, self.format, Listing::Open);
        let (line, record, id, values, grids, problems, puzzle_from, correct) = Default::default();
        Finding { file, input, format, line, record, id, values, grids, problems, puzzle_from, correct, listing }
    }

    /// The hints that explain the `nth` invalid record.
    #[cfg(feature = "cli")]
    pub fn causes(&self, nth: usize) -> Vec<super::Advice> {
        let (batch, held) = (&self.batch, &self.batch.held[self.invalid[nth]]);
        let readings = ByRole::from_fn(|role| batch.read(held, role));
        if self.seem_puzzles && readings.solution.as_ref().and_then(Reading::grid).is_some_and(|it| it.count(0) > 0) {
            return vec![super::Advice::PuzzlesOnly];
        }
        super::advice::Case::of(batch, held, &readings).diagnose()
    }

    /// Makes `finding` that of the `nth` invalid record. It reuses the memory of the one before.
    pub fn explain(&self, nth: usize, finding: &mut Finding) {
        let (batch, index) = (&self.batch, self.invalid[nth]);
        let (held, place) = (&batch.held[index], batch.place(index));
        (finding.line, finding.record) = (place.line, place.record);
        finding.listing = self
            .within_limit
            .map_or(Listing::Open, |within| if nth < within { Listing::Within } else { Listing::Past });
        finding.puzzle_from = batch.partners.get(index).cloned().flatten();
        set_excerpt(&mut finding.id, batch.id(held).map(trim), VALUE_LIMIT);

        let readings = ByRole::from_fn(|role| batch.read(held, role));
        let spellings = ByRole::from_fn(|role| batch.handling.spellings[role].unwrap_or_default());
        finding.problems.clear();
        finding.problems.extend(held.damage.as_deref().cloned().map(Problem::malformed));
        explain(&readings, spellings, &mut finding.problems);
        let audited = &self.audited[self.audited.partition_point(|&(record, _)| record < index)..];
        finding
            .problems
            .extend(audited.iter().take_while(|&&(record, _)| record == index).map(|(_, problem)| problem.clone()));

        let has_no_answer = |problem: &Problem| {
            matches!(problem.code(), Code::ClueConflict | Code::NoSolution | Code::MultipleSolutions)
        };
        let puzzle = readings
            .puzzle
            .as_ref()
            .and_then(Reading::grid)
            .filter(|_| self.solves && !finding.problems.iter().any(has_no_answer));
        finding.correct =
            puzzle.and_then(|it| Some(it.with_cells(&only_solution(batch.handling.kernel, it.shape, &it.cells)?)));
        for (role, reading) in [(Role::Puzzle, readings.puzzle), (Role::Solution, readings.solution)] {
            set_excerpt(&mut finding.values[role], batch.value(held, role).map(|value| value.text), VALUE_LIMIT);
            finding.grids[role] = match reading {
                Some(Reading::Grid(grid) | Reading::Stained { grid, .. }) => Some(grid),
                _ => None,
            };
        }
    }
}
