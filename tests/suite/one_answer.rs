//! A report does not depend on how the work was divided, and agrees with one serial `csv::Reader`.

use fastrand::Rng;
use serde_json::{Value, json};
use sudoku_check::unstable::Recipe;
use sudoku_check::{Input, Kernel, Options, ReportFormat, Validator, check_pair};

use crate::support::grids::{Pair, fill, generated, grouped, nested, pairs, with_cell};
use crate::support::{divided, gist, one_answer, options, report, report_of};

/// A table that is awkward in every way that CSV allows.
fn awkward_table(random: &mut Rng, pairs: &[Pair]) -> String {
    let line_ends: &[&str] = [&["\n"][..], &["\r\n"], &["\r"], &["\n", "\r\n", "\r"]][random.usize(..4)];
    let (oddness, quoting) = (random.usize(2..40), random.usize(..3));
    let mut text = format!("id,puzzle,note,solution,level{}", line_ends[0]);
    for (nth, Pair { puzzle, solution }) in pairs.iter().enumerate().take(random.usize(1..pairs.len())) {
        let is_odd = |random: &mut Rng| random.usize(..oddness) == 0;
        let grid = |grid: &str, random: &mut Rng| {
            let damaged = match random.usize(..5) {
                _ if nth == 0 || !is_odd(random) => grid.to_owned(),
                0 => grid[1..].to_owned(),
                1 => String::new(),
                2 => format!("{grid}1"),
                _ => with_cell(grid, random.usize(..81), char::from(*random.choice(b"123456789.x").unwrap())),
            };
            if quoting == 2 || (quoting == 1 && random.bool()) { format!("\"{damaged}\"") } else { damaged }
        };
        let (puzzle, solution) = (grid(puzzle, random), grid(solution, random));
        let note = |random: &mut Rng| match random.usize(..7) {
            _ if !is_odd(random) => "n".repeat(random.usize(..40)),
            0 => "\"a, \"\"b\"\"\"".to_owned(),
            1 => "5\" tall".to_owned(),
            2 => "\"\"".to_owned(),
            3 => "\"\n\n# no comment\r\n\"".to_owned(),
            // A worker that starts inside this sees a sound record, or a quote that opens.
            4 => format!("\"{0}9,{1},x,{2},y{0}\"", line_ends[0], pairs[0].puzzle, pairs[0].solution),
            5 => "\"ends with a comma,\n,\"".to_owned(),
            _ => " \"not quoted".to_owned(),
        };
        text += &format!("r{nth},{puzzle},{},{solution}", note(random));
        if !is_odd(random) {
            text += &format!(",{}", note(random));
        }
        for _ in 0..1 + usize::from(is_odd(random)) {
            text += line_ends[random.usize(..line_ends.len())];
        }
    }
    if random.bool() { text.trim_end_matches(['\r', '\n']).to_owned() } else { text }
}

/// The findings and the number of records, from the `csv` crate and one grid at a time.
fn serial_reading(text: &str) -> (Vec<Value>, usize) {
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(text.as_bytes());
    let records: Vec<csv::StringRecord> = reader.records().map(Result::unwrap).collect();
    let finding = |(nth, record): (usize, &csv::StringRecord)| {
        // The crate's own line numbers are off after blank lines and with CRLF.
        let after = record.position().unwrap().byte() as usize;
        let start = after + text[after..].find(|c| c != '\r' && c != '\n').unwrap();
        let line = 1 + text[..start].replace("\r\n", "\n").matches(['\r', '\n']).count();
        let (id, puzzle, solution) = (&record[0], &record[1], &record[3]);
        let problems = check_pair(puzzle, solution);
        (!problems.is_empty())
            .then(|| json!({"line": line, "record": nth + 1, "id": id, "puzzle": puzzle, "solution": solution, "problems": problems}))
    };
    (records.iter().enumerate().filter_map(finding).collect(), records.len())
}

