//! The text report for a person: short, with the first grids drawn and each hint before its findings.

use std::io::{self, Write};

use super::paint::Tone;
use super::screen::Screen;
use super::text::write_lines;
use super::totals::{hint_line, totals};
use super::{Findings, Needs, Writer};
use crate::check::HintKind;
use crate::finding::{Finding, Hint, HintCode, Listing, Summary};
use crate::options::Options;
use crate::text::{counted, visible};

/// How many findings are listed, and how many of them have their grids drawn.
const LISTED: u64 = 20;
const DRAWN: usize = 3;

/// How many bytes are shown of a value that cannot be drawn, and of an id.
const TEXT_SHOWN: usize = 120;
const ID_SHOWN: usize = 40;

/// How many findings with one known cause are listed. More would push their hint off the screen.
const LISTED_FOR_A_CAUSE: usize = 3;

/// A weak model's grid has dozens of problems, which would push everything else off the screen.
const PROBLEMS_BESIDE_DRAWING: usize = 8;
const PROBLEMS_ALONE: usize = 4;

pub struct Terminal {
    screen: Screen,
    /// Needed to word the hints.
    options: Options,
    /// How many findings were listed, had their grids drawn, and had their values quoted instead.
    listed: u64,
    drawn: usize,
    quoted: usize,
    /// The causes of the listed findings. Each occurs up to `LISTED_FOR_A_CAUSE` times.
    causes: Vec<HintCode>,
    ends_with_gap: bool,
}

impl Terminal {
    pub fn new(screen: Screen, options: &Options) -> Terminal {
        let options = options.clone();
        Terminal { screen, options, listed: 0, drawn: 0, quoted: 0, causes: Vec::new(), ends_with_gap: true }
    }

    fn show(&mut self, finding: &Finding, hints: &[HintKind], out: &mut dyn Write) -> io::Result<()> {
        let (mut text, mut has_enough_of_cause) = (String::new(), false);
        for hint in hints {
            let seen = self.causes.iter().filter(|&&cause| cause == hint.code()).count();
            if seen == 0 {
                let (file, message) = (finding.file().to_owned(), hint.message(&self.options));
                text += &hint_line(&Hint { code: hint.code(), file, line: finding.line, message }, self.screen.paint);
            }
            if seen < LISTED_FOR_A_CAUSE {
                self.causes.push(hint.code());
            }
            has_enough_of_cause = seen == LISTED_FOR_A_CAUSE;
        }
        if has_enough_of_cause && text.is_empty() && finding.listing == Listing::Open {
            return Ok(());
        }
        self.listed += 1;

        let panels = if self.drawn < DRAWN && hints.is_empty() { finding.panels() } else { Vec::new() };
        let most = if panels.is_empty() { PROBLEMS_ALONE } else { PROBLEMS_BESIDE_DRAWING };
        text += &self.problem_lines(finding, if hints.is_empty() { most } else { 1 });
        let mut text = self.screen.wrap(&text);
        if self.drawn < DRAWN && self.quoted < DRAWN {
            let values = finding.undrawn(&panels, TEXT_SHOWN);
            self.quoted += usize::from(!values.is_empty());
            text.extend(values.iter().map(|(role, value)| format!("  {role}: {}\n", visible(value))));
        }
        self.ends_with_gap = !panels.is_empty();
        if !panels.is_empty() {
            self.drawn += 1;
            text.extend([&self.screen.draw(&panels, repeated_records(finding)), "\n"]);
        }
        out.write_all(text.as_bytes())?;
        out.flush()
    }

    /// A line for about `most` problems. The first has the record's id.
    fn problem_lines(&self, finding: &Finding, most: usize) -> String {
        let (shown, hidden) = finding.first_problems(most);
        let paint = self.screen.paint;
        let mut lines = Vec::new();
        write_lines(finding, &shown, paint, &mut lines);
        let mut text = String::from_utf8_lossy(&lines).into_owned();
        if let Some(id) = finding.id()
            && !id.is_empty()
            && let Some(end) = text.find('\n')
        {
            let id = crate::text::excerpt(id.as_bytes(), ID_SHOWN);
            text.insert_str(end, &format!(" {}", paint.apply(Tone::Strong, &format!("[id {}]", visible(&id)))));
        }
        if hidden > 0 {
            let more = format!("  and {} in this record", counted(hidden as u64, "more problem"));
            text.extend([&paint.apply(Tone::Faint, &more), "\n"]);
        }
        text
    }
}

/// The places of the records that `finding` repeats, to stand beside its drawing.
fn repeated_records(finding: &Finding) -> Vec<String> {
    let mut lines = Vec::new();
    for (origin, matching) in finding.problems.iter().filter_map(|problem| problem.twin()) {
        let line = origin.line.map(|line| format!(":{line}")).unwrap_or_default();
        let place =
            [format!("  {}{line}", visible(&origin.file)), format!("  record {}{}", origin.record, matching.proviso())];
        lines.extend([String::new(), "the same as".to_owned()].into_iter().chain(place));
    }
    lines
}

impl Writer for Terminal {
    fn finding(&mut self, finding: &Finding, out: &mut dyn Write) -> io::Result<()> {
        self.show(finding, &[], out)
    }

    fn findings(&mut self, findings: &Findings, out: &mut dyn Write) -> io::Result<()> {
        let mut causes = (0..).map(|nth| findings.verdicts.causes(nth));
        findings.try_for_each(|finding| self.show(finding, &causes.next().unwrap_or_default(), out))
    }

    fn needs(&self) -> Needs {
        Needs::at_most(LISTED)
    }

    fn finish(&mut self, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        let mut text = String::from(if self.ends_with_gap { "" } else { "\n" });
        let other_hints = summary.hints.iter().filter(|hint| !self.causes.contains(&hint.code));
        text.extend(other_hints.map(|hint| hint_line(hint, self.screen.paint)));
        // With no records there are only errors, which have been shown already.
        if summary.records > 0 {
            let mut shown = summary.clone();
            shown.listed = self.listed;
            text += &totals(&shown, self.screen.paint);
        }
        if self.listed < summary.invalid {
            text += "Get them all with -o report.csv or a pipe, or see them with -o report.html\n";
        }
        out.write_all(self.screen.wrap(&text).as_bytes())
    }
}
