//! No flag is needed to avoid a wrong score, and each refusal's way out gives the right one.

use fastrand::Rng;
use serde_json::{Value, json};
use sudoku_check::{GridRef, Input, Judge, Options, RowFormat, Scorer};

use crate::support::command::Folder;
use crate::support::divided;
use crate::support::grids::{Pair, fill, grouped, nested, pairs};
use crate::support::plain::Boxes;

/// The report on `text`, once it and the rows are shown to be the same however the work is divided.
fn scored(text: &str) -> Value {
    let text = fill(text);
    let run = |options: &Options| {
        let mut rows = Vec::new();
        let scorer = Scorer::new(options).rows_out(RowFormat::Csv, &mut rows);
        (scorer.run([Input::reader("in", text.as_bytes())]).unwrap(), rows)
    };
    let whole = run(&Options::default());
    assert_eq!(run(&divided(&Options::default(), 700, 3)), whole);
    let without_rows = Scorer::new(&Options::default()).run([Input::reader("in", text.as_bytes())]).unwrap();
    assert_eq!(without_rows, whole.0);
    serde_json::to_value(whole.0).unwrap()
}

/// The values at `pointers`, which have spaces between them.
fn picked(report: &Value, pointers: &str) -> Value {
    pointers.split(' ').map(|pointer| report.pointer(&format!("/{pointer}")).cloned().unwrap_or_default()).collect()
}

fn command(folder: &Folder, args: &str, pointers: &str) -> Value {
    let outcome = folder.run(&format!("score -f json {args}"));
    assert_eq!(outcome.status, 0, "{args}: {}", outcome.stderr);
    picked(&serde_json::from_str(&outcome.stdout).unwrap(), pointers)
}

/// Whether the response is parsed, and whether it solves `$P`.
fn judged(response: &str) -> (bool, bool) {
    let [response, puzzle] = [response, "$P"].map(fill);
    let [response, puzzle] = [&response, &puzzle].map(|text| GridRef::Text(text.as_bytes()));
    let mark = Judge::new(&Options::default()).mark(response, Some(puzzle), None);
    (mark.parsed, mark.solved == Some(true))
}

const SOLVED: (bool, bool) = (true, true);
const WRONG: (bool, bool) = (true, false);
const UNPARSED: (bool, bool) = (false, false);

fn shifted(grid: &str, by: i32) -> Vec<i32> {
    fill(grid).bytes().map(|digit| i32::from(digit - b'0') + by).collect()
}

fn lines(record: Value, copies: usize) -> String {
    format!("{record}\n").repeat(copies)
}

#[test]
fn mostly_bad_references_are_refused() {
    let table = |bad: usize, sound: usize| {
        format!("puzzle,solution,pred\n{}{}", "$P,$S,$S\n".repeat(sound), "$P,$T,$S\n".repeat(bad))
    };
    for (bad, sound, is_complete) in [(19, 0, true), (10, 10, true), (11, 9, false)] {
        assert_eq!(scored(&table(bad, sound))["complete"], is_complete, "{bad} of {}", bad + sound);
    }
    let tokens =
        |by| lines(json!({"inputs": shifted("$P", by), "labels": shifted("$S", by), "pred": shifted("$S", by)}), 20);
    let folder = Folder::with(&[
        ("other.csv", &table(11, 9)),
        ("tokens.jsonl", &tokens(1)),
        ("classes.jsonl", &tokens(-1)),
        ("swapped.csv", &format!("puzzle,solution,pred\n{}", "$S,$P,$S\n".repeat(20))),
        ("no-labels.csv", &format!("puzzle,start,pred\n{}", "$W,$P,$S\n".repeat(20))),
    ]);
    for (file, words, way_out, solved) in [
        ("other.csv", "other.csv:11: the puzzle or label fails the check in 11 of 20 records", "--label solution", 20),
        ("other.csv", "choose them with --label", "--label solution", 20),
        ("tokens.jsonl", "--offset 1", "--offset 1", 20),
        ("classes.jsonl", "--offset=-1", "--offset=-1", 20),
        ("swapped.csv", "seem to be swapped", "--puzzle solution --label puzzle", 20),
        ("no-labels.csv", "--puzzle chooses another column", "--puzzle start", 20),
    ] {
        let refused = folder.run(&format!("score -q {file}"));
        refused.fails_saying(words);
        assert_eq!(refused.stderr.matches("fails the check").count(), 1, "{}", refused.stderr);
        assert_eq!(command(&folder, &format!("{file} {way_out}"), "solved"), json!([solved]), "{file}");
    }
}

