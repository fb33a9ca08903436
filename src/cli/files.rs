//! Lets another program, such as the Python binding, write output files as the command does.

use std::io::{self, Write};
use std::path::PathBuf;

use super::args::ReportArgs;
use super::export_name;
use super::outcome::write_summary_json;
use super::output::{self, Output, Plan, Wanted};
use super::split_name::approve_split_names;
use super::status::Failure;
use crate::{Error, ErrorCode, Export, Input, Report, ReportFormat, Sink, Summary, Validator, Verdict};

/// Files for a check to write, as the command does: each appears whole or not at all, is compressed
/// if its name says so, and never replaces an input or a dataset that could be one.
/// No signal handler is installed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OutputFiles {
    /// Where the report goes.
    pub report: Option<PathBuf>,
    /// The report's format. By default, its extension picks one.
    pub format: Option<ReportFormat>,
    /// Where the summary goes, as JSON.
    pub summary: Option<PathBuf>,
    /// Where the valid records go.
    pub valid: Option<PathBuf>,
    /// Where the invalid records go.
    pub invalid: Option<PathBuf>,
    /// Where an export goes, with `{split}` for the name of each side. Its extension picks the format.
    pub export: Option<(PathBuf, Export)>,
}

impl OutputFiles {
    /// Does [`Validator::run`], and keeps the files unless the verdict is [`Verdict::Failed`].
    ///
    /// # Errors
    ///
    /// If the run is refused, or a file cannot be written or has the name of another format.
    pub fn run(&self, validator: Validator<'_>, inputs: Vec<Input<'_>>, sink: &mut dyn Sink) -> Result<Summary, Error> {
        let paths = validator.other_paths().chain(inputs.iter().filter_map(Input::as_path));
        let plan = Plan { inputs: paths.collect(), options: validator.options() };
        let mut export = self.export.clone();
        let mut outputs = self.open(&plan, export.as_mut()).map_err(|failure| match failure {
            Failure::Message(message) => Error::new(ErrorCode::Usage, message),
            Failure::ClosedPipe => Error::writing(&io::ErrorKind::BrokenPipe.into()),
        })?;
        let own = outputs.paths();
        let inputs = inputs.into_iter().map(|input| input.except(&own));
        let mut validator = validator.except(&own);
        approve_split_names(&mut validator, [&self.valid, &self.invalid]);
        if let Some(out) = &mut outputs.valid {
            validator = validator.valid_out(out);
        }
        if let Some(out) = &mut outputs.invalid {
            validator = validator.invalid_out(out);
        }
        if let Some((_, export)) = &export {
            let sides = outputs.sides.iter_mut().map(|out| out as &mut (dyn Write + Send)).collect();
            validator = validator.export(export, sides);
        }
        let summary = match outputs.report.as_mut().map(|out| Report::new(self.format().unwrap_or_default(), out)) {
            Some(mut report) => validator.run(inputs, &mut [&mut *sink as &mut dyn Sink, &mut report]),
            None => validator.run(inputs, sink),
        }?;
        if summary.verdict() != Verdict::Failed {
            outputs.keep(&summary).map_err(|error| Error::writing(&error))?;
        }
        Ok(summary)
    }

    fn format(&self) -> Option<ReportFormat> {
        self.format.or_else(|| ReportArgs::format_of(self.report.as_ref()?))
    }

    /// Opens the files. It also sets the format of `export`, from its name.
    fn open(&self, plan: &Plan<'_>, export: Option<&mut (PathBuf, Export)>) -> Result<OpenFiles, Failure> {
        let side_paths = match export {
            Some((name, export)) => export_name::resolve(name, export, plan.options)?,
            None => Vec::new(),
        };
        let sides = side_paths.iter().map(|path| Wanted::records(path, None)).collect();
        let formats = &format!("a report is {}", ReportFormat::choices());
        let report = self.report.as_deref().map(|path| Wanted::report(Some(path), self.format().is_some(), formats));
        let summary = self.summary.as_deref().map(Wanted::summary);
        let [valid, invalid] = [&self.valid, &self.invalid].map(|path| Some(Wanted::records(path.as_ref()?, None)));
        let (sides, [report, summary, valid, invalid]) =
            plan.open(sides, [report.transpose()?, summary.transpose()?, valid, invalid])?;
        Ok(OpenFiles { sides, report, summary, valid, invalid })
    }
}

struct OpenFiles {
    /// One for each side of an export.
    sides: Vec<Output>,
    report: Option<Output>,
    summary: Option<Output>,
    valid: Option<Output>,
    invalid: Option<Output>,
}

impl OpenFiles {
    /// The paths that a folder or a pattern must leave out.
    fn paths(&self) -> Vec<PathBuf> {
        let others = [&self.report, &self.summary, &self.valid, &self.invalid].into_iter().flatten();
        others.chain(&self.sides).flat_map(Output::paths).map(PathBuf::from).collect()
    }

    /// Writes the summary, and gives every file its name.
    fn keep(mut self, summary: &Summary) -> io::Result<()> {
        if let Some(out) = &mut self.summary {
            write_summary_json(summary, out)?;
        }
        let others = [self.valid, self.invalid, self.summary, self.report].into_iter().flatten();
        let closed = self.sides.into_iter().chain(others).map(Output::close);
        output::commit(&closed.collect::<io::Result<Vec<_>>>()?)
    }
}
