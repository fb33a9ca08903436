//! Decides which of several equal records are the duplicates.

use super::{Entry, Register};
use crate::finding::Origin;

/// The first copy that passes is no duplicate, or removing duplicates and invalid records would drop
/// every copy of a puzzle whose first has a wrong solution.
#[derive(Default)]
pub(crate) struct Copies {
    sound: Register,
    /// The grids of records that failed before any sound copy came.
    failed: Register,
}

impl Copies {
    /// Later entries belong to this input.
    pub fn begin_input(&mut self, file: &str) {
        self.sound.begin_input(file);
        self.failed.begin_input(file);
    }

    /// Calls `repeat` with the index of each duplicate, and the place of the record that it repeats.
    /// `passes` says of each entry whether its record has no other problem.
    pub fn enter_all(&mut self, entries: &[Entry], passes: &[bool], mut repeat: impl FnMut(usize, Origin)) {
        let mut start = 0;
        for alike in passes.chunk_by(|a, b| a == b) {
            let entries = &entries[start..start + alike.len()];
            if alike[0] {
                self.sound.enter_all(entries, |nth, first| repeat(start + nth, first));
            } else {
                self.enter_failed(entries, |nth, first| repeat(start + nth, first));
            }
            start += alike.len();
        }
    }

    fn enter_failed(&mut self, entries: &[Entry], mut repeat: impl FnMut(usize, Origin)) {
        let mut has_sound_copy = vec![false; entries.len()];
        self.sound.find_all(entries, |nth, first| {
            has_sound_copy[nth] = true;
            repeat(nth, first);
        });
        let indexes: Vec<usize> = (0..entries.len()).filter(|&nth| !has_sound_copy[nth]).collect();
        let others: Vec<Entry> = indexes.iter().map(|&nth| entries[nth]).collect();
        self.failed.enter_all(&others, |nth, first| repeat(indexes[nth], first));
    }
}
