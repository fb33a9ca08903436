//! Banks in YAML, XML, source code, links and logs.

use fastrand::Rng;
use serde_json::Value;
use sudoku_check::unstable::Recipe;
use sudoku_check::{BoxShape, Input, Options, Role, Validator};

use super::assert_all;
use crate::support::grids::{Pair, fill, generated, grouped, pairs};
use crate::support::{gist, json, one_answer, options};

/// One way to keep a bank, from `banks.txt`.
struct Bank {
    name: &'static str,
    has_solutions: bool,
    opening: &'static str,
    record: &'static str,
    closing: &'static str,
}

fn banks() -> Vec<Bank> {
    let bank = |text: &'static str| {
        let (title, text) = text.split_once('\n').unwrap();
        let (opening, text) = text.split_once("<<\n").unwrap();
        let (record, closing) = text.split_once("\n>>").unwrap();
        Bank { name: title, has_solutions: title.ends_with("pairs"), opening, record, closing }
    };
    include_str!("../../data/banks.txt").split("\n== ").skip(1).map(bank).collect()
}

impl Bank {
    fn options(&self) -> Options {
        options(|options| options.only = (!self.has_solutions).then_some(Role::Puzzle))
    }

    fn write(&self, pairs: &[Pair], side: usize) -> String {
        let record = |(number, pair): (usize, &Pair)| {
            let template = self.record.replace("$n", &number.to_string());
            spell(&spell(&template, "$P", &pair.puzzle, side), "$S", &pair.solution, side)
        };
        let records: Vec<String> = (1..).zip(pairs).map(record).collect();
        format!("{}{}{}", self.opening, records.join("\n"), self.closing)
    }
}

fn spell(template: &str, mark: &str, grid: &str, side: usize) -> String {
    let Some((before, after)) = template.split_once(mark) else { return template.to_owned() };
    let Some(style) = after.strip_prefix('«') else { return format!("{before}{grid}{after}") };
    let (style, after) = style.split_once('»').unwrap();
    let style = style.replace("\\n", "\n");
    let (between_cells, between_rows) = style.split_once('¦').unwrap();
    let rows: Vec<String> =
        grid.as_bytes().chunks(side).map(|row| grouped(str::from_utf8(row).unwrap(), 1, between_cells)).collect();
    format!("{before}{}{after}", rows.join(between_rows))
}

fn invalid_records(report: &Value) -> Vec<u64> {
    report["findings"].as_array().unwrap().iter().map(|finding| finding["record"].as_u64().unwrap()).collect()
}

#[test]
fn each_bank_is_read_as_it_stands() {
    let mut records = pairs(6, 3);
    records[3].puzzle.replace_range(..2, "55");
    for bank in banks() {
        let text = bank.write(&records, 9);
        for text in [text.replace('\n', "\r\n"), text] {
            let report = one_answer(text.as_bytes(), &bank.options(), &[300]);
            let summary = &report["summary"];
            assert_eq!(summary["inputs"][0]["format"], "labelled", "{}", bank.name);
            assert_eq!((summary["records"].as_u64(), invalid_records(&report)), (Some(6), vec![4]), "{}", bank.name);
            assert!(summary["complete"] == true && summary["hints"] == serde_json::json!([]), "{}", bank.name);
        }
    }
}

#[test]
fn each_bank_is_read_at_other_sizes() {
    for side in [4, 6, 16] {
        let text = generated(Recipe {
            records: 4,
            pairs: true,
            invalid: 0.0,
            shape: BoxShape::of_side(side).unwrap(),
            ..Recipe::default()
        });
        let pair = |line: &str| {
            line.split_once(',').map(|(puzzle, solution)| Pair { puzzle: puzzle.into(), solution: solution.into() })
        };
        let records: Vec<Pair> = text.lines().skip(1).filter_map(pair).collect();
        for bank in banks() {
            assert_eq!(
                gist(&json(bank.write(&records, side), &bank.options())),
                "4 records",
                "{} at {side}",
                bank.name
            );
        }
    }
}

