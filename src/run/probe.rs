//! Instruments for measuring the pipeline itself.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Measures a run. It is for benchmarks, and no part of the library's promise.
#[derive(Debug, Default)]
pub struct Probe {
    pub(super) reads_only: bool,
    serial_nanos: AtomicU64,
    covered: AtomicU64,
}

impl Probe {
    /// Has the run read text in the usual way, but decode and check nothing. The run then fails,
    /// having seen no records.
    pub fn reads_only() -> Probe {
        Probe { reads_only: true, ..Probe::default() }
    }

    /// The time spent in the stages that one thread at a time can run: cutting, committing, writing.
    pub fn serial_time(&self) -> Duration {
        Duration::from_nanos(self.serial_nanos.load(Relaxed))
    }

    /// The bytes of text, or the rows of Parquet, that the workers went through.
    pub fn covered(&self) -> u64 {
        self.covered.load(Relaxed)
    }

    pub(super) fn count(&self, size: usize) {
        self.covered.fetch_add(size as u64, Relaxed);
    }
}

/// Runs a serial stage, and times it if there is a probe.
pub fn serial<T>(probe: Option<&Probe>, stage: impl FnOnce() -> T) -> T {
    let Some(probe) = probe else { return stage() };
    let start = Instant::now();
    let result = stage();
    probe.serial_nanos.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
    result
}
