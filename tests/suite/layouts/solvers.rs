//! What solvers print: pairs in turn, and remarks.

use sudoku_check::{HintCode, Input, Options, Role, Validator};

use super::assert_all;
use crate::support::grids::{fill, grouped, pairs, with_cell};
use crate::support::{gist, json, one_answer, options};

#[test]
fn a_puzzle_and_the_grid_after_it_are_one_record() {
    let (three, unfinished) = ("$P\n$S\n".repeat(3), with_cell(&fill("$S"), fill("$P").find('0').unwrap(), '.'));
    let rows = grouped(&fill("$P"), 9, "\n");
    assert_all(&[
        (&format!("{three}$P\n$T\n"), "4 records; 7:clue-mismatch"),
        (&format!("{three}$S\n$P\n"), "5 records; 7:missing-grid; 8:missing-grid"),
        (&format!("{three}$P\n{unfinished}\n{three}"), "7 records; 7:blank-cell"),
        (&format!("$P\nNo solution\n{three}"), "4 records; 1:bad-length,bad-character"),
        (&format!("{}$P\n\n# note\n$W\n", three.repeat(100)), "301 records; 601:repeats"),
        (&format!("Board:\n{rows}\nSolved:\n$R\n\n").repeat(2), "2 records"),
        (&format!("{rows}\n\n$R\n\n{rows}\n\n$R\n\n{rows}\n\n$E\n"), "3 records; 41:bad-length"),
    ]);
}

#[test]
fn other_columns_are_not_in_turn() {
    let empty = "0".repeat(81);
    assert_all(&[
        ("$P\n$S\n", "2 records; 1:blank-cell"),
        (&format!("{empty}\n$S\n").repeat(2), "4 records; 1:blank-cell; 3:blank-cell"),
        ("solution\n$P\n$S\n$P\n$S\n", "4 records; 2:blank-cell; 4:blank-cell"),
    ]);
    let puzzles = options(|options| options.only = Some(Role::Puzzle));
    assert_eq!(gist(&json(fill("$P\n$S\n$P\n$T\n"), &puzzles)), "4 records");
}

#[test]
fn a_split_keeps_each_pair_together() {
    let (text, mut valid, mut invalid) =
        (fill("$P\n$S\nIn 1 ms\n$P\n$T\nIn 2 ms\n$P\n$S\nIn 3 ms\n"), Vec::new(), Vec::new());
    let defaults = Options::default();
    let run = Validator::new(&defaults).valid_out(&mut valid).invalid_out(&mut invalid);
    run.run([Input::reader("in", text.as_bytes())], &mut ()).unwrap();
    assert_eq!([valid, invalid], [fill("$P\n$S\n$P\n$S\n").into_bytes(), fill("$P\n$T\n").into_bytes()]);
}

#[test]
fn a_line_that_comes_with_every_record_is_skipped() {
    let lines = "$S\nSolved in 7 ms, with 1 guess.\nLevel: easy\n$W\nSolved in 12 ms, with 0 guesses.\nLevel: hard\n";
    assert_all(&[
        (&lines.repeat(2), "4 records; 4:repeats; 10:repeats"),
        (&"$P $S\nTook 3ms\n".repeat(3), "3 records"),
        (&"$R\n\nThe solution is unique.\nTime: 3.5\n".repeat(3), "3 records"),
        (&"Puzzle 1\n$S\n".repeat(3), "3 records"),
        ("$S\nIt is unique\n$S\nIt\u{a0}is unique\n$S\nIt is unique\n", "3 records"),
        (&"=== 1 ===\n$P\n$S\n".repeat(3), "3 records"),
        ("$S\n$S\n2 puzzles solved in 0.01 seconds.\n", "2 records"),
    ]);
    let report = one_answer(fill(&lines.repeat(2)).as_bytes(), &Options::default(), &[]);
    assert_eq!(report["summary"]["inputs"][0]["skipped_lines"], 8);
}

#[test]
fn any_other_line_is_a_finding() {
    let (three, words) = ("$S\nIt is unique.\n".repeat(3), "bad-length,bad-character");
    assert_all(&[
        ("$S\nDone\n$S\nDone\n", &format!("4 records; 2:{words}; 4:{words}")),
        (&"$S\n1 error\n".repeat(3), &format!("6 records; 2:{words}; 4:{words}; 6:{words}")),
        (&format!("$S\n$S\n{three}"), &format!("8 records; 4:{words}; 6:{words}; 8:{words}")),
        (&format!("{three}$S\nThere are 2 solutions.\n"), &format!("5 records; 8:{words}")),
        (&"1,$S\n2,no luck\n".repeat(3), &format!("6 records; 2:{words}; 4:{words}; 6:{words}")),
    ]);
}

