//! The main job: check datasets, and write the report and any other outputs.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::records::{Dialect, Layout};
use crate::report::Paint;
use crate::{
    Error, ErrorCode, Event, Finding, Findings, InputFormat, Needs, Options, Report, ReportFormat, Sink, Summary,
    Validator,
};

use super::args::{CheckArgs, MachineArgs, ReportArgs, print_screen};
use super::console::{BesideBar, Console, Painted, Shown, print_error, screen, stdout_paint};
use super::inputs::{Opener, or_standard_input, refuse_second_standard_input};
use super::output::{self, Output, Plan, Promise, Wanted, Written};
use super::status::{Failure, Status};

pub fn run(args: &CheckArgs, machine: &MachineArgs) -> Result<Status, Failure> {
    let options = args.options(machine)?;
    let Some(files) = or_standard_input(&args.files) else {
        print_screen(None);
        return Ok(Status::Failed);
    };
    args.order.refuse_lost_references()?;
    let inputs = files.iter().chain(&args.audit.against).chain(&args.columns.puzzles_from);
    refuse_second_standard_input(inputs.clone())?;
    let plan = Plan { inputs: inputs.map(PathBuf::as_path).collect(), options: &options };
    let (mut out, [summary_out, mut valid, mut invalid]) = open_outputs(args, &plan)?;
    let opener = Opener::new([&summary_out, &valid, &invalid].into_iter().flatten().chain([&out]), machine);
    let shown = match args.report.format() == ReportFormat::Text && out.is_where_errors_go() {
        true if out.is_terminal() => Shown::CountsAndHints,
        true => Shown::Counts,
        false => Shown::Nothing,
    };
    let console = Console::new(machine.quiet, "invalid");
    let mut report = Unfinished::new(report(args.report.format(), &mut out, &console, &options));

    let input = |path: &Path| opener.input(path);
    let mut validator = Validator::new(&options).on_event(|event| console.show(event));
    for reference in &args.audit.against {
        validator = validator.against(input(reference));
    }
    if let Some(puzzles) = &args.columns.puzzles_from {
        validator = validator.puzzles_from(input(puzzles));
    }
    approve_split_names(&mut validator, [&args.report.valid_out, &args.report.invalid_out]);
    if let Some(out) = &mut valid {
        validator = validator.valid_out(out);
    }
    if let Some(out) = &mut invalid {
        validator = validator.invalid_out(out);
    }
    let summary = validator.run(files.iter().map(|file| input(file)), &mut report)?;

    // The report ends last, so that it can tell of any other output's failure.
    let mut outcome = Outcome { summary, console: &console };
    let splits: Vec<Output> = [valid, invalid].into_iter().flatten().collect();
    let split_names: Vec<String> = splits.iter().filter_map(Output::staged_name).map(String::from).collect();
    let mut written: Vec<Written> = splits.into_iter().map_while(|split| outcome.close_split(split)).collect();
    let mut summary_out = summary_out.and_then(|out| outcome.write_summary(Ok(out)));
    let finished = report.end(&outcome.summary);
    let report = outcome.note(finished.and_then(|()| out.close()));
    if report.is_none() {
        summary_out = summary_out.and_then(Written::retract).and_then(|place| outcome.write_summary(place.open()));
    }

    let summary = outcome.summary;
    console.finish(&summary, options.kernel, shown);
    // An incomplete report says that it is. Half a split would pass for a whole one, so it is dropped.
    if !summary.complete {
        written.clear();
        for name in split_names {
            print_error(&format!("{name}: not written, because the run did not finish"));
        }
    }
    written.extend(summary_out.into_iter().chain(report));
    output::commit(&written)?;
    Ok(summary.verdict().into())
}

/// A split keeps its input's format, so its name must not promise another.
pub fn approve_split_names<'a>(validator: &mut Validator<'a>, paths: [&'a Option<PathBuf>; 2]) {
    validator.approve_splits(Box::new(move |file, layout| {
        paths.into_iter().flatten().try_for_each(|path| verify_split_name(path, file, layout))
    }));
}

