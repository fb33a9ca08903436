//! A top object whose members hold the records: `{"train": [...], "test": [...], "version": 2}`.

use super::likeness::{FIRST_LINES, is_damaged_records, is_object_line, is_records};
use crate::detect::Request;
use crate::detect::failure::{is_failure_word, mentions_failure};
use crate::detect::layout::head::{Extent, Head};
use crate::detect::layout::skipped_lines::is_skipped_in_json;
use crate::grid::tokens::trim;
use crate::json::framing::{container_length, items, key_and_value};
use crate::lines::lines;

/// Whether the text is one object that has an array of records in a member. `None` if only more of it can tell.
pub(crate) fn has_records_in_members(head: Head<'_>, request: Request<'_>) -> Option<bool> {
    let text = head.text.trim_ascii_start();
    if text.is_empty() && head.extent == Extent::Stalled {
        return None;
    }
    if !is_object_line(text) {
        return Some(false);
    }
    // In JSON Lines, other records follow the first object, even if that is cut short.
    let first_line = lines(text).next().map_or(&[][..], |line| trim(line.text));
    let goes_on = matches!(first_line.last(), Some(b'[' | b'{' | b','));
    if !goes_on && lines(text).take(FIRST_LINES).filter(|line| is_object_line(line.text)).count() > 1 {
        return Some(false);
    }
    // An object that is nested too deep has no end here, and its reader names the limit.
    let end = container_length(text).unwrap_or(None);
    let (object, rest) = text.split_at(end.unwrap_or(text.len()));
    if lines(rest).any(|line| !is_skipped_in_json(line.text, request.spelling())) {
        return Some(false);
    }
    let values: Vec<&[u8]> = items(&object[1..]).filter_map(|(_, member)| Some(key_and_value(member)?.1)).collect();
    if request.spellings().into_iter().any(|spelling| values.iter().any(|value| is_records(value, spelling))) {
        return Some(true);
    }
    let may_grow = end.is_none() && matches!(head.extent, Extent::Partial | Extent::Stalled);
    if may_grow { None } else { Some(false) }
}

/// Whether the value of a member, which may be cut short, is an array of records.
pub(crate) fn is_list_of_records(value: &[u8], request: Request<'_>) -> bool {
    request.spellings().into_iter().any(|spelling| is_records(value, spelling))
        || is_damaged_records(value, request.spelling())
}

/// Whether a list with no grid stands for records that failed: `"failed": [{"id": 9}]` or `"expert": ["TODO", ""]`.
pub(crate) fn is_list_of_failures(key: &[u8], items: &[&[u8]]) -> bool {
    if items.is_empty() {
        return false;
    }
    let is_text = |item: &&[u8]| item.starts_with(b"\"") || *item == b"null";
    let is_missing = |item: &&[u8]| *item == b"\"\"" || is_failure_word(item);
    mentions_failure(key) || (items.iter().all(is_text) && items.iter().any(is_missing))
}
