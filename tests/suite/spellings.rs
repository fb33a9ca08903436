//! The ways in which people write a grid, each with a wrong one to show that it is really read.

use sudoku_check::Options;

use crate::support::grids::{fill, grouped};
use crate::support::{gist, one_answer, options};

fn read(text: &str, options: &Options) -> String {
    gist(&one_answer(fill(text).as_bytes(), options, &[1, 300]))
}

fn list(grid: &str) -> String {
    format!("[{}]", grouped(&fill(grid), 1, ", "))
}

#[test]
fn a_blank_that_most_of_a_column_uses() {
    let record = |puzzle: &str, solution: &str| format!("{{\"puzzle\": {puzzle}, \"solution\": \"{solution}\"}}\n");
    let in_text = ["x", "X", "*", "?"].map(|blank| format!("\"{}\"", fill("$P").replace('0', blank)));
    let in_lists = ["-1", "null", "NaN", "\"\"", "\"x\""].map(|blank| list("$P").replace('0', blank));
    for puzzle in in_text.iter().chain(&in_lists) {
        let text = record(puzzle, "$S") + &record(puzzle, "$T");
        assert_eq!(read(&text, &Options::default()), "2 records; 2:clue-mismatch", "{puzzle}");
    }
    let stray = record("\"$P\"", "$S").repeat(3) + &record(&format!("\"{}\"", fill("$P").replacen('0', "x", 1)), "$S");
    assert_eq!(read(&stray, &Options::default()), "4 records; 4:bad-character");
}

#[test]
fn rows_floats_and_drawings() {
    let spellings: [fn(&str) -> String; 5] = [
        |grid| format!("{{\"solution\": [\"{}\"]}}", grouped(grid, 9, "\", \"")),
        |grid| format!("{{\"solution\": [{}.0]}}", grouped(grid, 1, ".0, ")),
        |grid| grouped(grid, 1, ".000e+00 ") + ".000e+00",
        |grid| format!("// seen on 2024-05-06\n{grid}"),
        |grid| {
            let rows: Vec<String> = grouped(grid, 9, " ").split(' ').map(|row| grouped(row, 3, "│")).collect();
            rows.chunks(3).map(|band| band.join("\n")).collect::<Vec<_>>().join("\n───┼───┼───\n") + "\n"
        },
    ];
    for spell in spellings {
        let [sound, wrong] = ["$S", "$W"].map(|grid| spell(&fill(grid)) + "\n");
        assert_eq!(read(&sound.repeat(2), &Options::default()), "2 records", "{sound}");
        assert!(read(&(sound + &wrong), &Options::default()).ends_with(":repeats"), "{wrong}");
    }
}

#[test]
fn a_number_is_never_rounded_or_wrapped() {
    let first = u64::from(fill("$S").as_bytes()[0] - b'0');
    for number in
        [format!("{first}.5"), (first + 256).to_string(), (first + (1 << 32)).to_string(), format!("-{first}")]
    {
        let text = format!("{}\n{}\n", list("$S"), list("$S").replacen(&first.to_string(), &number, 1));
        assert_eq!(read(&text, &Options::default()), "2 records; 2:bad-character", "{number}");
    }
}

#[test]
fn an_offset_is_taken_from_every_number() {
    let shifted = |grid: &str, by: i32| {
        format!("{:?}", fill(grid).bytes().map(|digit| i32::from(digit - b'0') + by).collect::<Vec<_>>())
    };
    for offset in [1, -1] {
        let record = |solution| {
            format!("{{\"puzzle\": {}, \"solution\": {}}}\n", shifted("$P", offset), shifted(solution, offset))
        };
        let text = record("$S") + &record("$T");
        assert_eq!(read(&text, &options(|options| options.offset = offset)), "2 records; 2:clue-mismatch");
        let summary = &one_answer(text.as_bytes(), &Options::default(), &[])["summary"];
        assert_eq!(summary["valid"], 0);
        assert!(summary["hints"].as_array().unwrap().iter().any(|hint| hint["code"] == "offset"), "{summary}");
    }
}

#[test]
fn each_list_of_a_top_object_is_an_input() {
    let report = one_answer(
        fill(r#"{"train": ["$S", "$T"], "size": 9, "test": ["$W"]}"#).as_bytes(),
        &Options::default(),
        &[90],
    );
    let inputs = report["summary"]["inputs"].as_array().unwrap();
    let names: Vec<_> =
        inputs.iter().map(|input| input["file"].as_str().unwrap().rsplit('/').next().unwrap()).collect();
    assert_eq!((names, gist(&report)), (vec!["train", "test"], "3 records; 1:repeats".to_owned()));
    let split = r#"{"columns": ["solution", "puzzle"], "index": [0], "data": [["$P", "$S"]]}"#;
    assert!(read(split, &Options::default()).contains("blank-cell"));
}
