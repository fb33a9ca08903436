//! Inputs that could be sound or could hide a failure, and the way out of each refusal.

use crate::support::command::Folder;
use crate::support::grids::{fill, with_cell};
use crate::support::{gist, json, one_answer, options};

#[test]
fn a_failure_above_the_first_grid_is_a_record() {
    let bodies =
        ["$S\n$S\n", "$P $S\n$P $S\n", "$R\n\n$R\n", "Grid 1\n$R\nGrid 2\n$R\n", &"{\"solution\": \"$S\"}\n".repeat(2)];
    for body in bodies {
        let findings = |first: &str| {
            let report = one_answer(fill(&format!("{first}\n{body}")).as_bytes(), &Default::default(), &[100]);
            assert_eq!(report["summary"]["valid"], 2, "{first} above {body}");
            report["findings"].as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap()).collect::<Vec<_>>()
        };
        for failure in ["Segmentation fault", "Killed", "ValueError: no", "Puzzle is not possible.", "-1"] {
            assert_eq!(findings(failure), [1], "{failure} above {body}");
        }
        for title in ["Default set, week 12", "# Segmentation fault"] {
            assert_eq!(findings(title), [0; 0], "{title} above {body}");
        }
    }
}

#[test]
fn a_title_above_a_header_may_have_any_words() {
    for text in ["Error analysis\npuzzle,solution\n$P,$S\n", "a,b,error_count\n$P,$S,0\n"] {
        assert_eq!(gist(&json(fill(text), &Default::default())), "1 records");
    }
}

#[test]
fn a_failure_above_a_json_array_needs_a_hash() {
    let folder = Folder::with(&[("a", "Error: out of memory\n[\"$S\"]"), ("b", "# Error: out of memory\n[\"$S\"]")]);
    folder.run("a").fails_saying("a:1: \"Error: out of memory\" stands above the JSON");
    assert_eq!(folder.run("b").status, 0);
}

#[test]
fn a_list_beside_the_records_is_named_or_refused() {
    let run = |list: &str| json(fill(&format!("{{\"ok\": [\"$S\"],\n{list}}}")), &Default::default());
    for list in [
        r#""failed": [{"id": 9}]"#,
        r#""timed_out": [3]"#,
        r#""hard": ["TODO", ""]"#,
        r#""x": [null]"#,
        r#""x": ["timeout"]"#,
    ] {
        assert_eq!(gist(&run(list)), "0 records; ambiguous@2", "{list}");
    }
    for list in [r#""x": []"#, r#""x": ["Ann", "Bo"]"#, r#""x": [1, null]"#] {
        let report = run(list);
        assert_eq!((gist(&report).as_str(), &report["summary"]["skipped_members"][0]), ("1 records", &"in/x".into()));
    }
    assert_eq!(gist(&run(r#""failed": []"#)), "1 records");
}

#[test]
fn a_lone_column_of_puzzles_needs_a_flag() {
    let folder = Folder::with(&[("bank.txt", "$P\n$P\n")]);
    let refusal = folder.run("bank.txt");
    assert_eq!(refusal.stderr.lines().count(), 1);
    for (flag, status) in [("--unique", 0), ("--puzzles-only", 0), ("--solutions-only", 1)] {
        refusal.fails_saying(flag);
        assert_eq!(folder.run(&format!("bank.txt {flag}")).status, status, "{flag}");
    }
    assert_eq!(folder.run("-p bank.txt").status, 0);
}

#[test]
fn a_solvers_output_is_not_audited_as_puzzles() {
    let folder = Folder::with(&[("out.txt", &format!("$S\n$T\n{}\n", with_cell(&fill("$S"), 3, '0')))]);
    for audit in ["--unique", "--stats"] {
        assert!(folder.run(&format!("out.txt {audit}")).stdout.starts_with("out.txt:3: blank-cell"));
    }
    folder.run("out.txt --minimal").fails_saying("add --puzzles-only if they are puzzles");
    folder.run("out.txt --clues 80..").fails_saying("leave --clues out");
    assert_eq!(folder.run("out.txt --clues 80.. --puzzles-only").status, 0);
    let report = json(fill("$S\n"), &options(|options| options.unique = true));
    assert_eq!(report["summary"]["inputs"][0]["checks"], serde_json::json!(["solution"]));
}

#[test]
fn puzzles_and_solutions_that_were_not_paired_are_no_pass() {
    let folder = Folder::with(&[("p.txt", "$P\n"), ("s.txt", "$T\n")]);
    folder.run("--unique p.txt s.txt").fails_saying("--puzzles-from");
    assert!(folder.run("--unique s.txt --puzzles-from p.txt").stdout.contains("clue-mismatch"));
    assert_eq!([folder.run("--unique p.txt").status, folder.run("s.txt").status], [0, 0]);
}

#[test]
fn the_first_copy_that_passes_is_no_duplicate() {
    let text = fill("puzzle,solution\n$P,$W\n$P,$W\n$P,$S\n$P,$S\n$P,$W\n");
    let report = one_answer(text.as_bytes(), &options(|options| options.duplicates = true), &[1, 200, 400]);
    assert_eq!(gist(&report), "5 records; 2:repeats; 3:repeats,duplicate; 5:duplicate; 6:repeats,duplicate");
    assert_eq!(report["findings"][2]["problems"][0]["first"]["line"], 4);
}
