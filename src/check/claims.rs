//! Compares what columns state with the properties that were worked out.

use std::collections::BTreeMap;

use super::audits::{describe, over_budget};
use super::stated::Stated;
use crate::error::{Error, ErrorCode};
use crate::finding::Problem;
use crate::grid::{Grid, Role, Spelling};
use crate::options::{Claim, Options};
use crate::property::{Facts, Property, PropertyValue};
use crate::rate::{Difficulty, Level, Rating};
use crate::records::Batch;
use crate::setting::Setting;
use crate::solver::Solutions;
use crate::text::{excerpt, quoted, thousands};

/// A 32-bit float holds the rating 2.6 as 2.5999999.
const TOLERANCE: f64 = 1e-4;

/// Judges one column's claims in one batch.
pub struct ClaimJudge<'a> {
    pub claim: &'a Claim,
    pub options: &'a Options,
    pub batch: &'a Batch,
    pub facts: &'a Facts,
    /// A claim of more solutions than this can be shown to be wrong, but not to be right.
    pub most_counted: u32,
}

/// A count of solutions, and where it would have stopped.
#[derive(Clone, Copy)]
struct Count {
    solutions: u32,
    limit: u32,
}

impl ClaimJudge<'_> {
    /// Reports each wrong claim with its record, and fails at the first that cannot be settled.
    pub fn judge(&self, mut report: impl FnMut(usize, Problem)) -> Result<(), (usize, Error)> {
        let claims = self.claims();
        let recounts = self.recount(&claims);
        for (record, stated) in claims {
            let truth = match self.claim.property {
                Property::SolutionCount => {
                    self.contradict_count(record, &stated, recounts.get(&record)).map_err(|error| (record, error))?
                }
                _ => self.contradict(record, &stated),
            };
            if let Some(truth) = truth {
                let Claim { column, property } = self.claim;
                let (column, stated) = (quoted(column.to_string()), show(stated.word()));
                report(
                    record,
                    Problem::wrong_claim(format!("column {column} says {stated}, but {property} is {truth}")),
                );
            }
        }
        Ok(())
    }

    /// The records that claim something. One whose grids cannot be read has a finding already, and no properties.
    fn claims(&self) -> Vec<(usize, Stated<'_>)> {
        let ClaimJudge { claim, options, batch, facts, .. } = *self;
        let lookup = options.lookup(&claim.column);
        let mut claims = Vec::new();
        for record in 0..batch.kept.len() {
            let has_grid = facts.puzzle(record).or(facts.own_solution(record)).is_some();
            if (has_grid || !claim.property.is_of_grids())
                && let Some(stated) = Stated::of(lookup, batch, record, facts, record)
                && !stated.is_empty()
            {
                claims.push((record, stated));
            }
        }
        claims
    }

    /// The true value in words, if it is not the stated one.
    fn contradict(&self, record: usize, stated: &Stated<'_>) -> Option<String> {
        let (property, difficulty) = (self.claim.property, self.facts.difficulty(record));
        let value = self.facts.value(property, record);
        let is_right = match &value {
            None => false,
            Some(PropertyValue::Text(text)) => is_same_word(stated.word(), text),
            Some(PropertyValue::Integer(number)) => stated.number() == Some(f64::from(*number)),
            Some(PropertyValue::Decimal(rating)) => {
                stated.number().is_some_and(|number| (number - rating.to_f64()).abs() < TOLERANCE)
            }
            Some(PropertyValue::Grid(grid)) => self.is_same_grid(stated, grid),
        };
        let is_scale = matches!(property, Property::Rating | Property::Level);
        if is_right || (is_scale && difficulty == Some(Difficulty::Extreme) && fits_extreme(stated)) {
            return None;
        }
        let has_difficulty = is_scale || property == Property::Technique;
        Some(match (value, difficulty, self.facts.answer(record)) {
            (Some(value), Some(Difficulty::Rated { technique, .. }), _) if property == Property::Rating => {
                format!("{value} ({technique})")
            }
            (Some(value), Some(rated @ Difficulty::Rated { .. }), _) if has_difficulty => {
                format!("{value}: the puzzle is {}", describe(rated))
            }
            (Some(value), _, _) => value.to_string(),
            (None, Some(extreme), _) => format!("empty: the puzzle is {}", describe(extreme)),
            (None, None, Some(Solutions::None)) => "empty: the puzzle has no solution".to_owned(),
            (None, None, _) => "empty: the puzzle has more than one solution".to_owned(),
        })
    }

    /// A stated grid may have the blanks of the puzzles, or the usual ones.
    fn is_same_grid(&self, stated: &Stated<'_>, grid: &Grid) -> bool {
        let spelling = self.batch.handling.spellings[Role::Puzzle].unwrap_or(self.facts.spelling());
        let reads_as_it = |spelling| stated.value().read(spelling).grid().is_some_and(|it| it.cells == grid.cells);
        reads_as_it(spelling) || reads_as_it(Spelling { blank: None, ..spelling })
    }

    /// Whether the run's own count for `record` stopped too early to settle a claim of so many.
    fn is_unsettled(&self, record: usize, claimed: f64) -> bool {
        let limit = self.options.count_limit();
        self.facts.solution_count(record) == Some(limit) && claimed >= f64::from(limit)
    }

    /// Counts past each claim that the run's own limit leaves open. Claims of about one size share a limit, so that
    /// the solver gets them together. A puzzle that is too hard has no entry.
    fn recount(&self, claims: &[(usize, Stated<'_>)]) -> BTreeMap<usize, Count> {
        if self.claim.property != Property::SolutionCount {
            return BTreeMap::new();
        }
        let mut by_limit: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for (record, stated) in claims {
            if let Some(claimed) = stated.number()
                && self.is_unsettled(*record, claimed)
                && claimed <= f64::from(self.most_counted)
            {
                let limit = (claimed as u32 + 1).next_power_of_two().min(self.most_counted + 1);
                by_limit.entry(limit).or_default().push(*record);
            }
        }
        let mut counts = BTreeMap::new();
        for (limit, records) in by_limit {
            let found = self.facts.count_to(self.options.kernel, &records, limit);
            counts.extend(records.into_iter().zip(found.into_iter().map(|solutions| Count { solutions, limit })));
        }
        counts
    }

    /// As [`contradict`](Self::contradict), for a number of solutions.
    fn contradict_count(
        &self,
        record: usize,
        stated: &Stated<'_>,
        recount: Option<&Count>,
    ) -> Result<Option<String>, Error> {
        let too_hard = || over_budget(self.facts.shape());
        let claimed = stated.number();
        let Count { solutions, limit } = match claimed.filter(|&claimed| self.is_unsettled(record, claimed)) {
            None => Count {
                solutions: self.facts.solution_count(record).ok_or_else(too_hard)?,
                limit: self.options.count_limit(),
            },
            Some(claimed) if claimed <= f64::from(self.most_counted) => *recount.ok_or_else(too_hard)?,
            // These are counted one at a time, since the first that is plausible ends the run.
            Some(_) => {
                let limit = self.most_counted + 1;
                let solutions =
                    self.facts.count_to(self.options.kernel, &[record], limit).pop().ok_or_else(too_hard)?;
                if solutions == limit {
                    return Err(self.too_many_to_count(stated));
                }
                Count { solutions, limit }
            }
        };
        if solutions == limit {
            return Ok(Some(format!("{} or more", thousands(limit.into()))));
        }
        Ok((claimed != Some(f64::from(solutions))).then(|| thousands(solutions.into())))
    }

    fn too_many_to_count(&self, stated: &Stated<'_>) -> Error {
        let message = format!(
            "column {} says {}, and the puzzle has more solutions than the limit of {} that {} counts; \
             an empty value would claim nothing",
            quoted(self.claim.column.to_string()),
            show(stated.word()),
            thousands(self.most_counted.into()),
            self.options.word(Setting::Verify)
        );
        Error::new(ErrorCode::Limit, message)
    }
}

/// A claim for a message, with room for a whole 9x9 grid.
fn show(claim: &[u8]) -> String {
    format!("\"{}\"", excerpt(claim, 100))
}

/// `Hidden Single` and `hidden_single` are `hidden-single`.
fn is_same_word(stated: &[u8], word: &str) -> bool {
    let plain = |text: &str| text.to_lowercase().replace([' ', '_'], "-");
    stated == word.as_bytes() || plain(&String::from_utf8_lossy(stated)) == plain(word)
}

/// The full scale goes on where ours ends, and a bank's highest level takes in all of that.
fn fits_extreme(stated: &Stated<'_>) -> bool {
    let is_beyond = stated.number().is_some_and(|number| number > Rating::LAST_TECHNIQUE.to_f64() + TOLERANCE);
    is_beyond || [Level::Diabolical, Level::Extreme].iter().any(|level| is_same_word(stated.word(), level.name()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{BoxShape, BySlot, Value};
    use crate::records::{ColumnValues, Handling, Keep, Record};

    /// The empty 4x4 grid has 288 solutions. It gives the wrong claims, and the one that is not settled.
    fn judge_counts(claims: &[&str], most_counted: u32) -> (Vec<String>, Option<usize>) {
        let claim = Claim::new("n", Property::SolutionCount);
        let options = Options { claims: vec![claim.clone()], count_to: Some(10), ..Options::default() };
        let (kernel, spelling) = (options.kernel, Spelling::of(BoxShape::of_side(4).unwrap()));
        let spellings = BySlot([Some(spelling), None, None]);
        let handling = Handling {
            kernel,
            takes_shortcuts: true,
            spellings,
            has_lines: true,
            keep: Keep::All,
            compares: false,
            splits: false,
        };
        let (mut batch, mut facts) = (Batch::new(handling), Facts::new("", spelling));
        for claim in claims {
            let mut packed = Vec::new();
            ColumnValues::pack(Some(Value::text(claim.as_bytes())), &mut packed);
            batch.push(&Record { column_values: ColumnValues(&packed), ..Record::default() }, 1);
            facts.push(Some(&Grid::empty(spelling)), None);
        }
        facts.work_out(kernel, options.work()).unwrap();
        let judge = ClaimJudge { claim: &claim, options: &options, batch: &batch, facts: &facts, most_counted };
        let mut wrong = Vec::new();
        let outcome =
            judge.judge(|_, problem| wrong.extend(problem.to_string().split_once(" is ").map(|it| it.1.to_owned())));
        (wrong, outcome.err().map(|(record, _)| record))
    }

    #[test]
    fn a_claim_past_the_last_count_is_wrong_or_unsettled() {
        let claims = ["3", "20", "287", "288", "5000"];
        assert_eq!(
            judge_counts(&claims, 288),
            (["10 or more", "32 or more", "288", "288"].map(String::from).to_vec(), None)
        );
        assert_eq!(
            judge_counts(&claims, 287),
            (["10 or more", "32 or more", "288 or more"].map(String::from).to_vec(), Some(3))
        );
    }
}
