//! JSON Lines, and JSON documents with an array of records.

mod document;
mod jsonl;
mod records;
mod scan;
mod value;

use serde::de::IgnoredAny;

use super::columns::{Request, SAMPLE};
use super::plan::{Extent, Head, Layout, Opening, Setback, TextFormat, TextPlan};
use crate::error::Error;
use crate::finding::InputFormat;
use crate::grid::likeness::{has_grid_run, looks_like_grid};
use crate::grid::spelling::{row_cells, trim};
use crate::lines::{Line, lines};
use crate::text::{excerpt, quoted};
use document::{Document, Holder, Next, two_members};
use jsonl::{JsonLines, is_aside};
use records::Records;
use scan::{container_length, items, key_and_value};
use value::{as_text, holds_grids, invalid, is_structure, member_holds_grids};

/// How many lines are looked at to tell JSON from other text.
const GLANCE: usize = 32;

enum Arrangement {
    Lines,
    /// The records start at this offset.
    Document(Holder, usize),
}

/// `None` if the head is not JSON.
pub fn detect(head: Head<'_>, request: Request<'_>) -> Result<Option<TextPlan>, Setback> {
    let glance: Vec<Line<'_>> = lines(head.text).filter(|line| !is_aside(line.text)).take(GLANCE).collect();
    let is_data = |line: &Line<'_>| {
        opens_json(&head.text[line.start..])
            || has_grid_run(line.text)
            || looks_like_grid(line.text)
            || trim(line.text) == b"null"
    };
    let Some(first) = glance.iter().position(is_data) else { return Ok(None) };
    let (titles, data) = glance.split_at(first);
    // JSON under a header is a table's first field.
    if titles.iter().any(|title| title.text.split(|byte| b",;\t|".contains(byte)).any(|name| request.knows(trim(name))))
    {
        return Ok(None);
    }
    let start = data[0].start;
    let Some(arrangement) = arrangement(head, data)? else { return Ok(None) };
    let (body, format, layout): (usize, Box<dyn TextFormat>, Layout) = match arrangement {
        Arrangement::Lines => {
            let (format, layout) = JsonLines::detect(head, start, request)?;
            (start, Box::new(format), layout)
        }
        Arrangement::Document(holder, offset) => {
            let body = head.text.len() - head.text[offset..].trim_ascii_start().len();
            let (format, layout) = detect_document(head, body, holder, request)?;
            (body, Box::new(format), layout)
        }
    };
    let opening = Opening::new(&head.text[..body], None, titles.iter().map(|line| trim(line.text)));
    Ok(Some(TextPlan { layout, opening, format }))
}

/// Whether `text` starts an object with a key, or an array with a value. `{1,2,3}` is a C array.
fn opens_json(text: &[u8]) -> bool {
    match text.trim_ascii_start() {
        [b'{', rest @ ..] => rest.trim_ascii_start().starts_with(b"\""),
        [b'[', rest @ ..] => matches!(
            rest.trim_ascii_start(),
            [] | [b'[' | b']' | b'{' | b'"' | b'0'..=b'9', ..] | [b'n', b'u', b'l', b'l', ..]
        ),
        _ => false,
    }
}

