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
mod outcome;
mod output;
mod score;
mod split_name;
mod status;
mod tools;
mod values;

use std::ffi::OsString;
use std::panic::UnwindSafe;
use std::sync::Mutex;

use args::{Cli, Command, ExportCommand};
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
    let status = match catching_panics(|| run(Cli::from_command_line(args))) {
        Ok(status) => status,
        Err(Failure::ClosedPipe) => Status::Failed,
        Err(Failure::Message(message)) => {
            console::print_error(&message);
            Status::Failed
        }
    };
    status as u8
}

/// The library catches the panics that a corrupt Parquet file can cause, and reports an error instead. So the hook
/// only notes a panic, and it is printed only if it gets this far.
fn catching_panics(run: impl FnOnce() -> Result<Status, Failure> + UnwindSafe) -> Result<Status, Failure> {
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    std::panic::set_hook(Box::new(|panic| {
        if let Ok(mut last) = LAST_PANIC.lock() {
            *last = panic.to_string();
        }
    }));
    std::panic::catch_unwind(run).unwrap_or_else(|_| {
        let panic = LAST_PANIC.lock().map(|last| last.clone()).unwrap_or_default();
        Err(Failure::Message(format!("internal error, please report it: {panic}")))
    })
}

/// glibc returns freed memory to the system until it has seen a large block freed. Each batch would then be paged in
/// anew.
fn keep_freed_memory() {
    const LARGE_BLOCK: usize = 4 << 20;
    drop(std::hint::black_box(Vec::<u8>::with_capacity(LARGE_BLOCK)));
}

fn run(cli: Cli) -> Result<Status, Failure> {
    keep_freed_memory();
    let Cli { command, check, machine } = cli;
    console::choose_colours(machine.color);
    match command {
        None => check::run(&check, &machine),
        Some(Command::Score(args)) => score::run(&args, &machine),
        Some(Command::Export(args)) => export::run(ExportCommand::Export, &args, &machine),
        Some(Command::Solve(args)) => export::run(ExportCommand::Solve, &args, &machine),
        Some(Command::Rate(args)) => export::run(ExportCommand::Rate, &args, &machine),
        Some(Command::Explain(args)) => tools::explain(&args, &machine),
        Some(Command::Generate(args)) => tools::generate(&args, &machine),
        Some(Command::Bench(args)) => bench::run(&args, &machine),
        Some(Command::Completions { shell }) => tools::completions(shell),
        Some(Command::Man) => tools::man(),
    }
}
