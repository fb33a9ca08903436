//! The groups of `--by`, for a check and for a score: which one each record is in, and their order.

use std::collections::HashMap;

use strum::IntoEnumIterator;

use super::Key;
use super::stated::Stated;
use crate::error::{Error, ErrorCode};
use crate::options::{Column, Lookup, Options};
use crate::property::{Facts, Property};
use crate::rate::Level;
use crate::records::Batch;
use crate::setting::Setting;
use crate::text::{excerpt, quoted, thousands};

/// More than this is no table, and would let memory grow with the input.
pub(crate) const MOST_GROUPS: usize = 1000;

/// A longer value is cut short in reports.
const LONGEST_VALUE: usize = 200;

/// The group of each record of a batch. The workers find them.
#[derive(Default)]
pub(crate) struct Memberships {
    text: Vec<u8>,
    records: Vec<Membership>,
}

struct Membership {
    key: Key,
    /// Where its value ends in `text`.
    end: usize,
    is_null: bool,
}

impl Memberships {
    /// Adds the next kept record of `batch`, which is record `nth` of `facts`. `lookup` is that of `options.by`.
    pub fn add(
        &mut self,
        options: &Options,
        lookup: Lookup,
        batch: &Batch,
        facts: &Facts,
        nth: usize,
    ) -> Result<(), Error> {
        let stated = Stated::of(lookup, batch, self.records.len(), facts, nth);
        let value = match (&stated, &options.bins) {
            (None, _) => &[],
            (Some(stated), None) => stated.text.trim_ascii(),
            (Some(stated), Some(_)) if stated.is_empty() => &[],
            (Some(stated), Some(bins)) => {
                bins.name_of(stated.number().ok_or_else(|| no_number(stated, options))?).as_bytes()
            }
        };
        self.text.extend_from_slice(value);
        self.records.push(Membership { key: Key::of(value), end: self.text.len(), is_null: stated.is_none() });
        Ok(())
    }

    /// The value that names the group of the record at `index`. A null, which is in the group `""`, has none.
    pub fn value(&self, index: usize) -> Option<&[u8]> {
        let record = self.records.get(index).filter(|record| !record.is_null)?;
        let start = index.checked_sub(1).map_or(0, |before| self.records[before].end);
        Some(&self.text[start..record.end])
    }
}

fn no_number(stated: &Stated<'_>, options: &Options) -> Error {
    let (bins, by) = (options.word(Setting::Bins), options.word(Setting::By));
    let message = format!("{bins} gathers numbers, but the column of {by} has {}", quoted(stated.word()));
    Error::new(ErrorCode::Usage, message)
}

/// Some `Figures` for each group of a run.
pub(crate) struct Groups<'a, Figures> {
    options: &'a Options,
    groups: HashMap<Key, (String, Figures)>,
}

impl<'a, Figures> Groups<'a, Figures> {
    /// `None` if the options ask for no groups.
    pub fn new(options: &'a Options) -> Option<Groups<'a, Figures>> {
        options.by.as_ref().map(|_| Groups { options, groups: HashMap::new() })
    }

    /// The figures of the group that the record at `index` is in. It fails if that group is one too many.
    #[inline]
    pub fn of(
        &mut self,
        records: &Memberships,
        index: usize,
        new: impl FnOnce() -> Figures,
    ) -> Result<&mut Figures, Error> {
        let key = records.records[index].key;
        if self.groups.len() == MOST_GROUPS && !self.groups.contains_key(&key) {
            return Err(self.too_many());
        }
        let new = || (excerpt(records.value(index).unwrap_or_default(), LONGEST_VALUE), new());
        Ok(&mut self.groups.entry(key).or_insert_with(new).1)
    }

    pub fn figures_mut(&mut self) -> impl Iterator<Item = &mut Figures> {
        self.groups.values_mut().map(|(_, figures)| figures)
    }

    /// Each group's value with its figures. The records with no value come first.
    pub fn into_sorted(self) -> Vec<(String, Figures)> {
        let ranked = self.ranked_values();
        let mut groups: Vec<(Key, (String, Figures))> = self.groups.into_iter().collect();
        // Values that were cut may read the same.
        groups.sort_by(|(a, (one, _)), (b, (other, _))| (one, a).cmp(&(other, b)));
        let mut groups: Vec<(String, Figures)> = groups.into_iter().map(|(_, group)| group).collect();
        // Levels 9 and 10 sort as numbers.
        let number = |value: &str| if value.is_empty() { Some(f64::NEG_INFINITY) } else { value.parse().ok() };
        if let Some(ranked) = ranked {
            groups.sort_by_cached_key(|(value, _)| ranked.iter().position(|known| known == value));
        } else if groups.iter().all(|(value, _)| number(value).is_some()) {
            groups.sort_by(|(a, _), (b, _)| number(a).unwrap_or(0.0).total_cmp(&number(b).unwrap_or(0.0)));
        }
        groups
    }

    /// All values from the lowest to the highest, if they have an order that their text does not show.
    fn ranked_values(&self) -> Option<Vec<&'a str>> {
        if let Some(bins) = &self.options.bins {
            return Some(bins.names().iter().map(String::as_str).collect());
        }
        let is_by_level = self.options.by.as_ref().and_then(Column::property) == Some(Property::Level);
        is_by_level.then(|| Level::iter().map(Level::name).collect())
    }

    fn too_many(&self) -> Error {
        let (by, bins) = (self.options.word(Setting::By), self.options.word(Setting::Bins));
        let most = thousands(MOST_GROUPS as u64);
        let way_out = format!("choose a column with fewer, such as a level, or gather numbers with {bins}");
        Error::new(ErrorCode::Limit, format!("the column of {by} has more than {most} values; {way_out}"))
    }
}