fn verify_split_name(path: &Path, input: &str, layout: &Layout) -> Result<(), Error> {
    let (written, name) = match (layout.dialect.format(), &layout.dialect) {
        (InputFormat::Table | InputFormat::Blocks, _) => (Promise::Table, "a table of text"),
        (InputFormat::Jsonl, _) => (Promise::Jsonl, "JSON Lines"),
        (InputFormat::Json, _) => (Promise::Json, "JSON"),
        (InputFormat::Parquet, _) => (Promise::Parquet, "Parquet"),
        (InputFormat::Arrow, _) => (Promise::Arrow, "Arrow"),
        (InputFormat::Npy, Dialect::Npz) => (Promise::Npz, "npz"),
        (InputFormat::Npy, _) => (Promise::Npy, "npy"),
        (InputFormat::Memory | InputFormat::Labelled, _) => return Ok(()),
    };
    let extension = output::format_extension(path);
    let is_false_tsv =
        extension.as_deref() == Some("tsv") && matches!(layout.dialect, Dialect::Separated(byte) if byte != b'\t');
    // `datasets` writes JSON Lines to `.json` files, and the split may be named as its input is.
    let is_named_like_input =
        layout.dialect.format().has_lines() && extension == output::format_extension(Path::new(input));
    let truth = format!("the records keep the format of {input}, which is {name}");
    match output::refuse_false_name(Some(path), (!is_false_tsv).then_some(written), &truth) {
        Err(Failure::Message(message)) if !is_named_like_input => Err(Error::new(ErrorCode::Usage, message)),
        _ => Ok(()),
    }
}

fn report<'a>(
    format: ReportFormat,
    out: &'a mut Output,
    console: &'a Console,
    options: &Options,
) -> Report<Box<dyn Write + Send + 'a>> {
    let (paint, watching) = (if out.is_stdout() { stdout_paint() } else { Paint::Plain }, out.is_terminal());
    let out = BesideBar { out, console: watching.then_some(console) };
    match format {
        ReportFormat::Text => Report::for_screen(Box::new(Painted(out)), screen(paint, watching), options),
        format => Report::new(format, Box::new(out)),
    }
}

/// The report; then the summary, the valid records and the invalid ones.
fn open_outputs(args: &CheckArgs, plan: &Plan<'_>) -> Result<(Output, [Option<Output>; 3]), Failure> {
    let ReportArgs { output, summary, valid_out, invalid_out, .. } = &args.report;
    let formats = &format!("a report is {}; rename it, or choose one with --format", ReportFormat::choices());
    let report = Wanted::report(output.as_deref(), args.report.chosen_format().is_some(), formats)?;
    let summary = summary.as_deref().map(Wanted::summary).transpose()?;
    let [valid, invalid] = [valid_out, invalid_out]
        .map(|path| path.as_deref().map(|path| Wanted::records(path, args.order.shard_after(path))));
    plan.open_with(report, [summary, valid, invalid])
}

/// A run's summary, which failures of its outputs can still change.
pub struct Outcome<'a> {
    pub summary: Summary,
    pub console: &'a Console,
}

impl Outcome<'_> {
    fn note<T>(&mut self, written: io::Result<T>) -> Option<T> {
        let fail = |error| {
            let error = Error::writing(&error);
            self.console.show(Event::Failed(&error));
            self.summary.errors.push(error);
            self.summary.complete = false;
        };
        written.map_err(fail).ok()
    }

    pub fn close_split(&mut self, split: Output) -> Option<Written> {
        if self.summary.complete { self.note(split.close()) } else { None }
    }

    pub fn write_summary(&mut self, out: io::Result<Output>) -> Option<Written> {
        let written = out.and_then(|mut out| {
            out.write_all((serde_json::to_string_pretty(&self.summary)? + "\n").as_bytes())?;
            out.close()
        });
        self.note(written)
    }
}

/// A report that the run leaves open, for the command to end.
pub struct Unfinished<S> {
    report: S,
    /// A run does not finish a sink that has failed.
    can_finish: bool,
}

impl<S: Sink> Unfinished<S> {
    pub fn new(report: S) -> Self {
        Unfinished { report, can_finish: false }
    }

    fn end(mut self, summary: &Summary) -> io::Result<()> {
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