/// Whatever happens to one grid, its record is the first finding.
#[test]
fn a_damaged_grid_is_never_skipped() {
    let (banks, sound) = (banks(), pairs(600, 4));
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let bank = &banks[seed as usize % banks.len()];
        // A few go past the sample.
        let count = if seed % 101 == 0 { sound.len() } else { random.usize(5..9) };
        let (mut records, at) =
            (sound[..count].to_vec(), if seed % 3 == 0 { count - 1 } else { random.usize(..count) });
        let record = &mut records[at];
        let grid = if bank.has_solutions && random.bool() { &mut record.solution } else { &mut record.puzzle };
        let cell = random.usize(..81);
        match random.usize(..7) {
            0 => grid.truncate(random.usize(20..81)),
            1 => drop(grid.remove(cell)),
            2 => grid.insert(cell, '7'),
            3 => grid.replace_range(cell..=cell, random.choice(["o", "#", "q", "%"]).unwrap()),
            4 => grid.replace_range(..2, "44"),
            5 => grid.replace_range(cell / 9 * 9..cell / 9 * 9 + 9, ""),
            _ => grid.truncate(5),
        }
        let text = bank.write(&records, 9);
        let report = one_answer(text.as_bytes(), &bank.options(), &[random.usize(50..3000)]);
        let first = invalid_records(&report).first().copied();
        assert_eq!(first, Some(at as u64 + 1), "seed {seed}, {}:\n{}", bank.name, bank.write(&records[at..=at], 9));
    }
}

/// `one_answer` requires the same report wherever the text is cut into chunks.
#[test]
fn a_garbled_bank_has_one_answer() {
    const JUNK: [&str; 24] = [
        "\"",
        "'",
        "[",
        "]",
        "(",
        ")",
        "<",
        ">",
        "</",
        "/>",
        ":",
        "=",
        ",",
        "\n",
        "\r",
        "\n- ",
        "# ",
        "//",
        " ",
        "0",
        "\"\",",
        "\nError\n",
        "solution",
        "é",
    ];
    let (banks, sound, mut findings) = (banks(), pairs(7, 6), 0);
    for seed in 0..90 {
        let random = &mut Rng::with_seed(seed);
        let bank = &banks[seed as usize % banks.len()];
        let mut text = bank.write(&sound, 9).into_bytes();
        for _ in 0..random.usize(1..12) {
            let start = random.usize(..text.len());
            let longest = [1, 8, 90][random.usize(..3)];
            let end = text.len().min(start + random.usize(..longest));
            text.splice(start..end, random.choice(JUNK).unwrap().bytes());
        }
        findings += invalid_records(&one_answer(&text, &bank.options(), &[random.usize(1..200)])).len();
    }
    assert!(findings > 60);
}

#[test]
fn a_name_or_an_item_with_no_grid_is_a_finding() {
    assert_all(&[
        (
            "- solution: $S\n  level: 1\n- solution: timeout\n  level: 2\n- solution:\n  level: 3\n",
            "3 records; 3:bad-length,bad-character; 5:missing-grid",
        ),
        ("<a><solution>$S</solution><solution/><solution></solution></a>", "3 records; 1:missing-grid; 1:missing-grid"),
        ("x = [\n  \"\",\n  \"$S\",\n  \"$S\",\n  None,\n]\n", "4 records; 2:missing-grid; 5:bad-length,bad-character"),
        ("x = [\n\"$S\",\n// was $S, then$W\n\"$S\",\n]\n", "3 records; 3:malformed-record"),
        ("<a>\n<item>$S</item>\n<item>TODO</item>\n</a>\n", "2 records; 3:bad-length,bad-character"),
        ("puzzle: $P\nsolution: $S\nsolution: $T\npuzzle: $P\nsolution: $S\n", "3 records; 3:missing-grid"),
        ("[ERROR]\npuzzle: $P\nsolution: $S\npuzzle: $P\nsolution: $S\n", "3 records; 1:malformed-record"),
        ("puzzle: $P\nsolution: $S\n[ERROR] crashed\npuzzle: $P\nsolution: $S\n", "3 records; 3:malformed-record"),
        ("puzzle: $P\nsolution: $S\n(No solution)\npuzzle: $P\nsolution: $S\n", "3 records; 3:malformed-record"),
        ("puzzle: $P\nsolution: $S\n*** timed out ***\n", "2 records; 3:malformed-record"),
        ("puzzle: $P\nsolution: $S\nthread 'main' panicked at main.rs:3:5:\n", "2 records; 3:malformed-record"),
        ("puzzle: $P\nsolution: $S\nSegmentation fault\npuzzle: $P\nsolution: $S\n", "3 records; 3:malformed-record"),
        (
            "puzzle: $P\nsolution: $S\nNone\n[12:00:01] worker 3 was killed\n",
            "3 records; 3:malformed-record; 4:malformed-record",
        ),
        ("- solution: '$S'\n  n: 1\n- solution: '$S 7'\n  n: 2\n", "2 records; 3:bad-length"),
        ("- puzzle: $P\n  solution: $S\n- puzzle: $P\n  solution: $S\n- $S\n", "3 records; 5:missing-grid"),
    ]);
}

