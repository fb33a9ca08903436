//! The end of a run. An output can still fail as it is closed, and the summary and the report must then say so.

use std::io::{self, Write};

use super::console::{Console, print_error};
use super::output::{Output, Written};
use crate::{Error, Event, Finding, Findings, Needs, Sink, Summary};

/// A run's summary, which failures of its outputs can still change.
pub struct Outcome<'a> {
    pub summary: Summary,
    pub console: &'a Console,
}

impl Outcome<'_> {
    /// If `written` is a failure, it is shown, and the run counts as incomplete.
    pub fn note<T>(&mut self, written: io::Result<T>) -> Option<T> {
        match written {
            Ok(value) => Some(value),
            Err(error) => {
                let error = Error::writing(&error);
                self.console.show(Event::Failed(&error));
                self.summary.errors.push(error);
                self.summary.complete = false;
                None
            }
        }
    }

    /// Closes the files of a split or an export. Once the run is incomplete, the rest are dropped.
    pub fn close_datasets(&mut self, outputs: Vec<Output>) -> Vec<Written> {
        let mut written = Vec::new();
        for out in outputs {
            if self.summary.complete {
                written.extend(self.note(out.close()));
            }
        }
        written
    }

    pub fn write_summary(&mut self, out: io::Result<Output>) -> Option<Written> {
        let written = out.and_then(|mut out| {
            write_summary_json(&self.summary, &mut out)?;
            out.close()
        });
        self.note(written)
    }
}

/// A report that the run leaves open, for the command to end.
pub struct Unfinished<S> {
    report: S,
    /// The run has asked to finish it, which it does not do after the report has failed.
    can_finish: bool,
}

impl<S: Sink> Unfinished<S> {
    pub fn new(report: S) -> Self {
        Unfinished { report, can_finish: false }
    }

    pub fn end(mut self, summary: &Summary) -> io::Result<()> {
        if self.can_finish { self.report.finish(summary) } else { Ok(()) }
    }
}

#[deny(clippy::missing_trait_methods)]
impl<S: Sink> Sink for Unfinished<S> {
    fn finding(&mut self, finding: &Finding) -> io::Result<()> {
        self.report.finding(finding)
    }

    fn finish(&mut self, _: &Summary) -> io::Result<()> {
        self.can_finish = true;
        Ok(())
    }

    fn needs(&self) -> Needs {
        self.report.needs()
    }

    fn findings(&mut self, findings: &Findings) -> io::Result<()> {
        self.report.findings(findings)
    }
}

pub fn write_summary_json(summary: &Summary, out: &mut Output) -> io::Result<()> {
    out.write_all((serde_json::to_string_pretty(summary)? + "\n").as_bytes())
}

pub fn print_not_written(name: &str) {
    print_error(&format!("{name}: not written, because the run did not finish"));
}
