//! A small generator of our own, so that a seed gives the same file in every version and on every machine.

/// SplitMix64.
pub struct Random(u64);

impl Random {
    /// Different streams of one seed are independent.
    pub fn new(seed: u64, stream: u64) -> Random {
        Random(Random(Random(seed).next() ^ stream).next())
    }

    #[inline]
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next()) * bound as u128) >> 64) as usize
    }

    /// Fisher-Yates.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        // One draw has bits enough for several choices.
        let mut bits = 0;
        for (step, last) in (1..items.len()).rev().enumerate() {
            if step % 6 == 0 {
                bits = self.next();
            }
            let product = u128::from(bits) * (last as u128 + 1);
            bits = product as u64;
            items.swap(last, (product >> 64) as usize);
        }
    }
}
