//! The ranges and medians that reports give of some puzzles, and the table of groups.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use strum::IntoEnumIterator;

use super::markup::group_name;
use crate::finding::{GroupStats, Stats};
use crate::rate::{Level, Rating};
use crate::text::thousands;

/// It displays as `22-30`, or as `17` if all are the same.
pub struct Span<T> {
    pub least: T,
    pub median: T,
    pub most: T,
}

impl<T: Copy + Ord> Span<T> {
    fn of(counts: &BTreeMap<T, u64>) -> Option<Span<T>> {
        let (&least, &most) = counts.keys().next().zip(counts.keys().next_back())?;
        Some(Span { least, median: median(counts, 0)?, most })
    }
}

impl<T: fmt::Display + Eq> fmt::Display for Span<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.least == self.most { self.least.fmt(f) } else { write!(f, "{}-{}", self.least, self.most) }
    }
}

/// The lower median of `counts` and of so many values `above` them all. `None` if it is one of those.
fn median<T: Copy>(counts: &BTreeMap<T, u64>, above: u64) -> Option<T> {
    let (total, mut passed) = (counts.values().sum::<u64>() + above, 0);
    counts.iter().find_map(|(&value, count)| {
        passed += count;
        (2 * passed >= total).then_some(value)
    })
}

pub fn clue_span(stats: &Stats) -> Option<Span<u32>> {
    Span::of(&stats.clues)
}

/// Of the puzzles that have a rating.
pub fn rating_span(stats: &Stats) -> Option<Span<Rating>> {
    Span::of(stats.ratings.as_ref()?)
}

pub fn puzzles_of_level(stats: &Stats, level: Level) -> u64 {
    stats.levels.as_ref().and_then(|levels| levels.get(&level)).copied().unwrap_or(0)
}

pub fn extreme_puzzles(stats: &Stats) -> u64 {
    puzzles_of_level(stats, Level::Extreme)
}

/// `2.6`, or `extreme`. Extreme puzzles count, or a set of them with one easy puzzle would seem easy.
pub fn median_rating(stats: &Stats) -> Option<String> {
    let extreme = extreme_puzzles(stats);
    match median(stats.ratings.as_ref()?, extreme) {
        Some(rating) => Some(rating.to_string()),
        None => (extreme > 0).then(|| Level::Extreme.to_string()),
    }
}

/// The ratings in tenths that a chart has room for. It starts and ends with a whole number, such as 1.0 to 7.9.
pub fn rating_axis(all: &Stats) -> RangeInclusive<u16> {
    let (least, most) = rating_span(all).map_or((10, 0), |span| (span.least.tenths(), span.most.tenths()));
    least.min(10) / 10 * 10..=most.max(Rating::LAST_TECHNIQUE.tenths()) / 10 * 10 + 9
}

/// A header and a row for each group: its records, its clues, and its puzzles of each level if they were rated.
pub fn group_rows(all: &Stats, groups: &[GroupStats]) -> Vec<Vec<String>> {
    let (has_clues, has_levels) = (!all.clues.is_empty(), all.levels.is_some());
    let mut header = vec![all.by.clone().unwrap_or_default(), "records".to_owned(), "invalid".to_owned()];
    if has_clues {
        header.push("clues".to_owned());
    }
    if has_levels {
        header.extend(Level::iter().map(|level| level.to_string()));
    }
    let row = |GroupStats { value, records, invalid, stats }: &GroupStats| {
        let mut row = vec![group_name(value).to_owned(), thousands(*records), thousands(*invalid)];
        if has_clues {
            row.push(or_dash(clue_span(stats)));
        }
        if has_levels {
            row.extend(Level::iter().map(|level| thousands(puzzles_of_level(stats, level))));
        }
        row
    };
    [header].into_iter().chain(groups.iter().map(row)).collect()
}

pub fn or_dash(figure: Option<impl fmt::Display>) -> String {
    figure.map_or_else(|| "-".to_owned(), |figure| figure.to_string())
}
