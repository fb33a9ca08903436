//! Decides once for an input how large its grids are.

use super::{Profile, Refusal, Request};
use crate::grid::BoxShape;

/// An input's first records, read as grids of one size.
struct Trial<T> {
    shape: BoxShape,
    outcome: Result<(T, Vec<Profile>), Refusal>,
}

impl<T> Trial<T> {
    fn profiles(&self) -> &[Profile] {
        self.outcome.as_ref().map_or(&[], |(_, profiles)| profiles)
    }

    /// Any 81 cells count as 9x9. The other sizes must look like Sudoku, which a padded id does not.
    fn count(&self, column: &Profile) -> usize {
        if self.shape == BoxShape::CLASSIC { column.sized.max(column.exact) } else { column.sized }
    }

    fn best(&self) -> Option<&Profile> {
        self.profiles().iter().rev().max_by_key(|column| self.count(column)).filter(|column| self.count(column) > 0)
    }

    fn fits_most(&self) -> bool {
        self.best().is_some_and(|column| column.is_most(self.count(column)))
    }

    /// A score may have as many 4x4 records as 6x6 ones, and then either size will do.
    fn fits_only_half(&self) -> bool {
        self.best().is_some_and(|column| column.is_all(2 * self.count(column)))
    }
}

/// Has `read` take the sample at each size in turn, and keeps the size that fits. Where lines and
/// columns end may depend on the size, so `read` is the format's whole detection.
pub(crate) fn choose_size<'a, T>(
    request: Request<'a>,
    mut read: impl FnMut(Request<'a>) -> Result<(T, Vec<Profile>), Refusal>,
) -> Result<(T, Vec<Profile>, Request<'a>), Refusal> {
    let at_size = |shape| Request { shape: Some(shape), ..request };
    let mut attempt = |shape| Trial { shape, outcome: read(at_size(shape)) };
    let first = attempt(request.shape.unwrap_or_default());
    let is_settled = request.shape.is_some() || first.fits_most() || matches!(first.outcome, Err(Refusal::NeedMore));
    let mut others: Vec<Trial<T>> = Vec::new();
    for &shape in BoxShape::USUAL[1..].iter().filter(|_| !is_settled) {
        match attempt(shape) {
            Trial { outcome: Err(Refusal::NeedMore), .. } => return Err(Refusal::NeedMore),
            // A few 9x9 grids outweigh a few that were cut to 16 or 36 cells.
            trial if trial.fits_most() || (trial.best().is_some() && first.best().is_none()) => others.push(trial),
            _ => {}
        }
    }
    others.sort_by_key(|trial| std::cmp::Reverse((trial.fits_most(), trial.best().map(|column| column.sized))));
    let column_of = |trial: &Trial<T>| trial.best().map(|column| column.fields.clone());
    if let [one, other, ..] = &others[..]
        && other.fits_most()
        && column_of(one) != column_of(other)
        && !(request.scoring.is_some() && one.fits_only_half() && other.fits_only_half())
    {
        return Err(Refusal::TwoSizes(one.shape, other.shape));
    }
    let Trial { shape, outcome } = others.into_iter().next().unwrap_or(first);
    outcome.map(|(read, profiles)| (read, profiles, at_size(shape)))
}
