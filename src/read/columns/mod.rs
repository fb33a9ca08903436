//! Which column is which. Tables, JSON and Parquet all decide it here, from a sample.
//!
//! The rules are there to stop false passes: where a guess could leave grids unchecked, the run
//! stops and names the flag that settles it.

pub mod cells;
mod names;
mod profile;
mod reference;
mod roles;

pub use names::Meaning;
pub use profile::{Profile, SHORT, is_null_word};
pub use roles::{Roles, Watched, assign};

use crate::grid::Role;
use crate::options::Options;

/// How many records decide the roles.
pub const SAMPLE: usize = 256;

/// Why an input is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Check,
    /// Only to compare this kind of grid with the inputs' own.
    Reference(Role),
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub options: &'a Options,
    pub purpose: Purpose,
}

impl Request<'_> {
    pub fn wants(&self, role: Role) -> bool {
        match self.purpose {
            Purpose::Check => self.options.only != Some(role.other()),
            Purpose::Reference(kind) => kind == role,
        }
    }

    /// The delimiter that the user chose. A reference that lacks it must have another.
    pub fn delimiter(&self, head: &[u8]) -> Option<u8> {
        self.options.delimiter.filter(|byte| self.purpose == Purpose::Check || head.contains(byte))
    }

    /// Whether `name` marks a line as a header: it has a meaning, or the user chose it.
    pub fn knows(&self, name: &[u8]) -> bool {
        let chosen = [&self.options.solution, &self.options.puzzle, &self.options.id];
        let mut names =
            chosen.into_iter().flatten().filter(|column| column.position.is_none()).flat_map(|column| &column.name);
        Meaning::of(name).is_some() || names.any(|chosen| chosen.as_bytes().eq_ignore_ascii_case(name))
    }
}
