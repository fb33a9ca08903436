//! A form for 9x9 grids that is quick to find, for comparing them within one run.
//!
//! Trying all 3,359,232 arrangements is slow. Instead, [`colours`] gives each of the grid's 18
//! rows and columns, its *lines*, a colour that depends only on how the line relates to the others.
//! Sorting by colour then picks the same arrangement from every equivalent grid. Where lines tie,
//! [`search`] tries each in turn and keeps the smallest result.
//!
//! The form is exact. It is a rearrangement of the grid, so equal forms prove equivalence; and
//! colours ignore labels and positions, so equivalent grids offer the same choices. Colours are
//! hashes, but a collision only adds a tie to break. The grid need not obey the rules.

mod colours;
mod search;
#[cfg(test)]
mod tests;

pub use search::canonical;
