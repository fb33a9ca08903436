//! The totals and statistics of a check, as tables for a dataset card. It lists no findings.

use std::io::{self, Write};

use super::figures::{group_rows, median_rating, or_dash, rating_span};
use super::histogram::{Bar, Histogram};
use super::markup::Markup;
use super::{Needs, Writer};
use crate::finding::{Check, GroupStats, Stats, Summary, Verdict};
use crate::text::{percent, thousands};

/// The first table's header, by which such a report is known again.
pub const TOTALS: [&str; 4] = ["records", "valid", "invalid", "share invalid"];

/// How many errors and hints are quoted.
const MOST_NOTES: usize = 20;

pub struct Markdown;

impl Writer for Markdown {
    fn needs(&self) -> Needs {
        Needs::at_most(0)
    }

    fn finish(&mut self, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        let mut parts = vec![totals(summary)];
        parts.extend(notes(summary));
        if !summary.codes.is_empty() {
            let rows = summary.codes.iter().map(|(code, &records)| vec![code.to_string(), thousands(records)]);
            parts.push(section("Problems", table(&["code", "records"], rows)));
        }
        parts.extend(summary.stats.iter().flat_map(statistics));
        out.write_all(parts.join("\n").as_bytes())
    }
}

fn totals(summary: &Summary) -> String {
    let Summary { records, valid, invalid, .. } = *summary;
    table(&TOTALS, [vec![thousands(records), thousands(valid), thousands(invalid), percent(invalid, records)]])
}

/// What a reader of the tables alone would miss.
fn notes(summary: &Summary) -> Option<String> {
    let mut notes = Vec::new();
    if summary.verdict() == Verdict::Failed {
        notes.push("Incomplete: the check could not be finished, so these are not the final figures.".to_owned());
    } else if !summary.complete {
        notes.push("Incomplete: the check stopped at the first invalid record.".to_owned());
    }
    notes.extend(summary.errors.iter().take(MOST_NOTES).map(|error| format!("Error: {error}")));
    notes.extend(summary.hints.iter().take(MOST_NOTES).map(|hint| format!("Hint: {hint}")));
    if let [first, others @ ..] = &summary.inputs[..] {
        notes.push(match others.len() as u64 {
            0 => format!("The input is {}.", first.file),
            more => format!("The inputs are {} and {} more.", first.file, thousands(more)),
        });
        let shared = first.checks.iter().filter(|check| others.iter().all(|input| input.checks.contains(check)));
        let proved: Vec<&str> = shared.map(|&check| what_is_proved(check)).collect();
        match &proved[..] {
            [] => {}
            [only] => notes.push(format!("A valid record has {only}.")),
            [earlier @ .., last] => notes.push(format!("A valid record has {}, and {last}.", earlier.join(", "))),
        }
    }
    (!notes.is_empty()).then(|| notes.iter().map(|note| format!("- {}\n", Markup::Markdown.escape(note))).collect())
}

/// What follows "a valid record has".
fn what_is_proved(check: Check) -> &'static str {
    match check {
        Check::Solution => "a complete solution that obeys the rules",
        Check::Clues => "sound clues",
        Check::Unique => "a puzzle with exactly one solution",
        Check::Minimal => "no clue to spare",
        Check::ClueCount => "a number of clues in the chosen range",
        Check::Rating => "a rating in the chosen range",
        Check::Claims => "true values in the verified columns",
        Check::Duplicates => "no earlier copy",
        Check::Overlap => "no copy in the reference files",
    }
}

fn statistics(stats: &Stats) -> Vec<String> {
    let mut parts = Vec::new();
    parts.extend(Histogram::of_levels(stats).map(|levels| section("Levels", counts("level", &levels))));
    if let Some(groups) = &stats.groups {
        parts.push(section("Groups", group_table(stats, groups)));
    }
    let charts = [("Ratings", "rating", Histogram::of_ratings(stats)), ("Clues", "clues", Histogram::of_clues(stats))];
    for (title, value, chart) in charts {
        parts.extend(chart.map(|chart| section(title, format!("{}.\n\n{}", chart.caption, counts(value, &chart)))));
    }
    parts
}

fn group_table(all: &Stats, groups: &[GroupStats]) -> String {
    let mut rows = group_rows(all, groups);
    if all.ratings.is_some() {
        rows[0].extend(["ratings", "median"].map(String::from));
        for (row, GroupStats { stats, .. }) in rows[1..].iter_mut().zip(groups) {
            row.extend([or_dash(rating_span(stats)), or_dash(median_rating(stats))]);
        }
    }
    Markup::Markdown.table(rows)
}

fn counts(value: &str, chart: &Histogram) -> String {
    let row = |bar: &Bar| vec![bar.label.clone(), thousands(bar.count), chart.share(bar)];
    table(&[value, "puzzles", "share"], chart.bars.iter().map(row))
}

fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let header = header.iter().map(|&name| name.to_owned()).collect();
    Markup::Markdown.table([header].into_iter().chain(rows).collect())
}

fn section(title: &str, body: String) -> String {
    format!("### {title}\n\n{body}")
}
