//! The main job: check datasets, and write the report and any other outputs.

use std::io::Write;
use std::path::PathBuf;

use super::args::{CheckArgs, MachineArgs, ReportArgs, print_screen};
use super::console::{BesideBar, Console, Painted, Shown, screen, stdout_paint};
use super::inputs::{Opener, or_standard_input, refuse_second_standard_input};
use super::outcome::{Outcome, Unfinished, print_not_written};
use super::output::{self, Output, Plan, Wanted, Written};
use super::split_name::approve_split_names;
use super::status::{Failure, Status};
use crate::report::Paint;
use crate::{Options, Report, ReportFormat, Validator};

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
    let shown = shown_by_report(args.report.format(), &out);
    let console = Console::new(machine.quiet, "invalid");
    let mut report = Unfinished::new(report(args.report.format(), &mut out, &console, &options));

    let mut validator = Validator::new(&options).on_event(|event| console.show(event));
    for reference in &args.audit.against {
        validator = validator.against(opener.input(reference));
    }
    if let Some(puzzles) = &args.columns.puzzles_from {
        validator = validator.puzzles_from(opener.input(puzzles));
    }
    approve_split_names(&mut validator, [&args.report.valid_out, &args.report.invalid_out]);
    if let Some(out) = &mut valid {
        validator = validator.valid_out(out);
    }
    if let Some(out) = &mut invalid {
        validator = validator.invalid_out(out);
    }
    let summary = validator.run(files.iter().map(|file| opener.input(file)), &mut report)?;

    // The report ends last, so that it can tell of any other output's failure.
    let mut outcome = Outcome { summary, console: &console };
    let splits: Vec<Output> = [valid, invalid].into_iter().flatten().collect();
    let split_names: Vec<String> = splits.iter().filter_map(Output::staged_name).map(String::from).collect();
    let mut written = outcome.close_datasets(splits);
    let mut summary_out = summary_out.and_then(|out| outcome.write_summary(Ok(out)));
    let finished = report.end(&outcome.summary);
    let report = outcome.note(finished.and_then(|()| out.close()));
    // The summary does not tell of the report's failure yet, so it is written again if nobody can have seen it.
    if report.is_none() {
        summary_out = summary_out.and_then(Written::retract).and_then(|place| outcome.write_summary(place.open()));
    }

    let summary = outcome.summary;
    console.finish(&summary, options.kernel, shown);
    // An incomplete report says that it is. Half a split would pass for a whole one, so it is dropped.
    if !summary.complete {
        written.clear();
        for name in split_names {
            print_not_written(&name);
        }
    }
    written.extend(summary_out.into_iter().chain(report));
    output::commit(&written)?;
    Ok(summary.verdict().into())
}

/// What the report shows on the screen, or in the log, that standard error goes to.
fn shown_by_report(format: ReportFormat, out: &Output) -> Shown {
    if format != ReportFormat::Text || !out.is_where_errors_go() {
        Shown::Nothing
    } else if out.is_terminal() {
        Shown::CountsAndHints
    } else {
        Shown::Counts
    }
}

fn report<'a>(
    format: ReportFormat,
    out: &'a mut Output,
    console: &'a Console,
    options: &Options,
) -> Report<Box<dyn Write + Send + 'a>> {
    let paint = if out.is_stdout() { stdout_paint() } else { Paint::Plain };
    let is_terminal = out.is_terminal();
    let out = BesideBar::new(out, is_terminal, console);
    match format {
        ReportFormat::Text => Report::for_screen(Box::new(Painted(out)), screen(paint, is_terminal), options),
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
    plan.open_with_report(report, [summary, valid, invalid])
}
