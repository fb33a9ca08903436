//! What is a record, what is skipped, and what is a finding, in each layout.

mod labelled;
mod members;
mod solvers;

use sudoku_check::Options;

use crate::support::grids::{fill, grouped};
use crate::support::{gist, json, one_answer};

#[track_caller]
fn assert_all(cases: &[(&str, &str)]) {
    let wrong: Vec<String> = cases
        .iter()
        .map(|(template, expected)| {
            (template, expected, gist(&one_answer(fill(template).as_bytes(), &Options::default(), &[1, 90, 400])))
        })
        .filter(|(_, expected, found)| found != **expected)
        .map(|(template, expected, found)| format!("{template:?}\n   is {found}\n  not {expected}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn lines_that_are_skipped() {
    assert_all(&[
        ("sep=;\nMy bank; edition 2\n;\n Puzzle ; SOLUTION \n(cells);[cells]\n$P;$S\n;\n$P;$W", "2 records; 8:repeats"),
        ("2\n$S\n   \n$S\n", "2 records"),
        ("Bank\n----------------------------------------------\n$S\n", "1 records"),
        ("puzzle,solution\n$P,$S\n\u{FEFF}Puzzle,Solution\n$P,$S\n", "2 records"),
        ("# $W\n$S  # fine\n#\n##########\n$S\n```\n", "2 records"),
        ("# puzzle,solution\n$P,$S\n# $P,$W\n", "1 records"),
        ("| puzzle | solution |\n|---|---|\n| $P | $S |\n", "1 records"),
        (",0,1\n0,$P,$S\n1,$P,$S\n", "2 records"),
        ("$P -> $S\n$P -> $W\n", "2 records; 2:repeats"),
    ]);
}

#[test]
fn a_damaged_record_is_a_finding_wherever_it_stands() {
    assert_all(&[
        ("12345678912345678\n$S\n$S\n", "3 records; 1:bad-length"),
        ("id,solution\n0,\n1,None\n2,$S\n", "3 records; 2:missing-grid; 3:bad-length,bad-character"),
        ("0,None\n1,$S\n2,$S\n", "3 records; 1:bad-length,bad-character"),
        (
            "solution\n#N/A\n\"\"\n$S\n#NUM!\n",
            "4 records; 2:bad-length,bad-character; 3:missing-grid; 5:bad-length,bad-character",
        ),
        ("#N/A\n$S\n$S\n", "3 records; 1:bad-length,bad-character"),
        (
            "id,puzzle,solution\n#1,$P,$W\n#2,,\n# 3,$P,$W\n#4,$P,$S\n",
            "4 records; 2:repeats; 3:missing-grid; 4:repeats",
        ),
        ("$S\n#$S\n$S\nTotal: 3\n", "4 records; 2:bad-length,bad-character; 4:bad-length,bad-character"),
        ("puzzle,solution\n$P,$S\nsolution,puzzle\n", "2 records; 3:bad-length,bad-character,bad-length,bad-character"),
        ("puzzle,solution\n$P,$S\n$P\n,$S\n", "3 records; 3:missing-grid; 4:missing-grid"),
        ("$S\n$S$S\n$S  # $W\n$S\n", "4 records; 2:bad-length; 3:malformed-record"),
        ("$C\n$C,5\n$C,\n", "3 records; 2:bad-length"),
    ]);
}

#[test]
fn quotes_and_surplus_fields_cannot_hide_a_grid() {
    assert_all(&[
        ("solution,level\n$S,\"hard\n$W,easy\n$S,\"hard\n$S,easy\n", "2 records; 2:malformed-record"),
        ("solution,level\n$S,a\n$S,\"b\n$W,c\n", "1 records; unclosed-quote@3"),
        ("solution,level\n\"$S\" ,a\n", "1 records"),
        ("puzzle,solution\n$P,$S\n$P,$S,$W\n$P,$S,note\n", "3 records; 3:malformed-record"),
        ("puzzle,solution,\n$P,$S,\n$P,$S,\n$P,$S,$W\n", "3 records; 4:malformed-record"),
    ]);
}

#[test]
fn nine_line_grids() {
    assert_all(&[
        ("$R\n\n$E\n\n$R\n", "3 records; 11:bad-length"),
        ("$R\n\n$R\n123456789\n\n$R", "3 records; 11:bad-length"),
        ("$R\n$R\n$R\n123456789\n", "4 records; 28:bad-length"),
        ("$R\n\n$E\n1234\n\n$R\n", "3 records; 11:bad-length"),
        ("Grid 1\n$R\nGrid 2\nNo solution\nGrid 3\n$R\n", "3 records; 12:malformed-record"),
        ("$R\n\nNo solution\n\n$R\n", "3 records; 11:malformed-record"),
        ("Grid 1\n$R\nGrid 2\n", "2 records; 11:malformed-record"),
        ("1\n$R\n2\n$R\n# done\n", "2 records"),
        ("2026-01-31\n$R\n2026-02-01\n$R\n", "2 records"),
        ("Grid 1\n$R\nGrid 2\n$W\nGrid 3\n$R\n", "3 records; 12:bad-length"),
    ]);
}

#[test]
fn a_title_above_a_block_may_quote_its_puzzle() {
    assert_all(&[
        ("Puzzle $P\n$R\nPuzzle $P\n$R\n", "2 records"),
        ("PUZZLE $P\n$R\nPUZZLE $P\n$R\n", "2 records"),
        ("Puzzle: $P\n$R\n\nPuzzle: $P\n$R\n", "2 records"),
        ("Grid 1\n$R\nGrid 2 from $P\n$R\n", "2 records"),
        ("Solving $P now\n$R\nSolving $P now\n$R\nSolving $P now\n", "3 records; 21:malformed-record"),
        ("$R\n\nSolution $W\n\n$R\n", "3 records; 11:malformed-record"),
    ]);
    for text in ["Grid 1\n$R\nGrid 2 from $T\n$R\n", "Was $T\n$R\nWas $S\n$R\n"] {
        assert_eq!(json(fill(text), &Options::default())["summary"]["errors"][0]["code"], "unchecked", "{text}");
    }
}

#[test]
fn a_full_stop_is_no_cell_in_a_sentence() {
    assert_all(&[
        ("The answer is $S.\nThe answer is $W.\nThe answer is $T.\n", "3 records; 2:repeats"),
        ("a b $S\nan odd $S.\na b $T\n", "3 records; 2:bad-length"),
    ]);
}

#[test]
fn json_records() {
    assert_all(&[
        ("{\"solution\": \"$S\"}", "1 records"),
        (
            "{\n \"puzzle\": \"$P\",\n \"solution\": $L\n}\n{\n \"puzzle\": \"$P\",\n \"solution\": $W\n}\n",
            "2 records; 5:repeats",
        ),
        ("$L", "1 records"),
        ("[\n\"$S\",\nnull,\n,\n\"$W\",\n]", "4 records; 3:missing-grid; 4:malformed-record; 5:repeats"),
        (
            "{\"solution\": \"12\n{\"solution\": \"$S\"}\n{\"solution\": null}\n{}\n7\n",
            "5 records; 1:malformed-record; 3:missing-grid; 4:missing-grid; 5:malformed-record",
        ),
        ("{\"solution\": \"$S\"}\n{\"solution\": \"$W\", \"solution\": \"$S\"}\n", "2 records; 2:malformed-record"),
        ("{\"solution\": \"$S\"}\n{\"solution\": \"$S\"}{\"solution\": \"$W\"}\n", "2 records; 2:malformed-record"),
        ("{\"solution\": \"$S\"}\n{\"solution\": [$S]}\n", "2 records; 2:bad-length,bad-character"),
        (
            "{\"n\": 1, \"solution\": \"$S\"}\n{\"n\": 01, \"solution\": \"$S\"}\n{\"n\": 1, \"solution\": \"$S\"}\n",
            "3 records; 2:malformed-record",
        ),
    ]);
}

#[test]
fn json_documents_are_read_to_their_end() {
    assert_all(&[
        ("[\"$S\", \"$S\"", "1 records; corrupt@1"),
        ("{\"a\": [\"$S\"], \"n\": 3", "1 records; corrupt@1"),
        ("[\n\"$S\"\n]\n[\"$W\"]", "1 records; corrupt@3"),
        ("{\"a\": [\"$S\"], \"b\": {\"c\": [\"$W\"]}}", "2 records; 1:repeats"),
        ("{\"b\": \"$W\", \"a\": [\"$S\"]}", "2 records; 1:repeats"),
        ("[{\"solution\": \"$S\"}]\n[{\"solution\": \"$W\"}]\n", "1 records; corrupt@1"),
        ("[]", "0 records; no-records"),
    ]);
}

#[test]
fn a_grid_in_a_key_that_the_sample_lacked() {
    let text =
        fill(&format!("{}{{\"solution\": \"$S\", \"Puzzle\": \"$P\"}}\n", "{\"solution\": \"$S\"}\n".repeat(1000)));
    assert_eq!(gist(&json(text, &Options::default())), "1001 records; 1001:malformed-record");
}

#[test]
fn any_bytes_may_stand_beside_the_grids() {
    for template in ["who,solution\nZo?,$S\n", "{\"who\": \"Zo?\", \"solution\": \"$S\"}\n"] {
        let latin1: Vec<u8> = fill(template).bytes().map(|byte| if byte == b'?' { 0xE9 } else { byte }).collect();
        assert_eq!(gist(&json(latin1, &Options::default())), "1 records");
    }
}

/// The fast path must leave every damaged line to the general reader.
#[test]
fn no_byte_in_a_grid_turns_a_record_valid_or_hides_it() {
    for template in ["$S\n", "7,$P,$S,x\r\n", "{\"puzzle\": \"$P\", \"solution\": \"$S\"}\n"] {
        let line = fill(template).into_bytes();
        let solution = line.len() - 81 - (template.len() - template.find("$S").unwrap() - 2);
        for at in [solution, solution + 40, solution + 80] {
            for byte in (0..=255).filter(|&byte| byte != line[at]) {
                let mut text = line.repeat(5);
                text[2 * line.len() + at] = byte;
                let summary = &json(&text, &Options::default())["summary"];
                assert!(summary["invalid"] != 0 || summary["complete"] == false, "{byte} at {at} of {template}");
            }
        }
    }
}

#[test]
fn a_damaged_first_record_is_no_title_in_any_spelling() {
    let (cut, unknown_blanks) = (fill("$C")[..40].to_owned(), fill("$P").replace('0', "x"));
    assert_all(&[
        ("The answer is $L\n$L\n$L\n", "3 records; 1:bad-length,bad-character"),
        ("ion\": $L}\n{\"solution\": $L}\n{\"solution\": $L}\n", "3 records; 1:malformed-record"),
        (&format!("{cut}\n$C\n$C\n"), "3 records; 1:bad-length"),
        (&format!("{unknown_blanks}\n$S\n$S\n"), "3 records; 1:bad-character"),
        (&format!("{}\n\n$R\n\n$R\n", grouped(&unknown_blanks, 9, "\n")), "3 records; 1:bad-character"),
        ("Failed!\nFailed!\n$S\n", "3 records; 1:bad-length,bad-character; 2:bad-length,bad-character"),
        ("[]\n$L\n$L\n", "3 records; 1:bad-length"),
        ("=====\nMade 2026-01-31 10:30:00.123, 1,000,000 rows, v1.2\n=====\n$S\n", "1 records"),
    ]);
}

#[test]
fn a_grid_on_one_line_spoils_no_nine_line_neighbour() {
    assert_all(&[("$R\n\n$R\n$W\n$R\n\n$R\n", "5 records; 20:bad-length")]);
}

#[test]
fn lists_of_figures_beside_the_records_are_no_grids() {
    let numbers = |count: usize, number: fn(usize) -> String| (0..count).map(number).collect::<Vec<_>>().join(", ");
    for list in [
        numbers(20, |n| format!("0.{:04}", 1 + 37 * n)),
        numbers(300, |n| n.to_string()),
        numbers(60, |n| (n % 2).to_string()),
        numbers(100, |n| (n % 5).to_string()),
    ] {
        assert_all(&[(&format!("{{\"before\": [{list}], \"data\": [\"$S\"], \"after\": [{list}]}}"), "1 records")]);
    }
    assert_all(&[("{\"before\": [$C], \"data\": [\"$S\"]}", "2 records")]);
}

#[test]
fn a_grid_in_a_column_that_began_with_flags() {
    for (header, line) in [("grid,answer,n\n", "$S,?,1\n"), ("# run 1\n", "{\"grid\": \"$S\", \"answer\": \"?\"}\n")] {
        let text = [
            header,
            &line.replace('?', "timeout").repeat(400),
            &line.replace('?', "$W"),
            &line.replace('?', "no").repeat(9),
        ];
        assert_all(&[(&text.concat(), "410 records; 402:malformed-record")]);
    }
}

#[test]
fn titles_that_look_like_headers_or_rows() {
    let many: String = (1..=120).map(|n| format!("--- {n} ---\n$R\n")).collect();
    assert_all(&[
        ("Puzzles: 2\nAuthor: Al\n$S\n$S\n", "2 records"),
        ("Sudoku, 2024 edition\n$S\n$S\n", "2 records"),
        ("Sudoku, 2024 edition\n$C\n$C\n", "2 records"),
        ("Solutions, 2024 edition\n$P,$S\n$P,$S\n", "2 records"),
        ("Sudoku, easy\n$S\n$W\n", "2 records; 3:repeats"),
        ("Input: kaggle\n$S\n$S\n", "2 records"),
        ("Sudoku solutions of run 3\npuzzle solution\n$P $S\n", "1 records"),
        ("Puzzle ID  puzzle  solution\n1  $P  $S\n", "1 records"),
        ("Sudoku puzzles from a book\n$P $S\n$P $S\n", "2 records"),
        ("puzzle,solution\n$P\n$P,$S\n$P\n", "3 records; 2:missing-grid; 4:missing-grid"),
        (&many, "120 records"),
        ("20240110\n$R\n20240111\n$R\n", "2 records"),
        ("1000000\n\n$R\n\n$E\n12345678\n", "2 records; 13:bad-length"),
        ("12345678\n$E\n\n$R\n", "2 records; 1:bad-length"),
        ("My set\n_____________________\n$R\n", "1 records"),
    ]);
}

#[test]
fn headers_over_a_column_for_each_cell() {
    let names = |name: fn(usize) -> String| (0..81).map(name).collect::<Vec<_>>().join(",");
    assert_all(&[
        (&format!("{},level\n$C,easy\n$C,hard\n", names(|n| n.to_string())), "2 records"),
        (&format!(",{},rating\n0,$C,1.5\n1,$C,2.5\n", names(|n| n.to_string())), "2 records"),
        (&format!("{}\n$C\n$C\n", names(|n| format!("{}{}", n / 9 + 1, n % 9 + 1))), "2 records"),
        (&format!("{}\n$C\n$C\n", names(|n| format!("{}_{}", n / 9, n % 9))), "2 records"),
        ("solution\n$C\n$C\nsolution\n$C\n", "3 records"),
    ]);
}

#[test]
fn quoted_text_does_not_sway_the_delimiter() {
    assert_all(&[
        ("task,puzzle,solution\n\"Fill it in, please\",$P,$S\n\"Fill it in, please\",$P,$W\n", "2 records; 3:repeats"),
        ("\"solution\";\"source\"\n\"$S\";\"by hand, mostly\"\n\"$W\";\"a|b: c\"\n", "2 records; 3:repeats"),
        ("note,solution\n\"1234341221434321\",$S\n\"1234341221434321\",$S\n", "2 records"),
    ]);
}

#[test]
fn comments_of_any_length_may_come_first() {
    for (comments, records) in
        [(2500, "solution\n$S\n$W\n"), (9000, "[\n\"$S\",\n\"$W\"]"), (9000, "# a,solution\n1,$S\n2,$W")]
    {
        let text = "# These are the terms of use.\n".repeat(comments) + &fill(records);
        let report = one_answer(text.as_bytes(), &Options::default(), &[5000]);
        assert_eq!(gist(&report), format!("2 records; {}:repeats", comments + 3));
    }
    let text = "# These are the terms of use.\n".repeat(9000) + &fill("# $W\n$S\n");
    assert_eq!(json(text, &Options::default())["summary"]["hints"][0]["line"], 9001);
}

#[test]
fn a_field_that_a_quarter_of_the_rows_have_is_a_column() {
    let unique = crate::support::options(|options| options.unique = true);
    let read = |text: &str| gist(&json(fill(text), &unique));
    assert_eq!(read("$P:1:$S\n$P:1\n$P:1\n$P:1\n$P:1:$S\n$P:1\n"), "6 records");
    assert_eq!(read("$P:1:$S\n$P:1\n$P:1\n$P:1\n$P:1:$W\n$P:1\n"), "6 records; unchecked@5");
    assert_eq!(read("$P:1\n$P:1\n$P:1\n$P:1\n$P:1:$S\n$P:1\n"), "6 records; 5:malformed-record");
}

#[test]
fn a_row_that_starts_with_a_hash_may_be_a_record() {
    assert_all(&[
        ("title,text,solution\na,b,$S\n# 1 pick,\"two\nlines\",$W\nc,d,$S\n", "3 records; 3:repeats"),
        ("title,solution\n# 1,$S\n# 2,$W\n", "2 records; 3:repeats"),
        ("puzzle,solution\n$P,$S\n# $P,$W\n# lost,$S\n$P,$S\n", "3 records; 4:bad-length,bad-character"),
        ("solution,level\n$S,1\n# He said \"no\n$W,2\n", "2 records; 4:repeats"),
        ("puzzle,solution\n$P,$S # fine, really\n$P # not here,$S\n", "2 records; 3:bad-length,bad-character"),
    ]);
}

#[test]
fn a_time_is_no_piece_of_a_grid() {
    let time = "Solved in 0.08684060613194042390 s";
    assert_all(&[
        (&format!("{time}\n$R\n\n{time}\n$R\n"), "2 records"),
        (&format!("{time}\n$S\n$S\n"), "2 records"),
        ("28517934671946358264.8259173245187698576394219617428\n$S\n$S\n", "3 records; 1:bad-length"),
    ]);
}

#[test]
fn none_in_a_list_is_a_blank() {
    let list = crate::support::grids::nested(&fill("$P")).replace('0', "None");
    assert_all(&[(&format!("board,solution\n\"{list}\",$S\n\"{list}\",$T\n"), "2 records; 3:clue-mismatch")]);
}

#[test]
fn a_lost_newline_shows_among_small_grids() {
    let text = "solution,level\n2143432132141432,3\n3124243143121243,32144432132141432,3\n";
    assert_all(&[(text, "2 records; 3:malformed-record")]);
}

#[test]
fn a_late_puzzle_is_seen_whatever_letter_its_blank_is() {
    for blank in ["o", "z", "Q"] {
        let other = crate::support::grids::pairs(1, 99)[0].puzzle.replace('0', blank);
        let text = fill(&format!("solution,note\n{}$S,from {other}\n", "$S,fine\n".repeat(300)));
        assert_eq!(gist(&json(text, &Options::default())), "301 records; unchecked@302", "{blank}");
    }
}
