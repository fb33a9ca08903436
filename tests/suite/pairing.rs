//! Solutions in one input, and their puzzles in another.

use serde_json::{Value, json};
use sudoku_check::{Input, Options, ReportFormat, Scorer, Validator};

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
fn the_grids_that_pairing_leaves_out_are_named() {
    let named = |solutions, puzzles| {
        let summary = &paired(fill(solutions).as_bytes(), fill(puzzles).as_bytes(), &Options::default())["summary"];
        (summary["inputs"][0]["unchecked_columns"].clone(), summary["hints"][0]["code"].clone())
    };
    assert_eq!(named("puzzle,solution\n$P,$S\n", "$P\n"), (json!(["puzzle"]), Value::Null));
    assert_eq!(named("$S\n", "puzzle,solution\n$P,$W\n"), (json!(["solution"]), Value::Null));
}

/// The solutions of the puzzles with these numbers, and all of the puzzles, each with its number as its id.
fn with_ids(order: &[usize], puzzles: usize) -> [String; 2] {
    let records = pairs(puzzles.max(order.iter().max().unwrap() + 1), 3);
    let solution = |&id: &usize| format!("{{\"id\": {id}, \"solution\": \"{}\"}}\n", records[id].solution);
    let puzzle = |id: usize| format!("{id},{}\n", records[id].puzzle);
    [order.iter().map(solution).collect(), format!("id,puzzle\n{}", (0..puzzles).map(puzzle).collect::<String>())]
}

fn paired_by_id(order: &[usize], puzzles: usize) -> Value {
    let [solutions, puzzles] = with_ids(order, puzzles);
    paired(solutions.as_bytes(), puzzles.as_bytes(), &Options::default())
}

#[test]
fn ids_pair_in_any_order_and_many_to_one() {
    assert_eq!(gist(&paired_by_id(&[2, 0, 1], 3)), "3 records");
    assert_eq!(gist(&paired_by_id(&[0, 0, 1, 1, 2, 2], 3)), "6 records");
    // The first puzzle is asked for again after the records in step have gone to a temporary file.
    let late: Vec<usize> = (0..12_000).chain([0, 12_001, 12_000]).collect();
    let [solutions, puzzles] = with_ids(&late, 12_002);
    let (options, puzzles) = (Options::default(), Input::reader("p", puzzles.as_bytes()));
    let summary =
        Validator::new(&options).puzzles_from(puzzles).run([Input::reader("s", solutions.as_bytes())], &mut ());
    assert_eq!(summary.map(|it| (it.valid, it.invalid, it.complete)), Ok((12_003, 0, true)));
}

#[test]
fn a_puzzle_with_no_answer_is_missing_a_grid_and_has_its_id() {
    for order in [&[0, 1][..], &[1, 0]] {
        let report = paired_by_id(order, 3);
        assert_eq!(gist(&report), "3 records; 3:missing-grid");
        let finding = &report["findings"][0];
        assert_eq!([&finding["id"], &finding["puzzle_from"]["line"]], [&json!("2"), &json!(4)]);
    }
}

#[test]
fn an_answer_with_no_puzzle_is_an_error_at_its_line() {
    assert_eq!(gist(&paired_by_id(&[0, 1, 2], 2)), "2 records; ambiguous@3");
    assert_eq!(gist(&paired_by_id(&[1, 5, 0], 2)), "1 records; ambiguous@2");
}

#[test]
fn an_id_may_stand_on_two_puzzles_only_while_the_inputs_are_in_step() {
    let [one, other] = &pairs(2, 3)[..] else { unreachable!() };
    let puzzles = format!("id,puzzle\na,{}\na,{}\nb,{}\n", one.puzzle, other.puzzle, one.puzzle);
    let read = |solutions: String| paired(solutions.as_bytes(), puzzles.as_bytes(), &Options::default());
    let in_step = read(format!("id,solution\na,{}\na,{}\nb,{}\n", one.solution, other.solution, one.solution));
    assert_eq!(gist(&in_step), "3 records");
    let error = &read(format!("id,solution\nb,{}\n", one.solution))["summary"]["errors"][0];
    assert!(error["message"].as_str().unwrap().contains("\"a\" is on two different grids, at line 2 and line 3"));
}

