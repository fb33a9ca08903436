//! `export`, `solve` and `rate`: their files, their messages and their advice.

use crate::support::command::Folder;
use crate::support::grids::{disguised, fill, pairs, with_cell};

#[test]
fn solve_and_rate_write_the_valid_records_and_list_the_others() {
    let folder = Folder::with(&[("in.txt", &format!("$P\n{}\n", ".".repeat(81)))]);
    let solved = folder.run("solve in.txt --summary summary.json");
    assert_eq!((solved.status, solved.stdout), (1, fill("puzzle,solution\n$P,$S\n")));
    assert!(solved.stderr.contains("in.txt:2: multiple-solutions") && solved.stderr.contains("1 valid, 1 invalid"));
    assert!(folder.read("summary.json").contains("\"invalid\": 1"));
    let rated = folder.run_fed("rate -q", &fill("$P\n"));
    assert_eq!((rated.status, rated.stderr.as_str()), (0, ""));
    assert!(rated.stdout.starts_with(&fill("puzzle,rating,level,technique\n$P,1.")), "{}", rated.stdout);
}

#[test]
fn the_name_picks_the_format_and_the_files() {
    let folder = Folder::with(&[("in.csv", "puzzle,solution\n$P,$S\n")]);
    let outcome = folder.run("export in.csv --split a=0.5,b=0.5 -o {split}.JSONL.gz");
    assert!(outcome.status == 0 && outcome.stderr.contains(".JSONL.gz: wrote 1 record\n"), "{}", outcome.stderr);
    assert_eq!(folder.names(), ["a.JSONL.gz", "b.JSONL.gz", "in.csv"]);
    let reads = |name| folder.run(name).stderr.contains("gzip, JSON Lines");
    assert!(reads("a.JSONL.gz") != reads("b.JSONL.gz"));
}

#[test]
fn a_refused_or_failed_export_leaves_every_file_as_it_was() {
    let files = [("in.csv", "puzzle,solution\n$P,$S\n"), ("out.csv", "old"), ("t-0.csv", "$S\n"), ("t-1.csv", "$S\n")];
    let folder = Folder::with(&files);
    for (args, words) in [
        ("in.csv -o in.csv", "would overwrite it"),
        ("in.csv --split in=0.5,b=0.5 -o {split}.csv", "would overwrite it"),
        ("-o t-0.csv t-1.csv", "as if a pattern matched both"),
        ("in.csv --against t-0.csv t-1.csv", "would be checked as an input"),
        ("in.csv missing.csv -o out.csv", "out.csv: not written"),
        ("missing.csv -o out.csv", "missing.csv: cannot open"),
        ("in.csv -o out.xlsx", "cannot be a .xlsx file"),
        ("in.csv -o {split}.csv", "it needs --split"),
        ("in.csv --split a=0.5,b=0.5", "{split} in its name"),
        ("in.csv --split a=0.5,b=0.2 -o {split}.csv", "add up to 0.7"),
        ("in.csv --columns @nope", "is no property"),
        ("in.csv --blank 5", "--blank must be one of"),
        ("in.csv --blank . -o out.npz", "--blank is for strings"),
        ("in.csv --output-offset 1 -o out.csv", "--output-offset is for .npy and .npz"),
        ("in.csv --output-offset 250 -o out.npz", "at most 230"),
        ("in.csv --augment 2M", "at most 1,000,000"),
        ("in.csv --sample 2 -o out.csv", "only 1 valid record"),
        ("t-0.csv --match-on puzzle --split a=1 -o {split}.csv", "puzzle"),
    ] {
        let outcome = folder.run(&format!("export {args}"));
        outcome.fails_saying(words);
        assert_eq!(outcome.stdout, "");
        assert!(folder.names().iter().map(|name| folder.read(name)).eq(files.map(|(_, text)| fill(text))), "{args}");
    }
}

#[test]
fn one_base_grid_is_split_by_its_puzzles() {
    let solution = disguised(&fill("$S"));
    let rows = (1..81).map(|cell| format!("{}{},{solution}\n", "0".repeat(cell), &solution[cell..]));
    let folder = Folder::with(&[("in.csv", &rows.collect::<String>())]);
    folder.run("export in.csv --split a=0.5,b=0.5 -o {split}.csv").fails_saying("split with --match-on puzzle");
    assert_eq!(folder.names(), ["in.csv"]);
    assert_eq!(folder.run("export in.csv --split a=0.5,b=0.5 -o {split}.csv --match-on puzzle").status, 0);
    assert!(["a.csv", "b.csv"].iter().all(|name| folder.read(name).lines().count() > 20));
}

#[test]
fn paired_files_are_kept_together() {
    let [one, two] = &pairs(2, 9)[..] else { unreachable!() };
    let puzzles = format!("id,puzzle\nb,{}\na,{}\nc,$P\n", two.puzzle, one.puzzle);
    let solutions =
        format!("id,answer,by\na,{},x\nc,{},y\nb,{},z\n", one.solution, with_cell(&fill("$S"), 0, '0'), two.solution);
    let folder = Folder::with(&[("p.csv", &puzzles), ("s.csv", &solutions)]);
    let split = folder.run("s.csv --puzzles-from p.csv --valid-out good.csv -f json");
    assert!(split.stdout.contains("split-unpaired") && split.stderr.contains("export"), "{}", split.stderr);
    let expected =
        format!("id,puzzle,answer,by\na,{},{},x\nb,{},{},z\n", one.puzzle, one.solution, two.puzzle, two.solution);
    assert_eq!(folder.run("export s.csv --puzzles-from p.csv").stdout, expected);
}

#[test]
fn solutions_that_are_copied_unchecked_still_decide_the_sides() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run("generate -n 60 --pairs -o set.csv").status, 0);
    assert_eq!(folder.run("export set.csv --split a=0.5,b=0.5 -o all-{split}.csv").status, 0);
    assert_eq!(folder.run("export set.csv -p --split a=0.5,b=0.5 -o only-{split}.csv").status, 0);
    assert!(folder.read("all-a.csv").lines().count() > 10);
    assert_eq!(folder.read("only-a.csv"), folder.read("all-a.csv"));
}

#[test]
fn a_mask_of_any_name_would_go_stale_in_copies() {
    let flags = |count: usize, [no, yes]: [&str; 2]| format!("[{}]", [yes, no, no].repeat(count / 3).join(", "));
    for (value, status) in [
        (format!("\"{}\"", "100".repeat(27)), 2),
        (flags(81, ["false", "true"]), 2),
        (flags(810, ["0", "1"]), 2),
        (flags(120, ["0", "1"]), 0),
    ] {
        let record = format!("{{\"puzzle\": \"$P\", \"solution\": \"$S\", \"weights\": {value}}}\n");
        let folder = Folder::with(&[("set.jsonl", &record)]);
        assert_eq!(folder.run("export set.jsonl --augment 1").status, status, "{value}");
        assert_eq!(folder.run("export set.jsonl --augment 1 --columns puzzle,solution").status, 0);
    }
}
