//! The sections with a run's statistics: levels, ratings, groups and clues.

use std::ops::RangeInclusive;

use askama::Template;

use crate::finding::{GroupStats, Stats};
use crate::rate::Level;
use crate::report::figures::{clue_span, extreme_puzzles, median_rating, rating_axis};
use crate::report::histogram::{Bar, Histogram};
use crate::report::markup::group_name;
use crate::text::{counted, thousands, visible};

/// A chart of ratings has a slot for each tenth. So many more follow, with the extreme puzzles in their middle.
const SLOTS_OF_EXTREME: u16 = 11;

#[derive(Template)]
#[template(path = "statistics.html", config = "src/report/html/askama.toml")]
pub struct Statistics<'a> {
    stats: &'a Stats,
    axis: RangeInclusive<u16>,
    levels: Option<Histogram>,
    ratings: Option<Histogram>,
    clues: Option<Histogram>,
}

/// One column of a chart of ratings.
struct Column {
    slot: u16,
    /// In percent of the tallest.
    height: u64,
    level: Level,
    title: String,
}

impl<'a> Statistics<'a> {
    pub fn new(stats: &'a Stats) -> Statistics<'a> {
        let (levels, ratings) = (Histogram::of_levels(stats), Histogram::of_ratings(stats));
        Statistics { stats, axis: rating_axis(stats), levels, ratings, clues: Histogram::of_clues(stats) }
    }

    fn slots(&self) -> u16 {
        self.axis.len() as u16 + SLOTS_OF_EXTREME
    }

    fn extreme_slot(&self) -> u16 {
        self.axis.len() as u16 + SLOTS_OF_EXTREME / 2
    }

    /// Each whole number of the axis, after its slot.
    fn ticks(&self) -> Vec<(u16, u16)> {
        self.axis.clone().step_by(10).map(|tenths| (tenths - self.axis.start(), tenths / 10)).collect()
    }

    /// Each chart has a scale of its own, or a large group would flatten all others.
    fn columns(&self, stats: &Stats) -> Vec<Column> {
        let extreme = extreme_puzzles(stats);
        let most = stats.ratings.iter().flatten().map(|(_, &count)| count).fold(extreme, u64::max);
        let column = |slot, level, label: String, count: u64| {
            let title = format!("{label}: {}", counted(count, "puzzle"));
            Column { slot, height: (100 * count).div_ceil(most), level, title }
        };
        let mut columns = Vec::new();
        for (&rating, &count) in stats.ratings.iter().flatten() {
            columns.push(column(rating.tenths() - self.axis.start(), Level::of(rating), rating.to_string(), count));
        }
        if extreme > 0 {
            columns.push(column(self.extreme_slot(), Level::Extreme, Level::Extreme.to_string(), extreme));
        }
        columns
    }

    /// The share of a bar that `group` takes, where the largest group has all of it.
    fn size_of(&self, group: &GroupStats) -> u64 {
        let most = self.stats.groups.iter().flatten().map(|group| group.records).fold(1, u64::max);
        (100 * group.records).div_ceil(most)
    }
}

fn class_of(bar: &Bar) -> &'static str {
    bar.level.map_or("", Level::name)
}

/// The ratings of a level, in words.
fn extent_of(bar: &Bar) -> &'static str {
    match bar.level {
        Some(Level::Easy) => "below 1.5",
        Some(Level::Medium) => "1.5 to 2.4",
        Some(Level::Hard) => "2.5 to 4.9",
        Some(Level::Diabolical) => "5.0 and up",
        Some(Level::Extreme) | None => "no rating",
    }
}
