//! Lets the progress bar follow reads that happen deep inside decoders.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How far reading has come in an input, in its own bytes: compressed ones, if it is compressed.
#[derive(Clone, Default)]
pub struct Meter(Arc<AtomicU64>);

impl Meter {
    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    pub(super) fn set(&self, position: u64) {
        self.0.store(position, Relaxed);
    }
}
