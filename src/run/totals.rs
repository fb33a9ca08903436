//! The commit of a check: the one place that sees verdicts in input order. It decides the checks
//! that span records, and keeps the totals.

use crate::check::{Copies, Entry, Examined, FilledVerdict, Groups, Register};
use crate::finding::{Code, GroupStats, Problem, ProblemKind, Stats, Summary};
use crate::grid::{Cells, Role};
use crate::options::{Column, Options};
use crate::records::{Batch, Place};

pub struct CheckTotals<'a> {
    options: &'a Options,
    pub summary: Summary,
    /// Records for each of `Code::ALL`.
    codes: [u64; Code::ALL.len()],
    limit: u64,
    pub seen: Option<Copies>,
    pub references: Option<Register>,
    groups: Option<Groups<'a, GroupStats>>,
    /// The batch that had one group too many has failed, and no later input should be read.
    pub has_too_many_groups: bool,
}

/// The invalid records of one batch.
pub struct Committed {
    /// Their indexes among the kept ones.
    pub invalid: Vec<usize>,
    pub audited: Vec<(usize, Problem)>,
    pub filled: Vec<Option<FilledVerdict>>,
    /// How many of them are within the limit.
    pub listed: usize,
}

impl<'a> CheckTotals<'a> {
    pub fn new(options: &'a Options, limit: Option<u64>, references: Option<Register>) -> CheckTotals<'a> {
        let summary = Summary::new(options.has_stats().then(|| Stats::new(options.rate)));
        let (limit, seen) = (limit.unwrap_or(u64::MAX), options.duplicates.then(Copies::default));
        let (codes, groups) = ([0; Code::ALL.len()], Groups::new(options));
        CheckTotals { options, summary, codes, limit, seen, references, groups, has_too_many_groups: false }
    }

    /// Under `fail_fast`, it ends the batch with its first invalid record.
    pub fn commit(&mut self, batch: &mut Batch, examined: &mut Examined, compared: Option<Role>) -> Committed {
        if let Some(role) = compared {
            self.compare(batch, examined, role);
        }
        if self.options.fail_fast
            && let Some(first) = examined.codes.iter().position(|codes| !codes.is_empty())
        {
            examined.truncate(first + 1);
            batch.end_with(first);
        }
        self.add_to_groups(batch, examined);
        let mut invalid = Vec::new();
        for (index, codes) in examined.codes.iter().enumerate().filter(|(_, codes)| !codes.is_empty()) {
            codes.iter().for_each(|code| self.codes[code as usize] += 1);
            invalid.push(index);
        }
        if let Some(stats) = &mut self.summary.stats {
            examined.clues.iter().for_each(|&(index, clues)| stats.add(clues, examined.facts.difficulty(index)));
        }
        let listed = (invalid.len() as u64).min(self.limit - self.summary.listed);
        self.summary.records += batch.counts.records;
        self.summary.invalid += invalid.len() as u64;
        self.summary.listed += listed;
        let (audited, filled) = (std::mem::take(&mut examined.audited), std::mem::take(&mut examined.filled));
        Committed { invalid, audited, filled, listed: listed as usize }
    }

    fn add_to_groups(&mut self, batch: &mut Batch, examined: &mut Examined) {
        let Some(groups) = &mut self.groups else { return };
        let new = || GroupStats { stats: Stats::new(self.options.rate), ..GroupStats::default() };
        let mut clues = examined.clues.iter().peekable();
        for (index, codes) in examined.codes.iter().enumerate() {
            let group = match groups.of(&examined.groups, index, new) {
                Ok(group) => group,
                Err(error) => {
                    (self.groups, self.has_too_many_groups) = (None, true);
                    return examined.fail_at(batch, index, error);
                }
            };
            group.records += 1;
            group.invalid += u64::from(!codes.is_empty());
            if let Some(&(_, clues)) = clues.next_if(|(record, _)| *record == index) {
                group.stats.add(clues, examined.facts.difficulty(index));
            }
        }
    }

    fn compare(&mut self, batch: &Batch, examined: &mut Examined, role: Role) {
        let (keys, matching) = (std::mem::take(&mut examined.keys), self.options.matching);
        let entry = |&(index, key)| {
            let Place { line, record } = batch.place(index);
            Entry { key, line, record }
        };
        let (entries, spelling) =
            (keys.iter().map(entry).collect::<Vec<_>>(), batch.handling.spellings[role].unwrap_or_default());
        let passes: Vec<bool> = keys.iter().map(|&(index, _)| examined.codes[index].is_empty()).collect();
        let mut report =
            |nth: usize, kind| examined.add_problem(keys[nth].0, Problem::new(role, spelling, kind, Cells::new()));
        if let Some(seen) = &mut self.seen {
            seen.enter_all(&entries, &passes, |nth, first| {
                report(nth, ProblemKind::Duplicate(Box::new(first), matching))
            });
        }
        if let Some(references) = &self.references {
            references.find_all(&entries, |nth, first| report(nth, ProblemKind::Overlap(Box::new(first), matching)));
        }
    }

    pub fn into_summary(self) -> Summary {
        let mut summary = self.summary;
        summary.valid = summary.records - summary.invalid;
        summary.codes = Code::ALL.into_iter().zip(self.codes).filter(|&(_, records)| records > 0).collect();
        if let Some((stats, groups)) = summary.stats.as_mut().zip(self.groups) {
            stats.by = self.options.by.as_ref().map(Column::to_string);
            let named = |(value, group)| GroupStats { value, ..group };
            stats.groups = Some(groups.into_sorted().into_iter().map(named).collect());
        }
        summary
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::Examiner;
    use crate::grid::BySlot;
    use crate::grid::Spelling;
    use crate::records::{Counts, Handling, Keep, Record};

    #[test]
    fn counts_stay_right_past_32_bits() {
        let (options, many) = (Options::default(), 5_472_730_538);
        let spellings = BySlot([None, Some(Spelling::default()), None]);
        let handling = Handling {
            kernel: options.kernel,
            takes_shortcuts: true,
            spellings,
            has_lines: true,
            keep: Keep::Failures,
            compares: false,
            splits: false,
        };
        let (mut totals, mut batch) = (CheckTotals::new(&options, None, None), Batch::new(handling));
        batch.count(many, many, 0..0);
        batch.skip_lines(1);
        batch.push(&Record::default(), 1);
        batch.put_after(Counts { records: many, lines: many, skipped: 0 });
        let mut examined = Examiner { options: &options, file: "", compared: None }.examine(&mut batch);
        let committed = totals.commit(&mut batch, &mut examined, None);

        assert_eq!(batch.place(committed.invalid[0]), Place { line: Some(2 * many + 2), record: 2 * many + 1 });
        let summary = totals.into_summary();
        assert_eq!((summary.records, summary.valid), (many + 1, many));
    }
}
