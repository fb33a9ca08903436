//! The explainer decides verdicts, so a plain checker judges its codes and cells, and a plain
//! counter judges the solver.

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
    for boxes in Boxes::ALL {
        let random = &mut Rng::with_seed(1);
        let records: Vec<Record> = (0..if boxes.side() > 9 { 30_000 / boxes.side().pow(2) } else { 1500 })
            .map(|_| damaged(boxes, random))
            .collect();
        judge(boxes, &records, |grid| boxes.symbols(grid));
        judge(boxes, &records[..records.len().min(300) / 2], |grid| format!("{grid:?}"));
    }
}

/// Puzzles with few clues or many, a third of them with one clue changed.
fn puzzles(boxes: Boxes, count: usize, random: &mut Rng) -> Vec<Vec<usize>> {
    let puzzle = |_| {
        let kept = random.usize(40..80);
        let mut puzzle = boxes.solution(random);
        puzzle.iter_mut().for_each(|cell| *cell *= usize::from(random.usize(..100) < kept));
        let cell = random.usize(..puzzle.len());
        puzzle[cell] = if random.usize(..3) == 0 { random.usize(1..=boxes.side()) } else { puzzle[cell] };
        puzzle
    };
    (0..count).map(puzzle).filter(|puzzle| boxes.faults(Some(puzzle), None).is_empty()).collect()
}

#[test]
fn uniqueness_and_the_correct_solution_agree_with_a_plain_counter() {
    for (boxes, count) in Boxes::ALL.into_iter().zip([600, 300, 150, 100]) {
        let puzzles = puzzles(boxes, count, &mut Rng::with_seed(2));
        let text: String = puzzles.iter().map(|puzzle| boxes.symbols(puzzle) + "\n").collect();
        // No puzzle has so many clues, so each is a finding.
        let report = json(text, &options(|options| (options.unique, options.clues) = (true, Some(999..=999))));
        let (findings, mut counts) = (report["findings"].as_array().unwrap(), BTreeSet::new());
        assert_eq!(findings.len(), puzzles.len(), "{boxes:?}");
        for (puzzle, finding) in puzzles.iter().zip(findings) {
            let (solutions, problem) = (boxes.two_solutions(puzzle), &finding["problems"][1]);
            let (code, correct) = match &solutions[..] {
                [] => (Some("no-solution"), None),
                [only] => (None, Some(boxes.symbols(only))),
                _ => (Some("multiple-solutions"), None),
            };
            assert_eq!(
                (problem["code"].as_str(), finding["correct"].as_str()),
                (code, correct.as_deref()),
                "{finding}"
            );
            counts.insert(solutions.len());
        }
        assert_eq!(counts.len(), 3, "{boxes:?}");
    }
}

#[test]
fn redundant_clues_agree_with_a_plain_counter() {
    let (boxes, random) = (Boxes(3, 3), &mut Rng::with_seed(3));
    let is_spare = |puzzle: &[usize], cell: usize| {
        let without: Vec<usize> = (0..81).map(|at| if at == cell { 0 } else { puzzle[at] }).collect();
        puzzle[cell] != 0 && boxes.two_solutions(&without).len() == 1
    };
    // Each grid loses all the clues that it can, or stops early.
    let dug = |tries| {
        let (mut puzzle, mut cells) = (boxes.solution(random), Vec::from_iter(0..81));
        random.shuffle(&mut cells);
        cells[..tries].iter().for_each(|&cell| puzzle[cell] *= usize::from(!is_spare(&puzzle, cell)));
        puzzle
    };
    let puzzles = [81, 50, 65].map(dug);
    let text: String = puzzles.iter().map(|puzzle| boxes.symbols(puzzle) + "\n").collect();
    let report = json(text, &options(|options| options.minimal = true));
    let expected = puzzles[1..].iter().map(|puzzle| {
        let cells = (0..81).filter(|&cell| is_spare(puzzle, cell)).map(|cell| (cell / 9 + 1, cell % 9 + 1));
        BTreeSet::from([("redundant-clue".to_owned(), "puzzle".to_owned(), cells.collect())])
    });
    assert_eq!(Vec::from_iter(report["findings"].as_array().unwrap().iter().map(faults_in)), Vec::from_iter(expected));
    assert_eq!(report["summary"]["inputs"][0]["checks"], serde_json::json!(["clues", "unique", "minimal"]));
}
