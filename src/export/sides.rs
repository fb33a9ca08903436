//! Which side of a split a record goes to.
//!
//! **This is a stored format.** The side is a function of the seed, the shares and one grid, and must
//! stay the same function in every release, so that a record never changes sides.

use std::str::FromStr;

use crate::canon::minlex;
use crate::error::{Error, ErrorCode};
use crate::generate::random::Random;
use crate::grid::BoxShape;
use crate::text::quoted;

/// Shares are counted in so many parts.
const WHOLE: u64 = 1_000_000_000;

/// By how many parts they may miss the whole, so that three thirds in six digits add up.
const TOLERANCE: u64 = 2_000;

/// Each side has a file and a buffer of its own.
const MOST_SIDES: usize = 100;

/// Keeps the sides independent of the sample and the copies of the same seed.
const STREAM: u64 = 1;

/// The sides of a split, each with its share of the records. It parses from `train=0.9,test=0.1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shares(Vec<Side>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Side {
    name: String,
    parts: u64,
}

impl Shares {
    /// The sides' names. They are sorted, so that the order in which they were given changes nothing.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|side| side.name.as_str())
    }

    /// How many of so many `records` the side would get, on average.
    pub(crate) fn expected(&self, side: usize, records: u64) -> u64 {
        (u128::from(records) * u128::from(self.0[side].parts) / u128::from(WHOLE)) as u64
    }

    /// The side of a record with this grid.
    pub(crate) fn side_of(&self, seed: u64, shape: BoxShape, cells: &[u8]) -> usize {
        let hash = if ignores_symmetry(shape) { hash(seed, &minlex(shape, cells)) } else { hash(seed, cells) };
        let total: u64 = self.0.iter().map(|side| side.parts).sum();
        let mut place = ((u128::from(hash) * u128::from(total)) >> 64) as u64;
        for (index, side) in self.0.iter().enumerate() {
            if place < side.parts {
                return index;
            }
            place -= side.parts;
        }
        self.0.len() - 1
    }
}

/// Whether equivalent grids have one side. The smaller sizes have too few grids for that: there are two 4x4 solutions
/// up to symmetry. The larger ones have no minlex form.
pub(super) fn ignores_symmetry(shape: BoxShape) -> bool {
    shape == BoxShape::CLASSIC
}

fn hash(seed: u64, cells: &[u8]) -> u64 {
    let word = |cells: &[u8]| cells.iter().fold(0, |word, &cell| word << 8 | u64::from(cell));
    cells.chunks(8).fold(Random::new(seed, STREAM).next(), |hash, cells| Random::new(hash, word(cells)).next())
}

impl FromStr for Shares {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shares, Error> {
        let refuse = |message: String| Error::new(ErrorCode::Usage, message);
        let mut sides = Vec::new();
        for item in text.split(',') {
            let (name, share) = item.split_once('=').unwrap_or((item, ""));
            let Some(share) = share.trim().parse::<f64>().ok().filter(|share| *share > 0.0 && *share <= 1.0) else {
                return Err(refuse("give each side a share above 0 and up to 1, as in train=0.9,test=0.1".to_owned()));
            };
            let name = name.trim();
            let is_word = name.chars().all(|it| it.is_alphanumeric() || "_-.".contains(it));
            if !is_word || !name.starts_with(char::is_alphanumeric) {
                return Err(refuse(format!(
                    "{} cannot name a side, since it becomes part of a file's name",
                    quoted(name)
                )));
            }
            // Some file systems take `Test` and `test` for one file.
            if sides.iter().any(|side: &Side| side.name.to_lowercase() == name.to_lowercase()) {
                return Err(refuse(format!("two sides are named {}", quoted(name))));
            }
            sides.push(Side { name: name.to_owned(), parts: (share * WHOLE as f64).round() as u64 });
        }
        if sides.len() > MOST_SIDES {
            return Err(refuse(format!("there are more sides than the limit of {MOST_SIDES}")));
        }
        let total: u64 = sides.iter().map(|side| side.parts).sum();
        if total.abs_diff(WHOLE) > TOLERANCE {
            return Err(refuse(format!("the shares add up to {}, and must add up to 1", total as f64 / WHOLE as f64)));
        }
        sides.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(Shares(sides))
    }
}
