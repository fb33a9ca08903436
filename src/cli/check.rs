//! The main job: check datasets, and write the report and any other outputs.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use sudoku_check::unstable::Paint;
use sudoku_check::{Input, Options, Report, ReportFormat, Summary, Validator};

use super::args::{CheckArgs, Cli, MachineArgs};
use super::console::{BesideBar, Console, print_error, stdout_paint};
use super::output::{self, Destination, Output};
use super::status::{Failure, Status};

const STANDARD: &str = "-";

struct Outputs {
    report: Output,
    summary: Option<Output>,
    valid: Option<Output>,
    invalid: Option<Output>,
}

pub fn run(args: &CheckArgs, machine: &MachineArgs) -> Result<Status, Failure> {
    let options = args.options(machine)?;
    let files = match &args.files[..] {
        [] if io::stdin().is_terminal() => {
            let _ = write!(anstream::stderr(), "{}", Cli::command().render_help().ansi());
            return Ok(Status::Failed);
        }
        [] => &[PathBuf::from(STANDARD)],
        files => files,
    };
    let mut outputs = Outputs::open(args, files.iter().chain(&args.audit.against))?;
    let counts_shown = args.report.format() == ReportFormat::Text && outputs.report.is_where_errors_go();
    let console = Console::new(machine.quiet);
    let summary = check(args, files, &options, &mut outputs, &console)?;
    console.finish(&summary, options.kernel, counts_shown);
    outputs.commit(&summary)?;
    Ok(summary.verdict().into())
}

fn check(
    args: &CheckArgs,
    files: &[PathBuf],
    options: &Options,
    outputs: &mut Outputs,
    console: &Console,
) -> Result<Summary, Failure> {
    let (is_stdout, watching) = (outputs.report.is_stdout(), outputs.report.is_terminal());
    let out = BesideBar { out: &mut outputs.report, console: watching.then_some(console) };
    let mut report = match args.report.format() {
        ReportFormat::Text => Report::for_screen(out, if is_stdout { stdout_paint() } else { Paint::Plain }, watching),
        format => Report::new(format, out),
    };
    let mut validator = Validator::new(options).on_event(|event| console.show(event));
    for reference in &args.audit.against {
        validator = validator.against(input(reference));
    }
    if let Some(out) = &mut outputs.valid {
        validator = validator.valid_out(out);
    }
    if let Some(out) = &mut outputs.invalid {
        validator = validator.invalid_out(out);
    }
    Ok(validator.run(files.iter().map(|file| input(file)), &mut report)?)
}

fn input(path: &Path) -> Input<'static> {
    if path == Path::new(STANDARD) { Input::stdin() } else { Input::path(path) }
}

impl Outputs {
    /// Fails before any work if an output cannot be written, or would overwrite something in use.
    fn open<'a>(args: &CheckArgs, inputs: impl Iterator<Item = &'a PathBuf> + Clone) -> Result<Outputs, Failure> {
        if inputs.clone().filter(|path| *path == Path::new(STANDARD)).count() > 1 {
            return Err(Failure::Message("standard input (-) can be read only once".to_owned()));
        }
        let report = Destination::of(args.report.output.as_deref())?;
        let optional = |path: &Option<PathBuf>| path.as_deref().map(|path| Destination::of(Some(path))).transpose();
        let (summary, valid, invalid) =
            (optional(&args.report.summary)?, optional(&args.report.valid_out)?, optional(&args.report.invalid_out)?);
        let all: Vec<&Destination> = [&summary, &valid, &invalid].into_iter().flatten().chain([&report]).collect();
        output::refuse_clashes(&all, inputs.map(PathBuf::as_path))?;
        let open = |destination: Option<Destination>| destination.map(Destination::open).transpose();
        Ok(Outputs { report: report.open()?, summary: open(summary)?, valid: open(valid)?, invalid: open(invalid)? })
    }

    /// An incomplete report says that it is. Half a split would pass for a whole one, so it is dropped.
    fn commit(mut self, summary: &Summary) -> Result<(), Failure> {
        let written = self.summary.as_mut().map_or(Ok(()), |out| {
            let json = serde_json::to_string_pretty(summary)? + "\n";
            out.write_all(json.as_bytes())
        });
        let mut splits: Vec<Output> = [self.valid, self.invalid].into_iter().flatten().collect();
        if !summary.complete {
            for name in splits.iter().filter_map(Output::staged_name) {
                print_error(&format!("{name}: not written, because the run did not finish"));
            }
            splits.clear();
        }
        output::commit(splits.into_iter().chain([self.report]).chain(self.summary).collect())?;
        Ok(written?)
    }
}