#[test]
fn predictions_that_are_mostly_class_indexes_are_refused() {
    let file = |by| lines(json!({"puzzle": "$P", "pred": shifted("$S", by)}), 20);
    let bare: String = shifted("$S", -1).iter().map(i32::to_string).collect();
    let bare = format!("puzzle,pred\n{}", format!("$P,{bare}\n").repeat(20));
    let folder = Folder::with(&[("classes.jsonl", &file(-1)), ("classes.csv", &bare), ("digits.jsonl", &file(0))]);
    for file in ["classes.jsonl", "classes.csv"] {
        folder.run(&format!("score {file}")).fails_saying("add 1 to each, or choose the column with --prediction");
        assert_eq!(
            command(&folder, &format!("{file} --prediction pred"), "solved hints/0/code"),
            json!([0, "zero-based"])
        );
    }
    assert_eq!(command(&folder, "digits.jsonl", "solved"), json!([20]));
}

#[test]
fn a_column_with_no_labels_name_must_solve_its_puzzles() {
    for (text, label) in [
        ("puzzle,truth,pred\n$P,$S,$W\n$P,,$S\n", json!("truth")),
        ("puzzle,parsed,pred\n$P,$S,$S\n$P,$W,$W\n", Value::Null),
        ("start,parsed,pred\n$P,$S,$S\n$P,$W,$W\n", Value::Null),
        ("puzzle,parsed,best,pred\n$P,$W,$T,$W\n", Value::Null),
        ("puzzle,parsed,truth,pred\n$P,$W,$S,$W\n", json!("truth")),
        ("puzzle,parsed,gold,pred\n$P,$S,It is $S,$S\n", json!("gold")),
        ("puzzle,again,pred\n$P,$P,$S\n", Value::Null),
        ("puzzle,raw,pred\n$P,It is $W,$W\n", Value::Null),
        ("puzzle,reasoning,pred\n$P,It is $S,$W\n", Value::Null),
    ] {
        assert_eq!(picked(&scored(text), "complete inputs/0/label_column"), json!([true, label]), "{text}");
    }
    let late = format!("puzzle,parsed,pred\n{}$P,$W,$W\n", "$P,$S,$S\n".repeat(300));
    assert_eq!(picked(&scored(&late), "records errors/0/line"), json!([300, 302]));
    let folder = Folder::with(&[
        ("late.csv", &late),
        ("no-puzzle.csv", "parsed,pred\n$W,$W\n"),
        ("pred.csv", "pred\n$S\n"),
        ("puzzle.txt", "$P\n"),
        ("lone.csv", "n,y\n1,$W\n"),
        ("log.csv", "puzzle,y\n$P,$W\n"),
    ]);
    for (args, way_out, exact) in [
        ("late.csv", "--label parsed", json!(301)),
        ("late.csv", "--puzzles-only", Value::Null),
        ("no-puzzle.csv", "--label parsed", json!(1)),
        ("no-puzzle.csv --puzzles-from puzzle.txt", "--label parsed", json!(1)),
        ("pred.csv --labels-from log.csv", "--label y", json!(0)),
    ] {
        folder.run(&format!("score {args}")).fails_saying(way_out.split(' ').next().unwrap());
        assert_eq!(command(&folder, &format!("{args} {way_out}"), "exact"), json!([exact]), "{args}");
    }
    assert_eq!(command(&folder, "pred.csv --labels-from lone.csv", "exact bad_references"), json!([0, 1]));
}

#[test]
fn a_second_file_must_have_the_grids_that_it_supplies() {
    let folder =
        Folder::with(&[("in.csv", "pred\n$S\n"), ("solutions.csv", "solution\n$S\n"), ("gold.csv", "gold\n$P\n")]);
    for args in ["score in.csv --puzzles-from solutions.csv", "in.csv --puzzles-from solutions.csv"] {
        folder.run(args).fails_saying("there are no puzzles");
    }
    folder.run("score in.csv --puzzles-from gold.csv").fails_saying("choose the column with --puzzle");
    assert_eq!(command(&folder, "in.csv --puzzles-from gold.csv --puzzle gold", "solved"), json!([1]));
}

