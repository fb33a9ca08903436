//! How large the next job should be.
//!
//! Clean text goes fastest in pieces that fill the L2 cache no more than halfway. Jobs shrink when
//! their records have to be held, which keeps memory flat when most are bad, and keeps all threads
//! busy and the progress bar moving when each one is a hard puzzle.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The number of held records to aim for in a job.
const LOAD: usize = 384;

pub struct Pace {
    size: AtomicUsize,
    bounds: RangeInclusive<usize>,
}

impl Pace {
    /// Starts with the smallest size, unless a test has `fixed` one.
    pub fn new(bounds: RangeInclusive<usize>, fixed: Option<NonZeroUsize>) -> Pace {
        let bounds = fixed.map_or(bounds, |size| size.get()..=size.get());
        Pace { size: AtomicUsize::new(*bounds.start()), bounds }
    }

    pub fn size(&self) -> usize {
        self.size.load(Relaxed)
    }

    /// Learns from a job of `size` that held `load` records' worth.
    pub fn observe(&self, size: usize, load: usize) {
        let current = self.size();
        let fitting = size.saturating_mul(LOAD).checked_div(load).unwrap_or(usize::MAX);
        let next = fitting.min(current.saturating_mul(2)).clamp(*self.bounds.start(), *self.bounds.end());
        // Most jobs change nothing, and then the threads need not pass the cache line around.
        if next != current {
            self.size.store(next, Relaxed);
        }
    }
}
