//! A score as one table, in text or in Markdown.

use std::fmt;

use super::markup::{Markup, group_name};
use crate::score::{Group, Score, ScoreSummary, Share};
use crate::text::{counted, thousands};

/// Inputs with the same roles share a line, and there are at most so many lines.
const MOST_SOURCES: usize = 8;

/// One line of a score's table, or one column if there are groups.
struct Figure {
    name: String,
    /// `None` if there is nothing to divide by.
    ratio: Option<f64>,
    /// What it was worked out from, such as `5 of 8 records`.
    basis: String,
    interval: Option<[f64; 2]>,
}

/// The figures that `all` has, with the values that they have in `score`.
fn figures(score: &Score, all: &Score) -> Vec<Figure> {
    let of_records = |part: Option<u64>| part.map(|part| Share { part, whole: score.records });
    let shares = [
        ("parsed", of_records(Some(score.parsed)), "record", false),
        ("truncated", of_records((all.truncated > 0).then_some(score.truncated)), "record", false),
        ("solved", of_records(all.solved.and(score.solved)), "record", true),
        ("exact", of_records(all.exact.and(score.exact)), "record", true),
        ("cell accuracy", all.cells.and(score.cells), "cell", false),
        ("blank accuracy", all.blanks.and(score.blanks), "blank", false),
    ];
    let shares = shares.into_iter().filter_map(|(name, share, unit, has_interval)| {
        let share = share?;
        let basis = format!("{} of {}", thousands(share.part), counted(share.whole, unit));
        Some(Figure {
            name: name.to_owned(),
            ratio: share.ratio(),
            basis,
            interval: if has_interval { share.interval(score.distinct_puzzles.count) } else { None },
        })
    });
    let estimates = score.pass_at.iter().flatten().map(|(k, &chance)| Figure {
        name: format!("pass@{k}"),
        ratio: Some(chance),
        basis: format!("mean of {}", counted(score.puzzles, "puzzle")),
        interval: None,
    });
    shares.chain(estimates).collect()
}

/// To one decimal, and never rounded to none or all unless it is.
fn percentage(ratio: f64) -> String {
    match 100.0 * ratio {
        share if ratio > 0.0 && share < 0.05 => "<0.1%".to_owned(),
        share if ratio < 1.0 && share >= 99.95 => ">99.9%".to_owned(),
        share => format!("{share:.1}%"),
    }
}

impl Figure {
    fn value(&self) -> String {
        self.ratio.map_or_else(|| "-".to_owned(), percentage)
    }

    /// Rounding never closes it at either end.
    fn range(&self) -> Option<String> {
        self.interval.map(|[low, high]| format!("{:.1}-{:.1}%", 100.0 * low.min(0.999), 100.0 * high.max(0.001)))
    }
}

impl ScoreSummary {
    /// The report as a Markdown table with its notes, for a model card.
    pub fn to_markdown(&self) -> String {
        self.render(Markup::Markdown)
    }

    fn render(&self, markup: Markup) -> String {
        // With nothing scored, the errors have said it all.
        if self.score.records == 0 {
            return String::new();
        }
        let mut notes = self.sources();
        let rows = match &self.groups {
            None => self.figure_rows(),
            Some(groups) => {
                notes.push(self.denominators());
                self.group_rows(groups)
            }
        };
        notes.extend(self.caveats());
        let bullet = if let Markup::Markdown = markup { "- " } else { "" };
        let notes: String = notes.iter().map(|note| format!("{bullet}{}\n", markup.escape(note))).collect();
        format!("{}\n{notes}", markup.table(rows))
    }

    fn figure_rows(&self) -> Vec<Vec<String>> {
        let row = |figure: Figure| {
            vec![figure.name.clone(), figure.value(), figure.basis.clone(), figure.range().unwrap_or_default()]
        };
        let header = ["figure", "score", "count", "95% interval"].map(String::from).to_vec();
        [header].into_iter().chain(figures(&self.score, &self.score).into_iter().map(row)).collect()
    }

