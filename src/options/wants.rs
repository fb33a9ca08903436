//! What the options ask of each record: which grids, properties and columns.

use super::Options;
use crate::property::{Property, Work};
use crate::setting::Setting;

const DEFAULT_COUNT_TO: u32 = 1000;

/// What an export wants of each record, beside what a check does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exported {
    /// The check works them out, and leaves them in the `facts` of each examined batch.
    pub properties: Vec<Property>,
}

impl Options {
    /// Whether each puzzle must have exactly one solution.
    pub(crate) fn solves(&self) -> bool {
        self.unique || self.minimal
    }

    pub(crate) fn has_stats(&self) -> bool {
        self.stats
    }

    pub(crate) fn count_limit(&self) -> u32 {
        self.count_to.unwrap_or(DEFAULT_COUNT_TO)
    }

    /// The first of the settings that judge a puzzle by its clues, and so mean nothing for a full grid.
    pub(crate) fn audit_of_clues(&self) -> Option<Setting> {
        if self.minimal {
            return Some(Setting::Minimal);
        }
        if self.clues.is_some() {
            return Some(Setting::Clues);
        }
        self.properties().find_map(|(setting, property)| property.is_of_puzzles().then_some(setting))
    }

    /// The first of the settings that are about puzzles, and so need some.
    pub(crate) fn puzzle_audit(&self) -> Option<Setting> {
        let others = [(self.unique, Setting::Unique), (self.stats, Setting::Stats)];
        self.audit_of_clues().or_else(|| others.into_iter().find_map(|(is_on, setting)| is_on.then_some(setting)))
    }

    /// Whether the run has a use for puzzles with no solutions, as well as for solutions with no puzzles.
    pub(crate) fn takes_either_grid(&self) -> bool {
        self.exported.is_some() || self.properties().any(|(_, property)| property.is_of_grids())
    }

    /// Each property that the run works out, after the setting that asks for it.
    pub(crate) fn properties(&self) -> impl Iterator<Item = (Setting, Property)> {
        self.exported.iter().flat_map(|it| &it.properties).map(|&it| (Setting::Columns, it))
    }

    /// What the solver and the rater have to do for each batch.
    pub(crate) fn work(&self) -> Work {
        let work = Work::of(self.properties().map(|(_, property)| property), self.count_limit());
        if self.solves() { work.proving_unique() } else { work }
    }
}
