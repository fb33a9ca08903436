//! Counts distinct puzzles in flat memory, for the intervals.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

/// Up to this many puzzles, the count is exact.
const MOST_EXACT: usize = 100_000;

/// An estimate keeps at most this many hashes, which makes it good to about 2%.
const MOST_SAMPLED: usize = 8192;

/// The bits of a hash that decide whether it is kept start here. The table uses those at both ends.
const FIRST_SAMPLING_BIT: u32 = 24;

/// A set of hashes. Once it is full, it keeps only every second hash, then every fourth, and so on.
/// The hash decides which, so a puzzle that comes again is never counted twice.
pub struct Distinct {
    kept: HashSet<u64, BuildHasherDefault<AsItIs>>,
    most_kept: usize,
    /// A hash is kept if it has none of these bits.
    mask: u64,
}

impl Default for Distinct {
    fn default() -> Distinct {
        Distinct { kept: HashSet::default(), most_kept: MOST_EXACT, mask: 0 }
    }
}

impl Distinct {
    /// Returns whether the hash is new, and takes memory.
    #[inline(always)]
    pub fn add(&mut self, hash: u64) -> bool {
        let is_new = hash & self.mask == 0 && !self.kept.contains(&hash);
        if is_new {
            self.insert(hash);
        }
        is_new
    }

    #[inline(never)]
    fn insert(&mut self, hash: u64) {
        self.kept.insert(hash);
        if self.kept.len() > self.most_kept {
            self.keep_at_most(MOST_SAMPLED);
        }
    }

    #[cold]
    pub fn keep_at_most(&mut self, hashes: usize) {
        self.most_kept = self.most_kept.min(hashes);
        while self.kept.len() > self.most_kept {
            self.mask = self.mask << 1 | 1 << FIRST_SAMPLING_BIT;
            self.kept.retain(|hash| hash & self.mask == 0);
        }
        self.kept.shrink_to(self.most_kept);
    }

    pub fn is_exact(&self) -> bool {
        self.mask == 0
    }

    pub fn count(&self) -> u64 {
        (self.kept.len() as u64) << self.mask.count_ones()
    }
}

/// For keys that are hashes already.
#[derive(Default)]
struct AsItIs(u64);

impl Hasher for AsItIs {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxhash_rust::xxh3::xxh3_64_with_seed(bytes, self.0);
    }

    #[inline]
    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counted(puzzles: u64, copies: u64) -> Distinct {
        let mut distinct = Distinct::default();
        for nth in 0..puzzles * copies {
            distinct.add(xxhash_rust::xxh3::xxh3_64(&(nth % puzzles).to_le_bytes()));
        }
        distinct
    }

    #[test]
    fn the_count_is_exact_and_then_close_in_flat_memory() {
        let (exact, estimate) = (counted(100_000, 2), counted(400_000, 1));
        assert_eq!((exact.count(), exact.is_exact()), (100_000, true));
        assert!(estimate.count().abs_diff(400_000) < 16_000 && !estimate.is_exact(), "{}", estimate.count());
        assert!(estimate.kept.capacity() <= 2 * MOST_SAMPLED);
        assert_eq!(counted(400_000, 2).count(), estimate.count());
    }
}
