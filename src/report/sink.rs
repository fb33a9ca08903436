//! The receiving end of a run.

use std::io;

use crate::check::Verdicts;
use crate::finding::{Finding, Listing, Summary};

/// Receives a run's findings in input order, and then its summary.
///
/// Calls come from any of the run's threads, but never two at once. An error ends the run.
/// `Vec<Finding>` is a sink that collects, and `()` is one that leaves just the summary. An array of
/// sinks feeds them all.
///
/// ```
/// use sudoku_check::{Finding, Input, Options, Sink, validate};
///
/// struct Lines(Vec<u64>);
///
/// impl Sink for Lines {
///     fn finding(&mut self, finding: &Finding) -> std::io::Result<()> {
///         self.0.extend(finding.line());
///         Ok(())
///     }
/// }
///
/// let mut lines = Lines(Vec::new());
/// validate([Input::path("data/sample.csv")], &Options::default(), &mut lines)?;
/// assert_eq!(lines.0, [5, 12, 18]);
/// # Ok::<(), sudoku_check::Error>(())
/// ```
pub trait Sink: Send {
    /// Takes the next listed finding.
    fn finding(&mut self, finding: &Finding) -> io::Result<()>;

    /// Takes the totals. It is called even if inputs failed, unless this sink did.
    fn finish(&mut self, summary: &Summary) -> io::Result<()> {
        let _ = summary;
        Ok(())
    }

    /// What the run should prepare for this sink. A wrapper round a [`Report`](crate::Report)
    /// returns the report's.
    fn needs(&self) -> Needs {
        Needs::default()
    }

    /// Takes the next few findings. The run calls this, and by default it calls [`Sink::finding`]
    /// for each. A wrapper round a [`Report`](crate::Report) passes them on as they are, which
    /// lets the report use the text that the run's threads have written for it.
    fn findings(&mut self, findings: &Findings) -> io::Result<()> {
        findings.try_for_each(|finding| self.finding(finding))
    }
}

/// Appends one finding in a report's format.
pub(super) type Render = fn(&Finding, &mut Vec<u8>);

/// What a [`Sink`] wants of a run. By default that is every finding, up to the limit in the options.
#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    /// How many findings it lists if the options set no limit.
    pub(crate) limit: Option<u64>,
    /// It takes those past the limit too, to chart them or to choose among them.
    takes_all: bool,
    /// It wants only the summary.
    takes_none: bool,
    /// How a worker can turn a finding into the sink's text.
    pub(super) render: Option<Render>,
}

impl Needs {
    pub(super) fn text(render: Render) -> Needs {
        Needs { render: Some(render), ..Needs::default() }
    }

    pub(super) fn at_most(limit: u64) -> Needs {
        Needs { limit: Some(limit), ..Needs::default() }
    }

    pub(super) fn and_the_rest(self) -> Needs {
        Needs { takes_all: true, ..self }
    }
}

/// About how much memory one batch's findings may take while they wait for the sink.
const MOST_PREPARED: usize = 256 << 10;

/// Few findings take more bytes than this in any format of text.
const USUAL_TEXT: usize = 1024;

/// Findings that follow each other in one input.
pub struct Findings {
    pub(crate) verdicts: Verdicts,
    count: usize,
    /// The text of the first `rendered` findings, which a worker made with `render`.
    pub(super) text: Vec<u8>,
    pub(super) rendered: usize,
    pub(super) render: Option<Render>,
    /// For a sink with no `render`, the first findings as data. The rest are made when they are asked for.
    explained: Vec<Finding>,
}

impl Findings {
    /// The first `listed` of `verdicts`, unless the sink takes all. Also returns about how many
    /// bytes they come to.
    pub(crate) fn prepare(verdicts: Verdicts, listed: usize, needs: Needs) -> (Findings, usize) {
        let count = if needs.takes_all {
            verdicts.invalid.len()
        } else if needs.takes_none {
            0
        } else {
            listed
        };
        let (mut text, mut explained, mut size, mut done) = (Vec::new(), Vec::new(), 0, 0);
        let mut explainer = verdicts.explainer();
        if needs.render.is_some() && count > 0 {
            // The last finding may go past the limit.
            text.reserve(MOST_PREPARED.min(USUAL_TEXT * count) + USUAL_TEXT);
        }
        while done < count && size < MOST_PREPARED {
            let finding = explainer.finding(done);
            done += 1;
            if let Some(render) = needs.render {
                render(finding, &mut text);
                size = text.len();
            } else {
                size += size_of::<Finding>() + size_of_val(finding.problems());
                explained.push(finding.clone());
            }
        }
        let rendered = done - explained.len();
        (Findings { verdicts, count, text, rendered, render: needs.render, explained }, size * count / done.max(1))
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Shows each to `visit` in order, until that fails.
    ///
    /// # Errors
    ///
    /// The first that `visit` returns.
    pub fn try_for_each(&self, mut visit: impl FnMut(&Finding) -> io::Result<()>) -> io::Result<()> {
        self.explained.iter().try_for_each(&mut visit)?;
        self.try_for_each_from(self.explained.len(), visit)
    }

    pub(super) fn try_for_each_from(
        &self,
        first: usize,
        mut visit: impl FnMut(&Finding) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut explainer = self.verdicts.explainer();
        (first..self.count).try_for_each(|nth| visit(explainer.finding(nth)))
    }
}

impl std::fmt::Debug for Findings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Findings").field("len", &self.count).finish_non_exhaustive()
    }
}

impl Sink for Vec<Finding> {
    fn finding(&mut self, finding: &Finding) -> io::Result<()> {
        self.push(finding.clone());
        Ok(())
    }
}

/// Several sinks as one. Each gets every finding, up to the limit in the options.
impl<const N: usize> Sink for [&mut dyn Sink; N] {
    fn finding(&mut self, finding: &Finding) -> io::Result<()> {
        let is_listed = !matches!(finding.listing, Listing::Past);
        self.iter_mut().filter(|sink| is_listed || sink.needs().takes_all).try_for_each(|sink| sink.finding(finding))
    }

    fn finish(&mut self, summary: &Summary) -> io::Result<()> {
        self.iter_mut().try_for_each(|sink| sink.finish(summary))
    }

    fn needs(&self) -> Needs {
        Needs { takes_all: self.iter().any(|sink| sink.needs().takes_all), ..Needs::default() }
    }
}

impl Sink for () {
    fn finding(&mut self, _: &Finding) -> io::Result<()> {
        Ok(())
    }

    fn needs(&self) -> Needs {
        Needs { takes_none: true, ..Needs::default() }
    }
}
