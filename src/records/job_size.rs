//! How large the next job should be.
//!
//! Clean input goes fastest in large jobs. They shrink when their records have to be kept, which
//! keeps all threads busy and the progress bar moving when most are bad or each is a hard puzzle.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The number of kept records to aim for in a job: about half of what fills a batch.
const LOAD: usize = 2048;

/// Sizes are in the source's own unit, such as bytes or rows.
pub(crate) struct JobSize {
    size: AtomicUsize,
    least: usize,
    most: AtomicUsize,
    total: Option<u64>,
}

impl JobSize {
    /// Starts with the smallest size, unless a test has `fixed` one. `total` is the input's size, if it is known.
    pub fn new(bounds: RangeInclusive<usize>, total: Option<u64>, fixed: Option<NonZeroUsize>) -> JobSize {
        let (least, most) = fixed.map_or(bounds.into_inner(), |size| (size.get(), size.get()));
        JobSize { size: AtomicUsize::new(least), least, most: AtomicUsize::new(most), total }
    }

    pub fn size(&self) -> usize {
        self.size.load(Relaxed)
    }

    /// Whether a second thread would wake in time to help.
    pub fn is_worth_sharing(&self, is_costly: bool) -> bool {
        self.total.is_none_or(|total| total > self.least as u64 * if is_costly { 1 } else { 32 })
    }

    /// A small file of hard puzzles needs many jobs, or one thread ends up with the last large one.
    pub fn spread(&self) {
        let share = self.total.and_then(|total| usize::try_from(total / 16).ok());
        self.most.fetch_min(share.unwrap_or(usize::MAX).max(self.least), Relaxed);
    }

    /// Learns from a job of `size` that kept `load` records' worth.
    pub fn observe(&self, size: usize, load: usize) {
        let current = self.size();
        let fitting = size.saturating_mul(LOAD).checked_div(load).unwrap_or(usize::MAX);
        let next = fitting.min(current.saturating_mul(2)).clamp(self.least, self.most.load(Relaxed));
        // Most jobs change nothing, and then the threads need not pass the cache line around.
        if next != current {
            self.size.store(next, Relaxed);
        }
    }
}
