//! Lets the progress bar follow reads that happen deep inside decoders.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How far reading has come in an input, in its own bytes: compressed ones, if it is compressed.
#[derive(Clone, Default)]
pub struct Meter {
    position: Arc<AtomicU64>,
    /// The bytes of a folder's earlier files.
    before: u64,
}

impl Meter {
    pub fn get(&self) -> u64 {
        self.position.load(Relaxed)
    }

    /// The same meter, for a file that comes after `before` bytes of others.
    pub(super) fn after(&self, before: u64) -> Meter {
        Meter { before, ..self.clone() }
    }

    pub(super) fn set(&self, position: u64) {
        self.position.store(self.before + position, Relaxed);
    }
}
