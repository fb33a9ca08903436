//! No shard goes unread, no overlap unseen and no dataset is written over, unless a flag says so.

use serde_json::{Value, json};

use crate::support::command::{Folder, Outcome};
use crate::support::containers::{Container, utf16, zip};
use crate::support::grids::{Pair, fill, pairs};

/// Names may have folders in them.
fn tree(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[]);
    files.iter().for_each(|(name, template)| write(&folder, name, fill(template)));
    folder
}

fn write(folder: &Folder, name: &str, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    std::fs::write(folder.path(name), bytes).unwrap();
}

#[track_caller]
fn summary(folder: &Folder, args: &str, status: i32) -> Value {
    let outcome = folder.run(&format!("-f json {args}"));
    assert_eq!(outcome.status, status, "{args}: {}", outcome.stderr);
    serde_json::from_str::<Value>(&outcome.stdout).unwrap()["summary"].take()
}

fn files_read(summary: &Value) -> String {
    let names = summary["inputs"].as_array().unwrap().iter().map(|input| input["file"].as_str().unwrap());
    names.collect::<Vec<_>>().join(" ")
}

/// The first `flag` that a refusal advises, with its value.
#[track_caller]
fn advice(outcome: &Outcome, flag: &str) -> String {
    outcome.fails_saying(flag);
    let value = outcome.stderr.split(flag).nth(1).unwrap().split_whitespace().next().unwrap();
    format!("{flag} {}", value.trim_end_matches(','))
}

#[test]
fn globs_choose_members_by_path_or_name_and_the_rest_are_named() {
    let members = ["a.csv", "b.txt", "old/c.csv", "old/deep/d.csv"];
    let folder = tree(&[]);
    members.iter().for_each(|name| write(&folder, &format!("set/{name}"), fill("$S\n")));
    let grid = fill("$S\n");
    write(&folder, "set.zip", zip(&members.map(|name| (name, grid.as_bytes()))));
    assert_eq!(folder.shell("tar -czf set.tgz -C set ./a.csv ./b.txt ./old/c.csv ./old/deep").status, 0);
    for input in ["set", "set.zip", "set.tgz", "set/*"] {
        let root = input.trim_end_matches("/*");
        for (flags, read) in [
            ("--exclude c.csv --exclude *.txt", &["a.csv", "old/deep/d.csv"][..]),
            ("--exclude old", &["a.csv", "b.txt"]),
            ("--exclude ./old/", &["a.csv", "b.txt"]),
            ("--exclude old/*", &["a.csv", "b.txt"]),
            ("--exclude old/*.csv", &["a.csv", "b.txt", "old/deep/d.csv"]),
            (&format!("--exclude {root}/old/d*"), &["a.csv", "b.txt", "old/c.csv"]),
            ("--exclude set*", &members),
            ("--include *.{csv,tsv} --exclude deep", &["a.csv", "old/c.csv"]),
            ("--include old/**/d.csv --include b.*", &["b.txt", "old/deep/d.csv"]),
        ] {
            let outcome = folder.run(&format!("{input} {flags} -f json"));
            let summary = serde_json::from_str::<Value>(&outcome.stdout).unwrap()["summary"].take();
            let read: Vec<String> = read.iter().map(|name| format!("{root}/{name}")).collect();
            assert_eq!(files_read(&summary), read.join(" "), "{input} {flags}");
            let skipped = summary["skipped_members"].as_array().unwrap();
            let is_told_of =
                |name: String| read.contains(&name) || skipped.iter().any(|it| name.starts_with(it.as_str().unwrap()));
            assert!(members.iter().all(|name| is_told_of(format!("{root}/{name}"))), "{input} {flags}: {summary}");
        }
        folder.run(&format!("{input} --include *.json")).fails_saying("not included");
    }
    assert_eq!(files_read(&summary(&folder, "set/a.csv --exclude a.csv --include b.txt", 0)), "set/a.csv");
    folder.run("set --exclude {a").fails_saying("cannot exclude '{a'");
}

