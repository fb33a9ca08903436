//! The explainer decides verdicts, so a plain checker judges its codes and cells.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::Value;
use sudoku_check::Options;

use crate::support::plain::{Boxes, Fault};
use crate::support::{json, options};

type Record = [Vec<usize>; 2];

/// A puzzle and its solution, with up to four cells of either changed.
fn damaged(boxes: Boxes, random: &mut Rng) -> Record {
    let solution = boxes.solution(random);
    let puzzle = solution.iter().map(|&digit| if random.bool() { digit } else { 0 }).collect();
    let mut record = [puzzle, solution];
    for _ in 0..random.usize(..5) {
        let grid: &mut Vec<usize> = &mut record[random.usize(..2)];
        let [cell, other] = [(); 2].map(|()| random.usize(..grid.len()));
        match random.usize(..6) {
            0 => grid.swap(cell, other),
            1 => grid[cell] = 0,
            2 => grid[cell] = boxes.side() + 1,
            _ => grid[cell] = random.usize(1..=boxes.side()),
        }
    }
    record
}

fn faults_in(finding: &Value) -> BTreeSet<Fault> {
    let fault = |problem: &Value| {
        serde_json::from_value(serde_json::json!([problem["code"], problem["field"], problem["cells"]])).unwrap()
    };
    finding["problems"].as_array().unwrap().iter().map(fault).collect()
}

/// Holds the report on `records` to the plain checker, with the findings listed and with them only counted.
fn judge(boxes: Boxes, records: &[Record], spell: impl Fn(&[usize]) -> String) {
    let line = |[puzzle, solution]: &Record| format!("{};{}\n", spell(puzzle), spell(solution));
    let text = format!("puzzle;solution\n{}", records.iter().map(line).collect::<String>());
    let faults = records.iter().map(|[puzzle, solution]| boxes.faults(Some(puzzle), Some(solution)));
    let expected: BTreeMap<u64, _> = (1..).zip(faults).filter(|(_, faults)| !faults.is_empty()).collect();
    assert!(expected.len() > records.len() / 2 && expected.len() < records.len());

    let report = json(&text, &Options::default());
    let findings = report["findings"].as_array().unwrap().iter();
    let found: BTreeMap<u64, _> =
        findings.map(|finding| (finding["record"].as_u64().unwrap(), faults_in(finding))).collect();
    assert_eq!(found, expected, "{boxes:?}");

    let mut codes = BTreeMap::<&str, u64>::new();
    for faults in expected.values() {
        let distinct: BTreeSet<&str> = faults.iter().map(|(code, ..)| code.as_str()).collect();
        distinct.into_iter().for_each(|code| *codes.entry(code).or_default() += 1);
    }
    let counted = json(&text, &options(|options| options.max_findings = Some(0)));
    assert_eq!(counted["summary"]["codes"], serde_json::json!(codes), "{boxes:?}");
}

#[test]
fn the_explainer_agrees_with_a_plain_checker() {
    let (boxes, random) = (Boxes::ALL[3], &mut Rng::with_seed(1));
    let records: Vec<Record> = (0..3000).map(|_| damaged(boxes, random)).collect();
    judge(boxes, &records, |grid| grid.iter().map(|&digit| char::from(b"0123456789!"[digit])).collect());
    judge(boxes, &records[..300], |grid| format!("{grid:?}"));
}
