//! What each report format holds, and that users' text stays text in it.

use serde_json::{Value, json};
use sudoku_check::unstable::Recipe;
use sudoku_check::{Input, Options, Report, ReportFormat, Validator, Verdict, validate};

use crate::support::grids::{LOOKS_SOLVED, fill, generated};
use crate::support::{json, options, report, report_of};

const MESSAGES: [&str; 3] = [
    "8 appears twice in row 4 (r4c3, r4c8)",
    "8 appears twice in column 3 (r4c3, r9c3)",
    "8 appears twice in box 4 (r4c3, r6c2)",
];

fn two_records() -> String {
    fill(&format!("id,solution\na,$S\nb,{LOOKS_SOLVED}\n"))
}

/// Version 1 of the report. Fields may be added to this, but never renamed or taken out.
#[test]
fn the_json_report() {
    let finding = json!({
        "file": "in", "line": 3, "record": 2, "id": "b", "puzzle": null, "solution": LOOKS_SOLVED,
        "problems": [
            {"code": "row-repeat", "field": "solution", "message": MESSAGES[0], "cells": [[4, 3], [4, 8]]},
            {"code": "column-repeat", "field": "solution", "message": MESSAGES[1], "cells": [[4, 3], [9, 3]]},
            {"code": "box-repeat", "field": "solution", "message": MESSAGES[2], "cells": [[4, 3], [6, 2]]},
        ],
    });
    let summary = json!({
        "version": 1, "records": 2, "valid": 1, "invalid": 1, "listed": 1, "complete": true,
        "codes": {"row-repeat": 1, "column-repeat": 1, "box-repeat": 1}, "errors": [], "hints": [],
        "inputs": [{
            "file": "in", "format": "table", "box": [3, 3], "checks": ["solution"], "puzzle_column": null, "solution_column": "solution",
            "unchecked_columns": [], "records": 2, "invalid": 1, "skipped_lines": 1,
        }],
        "skipped_members": [],
    });
    assert_eq!(
        json(two_records(), &Options::default()),
        json!({"version": 1, "findings": [finding], "summary": summary})
    );
    let lines = report(two_records(), &Options::default(), ReportFormat::Jsonl);
    assert_eq!(lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>(), [finding]);
}

#[test]
fn the_csv_report() {
    let header = "file,line,record,id,codes,message,puzzle,solution\n";
    let row = format!("in,3,2,b,row-repeat column-repeat box-repeat,\"{}\",,{LOOKS_SOLVED}\n", MESSAGES.join("; "));
    assert_eq!(report(two_records(), &Options::default(), ReportFormat::Csv), format!("{header}{row}"));
    assert_eq!(report(fill("$S"), &Options::default(), ReportFormat::Csv), header);
}

#[test]
fn the_text_report() {
    let [row, column, block] = MESSAGES;
    let expected = format!(
        "in:3: row-repeat: {row}\nin:3: column-repeat: {column}\nin:3: box-repeat: {block}\n\
         2 records: 1 valid, 1 invalid (50%); 1 line skipped\n  row-repeat     1\n  column-repeat  1\n  box-repeat     1\n"
    );
    assert_eq!(report(two_records(), &Options::default(), ReportFormat::Text), expected);
    let one_line = report(fill("[\"$S\", null]"), &Options::default(), ReportFormat::Text);
    assert!(one_line.starts_with("in:1: missing-grid: the solution is missing (record 2)\n"), "{one_line}");
}

#[test]
fn a_limit_shortens_the_list_but_not_the_totals() {
    let (text, limited) = (fill(&"$W\n".repeat(5)), options(|options| options.max_findings = Some(2)));
    let whole = json(&text, &limited);
    assert_eq!(whole["findings"].as_array().unwrap().len(), 2);
    assert!(
        whole["summary"]["listed"] == 2
            && whole["summary"]["invalid"] == 5
            && whole["summary"]["codes"]["row-repeat"] == 5
    );
    assert!(report(&text, &limited, ReportFormat::Text).ends_with("3 more findings not listed\n"));
}

#[test]
fn a_very_long_value_is_cut_visibly() {
    let finding = &json(fill(&format!("$S\n{}\n", "7".repeat(50_000))), &Options::default())["findings"][0];
    assert!(finding["solution"].as_str().unwrap().ends_with("777… (cut from 50000 bytes)"));
    assert_eq!(finding["problems"][0]["message"], "the solution has 50000 cells, not 81");
}

#[test]
fn text_stays_text() {
    let dashes = format!("-{}", "1".repeat(79));
    let text =
        fill(&format!("id,solution\n0,$S\n\"=HYPERLINK(\"\"x\"\")\n<script>\",\x1b[2J<img src=x>\n@a,{dashes}\n"));
    let render =
        |format| report_of(Validator::new(&Options::default()), [Input::reader("+a\x07<b>", text.as_bytes())], format);

    let csv = render(ReportFormat::Csv);
    let rows: Vec<csv::StringRecord> = csv::Reader::from_reader(csv.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!(
        [&rows[0][0], &rows[0][3], &rows[1][3], &rows[1][7]],
        ["'+a\x07<b>", "'=HYPERLINK(\"x\")\n<script>", "'@a", &dashes]
    );

    let plain = render(ReportFormat::Text);
    assert!(plain.starts_with("+a\\u{7}<b>:3: ") && plain.contains("\\u{1b}"), "{plain}");
    assert!(!plain.contains(|c: char| c.is_control() && c != '\n'));

    let page = render(ReportFormat::Html);
    assert!(
        page.matches("<script>").count() == 1
            && !page.contains("<img")
            && !page.contains("\x07<b>")
            && page.contains("img src=x")
    );
}

#[test]
fn a_page_stays_small_and_its_charts_cover_every_finding() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut noise = || (0..81).map(|_| char::from(random.u8(b'1'..=b'9'))).collect::<String>();
    let rows: String = (0..2500).map(|id| format!("{id:0>50},{},{}\n", noise(), noise())).collect();
    let page = report(format!("id,puzzle,solution\n{rows}"), &Options::default(), ReportFormat::Html);
    assert_eq!(page.matches("<article").count(), 1000);
    assert!(page.len() < 3_000_000, "{} bytes", page.len());
    assert!(page.contains("first 1,000 of 2,500 findings") && page.contains("records 2,497 to 2,500: 4 invalid"));
    assert!(page.contains(">2.4k<") && !page.contains("://"));
}

#[test]
fn a_failed_write_ends_the_run() {
    let text = generated(Recipe { records: 20_000, invalid: 1.0, ..Recipe::default() });
    let mut full = [0; 100];
    let summary = validate(
        [Input::reader("in", text.as_bytes())],
        &Options::default(),
        &mut Report::new(ReportFormat::Csv, &mut full[..]),
    )
    .unwrap();
    assert!(summary.verdict() == Verdict::Failed && !summary.complete && summary.records < 20_000);
    assert_eq!(summary.errors[0].code, sudoku_check::ErrorCode::WriteFailed);
}