#[test]
fn a_remark_with_no_grid_is_a_record_that_was_lost() {
    let (three, words) = ("$S\nIt is unique.\n".repeat(3), "bad-length,bad-character");
    assert_all(&[
        (&format!("{three}\nIt is unique.\n{three}"), &format!("7 records; 8:{words}")),
        (&format!("Puzzle 1\n{}", "Puzzle 2\n$S\n".repeat(3)), &format!("4 records; 2:{words}")),
        (
            &format!("Title\n{}{}", "Puzzle 1\n".repeat(3), "Puzzle 2\n$S\n".repeat(3)),
            &format!("5 records; 3:{words}; 5:{words}"),
        ),
        (&format!("{}Puzzle 4\n", "Puzzle 1\n$S\n".repeat(3)), &format!("4 records; 7:{words}")),
        (&format!("{}It is unique.\n", "$R\nIt is unique.\n".repeat(3)), "4 records; 31:malformed-record"),
    ]);
}

#[test]
fn a_hint_says_where_two_files_fall_out_of_step() {
    let sound = pairs(9, 1);
    let puzzles: String = sound.iter().map(|pair| pair.puzzle.clone() + "\n").collect();
    let hints = |order: &[usize]| {
        let solutions: String = order.iter().map(|&nth| sound[nth].solution.clone() + "\n").collect();
        let defaults = Options::default();
        let run = Validator::new(&defaults).puzzles_from(Input::reader("puzzles", puzzles.as_bytes()));
        let summary = run.run([Input::reader("in", solutions.as_bytes())], &mut ()).unwrap();
        summary.hints.iter().map(|hint| (hint.code, hint.line)).collect::<Vec<_>>()
    };
    assert_eq!(hints(&[0, 1, 2, 4, 5, 6, 7, 8]), [(HintCode::OutOfStep, Some(4))]);
    assert_eq!(hints(&[1, 1, 2, 3, 4, 4, 5, 6, 7, 8]), [(HintCode::OutOfStep, Some(6))]);
    assert_eq!(hints(&[0, 2, 1, 3, 4, 5, 6, 7, 0]), []);
}

#[test]
#[cfg(all(feature = "cli", unix))]
#[ignore = "needs qqwing"]
fn the_output_of_qqwing_is_checked_as_it_stands() {
    let impossible = format!("11{}", "0".repeat(79));
    let files = [("sound.txt", "$P\n".repeat(4)), ("mixed.txt", format!("$P\n$P\n{impossible}\n$P\n$P\n"))];
    let folder = crate::support::command::Folder::with(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    for style in ["--one-line", "--compact", "--readable", "--csv"] {
        for (run, flags, totals) in [
            ("--generate 4", "--unique", "4 records: 4 valid"),
            ("--generate 4 --stats", "--unique", "4 records: 4 valid"),
            ("--generate 4 --solution", "--unique", "4 records: 4 valid"),
            ("--generate 4 --solution --count-solutions --stats --timer", "", "4 records: 4 valid"),
            ("--solve --instructions --history < sound.txt", "--puzzles-from sound.txt", "4 records: 4 valid"),
            ("--solve --puzzle --count-solutions < mixed.txt", "", "5 records: 4 valid, 1 invalid"),
            ("--solve --count-solutions --timer < mixed.txt", "", "5 records: 4 valid, 1 invalid"),
        ] {
            let outcome = folder.shell(&format!("qqwing {style} {run} | check {flags}"));
            assert!(outcome.stdout.contains(totals), "{style} {run}: {}{}", outcome.stdout, outcome.stderr);
        }
    }
}

#[test]
fn a_verdict_on_the_first_puzzle_is_no_title() {
    let expected = "3 records; 1:bad-length,bad-character";
    for verdict in ["False", "Multiple solutions", "Puzzle is not solvable", "INFEASIBLE"] {
        assert_all(&[(&format!("{verdict}\n$S\n$S\n"), expected)]);
    }
    assert_all(&[("Grids with multiple solutions\n$S\n$S\n", "2 records")]);
}
