//! The command: flags, exit statuses, the two streams, and the subcommands.

use serde_json::Value;
use sudoku_check::Kernel;

use crate::support::command::Folder;
use crate::support::grids::{LOOKS_SOLVED, fill};

fn folder() -> Folder {
    Folder::with(&[("good.csv", "My title\nquizzes,solutions\n$P,$S\n"), ("bad.txt", "$S\n$W\n$W\n")])
}

#[test]
fn exit_statuses() {
    let folder = folder();
    let statuses = ["good.csv", "good.csv bad.txt", "absent bad.txt", "--fail-fast bad.txt absent", "--nope", ""]
        .map(|args| folder.run(args).status);
    assert_eq!(statuses, [0, 1, 2, 1, 2, 2]);
    assert_eq!(folder.run_fed("", &fill("$S")).status, 0);
    assert!(folder.run_fed("good.csv -", &fill("$W")).stdout.starts_with("-:1: row-repeat"));
}

#[test]
fn standard_error_says_how_each_input_was_read() {
    let outcome = folder().run("good.csv -f jsonl");
    let lines: Vec<&str> = outcome.stderr.lines().collect();
    let how = "good.csv: comma-separated; puzzles in \"quizzes\", solutions in \"solutions\"; skipped \"My title\", the header";
    assert_eq!(lines[..2], [how, "1 record: 1 valid, 0 invalid; 2 lines skipped"]);
    assert!(
        lines.len() == 3 && lines[2].ends_with(&format!("{} kernel", Kernel::default())) && outcome.stdout.is_empty()
    );
}

#[test]
fn quiet_keeps_errors() {
    assert_eq!(folder().run("-q bad.txt").stderr, "");
    assert!(folder().run("-q bad.txt absent").stderr.starts_with("error: absent: cannot open"));
}

#[test]
fn colour_only_when_asked_for() {
    let (plain, painted) = (folder().run("bad.txt"), folder().run("bad.txt --color always"));
    assert!(!(plain.stdout + &plain.stderr).contains('\x1b'));
    assert!(painted.stdout.contains('\x1b') && painted.stderr.contains('\x1b'));
}

#[test]
fn the_extension_picks_the_format_unless_one_is_given() {
    let folder = folder();
    for (args, file, start) in [
        ("-o r.CSV", "r.CSV", "file,line"),
        ("-o r.jsonl", "r.jsonl", "{\"file\""),
        ("-o r.json", "r.json", "{\"version\""),
        ("-o r.html", "r.html", "<!DOCTYPE"),
        ("-o r.log", "r.log", "bad.txt:2"),
        ("-o r.json -f csv", "r.json", "file,line"),
    ] {
        assert_eq!(folder.run(&format!("bad.txt {args}")).stdout, "");
        assert!(folder.read(file).starts_with(start), "{args}");
    }
}

#[test]
fn the_summary_file_is_the_reports_summary() {
    let folder = folder();
    let report: Value =
        serde_json::from_str(&folder.run("absent bad.txt -f json --summary s.json --max-findings 1").stdout).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&folder.read("s.json")).unwrap(), report["summary"]);
}

#[test]
fn contradictions_are_refused() {
    let lacking = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    for (args, cause) in [
        (format!("--kernel {lacking}").as_str(), "this CPU has no"),
        ("--unique --solutions-only", "--unique cannot be used with --solutions-only"),
        ("--puzzles-only --solution a", "cannot be used"),
        ("--match equivalent", "--duplicates"),
        ("--delimiter .", "delimiter"),
        ("- -", "only once"),
        ("--unique generate -n 1", "cannot come before"),
    ] {
        folder().run(args).fails_saying(cause);
    }
}