#[test]
fn include_looks_into_archives_and_can_ask_for_what_a_name_would_skip() {
    let folder =
        tree(&[("set/a.txt", "$S\n"), ("set/README.txt", "$W\n"), ("set/.old/a.txt", "$W\n"), ("set/x.py", "$T\n")]);
    write(
        &folder,
        "set/log.eval",
        zip(&[("samples/1.txt", fill("$S\n").as_bytes()), ("header", fill("$W\n").as_bytes())]),
    );
    for (args, status, read) in [
        ("set --include samples/*", 0, "set/log.eval/samples/1.txt"),
        ("set/*.eval --include samples/*", 0, "set/log.eval/samples/1.txt"),
        ("set --include log.eval", 1, "set/log.eval/samples/1.txt set/log.eval/header"),
        ("set --include *.txt", 0, "set/a.txt set/log.eval/samples/1.txt"),
        ("set --include *.py", 0, "set/x.py"),
        ("set --include README.txt", 1, "set/README.txt"),
        ("set --include .old/*", 1, "set/.old/a.txt"),
    ] {
        assert_eq!(files_read(&summary(&folder, args, status)), read, "{args}");
    }
}

#[test]
fn globs_apply_to_references_and_paired_files() {
    let folder = tree(&[
        ("test.txt", "$S\n"),
        ("train/a.txt", "$T\n"),
        ("train/test.txt", "$S\n"),
        ("p/a.txt", "$P\n"),
        ("p/b.txt", "$P\n"),
    ]);
    summary(&folder, "test.txt --against train", 1);
    assert_eq!(
        summary(&folder, "test.txt --against train --exclude test.txt", 0)["skipped_members"],
        json!(["train/test.txt"])
    );
    for puzzles in ["p", "p/*"] {
        folder.run(&format!("test.txt --puzzles-from {puzzles}")).fails_saying("one too many");
        summary(&folder, &format!("test.txt --puzzles-from {puzzles} --exclude b.txt"), 0);
        assert_eq!(folder.run(&format!("score test.txt --puzzles-from {puzzles} --exclude b.txt")).status, 0);
    }
}

#[test]
fn a_pattern_takes_letters_of_any_length_and_braces_as_they_are() {
    let folder = tree(&[("cafe.txt", "$S\n"), ("café.txt", "$W\n"), ("{a}1.txt", "$S\n"), ("a1.txt", "$W\n")]);
    assert_eq!(summary(&folder, "caf?.txt", 1)["records"], 2);
    assert_eq!(files_read(&summary(&folder, "{a}*.txt", 0)), "{a}1.txt");
}

#[test]
fn a_shard_that_failed_is_refused_until_it_is_excluded() {
    let data = fill("puzzle,solution\n$P,$S\n").into_bytes();
    let gzip = |bytes: &[u8]| Container::Gzip.pack(bytes);
    let page = b"\n<!DOCTYPE html>\n<html><body>Please sign in</body></html>\n".to_vec();
    let cases = [
        ("train.csv", data.clone(), "test.csv", b"404: Not Found".to_vec()),
        ("train.csv", data.clone(), "test.csv", page.clone()),
        ("train.csv", data.clone(), "a.csv", utf16("Access denied\r\n", u16::to_le_bytes)),
        ("train.csv", data.clone(), "test.csv", b"<?xml version=\"1.0\"?>\n<Error>NoSuchKey</Error>".to_vec()),
        ("train.csv", data.clone(), "test.csv", b"{\n  \"error\": \"Entry not found\"\n}\n".to_vec()),
        ("train.csv", data.clone(), "test.csv", Vec::new()),
        ("train/a.csv", data.clone(), "test/b.csv", b"404: Not Found\n".to_vec()),
        ("part-9.csv", data.clone(), "part-10.csv", b"Service Unavailable\n".to_vec()),
        ("run-1/out", data.clone(), "run-2/out", b"Starting the solver\nPlease wait\n".to_vec()),
        ("train.csv.gz", gzip(&data), "test.csv.gz", page.clone()),
        ("train.csv.gz", gzip(&data), "test.csv", gzip(b"Traceback (most recent call last):\n")),
        ("train.zip", zip(&[("a.csv", &data)]), "test.zip", page),
        #[cfg(feature = "parquet")]
        ("train.parquet", parquet(&pairs(1, 1)), "test.parquet", b"Entry not found".to_vec()),
    ];
    for (good, good_bytes, bad, bad_bytes) in cases {
        let folder = tree(&[("one.csv", "solution\n$T\n")]);
        write(&folder, &format!("set/{good}"), &good_bytes);
        write(&folder, &format!("set/{bad}"), &bad_bytes);
        write(&folder, "set.zip", zip(&[(bad, &bad_bytes), (good, &good_bytes)]));
        assert_eq!(folder.shell("tar -cf set.tar -C set .").status, 0);
        for args in ["set", "./set/", "set.zip", "set.tar", "one.csv --against set"] {
            let refusal = folder.run(args);
            refusal.fails_saying(&format!("/{bad}: no "));
            assert_eq!(summary(&folder, args, 2)["skipped_members"], json!([]));
            let summary = summary(&folder, &format!("{args} {}", advice(&refusal, "--exclude")), 0);
            assert!(summary["records"] == 1 && summary["skipped_members"][0].as_str().unwrap().ends_with(bad));
        }
    }
}

