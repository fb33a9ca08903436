//! The commands, and the flags that name files or concern the process. Those that set options are in `flags.rs`.

mod export;
mod given;
mod help;
mod options;
mod order;

use std::ffi::OsString;
use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{
    ArgGroup, ArgMatches, Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum, ValueHint,
};

use super::flags::COMPARISON;
use super::values::{count, samples, share};
use crate::{BoxShape, Column, ReportFormat};
pub use export::{ExportArgs, ExportCommand};
use given::{AuditFlags, Given, GroupingFlags, InputFlags, LimitFlags};
pub use help::print_screen;
use order::Order;

/// Validate Sudoku datasets, and report every invalid record
///
/// Reads one grid a line, CSV and other tables, nine-line grids, JSON, Parquet, Arrow and NumPy
/// arrays; plain, compressed, or in archives and folders. The format, the columns and the size of
/// the grids are recognised from the content.
#[derive(Parser)]
#[command(name = "sudoku-check", version, max_term_width = 100)]
#[command(override_usage = "sudoku-check [OPTIONS] [FILE]...\n       sudoku-check <COMMAND>")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub check: CheckArgs,
    #[command(flatten)]
    pub machine: MachineArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Score a model's answers, bare or among words
    Score(ScoreArgs),
    /// Write the valid records as a new dataset: convert, sample, split and augment
    Export(ExportArgs),
    /// Write each puzzle with its solution
    ///
    /// It is short for `export --unique --columns puzzle,@solution`.
    Solve(ExportArgs),
    /// Write each puzzle with its difficulty
    ///
    /// It is short for `export --unique --columns puzzle,@rating,@level,@technique`.
    Rate(ExportArgs),
    /// Draw one grid and say what is wrong with it, or solve and rate one puzzle
    Explain(ExplainArgs),
    /// Write a seeded dataset
    Generate(GenerateArgs),
    /// Measure throughput on this machine
    Bench(BenchArgs),
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
}

#[derive(Args)]
pub struct CheckArgs {
    /// Datasets, folders or patterns to check; `-`, or none with input piped, reads standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub columns: ColumnArgs,
    #[command(flatten)]
    pub audit: AuditArgs,
    #[command(flatten)]
    pub report: ReportArgs,
    #[arg(skip)]
    pub order: Order,
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct ColumnArgs {
    #[command(flatten)]
    flags: Given<InputFlags>,
    /// Take each record's puzzle from FILE: by id if both have ids, and otherwise by position
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub puzzles_from: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Audit", group = ArgGroup::new(COMPARISON).multiple(true))]
pub struct AuditArgs {
    #[command(flatten)]
    flags: Given<AuditFlags>,
    /// Flag a record that also occurs in FILE (repeatable)
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, group = COMPARISON)]
    pub against: Vec<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct ReportArgs {
    /// Write the report to FILE; its extension picks the format
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    /// The report's format [default: text]
    #[arg(short, long, value_name = "FORMAT")]
    format: Option<ReportFormat>,
    /// Also write the summary to FILE, as JSON
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub summary: Option<PathBuf>,
    #[command(flatten)]
    limits: Given<LimitFlags>,
    /// Copy the valid records to FILE
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub valid_out: Option<PathBuf>,
    /// Copy the invalid records to FILE
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub invalid_out: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "General")]
pub struct MachineArgs {
    /// The number of threads [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", global = true, value_parser = clap::value_parser!(u16).range(..=1024))]
    threads: Option<u16>,
    /// The instruction set; one that the CPU lacks is an error
    #[arg(long, global = true, default_value = "auto", value_parser = ["auto", "portable", "avx2", "avx512", "neon"])]
    kernel: String,
    /// Read files instead of mapping them into memory
    #[arg(long, global = true)]
    pub no_mmap: bool,
    /// Print no progress or totals on standard error, only errors and hints
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, value_name = "WHEN", global = true, default_value = "auto")]
    pub color: ColorChoice,
}

