//! The command line: flags, the terminal, output files and exit statuses.

mod args;
mod bench;
mod check;
mod console;
mod export;
mod export_name;
mod files;
mod flags;
mod inputs;
mod output;
mod score;
mod status;
mod tools;
mod values;

use std::ffi::OsString;
use std::sync::Mutex;

use args::{Cli, Command, Form};
pub use files::OutputFiles;
pub use flags::{BadValue, Flag};
use status::{Failure, Status};

/// Runs the command with `args`, of which the first is its own name, and returns its exit status.
///
/// It is for a process that is the command and nothing else: it takes over signals and the panic
/// hook, and exits by itself after `--help` or bad usage.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    let args: Vec<OsString> = args.into_iter().collect();
    output::own_signals();
    // The library catches the panics that a corrupt Parquet file can cause, and reports an error
    // instead. So a panic is printed only if it gets this far.
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    std::panic::set_hook(Box::new(|panic| drop(LAST_PANIC.lock().map(|mut last| *last = panic.to_string()))));
    let outcome = std::panic::catch_unwind(|| run(Cli::from_command_line(args))).unwrap_or_else(|_| {
        let panic = LAST_PANIC.lock().map(|last| last.clone()).unwrap_or_default();
        Err(Failure::Message(format!("internal error, please report it: {panic}")))
    });
    outcome.unwrap_or_else(|failure| {
        if let Failure::Message(message) = failure {
            console::print_error(&message);
        }
        Status::Failed
    }) as u8
}

fn run(cli: Cli) -> Result<Status, Failure> {
    // glibc returns freed memory to the system until it has seen a block this large freed. Batches
    // would then be paged in anew, each time.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
    let Cli { command, check, machine } = cli;
    console::choose_colours(machine.color);
    match command {
        None => check::run(&check, &machine),
        Some(Command::Score(args)) => score::run(&args, &machine),
        Some(Command::Export(args)) => export::run(Form::Export, &args, &machine),
        Some(Command::Solve(args)) => export::run(Form::Solve, &args, &machine),
        Some(Command::Rate(args)) => export::run(Form::Rate, &args, &machine),
        Some(Command::Explain(args)) => tools::explain(&args, &machine),
        Some(Command::Generate(args)) => tools::generate(&args, &machine),
        Some(Command::Bench(args)) => bench::run(&args, &machine),
        Some(Command::Completions { shell }) => tools::completions(shell),
        Some(Command::Man) => tools::man(),
    }
}
