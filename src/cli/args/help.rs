//! What `-h` prints: one screen for each command, which starts with examples. `--help` ends with the same examples.

use std::ffi::OsString;
use std::fmt::Write as _;
use std::io::Write as _;

use clap::builder::{StyledStr, Styles};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, Command, CommandFactory};

use super::Cli;

/// The parts of a command's help that are written by hand. Each is a list of lines, which fit 80 columns when indented.
struct Page {
    examples: &'static [&'static str],
    /// The few options that `-h` shows.
    options: &'static [&'static str],
    exit_statuses: &'static [&'static str],
}

const CHECK: Page = Page {
    examples: &[
        "sudoku-check sudoku.csv                        Check solutions and clues",
        "sudoku-check sudoku.csv.gz -o report.html      Write a page to share",
        "sudoku-check sudoku.csv --valid-out clean.csv  Keep the good rows",
        "sudoku-check bank.txt --unique --duplicates    Audit a puzzle bank",
        "sudoku-check bank.csv --rate --by level        See how hard each level is",
        "sudoku-check test.csv --against train.csv      Find train/test leakage",
        "sudoku-check export sudoku.csv -o all.parquet  Convert the good rows",
        "sudoku-check score responses.jsonl             Score a model's answers",
    ],
    options: &[
        "--puzzle COL, --solution COL  Choose a column, by its name or its position",
        "--puzzles-from FILE           Take the puzzles from a second file",
        "--match equivalent            Also find repeats and leaks that are in disguise",
        "--max-findings N              List at most N invalid records",
    ],
    exit_statuses: &[
        "0  All input was read, and every record is valid",
        "1  At least one record is invalid",
        "2  The check could not be made or finished",
    ],
};

const SCORE: Page = Page {
    examples: &[
        "sudoku-check score responses.jsonl",
        "sudoku-check score responses.jsonl --by level -o table.md",
        "sudoku-check score samples.jsonl --pass-at 1,8",
        "sudoku-check score out.npy --puzzles-from x.npy --labels-from y.npy",
    ],
    options: &[
        "--prediction COL     The column or key with the model's answers",
        "--puzzle COL         The one with the puzzles, or with the prompts",
        "--label COL          The one with the right answers",
        "--puzzles-from FILE  Take the puzzles from another file",
        "--labels-from FILE   Take the right answers from another file",
        "--by COL             Give the figures for each value of a column, or of @level",
        "--pass-at K          Estimate pass@k from several samples of each puzzle",
        "--rows FILE          Write each record's own figures, as CSV or JSON Lines",
        "-o FILE              Write the report as text, .md or .json",
    ],
    exit_statuses: &["0  All input was read, however low the score", "2  The score could not be made or finished"],
};

const EXPORT_STATUSES: &[&str] = &[
    "0  All input was read, and every record is valid",
    "1  The invalid records were left out, and are listed on standard error",
    "2  The export could not be made or finished, and no file was written",
];

const EXPORT_OUTPUT: &str = "-o FILE            Write .csv, .jsonl, .json, .parquet, .txt, .npz or .npy";
const EXPORT_COLUMNS: &str = "--columns LIST     Choose the columns; * is all, and @rating is worked out";
const EXPORT_DUPLICATES: &str = "--duplicates       Leave out each record that repeats an earlier one";
const EXPORT_SAMPLE: &str = "--sample N         Keep N records; with --by COL, N of each group";

const EXPORT: Page = Page {
    examples: &[
        "sudoku-check export sudoku.csv --duplicates -o clean.parquet",
        "sudoku-check export bank.txt --columns puzzle,@solution,@level",
        "sudoku-check export sudoku.csv --split train=0.9,test=0.1 -o '{split}.csv'",
        "sudoku-check export train.csv --sample 10 --augment 1000 -o train.npz",
    ],
    options: &[
        EXPORT_OUTPUT,
        EXPORT_COLUMNS,
        "--unique           Leave out each puzzle that has no solution, or several",
        EXPORT_DUPLICATES,
        "--split SHARES     Divide the records so that no solution is on two sides",
        EXPORT_SAMPLE,
        "--augment N        Follow each record with N random equivalent copies",
        "--seed S           The same seed gives the same sample, sides and copies",
        "--output-offset N  In NumPy arrays, store each digit plus N",
    ],
    exit_statuses: EXPORT_STATUSES,
};

const SOLVE: Page = Page {
    examples: &[
        "sudoku-check solve bank.txt",
        "sudoku-check solve bank.txt -o pairs.parquet",
        "sudoku-check solve bank.csv --columns '*,@solution' -o solved.csv",
    ],
    options: &[EXPORT_OUTPUT, EXPORT_COLUMNS, EXPORT_DUPLICATES, EXPORT_SAMPLE],
    exit_statuses: EXPORT_STATUSES,
};

const RATE: Page = Page {
    examples: &[
        "sudoku-check rate bank.txt",
        "sudoku-check rate bank.csv --columns '*,@rating' -o rated.csv",
        "sudoku-check rate bank.csv --sample 1 --by @level",
    ],
    options: &[EXPORT_OUTPUT, EXPORT_COLUMNS, EXPORT_DUPLICATES, EXPORT_SAMPLE],
    exit_statuses: EXPORT_STATUSES,
};

