//! Finds where two files that are paired by position fall out of step, as they do after a lost or an extra line.

use crate::finding::{Code, CodeSet};
use crate::records::{Batch, Place};

/// One solution that breaks its clues is only wrong.
const FEWEST_MISMATCHES: u64 = 2;

/// The last records that follow each other and do not fit their puzzles.
#[derive(Default)]
pub struct OutOfStep {
    first: Option<Place>,
    last_record: u64,
    mismatches: u64,
}

impl OutOfStep {
    /// `codes` has those of each record that `batch` keeps, and `invalid` the indexes of those that have any.
    pub fn note(&mut self, batch: &Batch, codes: &[CodeSet], invalid: &[usize]) {
        for &index in invalid {
            let (place, is_mismatch) = (batch.place(index), codes[index].contains(Code::ClueMismatch));
            if self.first.is_none() || place.record != self.last_record + 1 {
                *self = OutOfStep { first: is_mismatch.then_some(place), ..OutOfStep::default() };
            }
            self.last_record = place.record;
            self.mismatches += u64::from(is_mismatch);
        }
    }

    /// The record from which none of all `records` fits its puzzle.
    pub fn place(&self, records: u64) -> Option<Place> {
        let first = self.first?;
        if self.last_record != records {
            return None;
        }
        let is_most = 2 * self.mismatches > records - first.record;
        (is_most && self.mismatches >= FEWEST_MISMATCHES).then_some(first)
    }
}