#[test]
fn custom_id_outranks_id() {
    let solutions = fill("id,custom_id,solution\nbatch_1,b,$S\nbatch_2,a,$S\n");
    let report = paired(solutions.as_bytes(), fill("id,puzzle\na,$P\nb,$P\n").as_bytes(), &Options::default());
    assert_eq!(gist(&report), "2 records");
}

#[test]
fn a_score_pairs_as_a_check_does() {
    let [answers, puzzles] = with_ids(&[3, 0, 0, 1], 4);
    let answers = answers.replace("solution", "response");
    let scorer = Scorer::new(&Options::default()).puzzles_from(Input::reader("p", puzzles.as_bytes()));
    let summary = scorer.run([Input::reader("a", answers.as_bytes())]).unwrap();
    assert_eq!((summary.complete, summary.score.records, summary.score.solved), (true, 5, Some(4)));
}

#[cfg(feature = "cli")]
#[test]
fn each_way_out_of_a_refusal_to_pair_gives_the_right_result() {
    let folder = crate::support::command::Folder::with(&[
        ("puzzles.csv", "id,puzzle\na,$P\nb,$P\n"),
        ("answers.csv", "id,task,prediction\n1,b,$S\n2,a,$W\n"),
        ("shuffled.csv", "id,prediction\nb,$S\na,$W\n"),
        ("labels.txt", "$S\n$S\n"),
        ("lost.txt", "\n$S\n"),
        ("mended.txt", "failed\n$S\n"),
        ("long.txt", "$S\n$S\n$S\n"),
    ]);
    let score = |args: &str| folder.run(&format!("score -f json --puzzles-from puzzles.csv {args}"));
    score("answers.csv").fails_saying("answers.csv:2: no record of puzzles.csv has the id \"1\"");
    score("answers.csv").fails_saying("--join none");
    score("shuffled.csv --labels-from labels.txt").fails_saying("labels.txt has none");
    score("lost.txt").fails_saying("write a word such as `failed`");
    score("long.txt").fails_saying("long.txt:3: puzzles.csv ends after 2 records");
    for args in ["answers.csv --join none", "answers.csv --join task=id", "mended.txt"] {
        let report: Value = serde_json::from_str(&score(args).stdout).unwrap();
        assert_eq!([&report["complete"], &report["records"], &report["solved"]], [&json!(true), &json!(2), &json!(1)]);
    }
}

#[test]
fn the_other_grids_of_a_file_of_puzzles_must_fit_too() {
    let solutions = fill("solution\n$S\n$S\n");
    let read = |puzzles: &str, options: &Options| paired(solutions.as_bytes(), fill(puzzles).as_bytes(), options);
    for name in ["solution", "guess", "prediction"] {
        let sound = format!("puzzle,{name}\n$P,$S\n$P,$S\n");
        assert_eq!(gist(&read(&sound, &Options::default())), "2 records", "{name}");

        let wrong = format!("puzzle,{name}\n$P,$S\n$P,$W\n");
        let report = read(&wrong, &Options::default());
        let error = &report["summary"]["errors"][0];
        assert_eq!([&error["code"], &error["file"], &error["line"]], [&json!("unchecked"), &json!("p"), &json!(3)]);
        assert!(error["message"].as_str().unwrap().contains("mend it, or leave it alone with"), "{error}");
        assert_eq!(gist(&read(&wrong, &options(|it| it.solution = Some("solution".into())))), "2 records", "{name}");
    }
    let partly_filled = fill("$S").replacen(|_: char| true, "0", 20);
    let with_steps = format!("puzzle,step\n$P,{partly_filled}\n$P,{partly_filled}\n");
    assert_eq!(gist(&read(&with_steps, &Options::default())), "2 records");
    assert_eq!(gist(&read("puzzle,solution\n$P,$S\n$P,$S\n", &options(|it| it.strict = true))), "2 records");
}