const EXPLAIN: Page = Page {
    examples: &[
        "sudoku-check explain 1234341221434322",
        "sudoku-check explain --puzzle 12.4.41.2..3.32.",
        "sudoku-check explain --puzzle - --steps < puzzle.txt",
    ],
    options: &[
        "--puzzle PUZZLE  The clues that GRID should keep, or the puzzle to solve",
        "--steps          List the steps that solve a 9x9 puzzle",
    ],
    exit_statuses: &[
        "0  The grid is valid; or, with no grid, the puzzle has exactly one solution",
        "1  The grid or the puzzle has a problem",
        "2  The puzzle could not be solved, or its steps could not be listed",
    ],
};

const GENERATE: Page = Page {
    examples: &[
        "sudoku-check generate -n 1000",
        "sudoku-check generate -n 1k --pairs --invalid 0.01 --seed 7 -o sudoku.csv.gz",
        "sudoku-check generate -n 100 --pairs --box 2x2",
    ],
    options: &[
        "-n N            How many records, such as 1000, 50k or 10M",
        "--pairs         Write puzzles with their solutions, as CSV",
        "--invalid RATE  The share of records to damage, from 0 to 1",
        "--box RxC       The rows and columns of one box, such as 2x2 for 4x4 grids",
        "--seed S        The same seed gives the same file",
        "-o FILE         Write to FILE instead of standard output",
    ],
    exit_statuses: &[],
};

const BENCH: Page = Page {
    examples: &["sudoku-check bench", "sudoku-check bench sudoku.csv --unique --format json"],
    options: &["--seconds N      About how long to measure", "--format FORMAT  Print a table (text), or json"],
    exit_statuses: &[],
};

const COMPLETIONS: Page = Page {
    examples: &[
        "sudoku-check completions bash > sudoku-check.bash",
        "sudoku-check completions zsh > _sudoku-check",
        "sudoku-check completions fish > sudoku-check.fish",
        "sudoku-check completions powershell > sudoku-check.ps1",
    ],
    options: &[],
    exit_statuses: &[],
};

const MAN: Page = Page { examples: &["sudoku-check man > sudoku-check.1"], options: &[], exit_statuses: &[] };

impl Page {
    fn of(command: &Command) -> &'static Page {
        match command.get_name() {
            "score" => &SCORE,
            "export" => &EXPORT,
            "solve" => &SOLVE,
            "rate" => &RATE,
            "explain" => &EXPLAIN,
            "generate" => &GENERATE,
            "bench" => &BENCH,
            "completions" => &COMPLETIONS,
            "man" => &MAN,
            _ => &CHECK,
        }
    }
}

/// Ends the `--help` of `command`, and of each subcommand, with its examples and exit statuses.
pub(super) fn with_examples(command: Command) -> Command {
    let page = Page::of(&command);
    let mut text = StyledStr::new();
    write_section(&mut text, "Examples", page.examples);
    write_section(&mut text, "Exit status", page.exit_statuses);
    command.after_help(text).mut_subcommands(with_examples)
}

/// The screen that `args` ask for with `-h`, as the error by which clap prints help.
///
/// clap lays out `-h` and `--help` alike, and does not say which it saw. So `args` are parsed again, by a command whose
/// only way to ask for help is `-h`.
pub(super) fn screen_asked_for(args: &[OsString]) -> Option<clap::Error> {
    let mut command = Cli::command().disable_help_flag(true).disable_help_subcommand(true);
    command = command.arg(Arg::new("help").short('h').global(true).action(ArgAction::HelpShort));
    command.build();
    let error = with_screens(command).try_get_matches_from(args).err()?;
    (error.kind() == ErrorKind::DisplayHelp).then_some(error)
}

fn with_screens(mut command: Command) -> Command {
    let screen = screen_of(&mut command);
    command.override_help(screen).mut_subcommands(with_screens)
}

/// Prints the screen of a command that was given nothing to read. With no name, it is the main command's.
pub fn print_screen(subcommand: Option<&str>) {
    let mut main = Cli::command().disable_help_subcommand(true);
    main.build();
    let screen = match subcommand.and_then(|name| main.find_subcommand_mut(name)) {
        Some(subcommand) => screen_of(subcommand),
        None => screen_of(&mut main),
    };
    let _ = write!(anstream::stderr(), "{}", screen.ansi());
}

fn screen_of(command: &mut Command) -> StyledStr {
    let page = Page::of(command);
    let mut text = StyledStr::new();
    let _ = writeln!(text, "{}\n", command.get_about().cloned().unwrap_or_default());
    write_section(&mut text, "Examples", page.examples);
    let _ = writeln!(text, "{}\n", command.render_usage().ansi());
    write_section(&mut text, "Common options", page.options);
    if command.has_subcommands() {
        let names: Vec<&str> = command.get_subcommands().map(Command::get_name).collect();
        let _ = writeln!(text, "{} {}", heading("Commands"), names.join(", "));
        let _ = writeln!(text, "Each has its own -h. Use --help for every option, and for the exit statuses.");
    } else {
        let _ = writeln!(text, "Use --help for every option.");
    }
    text
}

/// Writes a heading, its lines and an empty line, or nothing if there are no lines.
fn write_section(text: &mut StyledStr, title: &str, lines: &[&str]) {
    if lines.is_empty() {
        return;
    }
    let _ = writeln!(text, "{}", heading(title));
    for line in lines {
        let _ = writeln!(text, "  {line}");
    }
    text.push_str("\n");
}

fn heading(title: &str) -> String {
    let style = *Styles::default().get_header();
    format!("{style}{title}:{style:#}")
}
