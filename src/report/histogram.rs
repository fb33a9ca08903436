//! The charts of clues, ratings and levels, as data. Text, Markdown and HTML share them.

use strum::IntoEnumIterator;

use super::figures::{clue_span, extreme_puzzles, median_rating, rating_span};
use crate::finding::Stats;
use crate::rate::Level;
use crate::text::{counted, percent, thousands};

/// Past this, each bar of clues stands for a range of counts, so that the chart fits a screen.
const MOST_BARS: u32 = 24;

pub struct Histogram {
    /// `1,000 puzzles have 22 to 30 clues; the median is 24`.
    pub caption: String,
    pub bars: Vec<Bar>,
    /// The count of the longest bar.
    pub most: u64,
    total: u64,
}

pub struct Bar {
    pub label: String,
    pub count: u64,
    /// That of its puzzles, in a chart of ratings or levels.
    pub level: Option<Level>,
}

impl Histogram {
    fn new(caption: String, bars: Vec<Bar>) -> Option<Histogram> {
        let (most, total) = (bars.iter().map(|bar| bar.count).max()?, bars.iter().map(|bar| bar.count).sum());
        (total > 0).then_some(Histogram { caption, bars, most, total })
    }

    /// `None` if no puzzle was readable.
    pub fn of_clues(stats: &Stats) -> Option<Histogram> {
        let span = clue_span(stats)?;
        let (least, most, puzzles) = (span.least, span.most, stats.clues.values().sum());
        let range = if least == most {
            counted(least.into(), "clue")
        } else {
            format!("{least} to {most} clues; the median is {}", span.median)
        };
        let caption = format!("{} {} {range}", counted(puzzles, "puzzle"), if puzzles == 1 { "has" } else { "have" });

        let step = (most - least + 1).div_ceil(MOST_BARS);
        let bar = |first: u32| {
            let last = most.min(first + step - 1);
            let label = if first == last { first.to_string() } else { format!("{first}-{last}") };
            Bar { label, count: stats.clues.range(first..=last).map(|(_, count)| count).sum(), level: None }
        };
        Histogram::new(caption, (least..=most).step_by(step as usize).map(bar).collect())
    }

    /// A bar for each rating that some puzzle has, and one for the extreme puzzles. `None` if none has a rating.
    pub fn of_ratings(stats: &Stats) -> Option<Histogram> {
        let (ratings, span, extreme) = (stats.ratings.as_ref()?, rating_span(stats)?, extreme_puzzles(stats));
        let rated: u64 = ratings.values().sum();
        let mut caption = format!("{} {} rated {}", counted(rated, "puzzle"), is_or_are(rated), span.least);
        if span.least < span.most {
            caption += &format!(" to {}", span.most);
        }
        if extreme > 0 {
            caption += &format!(", and {} {} extreme", thousands(extreme), is_or_are(extreme));
        }
        if span.least < span.most || extreme > 0 {
            caption += &format!("; the median is {}", median_rating(stats)?);
        }
        let bar = |(rating, &count)| Bar { label: format!("{rating}"), count, level: Some(Level::of(rating)) };
        let mut bars: Vec<Bar> = ratings.iter().map(|(&rating, count)| bar((rating, count))).collect();
        if extreme > 0 {
            bars.push(Bar::of_level(Level::Extreme, extreme));
        }
        Histogram::new(caption, bars)
    }

    /// A bar for every level. `None` if no puzzle has one.
    pub fn of_levels(stats: &Stats) -> Option<Histogram> {
        let levels = stats.levels.as_ref()?;
        let bars = Level::iter().map(|level| Bar::of_level(level, levels.get(&level).copied().unwrap_or(0)));
        Histogram::new(format!("The levels of {}", counted(levels.values().sum(), "puzzle")), bars.collect())
    }

    /// The length of `bar`, where the longest has `longest`. Only an empty one has none.
    pub fn length(&self, bar: &Bar, longest: u64) -> u64 {
        (longest * bar.count).div_ceil(self.most.max(1))
    }

    /// Its share of all bars together, as `12.5%`.
    pub fn share(&self, bar: &Bar) -> String {
        percent(bar.count, self.total)
    }
}

impl Bar {
    fn of_level(level: Level, count: u64) -> Bar {
        Bar { label: level.to_string(), count, level: Some(level) }
    }
}

fn is_or_are(count: u64) -> &'static str {
    if count == 1 { "is" } else { "are" }
}