#[test]
fn a_shard_that_breaks_off_in_its_first_record_is_not_skipped() {
    for (cut, status) in [
        ("puzzle,solution\n0700000430", 2),
        ("puzzle,solution\n070", 2),
        ("id,puzzle\n1,07..00043", 2),
        ("{\"id\": 1, \"puzzle\": \"0700", 2),
        ("level,puzzles\neasy,1000\n", 0),
    ] {
        let folder = tree(&[("set/train.csv", "puzzle,solution\n$P,$S\n"), ("set/test.csv", cut)]);
        let outcome = folder.run("set");
        assert_eq!(outcome.status, status, "{cut}: {}", outcome.stderr);
    }
}

#[cfg(feature = "parquet")]
fn parquet(records: &[Pair]) -> Vec<u8> {
    crate::support::parquet::pairs_file(parquet::file::properties::WriterProperties::builder(), &[records])
}

#[test]
fn notes_logs_reports_and_parts_with_no_rows_are_no_failed_shards() {
    let folder = tree(&[
        ("set/bank.txt", "$S\n$W\n"),
        ("set/notes.txt", "Made in May.\nNo errors.\n"),
        ("set/run.log", "Error: slow\n"),
    ]);
    assert_eq!(folder.run("set -o set/report.txt").status, 1);
    assert_eq!(
        summary(&folder, "set", 1)["skipped_members"],
        json!(["set/notes.txt", "set/report.txt", "set/run.log"])
    );
    #[cfg(feature = "parquet")]
    {
        write(&folder, "parts/part-0.parquet", parquet(&[]));
        folder.run("parts").fails_saying("no records");
        write(&folder, "parts/part-1.parquet", parquet(&pairs(2, 1)));
        assert_eq!(summary(&folder, "parts", 0)["skipped_members"], json!(["parts/part-0.parquet"]));
    }
}

#[test]
fn a_pattern_of_references_without_quotes_is_refused() {
    let folder = tree(&[
        ("test.txt", "$S\n"),
        ("train-0.txt", "$T\n"),
        ("train-1.txt", "$S\n"),
        ("1/a.txt", "$T\n"),
        ("2/a.txt", "$S\n"),
    ]);
    for line in ["test.txt --against @train-*.txt@", "--against @train-*.txt@ test.txt", "--against @*/a.txt@ test.txt"]
    {
        folder.shell(&format!("check {}", line.replace('@', ""))).fails_saying("put the pattern in quotes");
        let quoted = folder.shell(&format!("check {}", line.replace('@', "'")));
        assert!(quoted.status == 1 && quoted.stdout.contains("test.txt:1: overlap"), "{}", quoted.stderr);
    }
    assert_eq!(summary(&folder, "train-1.txt test.txt --against train-0.txt", 0)["records"], 2);
    assert_eq!(summary(&folder, "--against train-0.txt test.txt", 0)["hints"], json!([]));
}

