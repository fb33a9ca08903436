//! One self-contained page. Its templates escape everything by default.

mod cards;
mod charts;
mod statistics;

use std::collections::HashSet;
use std::io::{self, Write};

use askama::Template;

use super::drawing::Panel;
use super::{Needs, Writer};
use crate::check::Explanation;
use crate::finding::{Code, Finding, InputSummary, Listing, Problem, Summary, Verdict};
use crate::grid::{CELLS, Role};
use crate::text::{counted, excerpt, percent, thousands, visible};
use cards::Cards;
use charts::{ChartCounts, CodeBar, HeatMap, Strip};
use statistics::Statistics;

/// These keep a page of a thousand cards to a few megabytes.
const PROBLEMS_SHOWN: usize = 5;
const TEXT_SHOWN: usize = 120;

/// Grids larger than 9x9 are drawn until a code's cards have about this many cells: 32 cards at 25x25.
const LARGE_CELLS_DRAWN: usize = 20_000;

/// How many errors, or skipped members, the page names.
const NOTES_SHOWN: usize = 100;

/// How many failing inputs, and how many passing ones, get a row. More than a few passing ones are folded.
const MOST_ROWS: usize = 200;
const MOST_UNFOLDED: usize = 5;

#[derive(Default)]
pub struct Html {
    cards: Cards,
    counts: ChartCounts,
}

#[derive(Template)]
#[template(path = "card.html", config = "src/report/html/askama.toml")]
struct Card<'a> {
    finding: &'a Finding,
    file: &'a str,
    id: Option<String>,
    problems: Vec<Problem>,
    hidden_problems: usize,
    panels: Vec<Panel<'a>>,
    undrawn: Vec<(Role, String)>,
}

#[derive(Template)]
#[template(path = "snippet.html", config = "src/report/html/askama.toml")]
struct Snippet<'a> {
    explanation: &'a Explanation,
    panels: Vec<Panel<'a>>,
}

#[derive(Template)]
#[template(path = "page.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    summary: &'a Summary,
    verdict: Verdict,
    cards: &'a Cards,
    /// The inputs in plain view, and the passing ones that are folded away.
    inputs: Vec<&'a InputSummary>,
    folded: Vec<&'a InputSummary>,
    codes: Vec<CodeBar>,
    statistics: Option<Statistics<'a>>,
    heat_maps: Vec<HeatMap>,
    strips: Vec<Strip<'a>>,
}

impl Page<'_> {
    /// `250`, or `250 of 4,000` if not every finding with the code has a card.
    fn share(&self, code: &Code, cards: &u64) -> String {
        match self.summary.codes.get(code) {
            Some(all) if all > cards => format!("{} of {}", thousands(*cards), thousands(*all)),
            _ => thousands(*cards),
        }
    }
}

pub fn snippet(explanation: &Explanation) -> String {
    Snippet { explanation, panels: explanation.panels() }.to_string()
}

/// A finding's card. `earlier` is how many cards its code has already.
fn card(finding: &Finding, earlier: usize) -> io::Result<String> {
    let (mut panels, file) = (finding.panels(), finding.file());
    let undrawn = finding.undrawn(&panels, TEXT_SHOWN);
    panels.retain(|panel| panel.grid.cells.len() <= CELLS || earlier * panel.grid.cells.len() < LARGE_CELLS_DRAWN);
    let (problems, hidden_problems) = finding.first_problems(PROBLEMS_SHOWN);
    let card = Card {
        finding,
        // A long path ends with what tells it from the others.
        file: &file[file.ceil_char_boundary(file.len().saturating_sub(TEXT_SHOWN))..],
        id: finding.id().map(|id| excerpt(id.as_bytes(), TEXT_SHOWN / 2)),
        problems,
        hidden_problems,
        undrawn,
        panels,
    };
    card.render().map_err(io::Error::other)
}

impl Writer for Html {
    fn finding(&mut self, finding: &Finding, _: &mut dyn Write) -> io::Result<()> {
        self.counts.add(finding);
        match finding.listing {
            Listing::Open => self.cards.offer(finding.codes(), |earlier| card(finding, earlier)),
            Listing::Within => self.cards.push(finding.codes(), &card(finding, 0)?),
            Listing::Past => Ok(()),
        }
    }

    fn needs(&self) -> Needs {
        Needs::at_most(cards::LISTED as u64).and_the_rest()
    }

    fn finish(&mut self, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        let broken: HashSet<&String> = summary.errors.iter().flat_map(|error| &error.file).collect();
        let (mut inputs, mut folded): (Vec<_>, Vec<_>) = (charts::worst_first(summary).into_iter())
            .map(|(_, input)| input)
            .partition(|input| input.invalid > 0 || broken.contains(&input.file));
        if folded.len() <= MOST_UNFOLDED {
            inputs.append(&mut folded);
        }
        let page = Page {
            summary,
            verdict: summary.verdict(),
            cards: &self.cards,
            inputs,
            folded,
            codes: charts::code_bars(summary),
            statistics: summary.stats.as_ref().map(Statistics::new),
            heat_maps: self.counts.heat_maps(),
            strips: self.counts.strips(summary),
        };
        page.write_into(out)?;
        self.cards.write_to(out)?;
        out.write_all(b"\n</div>\n</main>\n</body>\n</html>\n")
    }
}
