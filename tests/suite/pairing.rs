//! Solutions in one input, and their puzzles in another.

use serde_json::{Value, json};
use sudoku_check::{Input, Options, ReportFormat, Validator};

use crate::support::containers::Container;
use crate::support::grids::{fill, grouped, pairs};
use crate::support::{divided, gist, options, report_of};

fn paired(solutions: &[u8], puzzles: &[u8], options: &Options) -> Value {
    let run = |options: &Options| {
        let validator = Validator::new(options).puzzles_from(Input::reader("p", puzzles));
        report_of(validator, [Input::reader("s", solutions)], ReportFormat::Json)
    };
    let report = run(options);
    for (chunk, threads) in [(1, 1), (700, 3)] {
        assert_eq!(run(&divided(options, chunk, threads)), report);
    }
    serde_json::from_str(&report).unwrap()
}

#[test]
fn records_pair_up_whatever_their_formats() {
    let mut records = pairs(1500, 3);
    records.swap(0, 1);
    records[1400].solution = records[0].solution.clone();
    let solutions: String = records.iter().map(|pair| format!("{{\"answer\": \"{}\"}}\n", pair.solution)).collect();
    let puzzles: String = records.iter().map(|pair| grouped(&pair.puzzle, 9, "\r\n") + "\r\n\r\n").collect();
    let report = paired(solutions.as_bytes(), &Container::Gzip.pack(puzzles.as_bytes()), &Options::default());
    assert_eq!(gist(&report), "1500 records; 1401:clue-mismatch");
    assert_eq!(report["findings"][0]["puzzle_from"], json!({"file": "p", "line": 14001, "record": 1401}));
}

#[test]
fn a_record_with_no_partner_is_missing_a_grid() {
    let read =
        |solutions, puzzles| gist(&paired(fill(solutions).as_bytes(), fill(puzzles).as_bytes(), &Options::default()));
    assert_eq!(read("$S\n$S\n", "$P\n"), "2 records; 2:missing-grid");
    assert_eq!(read("$S\n", "$P\n$P\n$P\n"), "3 records; 2:missing-grid; 3:missing-grid");
    assert_eq!(read("$S\n", ""), "0 records; no-records");
}

#[test]
fn a_partner_that_breaks_off_is_no_proof() {
    let puzzles = Container::Gzip.pack_stream(fill("$P\n").repeat(3).as_bytes());
    let report = paired(fill("$S\n").repeat(3).as_bytes(), &puzzles[..puzzles.len() - 4], &Options::default());
    assert_eq!([&report["summary"]["errors"][0]["file"], &report["summary"]["complete"]], [&json!("p"), &json!(false)]);
}

#[test]
fn a_split_divides_the_solutions() {
    let (solutions, puzzles, mut valid) = (fill("id,solution\n1,$T\n2,$S\n"), fill("$P\n$P\n"), Vec::new());
    let plain = Options::default();
    let validator = Validator::new(&plain).puzzles_from(Input::reader("p", puzzles.as_bytes())).valid_out(&mut valid);
    validator.run([Input::reader("s", solutions.as_bytes())], &mut ()).unwrap();
    assert_eq!(valid, fill("id,solution\n2,$S\n").as_bytes());
}

#[test]
fn inputs_that_should_have_been_paired_get_a_hint() {
    let (puzzles, solutions) = (fill("$P\n"), fill("$T\n"));
    let inputs = [Input::reader("p", puzzles.as_bytes()), Input::reader("s", solutions.as_bytes())];
    let unique = options(|options| options.unique = true);
    assert!(report_of(Validator::new(&unique), inputs, ReportFormat::Json).contains("\"unpaired\""));
}

#[test]
fn the_grids_that_pairing_leaves_out_are_named() {
    let named = |solutions, puzzles| {
        let summary = &paired(fill(solutions).as_bytes(), fill(puzzles).as_bytes(), &Options::default())["summary"];
        (summary["inputs"][0]["unchecked_columns"].clone(), summary["hints"][0]["code"].clone())
    };
    assert_eq!(named("puzzle,solution\n$P,$S\n", "$P\n"), (json!(["puzzle"]), json!("unchecked-column")));
    assert_eq!(named("$S\n", "puzzle,solution\n$P,$W\n"), (json!(["solution"]), Value::Null));
}
