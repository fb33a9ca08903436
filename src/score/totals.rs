//! Adds up the marks of a run, in input order.

use std::num::NonZeroU32;

use super::distinct::Distinct;
use super::samples::{Samples, TooFew};
use super::{Group, Mark, Marked, PuzzleCount, Score, ScoredInput};
use crate::check::{Groups, MOST_GROUPS};
use crate::error::{Error, ErrorCode};
use crate::grid::ByRole;
use crate::options::Options;
use crate::records::Batch;
use crate::setting::Setting;
use crate::text::{counted, quoted, thousands};

/// Once all groups together have kept this many hashes of puzzles, each keeps only its share.
const MOST_GROUP_HASHES: usize = 512 * MOST_GROUPS;

#[derive(Default)]
struct Part {
    score: Score,
    samples: Samples,
    distinct: Distinct,
    /// Records with neither a puzzle nor a label, each of which counts as a puzzle of its own.
    without_puzzle: u64,
}

impl Part {
    /// Adds the figures of the record at `index`, which has `before` others of the run before it.
    #[inline(always)]
    fn add_mark(&mut self, marked: &Marked, index: usize, before: u64) {
        let mark = marked.marks[index];
        self.score += mark;
        if let Some(&sample) = marked.samples.get(index) {
            self.samples.add(sample, mark.is_right(), before);
        }
    }

    /// Returns whether one more hash is kept.
    #[inline(always)]
    fn add_puzzle(&mut self, hash: Option<u64>) -> bool {
        let Some(hash) = hash else {
            self.without_puzzle += 1;
            return false;
        };
        self.distinct.add(hash)
    }

    fn into_score(self) -> Score {
        let count = (self.distinct.count() + self.without_puzzle).min(self.score.records);
        Score { distinct_puzzles: PuzzleCount { count, is_estimate: !self.distinct.is_exact() }, ..self.score }
    }

    fn estimate(&mut self, ks: &[NonZeroU32]) -> Result<(), TooFew> {
        (self.score.pass_at, self.score.puzzles) = (Some(self.samples.pass_at(ks)?), self.samples.puzzles());
        Ok(())
    }
}

pub(crate) struct ScoreTotals<'a> {
    options: &'a Options,
    all: Part,
    groups: Option<Groups<'a, Part>>,
    /// How many hashes of puzzles the groups have kept.
    group_hashes: usize,
    /// How many predictions are not right.
    pub wrong: u64,
}

impl<'a> ScoreTotals<'a> {
    pub fn new(options: &'a Options) -> ScoreTotals<'a> {
        ScoreTotals { options, all: Part::default(), groups: Groups::new(options), group_hashes: 0, wrong: 0 }
    }

    pub fn score(&self) -> &Score {
        &self.all.score
    }

    /// One group too many ends the batch and the input, and then this returns `false`.
    pub fn commit(&mut self, batch: &mut Batch, marked: &mut Marked) -> bool {
        let goes_on = if self.groups.is_none() && marked.samples.is_empty() {
            self.add_up(marked.marks.iter().copied());
            true
        } else {
            self.add_one_by_one(batch, marked)
        };
        // Each look at the set misses the cache. In a short loop of their own, the CPU waits for several at once.
        for &hash in &marked.puzzles[..marked.marks.len()] {
            self.all.add_puzzle(hash);
        }
        self.add_compared(batch);
        goes_on
    }

    /// A batch has such records only in a run with no groups and no samples, where their order does not matter.
    fn add_compared(&mut self, batch: &Batch) {
        let has = ByRole::from_fn(|role| batch.handling.spellings[role].is_some());
        self.add_up(batch.compared.iter().map(|record| Mark::of_comparison(record.comparison, has)));
        for record in &batch.compared {
            self.all.distinct.add(record.puzzle);
        }
    }

    fn add_up(&mut self, marks: impl Iterator<Item = Mark>) {
        // In local variables, the sums stay in registers.
        let (mut score, mut wrong) = (std::mem::take(&mut self.all.score), 0);
        for mark in marks {
            score += mark;
            wrong += u64::from(!mark.is_right());
        }
        self.all.score = score;
        self.wrong += wrong;
    }

    fn add_one_by_one(&mut self, batch: &mut Batch, marked: &mut Marked) -> bool {
        for index in 0..marked.marks.len() {
            let before = self.all.score.records;
            if self.groups.is_some()
                && let Err(error) = self.add_to_group(marked, index)
            {
                self.groups = None;
                marked.truncate(index);
                batch.fail_at(index, error);
                return false;
            }
            self.all.add_mark(marked, index, before);
            self.wrong += u64::from(!marked.marks[index].is_right());
        }
        true
    }

    /// Fails if the record's group would be one too many.
    fn add_to_group(&mut self, marked: &Marked, index: usize) -> Result<(), Error> {
        const SHARE: usize = MOST_GROUP_HASHES / MOST_GROUPS;
        let Some(groups) = &mut self.groups else { return Ok(()) };
        let new = || {
            let mut part = Part::default();
            if self.group_hashes >= MOST_GROUP_HASHES {
                part.distinct.keep_at_most(SHARE);
            }
            part
        };
        let part = groups.of(&marked.groups, index, new)?;
        part.add_mark(marked, index, self.all.score.records);
        if part.add_puzzle(marked.puzzles[index]) {
            self.group_hashes += 1;
            if self.group_hashes == MOST_GROUP_HASHES {
                groups.figures_mut().for_each(|part| part.distinct.keep_at_most(SHARE));
            }
        }
        Ok(())
    }

    /// The totals, the groups, and why pass@k cannot be estimated for `ks`, if it cannot.
    pub fn finish(self, ks: &[NonZeroU32], inputs: &[ScoredInput]) -> (Score, Option<Vec<Group>>, Option<Error>) {
        let ScoreTotals { options, mut all, groups, .. } = self;
        let mut groups = groups.map(Groups::into_sorted);
        let error = ks.iter().max().and_then(|&most| {
            let mut parts = groups.iter_mut().flatten().map(|(value, part)| (Some(&**value), part));
            let mut estimate = |(value, part): (_, &mut Part)| Some((value, part.estimate(ks).err()?));
            let (group, short) = estimate((None, &mut all)).or_else(|| parts.find_map(&mut estimate))?;
            Some(too_few_samples(&short, most, group, inputs, options))
        });
        let mut groups: Option<Vec<Group>> = groups
            .map(|groups| groups.into_iter().map(|(value, part)| Group { value, score: part.into_score() }).collect());
        if error.is_some() {
            all.score.pass_at = None;
            groups.iter_mut().flatten().for_each(|group| group.score.pass_at = None);
        }
        (all.into_score(), groups, error)
    }
}

fn too_few_samples(
    &TooFew { puzzles, of, first: (mut before, samples) }: &TooFew,
    k: NonZeroU32,
    group: Option<&str>,
    inputs: &[ScoredInput],
    options: &Options,
) -> Error {
    let input = inputs.iter().find(|input| before.checked_sub(input.records).map(|rest| before = rest).is_none());
    let message = format!(
        "{} needs {k} samples of each puzzle, but there are fewer for {} of {}{}: that of record {} has {samples}; \
         samples have the same id and puzzle, and {} chooses the column that they share",
        options.word(Setting::PassAt),
        thousands(puzzles),
        counted(of, "puzzle"),
        group.map(|value| format!(" in the group {}", quoted(value))).unwrap_or_default(),
        before + 1,
        options.word(Setting::Id),
    );
    Error { file: input.map(|input| input.file.clone()), ..Error::new(ErrorCode::Usage, message) }
}
