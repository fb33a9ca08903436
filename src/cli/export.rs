//! Writes the records that pass a check as a new dataset, and lists the others on standard error.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::args::{ExportArgs, ExportCommand, MachineArgs, print_screen};
use super::console::{BesideBar, Console, Shown};
use super::export_name;
use super::inputs::{Opener, or_standard_input, refuse_second_standard_input};
use super::outcome::{Outcome, Unfinished, print_not_written};
use super::output::{self, Plan, Wanted};
use super::status::{Failure, Status};
use crate::text::counted;
use crate::{Event, Report, ReportFormat, Validator};

pub fn run(command: ExportCommand, args: &ExportArgs, machine: &MachineArgs) -> Result<Status, Failure> {
    let (options, mut export) = (args.options(command, machine)?, args.export(command)?);
    let Some(files) = or_standard_input(&args.files) else {
        print_screen(Some(command.into()));
        return Ok(Status::Failed);
    };
    args.order.refuse_lost_references()?;
    let inputs = files.iter().chain(&args.audit.against).chain(&args.reading.puzzles_from);
    refuse_second_standard_input(inputs.clone())?;
    let name = args.output.output.as_deref().unwrap_or(Path::new("-"));
    let paths = export_name::resolve(name, &mut export, &options)?;
    let plan = Plan { inputs: inputs.map(PathBuf::as_path).collect(), options: &options };
    let wanted = paths.iter().map(|path| Wanted::records(path, args.order.shard_after(path))).collect();
    let wanted_summary = args.output.summary.as_deref().map(Wanted::summary).transpose()?;
    let (mut outs, [summary_out]) = plan.open(wanted, [wanted_summary])?;
    let opener = Opener::new(outs.iter().chain(&summary_out), machine);
    let console = Console::new(machine.quiet, "invalid");

    let mut rows = vec![0; outs.len()];
    let mut validator = Validator::new(&options).on_event(|event| match event {
        Event::Exported { output, rows: written } => rows[output] = written,
        event => console.show(event),
    });
    for reference in &args.audit.against {
        validator = validator.against(opener.input(reference));
    }
    if let Some(puzzles) = &args.reading.puzzles_from {
        validator = validator.puzzles_from(opener.input(puzzles));
    }
    let mut beside_bar: Vec<_> = outs.iter_mut().map(|out| BesideBar::of_output(out, &console)).collect();
    let validator =
        validator.export(&export, beside_bar.iter_mut().map(|out| out as &mut (dyn Write + Send)).collect());
    // The console gives the totals, so the list of findings is never finished.
    let errors = BesideBar::new(io::stderr(), io::stderr().is_terminal(), &console);
    let mut findings = Unfinished::new(Report::new(ReportFormat::Text, errors));
    let summary = validator.run(files.iter().map(|file| opener.input(file)), &mut findings)?;
    drop(findings);

    let mut outcome = Outcome { summary, console: &console };
    let names: Vec<Option<String>> = outs.iter().map(|out| out.staged_name().map(String::from)).collect();
    let mut written = outcome.close_datasets(outs);
    let summary_out = summary_out.and_then(|out| outcome.write_summary(Ok(out)));
    let summary = outcome.summary;
    console.finish(&summary, options.kernel, Shown::Nothing);
    if !summary.complete {
        written.clear();
    }
    written.extend(summary_out);
    output::commit(&written)?;
    for (name, rows) in names.into_iter().zip(rows) {
        match name {
            Some(name) if summary.complete => console.note(&format!("{name}: wrote {}", counted(rows, "record"))),
            Some(name) => print_not_written(&name),
            None => {}
        }
    }
    Ok(summary.verdict().into())
}