#[test]
fn names_get_their_roles_as_columns_do() {
    assert_all(&[
        ("start = \"$P\"\nend = \"$T\"\n", "1 records; 1:clue-mismatch"),
        (
            "solution: $S\npuzzle: $P\npuzzle: $P\nsolution: $T\nsolution: $S\npuzzle: $P\n",
            "3 records; 3:clue-mismatch",
        ),
        ("puzzle: $P\nsolution: $S\nguess: $S\npuzzle: $P\nsolution: $S\nguess: $W\n", "2 records; unchecked@4"),
        ("puzzle: $P\nsolution: $S\npuzzle: $P\nsolution: $S\nextra: $W\n", "2 records; unchecked@3"),
        ("<a><easy>$S</easy><easy>$S</easy><hard>$S</hard><hard>$W</hard></a>", "4 records; 1:repeats"),
        (&format!("EMPTY = '{}'\nA = dict(puzzle='$P', solution='$S')\n", "0".repeat(81)), "1 records"),
        ("# Bank\n\n## One\nA nice one.\n```\n$R\n```\n## Two\n```\n$W\n```\nGood luck.\n", "2 records; 18:repeats"),
        ("Puzzle:\n$R\nSolution:\n$R\n", "1 records"),
        ("PUZZLES = [\n\"$P\",\n\"$P\",\n]\nSOLUTIONS = [\n\"$S\",\n\"$T\",\n]\n", "0 records; ambiguous@6"),
    ]);
}

#[test]
fn names_that_take_turns_may_all_have_puzzles() {
    let day = |two: &[Pair]| format!("day:\n  easy: {}\n  hard: 55{}\n", two[0].puzzle, &two[1].puzzle[2..]);
    let text: String = pairs(6, 5).chunks(2).map(day).collect();
    let report = json(text, &options(|options| options.only = Some(Role::Puzzle)));
    assert_eq!(invalid_records(&report), [2, 4, 6]);
}

#[test]
fn solutions_in_a_late_list_are_no_puzzles() {
    let text = fill(&format!("EASY = [\n{}]\nEASY_SOLUTIONS = [\n\"$T\",\n]\n", "\"$P\",\n".repeat(600)));
    assert_eq!(gist(&json(&text, &options(|options| options.unique = true))), "600 records; ambiguous@603");
    assert_eq!(gist(&json(&text, &options(|options| options.only = Some(Role::Puzzle)))), "601 records");
}

#[test]
fn names_and_grids_on_every_line_stay_a_table() {
    for text in [
        "easy: $S\nhard: $S\n",
        "Solution: $S\nno luck\nSolution: $S\n",
        "n=1 solution=$S\nn=2 unsat\nn=3 solution=$S\n",
        "- $S\nno luck\n- $S\n",
        "id,link,solution\n1,http://a/?s=$P,$S\n",
    ] {
        assert_eq!(json(fill(text), &Options::default())["summary"]["inputs"][0]["format"], "table", "{text}");
    }
}