#[test]
fn names_keep_reasoning_and_labels_out_of_other_roles() {
    let roles = |record: Value| {
        picked(&scored(&lines(record, 3)), "inputs/0/prediction_column inputs/0/puzzle_column inputs/0/label_column")
    };
    let refused = json!([null, null, null]);
    for name in ["reasoning", "reasoning_content", "thinking"] {
        assert_eq!(roles(json!({"puzzle": "$P", name: "Try $S"})), refused);
        assert_eq!(roles(json!({"puzzle": "$P", name: "Try $S", "content": ""})), json!(["content", "puzzle", null]));
        for parent in ["response", "message"] {
            let record = json!({"puzzle": "$P", parent: {name: "Try $S", "content": "No."}});
            assert_eq!(roles(record), json!([format!("{parent}.content"), "puzzle", null]));
        }
    }
    assert_eq!(roles(json!({"puzzle": "$P", "content": "So $W", "pred": "$S"})), json!(["pred", "puzzle", null]));
    for name in ["ground_truth", "gts", "gt", "gold", "expected", "reference"] {
        assert_eq!(roles(json!({"puzzle": "$P", name: "$S"})), refused);
        assert_eq!(roles(json!({"puzzle": "$P", name: "$W", "guess": "$S"})), json!(["guess", "puzzle", name]));
        assert_eq!(roles(json!({name: "$P", "pred": "$S"})), json!(["pred", null, name]));
        assert_eq!(roles(json!({name: "$P", "solution": "$S", "pred": "$S"})), json!(["pred", null, "solution"]));
    }
    let folder = Folder::with(&[("in.csv", "puzzle,thinking\n$P,Try $S\n")]);
    folder.run("score in.csv").fails_saying("--prediction");
    assert_eq!(command(&folder, "in.csv --prediction thinking", "solved"), json!([1]));
}

