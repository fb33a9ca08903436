//! The figures of a score, judged by a plain implementation, and the columns that it picks.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use fastrand::Rng;
use serde_json::{Value, json};
use sudoku_check::{
    BoxShape, ErrorCode, GridRef, HintCode, Input, Judge, Kernel, Options, RowFormat, Score, ScoreSummary, Scorer,
};

use crate::support::grids::{Pair, fill, grouped, pairs};
use crate::support::plain::Boxes;
use crate::support::{divided, options};

const SAMPLES: usize = 4;

#[derive(Clone)]
struct Record {
    level: usize,
    puzzle: Vec<usize>,
    label: Vec<usize>,
    prediction: Vec<usize>,
}

/// Right answers, and every kind of wrong one. A few puzzles and labels are wrong too.
fn records(boxes: Boxes, puzzles: usize, random: &mut Rng) -> Vec<Record> {
    let (side, cells, mut records) = (boxes.side(), boxes.side().pow(2), Vec::new());
    for _ in 0..puzzles {
        let solution = boxes.solution(random);
        let clue = |(cell, &digit): (usize, &usize)| if cell == 0 || (cell > 1 && random.bool()) { digit } else { 0 };
        let (mut puzzle, mut label): (Vec<usize>, _) =
            (solution.iter().enumerate().map(clue).collect(), solution.clone());
        match random.usize(..12) {
            0 => label[random.usize(..cells)] = random.usize(..=side + 1),
            1 => puzzle[random.usize(2..cells)] = random.usize(..=side),
            _ => {}
        }
        let level = random.usize(8..12);
        for _ in 0..SAMPLES {
            let mut prediction = solution.clone();
            match random.usize(..10) {
                0 => prediction = boxes.solution(random),
                1 => prediction[random.usize(..cells)] = random.usize(..=side),
                2 => prediction[random.usize(..cells)] = side + 1,
                3 => prediction.truncate(random.usize(..cells)),
                4 => prediction.push(1),
                5 => {
                    // Among words, a whole copy of the puzzle is no answer.
                    prediction.clone_from(&puzzle);
                    prediction[0] = 0;
                }
                _ => {}
            }
            records.push(Record { level, puzzle: puzzle.clone(), label: label.clone(), prediction });
        }
    }
    records
}

fn choose(n: usize, k: usize) -> f64 {
    (0..k).map(|at| n.saturating_sub(at) as f64 / (at + 1) as f64).product()
}

/// The figures as the docs define them, for records that have `SAMPLES` of each puzzle in a row.
fn plain_figures(boxes: Boxes, records: &[Record], [has_puzzle, has_label]: [bool; 2]) -> Value {
    let cells = boxes.side().pow(2);
    let is_parsed = |it: &Record| it.prediction.len() == cells;
    let is_solved = |it: &Record| is_parsed(it) && boxes.faults(Some(&it.puzzle), Some(&it.prediction)).is_empty();
    let is_right = |it: &Record, cell: usize| {
        is_parsed(it) && it.prediction[cell] == it.label[cell] && it.label[cell] <= boxes.side()
    };
    let is_exact = |it: &Record| (0..cells).all(|cell| is_right(it, cell));
    let is_bad =
        |it: &Record| !boxes.faults(has_puzzle.then_some(&it.puzzle), has_label.then_some(&it.label)).is_empty();
    let count = |test: &dyn Fn(&Record) -> bool| records.iter().filter(|it| test(it)).count();
    let accuracy = |counts: &dyn Fn(&Record, usize) -> bool| {
        let all = || {
            records.iter().flat_map(|it| (0..cells).map(move |cell| (it, cell))).filter(|&(it, cell)| counts(it, cell))
        };
        all().filter(|&(it, cell)| is_right(it, cell)).count() as f64 / all().count() as f64
    };
    let wrong =
        |samples: &[Record]| samples.iter().filter(|it| !if has_puzzle { is_solved(it) } else { is_exact(it) }).count();
    let wrong: Vec<usize> = records.chunks(SAMPLES).map(wrong).collect();
    let pass_at =
        |k| wrong.iter().map(|&it| 1.0 - choose(it, k) / choose(SAMPLES, k)).sum::<f64>() / wrong.len() as f64;
    json!({
        "records": records.len(),
        "parsed": count(&is_parsed),
        "solved": has_puzzle.then(|| count(&is_solved)),
        "exact": has_label.then(|| count(&is_exact)),
        "cell_accuracy": has_label.then(|| accuracy(&|_, _| true)),
        "blank_accuracy": (has_puzzle && has_label).then(|| accuracy(&|it, cell| it.puzzle[cell] == 0)),
        "bad_references": count(&is_bad),
        "truncated": 0,
        "pass_at": {"1": pass_at(1), "3": pass_at(3)},
    })
}

