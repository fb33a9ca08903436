//! Tells our own reports, summaries and rows from datasets. They quote grids, but can be made again.

use super::csv::HEADER;
use super::markdown::TOTALS;
use crate::finding::{Code, REPORT_VERSION};

/// Whether a file that starts with `head` is one that a check or a score wrote.
pub fn is_own_output(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head);
    let first_line = text.lines().next().unwrap_or_default();
    head.starts_with(HEADER)
        || first_line.starts_with("file,line,record,id,group,parsed,solved,exact,")
        || is_json_report(&text)
        || is_json_summary(&text)
        || is_json_line(first_line)
        || is_page(&text)
        || is_annotation(first_line)
        || is_finding(first_line)
        || is_totals(first_line)
        || is_score_header(first_line)
        || first_line.trim_matches('|').split('|').map(str::trim).eq(TOTALS)
}

fn is_json_report(text: &str) -> bool {
    text.starts_with(&format!("{{\"version\": {REPORT_VERSION},\n \"findings\": ["))
}

/// By its first three keys, a line each. A dataset may well start with `version` and `records`.
fn is_json_summary(text: &str) -> bool {
    let keys: Vec<&str> =
        text.lines().skip(1).take(3).filter_map(|line| line.strip_prefix("  \"")?.split('"').next()).collect();
    text.starts_with("{\n") && matches!(keys[..], ["version", "records", "valid"] | ["version", "complete", "records"])
}

/// A finding or a row: `{"file":"a.csv","line":2,"record":1,"id":null,…`.
fn is_json_line(line: &str) -> bool {
    let has = |keys: &[&str]| keys.iter().all(|key| line.contains(&format!(",\"{key}\":")));
    line.starts_with("{\"file\":")
        && has(&["line", "record", "id"])
        && (has(&["problems"]) || has(&["parsed", "bad_reference"]))
}

fn is_page(text: &str) -> bool {
    text.starts_with("<!DOCTYPE html>") && text.contains("<title>sudoku-check: ")
}

/// `::error file=a.csv,line=2,title=…`.
fn is_annotation(line: &str) -> bool {
    (line.starts_with("::error ") || line.starts_with("::warning ")) && line.contains("title=")
}

/// `a.csv:2: row-repeat: 8 appears twice…`. A solver's `0043…: no-solution` has no message after it.
fn is_finding(line: &str) -> bool {
    Code::ALL.iter().any(|code| line.contains(&format!(": {}: ", code.name())))
}

/// `1,000 records: all valid`.
fn is_totals(line: &str) -> bool {
    let words = line.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ',');
    words.len() < line.len() && (words.starts_with(" record: ") || words.starts_with(" records: "))
}

/// `figure  score  count` or `level  records  parsed`, as text or as Markdown.
fn is_score_header(line: &str) -> bool {
    let words: Vec<&str> = line.split([' ', '|']).filter(|word| !word.is_empty()).collect();
    words.starts_with(&["figure", "score", "count"]) || words.windows(2).any(|pair| pair == ["records", "parsed"])
}