#[test]
fn any_division_of_the_work_reads_like_the_csv_crate() {
    let (pairs, mut findings_seen) = (pairs(120, 1), 0);
    for seed in 0..120 {
        let random = &mut Rng::with_seed(seed);
        let text = awkward_table(random, &pairs);
        let chosen =
            options(|options| (options.puzzle, options.solution) = (Some("puzzle".into()), Some("solution".into())));
        let mut report = one_answer(
            text.as_bytes(),
            &chosen,
            &[random.usize(1..60), random.usize(60..500), random.usize(500..9000)],
        );
        let found = report["findings"].as_array_mut().unwrap();
        // A note that swallows a record is reported, and the crate has no opinion on that.
        found.retain_mut(|finding| {
            finding.as_object_mut().unwrap().remove("file");
            let problems = finding["problems"].as_array_mut().unwrap();
            problems.retain(|problem| {
                !problem["message"].as_str().unwrap().contains("\"note\"")
                    && !problem["message"].as_str().unwrap().contains("\"level\"")
            });
            !problems.is_empty()
        });
        let (findings, records) = serial_reading(&text);
        assert_eq!(*found, findings, "seed {seed}");
        assert_eq!(
            (&report["summary"]["records"], &report["summary"]["complete"]),
            (&json!(records), &json!(true)),
            "seed {seed}"
        );
        findings_seen += findings.len();
    }
    assert!(findings_seen > 500);
}

#[test]
fn every_chunk_size() {
    let text = fill("id,solution\r\n1,$S\r\n\r\n\"2\n\",$W\r3,\"$S\"\n# note\n4,$W");
    let sizes: Vec<usize> = (1..text.len() + 2).collect();
    assert_eq!(gist(&one_answer(text.as_bytes(), &Options::default(), &sizes)), "4 records; 4:repeats; 8:repeats");
}

#[test]
fn every_format_is_the_same_bytes_on_every_kernel() {
    let text = generated(Recipe { records: 6000, seed: 2, pairs: true, invalid: 0.05, ..Recipe::default() });
    let audit = options(|options| (options.unique, options.duplicates, options.max_findings) = (true, true, Some(250)));
    for format in [ReportFormat::Text, ReportFormat::Csv, ReportFormat::Jsonl, ReportFormat::Json, ReportFormat::Html] {
        for options in [Options::default(), audit.clone()] {
            let expected = report(&text, &divided(&options, 0, 1), format);
            for (nth, kernel) in Kernel::available().into_iter().enumerate() {
                let mut options = divided(&options, 5000 * nth, 2 + nth);
                options.kernel = kernel;
                assert!(report(&text, &options, format) == expected, "{format:?} on {kernel}");
            }
        }
    }
}

#[test]
fn fail_fast_counts_up_to_the_first_invalid_record() {
    let text = fill(&format!("{}\n$W\n\n{}", "$S\n".repeat(700), "$W\n".repeat(700)));
    let report = one_answer(text.as_bytes(), &options(|options| options.fail_fast = true), &[50, 1000, 70_000]);
    assert_eq!(gist(&report), "701 records; 702:repeats");
    assert_eq!(
        (&report["summary"]["complete"], &report["summary"]["inputs"][0]["skipped_lines"]),
        (&json!(false), &json!(1))
    );
}

#[test]
fn a_line_longer_than_many_ranges() {
    let text = fill(&format!("solution,note\n{0}$W,{1}\n{0}$W,", "$S,a\n".repeat(300), "x".repeat(3 << 20)));
    let report = one_answer(text.as_bytes(), &Options::default(), &[100_000, 2 << 20]);
    assert_eq!(gist(&report), "602 records; 302:repeats; 603:repeats");
}

