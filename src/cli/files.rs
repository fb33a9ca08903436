//! The command's way with output files, for a program that is not the command.

use std::io::Write;
use std::path::PathBuf;

use super::args::ReportArgs;
use super::check::approve_split_names;
use super::export_name;
use super::output::{self, Output, Plan, Wanted};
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
        let (mut sides, [mut report, mut summary_out, mut valid, mut invalid]) =
            self.open(&plan, export.as_mut()).map_err(|it| match it {
                Failure::Message(message) => Error::new(ErrorCode::Usage, message),
                Failure::ClosedPipe => Error::writing(&std::io::ErrorKind::BrokenPipe.into()),
            })?;
        let outputs = [&report, &summary_out, &valid, &invalid].into_iter().flatten().chain(&sides);
        let own: Vec<PathBuf> = outputs.flat_map(Output::paths).map(PathBuf::from).collect();
        let inputs = inputs.into_iter().map(|input| input.except(&own));
        let mut validator = validator.except(&own);
        approve_split_names(&mut validator, [&self.valid, &self.invalid]);
        if let Some(out) = &mut valid {
            validator = validator.valid_out(out);
        }
        if let Some(out) = &mut invalid {
            validator = validator.invalid_out(out);
        }
        if let Some((_, export)) = &export {
            validator = validator.export(export, sides.iter_mut().map(|out| out as &mut (dyn Write + Send)).collect());
        }
        let summary = match report.as_mut().map(|out| Report::new(self.format().unwrap_or_default(), out)) {
            Some(mut report) => validator.run(inputs, &mut [&mut *sink as &mut dyn Sink, &mut report]),
            None => validator.run(inputs, sink),
        }?;
        let keep = || {
            if let Some(out) = &mut summary_out {
                out.write_all((serde_json::to_string_pretty(&summary)? + "\n").as_bytes())?;
            }
            let closed =
                sides.into_iter().chain([valid, invalid, summary_out, report].into_iter().flatten()).map(Output::close);
            output::commit(&closed.collect::<Result<Vec<_>, _>>()?)
        };
        if summary.verdict() != Verdict::Failed {
            keep().map_err(|error| Error::writing(&error))?;
        }
        Ok(summary)
    }

    fn format(&self) -> Option<ReportFormat> {
        self.format.or_else(|| ReportArgs::format_of(self.report.as_ref()?))
    }

    /// Sets the format of `export`.
    fn open(
        &self,
        plan: &Plan<'_>,
        export: Option<&mut (PathBuf, Export)>,
    ) -> Result<(Vec<Output>, [Option<Output>; 4]), Failure> {
        let sides = export.map_or(Ok(Vec::new()), |(name, export)| export_name::resolve(name, export, plan.options))?;
        let formats = &format!("a report is {}", ReportFormat::choices());
        let report = self.report.as_deref().map(|path| Wanted::report(Some(path), self.format().is_some(), formats));
        let summary = self.summary.as_deref().map(Wanted::summary);
        let [valid, invalid] = [&self.valid, &self.invalid].map(|path| Some(Wanted::records(path.as_ref()?, None)));
        plan.open(
            sides.iter().map(|path| Wanted::records(path, None)).collect(),
            [report.transpose()?, summary.transpose()?, valid, invalid],
        )
    }
}