#[test]
fn explain_draws_the_fault() {
    let outcome = folder().run(&format!("explain {LOOKS_SOLVED}"));
    assert_eq!(outcome.status, 1);
    assert!(outcome.stdout.contains("4 │ 5  6 [8]│ 3  4  7 │ 1 [8] 2 │\n"), "{}", outcome.stdout);
    assert!(outcome.stdout.ends_with("box-repeat: 8 appears twice in box 4 (r4c3, r6c2)\n"));

    let pair = folder().run(&fill(&format!("explain $T --puzzle {}", fill("$P").replace('0', "-"))));
    assert!(pair.stdout.starts_with("    puzzle  ") && pair.stdout.contains("clue-mismatch"), "{}", pair.stdout);
    assert!(pair.stdout.ends_with(&fill("\ncorrect: $S\n")));
    assert_eq!(folder().run_fed("explain -", &fill("$R\n")).status, 0);
}

#[test]
fn explain_solves_a_puzzle_alone() {
    let folder = folder();
    let solved = folder.run(&fill("explain --puzzle $P"));
    assert!(solved.status == 0 && solved.stdout.contains("exactly one solution\n"));
    assert!(solved.stdout.ends_with(&fill("\ncorrect: $S\n")));
    assert_eq!(folder.run("explain --puzzle 1...............").status, 1);
    folder.run(&format!("explain --puzzle {:.<625}", "P")).fails_saying("not solved");
    folder.run("explain").fails_saying("GRID");
    folder.run("explain - --puzzle -").fails_saying("only once");
}

#[test]
fn explain_names_the_flag_that_fits() {
    let shifted = fill("$S").bytes().map(|digit| (digit - b'0' + 1).to_string()).collect::<Vec<_>>().join(",");
    for (grid, flag) in [("142536253614361425415263526341634152", "--box 3x2"), (&shifted, "--offset 1")] {
        let outcome = folder().run(&format!("explain {grid}"));
        assert!(outcome.status == 1 && outcome.stdout.contains(flag), "{}", outcome.stdout);
        assert_eq!(folder().run(&format!("explain {grid} {flag}")).status, 0);
    }
}

#[cfg(unix)]
#[test]
fn a_log_of_both_streams_has_the_totals_once() {
    let folder = folder();
    for script in ["check bad.txt", "check bad.txt 2>&1", "check bad.txt >log 2>&1; cat log", "check bad.txt >report"] {
        let outcome = folder.shell(script);
        assert_eq!((outcome.stdout + &outcome.stderr).matches("3 records:").count(), 1, "{script}");
    }
}

#[test]
fn generate_is_seeded_and_damages_the_share_asked_for() {
    let folder = folder();
    let generate = |args: &str| folder.run(&format!("generate -n 5k --invalid 0.1 {args}")).stdout;
    assert!(generate("-j 1") == generate("-j 3") && generate("") != generate("--seed 1"));
    let report: Value = serde_json::from_str(&folder.run_fed("-f json", &generate("--pairs")).stdout).unwrap();
    let summary = &report["summary"];
    assert!(
        summary["records"] == 5000 && summary["invalid"] == 500 && summary["codes"].as_object().unwrap().len() == 8,
        "{summary}"
    );
    folder.run("generate -n 1 --invalid 1.5").fails_saying("0 to 1");
}

#[test]
fn bench_measures_every_kernel_and_thread_count() {
    let folder = folder();
    folder.run("generate -n 2000 --invalid 0.5 -o some.txt");
    let results: Value =
        serde_json::from_str(&folder.run("bench some.txt --seconds 0 -j 3 --format json").stdout).unwrap();
    assert_eq!(results["kernels"].as_array().unwrap().len(), 1 + Kernel::available().len());
    assert_eq!([0, 1, 2].map(|row| results["pipeline"][row]["threads"].as_u64()), [1, 2, 3].map(Some));
    assert_eq!(results["dataset"]["invalid"], 1000);
    assert_eq!([0, 1].map(|row| results["rater"][row]["puzzles"].as_str()), ["easy", "minimal"].map(Some));
    folder.run("bench absent").fails_saying("cannot open");
}

#[test]
fn completions_and_the_man_page_know_the_flags() {
    for args in ["completions bash", "completions zsh", "completions fish", "man"] {
        let text = folder().run(args).stdout.replace("\\-", "-");
        assert!(text.contains("valid-out") && text.contains("pairs"), "{args}");
    }
}
