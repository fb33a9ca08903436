//! Finds the group of each record of a score. The records may differ in size, and so need facts for each size.

use crate::check::{Memberships, over_budget};
use crate::error::Error;
use crate::grid::{ByRole, Grid, Spelling};
use crate::options::{Lookup, Options};
use crate::property::{Facts, Property, TooHard, Work};
use crate::records::Batch;

#[derive(Clone, Copy)]
pub(crate) struct Grouper<'a> {
    options: &'a Options,
    file: &'a str,
    lookup: Lookup,
}

/// The puzzles and labels of a batch.
#[derive(Default)]
pub(super) struct References {
    sizes: Vec<Facts>,
    /// For each record, which of `sizes` it is in, and its place there.
    places: Vec<(usize, usize)>,
}

impl<'a> Grouper<'a> {
    /// `None` if the options ask for no groups.
    pub fn new(options: &'a Options, file: &'a str) -> Option<Grouper<'a>> {
        Some(Grouper { options, file, lookup: options.lookup(options.by.as_ref()?) })
    }

    fn property(self) -> Option<Property> {
        match self.lookup {
            Lookup::Property(property) => Some(property),
            Lookup::Column(_) => None,
        }
    }

    /// Whether each record must be [added](Grouper::add).
    pub(super) fn needs_grids(self) -> bool {
        self.property().is_some_and(Property::is_of_grids)
    }

    pub(super) fn add(self, spelling: Spelling, grids: ByRole<Option<&Grid>>, references: &mut References) {
        let References { sizes, places } = references;
        let known = sizes.iter().position(|facts| facts.spelling() == spelling);
        let size = known.unwrap_or(sizes.len());
        if known.is_none() {
            sizes.push(Facts::new(self.file, spelling));
        }
        places.push((size, sizes[size].records()));
        sizes[size].push(grids.puzzle, grids.solution);
    }

    /// Fills `groups`, up to the first record that can have none.
    pub(super) fn group(
        self,
        batch: &Batch,
        references: References,
        groups: &mut Memberships,
    ) -> Result<(), (usize, Error)> {
        let References { mut sizes, places } = references;
        let work = Work::of(self.property(), self.options.count_limit());
        // For each size, the first of its records that fails.
        let mut failures = Vec::new();
        for facts in &mut sizes {
            let shape = facts.shape();
            failures.push(match self.property().map(|property| property.verify(shape, true)) {
                Some(Err(error)) => Some((0, error)),
                _ => facts.work_out(self.options.kernel, work).err().map(|TooHard(nth)| (nth, over_budget(shape))),
            });
        }
        let without_grids = Facts::new(self.file, Spelling::default());
        for record in 0..batch.kept.len() {
            let (facts, nth) = match places.get(record) {
                Some(&(size, nth)) => match failures[size].take_if(|(failed, _)| *failed == nth) {
                    Some((_, error)) => return Err((record, error)),
                    None => (&sizes[size], nth),
                },
                None => (&without_grids, record),
            };
            groups.add(self.options, self.lookup, batch, facts, nth).map_err(|error| (record, error))?;
        }
        Ok(())
    }
}
