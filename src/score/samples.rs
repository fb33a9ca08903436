//! Gathers the samples of each puzzle, for pass@k.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroU32;

struct Puzzle {
    samples: u32,
    right: u32,
    /// How many records of the run stand before its first sample.
    first: u64,
}

#[derive(Default)]
pub struct Samples(HashMap<[u64; 2], Puzzle>);

/// The puzzles that have fewer samples than some k.
pub struct TooFew {
    pub puzzles: u64,
    pub of: u64,
    /// Of the first one: how many records stand before it, and its samples.
    pub first: (u64, u32),
}

impl Samples {
    /// Adds the record that has `before` others before it. With no `key`, it is its puzzle's only sample.
    pub fn add(&mut self, key: Option<u128>, is_right: bool, before: u64) {
        // Two words need no padding in the table, as one `u128` would.
        let key = key.map_or([0, before], bytemuck::cast);
        let puzzle = self.0.entry(key).or_insert(Puzzle { samples: 0, right: 0, first: before });
        if puzzle.samples < u32::MAX {
            puzzle.samples += 1;
            puzzle.right += u32::from(is_right);
        }
    }

    pub fn puzzles(&self) -> u64 {
        self.0.len() as u64
    }

    pub fn pass_at(&self, ks: &[NonZeroU32]) -> Result<BTreeMap<u32, f64>, TooFew> {
        let most = ks.iter().max().map_or(0, |k| k.get());
        let short = || self.0.values().filter(|puzzle| puzzle.samples < most);
        if let Some(first) = short().map(|puzzle| (puzzle.first, puzzle.samples)).min() {
            return Err(TooFew { puzzles: short().count() as u64, of: self.puzzles(), first });
        }
        // A sum of floats depends on its order, and a hash table has none.
        let mut kinds: BTreeMap<(u32, u32), u64> = BTreeMap::new();
        self.0.values().for_each(|puzzle| *kinds.entry((puzzle.samples, puzzle.right)).or_default() += 1);
        let sum = |k| kinds.iter().map(|(&(n, c), &puzzles)| puzzles as f64 * estimate(n, c, k)).sum::<f64>();
        Ok(ks.iter().map(|k| (k.get(), sum(k.get()) / self.puzzles() as f64)).collect())
    }
}

/// 1 - C(n-c, k) / C(n, k), as a product that cannot overflow.
fn estimate(n: u32, c: u32, k: u32) -> f64 {
    if n - c < k { 1.0 } else { 1.0 - (0..k).map(|at| f64::from(n - c - at) / f64::from(n - at)).product::<f64>() }
}
