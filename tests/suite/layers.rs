//! The same records, in random combinations of container, encoding, layout and spelling, give the
//! same findings.

use fastrand::Rng;
use serde_json::Value;
use sudoku_check::{Options, check_grid, check_pair};

use crate::support::containers::{Container, utf16};
use crate::support::grids::{Pair, grouped, nested, pairs, with_cell};
use crate::support::one_answer;

/// Text, and how many of its lines are part of no record, where that is plain to see.
struct Written {
    lines: Vec<String>,
    skipped: Option<u64>,
    has_puzzles: bool,
    format: &'static str,
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn table(records: &[Pair], random: &mut Rng) -> Written {
    let separator = pick(random, &[",", ";", "\t", "|", ":", " ", "   ", " | ", ", "]);
    let (has_puzzles, has_header, has_index) = (random.bool(), random.bool(), random.bool());
    let (blank, spelling, solution_first) = (pick(random, &["0", ".", "_", "-"]), random.usize(..9), random.bool());
    let can_quote = separator.len() == 1 || separator.trim().is_empty();
    let spell = |grid: &str| match (spelling, grid.replace('0', blank)) {
        (0, grid) => format!("'{grid}"),
        (1, grid) => format!("=\"{grid}\""),
        (2, grid) if can_quote => format!("\"{grid}\""),
        (3, grid) if can_quote => format!("\"{}\"", nested(&grid)),
        (4, grid) if can_quote => format!("\"{}\"", grouped(&grid, 9, "\n")),
        (5, grid) if !separator.contains(' ') => grouped(&grid, 1, " "),
        (6, grid) if !has_header && !has_index => grouped(&grid, 1, separator),
        (_, grid) => grid,
    };
    let row = |index: String, puzzle: String, solution: String| {
        let mut grids = vec![solution];
        grids.splice(usize::from(solution_first)..usize::from(solution_first), has_puzzles.then_some(puzzle));
        has_index.then_some(index).into_iter().chain(grids).collect::<Vec<_>>().join(separator)
    };
    let header =
        row("n".into(), pick(random, &["Quizzes", "input"]).into(), pick(random, &["SOLUTION", "answer"]).into());
    let mut lines: Vec<String> =
        random.bool().then(|| "Exported by hand on a rainy day".to_owned()).into_iter().collect();
    lines.extend(has_header.then(|| header.clone()));
    for (nth, Pair { puzzle, solution }) in records.iter().enumerate() {
        lines.push(row((10 + nth).to_string(), spell(puzzle), spell(solution)));
        match random.usize(..30) {
            0 => lines.push(String::new()),
            1 => lines.push("# a \"comment, of sorts".to_owned()),
            2 if has_header => lines.push(header.clone()),
            _ => {}
        }
    }
    Written { skipped: Some((lines.len() - records.len()) as u64), lines, has_puzzles, format: "table" }
}

fn blocks(records: &[Pair], random: &mut Rng) -> Written {
    let (drawing, has_titles, has_gaps) = (random.usize(..6), random.bool(), random.bool());
    let mut lines = Vec::new();
    for (nth, Pair { solution, .. }) in records.iter().enumerate() {
        lines.extend(has_titles.then(|| format!("Grid {nth}")));
        for (number, row) in grouped(solution, 9, " ").split(' ').enumerate() {
            match drawing {
                4 if number % 3 == 0 => lines.push("+-------+-------+-------+".to_owned()),
                5 if number % 3 == 0 && number > 0 => lines.push(String::new()),
                _ => {}
            }
            lines.push(match drawing {
                0 => row.to_owned(),
                1 => grouped(row, 1, " "),
                2 => grouped(row, 1, ","),
                3 => format!("\t{{{}}},", grouped(row, 1, ",")),
                4 => format!("| {} |", grouped(&grouped(row, 1, " "), 6, "| ")),
                _ => grouped(row, 3, " "),
            });
        }
        lines.extend((drawing == 4).then(|| "+-------+-------+-------+".to_owned()));
        lines.extend(has_gaps.then(String::new));
    }
    let skipped = (drawing < 4).then(|| (lines.len() - 9 * records.len()) as u64);
    Written { lines, skipped, has_puzzles: false, format: "blocks" }
}

fn json(records: &[Pair], random: &mut Rng) -> Written {
    let (spelling, shape, has_puzzles) = (random.usize(..4), random.usize(..4), random.bool());
    let spell = |grid: &str| match spelling {
        0 => nested(grid),
        1 => format!("[{}]", grouped(grid, 1, ",")),
        2 if !grid.starts_with('0') => grid.to_owned(),
        _ => format!("\"{grid}\""),
    };
    let record = |(nth, Pair { puzzle, solution }): (usize, &Pair)| match (shape, has_puzzles) {
        (0, true) => format!("[{}, {}]", spell(puzzle), spell(solution)),
        (1, true) => {
            format!(r#"{{"answer":{},"meta":{{"a":["]",1e3]}},"question":{}}}"#, spell(solution), spell(puzzle))
        }
        (_, true) => format!(
            r#"{{"id": {nth}, "puzzle": {}, "note": "a\"}}b", "solution": {}}}"#,
            spell(puzzle),
            spell(solution)
        ),
        (0, false) if spelling < 2 => spell(solution),
        (_, false) => format!(r#"{{"score": -{nth}.5, "ok": true, "solution": {}}}"#, spell(solution)),
    };
    let texts: Vec<String> = records.iter().enumerate().map(record).collect();
    let (lines, skipped, format) = match random.usize(..5) {
        0 => (vec![format!("[{}]", texts.join(","))], 0, "json"),
        1 => (vec!["[".into(), texts.join(",\n"), "]".into()], 2, "json"),
        2 => (
            vec![r#"{"size": [9, 9], "data": ["#.into(), texts.join(",\n\n"), r#"], "by": "us"}"#.into()],
            texts.len() + 1,
            "json",
        ),
        3 => (vec!["```json".into(), "# run 3".into(), texts.join("\n"), "```".into()], 3, "jsonl"),
        _ => (texts, 0, "jsonl"),
    };
    Written { lines, skipped: Some(skipped as u64), has_puzzles, format }
}

fn labelled(records: &[Pair], random: &mut Rng) -> Written {
    let (language, blank) = (random.usize(..5), pick(random, &["0", "."]));
    let record = |(nth, Pair { puzzle, solution }): (usize, &Pair)| {
        let puzzle = puzzle.replace('0', blank);
        match language {
            0 => format!("puzzle: {puzzle}\nsolution: {solution}"),
            1 => format!("  - id: {nth}\n    puzzle: \"{puzzle}\"\n    solution: \"{solution}\""),
            2 => format!("  <game n=\"{nth}\"><puzzle>{puzzle}</puzzle><solution>{solution}</solution></game>"),
            3 => format!("    Game(puzzle='{puzzle}', solution={}),", nested(solution)),
            _ => format!("https://example.com/play?puzzle={puzzle}&solution={solution}"),
        }
    };
    let (above, below) = match language {
        1 => (Some("games:"), None),
        2 => (Some("<?xml version=\"1.0\"?>\n<games>"), Some("</games>")),
        3 => (Some("GAMES = ["), Some("]")),
        _ => (None, None),
    };
    let mut lines = Vec::from_iter(above.map(String::from));
    lines.extend(records.iter().enumerate().map(record));
    lines.extend(below.map(String::from));
    Written { lines, skipped: None, has_puzzles: true, format: "labelled" }
}

fn in_turn(records: &[Pair], random: &mut Rng) -> Written {
    let (are_blocks, has_gaps, blank) = (random.bool(), random.bool(), pick(random, &["0", "."]));
    let has_remarks = records.len() >= 3 && random.bool();
    let (mut lines, mut skipped) = (Vec::new(), 0);
    for (nth, Pair { puzzle, solution }) in records.iter().enumerate() {
        for grid in [&puzzle.replace('0', blank), solution] {
            lines.push(if are_blocks { grouped(grid, 9, "\n") } else { grid.clone() });
        }
        lines.extend(has_remarks.then(|| format!("Solved in {nth} ms.")));
        lines.extend(has_gaps.then(String::new));
        skipped += u64::from(has_remarks) + u64::from(has_gaps);
    }
    Written { lines, skipped: Some(skipped), has_puzzles: true, format: if are_blocks { "blocks" } else { "table" } }
}

/// One collection, as a list or with a key for each record, inside some objects and lists.
fn nested_document(records: &[Pair], random: &mut Rng) -> Written {
    let (is_keyed, has_puzzles, gap) = (random.bool(), random.bool(), pick(random, &["", "\n", "\n  "]));
    let record = |(nth, Pair { puzzle, solution }): (usize, &Pair)| {
        let key = if is_keyed { format!("\"no{nth}\": ") } else { String::new() };
        if has_puzzles {
            format!(r#"{key}{{"puzzle": "{puzzle}", "solution": {}}}"#, nested(solution))
        } else {
            format!("{key}\"{solution}\"")
        }
    };
    let records = records.iter().enumerate().map(record).collect::<Vec<_>>().join(&format!(",{gap}"));
    let mut text = if is_keyed { format!("{{{gap}{records}{gap}}}") } else { format!("[{gap}{records}{gap}]") };
    for _ in 0..random.usize(1..5) {
        text = match random.usize(..3) {
            0 => format!(r#"{{"bank":{gap}{text}}}"#),
            1 => format!(r#"{{"version": 2,{gap}"items": {text},{gap}"meta": {{"by": "us"}}}}"#),
            _ => format!(r#"{{"packs": [{gap}{{"name": "first", "games": {text}}}{gap}]}}"#),
        };
    }
    Written { lines: vec![text], skipped: None, has_puzzles, format: "json" }
}

/// How records are written, and the least digit that a wrong cell may have.
type Layout = (fn(&[Pair], &mut Rng) -> Written, u8);

/// In turn, a solution that has a blank for a clue is the next puzzle.
const LAYOUTS: [Layout; 7] =
    [(table, 0), (table, 0), (blocks, 0), (json, 0), (labelled, 0), (in_turn, 1), (nested_document, 0)];

#[test]
fn any_combination_of_layers_gives_the_same_findings() {
    let sound = pairs(400, 3);
    for seed in 0..420 {
        let random = &mut Rng::with_seed(seed);
        let (write, least_digit) = LAYOUTS[seed as usize % LAYOUTS.len()];
        let mut records = sound[..if seed % 10 == 0 { 400 } else { random.usize(2..30) }].to_vec();
        for Pair { solution, .. } in &mut records {
            if random.usize(..6) == 0 {
                *solution = with_cell(solution, random.usize(..81), char::from(b'0' + random.u8(least_digit..10)));
            }
        }
        let written = write(&records, random);
        let ends_bare = random.bool() && !written.lines.last().unwrap().is_empty();
        let text = (written.lines.join("\n") + if ends_bare { "" } else { "\n" })
            .replace('\n', pick(random, &["\n", "\r\n", "\r"]));
        let mut bytes = match random.usize(..8) {
            0 => format!("\u{FEFF}{text}").into_bytes(),
            1 => utf16(&text, u16::to_le_bytes),
            2 => utf16(&text, u16::to_be_bytes),
            _ => text.clone().into_bytes(),
        };
        for _ in 0..random.usize(..5) / 2 {
            bytes = pick(random, &Container::ALL).pack(&bytes);
        }

        let report = one_answer(&bytes, &Options::default(), &[random.usize(1..3000)]);
        let problems = |Pair { puzzle, solution }: &Pair| {
            if written.has_puzzles { check_pair(puzzle, solution) } else { check_grid(solution) }
        };
        let expected = (1..).zip(records.iter().map(problems)).filter(|(_, problems)| !problems.is_empty());
        let expected: Vec<(Value, Value)> =
            expected.map(|(record, problems)| (record.into(), serde_json::to_value(problems).unwrap())).collect();
        let found: Vec<(Value, Value)> = report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| (finding["record"].clone(), finding["problems"].clone()))
            .collect();
        let (summary, context) =
            (&report["summary"], format!("seed {seed}: {}\n{}", report["summary"], &text[..text.len().min(1500)]));
        assert!(summary["complete"] == true && summary["records"] == records.len() && found == expected, "{context}");
        assert!(summary["inputs"][0]["format"] == written.format, "{context}");
        assert!(written.skipped.is_none_or(|skipped| summary["inputs"][0]["skipped_lines"] == skipped), "{context}");
    }
}
