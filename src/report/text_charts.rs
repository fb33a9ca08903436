//! The statistics of a run, drawn with characters in 80 columns.

use std::ops::RangeInclusive;

use strum::IntoEnumIterator;
use textwrap::core::display_width;

use super::figures::{extreme_puzzles, group_rows, median_rating, or_dash, puzzles_of_level, rating_axis};
use super::histogram::Histogram;
use super::markup::{Markup, group_name};
use super::paint::{Paint, Tone};
use crate::finding::{GroupStats, Stats};
use crate::rate::Level;
use crate::text::{quoted, thousands, visible};

const WIDTH: usize = 80;

const LONGEST_BAR: u64 = 40;

/// The characters in a group's bar of levels.
const LEVEL_BAR: u64 = 20;

/// A group's ratings take this many characters for each whole number. With four, no character spans two levels.
const COLUMNS_PER_UNIT: usize = 4;

const HEIGHTS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub fn charts(stats: &Stats, paint: Paint) -> String {
    let mut out = String::new();
    out.extend(Histogram::of_clues(stats).map(|clues| bars(&clues, paint)));
    out.extend(Histogram::of_ratings(stats).map(|ratings| bars(&ratings, paint)));
    out.extend(Histogram::of_levels(stats).map(|levels| bars(&levels, paint)));
    if let Some(groups) = stats.groups.as_deref().filter(|groups| !groups.is_empty()) {
        let by = visible(&quoted(stats.by.as_deref().unwrap_or_default())).into_owned();
        out += &(paint.apply(Tone::Strong, &format!("The records by {by}")) + "\n");
        out += &group_table(stats, groups);
        if stats.levels.as_ref().is_some_and(|levels| !levels.is_empty()) {
            out += &(paint.apply(Tone::Strong, &format!("The ratings and levels by {by}")) + "\n");
            out += &group_charts(stats, groups, paint);
        }
    }
    out
}

fn bars(histogram: &Histogram, paint: Paint) -> String {
    let mut out = paint.apply(Tone::Strong, &histogram.caption) + "\n";
    let label_width = histogram.bars.iter().map(|bar| bar.label.len()).max().unwrap_or(0);
    let count_width = thousands(histogram.most).len();
    for bar in &histogram.bars {
        out += &format!("  {:>label_width$}  {:>count_width$}", bar.label, thousands(bar.count));
        if bar.count > 0 {
            let drawn = "█".repeat(histogram.length(bar, LONGEST_BAR) as usize);
            out += "  ";
            out += &bar.level.map(|level| paint.apply(Tone::Level(level), &drawn)).unwrap_or(drawn);
        }
        out.push('\n');
    }
    out
}

fn group_table(all: &Stats, groups: &[GroupStats]) -> String {
    let mut rows = group_rows(all, groups);
    let names: Vec<String> = rows.iter_mut().map(|row| row.remove(0)).collect();
    let widths = (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let widths: Vec<usize> = widths.collect();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:>width$}")).collect::<Vec<_>>().join("  ")
    };
    beside_names(names.iter().map(String::as_str).zip(rows.iter().map(line)).collect())
}

/// Sets each line beside its name. A name that would push it off the screen gets a line of its own.
fn beside_names(lines: Vec<(&str, String)>) -> String {
    let room = WIDTH.saturating_sub(4 + lines.iter().map(|(_, line)| display_width(line)).max().unwrap_or(0));
    let names: Vec<String> = lines.iter().map(|(name, _)| Markup::Text.escape(name)).collect();
    let name_width = names.iter().map(|name| display_width(name)).filter(|&width| width <= room).max().unwrap_or(0);
    let mut out = String::new();
    for (name, (_, line)) in names.iter().zip(&lines) {
        let start = match name_width.checked_sub(display_width(name)) {
            Some(gap) => format!("  {name}{:gap$}", ""),
            None => format!("  {name}\n  {:name_width$}", ""),
        };
        out.extend([&start, "  ", line.trim_end(), "\n"]);
    }
    out
}

/// ```text
///          1   2   3   4   5   6   7    x   median  levels
///   soft   █ █  █                              1.5  ·······░░░░░░░░░░░░░
/// ```
fn group_charts(all: &Stats, groups: &[GroupStats], paint: Paint) -> String {
    let axis = rating_axis(all);
    let units = axis.clone().step_by(10).map(|tenths| format!("{:<COLUMNS_PER_UNIT$}", tenths / 10));
    let mut lines = vec![("", format!("{} x   median  levels", units.collect::<String>()))];
    for GroupStats { value, stats, .. } in groups {
        let (ratings, median) = (columns(stats, &axis, paint), or_dash(median_rating(stats)));
        lines.push((group_name(value), format!("{ratings}  {median:>7}  {}", level_bar(stats, paint))));
    }
    let entry = |level| format!("{} {level}", paint.apply(Tone::Level(level), shade(level)));
    beside_names(lines)
        + &format!("  x is extreme; levels: {}\n", Level::iter().map(entry).collect::<Vec<_>>().join("  "))
}

/// How many puzzles have each stretch of ratings, and then how many are extreme. Each group has a scale of its own.
fn columns(stats: &Stats, axis: &RangeInclusive<u16>, paint: Paint) -> String {
    let column_of = |tenths: u16| usize::from(tenths - axis.start()) * COLUMNS_PER_UNIT / 10;
    let mut columns = vec![(0, Level::Extreme); column_of(*axis.end()) + 2];
    for (&rating, count) in stats.ratings.iter().flatten() {
        let column = &mut columns[column_of(rating.tenths())];
        *column = (column.0 + count, Level::of(rating));
    }
    columns.push((extreme_puzzles(stats), Level::Extreme));
    let most = columns.iter().map(|&(count, _)| count).fold(1, u64::max);
    let draw = |&(count, level): &(u64, Level)| match (8 * count).div_ceil(most) as usize {
        0 => " ".to_owned(),
        height => paint.apply(Tone::Level(level), &HEIGHTS[height].to_string()),
    };
    columns.iter().map(draw).collect()
}

/// Each level's share of a bar. One that has any puzzles is at least one character, since those are the ones to find.
fn level_bar(stats: &Stats, paint: Paint) -> String {
    let counts: Vec<(Level, u64)> =
        Level::iter().map(|level| (level, puzzles_of_level(stats, level))).filter(|&(_, count)| count > 0).collect();
    let total: u64 = counts.iter().map(|(_, count)| count).sum();
    let length = |count: u64| ((LEVEL_BAR * count + total / 2) / total).max(1);
    let mut lengths: Vec<u64> = counts.iter().map(|&(_, count)| length(count)).collect();
    let rounded: u64 = lengths.iter().sum();
    if let Some(longest) = lengths.iter_mut().max() {
        *longest = *longest + LEVEL_BAR - rounded;
    }
    let draw = |(&(level, _), length): (&(Level, u64), u64)| {
        paint.apply(Tone::Level(level), &shade(level).repeat(length as usize))
    };
    counts.iter().zip(lengths).map(draw).collect()
}

/// Harder is darker, so that the levels show without colour.
fn shade(level: Level) -> &'static str {
    match level {
        Level::Easy => "·",
        Level::Medium => "░",
        Level::Hard => "▒",
        Level::Diabolical => "▓",
        Level::Extreme => "█",
    }
}
