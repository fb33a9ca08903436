//! The commit: the one place that sees batches in input order. It makes positions absolute, decides
//! the checks that span records, and keeps the totals.

use crate::check::{Examined, Examiner, Findings, Register};
use crate::error::{Error, ErrorCode};
use crate::finding::{Check, Code, Comparison, Fault, Hint, HintCode, InputSummary, Problem, Reference, Summary};
use crate::grid::{CellSet, Matching, Role};
use crate::options::Options;
use crate::read::{Batch, Counts, Layout, Purpose};
use crate::text::counted;

pub struct Ledger {
    pub summary: Summary,
    /// Records for each of `Code::ALL`.
    codes: [u64; Code::ALL.len()],
    limit: u64,
    fail_fast: bool,
    unique: bool,
    seen: Option<Register>,
    references: Option<Register>,
}

/// The dataset being read.
pub struct Account {
    purpose: Purpose,
    /// What has been committed.
    pub counts: Counts,
    invalid: u64,
    /// Reference records with nothing to compare: how many, and the first one's line and number.
    incomparable: Option<(u64, Option<u64>, u64)>,
    pub failure: Option<Error>,
}

/// A batch's findings, with absolute positions.
pub struct Entry {
    pub findings: Findings,
    /// How many of the findings are within the limit.
    pub listed: usize,
}

impl Ledger {
    pub fn new(options: &Options, limit: Option<u64>, has_references: bool) -> Ledger {
        Ledger {
            summary: Summary::new(),
            codes: [0; Code::ALL.len()],
            limit: limit.unwrap_or(u64::MAX),
            fail_fast: options.fail_fast,
            unique: options.unique,
            seen: options.duplicates.then(Register::default),
            references: has_references.then(Register::default),
        }
    }

    pub fn compares(&self) -> bool {
        self.seen.is_some() || self.references.is_some()
    }

    /// Whether the run should read no more.
    pub fn has_stopped(&self) -> bool {
        self.fail_fast && self.summary.invalid > 0
    }

    /// `opening` is the number of lines before the first record.
    pub fn open(&mut self, file: &str, layout: &Layout, purpose: Purpose, opening: u64) -> Account {
        let register = if purpose == Purpose::Check { &mut self.seen } else { &mut self.references };
        if let Some(register) = register {
            register.begin_input(file);
        }
        for (code, message) in layout.hints.iter().filter(|_| purpose == Purpose::Check) {
            self.hint(*code, file, None, message);
        }
        let counts = Counts { records: 0, lines: opening, skipped: opening };
        Account { purpose, counts, invalid: 0, incomparable: None, failure: None }
    }

    pub fn commit(
        &mut self,
        account: &mut Account,
        examiner: &Examiner<'_>,
        batch: &mut Batch,
        mut examined: Examined,
    ) -> Entry {
        let base = account.counts;
        let line_after = |before: Counts| examiner.format.has_lines().then_some(base.lines + before.lines + 1);
        if let Some((role, matching)) = examiner.compare {
            self.summary.comparison.get_or_insert(Comparison { matching, match_on: role, against: Vec::new() });
            let places =
                batch.held.iter().map(|held| (line_after(held.before), base.records + held.before.records + 1));
            let repeats = self.compare(account, (role, matching), &examined, places);
            examiner.add_problems(batch, &mut examined.findings, repeats.into_iter());
        }
        let mut counts = batch.counts;
        if let Some(&first) = examined.findings.owners.first().filter(|_| self.fail_fast) {
            examined.findings.truncate(1);
            examined.hints.retain(|&(owner, _)| owner <= first);
            counts = Counts { records: batch.held[first].before.records + 1, ..batch.held[first].before };
        } else if let Some(failure) = batch.failure.take() {
            account.failure = Some(match line_after(counts) {
                Some(line) => failure.at_line(line),
                None => Error {
                    message: format!("{} (from record {})", failure.message, base.records + counts.records + 1),
                    ..failure
                },
            });
        }
        for (owner, code) in examined.hints {
            self.hint(code, examiner.file, line_after(batch.held[owner].before), code.advice());
        }
        let mut findings = examined.findings;
        for finding in &mut findings.list {
            finding.line = finding.line.map(|line| base.lines + line);
            finding.record += base.records;
            finding.codes().iter().for_each(|code| self.codes[code as usize] += 1);
        }
        let invalid = findings.list.len() as u64;
        let listed = invalid.min(self.limit - self.summary.listed);
        account.counts += counts;
        account.invalid += invalid;
        if account.purpose == Purpose::Check {
            self.summary.records += counts.records;
            self.summary.invalid += invalid;
            self.summary.listed += listed;
        }
        Entry { findings, listed: listed as usize }
    }

