//! The `sudoku-check` command.

fn main() -> std::process::ExitCode {
    sudoku_check::cli::main(std::env::args_os()).into()
}
