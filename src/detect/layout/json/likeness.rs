//! Which JSON values are grids, or records of them.

use crate::detect::SAMPLE;
use crate::detect::columns::Name;
use crate::detect::failure::is_json_placeholder;
use crate::detect::grids::{has_few_repeats, has_grid_run, is_varied, looks_like_grid, read_leniently, search};
use crate::grid::{BoxShape, Grid, Spelling, Value, is_cell};
use crate::json::framing::{items, key_and_value, members};
use crate::json::{Json, SyntaxError, decode, is_object_of_rows, string_end};
use crate::prose::is_chat;

/// How far down a search for grids goes.
const SEARCH_DEPTH: usize = 8;

/// How many lines are looked at to tell JSON from other text.
pub const FIRST_LINES: usize = 32;

/// Whether `text` starts an object with a key, or an array with a value. `{1,2,3}` is a C array.
pub fn opens_json(text: &[u8]) -> bool {
    match text.trim_ascii_start() {
        [b'{', rest @ ..] => rest.trim_ascii_start().starts_with(b"\""),
        [b'[', rest @ ..] => matches!(
            rest.trim_ascii_start(),
            [] | [b'[' | b']' | b'{' | b'"' | b'0'..=b'9', ..] | [b'-', b'1', ..] | [b'n', b'u', b'l', b'l', ..]
        ),
        _ => false,
    }
}

/// Whether `value` is valid JSON as far as it goes.
pub fn is_sound_so_far(value: &[u8]) -> bool {
    !matches!(Json::on_many_lines(value).value_end(0, 0), Err(SyntaxError::Expected(_)))
}

pub fn is_object_line(line: &[u8]) -> bool {
    line.starts_with(b"{") && opens_json(line)
}

/// Whether `raw` is an object, or a list of them.
pub fn is_structure(raw: &[u8]) -> bool {
    raw.strip_prefix(b"[").unwrap_or(raw).trim_ascii_start().starts_with(b"{")
}

/// Whether `raw` could be a grid by its type, and its value passes `test`. It may be cut short.
fn is_value(raw: &[u8], mut test: impl FnMut(Value<'_>) -> bool) -> bool {
    if is_structure(raw) && !is_object_of_rows(raw) {
        return false;
    }
    let is_cut_string = raw.starts_with(b"\"") && string_end(raw, 0) != Ok(raw.len());
    if is_cut_string { test(Value::text(raw)) } else { decode(raw, &mut Vec::new()).is_some_and(test) }
}

pub fn is_grid(raw: &[u8], spelling: Spelling) -> bool {
    is_value(raw, |value| looks_like_grid(value, spelling))
}

/// Whether `raw` is a grid by itself, at one of the sizes. A time in microseconds has the digits of a 4x4 grid, so
/// at a size other than 9x9 it must also look like Sudoku, unless a grid `is_expected` in its place.
pub fn is_bare_grid(raw: &[u8], spellings: &[Spelling], is_expected: bool) -> bool {
    let is_grid_of = |value: Value<'_>, spelling: Spelling| {
        let needs_no_proof = is_expected || spelling.shape == BoxShape::CLASSIC;
        looks_like_grid(value, spelling) && (needs_no_proof || search(value, spelling.suited_to(value.text)).is_some())
    };
    is_value(raw, |value| spellings.iter().any(|&spelling| is_grid_of(value, spelling)))
}

/// The cells of `raw`, if it is a grid by itself that has all of them, at one of the sizes.
pub fn whole_grid(raw: &[u8], spellings: &[Spelling]) -> Option<Grid> {
    let mut found = None;
    is_value(raw, |value| {
        let like = spellings.iter().filter(|&&spelling| looks_like_grid(value, spelling));
        let mut grids = like.filter_map(|&spelling| read_leniently(value, spelling).0.shaped().cloned());
        found = grids.find(|grid| is_varied(&grid.cells, grid.shape.side()));
        found.is_some()
    });
    found
}

pub fn obeys_rules(grid: &Grid) -> bool {
    has_few_repeats(&grid.cells, grid.shape.side())
}

/// Whether `raw` is a string with a grid in it, at one of the sizes.
pub fn has_grid_among_words(raw: &[u8], spellings: &[Spelling]) -> bool {
    raw.starts_with(b"\"") && is_value(raw, |value| spellings.iter().any(|&spelling| search(value, spelling).is_some()))
}

/// Whether `raw` is a flat list that has a mark or a flag for each record, not a digit for each cell.
pub fn is_series(raw: &[u8], cells: usize) -> bool {
    let [b'[', inside @ ..] = raw else { return false };
    let count = items(inside).take_while(|(_, item)| item.len() == 1).count();
    let highest = if count.abs_diff(cells) > cells / 9 { b'9' } else { b'1' };
    !count.is_multiple_of(cells) && items(inside).all(|(_, item)| matches!(item, [digit] if *digit <= highest))
}

/// Whether `value` is an array of records: some of its first elements have a grid, bare or among words.
pub fn is_records(value: &[u8], spelling: Spelling) -> bool {
    let has_grid = |(_, item)| has_grid_inside(item, SEARCH_DEPTH, spelling);
    value.starts_with(b"[") && items(&value[1..]).take(SAMPLE).any(has_grid) && !is_chat(value)
}

/// Whether `value` is an array whose first record is all damage: `[{"solution": "timeout"}]`, or
/// a grid that lost most of its rows.
pub fn is_damaged_records(value: &[u8], spelling: Spelling) -> bool {
    match value.strip_prefix(b"[").and_then(|inside| items(inside).next()) {
        Some((_, record @ [b'{', ..])) => is_damaged_record(record, spelling),
        Some((_, rows @ [b'[', inside @ ..])) => {
            let is_row =
                |(_, row): (usize, &[u8])| row.starts_with(b"[") && items(&row[1..]).count() == spelling.shape.side();
            items(inside).all(is_row) && is_piece(rows, spelling)
        }
        _ => false,
    }
}

/// Whether `value` is an object that has a piece of a grid, or nothing, under a role's name.
pub fn is_damaged_record(value: &[u8], spelling: Spelling) -> bool {
    let is_damaged = |value: &[u8]| is_json_placeholder(value) || is_piece(value, spelling);
    members(value).any(|(key, value)| Name::of(key).role().is_some() && is_damaged(value))
}

fn is_piece(raw: &[u8], spelling: Spelling) -> bool {
    let is_row_or_more = |text: &[u8]| text.len() >= spelling.shape.side() && text.iter().copied().all(is_cell);
    is_value(raw, |value| {
        has_grid_run(value.text, spelling.shape) || (raw.starts_with(b"\"") && is_row_or_more(value.text))
    })
}

/// Whether `raw`, or a value up to `depth` brackets inside it, has a grid, bare or among words.
fn has_grid_inside(raw: &[u8], depth: usize, spelling: Spelling) -> bool {
    let inside = match raw {
        [b'[' | b'{', inside @ ..] if depth > 0 => inside,
        _ => &[],
    };
    let has_grid = |(_, item)| match key_and_value(item) {
        Some((_, value)) => !is_series(value, spelling.shape.cells()) && has_grid_inside(value, depth - 1, spelling),
        None => has_grid_inside(item, depth - 1, spelling),
    };
    items(inside).any(has_grid) || is_grid(raw, spelling) || has_grid_among_words(raw, &[spelling])
}
