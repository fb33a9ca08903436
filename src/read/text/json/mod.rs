//! JSON Lines, and JSON documents with arrays of records.

mod document;
mod framing;
mod keys;
mod likeness;
mod lines;
mod members;
mod records;
mod schema;

pub use members::open as open_members;

use super::asides::has_nul_run;
use super::format::{Draft, Extent, Head};
use crate::columns::{Refusal, Request, is_failure_word, reports_failure};
use crate::error::{Error, ErrorCode};
use crate::grid::drawn::row_length;
use crate::grid::likeness::{has_grid_run, looks_like_grid};
use crate::grid::tokens::trim;
use crate::grid::{Notation, Spelling, Value};
use crate::io::Stream;
use crate::json::{Flaw, Json};
use crate::lines::{Line, lines};
use crate::text::quoted;
use document::Holder;
use framing::{container_length, items, key_and_value};
use likeness::{is_records, is_structure};
use lines::is_aside;

/// How many lines are looked at to tell JSON from other text.
const GLANCE: usize = 32;

enum Arrangement {
    Lines,
    /// The records start at this offset.
    Document(Holder, usize),
}

/// Whether `stream` is one object that has an array of records in a member.
pub fn is_top_object(stream: &mut Stream<'_>, request: Request<'_>) -> bool {
    let mut length = super::FIRST_HEAD;
    loop {
        let head = Head::of(stream, length);
        let text = head.text.trim_ascii_start();
        if text.is_empty() && head.extent == Extent::Stalled {
            continue;
        }
        if !text.starts_with(b"{") || !opens_json(text) {
            return false;
        }
        // In JSON Lines, other records follow the first object, even if that is cut short.
        let end = container_length(text).ok().flatten();
        let first_line = lines(text).next().map_or(&[][..], |line| trim(line.text));
        let objects =
            lines(text).take(GLANCE).filter(|line| line.text.starts_with(b"{") && opens_json(line.text)).count();
        let goes_on = first_line.ends_with(b"[") || first_line.ends_with(b"{") || first_line.ends_with(b",");
        if (objects > 1 && !goes_on)
            || end.is_some_and(|end| lines(&text[end..]).any(|line| !is_aside(line.text, request.spelling())))
        {
            return false;
        }
        let values = || items(&text[1..end.unwrap_or(text.len())]).filter_map(|(_, member)| key_and_value(member));
        if members::spellings(request).any(|spelling| values().any(|(_, value)| is_records(value, spelling))) {
            return true;
        }
        match head.extent {
            Extent::Partial if end.is_none() => length = head.longer(),
            Extent::Stalled if end.is_none() => {}
            _ => return false,
        }
    }
}

/// `None` if the head is not JSON.
pub fn draft<'h>(head: Head<'h>, request: Request<'_>) -> Result<Option<Draft<'h>>, Refusal> {
    let spelling = request.spelling();
    let glance: Vec<Line<'_>> = lines(head.text).filter(|line| !is_aside(line.text, spelling)).take(GLANCE).collect();
    let is_data = |line: &Line<'_>| {
        opens_json(&head.text[line.start..])
            || has_grid_run(line.text, spelling.shape)
            || looks_like_grid(Value::text(line.text), spelling)
            || is_failure_word(line.text)
            || has_nul_run(line.text)
    };
    let Some(first) = glance.iter().position(is_data) else { return Ok(None) };
    let (titles, data) = glance.split_at(first);
    // JSON under a header is a table's first field.
    if titles.iter().any(|title| title.text.split(|byte| b",;\t|".contains(byte)).any(|name| request.knows(trim(name))))
    {
        return Ok(None);
    }
    let failure = titles.iter().position(|line| reports_failure(line.text));
    let kept_titles = titles[..failure.unwrap_or(first)].iter().map(|line| trim(line.text)).collect();
    match (arrangement(head, data, spelling)?, failure.map(|line| &titles[line])) {
        (None, _) => Ok(None),
        (Some(Arrangement::Lines), failure) => {
            lines::draft(head, failure.unwrap_or(&data[0]).start, kept_titles, request).map(Some)
        }
        (Some(Arrangement::Document(holder, offset)), None) => {
            document::draft(head, (holder, offset), kept_titles, &[], request).map(Some)
        }
        (Some(Arrangement::Document(..)), Some(failure)) => {
            let message = format!(
                "{} stands above the JSON, and tells of a failure; if it is only a title, put a # in front of it",
                quoted(trim(failure.text))
            );
            Err(Error::new(ErrorCode::Corrupt, message).at_line(head.line_of(failure.start)).into())
        }
    }
}

