//! The `score` command: its reports, its files, and the advice that it gives.

use serde_json::{Value, json};

use crate::support::command::Folder;
use crate::support::grids::fill;

const ANSWERS: &str = "id,level,puzzle,solution,pred\n=a,<b>|*\x1b,$P,$S,$S\nb,,$P,$S,no idea\n";

fn report(folder: &Folder, args: &str) -> Value {
    let outcome = folder.run(&format!("score -f json {args}"));
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
fn names_choose_the_formats_and_users_text_stays_text() {
    let folder = Folder::with(&[("in.csv", ANSWERS)]);
    assert_eq!(folder.run("score in.csv --by level -o table.md --rows rows.csv").status, 0);
    let table = folder.read("table.md");
    assert!(table.contains(r"| \<b\>\|\*\\u{1b} |") && table.contains("| (none) "), "{table}");
    assert!(!folder.run("score in.csv --by level").stdout.contains('\x1b'));
    assert_eq!(
        folder.read("rows.csv"),
        fill(
            "file,line,record,id,group,parsed,solved,exact,cell_accuracy,blank_accuracy,bad_reference,prediction\n\
             in.csv,2,1,'=a,\"<b>|*\x1b\",true,true,true,1.0,1.0,false,$S\n\
             in.csv,3,2,b,,false,false,false,0.0,0.0,false,\n"
        )
    );
    assert_eq!(folder.run_fed("score --puzzles-only -o all.json --rows rows.jsonl", &fill(ANSWERS)).status, 0);
    let [all, row]: [Value; 2] = [&folder.read("all.json"), folder.read("rows.jsonl").lines().next().unwrap()]
        .map(|text| serde_json::from_str(text).unwrap());
    assert_eq!([&all["version"], &all["solved"], &all["exact"]], [&json!(1), &json!(1), &Value::Null]);
    assert_eq!([&row["id"], &row["solved"], &row["exact"]], [&json!("=a"), &json!(true), &Value::Null]);
}

#[test]
fn bad_usage_is_refused_before_any_work() {
    let folder = Folder::with(&[("in.csv", ANSWERS)]);
    for (args, words) in [
        ("-o score.csv", "with --rows"),
        ("--rows rows.parquet", "name it .csv or .jsonl"),
        ("--rows rows.tsv", "name it .csv or .jsonl"),
        ("--rows in.csv", "would overwrite it"),
        ("--rows -", "the same place"),
        ("--pass-at 0", "from 1"),
        ("--by size", "--by size: no such column"),
        ("--label pred --prediction pred", "--label and --prediction choose the same column"),
        ("--label solution --puzzles-only", "--label cannot be used with --puzzles-only"),
        ("--puzzles-from - --labels-from -", "only once"),
        ("in.csv --labels-from in.csv", "one too many"),
    ] {
        folder.run(&format!("score in.csv {args}")).fails_saying(words);
        assert_eq!(folder.names(), ["in.csv"]);
    }
}

#[test]
fn a_score_that_did_not_finish_says_so_and_leaves_no_rows() {
    let folder = Folder::with(&[("in.csv", ANSWERS)]);
    let outcome = folder.run("score in.csv gone.csv --rows rows.csv");
    outcome.fails_saying("rows.csv: not written");
    assert!(outcome.stdout.contains("Incomplete: 1 error") && folder.names() == ["in.csv"], "{}", outcome.stdout);
    #[cfg(target_os = "linux")]
    for flag in ["--rows", "-o"] {
        folder.run(&format!("score in.csv {flag} /dev/full")).fails_saying("cannot write");
    }
}

#[test]
fn the_advice_of_each_message_works() {
    let shifted = |grid: &str, by: i32| {
        format!("{:?}", fill(grid).bytes().map(|it| i32::from(it - b'0') + by).collect::<Vec<_>>())
    };
    let tokens = format!(r#"{{"inputs": {}, "labels": {1}, "pred": {1}}}"#, shifted("$P", 1), shifted("$S", 1)) + "\n";
    let folder = Folder::with(&[
        ("alone.txt", "$S\n"),
        ("puzzle.txt", "$P\n"),
        ("two.csv", "puzzle,pred,response\n$P,$S,$W\n"),
        ("swapped.csv", "puzzle,solution,pred\n$S,$P,$S\n"),
        ("tokens.jsonl", &tokens.repeat(2)),
        ("row-ids.csv", "id,puzzle,pred\n1,$P,$S\n2,$P,$W\n"),
        ("classes.jsonl", &format!("{{\"solution\": \"$S\", \"pred\": {}}}\n", shifted("$S", -1))),
    ]);
    for (args, words, remedy, figure, value) in [
        ("alone.txt", "--puzzles-from", "--puzzles-from puzzle.txt", "/solved", 1.0),
        ("alone.txt", "--labels-from", "--labels-from alone.txt", "/exact", 1.0),
        ("two.csv", "choose the predictions with --prediction", "--prediction pred", "/solved", 1.0),
        ("swapped.csv", "--puzzle and --label", "--puzzle solution --label puzzle", "/exact", 1.0),
        ("tokens.jsonl", "--offset 1", "--offset 1", "/solved", 2.0),
        ("row-ids.csv --pass-at 2", "--id chooses", "--id puzzle", "/pass_at/2", 1.0),
    ] {
        let said = folder.run(&format!("score {args}")).stderr;
        assert!(said.contains(words), "{args}: {said}");
        let report = report(&folder, &format!("{args} {remedy}"));
        assert_eq!(
            (report.pointer(figure).and_then(Value::as_f64), &report["bad_references"]),
            (Some(value), &json!(0)),
            "{args}"
        );
    }
    let swapped = folder.run("score -q swapped.csv");
    assert!(
        swapped.status == 0 && swapped.stderr.contains("warning: swapped.csv:2: the puzzle or label fails the check")
    );
    assert!(folder.run("swapped.csv").stdout.contains("swapped.csv:2: blank-cell"));
    let hints = &report(&folder, "classes.jsonl")["hints"];
    assert_eq!((hints.as_array().unwrap().len(), &hints[0]["code"]), (1, &json!("zero-based")));
    folder.run("score two.csv --prediction pred --strict").fails_saying("\"response\"");
}
