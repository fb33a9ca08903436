//! What a run's puzzles are like.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Serialize, Serializer};

use crate::rate::{Difficulty, Level, Rating};

/// What some puzzles are like. A value that no puzzle has is in none of the maps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// For each number of clues, how many of the readable puzzles have it.
    pub clues: BTreeMap<u32, u64>,
    /// The same for each rating, if [`Options::rate`](crate::Options::rate) asked. A puzzle has none if it is
    /// extreme, or does not have exactly one solution.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "with_text_keys")]
    pub ratings: Option<BTreeMap<Rating, u64>>,
    /// The same for each level, which every puzzle with exactly one solution has.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "with_text_keys")]
    pub levels: Option<BTreeMap<Level, u64>>,
    /// The figures for each value of [`Options::by`](crate::Options::by). They are sorted by value, as numbers
    /// if all values are. Levels and bins go from the lowest to the highest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<GroupStats>>,
    /// The column or property that the groups are by.
    #[serde(skip)]
    pub(crate) by: Option<String>,
}

/// The records of a check that have one value in the column of [`Options::by`](crate::Options::by).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GroupStats {
    /// The value as text, which is empty for the records that have none.
    pub value: String,
    /// How many records have it.
    pub records: u64,
    /// How many of them failed.
    pub invalid: u64,
    /// What their puzzles are like.
    #[serde(flatten)]
    pub stats: Stats,
}

impl Stats {
    pub(crate) fn new(has_ratings: bool) -> Stats {
        Stats { ratings: has_ratings.then(BTreeMap::new), levels: has_ratings.then(BTreeMap::new), ..Stats::default() }
    }

    pub(crate) fn add(&mut self, clues: u32, difficulty: Option<Difficulty>) {
        *self.clues.entry(clues).or_default() += 1;
        if let Some((levels, difficulty)) = self.levels.as_mut().zip(difficulty) {
            *levels.entry(difficulty.level()).or_default() += 1;
        }
        if let Some((ratings, rating)) = self.ratings.as_mut().zip(difficulty.and_then(Difficulty::rating)) {
            *ratings.entry(rating).or_default() += 1;
        }
    }
}

fn with_text_keys<S: Serializer>(map: &Option<BTreeMap<impl Display, u64>>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(map.iter().flatten().map(|(value, puzzles)| (value.to_string(), puzzles)))
}
