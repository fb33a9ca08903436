//! What a column's name says, and what its values show.

pub(crate) mod cells;
mod names;
mod profile;

pub(crate) use names::{Meaning, Name};
pub(crate) use profile::Profile;
