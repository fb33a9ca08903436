//! Goes through the set bits of a word.

/// A word that stands for a set of small numbers.
pub(crate) trait SetBits {
    /// The places of the bits that are set, lowest first.
    fn set_bits(self) -> impl Iterator<Item = usize> + Clone;
}

// Each width has its own loop, so that the compiler knows how large a place can be and drops bounds checks.
macro_rules! set_bits_of {
    ($($word:ty),*) => {$(
        impl SetBits for $word {
            #[inline(always)]
            fn set_bits(mut self) -> impl Iterator<Item = usize> + Clone {
                std::iter::from_fn(move || {
                    if self == 0 {
                        return None;
                    }
                    let lowest = self.trailing_zeros() as usize;
                    self &= self - 1;
                    Some(lowest)
                })
            }
        }
    )*};
}

set_bits_of!(u16, u32, u64, u128);
