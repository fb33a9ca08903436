//! Every grid is checked or named, in the last record as in the first.

use fastrand::Rng;
use serde_json::Value;
use sudoku_check::unstable::Recipe;
use sudoku_check::{BoxShape, Finding, Findings, Input, Needs, Options, Report, ReportFormat, Sink, Summary, validate};

use crate::support::containers::zip;
use crate::support::grids::{Pair, fill, generated, grouped, nested, pairs};
use crate::support::{gist, json, one_answer, options};

/// The report's gist, then each hint with its line, then the unchecked columns.
fn outcome(text: &str, options: &Options) -> String {
    let report = one_answer(fill(text).as_bytes(), options, &[90, 4000]);
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let hints = list(&report["summary"]["hints"]).into_iter().map(|hint| format!("{}@{}", hint["code"], hint["line"]));
    let columns = list(&report["summary"]["inputs"][0]["unchecked_columns"]).into_iter().map(|name| name.to_string());
    std::iter::once(gist(&report)).chain(hints).chain(columns).collect::<Vec<_>>().join("; ").replace('"', "")
}

#[track_caller]
fn assert_all(cases: &[(String, &str)]) {
    let found = cases.iter().map(|(text, expected)| (text, outcome(text, &Options::default()), expected));
    let tail = |text: &str| text[text.len().saturating_sub(150)..].to_owned();
    let wrong: Vec<String> = found
        .filter(|(_, found, expected)| found != *expected)
        .map(|(text, found, expected)| format!("{:?}\n   is {found}\n  not {expected}", tail(text)))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// More sound records than detection looks at, and then `last`.
fn late(header: &str, line: &str, last: &str) -> String {
    format!("{header}{}{last}\n", format!("{line}\n").repeat(400))
}

#[test]
fn a_late_grid_with_no_role_is_checked_in_any_spelling() {
    let in_note =
        |note: &str| late("solution,note\n", "$S,a note of some forty letters and no more", &format!("$S,\"{note}\""));
    let in_key = |value: &str| late("", r#"{"solution": "$S"}"#, &format!(r#"{{"solution": "$S", "more": {value}}}"#));
    let (in_table, in_json) = ("401 records; unchecked@402; note", "401 records; unchecked@401; more");
    let (other, wrong) = (pairs(1, 99).remove(0).puzzle, fill("$W"));
    assert_all(&[
        (in_note("$W"), in_table),
        (in_note(&format!("Try {other} first.")), in_table),
        (in_note("level$W"), in_table),
        (in_note(&format!("It is\n{}\nI think", grouped(&wrong, 9, "\n"))), in_table),
        (in_note(&other.replace('0', "?")), in_table),
        (in_key(&nested(&wrong)), in_json),
        (in_key("\"<answer>$W</answer>\""), in_json),
        (in_key(&format!("[{}]", grouped(&other, 1, ", ").replace('0', "null"))), in_json),
        (in_key(&format!("{:?}", grouped(&wrong, 9, "\n"))), in_json),
        (in_key(r#"{"a": {"b": "$W"}}"#), "401 records; unchecked@401; more.a.b"),
    ]);
}

#[test]
fn a_grid_in_a_comment_is_named() {
    assert_all(&[
        (late("", "$S", "# was $W"), "400 records; skipped-grid@401"),
        (
            late("", "$S", &fill("$R").lines().map(|row| format!("# {}\n", grouped(row, 1, " "))).collect::<String>()),
            "400 records; skipped-grid@401",
        ),
        (late("", "$S", "# 1 2 3 4 5 6 7 8 9"), "400 records"),
        (late("", "$S", "// was $W"), "400 records; skipped-grid@401"),
        (late("", "$R\n", "# $W"), "400 records; skipped-grid@4001"),
    ]);
}

#[test]
fn a_second_grid_in_a_column_of_prose_is_checked() {
    let chat = |messages: &[(&str, &str)]| {
        let list: Vec<Value> =
            messages.iter().map(|(role, text)| serde_json::json!({"role": role, "content": text})).collect();
        Value::from(list).to_string()
    };
    let both = r#"{"text": "Puzzle: $P and its solution: $T"}"#;
    assert_all(&[
        (format!("{both}\n"), "1 records; unchecked@1; text"),
        (late("", r#"{"text": "The solution is $S"}"#, both), "401 records; unchecked@401; text"),
        (
            format!(
                "{{\"messages\": {}}}\n",
                chat(&[("system", "Solve $P"), ("user", "Go"), ("assistant", "It is $T")])
            ),
            "1 records; unchecked@1; messages",
        ),
        (
            format!(
                "{{\"messages\": {}, \"answer\": \"$S\"}}\n",
                chat(&[("user", "Solve $P"), ("assistant", "It is $W")])
            ),
            "1 records; unchecked@1; messages",
        ),
    ]);
    assert_eq!(outcome(both, &options(|options| options.puzzle = Some("text".into()))), "1 records; 1:clue-mismatch");
}

#[test]
fn a_damaged_first_record_or_member_is_never_passed_over() {
    let is_no_pass = |input: &[u8]| {
        let summary = &json(input, &Options::default())["summary"];
        assert!(summary["invalid"] != 0 || summary["complete"] == false, "{}", input.escape_ascii());
    };
    for (side, kept) in [(4, 10), (12, 108), (16, 192), (25, 468)] {
        let text = generated(Recipe { records: 5, shape: BoxShape::of_side(side).unwrap(), ..Recipe::default() });
        is_no_pass([&text[..kept], &text[side * side..]].concat().as_bytes());
    }
    is_no_pass(fill("Grid 0\nGrid 1\n$R\nGrid 2\n$R\n").as_bytes());
    let rows = nested(&fill("$S")[..36]);
    for record in [
        r#"{"solution": "timeout"}"#,
        r#"{"solution": "N/A"}"#,
        r#"{"solution": "285179346719463582643825917324"}"#,
        &rows,
    ] {
        is_no_pass(fill(&format!(r#"{{"train": [{{"solution": "$S"}}], "test": [{record}]}}"#)).as_bytes());
    }
    is_no_pass(&zip(&[("a.txt", fill("$R").as_bytes()), ("b.txt", &fill("$R").as_bytes()[..40])]));
}

#[test]
fn a_lost_newline_is_a_malformed_record() {
    let table = |last| late("puzzle,solution,rating\n", "$P,$S,3", last);
    assert_all(&[
        (table("$P,$S,3$P,$W,4"), "401 records; 402:malformed-record"),
        (table("$P,$S,3,$W"), "401 records; 402:malformed-record"),
        (late("solution,level\n", "$S,easy", "$S,easy$W"), "401 records; 402:malformed-record"),
    ]);
}

#[test]
fn a_failure_word_is_a_record_wherever_it_stands() {
    for word in ["timeout", "No solution", "UNSOLVABLE", "[error]", "failed", "None", "null", "(NaN)"] {
        for (text, valid) in [("?\n$S\n$S\n", 2), ("solution\n?\n$S\n", 1), ("?\n\n$R\n\n$R\n", 2), ("$S\n?\n", 1)] {
            let summary = &json(fill(&text.replace('?', word)), &Options::default())["summary"];
            assert_eq!([&summary["valid"], &summary["invalid"]], [valid, 1], "{word} in {text:?}");
        }
    }
}

#[test]
fn a_shard_that_failed_or_was_never_written_is_no_pass() {
    let beside =
        |shard: &[u8]| gist(&json(zip(&[("0.txt", fill("$S\n").as_bytes()), ("1.txt", shard)]), &Options::default()));
    assert_eq!(beside(b"timeout\n"), "2 records; 1:bad-length,bad-character");
    assert_eq!(beside(b""), "1 records; no-records");
}

#[test]
fn sound_files_get_no_hint() {
    let random = &mut Rng::with_seed(1);
    let values: [fn(&mut Rng) -> String; 7] = [
        |random| format!("{:?}", (0..20).map(|_| [(); 3].map(|()| random.u8(1..10))).collect::<Vec<_>>()),
        |random| format!("\"{:032x}{:032x}{:032x}\"", random.u128(..), random.u128(..), random.u128(..)),
        |random| format!("\"2024-03-0{}T10:11:12.{}Z\"", random.u8(1..9), random.u32(..)),
        |random| format!("{:?}", (0..81).map(|_| random.f32()).collect::<Vec<_>>()),
        |random| format!("{:?}", (0..81).map(|_| random.u16(..)).collect::<Vec<_>>()),
        |random| format!("{:?}", (0..81).map(|_| random.u8(..2)).collect::<Vec<_>>()),
        |random| {
            format!(
                "{:?}",
                format!("Put {} in row 4, column 5, since 1, 2 and 3 are taken. ", random.u8(1..10)).repeat(30)
            )
        },
    ];
    for value in values {
        let text: String =
            (0..400).map(|_| format!("{{\"solution\": \"$S\", \"extra\": {}}}\n", value(random))).collect();
        assert_eq!(outcome(&text, &options(|options| options.strict = true)), "400 records");
    }
}

#[test]
fn a_strict_run_fails_on_what_it_passed_over() {
    let strict = options(|options| options.strict = true);
    assert_eq!(outcome("$S\n# $W\n", &strict), "1 records; unchecked@2; skipped-grid@2");
    assert_eq!(outcome("solution,mine\n$S,$S\n", &strict), "1 records; unchecked@2; unchecked-column@2; mine");
}

/// A layout: its header, and how it writes a record with a note.
type Layout = (&'static str, fn(&Pair, &str) -> String);

const LAYOUTS: [Layout; 14] = [
    ("", |pair, note| format!("{} # {note}", pair.solution)),
    ("", |pair, note| format!("{} {} {}", pair.puzzle, pair.solution, note.replace(' ', "_"))),
    ("puzzle,solution,note\n", |pair, note| format!("{},{},{note}", pair.puzzle, pair.solution)),
    ("note,puzzle,solution\n", |pair, note| format!("{note},{},{}", pair.puzzle, pair.solution)),
    ("solution;note\n", |pair, note| format!("\"{}\";\"{note}\"", pair.solution)),
    ("note\tsolution\tn\n", |pair, note| format!("{note}\t{}\t7", nested(&pair.solution))),
    ("", |pair, note| format!("{},{note}", grouped(&pair.solution, 1, ","))),
    ("", |pair, note| format!(r#"{{"solution": "{}", "note": "{note}"}}"#, pair.solution)),
    ("", |pair, note| format!(r#"{{"note": "{note}", "row": {{"solution": {}}}}}"#, nested(&pair.solution))),
    ("", |pair, note| format!("# {note}\n{}\n", grouped(&pair.solution, 9, "\n"))),
    ("", |pair, note| format!("puzzle: {}\nsolution: {}\nnote: {note}", pair.puzzle, pair.solution)),
    ("games:\n", |pair, note| format!("  - note: {note}\n    solution: \"{}\"", pair.solution)),
    ("", |pair, note| format!("# {note}\n{}\n{}", pair.puzzle, pair.solution)),
    ("", |pair, note| format!(r#"{{"note": "{note}", "pack": {{"games": [{{"solution": "{}"}}]}}}}"#, pair.solution)),
];

/// Each kind of damage loses a record or hides a wrong grid, so a run that says nothing is wrong.
#[test]
fn damaged_framing_is_never_a_silent_pass() {
    let (sound, mut silent) = (pairs(330, 2), Vec::new());
    for seed in 0..600 {
        let random = &mut Rng::with_seed(seed);
        let (header, write) = LAYOUTS[random.usize(..LAYOUTS.len())];
        let (count, note) =
            ([3, 20, 330][random.usize(..3)], ["easy", "12", "a longer note on where it came from"][random.usize(..3)]);
        let at = [0, count - 2, random.usize(..count - 1)][random.usize(..3)];
        let mut records: Vec<String> = sound[..count].iter().map(|pair| write(pair, note) + "\n").collect();
        let wrong = Pair { solution: sound[at].wrong_solution(), ..sound[at].clone() };
        let damage = random.usize(..5);
        match damage {
            0 => {
                (records[at], records[at + 1]) =
                    (write(&sound[at], note).trim_end().to_owned(), write(&wrong, note) + "\n")
            }
            1 => {
                let start = random.usize(..records[at].len() - 16);
                let end = random.usize(start + 16..=records[at].len());
                records[at].replace_range(start..end, &"\0".repeat(end - start));
            }
            2 => records[at] = format!("{}\n", ["timeout", "No solution", "null", "[ERROR]"][random.usize(..4)]),
            3 => {
                records[at] = write(&sound[at], &format!("\"{note}")) + "\n" + &write(&wrong, note) + "\n";
                records[at + 1] = write(&sound[at + 1], &format!("{note}{}", ["\"", ""][random.usize(..2)])) + "\n";
            }
            _ => records[at] = write(&sound[at], &format!("{note} {}", wrong.solution)) + "\n",
        }
        let text = format!("{header}{}", records.concat());
        let summary = &one_answer(text.as_bytes(), &Options::default(), &[random.usize(50..5000)])["summary"];
        // A grid that stands apart in a comment was commented out.
        let is_named =
            damage == 4 && summary["hints"].as_array().unwrap().iter().any(|it| it["code"] == "skipped-grid");
        if summary["invalid"] == 0 && summary["complete"] == true && !is_named {
            silent.push(format!("seed {seed}, record {at} of {count}: {:?}", records[at..at + 2].concat()));
        }
    }
    assert!(silent.is_empty(), "{}", silent.join("\n"));
}

#[test]
fn a_wrapper_round_a_report_keeps_its_limit_and_its_bytes() {
    struct Counting<S>(S, usize);

    impl<S: Sink> Sink for Counting<S> {
        fn finding(&mut self, finding: &Finding) -> std::io::Result<()> {
            self.0.finding(finding)
        }

        fn findings(&mut self, findings: &Findings) -> std::io::Result<()> {
            self.1 += findings.len();
            self.0.findings(findings)
        }

        fn needs(&self) -> Needs {
            self.0.needs()
        }

        fn finish(&mut self, summary: &Summary) -> std::io::Result<()> {
            self.0.finish(summary)
        }
    }

    let text = fill("$W\n").repeat(1500);
    for (format, listed) in [(ReportFormat::Html, 1000), (ReportFormat::Text, 1500)] {
        let mut page = Vec::new();
        let mut wrapper = Counting(Report::new(format, &mut page), 0);
        let summary = validate([Input::reader("in", text.as_bytes())], &Options::default(), &mut wrapper).unwrap();
        assert_eq!((summary.listed, wrapper.1), (listed, 1500));
        drop(wrapper);
        assert!(page == crate::support::report(&text, &Options::default(), format).as_bytes());
    }
}

#[cfg(all(feature = "cli", target_os = "linux"))]
#[test]
#[ignore = "needs GNU time"]
fn junk_lines_on_many_threads_take_little_memory() {
    let folder =
        crate::support::command::Folder::with(&[("junk.txt", &("$S\n".repeat(300) + &"x\n".repeat(3_000_000)))]);
    let program = crate::support::command::PROGRAM;
    let outcome = folder.shell(&format!("env time -q -f %M -o peak {program} -j 64 -f jsonl junk.txt | wc -l"));
    assert_eq!(outcome.stdout.trim(), "3000000");
    assert!(folder.read("peak").trim().parse::<u64>().unwrap() < 256 << 10, "{} KiB", folder.read("peak"));
}

#[test]
fn the_limits_on_columns_and_keys_are_named() {
    let message = |text: String| json(fill(&text), &Options::default())["summary"]["errors"][0]["message"].to_string();
    assert!(message(format!("{}$S\n", "a,".repeat(10_001)).repeat(2)).contains("10,000"));
    let keys: String = (0..1001).map(|key| format!("\"k{key}\": 1, ")).collect();
    assert!(message(format!("{{{keys}\"mine\": \"$S\"}}\n").repeat(2)).contains("1,000"));
}
