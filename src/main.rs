//! The `sudoku-check` command.

mod cli;

fn main() -> std::process::ExitCode {
    cli::main().into()
}