#[track_caller]
fn assert_figures(score: &Score, expected: &Value) {
    let mut found = serde_json::to_value(score).unwrap();
    for (k, chance) in score.pass_at.iter().flatten() {
        assert!((chance - expected["pass_at"][k.to_string()].as_f64().unwrap()).abs() < 1e-12, "{found}\n{expected}");
    }
    found["pass_at"] = expected["pass_at"].clone();
    assert_eq!(&found, expected);
}

fn bare(grid: &[usize]) -> Value {
    let digits: String = grid.iter().map(usize::to_string).collect();
    if digits.len() == grid.len() { json!(digits) } else { json!(grid) }
}

fn worded(grid: &[usize], side: usize) -> String {
    let rows: Vec<String> = grid.chunks(side).map(|row| format!("{row:?}").replace([',', '[', ']'], "")).collect();
    // A cell that is left over on a line of its own would be no part of the grid.
    let text = rows.join(if grid.len().is_multiple_of(side) { "\n" } else { " " });
    format!("<think>Try 3 in r1c2.</think>Here it is.\n<answer>\n{text}\n</answer>")
}

fn jsonl(boxes: Boxes, records: &[Record], [has_puzzle, has_label]: [bool; 2]) -> String {
    let line = |(nth, it): (usize, &Record)| {
        let response = if nth % 3 == 0 { json!(worded(&it.prediction, boxes.side())) } else { bare(&it.prediction) };
        let mut record = json!({"id": nth / SAMPLES, "level": it.level, "response": response});
        for (_, key, grid) in
            [(has_puzzle, "puzzle", &it.puzzle), (has_label, "solution", &it.label)].iter().filter(|it| it.0)
        {
            record[key] = bare(grid);
        }
        format!("{record}\n")
    };
    records.iter().enumerate().map(line).collect()
}

fn k(k: u32) -> NonZeroU32 {
    NonZeroU32::new(k).unwrap()
}

fn scored(scorer: Scorer<'_>, text: &str) -> ScoreSummary {
    scorer.run([Input::reader("in", fill(text).as_bytes())]).unwrap()
}

fn scorer<'a>() -> Scorer<'a> {
    Scorer::new(&Options::default())
}

#[test]
fn the_figures_are_those_of_a_plain_implementation() {
    for (seed, boxes) in (0..).zip(Boxes::ALL) {
        let records = records(boxes, if boxes.side() <= 9 { 40 } else { 5 }, &mut Rng::with_seed(seed));
        for has in [[true, true], [true, false], [false, true]] {
            let (text, expected) = (jsonl(boxes, &records, has), plain_figures(boxes, &records, has));
            let summary = scored(scorer().by("level").pass_at(k(1)).pass_at(k(3)), &text);
            assert!(summary.complete && summary.score.pass_at.is_some(), "{boxes:?}: {:?}", summary.errors);
            assert_figures(&summary.score, &expected);

            let mut levels: BTreeMap<usize, Vec<Record>> = BTreeMap::new();
            records.iter().for_each(|it| levels.entry(it.level).or_default().push(it.clone()));
            let groups = summary.groups.unwrap();
            assert_eq!(groups.len(), levels.len());
            for (group, (level, records)) in groups.iter().zip(levels) {
                assert_eq!(group.value, level.to_string());
                assert_figures(&group.score, &plain_figures(boxes, &records, has));
            }

            for kernel in Kernel::available() {
                let mut judge =
                    Judge::new(&options(|it| (it.box_shape, it.kernel) = (BoxShape::of_side(boxes.side()), kernel)));
                let mark = |(nth, it): (usize, &Record)| {
                    let [prediction, puzzle, label] = [&it.prediction, &it.puzzle, &it.label]
                        .map(|grid| grid.iter().map(|&cell| cell as u8).collect::<Vec<u8>>());
                    let words = worded(&it.prediction, boxes.side());
                    let prediction =
                        if nth % 3 == 1 { GridRef::Text(words.as_bytes()) } else { GridRef::Cells(&prediction) };
                    judge.mark(
                        prediction,
                        has[0].then_some(GridRef::Cells(&puzzle)),
                        has[1].then_some(GridRef::Cells(&label)),
                    )
                };
                assert_figures(&records.iter().enumerate().map(mark).collect(), &expected);
            }
        }
    }
}

