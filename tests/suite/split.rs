//! Each record goes to exactly one of the two split outputs, byte for byte.

use sudoku_check::unstable::Recipe;
use sudoku_check::{Error, Input, Options, Validator, check_pair};

use crate::support::containers::{Container, utf16};
use crate::support::grids::{fill, generated};
use crate::support::{divided, options};

fn split_bytes(inputs: &[Vec<u8>], options: &Options) -> Result<[Vec<u8>; 2], Error> {
    let (mut valid, mut invalid) = (Vec::new(), Vec::new());
    let inputs = inputs.iter().map(|bytes| Input::reader("in", &bytes[..]));
    Validator::new(options).valid_out(&mut valid).invalid_out(&mut invalid).run(inputs, &mut ())?;
    Ok([valid, invalid])
}

fn split(templates: &[&str], options: &Options) -> Result<[String; 2], Error> {
    let inputs: Vec<Vec<u8>> = templates.iter().map(|template| fill(template).into_bytes()).collect();
    Ok(split_bytes(&inputs, options)?.map(|bytes| String::from_utf8(bytes).unwrap()))
}

#[test]
fn records_keep_their_bytes_under_the_header() {
    let cases: [(&[&str], [&str; 2]); 7] = [
        (
            &["Title\r\n\u{20}id;solution\r\n\"a\nb\"; $S \r\n\r\n# c\r\n2;$W\n id;solution\r\n3;\"$S\""],
            [" id;solution\r\n\"a\nb\"; $S \r\n3;\"$S\"", " id;solution\r\n2;$W\n"],
        ),
        (&["\u{FEFF}solution\n$S\n"], ["\u{FEFF}solution\n$S\n", "\u{FEFF}solution\n"]),
        (&["solution\n$S\n$W", "solution\n$W\n$S\n"], ["solution\n$S\n$S\n", "solution\n$W\n$W\n"]),
        (&["{\"answer\": $L}\n{oops\n{\"answer\": $S}\n"], ["{\"answer\": $L}\n{\"answer\": $S}\n", "{oops\n"]),
        (&["Grid 1\n$R\n\nGrid 2\n$E\n\nGrid 3\n$R\n"], ["Grid 1\n$R\n\nGrid 3\n$R\n", "\nGrid 2\n$E\n"]),
        (&["$S\r\n$S", "$S\r\n"], ["$S\r\n$S\r\n$S\r\n", ""]),
        (&["$S\n"], ["$S\n", ""]),
    ];
    for (inputs, expected) in cases {
        for chunk in [1, 100, 0] {
            assert_eq!(
                split(inputs, &divided(&Options::default(), chunk, 2)).unwrap(),
                expected.map(fill),
                "{inputs:?}"
            );
        }
    }
}

#[test]
fn every_line_of_a_header_is_kept() {
    let cells = (0..81).map(|cell| format!("c{cell}")).collect::<Vec<_>>().join(",") + "\n";
    let short_row = fill("$C")[2..].to_owned() + "\n";
    for (title, header, good, bad) in [
        ("", "| id | solution |\r\n|---|---|\r\n", "| 1 | $S |\r\n", "| 2 | $W |\r\n"),
        ("My set,\n", "solution,time\n(cells),(ms)\n", "$S,3\n", "$W,4\n"),
        ("My set, 2024 edition\n", "grids,meta\nsolution,time\n", "$S,3\n", "$W,4\n"),
        ("", "sep=;\nid;solution\n", "1;$S\n", "2;$W\n"),
        ("", &cells, "$C\n", &short_row),
    ] {
        let parts = split(&[&[title, header, good, bad, good].concat()], &Options::default()).unwrap();
        assert_eq!(parts, [fill(&[header, good, good].concat()), fill(&[header, bad].concat())]);
    }
}

#[test]
fn a_large_compressed_input_comes_out_plain_and_in_order() {
    let text = generated(Recipe { records: 20_000, seed: 1, pairs: true, invalid: 0.1, ..Recipe::default() });
    let is_valid =
        |line: &str| line.split_once(',').is_some_and(|(puzzle, solution)| check_pair(puzzle, solution).is_empty());
    let part = |wanted: bool| {
        let mut lines = text.split_inclusive('\n');
        lines.next().into_iter().chain(lines.filter(|line| is_valid(line) == wanted)).collect::<String>().into_bytes()
    };
    for container in [Container::Zstd, Container::Zip] {
        let parts = split_bytes(&[container.pack(text.as_bytes())], &divided(&Options::default(), 0, 3)).unwrap();
        assert!(parts == [part(true), part(false)], "{container:?}");
    }
}

#[test]
fn utf16_stays_utf16() {
    let encode = |template: &str| utf16(&fill(template), u16::to_be_bytes);
    let parts = split_bytes(&[encode("who\tsolution\r\nZoë\t$S\r\n🙂\t$W\r\n")], &Options::default()).unwrap();
    assert_eq!(parts, [encode("who\tsolution\r\nZoë\t$S\r\n"), encode("who\tsolution\r\n🙂\t$W\r\n")]);
}

#[test]
fn a_duplicate_goes_with_the_invalid() {
    let parts = split(&["$S\n$T\n$S\n"], &options(|options| options.duplicates = true)).unwrap();
    assert_eq!(parts, ["$S\n$T\n", "$S\n"].map(fill));
}

#[test]
fn a_json_array_gives_two_arrays() {
    let parts = split(
        &[r#"{"data": [{"solution": "$S", "n": 1}, {"solution": "$W"}, {"solution": "$T"}]}"#],
        &Options::default(),
    );
    let parts = parts.unwrap().map(|text| serde_json::from_str::<serde_json::Value>(&text).unwrap());
    let expected =
        [r#"{"data": [{"solution": "$S", "n": 1}, {"solution": "$T"}]}"#, r#"{"data": [{"solution": "$W"}]}"#];
    assert_eq!(parts, expected.map(|text| serde_json::from_str::<serde_json::Value>(&fill(text)).unwrap()));
}

#[test]
fn what_cannot_be_split_is_refused() {
    let refusal = |inputs: &[&str], options: &Options| split(inputs, options).unwrap_err().message;
    assert!(
        refusal(&["puzzle,solution\n$P,$S", "solution,puzzle\n$S,$P"], &Options::default()).contains("layout differs")
    );
    assert!(refusal(&["$S", "$R"], &Options::default()).contains("layout differs"));
    assert!(refusal(&["$S"], &options(|options| options.fail_fast = true)).contains("fail_fast"));
}
