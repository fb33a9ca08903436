//! Numbers the records that pass, and chooses a sample of them in one pass.
//!
//! **This is a stored format.** Each record draws a lot, which is a function of the seed and the record's
//! number, and those with the lowest lots are kept. So a larger sample of one seed holds a smaller one.

use std::collections::{BinaryHeap, HashMap};

use super::Plan;
use crate::check::Memberships;
use crate::error::{Error, ErrorCode};
use crate::generate::random::Random;
use crate::options::Options;
use crate::setting::Setting;
use crate::text::{counted, quoted, thousands};

/// Keeps the sample independent of the sides and the copies of the same seed.
const STREAM: u64 = 2;

pub(crate) struct Selector {
    passed: u64,
    seed: u64,
    /// How many records of each group are kept, unless all are.
    size: Option<u64>,
    /// For each group, the lot and the number of each record that is in the sample so far.
    groups: HashMap<Vec<u8>, BinaryHeap<(u64, u64)>>,
}

/// What to export of one batch.
#[derive(Default)]
pub(crate) struct Selection {
    /// Each record's index among the kept ones, and its number. That counts the records that pass, from 0.
    pub(super) records: Vec<(usize, u64)>,
    /// The numbers of the records that these push out of the sample.
    pub(super) dropped: Vec<u64>,
}

impl Selector {
    pub fn new(plan: &Plan) -> Selector {
        let (seed, size) = (Random::new(plan.export.seed, STREAM).next(), plan.export.sample.map(u64::from));
        Selector { passed: 0, seed, size, groups: HashMap::new() }
    }

    /// `passing` has the indexes of the next records that pass.
    pub fn select(&mut self, passing: impl Iterator<Item = usize>, groups: &Memberships) -> Selection {
        let mut selection = Selection { records: passing.zip(self.passed..).collect(), dropped: Vec::new() };
        self.passed += selection.records.len() as u64;
        let Some(size) = self.size else { return selection };
        selection.records.retain(|&(index, number)| {
            let group = groups.value(index).unwrap_or_default();
            let entry = (Random::new(self.seed, number).next(), number);
            let Some(kept) = self.groups.get_mut(group) else {
                self.groups.insert(group.to_vec(), BinaryHeap::from([entry]));
                return true;
            };
            if kept.len() as u64 == size {
                if kept.peek().is_some_and(|&highest| highest < entry) {
                    return false;
                }
                selection.dropped.extend(kept.pop().map(|(_, number)| number));
            }
            kept.push(entry);
            true
        });
        selection
    }

    /// Refuses a sample that has fewer records than it claims.
    pub fn verify(&self, options: &Options) -> Result<(), Error> {
        let Some(size) = self.size else { return Ok(()) };
        let lengths = self.groups.iter().map(|(group, kept)| (kept.len() as u64, &group[..]));
        let (length, group) = lengths.min().unwrap_or_default();
        if length == size {
            return Ok(());
        }
        let (sample, size, valid) = (options.word(Setting::Sample), thousands(size), counted(length, "valid record"));
        let message = if options.by.is_some() && length > 0 {
            format!("{sample} asks for {size} of each group, and {} has only {valid}", quoted(group))
        } else {
            format!("{sample} asks for {size}, and the inputs have only {valid}")
        };
        Err(Error::new(ErrorCode::Usage, message))
    }
}