fn arrangement(head: Head<'_>, glance: &[Line<'_>]) -> Result<Option<Arrangement>, Setback> {
    let (text, first_line) = (&head.text[glance[0].start..], trim(glance[0].text));
    let opens_document = first_line.starts_with(b"[") || first_line.ends_with(b"[") || first_line.ends_with(b"{");
    let objects = glance.iter().filter(|line| line.text.starts_with(b"{") && opens_json(line.text)).count();
    let continues = || first_line.ends_with(b",") && opens_records(first_line);
    if objects > 1 && 2 * objects >= glance.len() && !opens_document && !continues() {
        return Ok(Some(Arrangement::Lines));
    }
    if !opens_json(text) {
        return Ok(None);
    }
    let text = text.trim_ascii_start();
    let offset = head.text.len() - text.len();
    let length = container_length(text).map_err(|deep| Error::from(deep).at_line(head.line_of(offset + deep.0)))?;
    let value = &text[..length.unwrap_or(text.len())];
    let fault = serde_json::from_str::<IgnoredAny>(&as_text(value)).err().filter(|error| !error.is_eof());
    let on_one_line = length.is_some_and(|length| length <= first_line.len());
    let rest = &text[value.len()..];
    let others = lines(rest).any(|line| !is_aside(line.text));
    let document = |holder, start| Ok(Some(Arrangement::Document(holder, offset + start)));

    if text[0] == b'[' {
        let has_records = items(&value[1..]).take(SAMPLE).any(|(_, item)| item.starts_with(b"{") || holds_grids(item));
        let is_nine_lines = || glance.iter().filter(|line| row_cells(line.text).count() == 9).count() > 1;
        let rest_of_line = lines(rest).next().map_or(&[][..], |line| trim(line.text));
        return match (has_records, fault) {
            // Printed lists, and tables whose first field has brackets, have readers of their own.
            (false, Some(_)) => Ok(None),
            (true, Some(_)) if !value.contains(&b'"') && is_nine_lines() => Ok(None),
            (false, None) if is_nine_lines() || !matches!(rest_of_line, b"" | b",") => Ok(None),
            _ if is_structure(value) => document(Holder::Array, 1),
            _ if on_one_line && (others || (!has_records && value != b"[]")) => Ok(Some(Arrangement::Lines)),
            (false, None) if looks_like_grid(value) => document(Holder::Sequence, 0),
            _ => document(Holder::Array, 1),
        };
    }
    if others || (on_one_line && !opens_records(value)) {
        return if on_one_line { Ok(Some(Arrangement::Lines)) } else { document(Holder::Sequence, 0) };
    }
    match records_member(value).map_err(|error| error.at_line(head.line_of(offset)))? {
        Some((name, start)) => document(Holder::Member(name), start),
        None if length.is_none() && head.extent == Extent::Partial => Err(Setback::NeedMore),
        None if fault.is_some() && objects > 1 => Ok(Some(Arrangement::Lines)),
        None => document(Holder::Sequence, 0),
    }
}

fn is_records(value: &[u8]) -> bool {
    value.starts_with(b"[") && items(&value[1..]).take(SAMPLE).any(|(_, item)| holds_grids(item))
}

/// Whether the object that starts `text` has an array of records.
fn opens_records(text: &[u8]) -> bool {
    text.starts_with(b"{")
        && items(&text[1..]).filter_map(|(_, member)| key_and_value(member)).any(|(_, value)| is_records(value))
}

/// The name of the member of `object` that holds the records, and where they start.
fn records_member(object: &[u8]) -> Result<Option<(String, usize)>, Error> {
    let mut earlier = None;
    for (at, member) in items(&object[1..]) {
        let Some((key, value)) = key_and_value(member) else { continue };
        if is_records(value) {
            let start = 1 + at + member.len() - value.len() + 1;
            serde_json::from_str::<IgnoredAny>(&format!("{}]}}", as_text(&object[..start])))
                .map_err(|error| invalid(&error))?;
            return earlier.map_or(Ok(Some((excerpt(key, 200), start))), |earlier| Err(two_members(earlier, key)));
        }
        earlier = earlier.or(member_holds_grids(value).then_some(key));
    }
    Ok(None)
}

fn detect_document(
    head: Head<'_>,
    body: usize,
    holder: Holder,
    request: Request<'_>,
) -> Result<(Document, Layout), Setback> {
    let (mut sample, mut at) = (Vec::new(), body);
    let here = |error: Error, at: usize| error.at_line(head.line_of(at));
    while sample.len() < SAMPLE {
        match holder.next(head.text, at).map_err(|deep| here(deep.into(), deep.0))? {
            Next::Record(record) => {
                at = record.end;
                sample.push(&head.text[record]);
            }
            Next::End(_) if holder != Holder::Sequence => break,
            Next::Unfinished(start) if sample.is_empty() && head.extent != Extent::Partial => {
                let cause = if head.extent == Extent::Whole { document::truncated() } else { Error::record_too_long() };
                return Err(here(cause, start).into());
            }
            Next::End(_) | Next::Unfinished(_) => {
                head.require_sample(sample.len())?;
                break;
            }
        }
    }
    let dialect = match &holder {
        Holder::Array => "a JSON array".to_owned(),
        Holder::Member(name) => format!("the JSON array {}", quoted(name)),
        Holder::Sequence => "JSON".to_owned(),
    };
    let (records, layout) = Records::detect(&sample, InputFormat::Json, &dialect, head.line_of(body), request)?;
    Ok((Document { holder, records }, layout))
}
