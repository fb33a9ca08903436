//! The receiving end of a run.

use std::io;

use crate::finding::{Finding, Summary};

/// Receives a run's findings in input order, and then its summary.
///
/// Calls come from any of the run's threads, but never two at once. An error ends the run.
/// `Vec<Finding>` is a sink that collects, and `()` is one that leaves just the summary.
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

    /// With a renderer, findings are turned to bytes on the workers and arrive through `rendered`.
    #[doc(hidden)]
    fn renderer(&self) -> Option<Renderer> {
        None
    }

    #[doc(hidden)]
    fn rendered(&mut self, _bytes: &[u8]) -> io::Result<()> {
        Ok(())
    }

    /// Without a renderer, takes each finding past the limit.
    #[doc(hidden)]
    fn unlisted(&mut self, _finding: &Finding) {}

    /// The limit on findings if the options set none.
    #[doc(hidden)]
    fn default_limit(&self) -> Option<u64> {
        None
    }
}

/// Turns findings into a report's bytes, on any thread.
#[derive(Clone, Copy, Debug)]
pub struct Renderer(pub(crate) fn(&[Finding], &mut Vec<u8>) -> io::Result<()>);

impl Sink for Vec<Finding> {
    fn finding(&mut self, finding: &Finding) -> io::Result<()> {
        self.push(finding.clone());
        Ok(())
    }
}

impl Sink for () {
    fn finding(&mut self, _: &Finding) -> io::Result<()> {
        Ok(())
    }
}
