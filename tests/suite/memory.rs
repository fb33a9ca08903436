//! Columns that a program has in memory.

use serde_json::Value;
use sudoku_check::{Array, Element, Input, Offsets, Options, ReportFormat, Table, Validator};

use crate::support::grids::pairs;
use crate::support::{divided, gist, report_of};

fn check(names: &[&str], batches: Vec<Vec<Array<'_>>>) -> Value {
    let mut table = Table::new(names.iter().copied());
    batches.into_iter().for_each(|batch| table.push(batch).unwrap());
    let run = |options| report_of(Validator::new(&options), [Input::table("in", table.clone())], ReportFormat::Json);
    assert_eq!(run(divided(&Options::default(), 7, 2)), run(Options::default()));
    serde_json::from_str(&run(Options::default())).unwrap()
}

fn cells(grids: &[String]) -> Vec<u8> {
    grids.concat().bytes().map(|digit| digit - b'0').collect()
}

/// Forty solutions, of which the third is wrong.
fn solutions() -> Vec<String> {
    let grid = |(nth, pair): (usize, &crate::support::grids::Pair)| {
        if nth == 2 { pair.wrong_solution() } else { pair.solution.clone() }
    };
    pairs(40, 1).iter().enumerate().map(grid).collect()
}

#[test]
fn strides_may_skip_repeat_or_run_backwards() {
    let cells = cells(&solutions());
    let spaced: Vec<u8> = cells.iter().flat_map(|&cell| [cell, 99]).collect();
    let cases = [
        (Array::strided(&spaced, 0, Element::U8, &[40, 81], &[162, 2]), "40 records; 3:repeats"),
        (Array::strided(&cells, 39 * 81, Element::I8, &[40, 9, 9], &[-81, 1, 9]), "40 records; 38:repeats"),
        (Array::strided(&cells, 0, Element::U8, &[20, 81], &[162, 1]), "20 records; 2:repeats"),
        (Array::strided(&cells, 162, Element::U8, &[2, 81], &[0, 1]), "2 records; 1:repeats; 2:repeats"),
    ];
    for (array, expected) in cases {
        assert_eq!(gist(&check(&[""], vec![vec![array.unwrap()]])), expected);
    }
}

#[test]
fn nulls_and_slices_keep_their_rows() {
    let (grids, mut bits) = (solutions(), [0xFF; 5]);
    bits[3] ^= 1 << 6;
    let (text, cells) = (grids.concat(), cells(&grids));
    let offsets: Vec<u8> = (0..=40).flat_map(|row: i64| (81 * row).to_le_bytes()).collect();
    let numbers = Array::contiguous(&cells, Element::U8, &[cells.len()]).unwrap();
    let strings = Array::strings(Offsets::I64(&offsets), text.as_bytes()).unwrap();
    let keys: Vec<u8> = (0..40).collect();
    let parts = vec![strings.clone().slice(0..9), strings.clone().slice(9..99)];
    for array in [
        Array::texts(grids.iter().map(Some)),
        Array::lists(Offsets::I64(&offsets), numbers.clone()).unwrap(),
        Array::lists(Offsets::Fixed { rows: 40, size: 81 }, numbers).unwrap(),
        Array::structs(40, vec![("grid".to_owned(), strings.clone())]).unwrap(),
        Array::dictionary(Array::contiguous(&keys, Element::U8, &[40]).unwrap(), parts),
        strings,
    ] {
        let array = array.with_validity(&bits).unwrap();
        let batches = [1..5, 5..5, 5..40].map(|rows| vec![array.clone().slice(rows)]);
        let report = check(&["solution"], batches.into());
        assert_eq!(gist(&report), "39 records; 2:repeats; 30:missing-grid");
        assert_eq!(report["summary"]["inputs"][0]["format"], "memory");
    }
}

#[test]
fn a_late_grid_among_token_ids_is_checked() {
    let grids = vec![pairs(1, 1).remove(0).solution; 400];
    let mut tokens: Vec<u8> = (0..400 * 81).map(|nth| (nth * 7 % 200 + 30) as u8).collect();
    let summary = |tokens: &[u8]| {
        let columns =
            vec![Array::texts(grids.iter().map(Some)), Array::contiguous(tokens, Element::U8, &[400, 81]).unwrap()];
        check(&["solution", "tokens"], vec![columns])["summary"].take()
    };
    assert_eq!(summary(&tokens)["hints"], serde_json::json!([]));
    tokens[399 * 81..].copy_from_slice(&cells(&[pairs(1, 2).remove(0).solution]));
    assert!(summary(&tokens)["errors"][0]["message"].as_str().unwrap().contains("in record 400, \"tokens\""));
}

#[test]
fn a_value_too_long_to_look_through_is_named() {
    let (grids, long) = (solutions(), "word ".repeat(4 << 20));
    let notes = Array::texts((0..40).map(|row| Some(if row == 30 { &long[..] } else { "none" })));
    let report = check(&["solution", "notes"], vec![vec![Array::texts(grids.iter().map(Some)), notes]]);
    assert_eq!(gist(&report), "40 records; 3:repeats");
    assert!(report["summary"]["hints"][0]["message"].as_str().unwrap().contains("\"notes\", first in record 31"));
}

#[test]
fn a_view_cannot_leave_its_bytes() {
    let offsets = |offsets: [i32; 3]| offsets.map(i32::to_le_bytes).concat();
    let bytes = [0; 8];
    assert!(Array::contiguous(&bytes, Element::I16, &[2, 2]).is_ok());
    assert!(Array::contiguous(&bytes, Element::I16, &[5]).is_err());
    assert!(Array::contiguous(&bytes, Element::I16, &[usize::MAX, usize::MAX]).is_err());
    assert!(Array::contiguous(&bytes, Element::I16, &[]).is_err());
    assert!(Array::strided(&bytes, 1, Element::U8, &[3], &[-1]).is_err());
    for bad in [[0, 5, 4], [-1, 2, 4], [0, 4, 9]] {
        assert!(Array::strings(Offsets::I32(&offsets(bad)), &bytes).is_err(), "{bad:?}");
    }
    assert!(Array::nulls(9).with_validity(&[0]).is_err());
    let mut table = Table::new(["a", "b"]);
    assert!(table.push(vec![Array::nulls(1), Array::nulls(2)]).is_err() && table.push(vec![Array::nulls(1)]).is_err());
}
