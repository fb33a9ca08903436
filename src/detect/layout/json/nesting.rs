//! Whether the records of a JSON text lie inside containers.

use super::classifier::{Classifier, Contents, Position};
use super::likeness::{FIRST_LINES, is_object_line, is_sound_so_far, opens_json};
use crate::detect::Request;
use crate::detect::columns::Name;
use crate::detect::layout::head::{Extent, Head};
use crate::detect::layout::skipped_lines::is_skipped_in_json;
use crate::error::RECORD_LIMIT;
use crate::grid::tokens::trim;
use crate::json::framing::{container_length, item_end};
use crate::lines::lines;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    /// The text is no JSON, or its records are its lines or the items of its top list.
    Flat,
    /// It is one value: `{"train": [...], "test": [...]}`.
    Document,
    /// It is a value on each line, or several in a row, and each is a group: `{"pack": 1, "puzzles": [...]}`.
    Groups,
}

/// `None` if only more of the text can tell.
pub fn nesting(head: Head<'_>, request: Request<'_>) -> Option<Nesting> {
    let text = head.text.trim_ascii_start();
    if text.is_empty() && head.extent == Extent::Stalled {
        return None;
    }
    if !opens_json(text) {
        return Some(Nesting::Flat);
    }
    // A value that is nested too deep has no end here, and its reader names the limit.
    let end = container_length(text).unwrap_or(None);
    let (first, rest) = text.split_at(end.unwrap_or(text.len()));
    let classifier = Classifier::new(request);
    if lines(rest).any(|line| !is_skipped_in_json(line.text, request.spelling())) {
        return Some(if starts_with_group(text, &classifier) { Nesting::Groups } else { Nesting::Flat });
    }
    if end.is_none() && has_cut_first_line(text) {
        return Some(Nesting::Flat);
    }
    let may_grow = matches!(head.extent, Extent::Partial | Extent::Stalled);
    let contents = classifier.contents(first, &Name::default(), Position::Top);
    if text.starts_with(b"[") {
        // NumPy prints a stack of grids with brackets, but with no commas.
        if contents == Contents::Containers && is_sound_so_far(first) {
            return Some(Nesting::Document);
        }
        let is_in_first_item = contents == Contents::Nothing && end.is_none() && !has_whole_item(text);
        return if is_in_first_item && may_grow { None } else { Some(Nesting::Flat) };
    }
    // The rest of an object may show that it is a record, and the next line that it is one of many.
    if may_grow && (end.is_none() || contents.has_collections()) {
        let is_plainly_a_document = contents.has_collections() && end.is_none() && lines(first).nth(1).is_some();
        return is_plainly_a_document.then_some(Nesting::Document);
    }
    // The records may come after more than the limit of other members.
    let is_too_long_for_a_record = end.is_none() && head.extent == Extent::Cut && head.text.len() > RECORD_LIMIT;
    Some(if contents.has_collections() || is_too_long_for_a_record { Nesting::Document } else { Nesting::Flat })
}

/// Whether the first of the objects in `text` that has grids is a group. A pack before it may be empty.
fn starts_with_group(mut text: &[u8], classifier: &Classifier<'_>) -> bool {
    for _ in 0..FIRST_LINES {
        let Ok(Some(length)) = container_length(text) else { return false };
        let (value, rest) = text.split_at(length);
        if !value.starts_with(b"{") || !is_sound_so_far(value) {
            return false;
        }
        match classifier.contents(value, &Name::default(), Position::Item) {
            Contents::Nothing => text = rest.trim_ascii_start(),
            contents => return contents.has_collections(),
        }
    }
    false
}

fn has_whole_item(text: &[u8]) -> bool {
    text.strip_prefix(b"[").is_some_and(|inside| !matches!(item_end(inside), Ok(None)))
}

/// In JSON Lines, other records follow the first object, even if that is cut short.
fn has_cut_first_line(text: &[u8]) -> bool {
    let mut first_lines = lines(text).take(FIRST_LINES).map(|line| trim(line.text));
    let goes_on = |line: &[u8]| matches!(line.last(), Some(b'[' | b'{' | b','));
    // Under `{"bank":` and `[`, a document's items may have a line each too, but a comma follows them.
    let is_record = |line: &[u8]| is_object_line(line) && !goes_on(line) && !line.ends_with(b":");
    is_object_line(text) && !first_lines.next().is_some_and(goes_on) && first_lines.any(is_record)
}
