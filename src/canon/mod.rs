//! Forms up to symmetry: one grid to stand for all that are equivalent to it.
//!
//! There are two. The [`minlex`] form is defined by mathematics alone, so it is the one that is
//! shown and stored. The [`quick`] form depends on our own hashes, and is found several times as
//! fast. It serves where 9x9 grids are only compared with each other.

mod minlex;
mod quick;
#[cfg(test)]
mod testing;

use crate::grid::BoxShape;
pub(crate) use minlex::minlex;
pub(crate) use quick::canonical;

/// The sizes that have a form, as a message names them.
pub(crate) const SIZES: &str = "4x4 and 9x9";

/// Whether grids of this shape have a form.
pub(crate) fn has_form(shape: BoxShape) -> bool {
    matches!(shape.side(), 4 | 9)
}
