//! What each report format holds, and that users' text stays text in it.

use serde_json::{Value, json};
use sudoku_check::unstable::Recipe;
use sudoku_check::{Finding, Input, Options, Report, ReportFormat, Validator, Verdict, validate};

use crate::support::grids::{LOOKS_SOLVED, fill, generated};
use crate::support::{divided, json, options, report, report_of};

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
    assert!(page.contains(" 1,000 of 2,500 findings") && page.contains("records 2,465 to 2,500: 36 invalid"));
    assert!(page.contains(">2.4k<") && !page.contains("://"));
}

#[test]
fn every_code_has_a_share_of_the_cards() {
    let text = fill(&format!("{}123\n{}", "$W\n".repeat(1200), "$P\n".repeat(1200)));
    let page = |options: &Options| report(&text, options, ReportFormat::Html);
    let open = page(&divided(&Options::default(), 100_000, 1));
    assert_eq!(open, page(&divided(&Options::default(), 3000, 3)));
    let cards = |page: &str, codes: &str| page.matches(&format!("<article data-codes=\"{codes}")).count();
    assert_eq!(["row-repeat", "bad-length", "blank-cell"].map(|codes| cards(&open, codes)), [750, 1, 249]);
    assert!(open.contains("blank-cell <small>249 of 1,200</small>"));
    assert!(open.find("<h3>in:1 ").unwrap() < open.find("<h3>in:1201 ").unwrap());

    let limited = page(&options(|options| options.max_findings = Some(1100)));
    assert!(cards(&limited, "") == 1100 && cards(&limited, "row-repeat") == 1100);
}

#[test]
fn a_page_leads_with_what_failed_and_scales_its_charts() {
    let damaged = |invalid, records| generated(Recipe { records, invalid, ..Recipe::default() });
    let (sound, large, small) = (fill("$S"), damaged(0.1, 20_000), fill(&"$W\n$S\n".repeat(100)));
    let passing = (0..6).map(|nth| Input::reader(format!("sound-{nth}"), sound.as_bytes()));
    let inputs = passing.chain([Input::reader("large", large.as_bytes()), Input::reader("small", small.as_bytes())]);
    let page = report_of(Validator::new(&Options::default()), inputs, ReportFormat::Html);
    let places = [">small<", ">large<", "<summary>6 inputs passed", ">sound-0<"].map(|text| page.find(text).unwrap());
    assert!(places.is_sorted() && page.contains("the tallest bar is 50% invalid"));

    let page = report(large, &Options::default(), ReportFormat::Html);
    assert!((1..=6).all(|shade| page.contains(&format!("<td class=\"h{shade}\""))));
}

#[test]
fn the_github_report() {
    let text = fill("id,solution,other\n1,$S,$S\n\"50%,\n::stop\",8.64E+80,$S\n");
    let inputs = [Input::reader("a,b:c%\n.csv", text.as_bytes()), Input::reader("-", &b""[..])];
    let report = report_of(Validator::new(&Options::default()), inputs, ReportFormat::Github);
    let lines: Vec<&str> = report.lines().collect();
    let (property, shown) = ("file=a%2Cb%3Ac%25\\n.csv", "a,b:c%25\\n.csv");
    let title = "bad-length bad-character (id 50%25%2C\\n%3A%3Astop)";
    let start = format!("::error {property},line=3,title={title}::{shown}:3: bad-length: the solution has 8 cells");
    assert!(lines[0].starts_with(&start) && lines[0].contains(&format!("%0A{shown}:3: bad-character")), "{report}");
    assert!(lines[1].starts_with(&format!("::warning {property},line=3,title=hint::")), "{report}");
    assert!(lines.len() == 4 && lines[3].starts_with("::error title=not checked::-: "), "{report}");
}

/// The reports write findings by hand, and the library's users have serde do it.
/// A finding as the JSON reports should have it.
#[derive(serde::Serialize)]
struct Entry<'a> {
    file: &'a str,
    line: Option<u64>,
    record: u64,
    id: Option<&'a str>,
    puzzle: Option<&'a str>,
    solution: Option<&'a str>,
    problems: &'a [sudoku_check::Problem],
    #[serde(skip_serializing_if = "Option::is_none")]
    puzzle_from: Option<&'a sudoku_check::Origin>,
    #[serde(skip_serializing_if = "Option::is_none")]
    correct: Option<String>,
}

fn json_line(finding: &Finding) -> String {
    let entry = Entry {
        file: finding.file(),
        line: finding.line(),
        record: finding.record(),
        id: finding.id(),
        puzzle: finding.puzzle(),
        solution: finding.solution(),
        problems: finding.problems(),
        puzzle_from: finding.puzzle_from(),
        correct: finding.correct(),
    };
    serde_json::to_string(&entry).unwrap() + "\n"
}

#[test]
fn a_finding_has_the_bytes_that_serde_json_would_write() {
    let all_bytes: String = (1..128_u8).map(char::from).chain(['é']).collect();
    let nines = generated(Recipe { records: 200, pairs: true, invalid: 0.5, ..Recipe::default() });
    let odd =
        fill(&format!("id,puzzle,solution\n\"{}\",$P,$W\n,$P,\\\x01\n1,{:.<81},\n", all_bytes.replace('"', "\"\""), 1));
    let large = Recipe { records: 20, pairs: true, invalid: 0.5, shape: "4x4".parse().unwrap(), ..Recipe::default() };
    let options = options(|options| (options.unique, options.duplicates) = (true, true));
    let paired = [fill("$W\n$W\n"), fill("$P\n$P\n")];
    for (text, puzzles) in [(&nines, None), (&odd, None), (&generated(large), None), (&paired[0], Some(&paired[1]))] {
        let input = || [Input::reader(all_bytes.as_str(), text.as_bytes())];
        let validator = || {
            let puzzles = puzzles.map(|puzzles| Input::reader("puzzles", puzzles.as_bytes()));
            puzzles.into_iter().fold(Validator::new(&options), Validator::puzzles_from)
        };
        let mut findings: Vec<Finding> = Vec::new();
        validator().run(input(), &mut findings).unwrap();
        let expected: String = findings.iter().map(json_line).collect();
        assert!(findings.len() > 1);
        assert_eq!(report_of(validator(), input(), ReportFormat::Jsonl), expected);
    }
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

#[test]
fn a_repeat_with_no_line_of_its_own_tells_its_number_from_the_other() {
    let duplicates = options(|options| options.duplicates = true);
    let text = report(fill(r#"["$S", "$T", "$S"]"#), &duplicates, ReportFormat::Text);
    assert!(text.starts_with("in:1: duplicate: the solution repeats in:1 (record 1); this is record 3\n"), "{text}");
}