#[derive(Args)]
#[command(mut_arg("solution", |arg| arg.long("label").help("The column or key with the right answers")))]
#[command(mut_arg("puzzles-only", |arg| arg.help("Score by the puzzles alone, and expect no labels")))]
#[command(mut_arg("solutions-only", |arg| arg.help("Score by the labels alone, and expect no puzzles")))]
pub struct ScoreArgs {
    /// Datasets, folders or patterns to score together; `-`, or none with input piped, reads standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
    /// The column or key with the model's answers: a name, or a position from 1 such as 3 or '#3'
    #[arg(long, value_name = "COL", help_heading = "Input")]
    pub prediction: Option<Column>,
    /// Count only an answer that stands in an `<answer>` tag
    #[arg(long, help_heading = "Input")]
    pub answer_tag: bool,
    #[command(flatten)]
    pub columns: ColumnArgs,
    /// Take each record's label from FILE: by id if both have ids, and otherwise by position
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Input")]
    pub labels_from: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Output")]
    grouping: Given<GroupingFlags>,
    /// Also estimate pass@k, as in 1,8, from the records that share an id or a puzzle
    #[arg(long, value_name = "K", value_delimiter = ',', value_parser = samples, help_heading = "Output")]
    pub pass_at: Vec<NonZeroU32>,
    /// Write each record's own figures to FILE, as CSV or JSON Lines by its extension
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    pub rows: Option<PathBuf>,
    /// Write the report to FILE; its extension picks the format
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// The report's format [default: text]
    #[arg(short, long, value_name = "FORMAT", help_heading = "Output")]
    format: Option<ScoreFormat>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ScoreFormat {
    #[value(alias = "txt")]
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
}

#[derive(Args)]
pub struct ExplainArgs {
    /// A solution in any spelling, or `-` to read one from standard input
    #[arg(allow_hyphen_values = true, required_unless_present = "puzzle")]
    pub grid: Option<OsString>,
    /// The puzzle whose clues it should keep; with no GRID, the puzzle to solve
    #[arg(long, value_name = "PUZZLE", allow_hyphen_values = true)]
    pub puzzle: Option<OsString>,
    /// List the steps that solve a 9x9 puzzle, each with its technique and what it places or removes
    #[arg(long, requires = "puzzle")]
    pub steps: bool,
    /// The rows and columns of one box, such as 3x2 [default: from the grids' size]
    #[arg(long = "box", value_name = "RxC")]
    box_shape: Option<BoxShape>,
    /// Each stored number is its digit plus N, and a blank is N
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true, hide_default_value = true)]
    offset: i16,
}

#[derive(Args)]
pub struct GenerateArgs {
    /// How many records, such as 1000, 50k or 10M
    #[arg(short = 'n', long = "count", value_name = "N", value_parser = count)]
    pub records: u64,
    /// The same seed gives the same file
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// Write `puzzle,solution` CSV instead of one solution a line
    #[arg(long)]
    pub pairs: bool,
    /// The rows and columns of one box, such as 2x2 for 4x4 grids or 4x4 for 16x16 ones
    #[arg(long = "box", value_name = "RxC", default_value_t)]
    pub shape: BoxShape,
    /// The share of records to damage, from 0 to 1
    #[arg(long, value_name = "RATE", default_value_t = 0.0, value_parser = share, allow_negative_numbers = true)]
    pub invalid: f64,
    /// Write to FILE instead of standard output
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct BenchArgs {
    /// The dataset for the pipeline's figures [default: a generated one]
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: Option<PathBuf>,
    /// A table, or JSON
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    pub format: BenchFormat,
    /// About how long to measure
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = clap::value_parser!(u16))]
    pub seconds: u16,
    #[command(flatten)]
    pub columns: ColumnArgs,
    #[command(flatten)]
    pub audit: AuditArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum BenchFormat {
    Text,
    Json,
}

impl Cli {
    /// The definition that `--help` and the man page show.
    pub fn with_examples() -> clap::Command {
        help::with_examples(Cli::command())
    }

    /// Exits on `--help`, `--version` and bad usage.
    pub fn from_command_line(args: Vec<OsString>) -> Cli {
        let mut command = Cli::with_examples();
        let matches = command.try_get_matches_from_mut(&args).unwrap_or_else(|error| match error.kind() {
            ErrorKind::DisplayHelp => help::screen_asked_for(&args).unwrap_or(error).exit(),
            _ => error.exit(),
        });
        // A checking flag before a subcommand would be ignored in silence.
        if let Some(name) = matches.subcommand_name()
            && let Some(stray) = first_checking_argument(&command, &matches)
        {
            let message =
                format!("'{stray}' cannot come before '{name}'; to check a file of that name, say './{name}'");
            command.error(ErrorKind::ArgumentConflict, message).exit();
        }
        let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        cli.check.order = Order::of(&matches, &["valid_out", "invalid_out"]);
        if let Some(Command::Export(args) | Command::Solve(args) | Command::Rate(args)) = &mut cli.command
            && let Some((_, matches)) = matches.subcommand()
        {
            args.order = Order::of(matches, &["output"]);
        }
        cli
    }
}

/// The first argument that was given to the main command, and that no subcommand shares.
fn first_checking_argument(command: &clap::Command, matches: &ArgMatches) -> Option<String> {
    let was_given = |id: &str| {
        // `value_source` would panic on an id that `matches` does not know.
        matches.try_contains_id(id).unwrap_or(false) && matches.value_source(id) == Some(ValueSource::CommandLine)
    };
    let mut arguments = command.get_arguments();
    arguments.find(|arg| !arg.is_global_set() && was_given(arg.get_id().as_str())).map(ToString::to_string)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Cli::command().debug_assert();
    }
}