/// A line of JSON for each grid, with `offset` added to each cell.
fn tokens<'g>(key: &str, grids: impl Iterator<Item = &'g String>, offset: i32) -> String {
    let cells = |grid: &String| grid.bytes().map(|cell| i32::from(cell - b'0') + offset).collect::<Vec<_>>();
    grids.map(|grid| format!("{}\n", json!({key: cells(grid)}))).collect()
}

fn dotted(records: &[Pair]) -> String {
    records.iter().map(|pair| pair.puzzle.replace('0', ".") + "\n").collect()
}

#[test]
fn an_offset_cannot_hide_an_overlap() {
    let (folder, records) = (tree(&[]), pairs(60, 3));
    write(&folder, "tokens.jsonl", tokens("puzzle", records[..30].iter().map(|pair| &pair.puzzle), 1));
    write(&folder, "all.txt", dotted(&records));
    records.chunks(10).enumerate().for_each(|(nth, few)| write(&folder, &format!("few/{nth}.txt"), dotted(few)));
    for args in [
        "tokens.jsonl --against all.txt --offset 1",
        "all.txt --against tokens.jsonl --offset 1",
        "all.txt --against tokens.jsonl",
        // A reference that reads well does not hide one that does not.
        "all.txt --against tokens.jsonl --against few --offset 1 --offset few=0 --include 0.txt",
    ] {
        let args = format!("--puzzles-only {args}");
        let settled = format!("{args} {}", advice(&folder.run(&args), "--offset"));
        assert_eq!(summary(&folder, &settled, 1)["codes"], json!({"overlap": 30}), "{settled}");
    }
    folder.run("tokens.jsonl --puzzles-only --against few --offset 1 --valid-out kept").fails_saying("those beside it");
    assert!(!folder.path("kept").exists());
    for offsets in ["./tokens.jsonl=1", "few/../tokens.jsonl=1", "1 --offset few=0", "1 --offset few/*.txt=0"] {
        let args = format!("tokens.jsonl --puzzles-only --against few --offset {offsets}");
        assert_eq!(summary(&folder, &args, 1)["codes"], json!({"overlap": 30}), "{offsets}");
    }
}

#[test]
fn a_reference_that_seems_to_hold_other_grids_names_its_offset() {
    let (folder, records) = (tree(&[]), pairs(30, 3));
    let bare = |lines: String| lines.replace("{\"\":", "").replace('}', "");
    write(&folder, "all.csv", records.iter().map(|it| format!("{},{}\n", it.puzzle, it.solution)).collect::<String>());
    write(&folder, "x", bare(tokens("", records.iter().map(|pair| &pair.puzzle), 1)));
    write(&folder, "y", bare(tokens("", records.iter().map(|pair| &pair.solution), -1)));
    for (file, role) in [("x", "puzzle"), ("y", "solution")] {
        let args = format!("all.csv --against {file} --match-on {role}");
        let settled = format!("{args} {}", advice(&folder.run(&args), "--offset"));
        assert_eq!(summary(&folder, &settled, 1)["codes"], json!({"overlap": 30}), "{settled}");
    }
}

#[test]
fn puzzles_that_truly_lack_a_digit_pass_if_few_or_vouched_for() {
    let (folder, records) = (tree(&[]), pairs(50, 3));
    write(&folder, "train.txt", dotted(&records[20..]));
    write(&folder, "19.txt", dotted(&records[..19]).replace('9', "."));
    write(&folder, "20.txt", dotted(&records[..20]).replace('9', "."));
    summary(&folder, "19.txt --puzzles-only --against train.txt", 0);
    folder.run("20.txt --puzzles-only --against train.txt").fails_saying("or with --offset 20.txt=0 if");
    summary(&folder, "20.txt --puzzles-only --against train.txt --offset 20.txt=0", 0);
}