/// Whether `text` starts an object with a key, or an array with a value. `{1,2,3}` is a C array.
fn opens_json(text: &[u8]) -> bool {
    match text.trim_ascii_start() {
        [b'{', rest @ ..] => rest.trim_ascii_start().starts_with(b"\""),
        [b'[', rest @ ..] => matches!(
            rest.trim_ascii_start(),
            [] | [b'[' | b']' | b'{' | b'"' | b'0'..=b'9', ..] | [b'-', b'1', ..] | [b'n', b'u', b'l', b'l', ..]
        ),
        _ => false,
    }
}

/// `glance` has the first lines from the first record on.
fn arrangement(head: Head<'_>, glance: &[Line<'_>], spelling: Spelling) -> Result<Option<Arrangement>, Refusal> {
    let (text, first_line) = (&head.text[glance[0].start..], trim(glance[0].text));
    let opens_document = first_line.starts_with(b"[") || first_line.ends_with(b"[") || first_line.ends_with(b"{");
    let objects = glance.iter().filter(|line| line.text.starts_with(b"{") && opens_json(line.text)).count();
    // Most lines are objects, though the first may be cut short or a solver's complaint.
    if objects > usize::from(opens_json(text)) && 2 * objects >= glance.len() && !opens_document {
        return Ok(Some(Arrangement::Lines));
    }
    if !opens_json(text) {
        return Ok(None);
    }
    let text = text.trim_ascii_start();
    let offset = head.text.len() - text.len();
    let length = container_length(text).map_err(|deep| Error::from(deep).at_line(head.line_of(offset + deep.0)))?;
    let value = &text[..length.unwrap_or(text.len())];
    let is_flawed = matches!(Json { text: value, spans_lines: true }.value_end(0, 0), Err(Flaw::Expected(_)));
    let on_one_line = length.is_some_and(|length| length <= first_line.len());
    let rest = &text[value.len()..];
    let has_others = lines(rest).any(|line| !is_aside(line.text, spelling));
    let document = |holder, start| Some(Arrangement::Document(holder, offset + start));
    if text[0] == b'{' {
        return Ok(if on_one_line || (is_flawed && objects > 1 && !has_others) {
            Some(Arrangement::Lines)
        } else {
            document(Holder::Sequence, 0)
        });
    }

    let has_records = is_structure(value)
        || items(&value[1..]).take(GLANCE).any(|(_, item)| item.starts_with(b"{"))
        || is_records(value, spelling);
    let has_a_row_a_line =
        || glance.iter().filter(|line| row_length(line.text, spelling) == spelling.shape.side()).count() > 1;
    let rest_of_line = lines(rest).next().map_or(&[][..], |line| trim(line.text));
    Ok(match (has_records, is_flawed) {
        // Printed lists, and tables whose first field has brackets, have readers of their own.
        (false, true) => None,
        (true, true) if !value.contains(&b'"') && has_a_row_a_line() => None,
        (false, false) if has_a_row_a_line() || !matches!(rest_of_line, b"" | b",") => None,
        _ if is_structure(value) => document(Holder::Array, 1),
        // A list on each line, or one grid on the only line.
        _ if on_one_line && (has_others || (!has_records && value != b"[]")) => Some(Arrangement::Lines),
        // One grid, indented.
        (false, false) if looks_like_grid(Value { text: value, notation: Notation::List }, spelling) => {
            document(Holder::Sequence, 0)
        }
        _ => document(Holder::Array, 1),
    })
}