#[test]
fn xml_that_was_cut_short_is_no_pass() {
    let start = "<?xml version=\"1.0\"?>\n<!-- a > b -->\n<bank>\n".to_owned() + &"<game solution=\"$S\"/>\n".repeat(9);
    for (text, is_whole) in [
        (format!("{start}</bank >\n<!-- done -->\n"), true),
        (start.clone(), false),
        (format!("{start}<game solu"), false),
        (format!("{start}</ban"), false),
        ("<game solution=\"$S\"/>\n<game solution=\"$T\"/>\n".to_owned(), true),
        ("<?xml?><easy>$S</easy>\n<hard>$T</hard>\n".to_owned(), true),
        ("<!DOCTYPE html>\n<html><code>$S</code>\n<code>$T</code>\n".to_owned(), true),
    ] {
        let summary = &one_answer(fill(&text).as_bytes(), &Options::default(), &[1, 90, 400])["summary"];
        assert!(summary["invalid"] == 0 && summary["complete"] == is_whole, "{text}\n{summary}");
    }
}

#[test]
fn each_line_is_in_a_record_or_skipped() {
    let text = fill(
        "name: a\n- puzzle: $P\n  level: 1\n  solution: $S\n\n# - puzzle: $W\n- {puzzle: $P, solution: $W}\nend: true",
    );
    let report = one_answer(text.as_bytes(), &Options::default(), &[1]);
    assert_eq!(gist(&report), "2 records; 7:repeats");
    let summary = &report["summary"];
    assert_eq!((&summary["inputs"][0]["skipped_lines"], &summary["hints"][0]["line"]), (&4.into(), &6.into()));
}

#[test]
fn a_split_is_refused_before_any_work() {
    let (text, mut out) = (fill("<a><b solution='$S'/></a>"), Vec::new());
    let refusal =
        Validator::new(&Options::default()).valid_out(&mut out).run([Input::reader("in", text.as_bytes())], &mut ());
    assert!(refusal.unwrap_err().message.contains("labelled text") && out.is_empty());
}

#[test]
fn a_statement_that_lacks_its_one_grid_is_a_finding() {
    let insert = |value: &str| fill(&format!("INSERT INTO games VALUES (7, {value});\n"));
    for opening in ["", "BEGIN TRANSACTION;\nCREATE TABLE games (id INTEGER, solution TEXT);\n"] {
        for lost in ["NULL", "''", "'123'", "'to do'"] {
            let text = [opening, &insert("'$S'").repeat(3), &insert(lost), &insert("'$S'")].concat();
            let report = one_answer(text.as_bytes(), &Options::default(), &[100]);
            assert_eq!(invalid_records(&report), [4], "{text}");
        }
    }
}

#[test]
fn a_record_whose_grids_are_all_lost_or_cut_is_one_finding() {
    let (puzzle, solution) = (fill("$P"), fill("$S"));
    let insert = "INSERT INTO games VALUES (7, '$P', '$S');\n";
    let cut =
        |cells: usize| format!("INSERT INTO games VALUES (7, '{}', '{}');\n", &puzzle[..cells], &solution[..cells]);
    let (call, section) = ("  list.add(\"$S\");\n", "[game]\npuzzle=$P\nsolution=$S\n");
    for (text, first_invalid) in [
        (insert.repeat(3) + &cut(54) + insert, 4),
        (insert.repeat(3) + &cut(72) + insert, 4),
        (format!("void fill() {{\n{}  list.add(\"TODO\");\n{call}}}\n", call.repeat(3)), 4),
        (section.replace("$P", "") + &section.repeat(4), 1),
    ] {
        let report = one_answer(fill(&text).as_bytes(), &Options::default(), &[100]);
        assert_eq!(invalid_records(&report).first(), Some(&first_invalid), "{text}");
        assert_eq!(report["summary"]["valid"], 4, "{text}");
    }
}

#[test]
fn yaml_may_quote_only_some_rows() {
    let rows = |grid: &str, first_quoted: usize| -> String {
        let quote = |nth: usize| if nth % 3 == first_quoted { "'" } else { "" };
        (0..9).map(|nth| format!("  - {0}{1}{0}\n", quote(nth), &fill(grid)[9 * nth..][..9])).collect()
    };
    let game = |nth: usize| format!("game{nth}:\n  puzzle:\n{}  solution:\n{}", rows("$P", nth), rows("$S", 2 - nth));
    let text: String = (0..3).map(game).collect();
    assert_eq!(gist(&one_answer(text.as_bytes(), &Options::default(), &[100])), "3 records");
}