#[test]
fn each_paired_file_and_member_may_have_its_own_offset() {
    let (folder, records) = (tree(&[]), pairs(5, 3));
    let puzzles = tokens("puzzle", records.iter().map(|pair| &pair.puzzle), 1);
    write(&folder, "x=1.jsonl", &puzzles);
    write(&folder, "y.jsonl", tokens("solution", records.iter().map(|pair| &pair.solution), -1));
    write(&folder, "out.jsonl", tokens("prediction", records.iter().map(|pair| &pair.solution), 0));
    let offsets = "--puzzles-from x=1.jsonl --offset x=1.jsonl=1 --offset y.jsonl=-1";
    assert_eq!(summary(&folder, &format!("y.jsonl {offsets}"), 0)["records"], 5);
    let score = folder.run(&format!("score out.jsonl --labels-from y.jsonl {offsets} -f json"));
    let score: Value = serde_json::from_str(&score.stdout).unwrap();
    assert!(score["solved"] == 5 && score["exact"] == 5 && score["bad_references"] == 0, "{score}");

    write(&folder, "set.zip", zip(&[("x", puzzles.as_bytes()), ("plain", dotted(&records).as_bytes())]));
    let args = "set.zip --puzzles-only --duplicates --offset set.zip/x=1";
    assert_eq!(summary(&folder, args, 1)["codes"], json!({"duplicate": 5}));
    folder.run("y.jsonl --offset z.jsonl=1").fails_saying("--offset z.jsonl=1: the run reads no such file");
    folder.run(". --offset z.jsonl=1").fails_saying("the run reads no such file");
    folder.run("y.jsonl --offset y.jsonl=1 --offset ./y.jsonl=2").fails_saying("another offset");
    folder.run("y.jsonl --offset 1 --offset 2").fails_saying("only once");
}

#[test]
fn references_of_another_size_are_refused() {
    let folder = tree(&[("test.txt", "$S\n"), ("small.txt", "1234341221434321\n"), ("train.txt", "$T\n")]);
    folder.run("test.txt --against small.txt").fails_saying("small.txt: this reference has 4x4 grids");
    summary(&folder, "test.txt --against small.txt --against train.txt", 0);
}

#[test]
fn an_output_never_replaces_a_shard_that_would_be_read() {
    let folder = tree(&[("set/a.csv", "$S\n"), ("set/deep/b.csv", "$W\n"), ("c.csv", "$T\n")]);
    assert_eq!(
        folder.shell("ln -s set/deep/b.csv link.csv; mkdir links; ln -s ../set/deep/b.csv links/z.csv").status,
        0
    );
    for args in [
        "set --valid-out set/deep/b.csv",
        "set --invalid-out link.csv",
        "set/**/*.csv --valid-out ./set/deep/b.csv",
        "set/* --valid-out set/deep/b.csv",
        "c.csv links --valid-out set/deep/b.csv",
        "c.csv --against set --invalid-out set/deep/b.csv",
        "c.csv --puzzles-from set --valid-out set/deep/b.csv",
    ] {
        folder.run(args).fails_saying("--exclude");
        assert_eq!(folder.read("set/deep/b.csv"), fill("$W\n"));
    }
    folder.shell("check set >> set/deep/b.csv").fails_saying(if cfg!(target_os = "linux") { "--exclude" } else { "" });
    for args in ["set --valid-out set/deep/b.csv", "set/**/*.csv --valid-out link.csv"] {
        let settled = format!("{args} {}", advice(&folder.run(args), "--exclude"));
        for _ in 0..2 {
            assert_eq!(files_read(&summary(&folder, &settled, 0)), "set/a.csv");
            assert_eq!(folder.read("set/deep/b.csv"), fill("$S\n"));
        }
    }
    summary(&folder, "set --include a.csv --valid-out set/deep/b.csv", 0);
}