#[test]
fn the_report_and_the_rows_are_the_same_however_the_work_is_divided() {
    let text = jsonl(Boxes(3, 3), &records(Boxes(3, 3), 700, &mut Rng::with_seed(1)), [true, true]);
    let run = |options: &Options, by: &str| {
        let mut rows = Vec::new();
        let summary = scored(Scorer::new(options).by(by).pass_at(k(2)).rows_out(RowFormat::Csv, &mut rows), &text);
        (summary, String::from_utf8(rows).unwrap())
    };
    let (by_level, by_answer) = (run(&Options::default(), "level"), run(&Options::default(), "response"));
    assert_eq!((by_level.0.score.records, by_level.1.lines().count()), (2800, 2801));
    assert_eq!((by_answer.0.errors[0].code, &by_answer.0.groups), (ErrorCode::Limit, &None));
    for (chunk, threads) in [(700, 1), (5000, 2), (90_000, 3), (1 << 20, 8)] {
        let options = divided(&Options::default(), chunk, threads);
        assert!(run(&options, "level") == by_level && run(&options, "response") == by_answer, "{chunk}, {threads}");
    }
}

#[test]
fn a_judge_reads_text_as_a_file_is_read() {
    let mut judge = Judge::new(&Options::default());
    let mut solved = |prediction: &str, puzzle: &str| {
        let [prediction, puzzle] = [prediction, puzzle].map(fill);
        let mark = judge.mark(GridRef::Text(prediction.as_bytes()), Some(GridRef::Text(puzzle.as_bytes())), None);
        (mark.parsed, mark.solved.unwrap(), mark.bad_reference)
    };
    let chat = r#"[{"role": "user", "content": "Solve $P"}, {"role": "assistant", "content": "It is $S."}]"#;
    for (prediction, puzzle) in
        [("$S", "$P"), ("$L", &fill("$P").replace('0', "x")), ("So:\n$R", "Solve $P"), (chat, chat)]
    {
        assert_eq!(solved(prediction, puzzle), (true, true, false), "{prediction}");
    }
    assert_eq!(
        [solved("$T", "$P"), solved("", "$P"), solved("$S", "")],
        [(true, false, false), (false, false, false), (true, false, true)]
    );

    let mut judge = Judge::new(&options(|it| it.box_shape = BoxShape::of_side(16)));
    let grid = Boxes(4, 4).solution(&mut Rng::with_seed(1));
    let cells: Vec<u8> = grid.iter().map(|&cell| cell as u8).collect();
    for symbols in ["0123456789ABCDEF", "123456789ABCDEFG", "ABCDEFGHIJKLMNOP"] {
        let text: String = grid.iter().map(|&cell| &symbols[cell - 1..cell]).collect();
        for text in [format!("The answer is {text}"), text] {
            assert_eq!(
                judge.mark(GridRef::Text(text.as_bytes()), None, Some(GridRef::Cells(&cells))).exact,
                Some(true),
                "{text}"
            );
        }
    }
}

/// The columns of the prediction, the puzzle and the label, or the message that refused the input.
fn roles(scorer: Scorer<'_>, record: &str) -> String {
    let summary = scored(scorer, &format!("{record}\n").repeat(3));
    let input = &serde_json::to_value(&summary).unwrap()["inputs"][0];
    let names = ["prediction_column", "puzzle_column", "label_column"].map(|role| input[role].as_str().unwrap_or("-"));
    summary.errors.first().map_or(names.join(" "), |error| error.message.clone())
}

