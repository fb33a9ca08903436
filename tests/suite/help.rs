//! `-h` is one screen that starts with examples, and `--help` has everything.

use crate::docs::flags;
use crate::support::command::Folder;

fn help(args: &str) -> String {
    let outcome = Folder::with(&[]).run(args);
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""), "{args}");
    outcome.stdout
}

/// The subcommands that `--help` lists, and an empty name for the main command.
fn commands() -> Vec<String> {
    let text = help("--help");
    let list = text.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<String> = names.filter(|name| !["", "help"].contains(name)).chain([""]).map(String::from).collect();
    assert!(names.len() >= 10, "{names:?}");
    names
}

/// The commands under `Examples:`, without the remarks beside them.
fn examples(help: &str) -> Vec<String> {
    let lines = help.split("Examples:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    lines.map(|line| line.trim().split("  ").next().unwrap().to_owned()).collect()
}

#[test]
fn the_short_help_fits_one_screen_and_starts_with_examples() {
    for command in commands() {
        let screen = help(&format!("{command} -h"));
        assert!(screen.lines().count() <= 24 && screen.lines().all(|line| line.len() <= 80), "{screen}");
        assert_eq!(screen.lines().nth(2), Some("Examples:"), "{screen}");
        assert!(screen.contains(format!("Usage: sudoku-check {command}").trim_end()), "{screen}");
        assert!(examples(&screen).iter().all(|example| example.starts_with(&format!("sudoku-check {command}"))));
    }
}

#[test]
fn the_long_help_and_the_man_page_have_all_that_the_short_help_has() {
    let man = help("man").replace("\\-", "-").replace("\\*(Aq", "'");
    for command in commands() {
        let (short, long) = (help(&format!("{command} -h")), help(&format!("{command} --help")));
        assert_eq!(help(&format!("help {command}")), long);
        assert_eq!(examples(&short), examples(&long));
        assert!(examples(&short).iter().all(|example| man.contains(example)), "{command}: {man}");
        let offered = flags(long.split("Examples:").next().unwrap());
        assert!(offered.contains("--no-mmap"), "{long}");
        assert!(flags(short.split("Usage:").nth(1).unwrap()).is_subset(&offered), "{short}");
    }
}

#[test]
fn the_short_help_is_given_among_other_arguments() {
    assert_eq!(help("absent.csv --unique -qh"), help("-h"));
    assert_eq!(help("-q export absent.csv -h"), help("export -h"));
}

#[cfg(unix)]
#[test]
fn the_examples_of_the_help_and_the_readme_run() {
    use crate::support::transcript::{Checkout, blocks};

    const FILES: &str = "set -e
        cp data/train.csv data/test.csv data/bank.txt data/responses.jsonl .
        cp data/raw/sudoku.csv .; cp data/levels.csv bank.csv; head -n 1 bank.txt > puzzle.txt
        for copy in 1 2 3 4; do cat responses.jsonl; done > samples.jsonl
        sudoku-check export train.csv -o sudoku.csv.gz
        sudoku-check export train.csv --columns puzzle -o x.npy
        sudoku-check export train.csv --columns solution -o y.npy; cp y.npy out.npy";

    let readme = std::fs::read_to_string("README.md").unwrap();
    let in_readme = blocks(&readme, "sh").into_iter().flat_map(str::lines);
    let in_readme = in_readme.filter(|line| line.starts_with("sudoku-check")).map(String::from).collect();
    let in_help = commands().into_iter().map(|command| examples(&help(&format!("{command} -h"))));
    for list in in_help.chain([in_readme]) {
        let checkout = Checkout::new();
        assert_eq!(checkout.shell(FILES).status, 0);
        assert!(!list.is_empty());
        // With no file, `bench` generates a dataset that is too large for a test.
        for example in list.iter().filter(|example| *example != "sudoku-check bench") {
            let outcome = checkout.shell(&example.replace("check bench", "check bench --seconds 0"));
            assert!([0, 1].contains(&outcome.status), "{example}\n{}", outcome.stderr);
        }
    }
}