    fn group_rows(&self, groups: &[Group]) -> Vec<Vec<String>> {
        let row = |first: [String; 2], score: &Score, cells: fn(Figure) -> [Option<String>; 2]| {
            first.into_iter().chain(figures(score, &self.score).into_iter().flat_map(cells).flatten()).collect()
        };
        let values = |name: &str, score: &Score| {
            row([name.to_owned(), thousands(score.records)], score, |it| [Some(it.value()), it.range()])
        };
        let header = row([self.by.clone().unwrap_or_default(), "records".to_owned()], &self.score, |figure| {
            [Some(figure.name), figure.interval.map(|_| "95% interval".to_owned())]
        });
        let groups = groups.iter().map(|it| values(group_name(&it.value), &it.score));
        [header].into_iter().chain(groups).chain([values("(all)", &self.score)]).collect()
    }

    /// Which column had which role.
    fn sources(&self) -> Vec<String> {
        let alike = self.inputs.chunk_by(|one, other| one.roles == other.roles);
        let line = |inputs: &[crate::score::ScoredInput]| match inputs.len() as u64 - 1 {
            0 => format!("Scored {}: {}.", inputs[0].file, inputs[0].roles),
            more => format!("Scored {} and {}: {}.", inputs[0].file, counted(more, "more input"), inputs[0].roles),
        };
        let more: usize = alike.clone().skip(MOST_SOURCES).map(<[_]>::len).sum();
        let rest = (more > 0).then(|| format!("Scored {}.", counted(more as u64, "more input")));
        alike.take(MOST_SOURCES).map(line).chain(rest).collect()
    }

    fn denominators(&self) -> String {
        let Score { cells, blanks, pass_at, puzzles, .. } = &self.score;
        let others = [
            cells.map(|it| format!("; cell accuracy of its cells ({} in all)", thousands(it.whole))),
            blanks.map(|it| format!("; blank accuracy of its blanks ({})", thousands(it.whole))),
            pass_at.as_ref().map(|_| format!("; pass@k is the mean of its puzzles ({})", thousands(*puzzles))),
        ];
        format!("Shares are of a row's records{}.", others.into_iter().flatten().collect::<String>())
    }

    /// What a reader of the table alone would miss.
    fn caveats(&self) -> impl Iterator<Item = String> {
        let Score { records, parsed, truncated, solved, exact, bad_references, distinct_puzzles, .. } = self.score;
        let without_blanks = self.score.blanks.map_or(0, |_| self.score.without_blanks);
        let caveats = [
            Some(format!("Unparsed answers: {}. Truncated: {}.", thousands(records - parsed), thousands(truncated))),
            distinct_puzzles.has_repeats(records).then(|| {
                let about = if distinct_puzzles.is_estimate { "about " } else { "" };
                format!(
                    "Intervals count distinct puzzles ({about}{} in all), not records.",
                    thousands(distinct_puzzles.count)
                )
            }),
            solved.is_none().then(|| "Solved and blank accuracy need a puzzle for every record.".to_owned()),
            exact.is_none().then(|| "Exact and the accuracies need a label for every record.".to_owned()),
            (bad_references > 0).then(|| {
                format!("The puzzle or label fails the check in {}, counted above.", counted(bad_references, "record"))
            }),
            (without_blanks > 0).then(|| {
                format!("Blank accuracy leaves out {} with no blanks to read.", counted(without_blanks, "such record"))
            }),
            (!self.complete).then(|| {
                format!(
                    "Incomplete: {}, so these are not the final figures.",
                    counted(self.errors.len() as u64, "error")
                )
            }),
        ];
        caveats.into_iter().flatten()
    }
}

impl fmt::Display for ScoreSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Markup::Text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_never_rounded_to_none_or_all() {
        let shown = [0.0, 0.0004, 0.0005, 0.625, 0.9994, 0.9996, 1.0].map(percentage);
        assert_eq!(shown, ["0.0%", "<0.1%", "0.1%", "62.5%", "99.9%", ">99.9%", "100.0%"]);
        let range = |part| {
            let interval = Share { part, whole: 1_000_000 }.interval(1_000_000);
            Figure { name: String::new(), ratio: None, basis: String::new(), interval }.range().unwrap()
        };
        assert_eq!([0, 1_000_000].map(range), ["0.0-0.1%", "99.9-100.0%"]);
    }
}
