//! One self-contained page. Its templates escape everything by default.

mod charts;

use std::io::{self, BufWriter, Seek, Write};

use askama::Template;
use tempfile::SpooledTempFile;

use super::drawing::{Panel, panels, undrawn};
use super::{Needs, Writer};
use crate::finding::{CodeSet, Finding, InputSummary, Listing, Problem, Summary, Verdict};
use crate::grid::Role;
use crate::text::{counted, excerpt, percent, thousands, visible};
use charts::{CodeBar, HeatCell, Strip, Tally};

/// With the two limits below, this keeps a page under 3 MB.
const LISTED: u64 = 1000;
const PROBLEMS_SHOWN: usize = 5;
const TEXT_SHOWN: usize = 120;

/// How many errors, or skipped members, the page names.
const NOTES_SHOWN: usize = 100;

/// The totals come first on the page and last in a run, so the cards wait here.
pub struct Html {
    cards: BufWriter<SpooledTempFile>,
    listed: u64,
    listed_codes: CodeSet,
    tally: Tally,
}

impl Default for Html {
    fn default() -> Html {
        Html {
            cards: BufWriter::new(SpooledTempFile::new(4 << 20)),
            listed: 0,
            listed_codes: CodeSet::default(),
            tally: Tally::default(),
        }
    }
}

#[derive(Template)]
#[template(path = "card.html", config = "src/report/html/askama.toml")]
struct Card<'a> {
    finding: &'a Finding,
    file: &'a str,
    id: Option<String>,
    problems: Vec<Problem>,
    hidden_problems: usize,
    panels: Vec<Panel>,
    undrawn: Vec<(Role, String)>,
}

#[derive(Template)]
#[template(path = "page.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    summary: &'a Summary,
    verdict: Verdict,
    listed: u64,
    inputs: Vec<&'a InputSummary>,
    codes: Vec<CodeBar>,
    listed_codes: CodeSet,
    heat: Vec<Vec<HeatCell>>,
    strips: Vec<Strip<'a>>,
    strips_top: String,
}

impl Writer for Html {
    fn finding(&mut self, finding: &Finding, _: &mut dyn Write) -> io::Result<()> {
        self.tally.add(finding);
        if finding.listing == Listing::Past || (finding.listing == Listing::Open && self.listed == LISTED) {
            return Ok(());
        }
        self.listed += 1;
        self.listed_codes = self.listed_codes.iter().chain(finding.codes().iter()).collect();
        let panels = panels(&finding.grids, &finding.problems);
        let (problems, hidden_problems) = finding.first_problems(PROBLEMS_SHOWN);
        let file = finding.file();
        let card = Card {
            finding,
            // A long path ends with what tells it from the others.
            file: &file[file.ceil_char_boundary(file.len().saturating_sub(TEXT_SHOWN))..],
            id: finding.id().map(|id| excerpt(id.as_bytes(), TEXT_SHOWN / 2)),
            problems,
            hidden_problems,
            undrawn: undrawn(finding, &panels, TEXT_SHOWN),
            panels,
        };
        card.write_into(&mut self.cards)
    }

    fn needs(&self) -> Needs {
        Needs::at_most(LISTED).and_the_rest()
    }

    fn finish(&mut self, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        let (strips, strips_top) = self.tally.strips(summary);
        let page = Page {
            summary,
            verdict: summary.verdict(),
            listed: self.listed,
            inputs: charts::table_rows(summary),
            codes: charts::code_bars(summary),
            listed_codes: self.listed_codes,
            heat: self.tally.heat_map(),
            strips,
            strips_top,
        };
        page.write_into(out)?;
        self.cards.rewind()?;
        io::copy(self.cards.get_mut(), out)?;
        out.write_all(b"\n</div>\n</main>\n</body>\n</html>\n")
    }
}
