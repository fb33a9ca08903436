//! Whether a text is JSON, and where its records are.

mod classifier;
mod contents;
mod keyed;
mod likeness;
mod neighbours;
mod nesting;
mod puzzles;
mod shape;

pub(crate) use classifier::{Classifier, Contents, Position};
pub(crate) use keyed::describes_records;
pub(crate) use likeness::is_grid;
pub(crate) use neighbours::{
    LooseGrids, Neighbour, Sibling, is_failed_group, is_list_of_failures, is_object_of_failures,
};
pub(crate) use nesting::{Nesting, nesting};
pub(crate) use shape::RecordShape;

use super::damage::has_nul_run;
use super::head::Head;
use super::skipped_lines::is_skipped_in_json;
use super::{RecordLayout, TextLayout};
use crate::detect::failure::{is_failure_above_grids, is_failure_word};
use crate::detect::grids::{has_grid_run, looks_like_grid};
use crate::detect::{Refusal, Request};
use crate::error::{Error, ErrorCode};
use crate::grid::drawn::row_length;
use crate::grid::tokens::trim;
use crate::grid::{Notation, Spelling, Value};
use crate::json::framing::{container_length, items};
use crate::lines::{Line, lines};
use crate::text::quoted;
use likeness::{FIRST_LINES, is_object_line, is_records, is_sound_so_far, is_structure, opens_json};

/// What the records stand in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Array,
    /// An object, in which each record is the value of a member: `{"no1": …, "no2": …}`.
    Keyed,
    /// Nothing: one or more values follow each other, as `jq` prints them.
    Sequence,
}

enum Arrangement {
    Lines,
    Document(Container),
}

/// `None` if the head is not JSON.
pub(super) fn detect<'h>(head: Head<'h>, request: Request<'_>) -> Result<Option<TextLayout<'h>>, Refusal> {
    let spelling = request.spelling();
    let first_lines: Vec<Line<'_>> =
        lines(head.text).filter(|line| !is_skipped_in_json(line.text, spelling)).take(FIRST_LINES).collect();
    let is_record = |line: &Line<'_>| {
        opens_json(&head.text[line.start..])
            || has_grid_run(line.text, spelling.shape)
            || looks_like_grid(Value::text(line.text), spelling)
            || is_failure_word(line.text)
            || has_nul_run(line.text)
    };
    let Some(first_record) = first_lines.iter().position(is_record) else { return Ok(None) };
    let (above, records) = first_lines.split_at(first_record);
    // JSON under a header is a table's first field.
    let is_header = |line: &Line<'_>| line.text.split(|byte| b",;\t|".contains(byte)).any(|it| request.knows(trim(it)));
    if above.iter().any(is_header) {
        return Ok(None);
    }
    let Some(arrangement) = arrangement(head, records, spelling)? else { return Ok(None) };

    let failure = above.iter().find(|line| is_failure_above_grids(line.text));
    let titles =
        above.iter().take_while(|line| !is_failure_above_grids(line.text)).map(|line| trim(line.text)).collect();
    let Arrangement::Document(container) = arrangement else {
        let body = failure.unwrap_or(&records[0]).start;
        return Ok(Some(TextLayout { records: RecordLayout::JsonLines, body, titles }));
    };
    if let Some(failure) = failure {
        let message = format!(
            "{} stands above the JSON, and tells of a failure; if it is only a title, put a # in front of it",
            quoted(trim(failure.text))
        );
        return Err(Error::new(ErrorCode::Corrupt, message).at_line(head.line_of(failure.start)).into());
    }
    let opening_bracket = usize::from(container == Container::Array);
    let body = head.text.len() - head.text[records[0].start..].trim_ascii_start().len() + opening_bracket;
    Ok(Some(TextLayout { records: RecordLayout::JsonDocument(container), body, titles }))
}

/// The first JSON value of a text.
struct FirstValue<'a> {
    /// It may be cut short.
    text: &'a [u8],
    is_on_one_line: bool,
    has_syntax_error: bool,
    /// The text after it.
    rest: &'a [u8],
    /// That has more than blank lines and comments.
    is_followed: bool,
}

/// `records` are the first lines from the first record on.
fn arrangement(head: Head<'_>, records: &[Line<'_>], spelling: Spelling) -> Result<Option<Arrangement>, Refusal> {
    let (text, first_line) = (head.text[records[0].start..].trim_ascii_start(), trim(records[0].text));
    let has_bracket = first_line.starts_with(b"[") || first_line.ends_with(b"[") || first_line.ends_with(b"{");
    // `[ERROR]` opens no list.
    let opens_document = has_bracket && !is_failure_word(first_line);
    let objects = records.iter().filter(|line| is_object_line(line.text)).count();
    // Most lines are objects, though the first may be cut short or a solver's complaint.
    if objects > usize::from(opens_json(text)) && 2 * objects >= records.len() && !opens_document {
        return Ok(Some(Arrangement::Lines));
    }
    if !opens_json(text) {
        return Ok(None);
    }
    let offset = head.text.len() - text.len();
    let length = container_length(text).map_err(|deep| Error::from(deep).at_line(head.line_of(offset + deep.0)))?;
    let (text, rest) = text.split_at(length.unwrap_or(text.len()));
    let value = FirstValue {
        text,
        is_on_one_line: length.is_some_and(|length| length <= first_line.len()),
        has_syntax_error: !is_sound_so_far(text),
        rest,
        is_followed: lines(rest).any(|line| !is_skipped_in_json(line.text, spelling)),
    };
    if text.starts_with(b"[") {
        return Ok(arrangement_of_list(&value, records, spelling));
    }
    // A first line that lost its closing brace seems to swallow the lines after it.
    let is_first_line_cut = value.has_syntax_error && objects > 1 && !value.is_followed;
    if value.is_on_one_line || is_first_line_cut {
        return Ok(Some(Arrangement::Lines));
    }
    Ok(Some(Arrangement::Document(Container::Sequence)))
}

fn arrangement_of_list(list: &FirstValue<'_>, records: &[Line<'_>], spelling: Spelling) -> Option<Arrangement> {
    let has_records = is_structure(list.text)
        || items(&list.text[1..]).take(FIRST_LINES).any(|(_, item)| item.starts_with(b"{"))
        || is_records(list.text, spelling);
    let is_row = |line: &&Line<'_>| row_length(line.text, spelling) == spelling.shape.side();
    let has_a_row_a_line = records.iter().filter(is_row).count() > 1;

    // `[[5 3 0 …]` as NumPy prints it, a row on each line, is read as blocks.
    if list.has_syntax_error && (!has_records || (!list.text.contains(&b'"') && has_a_row_a_line)) {
        return None;
    }
    // So is one sound grid with a row on each line. `[5, 3, 0, …];easy` is a table's first field.
    let rest_of_line = lines(list.rest).next().map_or(&[][..], |line| trim(line.text));
    if !has_records && (has_a_row_a_line || !matches!(rest_of_line, b"" | b",")) {
        return None;
    }
    if is_structure(list.text) {
        return Some(Arrangement::Document(Container::Array));
    }
    // A list on each line, or one grid on the only line.
    if list.is_on_one_line && (list.is_followed || (!has_records && list.text != b"[]")) {
        return Some(Arrangement::Lines);
    }
    // One grid, indented.
    if !has_records && looks_like_grid(Value { text: list.text, notation: Notation::List }, spelling) {
        return Some(Arrangement::Document(Container::Sequence));
    }
    Some(Arrangement::Document(Container::Array))
}
