//! Which JSON values are grids, or records of them.

use super::framing::{items, key_and_value};
use crate::bytes::{Marks, any_of, between, has_any};
use crate::columns::{Name, is_failure_word};
use crate::grid::likeness::{has_grid_run, looks_like_grid};
use crate::grid::{Notation, Spelling, Value};
use crate::json::{string_end, unescape};
use crate::prose::{is_chat, may_hold_grid, search};

/// How far down a search for grids goes.
const SEARCH_DEPTH: usize = 8;

/// A JSON value as the text of a grid or an id, or `None` for null. A string must be sound.
#[inline(always)]
pub fn decode<'a>(raw: &'a [u8], scratch: &'a mut Vec<u8>) -> Option<Value<'a>> {
    Some(match raw {
        [b'"', inside @ .., b'"'] => Value::text(unescape(inside, scratch)),
        b"null" | b"NaN" => return None,
        [b'[' | b'{', ..] if has_any(raw, |lanes| any_of(lanes, *b"\n")) => {
            Value { text: without_indents(raw, scratch), notation: Notation::List }
        }
        [b'[' | b'{', ..] => Value { text: raw, notation: Notation::List },
        _ => Value::text(raw),
    })
}

/// An indented list would be mostly spaces in a report.
fn without_indents<'a>(raw: &[u8], out: &'a mut Vec<u8>) -> &'a [u8] {
    let (mut done, mut length) = (0, 0);
    out.resize(raw.len(), 0);
    let out = &mut out[..];
    for at in Marks::new(raw, 0, |lanes| between(lanes, b'!', u8::MAX)) {
        if raw[done] != b'\n' && at > done && !raw[done..at].contains(&b'\n') {
            out[length..length + at - done].copy_from_slice(&raw[done..at]);
            length += at - done;
        }
        out[length] = raw[at];
        (done, length) = (at + 1, length + 1);
    }
    &out[..length]
}

/// Whether `raw` is an object, or a list of them.
pub fn is_structure(raw: &[u8]) -> bool {
    raw.strip_prefix(b"[").unwrap_or(raw).trim_ascii_start().starts_with(b"{")
}

/// Whether `test` likes the value. It may be cut short.
fn is_value(raw: &[u8], test: impl Fn(Value<'_>) -> bool) -> bool {
    let is_sound = !raw.starts_with(b"\"") || string_end(raw, 0) == Ok(raw.len());
    !is_structure(raw) && if is_sound { decode(raw, &mut Vec::new()).is_some_and(test) } else { test(Value::text(raw)) }
}

pub fn is_grid(raw: &[u8], spelling: Spelling) -> bool {
    is_value(raw, |value| looks_like_grid(value, spelling))
}

/// Whether `raw` is a flat list that has a mark or a flag for each record, not a digit for each cell.
fn is_series(raw: &[u8], cells: usize) -> bool {
    let [b'[', inside @ ..] = raw else { return false };
    let count = items(inside).take_while(|(_, item)| item.len() == 1).count();
    let highest = if count.abs_diff(cells) > cells / 9 { b'9' } else { b'1' };
    !count.is_multiple_of(cells) && items(inside).all(|(_, item)| matches!(item, [digit] if *digit <= highest))
}

/// Whether `raw` is a bare grid or has one inside. It may be cut short.
pub fn holds_grids(raw: &[u8], spelling: Spelling) -> bool {
    has_inside(raw, SEARCH_DEPTH, spelling, &|raw| is_grid(raw, spelling))
}

/// The same for the value of an object's member.
pub fn member_holds_grids(value: &[u8], spelling: Spelling) -> bool {
    !is_series(value, spelling.shape.cells()) && holds_grids(value, spelling)
}

/// Whether `value` is an array of records: some of its first elements have a grid, bare or among words.
pub fn is_records(value: &[u8], spelling: Spelling) -> bool {
    let is_worded = |raw: &[u8]| {
        raw.starts_with(b"\"")
            && may_hold_grid(raw, spelling.shape)
            && is_value(raw, |value| search(value, spelling).is_some())
    };
    let has_grid =
        |(_, item)| has_inside(item, SEARCH_DEPTH, spelling, &|raw| is_grid(raw, spelling) || is_worded(raw));
    value.starts_with(b"[") && items(&value[1..]).take(crate::columns::SAMPLE).any(has_grid) && !is_chat(value)
}

/// Whether `value` is an array whose first record is all damage: `[{"solution": "timeout"}]`, or
/// a grid that lost most of its rows.
pub fn is_damaged_records(value: &[u8], spelling: Spelling) -> bool {
    let is_damaged =
        |raw: &[u8]| is_value(raw, |value| is_failure_word(value.text) || has_grid_run(value.text, spelling.shape));
    let is_damaged_grid = |(_, member)| {
        key_and_value(member)
            .is_some_and(|(key, value)| Name::of(key).role().is_some() && (value == b"null" || is_damaged(value)))
    };
    match value.strip_prefix(b"[").and_then(|inside| items(inside).next()) {
        Some((_, [b'{', members @ ..])) => items(members).any(is_damaged_grid),
        Some((_, rows @ [b'[', inside @ ..])) => {
            let is_row =
                |(_, row): (usize, &[u8])| row.starts_with(b"[") && items(&row[1..]).count() == spelling.shape.side();
            items(inside).all(is_row) && is_damaged(rows)
        }
        _ => false,
    }
}

fn has_inside(raw: &[u8], depth: usize, spelling: Spelling, test: &dyn Fn(&[u8]) -> bool) -> bool {
    let inside = match raw {
        [b'[' | b'{', inside @ ..] if depth > 0 => inside,
        _ => &[],
    };
    let passes = |(_, item)| match key_and_value(item) {
        Some((_, value)) => !is_series(value, spelling.shape.cells()) && has_inside(value, depth - 1, spelling, test),
        None => has_inside(item, depth - 1, spelling, test),
    };
    items(inside).any(passes) || test(raw)
}