    /// `places` has each held record's line and number.
    fn compare(
        &mut self,
        account: &mut Account,
        (role, matching): (Role, Matching),
        examined: &Examined,
        places: impl Iterator<Item = (Option<u64>, u64)>,
    ) -> Vec<(usize, Problem)> {
        let (mut owners, mut entries) = (Vec::new(), Vec::new());
        for (owner, (&key, (line, record))) in examined.keys.iter().zip(places).enumerate() {
            if let Some(key) = key {
                owners.push(owner);
                entries.push(crate::check::Entry { key, line, record });
            } else if account.purpose != Purpose::Check {
                account.incomparable.get_or_insert((0, line, record)).0 += 1;
            }
        }
        let mut repeats = Vec::new();
        let mut add = |at: usize, fault| repeats.push((owners[at], Problem::new(role, fault, CellSet::NONE)));
        if let Some(seen) = self.seen.as_mut().filter(|_| account.purpose == Purpose::Check) {
            seen.enter_all(&entries, |at, first| add(at, Fault::Duplicate(Box::new(first), matching)));
        }
        match (&mut self.references, account.purpose) {
            (Some(all), Purpose::Check) => {
                all.find_all(&entries, |at, first| add(at, Fault::Overlap(Box::new(first), matching)))
            }
            (Some(all), Purpose::Reference(_)) => all.enter_all(&entries, |_, _| ()),
            (None, _) => {}
        }
        repeats.sort_by_key(|&(owner, _)| owner);
        repeats
    }

    /// Enters the dataset in the summary, and returns what kept it from being read in full.
    pub fn close(&mut self, account: Account, file: &str, layout: Layout) -> Option<Error> {
        if let Purpose::Reference(role) = account.purpose {
            if let Some(comparison) = &mut self.summary.comparison {
                comparison.against.push(Reference { file: file.to_owned(), records: account.counts.records });
            }
            return account.failure.or_else(|| {
                let (count, line, record) = account.incomparable?;
                let place = line.map_or(format!("record {record}"), |line| format!("line {line}"));
                let message = format!(
                    "{} with no readable {role} to compare, the first at {place}; an overlap with those cannot be ruled out",
                    counted(count, "record"),
                );
                Some(Error { line, ..Error::new(ErrorCode::Incomparable, message) })
            });
        }
        let Layout { format, columns, unchecked, .. } = layout;
        let checks = [
            (Check::Solution, columns.solution.is_some()),
            (Check::Clues, columns.puzzle.is_some()),
            (Check::Unique, self.unique),
            (Check::Duplicates, self.seen.is_some()),
            (Check::Overlap, self.references.is_some()),
        ];
        self.summary.inputs.push(InputSummary {
            file: file.to_owned(),
            format,
            checks: checks.into_iter().filter_map(|(check, made)| made.then_some(check)).collect(),
            puzzle_column: columns.puzzle.map(|label| label.name),
            solution_column: columns.solution.map(|label| label.name),
            unchecked_columns: unchecked,
            records: account.counts.records,
            invalid: account.invalid,
            skipped_lines: account.counts.skipped,
        });
        account.failure
    }

    fn hint(&mut self, code: HintCode, file: &str, line: Option<u64>, message: &str) {
        if self.summary.hints.iter().all(|given| given.code != code) {
            self.summary.hints.push(Hint { code, file: file.to_owned(), line, message: message.to_owned() });
        }
    }

    pub fn into_summary(self) -> Summary {
        let complete = self.summary.errors.is_empty() && !self.has_stopped();
        let codes = Code::ALL.into_iter().zip(self.codes).filter(|&(_, records)| records > 0).collect();
        let mut summary = self.summary;
        (summary.valid, summary.complete, summary.codes) = (summary.records - summary.invalid, complete, codes);
        summary
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::Stream;
    use crate::read::{Request, Retain, Screen, detect};
    use crate::testing::SOLVED;

    #[test]
    fn counts_stay_right_past_32_bits() {
        let (options, text) = (Options::default(), format!("{SOLVED}\n\n{}\n", &SOLVED[1..]));
        let mut plan =
            detect(&mut Stream::new(text.as_bytes()), Request { options: &options, purpose: Purpose::Check }).unwrap();
        let screen = Screen {
            kernel: options.kernel,
            expects: crate::grid::ByRole { puzzle: false, solution: true },
            retain: Retain::Unproved,
        };
        let examiner =
            Examiner { file: "f", input: 0, format: plan.layout.format, explain: true, unique: false, compare: None };
        let mut ledger = Ledger::new(&options, None, false);
        let mut account = ledger.open("f", &plan.layout, Purpose::Check, 0);

        let many = 5_472_730_538;
        let mut clean = Batch::new(screen);
        clean.counts = Counts { records: many, lines: many, skipped: 0 };
        ledger.commit(&mut account, &examiner, &mut clean, Examined::default());
        let mut batch = Batch::new(screen);
        plan.format.decode(text.as_bytes(), true, &mut batch);
        let examined = examiner.examine(&batch);
        let entry = ledger.commit(&mut account, &examiner, &mut batch, examined);

        let finding = serde_json::to_value(&entry.findings.list[0]).unwrap();
        assert_eq!((finding["line"].as_u64(), finding["record"].as_u64()), (Some(many + 3), Some(many + 2)));
        ledger.close(account, "f", plan.layout);
        let summary = ledger.into_summary();
        assert_eq!((summary.records, summary.valid, summary.inputs[0].records), (many + 2, many + 1, many + 2));
    }
}