#[test]
fn a_copy_of_the_puzzle_is_no_answer() {
    let dotted = grouped(&fill("$P").replace('0', "."), 9, "\n");
    for (response, expected) in [
        ("I cannot solve $P", UNPARSED),
        ("<answer>$P</answer>", UNPARSED),
        (&format!("It is $S, which keeps the clues of\n{dotted}"), SOLVED),
        (r#"[{"role": "assistant", "content": "It is $S, given $P"}]"#, SOLVED),
        ("$P", WRONG),
    ] {
        assert_eq!(judged(response), expected, "{response}");
    }
    let folder = Folder::with(&[
        ("in.jsonl", r#"{"response": "It is $S as in $P"}"#),
        ("puzzles.jsonl", r#"{"prompt": "Solve $P"}"#),
    ]);
    assert_eq!(command(&folder, "in.jsonl --puzzles-from puzzles.jsonl", "solved"), json!([1]));
}

#[test]
fn reasoning_is_hidden_in_each_kind_of_tag() {
    for (open, close) in [
        ("<think>", "</think>"),
        ("<Thinking>", "</Thinking>"),
        ("<reasoning>", "</reasoning>"),
        ("[THINK]", "[/THINK]"),
        ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
        ("analysis", "assistantfinal"),
    ] {
        for (response, expected) in [
            (format!("{open}Try $S{close}No idea."), UNPARSED),
            (format!("{open}Try <answer>$S</answer>"), UNPARSED),
            (format!("{open}Try $W {close} $S"), SOLVED),
        ] {
            assert_eq!(judged(&response), expected, "{response}");
            let report = scored(&lines(json!({"puzzle": "$P", "response": response}), 1));
            assert_eq!(report["parsed"], u8::from(expected.0), "{response}");
        }
    }
    for (response, expected) in [
        ("Try $S</reasoning>No idea.", UNPARSED),
        ("<think><reasoning>Hmm</reasoning>Try $S", UNPARSED),
        ("<reasoning><think>Hmm</think>Try $S", UNPARSED),
        ("I must use <reasoning> tags.</think>It is $S", SOLVED),
        ("It is $S<|end|>", SOLVED),
        ("analysis shows that it is $S", SOLVED),
    ] {
        assert_eq!(judged(response), expected, "{response}");
    }
}

#[test]
fn uneven_rows_and_moves_are_unparsed() {
    let solution = fill("$S");
    let cut = |ends: &[usize], between_cells: &str, between_rows: &str| {
        let rows: Vec<String> = ends.windows(2).map(|it| grouped(&solution[it[0]..it[1]], 1, between_cells)).collect();
        rows.join(between_rows)
    };
    let (even, uneven) = ([0, 9, 18, 27, 36, 45, 54, 63, 72, 81], [0, 9, 18, 26, 36, 45, 54, 63, 72, 81]);
    let styles = [
        (" ", "\n"),
        ("", "\n"),
        ("", " "),
        (" ", " / "),
        (",", ";"),
        (" & ", " \\\\ "),
        (", ", "], ["),
        (",\n", "\n],\n[\n"),
    ];
    for (between_cells, between_rows) in styles {
        for (ends, expected) in [(even, SOLVED), (uneven, UNPARSED)] {
            let rows = cut(&ends, between_cells, between_rows);
            let rows = if between_rows.contains('[') { format!("[[{rows}]]") } else { rows };
            for response in [format!("A draft is $S but then:\n{rows}\nDone."), rows] {
                let is_bare_latex = between_cells == " & " && !response.starts_with('A');
                assert!(judged(&response) == expected || is_bare_latex, "{response}");
            }
        }
    }
    for wrapped in [cut(&[0, 37, 74, 81], " ", "\n"), cut(&[0, 40, 81], "", "\n"), grouped(&solution, 3, "\n")] {
        assert_eq!(judged(&format!("It is\n{wrapped}")), SOLVED, "{wrapped}");
    }
    let moves: Vec<[usize; 3]> = (0..27).map(|nth| [nth / 3 + 1, nth % 3 * 3 + 1, nth % 9 + 1]).collect();
    let each = |spell: fn(&[usize; 3]) -> String| moves.iter().map(spell).collect::<Vec<_>>();
    for list in [
        json!(moves).to_string(),
        each(|[row, column, digit]| format!("({row}, {column}, {digit})")).join(", "),
        each(|[row, column, digit]| format!("({row},{column}) = {digit}")).join("\n"),
        each(|[row, column, digit]| format!("{row} {column} {digit}")).join("\n"),
    ] {
        assert_eq!([judged(&list), judged(&format!("My moves:\n{list}"))], [UNPARSED; 2], "{list}");
    }
    let records = lines(json!({"puzzle": "$P", "pred": "$S"}), 2) + &lines(json!({"puzzle": "$P", "pred": moves}), 1);
    assert_eq!(picked(&scored(&records), "records parsed"), json!([3, 2]));
}

#[test]
fn a_response_that_was_cut_off_counts_only_if_it_had_answered() {
    let figures = |text: &str| picked(&scored(text), "solved truncated");
    for (response, solved) in [
        ("A draft: $S Now", 0),
        ("<answer>$S", 0),
        ("<think>Hmm.</think>$S", 0),
        ("<answer>$S</answer> Because", 1),
        ("$S", 1),
        ("$R\n", 1),
    ] {
        let message = json!({"role": "assistant", "content": response});
        for record in [
            json!({"puzzle": "$P", "response": response, "finish_reason": "length", "stop_reason": null}),
            json!({"puzzle": "$P", "response": {"text": response, "stop_reason": "max_tokens"}}),
            json!({"puzzle": "$P", "response": response, "metadata": {"finish_reason": "MAX_TOKENS"}}),
            json!({"puzzle": "$P", "response": {"choices": [{"message": message, "finish_reason": "length"}]}}),
        ] {
            let text = lines(record, 1).replace("$R", &grouped(&fill("$S"), 9, "\\n"));
            assert_eq!(figures(&text), json!([solved, 1]), "{text}");
        }
    }
    assert_eq!(figures("puzzle,response,finish_reason\n$P,So $S,length\n$P,So $S,stop\n$P,$S,length\n"), json!([2, 2]));
    let of_a_judge = json!({"puzzle": "$P", "response": "So $S", "judge": {"finish_reason": "length"}});
    assert_eq!(figures(&lines(of_a_judge, 1)), json!([1, 0]));
    let cut = lines(json!({"puzzle": "$P", "response": "So $S", "finish_reason": "length"}), 1);
    assert_eq!(figures(&(lines(json!({"puzzle": "$P", "response": "So $S"}), 300) + &cut)), json!([300, 1]));

    let folder = Folder::with(&[("in.csv", "response,stop_reason\nSo $S,max_tokens\n"), ("puzzle.txt", "$P\n")]);
    assert_eq!(command(&folder, "in.csv --puzzles-from puzzle.txt", "solved truncated"), json!([0, 1]));
    assert!(folder.run("score in.csv --puzzles-from puzzle.txt").stdout.contains("\ntruncated "));
}

#[test]
fn each_record_has_its_own_size() {
    let random = &mut Rng::with_seed(3);
    let mut record = |boxes: Boxes| {
        let solution = boxes.solution(random);
        // The last two rows keep only low digits, so that they could pass for a smaller puzzle.
        let is_clue = |cell: usize| cell % 3 != 1 && (cell < solution.len() - 2 * boxes.side() || solution[cell] < 3);
        let puzzle: Vec<usize> =
            (0..solution.len()).map(|cell| if is_clue(cell) { solution[cell] } else { 0 }).collect();
        [puzzle, solution].map(|grid| {
            let rows: Vec<String> =
                grid.chunks(boxes.side()).map(|row| format!("{row:?}").replace([',', '[', ']'], "")).collect();
            (json!(grid), rows.join("\n"))
        })
    };
    let (small, six, eight, nine, large) = (Boxes(2, 2), Boxes(2, 3), Boxes(2, 4), Boxes(3, 3), Boxes(4, 4));
    for sizes in [
        &[small, six][..],
        &[nine, small, nine, large],
        &[small, small, small, eight],
        &[small, six, eight, nine, large],
    ] {
        let records: Vec<_> = sizes.iter().cycle().take(4 * sizes.len()).map(|&boxes| record(boxes)).collect();
        for style in 0..4 {
            let line = |[(puzzle, puzzle_rows), (label, label_rows)]: &[(Value, String); 2]| {
                let (prompt, response) =
                    (format!("Solve:\n{puzzle_rows}"), format!("It is\n{label_rows}\nfor\n{puzzle_rows}"));
                let record = match style {
                    0 => json!({"puzzle": puzzle, "gold": label, "pred": label}),
                    1 => json!({"prompt": prompt, "truth": label, "response": response}),
                    2 => json!({"prompt": prompt, "response": response}),
                    _ => json!({"solution": label, "response": format!("It is\n{label_rows}")}),
                };
                lines(record, 1)
            };
            let (report, all) = (scored(&records.iter().map(line).collect::<String>()), records.len());
            let expected = json!([true, (style != 3).then_some(all), (style != 2).then_some(all), 0]);
            assert_eq!(
                picked(&report, "complete solved exact bad_references"),
                expected,
                "{sizes:?}, {style}: {report}"
            );
        }
    }
    let cut = format!("puzzle,pred\n$P,$S\n$P,$S\n{},$S\n", &fill("$S")[..64]);
    assert_eq!(picked(&scored(&cut), "parsed bad_references"), json!([3, 1]));
}

#[test]
fn one_id_on_two_puzzles_is_two_puzzles() {
    let line = |(nth, pair): (usize, &Pair)| {
        let answer = if nth == 0 { pair.solution.clone() } else { pair.wrong_solution() };
        format!("0,{},{answer}\n0,\"{}\",{answer}\n", pair.puzzle, nested(&pair.puzzle))
    };
    let text = format!("id,puzzle,pred\n{}", pairs(2, 1).iter().enumerate().map(line).collect::<String>());
    assert_eq!(command(&Folder::with(&[("in.csv", &text)]), "in.csv --pass-at 2", "pass_at/2 hints"), json!([0.5, []]));
}

#[test]
fn more_samples_do_not_narrow_an_interval() {
    let pairs = pairs(20, 1);
    let intervals = |blanks: &[&str], by: Option<&str>| {
        let mut text = "level,puzzle,pred\n".to_owned();
        for blank in blanks {
            for (nth, pair) in pairs.iter().enumerate() {
                let answer = if nth % 3 == 0 { pair.wrong_solution() } else { pair.solution.clone() };
                let answer = if *blank == "_" { format!("It is {answer}") } else { answer };
                text += &format!("{},{},{answer}\n", nth % 2, pair.puzzle.replace('0', blank));
            }
        }
        let scorer = by.into_iter().fold(Scorer::new(&Options::default()), Scorer::by);
        let table = scorer.run([Input::reader("in", text.as_bytes())]).unwrap().to_string();
        assert_eq!(table.contains("distinct puzzles (20 in all)"), blanks.len() > 1, "{table}");
        table.split_whitespace().filter(|word| word.contains('-') && word.ends_with('%')).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(intervals(&["0"], None), "43.3-81.9%");
    for by in [None, Some("level")] {
        assert_eq!(intervals(&["0", ".", "_", "-", "0"], by), intervals(&["0"], by));
    }
}

/// The first `count` rows of `grid`, each after its label.
fn labelled(grid: &str, count: usize, label: impl Fn(usize) -> String) -> String {
    let row = |nth: usize| format!("{}{}", label(nth), grouped(&grid[9 * nth..][..9], 1, " "));
    (0..count).map(row).collect::<Vec<_>>().join("\n")
}

#[test]
fn labelled_rows_may_be_followed_by_words_and_are_the_answer_even_if_cut() {
    const ORDINALS: [&str; 9] = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth"];
    let labels: [&dyn Fn(usize) -> String; 5] = [
        &|nth| format!("Zeile {}: ", nth + 1),
        &|nth| format!("第{}行：", nth + 1),
        &|nth| format!("{} row: ", ORDINALS[nth]),
        &|nth| format!("{} | ", nth + 1),
        &|nth| format!("| **{}** | ", char::from(b'A' + nth as u8)),
    ];
    let (right, wrong) = (fill("$S"), fill("$T"));
    for label in labels {
        let answer = labelled(&right, 9, label);
        for end in ["", "<eos>", "<|im_end|>", " Fertig!"] {
            assert_eq!(judged(&format!("{answer}{end}")), SOLVED, "{answer}{end}");
        }
        let cut = format!("{answer}\n\nOops, fixed:\n\n{}", labelled(&wrong, 7, label));
        assert_eq!(judged(&cut), UNPARSED, "{cut}");
    }
}

#[test]
fn a_large_answer_may_have_small_letters() {
    let digit = |cell: usize| (cell / 16 % 4 * 4 + cell / 64 + cell) % 16;
    let solution: String = (0..256).map(|cell| char::from_digit(digit(cell) as u32, 16).unwrap()).collect();
    let puzzle: String = solution.chars().enumerate().map(|(cell, it)| if cell % 3 == 0 { '.' } else { it }).collect();
    let rows: Vec<String> = (0..16).map(|row| grouped(&solution[16 * row..][..16], 1, " ")).collect();
    for response in [format!("I added a face.\n{}\nThat is all.", rows.join("\n")), format!("It is {solution}.")] {
        let report = scored(&lines(json!({"puzzle": puzzle, "solution": solution, "response": response}), 3));
        assert_eq!(picked(&report, "solved exact"), json!([3, 3]), "{response}");
    }
}

#[test]
fn a_draft_does_not_count_if_rows_among_words_revise_it() {
    let rows = |grid: &str| labelled(&fill(grid), 9, |nth| format!("Row {} is ", nth + 1)).replace('\n', " (valid)\n");
    assert_eq!(judged(&format!("$R\nWait, that is wrong:\n{}", rows("$W"))), UNPARSED);
    assert_eq!(judged(&format!("$R\nLet me check:\n{}", rows("$S"))), SOLVED);
    assert_eq!(judged(&format!("$R\nOr is it:\n{}\nNo, it is $S", rows("$W"))), SOLVED);

    let solution = fill("$S").into_bytes();
    let mut columns: String = (0..81).map(|cell| char::from(solution[cell % 9 * 9 + cell / 9])).collect();
    columns.replace_range(..2, "55");
    assert_eq!(judged(&format!("$R\nNow the columns, with a slip:\n{}", rows(&columns))), SOLVED);
}
