//! Grids that the unit tests share.

use crate::generate::grids::fresh;
use crate::generate::random::Random;
use crate::grid::symmetry::Symmetry;
use crate::grid::{BoxShape, ClassicGrid, Plain};

pub const SOLVED: &str = "483921657967345821251876493548132976729564138136798245372689514814253769695417382";
pub const PUZZLE: &str = "400020650007300021050006003540100900009060108130008040070680004804000700690010302";

pub fn plain(text: &str) -> Plain {
    text.as_bytes().try_into().unwrap()
}

pub fn grid(text: &str) -> ClassicGrid {
    ClassicGrid::from_plain(text.as_bytes()).unwrap()
}

pub fn random_solution(seed: u64) -> ClassicGrid {
    fresh(&mut Random::new(seed, 0))
}

pub fn random_symmetry(random: &mut fastrand::Rng) -> Symmetry {
    Random::new(random.u64(..), 0).symmetry()
}

/// Every shape that a box can have.
pub fn shapes() -> impl Iterator<Item = BoxShape> {
    (0..=25).flat_map(|rows| (0..=25).filter_map(move |columns| BoxShape::new(rows, columns)))
}
