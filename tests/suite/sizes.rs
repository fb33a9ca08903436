//! Grids from 4x4 to 25x25: how their size is decided, and what their audits refuse.

use fastrand::Rng;
use serde_json::{Value, json};
use sudoku_check::{Matching, Options, ReportFormat, Role};

use crate::support::grids::fill;
use crate::support::plain::Boxes;
use crate::support::{gist, json, one_answer, options, report};

/// A 16x16 puzzle that the search cannot settle within its budget.
const TOO_HARD: &str = "\
    0010000000000000000000000000000000000234567890000000900002345678\
    00000000000A000600000A000000000000000000000000B000000000000000D0\
    0000000000000000000000000000003000000000000000000000000000000000\
    0005000000000000000000000000200000000000000000000000000000000000";

fn lines(boxes: Boxes, count: usize) -> String {
    let random = &mut Rng::with_seed(1);
    (0..count).map(|_| boxes.symbols(&boxes.solution(random)) + "\n").collect()
}

fn hints(report: &Value) -> Vec<&str> {
    report["summary"]["hints"].as_array().unwrap().iter().map(|hint| hint["code"].as_str().unwrap()).collect()
}

#[test]
fn all_288_small_grids_pass_and_each_changed_cell_fails() {
    let boxes = Boxes(2, 2);
    let mut grids = vec![vec![0; 16]];
    for cell in 0..16 {
        let filled = |grid: Vec<usize>| (1..=4).map(move |digit| [&grid[..cell], &[digit], &grid[cell + 1..]].concat());
        grids = grids.into_iter().flat_map(filled).filter(|grid| boxes.faults(Some(grid), None).is_empty()).collect();
    }
    let sound: String = grids.iter().map(|grid| boxes.symbols(grid) + "\n").collect();
    assert_eq!(gist(&json(&sound, &options(|options| options.duplicates = true))), "288 records");

    let mut changed = String::new();
    for (grid, cell) in grids.iter().flat_map(|grid| (0..16).map(move |cell| (boxes.symbols(grid), cell))) {
        for symbol in ["0", "1", "2", "3", "4", "5"].into_iter().filter(|&symbol| symbol != &grid[cell..=cell]) {
            changed.extend([&grid[..cell], symbol, &grid[cell + 1..], "\n"]);
        }
    }
    let summary = &json(changed, &options(|options| options.max_findings = Some(0)))["summary"];
    assert!(summary["valid"] == 0 && summary["invalid"] == 288 * 16 * 5, "{summary}");
    assert_eq!(summary["inputs"][0]["box"], json!([2, 2]));
}

#[test]
fn a_grid_that_was_cut_to_a_smaller_size_has_a_bad_length() {
    for cells in [16, 36, 64] {
        let cut = &fill("$T")[..cells];
        for (template, line) in [(format!("$S\n$S\n{cut}\n"), 3), (format!("{cut}\n$S\n$S\n"), 1)] {
            let report = one_answer(fill(&template).as_bytes(), &Options::default(), &[1]);
            assert_eq!(gist(&report), format!("3 records; {line}:bad-length"));
            assert!(hints(&report).is_empty(), "{report}");
        }
    }
}

#[test]
fn mixed_sizes_get_their_hint() {
    for most in Boxes::ALL {
        for odd in Boxes::ALL.into_iter().filter(|odd| odd.side() != most.side()) {
            for (text, line) in [(lines(most, 5) + &lines(odd, 1), 6), (lines(odd, 1) + &lines(most, 5), 1)] {
                let report = json(text, &Options::default());
                assert!(
                    gist(&report).starts_with(&format!("6 records; {line}:bad-length")),
                    "{most:?} {odd:?}: {report}"
                );
                assert_eq!(hints(&report), ["mixed-sizes"], "{most:?} {odd:?}");
                assert_eq!(report["summary"]["inputs"][0]["box"], json!([most.0, most.1]));
            }
        }
    }
}

#[test]
fn a_smaller_grid_is_no_title_but_a_date_is() {
    for (first, expected) in [
        ("1234341221434321,1234341221434321", "3 records; 1:bad-length"),
        ("1 2 3 4 3 4 1 2 2 1 4 3 4 3 2 1", "3 records; 1:missing-grid,bad-length"),
        ("2024-01-01 12:00:00", "2 records"),
        ("seed,1234341221434321,", "2 records"),
    ] {
        let report = json(fill(&format!("{first}\n$P,$S\n$P,$S\n")), &Options::default());
        assert_eq!(gist(&report), expected);
    }
}

#[test]
fn tall_boxes_get_their_hint() {
    for boxes in [Boxes(3, 2), Boxes(4, 2), Boxes(4, 3)] {
        let (text, shape) = (lines(boxes, 4), format!("{}x{}", boxes.0, boxes.1));
        let report = json(&text, &Options::default());
        assert!(hints(&report) == ["box"] && report["summary"]["hints"].to_string().contains(&shape), "{report}");
        assert_eq!(gist(&json(&text, &options(|options| options.box_shape = shape.parse().ok()))), "4 records");
    }
}

#[test]
#[ignore = "searches for ten seconds in a debug build"]
fn a_puzzle_past_the_budget_is_an_error_at_its_line() {
    let report =
        json(format!("puzzle\n{}{TOO_HARD}\n", lines(Boxes(4, 4), 2)), &options(|options| options.unique = true));
    assert_eq!(gist(&report), "2 records; limit@4");
    assert!(report["summary"]["errors"][0]["message"].as_str().unwrap().contains("4,000,000"));
}

#[test]
fn small_grids_are_matched_up_to_symmetry() {
    let equivalent = options(|options| (options.duplicates, options.matching) = (true, Matching::Equivalent));
    // There are two 4x4 solutions up to symmetry. The third of these is the first, transposed and relabelled.
    let report = json("1234341221434321\n1234341223414123\n4231314224131324\n", &equivalent);
    assert_eq!(gist(&report), "3 records; 3:duplicate");
}

#[test]
fn an_audit_that_a_size_lacks_is_refused() {
    let equivalent = options(|options| (options.duplicates, options.matching) = (true, Matching::Equivalent));
    for (boxes, options) in [
        (Boxes(5, 5), options(|options| (options.unique, options.only) = (true, Some(Role::Puzzle)))),
        (Boxes(2, 2), options(|options| (options.minimal, options.only) = (true, Some(Role::Puzzle)))),
        (Boxes(4, 4), equivalent),
    ] {
        let report = json(lines(boxes, 2), &options);
        assert_eq!(gist(&report), "0 records; unsupported");
        assert!(report["summary"]["errors"].to_string().contains(&format!("{0}x{0} grids", boxes.side())));
    }
}

#[test]
fn a_page_draws_and_charts_each_size_and_stays_small() {
    for boxes in Boxes::ALL {
        let text = lines(boxes, 1) + &format!("0{}", &lines(boxes, 1)[1..]).repeat(1000);
        let page = report(text, &Options::default(), ReportFormat::Html);
        let cells = |table: &str| {
            let start = page.find(&format!("<table class=\"{table} r{} c{}\"", boxes.0, boxes.1)).unwrap();
            let table = page[start..].split("</table>").next().unwrap();
            (table.matches("<td").count(), table.matches("<th").count())
        };
        assert_eq!([cells("g"), cells("g heat")], [(boxes.side().pow(2) - 1, 1), (boxes.side().pow(2), 0)]);
        assert!(page.matches("<article").count() == 1000 && page.len() < 1_000_000, "{} bytes", page.len());
    }
}
