//! Where findings go: the [`Sink`] trait, and a writer for each report format.

mod csv;
mod drawing;
mod escape;
mod explanation;
mod figures;
mod github;
mod histogram;
mod html;
mod json;
mod markdown;
mod markup;
mod paint;
mod recognise;
mod rows;
mod scores;
mod screen;
mod sink;
#[cfg(feature = "cli")]
mod terminal;
mod text;
mod text_charts;
mod totals;

use std::io::{self, BufWriter, Write};

pub(crate) use recognise::is_own_output;
use strum::VariantArray;

pub(crate) use paint::Paint;
#[cfg(feature = "cli")]
pub(crate) use paint::Tone;
pub use rows::RowFormat;
#[cfg(feature = "cli")]
pub(crate) use screen::Screen;
pub use sink::{Findings, Needs, Sink};
#[cfg(feature = "cli")]
pub(crate) use totals::{hint_line, totals};

use crate::finding::{Finding, Summary};

/// The formats of a [`Report`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum ReportFormat {
    /// `file:line: code: message` for each problem, then the counts.
    #[default]
    #[strum(to_string = "text", serialize = "txt")]
    Text,
    /// One row for each finding.
    Csv,
    /// One JSON object for each finding, each on a line.
    #[strum(to_string = "jsonl", serialize = "ndjson")]
    Jsonl,
    /// One JSON document with the findings and the summary.
    Json,
    /// One self-contained page with charts and drawn grids. It lists 1,000 findings by default.
    #[strum(to_string = "html", serialize = "htm")]
    Html,
    /// A workflow command for each finding, hint and error, which GitHub Actions shows as an annotation.
    Github,
    /// The totals and statistics as tables, for a dataset card. It lists no findings.
    #[strum(to_string = "markdown", serialize = "md")]
    Markdown,
}

impl ReportFormat {
    /// Every format with its name, which the Python binding takes.
    #[doc(hidden)]
    pub fn named() -> Vec<(&'static str, ReportFormat)> {
        ReportFormat::VARIANTS.iter().map(|&format| (format.into(), format)).collect()
    }

    /// `text, csv or json`, with every format.
    #[cfg(feature = "cli")]
    pub(crate) fn choices() -> String {
        let mut names: Vec<&str> = ReportFormat::VARIANTS.iter().map(Into::into).collect();
        let last = names.pop().unwrap_or_default();
        format!("{} or {last}", names.join(", "))
    }
}

/// Not derived, since clap would put each variant's documentation in `--help`.
#[cfg(feature = "cli")]
impl clap::ValueEnum for ReportFormat {
    fn value_variants<'a>() -> &'a [ReportFormat] {
        ReportFormat::VARIANTS
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        let name: &str = self.into();
        Some(clap::builder::PossibleValue::new(name).aliases(strum::EnumMessage::get_serializations(self)))
    }
}

/// A [`Sink`] that writes a report. It does its own buffering.
///
/// ```
/// use sudoku_check::{Input, Options, Report, ReportFormat, validate};
///
/// let mut csv = Vec::new();
/// let input = Input::reader("fives.txt", &[b'5'; 81][..]);
/// validate([input], &Options::default(), &mut Report::new(ReportFormat::Csv, &mut csv))?;
/// assert!(csv.starts_with(b"file,line,record,id,codes,message,puzzle,solution\nfives.txt,1,1,,row-repeat"));
/// # Ok::<(), sudoku_check::Error>(())
/// ```
pub struct Report<W: Write> {
    out: BufWriter<W>,
    writer: Box<dyn Writer>,
    /// One finding's text.
    scratch: Vec<u8>,
}

/// Writes one report format.
///
/// A format whose findings do not depend on each other gives a function in [`Needs::text`]. The
/// workers call that, and [`Writer::text`] gets the result. Any other format gets each finding.
trait Writer: Send {
    fn needs(&self) -> Needs;

    /// Takes the text of one or more findings.
    fn text(&mut self, text: &[u8], out: &mut dyn Write) -> io::Result<()> {
        out.write_all(text)
    }

    /// Takes a finding, if the format has no function for the workers.
    fn finding(&mut self, _: &Finding, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    fn findings(&mut self, findings: &Findings, out: &mut dyn Write) -> io::Result<()> {
        findings.try_for_each(|finding| self.finding(finding, out))
    }

    fn finish(&mut self, summary: &Summary, out: &mut dyn Write) -> io::Result<()>;
}

impl<W: Write + Send> Report<W> {
    /// A report in `format` that goes to `out`.
    pub fn new(format: ReportFormat, out: W) -> Report<W> {
        let writer: Box<dyn Writer> = match format {
            ReportFormat::Text => Box::new(text::Text(Paint::Plain)),
            ReportFormat::Csv => Box::new(csv::Csv::default()),
            ReportFormat::Jsonl => Box::new(json::JsonLines),
            ReportFormat::Json => Box::new(json::Json::default()),
            ReportFormat::Html => Box::new(html::Html::default()),
            ReportFormat::Github => Box::new(github::Github),
            ReportFormat::Markdown => Box::new(markdown::Markdown),
        };
        Report { out: BufWriter::with_capacity(32 << 10, out), writer, scratch: Vec::new() }
    }

    /// The text report as the command prints it: on a terminal it is drawn and short, and has the hints.
    #[cfg(feature = "cli")]
    pub(crate) fn for_screen(out: W, screen: Screen, options: &crate::Options) -> Report<W> {
        let writer: Box<dyn Writer> = match screen.width {
            Some(_) => Box::new(terminal::Terminal::new(screen, options)),
            None => Box::new(text::Text(screen.paint)),
        };
        Report { writer, ..Report::new(ReportFormat::Text, out) }
    }
}

impl<W: Write + Send> Sink for Report<W> {
    fn finding(&mut self, finding: &Finding) -> io::Result<()> {
        let Some(render) = self.needs().render else { return self.writer.finding(finding, &mut self.out) };
        self.scratch.clear();
        render(finding, &mut self.scratch);
        self.writer.text(&self.scratch, &mut self.out)
    }

    fn finish(&mut self, summary: &Summary) -> io::Result<()> {
        self.writer.finish(summary, &mut self.out)?;
        self.out.flush()
    }

    fn needs(&self) -> Needs {
        self.writer.needs()
    }

    fn findings(&mut self, findings: &Findings) -> io::Result<()> {
        let Some(ours) = self.needs().render else { return self.writer.findings(findings, &mut self.out) };
        // Behind a wrapper round two reports, the workers' text may be in the other's format.
        let has_our_text = findings.render.is_some_and(|theirs| std::ptr::fn_addr_eq(theirs, ours));
        if has_our_text && findings.rendered > 0 {
            self.writer.text(&findings.text, &mut self.out)?;
            return findings.try_for_each_from(findings.rendered, |finding| self.finding(finding));
        }
        findings.try_for_each(|finding| self.finding(finding))
    }
}

impl<W: Write> std::fmt::Debug for Report<W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Report").finish_non_exhaustive()
    }
}
