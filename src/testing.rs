//! Grids that the unit tests share.

use crate::generate::grids::{Shuffle, fresh};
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
    let mut grid = ClassicGrid::EMPTY;
    fresh(BoxShape::CLASSIC, &mut grid.0, &mut Random::new(seed, 0));
    grid
}

pub fn random_symmetry(random: &mut fastrand::Rng) -> Symmetry {
    let Shuffle { transpose, rows, columns, digits } =
        Shuffle::new(BoxShape::CLASSIC, &mut Random::new(random.u64(..), 0));
    Symmetry {
        transpose,
        rows: *rows.first_chunk().unwrap(),
        columns: *columns.first_chunk().unwrap(),
        digits: *digits.first_chunk().unwrap(),
    }
}

/// Every shape that a box can have.
pub fn shapes() -> impl Iterator<Item = BoxShape> {
    (0..=25).flat_map(|rows| (0..=25).filter_map(move |columns| BoxShape::new(rows, columns)))
}

/// `text` in groups of `size`, with `separator` between them.
pub fn grouped(text: &str, size: usize, separator: &str) -> String {
    let groups: Vec<&str> = (0..text.len()).step_by(size).map(|at| &text[at..text.len().min(at + size)]).collect();
    groups.join(separator)
}

pub fn nested(text: &str) -> String {
    let rows: Vec<String> = (0..9).map(|row| grouped(&text[9 * row..][..9], 1, ", ")).collect();
    format!("[[{}]]", rows.join("], ["))
}
