//! Finds where two files that are paired by position fall out of step, as they do after a lost or an extra line.

use super::HintKind;
use crate::grid::Role;
use crate::records::{Batch, Layout, Place};

/// One solution that breaks its clues is only wrong.
const FEWEST_MISMATCHES: u64 = 2;

/// A record whose answer is not known to belong to its puzzle.
#[derive(Clone, Copy)]
pub(crate) struct Unfit {
    /// Its index among the kept records.
    pub record: usize,
    /// The answer contradicts the puzzle. One that cannot be read shows nothing either way.
    pub changes_clues: bool,
}

/// The last records that follow each other and do not fit their puzzles.
pub(crate) struct OutOfStep {
    /// The input with the puzzles.
    puzzles: String,
    first: Option<Place>,
    last_record: u64,
    mismatches: u64,
}

impl OutOfStep {
    /// `None` unless the input takes its puzzles from another, by position.
    pub fn watching(layout: &Layout) -> Option<OutOfStep> {
        if !layout.is_paired_by_position() {
            return None;
        }
        let puzzles = layout.partners[Role::Puzzle].clone()?;
        Some(OutOfStep { puzzles, first: None, last_record: 0, mismatches: 0 })
    }

    /// `unfit` has records of `batch`, in order.
    pub fn note(&mut self, batch: &Batch, unfit: impl Iterator<Item = Unfit>) {
        for Unfit { record, changes_clues } in unfit {
            let place = batch.place(record);
            if self.first.is_none() || place.record != self.last_record + 1 {
                self.first = changes_clues.then_some(place);
                self.mismatches = 0;
            }
            self.last_record = place.record;
            self.mismatches += u64::from(changes_clues);
        }
    }

    /// The hint and its line, if from some record on none of all `records` fits its puzzle.
    pub fn into_hint(self, records: u64) -> Option<(HintKind, Option<u64>)> {
        let first = self.first?;
        if self.last_record != records {
            return None;
        }
        let is_most = 2 * self.mismatches > records - first.record;
        if !is_most || self.mismatches < FEWEST_MISMATCHES {
            return None;
        }
        Some((HintKind::OutOfStep { puzzles: self.puzzles, record: first.record }, first.line))
    }
}
