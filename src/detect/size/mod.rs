//! How large the grids are, and which symbols they use.
//!
//! An input has one size. A [`SizeVote`] on the text of its first records proposes it, and the sample confirms it.
//! Only a score lets a record have a size of its own.

mod of_record;
mod of_value;
mod symbols;
mod vote;

use std::cmp::Reverse;

pub(crate) use of_record::{Spellings, Values, has_sound_references, other_size, own_spellings};
pub(crate) use of_value::{size_of_value, spellings_of_pair};
pub(super) use symbols::commonest_symbols;
pub(crate) use symbols::{commonest, shared_symbols};
pub(super) use vote::SizeVote;

use super::columns::Profile;
use super::{Refusal, Request, Sampled};
use crate::grid::BoxShape;

/// An input's first records, read as grids of one size.
struct Trial<T> {
    shape: BoxShape,
    outcome: Result<(T, Vec<Profile>), Refusal>,
}

impl<T> Trial<T> {
    /// How many values of `column` have this size. Any 81 cells count as 9x9. At the other sizes they must look like
    /// Sudoku, which a padded id does not.
    fn count(&self, column: &Profile) -> usize {
        if self.shape == BoxShape::CLASSIC {
            column.of_certain_size.max(column.right_length)
        } else {
            column.of_certain_size
        }
    }

    /// The first of the columns that have the most such values.
    fn best(&self) -> Option<&Profile> {
        let (_, columns) = self.outcome.as_ref().ok()?;
        columns.iter().filter(|column| self.count(column) > 0).min_by_key(|column| Reverse(self.count(column)))
    }

    fn fits_most(&self) -> bool {
        self.best().is_some_and(|column| column.is_half_or_more(self.count(column)))
    }

    fn fits_only_half(&self) -> bool {
        self.best().is_some_and(|column| column.is_all(2 * self.count(column)))
    }

    /// Sorts the best trial first. A few 9x9 grids outweigh a few that were cut to 16 or 36 cells.
    fn rank(&self) -> impl Ord + use<T> {
        let is_classic = self.shape == BoxShape::CLASSIC;
        let grids = self.best().map(|column| column.of_certain_size);
        Reverse((self.fits_most(), grids.is_some(), is_classic, grids))
    }
}

/// Has `read` take the sample at the size that `vote` proposes. Only if that fits few records are the others tried.
pub(super) fn choose<'a, T: Sampled>(
    vote: SizeVote,
    request: Request<'a>,
    mut read: impl FnMut(Request<'a>) -> Result<T, Refusal>,
) -> Result<(T, Vec<Profile>, Request<'a>), Refusal> {
    let at_size = |shape| Request { shape: Some(shape), ..request };
    let rounds = match request.shape {
        Some(shape) => vec![vec![shape]],
        None => vote.rounds(),
    };
    let mut trials: Vec<Trial<T>> = Vec::new();
    for round in rounds {
        for shape in round {
            let outcome = match read(at_size(shape)) {
                Err(Refusal::NeedMore) => return Err(Refusal::NeedMore),
                Err(refusal) => Err(refusal),
                Ok(sampled) => {
                    let columns = Profile::of_all(sampled.sample(), at_size(shape));
                    Ok((sampled, columns))
                }
            };
            trials.push(Trial { shape, outcome });
        }
        if trials.iter().any(Trial::fits_most) {
            break;
        }
    }
    trials.sort_by_key(|trial| (trial.rank(), trial.shape.side()));
    refuse_two_sizes(&trials, request)?;
    let Trial { shape, outcome } = trials.swap_remove(0);
    outcome.map(|(sampled, columns)| (sampled, columns, at_size(shape)))
}

/// One column has 4x4 grids and another 6x6 ones. `trials` has the best first.
fn refuse_two_sizes<T>(trials: &[Trial<T>], request: Request<'_>) -> Result<(), Refusal> {
    let [one, other, ..] = trials else { return Ok(()) };
    let fields = |trial: &Trial<T>| trial.best().map(|column| column.fields.clone());
    if one.shape == BoxShape::CLASSIC || !other.fits_most() || fields(one) == fields(other) {
        return Ok(());
    }
    // A score may have as many 4x4 records as 6x6 ones, and then either size will do.
    if request.scoring.is_some() && one.fits_only_half() && other.fits_only_half() {
        return Ok(());
    }
    Err(Refusal::TwoSizes(one.shape, other.shape))
}
