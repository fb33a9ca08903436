//! The small subcommands.

use std::ffi::OsStr;
use std::io::{self, IsTerminal, Read, Write};
use std::time::Duration;

use crate::generate::Recipe;
use crate::{BoxShape, Error, Explanation, Verdict};
use clap::CommandFactory;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::args::{Cli, ExplainArgs, GenerateArgs, MachineArgs};
use super::console::{screen, stdout_paint};
use super::inputs::refuse_second_standard_input;
use super::output::{self, Destination, Promise};
use super::status::{Failure, Status};

/// Far more than any spelling of one grid takes.
const GRID_LIMIT: u64 = 1 << 20;

pub fn explain(args: &ExplainArgs, machine: &MachineArgs) -> Result<Status, Failure> {
    refuse_second_standard_input([&args.grid, &args.puzzle].into_iter().flatten())?;
    let solution = args.grid.as_deref().map(read_grid).transpose()?;
    let puzzle = args.puzzle.as_deref().map(read_grid).transpose()?;
    let explanation = Explanation::new(solution.as_deref(), puzzle.as_deref(), &args.options(machine)?);
    if args.steps
        && let Some(puzzle) = &explanation.grids.puzzle
        && puzzle.shape != BoxShape::CLASSIC
    {
        return Err(Error::wrong_size(&puzzle.shape.size(), "--steps", "9x9").into());
    }
    let steps = if args.steps { explanation.steps().unwrap_or_default() } else { Vec::new() };
    print(explanation.to_text(screen(stdout_paint(), io::stdout().is_terminal()), &steps).as_bytes())?;
    match explanation.verdict() {
        Verdict::Failed => Err(Failure::Message("the puzzle was not solved".to_owned())),
        verdict => Ok(verdict.into()),
    }
}

/// The argument itself, or standard input if it is `-`.
fn read_grid(argument: &OsStr) -> Result<Vec<u8>, Failure> {
    if argument != "-" {
        return Ok(argument.as_encoded_bytes().to_vec());
    }
    let mut bytes = Vec::new();
    let read = io::stdin().take(GRID_LIMIT).read_to_end(&mut bytes);
    let length = read.map_err(|error| Failure::Message(format!("-: cannot read: {error}")))?;
    if length as u64 == GRID_LIMIT {
        return Err(Failure::Message("-: this is too long for one grid; check it without `explain`".to_owned()));
    }
    Ok(bytes)
}

pub fn generate(args: &GenerateArgs, machine: &MachineArgs) -> Result<Status, Failure> {
    output::refuse_false_name(args.output.as_deref(), Some(Promise::Table), "generated records are lines or CSV")?;
    let mut out = Destination::of(args.output.as_deref())?.open()?;
    let &GenerateArgs { records, seed, pairs, invalid, shape, .. } = args;
    let recipe = Recipe { records, seed, pairs, invalid, shape };
    let written = if machine.quiet || !io::stderr().is_terminal() || out.is_where_errors_go() {
        recipe.write(machine.threads(), &mut out)
    } else {
        recipe.write(machine.threads(), &mut WithBar::new(&mut out, records))
    };
    unless_pipe_closed(written)?;
    output::commit(&[out.close()?])?;
    Ok(Status::Valid)
}

/// Shows how many lines have been written, until it is dropped.
struct WithBar<W> {
    out: W,
    bar: ProgressBar,
}

impl<W> WithBar<W> {
    const BAR: &str = "{wide_bar} {percent:>3}% {human_pos}/{human_len} records, {eta} left";

    /// The bar appears only after this. `generate -n 10M | head` has ended by then, so no bar lands among its lines.
    const DELAY: Duration = Duration::from_millis(100);

    fn new(out: W, records: u64) -> Self {
        let bar = ProgressBar::with_draw_target(Some(records), ProgressDrawTarget::hidden());
        if let Ok(style) = ProgressStyle::with_template(Self::BAR) {
            bar.set_style(style);
        }
        WithBar { out, bar: bar.with_finish(ProgressFinish::AndClear) }
    }
}

impl<W: Write> Write for WithBar<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        if self.bar.is_hidden() && self.bar.elapsed() > Self::DELAY {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(memchr::memchr_iter(b'\n', &bytes[..written]).count() as u64);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

pub fn completions(shell: clap_complete::Shell) -> Result<Status, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    print(&script)
}

/// One page, with a section for each subcommand, so that one file is all there is to install.
pub fn man() -> Result<Status, Failure> {
    let mut definition = Cli::with_examples().disable_help_subcommand(true);
    let mut page = Vec::new();
    let main = clap_mangen::Man::new(definition.clone());
    main.render_title(&mut page)?;
    main.render_name_section(&mut page)?;
    main.render_synopsis_section(&mut page)?;
    main.render_description_section(&mut page)?;
    main.render_options_section(&mut page)?;
    for command in definition.get_subcommands_mut() {
        let name = command.get_name().to_owned();
        let manual =
            clap_mangen::Man::new(command.clone().bin_name(format!("sudoku-check {name}")).disable_help_flag(true));
        let mut section = Vec::new();
        manual.render_synopsis_section(&mut section)?;
        manual.render_description_section(&mut section)?;
        manual.render_options_section(&mut section)?;
        writeln!(page, ".SH \"{} COMMAND\"", name.to_uppercase())?;
        // The subcommand's own headings become paragraphs of its section.
        for line in String::from_utf8_lossy(&section).lines() {
            writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
        write_examples(&manual, ".PP", &mut page)?;
    }
    write_examples(&main, ".SH \"EXAMPLES AND EXIT STATUS\"", &mut page)?;
    main.render_version_section(&mut page)?;
    print(&page)
}

/// Writes what ends the command's `--help` under `heading`, with its lines kept as they are.
fn write_examples(manual: &clap_mangen::Man, heading: &str, page: &mut Vec<u8>) -> io::Result<()> {
    let mut examples = Vec::new();
    manual.render_extra_section(&mut examples)?;
    writeln!(page, "{}.fi", String::from_utf8_lossy(&examples).replace(".SH EXTRA\n", &format!("{heading}\n.nf\n")))
}

pub fn print(text: &[u8]) -> Result<Status, Failure> {
    unless_pipe_closed(Destination::of(None)?.open()?.write_all(text))?;
    Ok(Status::Valid)
}

/// These commands prove nothing about an input, so a reader that has seen enough is no failure.
fn unless_pipe_closed(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