#[test]
fn a_spelled_out_line_with_any_byte_changed_reads_as_in_the_general_reader() {
    let spellings: [fn(&str, &str) -> String; 8] = [
        |_, s| grouped(s, 1, ","),
        |_, s| grouped(s, 1, " "),
        |p, s| format!("ab,{},{},c", grouped(p, 1, ","), grouped(s, 1, ",")),
        |p, s| format!("ab  {}  {s}", grouped(&p.replace('0', "."), 9, "/")),
        |p, s| format!("\"{}\";\"{}\"", nested(p), nested(s)),
        |p, s| format!(r#"{{"id": 7, "puzzle": {}, "solution": [{}]}}"#, nested(p), grouped(s, 1, ",")),
        |p, s| format!(r#"["{}", {s}]"#, grouped(&p.replace('0', "."), 9, "\\n")),
        |_, s| nested(s),
    ];
    let sound = pairs(300, 5);
    for (nth, spell) in spellings.into_iter().enumerate() {
        let mut lines: Vec<String> = sound.iter().map(|pair| spell(&pair.puzzle, &pair.solution)).collect();
        let line = lines[0].clone();
        for at in 0..line.len() {
            lines.extend("05./-_ ,;#]x".chars().map(|symbol| with_cell(&line, at, symbol)));
        }
        lines.extend([" # ", "\u{FEFF}# ", "# ", " "].map(|start| format!("{start}{line}")));
        let text = lines.join("\n") + "\n";
        let summary = &one_answer(text.as_bytes(), &Options::default(), &[])["summary"];
        assert!(summary["valid"].as_u64() > Some(300) && summary["invalid"].as_u64() > Some(800), "spelling {nth}");
    }
}

#[test]
fn the_fields_beside_the_grids_read_as_in_the_general_reader_with_any_byte_changed() {
    let records = [
        r#"{"id": [1], "tags": ["a", "b\"", 1.5], "puzzle": "$P", "meta": {"n": 1, "m": []}, "solution": "$S"}"#,
        r#"{"a key of fifteen":7,"fourteen bytes":{"":[[1]]},"puzzle":"$P","solution":"$S"}"#,
        "7,\"a \"\"b\"\"\",$P,$S,c",
    ];
    for record in records {
        let sound = fill(record);
        let is_in_grid =
            |at: usize| sound.get(at..at + 3).is_some_and(|next| next.bytes().all(|it| it.is_ascii_digit()));
        let mut lines = vec![sound.clone(); 300];
        for at in (0..sound.len()).filter(|&at| !is_in_grid(at)) {
            // In a table, a quote could swallow the lines after it.
            let symbols = "0x ,:[]{}\\\t\0\u{1}\u{b}\"".chars().filter(|&it| it != '"' || sound.starts_with('{'));
            lines.extend(
                symbols
                    .filter(|_| sound.starts_with('{') || &sound[at..=at] != "\"")
                    .map(|it| with_cell(&sound, at, it)),
            );
        }
        let summary = &one_answer((lines.join("\n") + "\n").as_bytes(), &Options::default(), &[])["summary"];
        assert_eq!(summary["records"], lines.len(), "{record}");
        assert!(summary["valid"].as_u64() > Some(320) && summary["invalid"].as_u64() > Some(100), "{record}");
    }
}

#[test]
fn a_sound_grid_keeps_its_padding_in_a_finding_on_every_path() {
    for padded in ["\t$S", "'$S", "=\"$S\""] {
        let text = fill(&format!("{padded}\n").repeat(4));
        let report = one_answer(text.as_bytes(), &options(|options| options.duplicates = true), &[1, 200]);
        let values: Vec<&Value> =
            report["findings"].as_array().unwrap().iter().map(|finding| &finding["solution"]).collect();
        assert_eq!(values, [&json!(fill(padded)); 3]);
    }
}

/// `record` with each of its bytes changed in several ways, among sound copies of it.
fn with_each_byte_changed(record: &str, symbols: &str) -> Vec<String> {
    let mut records = vec![record.to_owned(); 300];
    // A sixth of the cells is enough, since all take the same path.
    let places = (0..record.len()).filter(|at| at % 6 == 0 || !record.as_bytes()[*at].is_ascii_digit());
    // A lost bracket or quote would end a document there.
    for at in places.filter(|&at| !b"[]{}\"".contains(&record.as_bytes()[at])) {
        for symbol in symbols.chars() {
            records.extend([with_cell(record, at, symbol), record.to_owned(), record.to_owned()]);
        }
    }
    records
}

#[test]
fn a_record_of_any_template_with_any_byte_changed_reads_as_in_the_general_reader() {
    let solution = fill("$S");
    let rows: Vec<String> = grouped(&solution, 9, "\n").lines().map(|row| grouped(row, 3, " | ")).collect();
    let boxed = rows.chunks(3).map(|band| band.join("\n")).collect::<Vec<_>>().join("\n----+-----+----\n");
    let indented = format!("[\n  {}\n]", grouped(&solution, 1, ",\n  "));
    // Each has the text before the records, a record, the text between two, and the text after the last.
    for (start, record, between, end) in [
        ("[", r#"{"id": 7, "puzzle": "$P", "solution": "$S"}"#, ", ", "]"),
        ("[\r\n", "{\r\n \"solution\": \"$S\"\r\n}", ",\r\n\r\n", "\r\n]"),
        ("{", r#""no1": {"solution": "$S"}"#, ",\n", "}"),
        ("", "{\n\"solution\": \"$S\"\n}", "\n", "\n"),
        ("[", &indented, ",\n", "]"),
        ("", &boxed, "\n\n", "\n"),
        ("", "$R", "\n", "\n"),
        ("", "Grid 12\n$R", "\n", "\n"),
        ("puzzle,solution\n", "0310200404001043,4312213434211243", "\n", "\n"),
        ("", r#"{"solution": [[4, 3, 1, 2], [2, 1, 3, 4], [3, 4, 2, 1], [1, 2, 4, 3]]}"#, "\n", "\n"),
        ("", "123456456123231564564231312645645312", "\n", "\n"),
    ] {
        let text = [start, &with_each_byte_changed(&fill(record), "0./- x\n").join(between), end].concat();
        let summary = &one_answer(text.as_bytes(), &Options::default(), &[5000])["summary"];
        assert!(summary["valid"].as_u64() > Some(300) && summary["invalid"].as_u64() > Some(0), "{record}: {summary}");
    }
}

#[test]
fn two_plain_files_read_side_by_side_as_in_the_general_pairing() {
    let sound = pairs(200, 3);
    let report_on = |puzzles: &str, solutions: &str, options: &Options| {
        let folder = tempfile::tempdir().unwrap();
        let [puzzles, solutions] = [("p", puzzles), ("s", solutions)].map(|(name, text)| {
            std::fs::write(folder.path().join(name), text).unwrap();
            Input::path(folder.path().join(name))
        });
        let report = report_of(Validator::new(options).puzzles_from(puzzles), [solutions], ReportFormat::Json);
        report.replace(folder.path().file_name().unwrap().to_str().unwrap(), "")
    };
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let mut files = [true, false].map(|is_puzzle| {
            let line_end = if random.bool() { "\n" } else { "\r\n" };
            let grid = |pair: &Pair| match is_puzzle {
                true => pair.puzzle.clone(),
                false if random.u8(..20) == 0 => pair.wrong_solution(),
                false => pair.solution.clone(),
            };
            sound.iter().map(grid).map(|grid| grid + line_end).collect::<String>()
        });
        let damaged = &mut files[random.usize(..2)];
        let at = random.usize(damaged.len() / 2..damaged.len());
        damaged.replace_range(at..=at, ["", "\n", "x", "0", "\r", "\n# note\n"][seed as usize % 6]);
        files[0].insert_str(0, ["", "puzzle\n"][random.usize(..2)]);
        let slow = options(|options| options.no_fast_paths = true);
        let expected = report_on(&files[0], &files[1], &slow);
        let fast = divided(&Options::default(), random.usize(1..4000), 1 + seed as usize % 3);
        assert_eq!(report_on(&files[0], &files[1], &fast), expected, "seed {seed}");
    }
}