#[test]
fn columns_get_their_roles_or_the_run_is_refused() {
    let chat = r#"[{"role": "user", "content": "Solve $P"}, {"role": "assistant", "content": "It is $S"}]"#;
    for (record, expected) in [
        (r#"{"puzzle": "$P", "solution": "$S", "response": null}"#, "response puzzle solution"),
        (r#"{"question": "Solve $P", "answer": "$S", "output": "It is $W"}"#, "output question answer"),
        (r#"{"question": "$P", "answer": "$W", "rating": 3}"#, "answer question -"),
        (r#"{"ground_truth": "$S", "guess": "$W"}"#, "guess - ground_truth"),
        (r#"{"puzzle": "$P", "label": "easy", "pred": $L}"#, "pred puzzle -"),
        (&format!(r#"{{"messages": {chat}, "label": "$S"}}"#), "messages messages label"),
        ("$P,$W", "#2 #1 -"),
        (r#"{"puzzle": "$P", "solution": "$S", "output": "$W"}"#, ", and the predictions with `prediction`"),
        ("$S", "neither a puzzle nor a label"),
        ("$P,$S,$W", "choose the predictions with `prediction`"),
        (r#"{"puzzle": "$P", "solution": "$S"}"#, "no column holds predictions"),
        (r#"{"question": "$P", "answer": "$S", "model": "I cannot solve this one."}"#, "no column holds predictions"),
        (r#"{"puzzle": "$P", "solution": "$S", "reward": {"ground_truth": "$S"}}"#, "no column holds predictions"),
        (r#"{"puzzle": "$P", "solution": "$S", "prompt": "Solve $P"}"#, "no column holds predictions"),
        (r#"{"puzzle": "$P", "question": "Solve $P", "guess": "It is $W"}"#, "guess puzzle -"),
        (r#"{"puzzle": "$P", "generations": ["It is $S", "It is $W"]}"#, "generations puzzle -"),
        (r#"{"puzzle": "$P", "generations": ["$S", "no"]}"#, "generations puzzle -"),
        (r#"{"puzzle": "$P", "solution": "$S", "tries": [$L, $L]}"#, "tries puzzle solution"),
        (r#"{"id": 1, "response": "$S", "solution": ["$S", "$T"]}"#, "give one a row"),
        (r#"{"puzzle": "$P", "generations": "['It is $S', 'No idea']"}"#, "generations puzzle -"),
    ] {
        let found = roles(scorer(), record);
        assert!(found.contains(expected), "{record}: {found}");
    }
    assert_eq!(roles(scorer().prediction("messages"), &format!(r#"{{"messages": {chat}}}"#)), "messages messages -");
    assert_eq!(
        roles(scorer().prediction("pred"), r#"{"puzzle": "$P", "response": "It is $W", "pred": "$W"}"#),
        "pred puzzle -"
    );
    let rarely = r#"{"puzzle": "$P", "generations": ["no", "$S"]}"#.to_owned()
        + &"\n{\"puzzle\": \"$P\", \"generations\": [\"no\"]}".repeat(4);
    assert!(roles(scorer(), &rarely).starts_with("generations"));
}

#[test]
fn every_record_stays_in_every_denominator() {
    let sound = "{\"puzzle\": \"$P\", \"solution\": \"$S\", \"pred\": \"$S\"}\n";
    let text = format!("{sound}{sound}{{\"puzzle\": \"$P\", \"solution\": \"$S\"}}\n{}\n", &sound[..30]);
    let ScoreSummary { score, hints, complete, .. } = scored(scorer(), &text);
    assert_eq!((score.records, score.solved, score.cell_accuracy(), score.bad_references), (4, Some(2), Some(0.5), 1));
    assert!(complete && (hints[0].code, hints[0].line) == (HintCode::BadReference, Some(4)));

    let inputs = ["puzzle,pred\n$P,$S\n", "puzzle,solution,pred\n$P,$S,$S\n"].map(fill);
    let mixed = scorer().run(inputs.iter().map(|text| Input::reader("in", text.as_bytes()))).unwrap().score;
    assert_eq!((mixed.solved, mixed.exact, mixed.cell_accuracy()), (Some(2), None, None));
}

#[test]
fn partners_supply_the_puzzles_and_the_labels() {
    let [puzzles, labels] = ["$P\n$P\n$P\n", "{\"y\": $L}\n{\"y\": $L}\n{\"y\": $L}\n"].map(fill);
    let run = |predictions: &str| {
        let [puzzles, labels] =
            [("x", &puzzles), ("y", &labels)].map(|(name, text)| Input::reader(name, text.as_bytes()));
        let ScoreSummary { score, hints, .. } = scored(scorer().puzzles_from(puzzles).labels_from(labels), predictions);
        (score.records, score.solved, score.exact, hints.iter().map(|hint| hint.code).collect::<Vec<_>>())
    };
    assert_eq!(run("$S\n$W\n$S\n"), (3, Some(2), Some(2), vec![]));
    assert_eq!(run("timeout\ntimeout\ntimeout\n"), (3, Some(0), Some(0), vec![]));
}

#[test]
fn samples_go_by_id_else_by_puzzle_in_any_spelling() {
    let pass_at_2 = |scorer: Scorer<'_>, text: &str| {
        let summary = scored(scorer.pass_at(k(2)), text);
        summary.score.pass_at.map(|it| it[&2]).ok_or_else(|| summary.errors[0].to_string())
    };
    let dotted = fill("$P").replace('0', ".");
    assert_eq!(pass_at_2(scorer(), &format!("puzzle,pred\n$P,$W\n{dotted},$S\n")), Ok(1.0));
    assert_eq!(pass_at_2(scorer(), "solution,pred\n$S,$W\n$T,$T\n$S,$W\n$T,$S\n"), Ok(0.5));
    let text = "id,level,puzzle,pred\na,x,$P,$W\nb,x,$P,$S\na,y,$P,$W\nb,y,$P,$W\n";
    assert_eq!(pass_at_2(scorer(), text), Ok(0.5));
    assert!(pass_at_2(scorer().by("level"), text).unwrap_err().contains("2 of 2 puzzles in the group \"x\""));
    assert!(pass_at_2(scorer(), &format!("{text}c,x,$P,$S\n")).unwrap_err().contains("record 5 has 1"));
}

/// The summary of a score of `text`, which must be the same with no fast paths, with each kernel, and in small jobs.
#[track_caller]
fn one_score(text: &[u8]) -> ScoreSummary {
    let run = |options: &Options| Scorer::new(options).run([Input::reader("in", text)]).unwrap();
    let expected = run(&options(|it| it.no_fast_paths = true));
    for kernel in Kernel::available() {
        assert_eq!(run(&options(|it| it.kernel = kernel)), expected, "{kernel}");
    }
    assert_eq!(run(&divided(&Options::default(), 3000, 2)), expected);
    expected
}

/// 300 sound records, and then copies of the first two with each byte changed in turn, each between sound ones.
fn with_damage(records: &[String], random: &mut Rng) -> Vec<u8> {
    let mut text = records.iter().cycle().take(300).flat_map(|record| record.bytes()).collect::<Vec<u8>>();
    for record in &records[..2] {
        for at in 0..record.len() {
            let mut damaged = record.clone().into_bytes();
            damaged.splice(at..=at, (random.usize(..8) > 0).then(|| *random.choice(b"0159.-_x, ]</\\\n").unwrap()));
            text.extend(damaged.into_iter().chain(records[at % records.len()].bytes()));
        }
    }
    text
}

#[test]
fn fast_paths_change_no_figure_whichever_byte_of_a_record_is_damaged() {
    let templates = [
        ("puzzle,solution,prediction\n", "$P,$S,$A\n"),
        ("prediction,id,solution,puzzle\r\n", "$A,7,$S,$P\r\n"),
        ("puzzle,prediction\n", "$P,$A\n"),
        ("solution,prediction\n", "$S,$A\n"),
        ("", "{\"puzzle\": \"$P\", \"solution\": \"$S\", \"prediction\": \"$A\"}\n"),
        ("", "{\"puzzle\": \"$P\", \"response\": \"<think>Try \\\"$S\\\".\\n</think><answer>$R</answer>\"}\n"),
        ("", "{\"solution\": \"$S\", \"response\": \"Okay, so 1 < 2.\\n<\\/think>It is:\\n$R\"}\n"),
    ];
    let random = &mut Rng::with_seed(1);
    for (header, template) in templates {
        let record = |(nth, pair): (usize, Pair)| {
            let answer = match nth % 8 {
                1 | 5 => pair.wrong_solution(),
                3 => pair.puzzle.clone(),
                7 => pair.solution.replace('9', "0"),
                _ => pair.solution.clone(),
            };
            let rows: Vec<String> = grouped(&answer, 9, ";").split(';').map(|row| grouped(row, 1, " ")).collect();
            let text = template.replace("$P", &pair.puzzle).replace("$S", &pair.solution);
            text.replace("$A", &answer).replace("$R", &rows.join("\\n"))
        };
        let records: Vec<String> = pairs(16, 1).into_iter().enumerate().map(record).collect();
        let summary = one_score(&[header.as_bytes(), &with_damage(&records, random)].concat());
        let Score { records, solved, exact, bad_references, .. } = summary.score;
        let right = solved.or(exact).unwrap();
        assert!(records > 900 && right > 300 && bad_references > 50, "{template}: {summary:?}");
    }
}

#[test]
fn records_after_a_refusal_are_in_no_figure() {
    let text = ["puzzle,parse,prediction\n", &"$P,$S,$W\n".repeat(300), "$P,$T,$S\n", &"$P,$S,$S\n".repeat(50)];
    let summary = one_score(fill(&text.concat()).as_bytes());
    assert_eq!((summary.complete, summary.score.records, summary.score.solved), (false, 300, Some(0)));
}

#[test]
fn the_hint_for_a_column_that_is_no_label_names_the_setting_that_makes_it_one() {
    let record = r#"{"puzzle": "$P", "foo": "$W", "response": "It is $W"}"#;
    let (as_found, chosen) = (scored(scorer(), record), options(|it| it.solution = Some("foo".into())));
    let hint = as_found.hints.iter().find(|hint| hint.code == HintCode::UncheckedColumn).unwrap();
    assert!(hint.message.ends_with("`label` picks a column"), "{}", hint.message);
    assert_eq!((as_found.score.exact, scored(Scorer::new(&chosen), record).score.exact), (None, Some(1)));
}

#[test]
fn the_notes_say_what_the_figures_would_hide() {
    let sound = "{\"puzzle\": \"$P\", \"solution\": \"$S\", \"response\": \"$S\"}\n".repeat(5);
    let leaves_one_out = |text: &str| {
        let report = one_score(fill(text).as_bytes()).to_string();
        report.contains("Blank accuracy leaves out 1 such record")
    };
    assert!(!leaves_one_out(&sound));
    assert!(leaves_one_out(&format!("{sound}{{\"puzzle\": \"12\n{sound}")));
    assert!(leaves_one_out(&format!("{sound}{{\"error\": \"rate limit\"}}\n")));

    let puzzles = fill("$P\n");
    let paired = scored(scorer().puzzles_from(Input::reader("puzzles", puzzles.as_bytes())), "$S\n").to_string();
    assert!(paired.contains("; paired by position."), "{paired}");
    let samples = r#"{"puzzle": "$P", "completions": [{"raw": "It is $S", "parse": "$W"}]}"#;
    let chosen = scored(scorer().prediction("completions.raw"), &[samples; 2].join("\n")).to_string();
    assert!(chosen.contains("\"completions\" under the key \"raw\""), "{chosen}");
}

#[test]
fn a_log_that_ends_inside_a_record_has_no_final_figures() {
    let record = fill("{\"puzzle\": \"$P\", \"response\": \"It is\\n$S\", \"tokens\": [12]}");
    let sound = format!("{record}\n").repeat(5);
    for end in [1, 5, 30, 95, 115, record.len() - 3, record.len() - 1] {
        let summary = one_score(format!("{sound}{}", &record[..end]).as_bytes());
        let errors: Vec<_> = summary.errors.iter().map(|error| (error.code, error.line)).collect();
        assert_eq!((errors, summary.score.records), (vec![(ErrorCode::Corrupt, Some(6))], 5), "{end}");
    }
    // The message advises deleting the line. A whole record needs no line end.
    assert!(one_score(sound.as_bytes()).complete);
    assert!(one_score(sound.trim_end().as_bytes()).complete);
}

#[test]
fn a_hint_says_where_the_answers_fall_out_of_step() {
    let sound = pairs(9, 1);
    let puzzles: String = sound.iter().map(|pair| pair.puzzle.clone() + "\n").collect();
    let hints = |answer: &dyn Fn(usize) -> String| {
        let answers: String = (0..sound.len()).map(|nth| answer(nth) + "\n").collect();
        let summary = scored(scorer().puzzles_from(Input::reader("puzzles", puzzles.as_bytes())), &answers);
        summary.hints.iter().map(|hint| (hint.code, hint.line)).collect::<Vec<_>>()
    };
    let retried = [0, 1, 2, 4, 5, 6, 7, 8, 3];
    assert_eq!(hints(&|nth| sound[retried[nth]].solution.clone()), [(HintCode::OutOfStep, Some(4))]);
    let with_a_failure = |nth: usize| if nth == 6 { "failed".to_owned() } else { sound[retried[nth]].solution.clone() };
    assert_eq!(hints(&with_a_failure), [(HintCode::OutOfStep, Some(4))]);
    // A model that keeps the clues and gets all else wrong is in step.
    assert_eq!(hints(&|nth| sound[nth].puzzle.replace('0', "9")), []);
    assert_eq!(hints(&|nth| sound[[0, 2, 1, 3, 4, 5, 6, 7, 0][nth]].solution.clone()), []);
}
