//! The random symmetries that make a record's equivalent copies.
//!
//! **This is a stored format.** A copy's symmetries are a function of the seed, the record's number and the
//! copy's number, and must stay the same function in every release.

use super::grids::Shuffle;
use super::random::Random;
use crate::grid::BoxShape;

/// The most copies of one record.
pub(crate) const MOST_COPIES: u32 = 1_000_000;

/// Keeps the copies independent of an export's sample and sides, which have the same seed.
const STREAM: u64 = 3;

/// The symmetries of one record.
#[derive(Clone, Copy)]
pub(crate) struct Symmetries(u64);

impl Symmetries {
    /// `record` counts the records that pass, from 0.
    pub fn new(seed: u64, record: u64) -> Symmetries {
        Symmetries(Random::new(Random::new(seed, STREAM).next(), record).next())
    }

    /// The symmetries to try for one copy, in turn. The first copy is number 0. Asking for more copies changes none
    /// of the earlier ones.
    pub fn draws(self, copy: u32, shape: BoxShape) -> impl Iterator<Item = Shuffle> {
        let mut random = self.random(copy);
        std::iter::repeat_with(move || Shuffle::new(shape, &mut random))
    }

    pub fn first_draw(self, copy: u32, shape: BoxShape) -> Shuffle {
        Shuffle::new(shape, &mut self.random(copy))
    }

    fn random(self, copy: u32) -> Random {
        Random::new(self.0, copy.into())
    }
}