#[test]
fn a_report_never_replaces_a_dataset_of_any_format_even_a_damaged_one() {
    let text = |template: &str| fill(template).into_bytes();
    let many = text(&"$P,$S\n".repeat(50));
    let cells: Value = serde_json::from_str(&fill("$L")).unwrap();
    let mut datasets = vec![
        many.clone(),
        text("$W\n"),
        text("$R\n"),
        text("$E\n"),
        text(&("Some words.\n".repeat(20_000) + "$S\n")),
        text("{\"puzzle\": \"$P\"}\n"),
        text("[{\"puzzle\": \"$P\", \"solution\": \"12"),
        text("a,b,c\n$S,$T,$W\n"),
        text("{\n  \"version\": 1,\n  \"records\": [\n    \"$S\"\n  ]\n}\n"),
        text("{\"file\":\"a\",\"line\":1,\"solution\":\"$S\"}\n"),
        b"puzzle,solution\n4.3E+78,8.64E+80\n".to_vec(),
        b"1234341221434321\n".to_vec(),
        serde_json::to_vec_pretty(&json!([cells])).unwrap(),
        utf16(&fill("$S\r\n"), u16::to_be_bytes),
        Container::Gzip.pack(&many)[..40].to_vec(),
    ];
    datasets.extend(Container::ALL.map(|container| container.pack(&many)));
    for name in ["tokens.npz", "polars.arrow", "chat.parquet"] {
        let bytes = std::fs::read(format!("tests/data/{name}")).unwrap();
        datasets.extend([bytes[..bytes.len() / 2].to_vec(), bytes]);
    }
    let folder = tree(&[("in.csv", "puzzle,prediction\n$P,$S\n")]);
    for (nth, dataset) in datasets.iter().enumerate() {
        write(&folder, "data", dataset);
        let flag = ["-o", "--summary", "score --rows", "score -o"][nth % 4];
        folder.run(&format!("{flag} data in.csv")).fails_saying("data: this file holds grids");
        assert_eq!(&std::fs::read(folder.path("data")).unwrap(), dataset);
    }
    assert_eq!(folder.run("in.csv -o another").status, 0);
    for other in ["", "old notes\n", "name,count\na,1\n", "{\"old\": true}\n", "puzzle,solution\n"] {
        write(&folder, "data", other);
        assert_eq!(folder.run("in.csv -o data").status, 0, "{other}");
    }
}

#[test]
fn our_own_reports_are_replaced() {
    let folder = tree(&[("set/in.csv", "id,puzzle,prediction\n$P,$P,$W\n$T,$P,$S\n")]);
    let formats = ["text", "csv", "jsonl", "json", "html", "github"];
    let checks = formats.map(|format| format!("set --solution prediction --stats --unique -f {format} -o"));
    let scores = ["text", "json", "markdown"].map(|format| format!("score set --by id -f {format} -o"));
    let others = ["set --solution prediction --summary", "score set --rows"].map(String::from);
    let runs = checks.iter().chain(&scores).chain(&others).flat_map(|args| [(args, "set/out"), (args, "out.gz")]);
    for (args, name) in runs.chain([(&others[1], "set/out.jsonl")]) {
        for _ in 0..2 {
            let outcome = folder.run(&format!("{args} {name}"));
            assert!(outcome.status < 2, "{args} {name}: {}", outcome.stderr);
        }
        std::fs::remove_file(folder.path(name)).unwrap();
    }
}

#[test]
fn a_split_never_replaces_the_first_match_of_a_pattern() {
    let folder = tree(&[("train-0.csv", "$T\n"), ("train-1.csv", "$S\n")]);
    for flag in ["--valid-out", "--invalid-out"] {
        folder.shell(&format!("check {flag} train-*.csv")).fails_saying("give the inputs first");
        assert_eq!(folder.read("train-0.csv"), fill("$T\n"));
    }
    for (args, output) in
        [("--valid-out clean.csv train-1.csv", "clean.csv"), ("train-1.csv --valid-out train-0.csv", "train-0.csv")]
    {
        for _ in 0..2 {
            assert_eq!(folder.run(args).status, 0);
            assert_eq!(folder.read(output), fill("$S\n"));
        }
    }
}

#[test]
fn a_plain_reference_under_an_offset_for_all_files_is_given_its_own() {
    let puzzles: Vec<String> = pairs(25, 1).into_iter().map(|pair| pair.puzzle).collect();
    let tokens =
        |puzzle: &String| puzzle.bytes().map(|cell| format!("{} ", cell - b'0' + 1)).collect::<String>() + "\n";
    let folder = Folder::with(&[("tok", &puzzles.iter().map(tokens).collect::<String>()), ("tr", &puzzles.join("\n"))]);
    folder.run("-p tok --offset 1 --against tr").fails_saying("--offset tr=0");
    assert!(folder.run("-p tok --offset 1 --against tr --offset tr=0").stdout.contains("25 invalid"));
}
