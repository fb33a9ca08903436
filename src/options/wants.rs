//! What the options ask of each record: which grids, properties and columns.

use super::{Column, Options};
use crate::property::{Property, Work};
use crate::setting::Setting;

const DEFAULT_COUNT_TO: u32 = 1000;

/// What an export wants of each record, beside what a check does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exported {
    /// The check works them out, and leaves them in the `facts` of each examined batch.
    pub properties: Vec<Property>,
    /// It wants all of the input's own columns.
    pub wants_all: bool,
    /// The columns that it names, and those of the names that an input may lack.
    pub names: Vec<String>,
    pub optional: Vec<String>,
    /// Its format tells a number from the same digits as text.
    pub has_types: bool,
}

/// Where a run finds the value that a setting names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lookup {
    /// At this place among the [value columns](Options::value_columns).
    Column(usize),
    Property(Property),
}

impl Options {
    /// Whether each puzzle must have exactly one solution.
    pub(crate) fn solves(&self) -> bool {
        self.unique || self.minimal || self.rate || self.rating.is_some()
    }

    pub(crate) fn has_stats(&self) -> bool {
        self.stats || self.rate || self.by.is_some()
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
        self.by.is_some() || self.exported.is_some() || self.properties().any(|(_, property)| property.is_of_grids())
    }

    /// Each property that the run works out, after the setting that asks for it.
    pub(crate) fn properties(&self) -> impl Iterator<Item = (Setting, Property)> {
        let rate = self.rate.then_some((Setting::Rate, Property::Rating));
        let rating = self.rating.map(|_| (Setting::Rating, Property::Rating));
        let named = self.named_values().filter_map(|(setting, column)| Some((setting, column.property()?)));
        let claimed = self.claims.iter().map(|claim| (Setting::Verify, claim.property));
        let exported = self.exported.iter().flat_map(|it| &it.properties).map(|&it| (Setting::Columns, it));
        rate.into_iter().chain(rating).chain(named).chain(claimed).chain(exported)
    }

    /// What the solver and the rater have to do for each batch.
    pub(crate) fn work(&self) -> Work {
        let work = Work::of(self.properties().map(|(_, property)| property), self.count_limit());
        if self.solves() { work.proving_unique() } else { work }
    }

    /// The columns whose values each record carries, each after the setting that names it.
    pub(crate) fn value_columns(&self) -> impl Iterator<Item = (Setting, &Column)> {
        self.named_values().filter(|(_, column)| column.property().is_none())
    }

    /// `column` is one that these options name.
    pub(crate) fn lookup(&self, column: &Column) -> Lookup {
        if let Some(property) = column.property() {
            return Lookup::Property(property);
        }
        Lookup::Column(self.value_columns().position(|(_, known)| known == column).expect("the options name it"))
    }

    /// The columns, and the properties that stand for columns.
    fn named_values(&self) -> impl Iterator<Item = (Setting, &Column)> {
        let by = self.by.iter().map(|column| (Setting::By, column));
        by.chain(self.claims.iter().map(|claim| (Setting::Verify, &claim.column)))
    }
}
