//! Picks the puzzle out of a prompt, and the answer out of a response.

use super::likeness::{has_many_words, looks_like_grid};
use super::revision::Revision;
use super::search::search;
use crate::bytes::{between, has_any};
use crate::grid::{Grid, Notation, Reading, Role, Spelling, Symbols, Value, is_plain};
use crate::prose::{Chat, Message, Run, Speaker, for_each_run, parts_that_count, with_capital_symbols};

/// `value` if it is a bare grid, or else the grid that has `role` among its words, by way of `cells`.
#[inline]
pub(crate) fn bare_or_extracted<'a>(
    value: Value<'a>,
    role: Role,
    spelling: Spelling,
    cells: &'a mut Vec<u8>,
) -> Option<Value<'a>> {
    if is_bare(value, spelling) {
        return Some(value);
    }
    extract(value.text, role, spelling, cells).then_some(Value { text: cells, notation: Notation::Decoded })
}

#[inline]
pub(crate) fn is_bare(value: Value<'_>, spelling: Spelling) -> bool {
    let is_all_digits = || !has_any(value.text, |lanes| !between(lanes, b'0', b'9'));
    match value.notation {
        Notation::Text if value.text.len() == spelling.shape.cells() && is_all_digits() => true,
        _ if value.plain(spelling).is_some_and(is_plain) => true,
        // Words show within a line or two, which spares a pass over pages of reasoning.
        Notation::Text if has_many_words(value.text) => false,
        Notation::Text => looks_like_grid(value, spelling) && has_only_cells(value, spelling),
        Notation::List => !value.text.contains(&b'{'),
        Notation::Rows | Notation::Decoded => true,
    }
}

/// Whether `value` has a grid's cells, right or wrong. Markup is no wrong cell: `5<eos>`, `*5*` or `5✓`.
fn has_only_cells(value: Value<'_>, spelling: Spelling) -> bool {
    match value.read(spelling) {
        Reading::Grid(_) => true,
        Reading::BadCells { first_stray, .. } => {
            let is_markup = |byte: &u8| b"*_".contains(byte) || !byte.is_ascii();
            let is_marked_digit = first_stray.iter().any(u8::is_ascii_digit) && first_stray.iter().any(is_markup);
            let has_tag = value.text.contains(&b'<') && value.text.contains(&b'>');
            !is_marked_digit && !has_tag
        }
        _ => false,
    }
}

/// A prediction in a check: the answer among its words if it has any, or else the value as it stands. A damaged grid
/// and a `timeout` are then reported as they are written.
#[inline]
pub(crate) fn extracted_if_worded<'a>(value: Value<'a>, spelling: Spelling, cells: &'a mut Vec<u8>) -> Value<'a> {
    if is_bare(value, spelling) {
        return value;
    }
    let has_words = value.text.windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic));
    if !extract(value.text, Role::Solution, spelling, cells) || (!has_words && cells.len() != spelling.shape.cells()) {
        return value;
    }
    Value { text: cells, notation: Notation::Decoded }
}

/// Puts the grid that has `role` in `text` into `cells`, decoded, and says whether there is one.
/// The text may be a list of chat messages in JSON.
pub(crate) fn extract(text: &[u8], role: Role, spelling: Spelling, cells: &mut Vec<u8>) -> bool {
    cells.clear();
    let messages = match (Chat::of(text), role) {
        (Chat::Messages(messages), _) => messages,
        (Chat::Blocks(text), Role::Puzzle) => return puzzle(&text, spelling, cells),
        (Chat::Blocks(text), Role::Solution) => return answer(&text, spelling, cells),
        (Chat::None | Chat::Damaged, Role::Puzzle) => return puzzle(text, spelling, cells),
        (Chat::None, Role::Solution) => return answer(text, spelling, cells),
        (Chat::Damaged, Role::Solution) => return false,
    };
    let said_by = |speaker| messages.iter().rev().filter(move |it| it.speaker == speaker).map(|it| &it.text[..]);
    match role {
        Role::Puzzle => said_by(Speaker::User).any(|text| puzzle(text, spelling, cells)),
        Role::Solution => said_by(Speaker::Assistant).next().is_some_and(|text| answer(text, spelling, cells)),
    }
}

/// Whether `value`, which gave the grid `taken`, has another one that could have `role`. A puzzle
/// counts in any message of a chat.
pub(crate) fn has_second_grid(
    value: Value<'_>,
    role: Role,
    taken: Option<Value<'_>>,
    spelling: Spelling,
    cells: &mut Vec<u8>,
) -> bool {
    let mut has_one =
        |text: &[u8]| extract(text, role, spelling, cells) && taken.is_none_or(|taken| taken.text != *cells);
    match (Chat::of(value.text), role) {
        (Chat::Messages(messages), Role::Puzzle) => messages.iter().any(|message| has_one(&message.text)),
        (Chat::None | Chat::Damaged | Chat::Blocks(_), Role::Solution) => false,
        _ => !is_bare(value, spelling) && has_one(value.text),
    }
}

/// The text of each exchange of a chat before the last, if it has a grid. Each starts with the last puzzle that was
/// posed before it, so that a worked example is seen as one.
pub(crate) fn earlier_exchanges(text: &[u8], spelling: Spelling) -> Vec<Vec<u8>> {
    /// A word keeps the grids of two messages apart.
    const THEN: &[u8] = b"\nthen\n";
    let Chat::Messages(messages) = Chat::of(text) else { return Vec::new() };
    let is_reply = |message: &&Message| message.speaker == Speaker::Assistant;
    if messages.iter().filter(is_reply).count() < 2 {
        return Vec::new();
    }
    let last_reply = messages.iter().rposition(|message| is_reply(&message)).unwrap_or(0);
    let (mut exchanges, mut posed, mut is_unanswered) = (Vec::new(), None, false);
    for message in &messages[..last_reply] {
        if !is_reply(&message) {
            let mut cells = Vec::new();
            if puzzle(&message.text, spelling, &mut cells) {
                posed = Value { text: &cells, notation: Notation::Decoded }.read(spelling).grid().map(Grid::to_line);
                is_unanswered = message.speaker == Speaker::User;
            }
        } else if std::mem::take(&mut is_unanswered) || search(Value::text(&message.text), spelling).is_some() {
            exchanges.push([posed.as_deref().unwrap_or_default().as_bytes(), THEN, &message.text].concat());
        }
    }
    exchanges
}

/// The last whole grid that has both clues and blanks. A worked example comes before it.
fn puzzle(text: &[u8], spelling: Spelling, cells: &mut Vec<u8>) -> bool {
    let has = |run: &Run, blank: bool| run.values().any(|value| (value == 0) == blank);
    for_each_run(text, spelling, &mut |run| {
        if run.len() == spelling.shape.cells() && has(run, true) && has(run, false) {
            cells.clear();
            cells.extend(run.decoded());
        }
    });
    !cells.is_empty()
}

/// The last run of at least half a grid, whole or not: an earlier draft must not stand in for it.
fn answer(text: &[u8], spelling: Spelling, cells: &mut Vec<u8>) -> bool {
    for part in parts_that_count(text).into_iter().rev() {
        let mut revision = Revision::default();
        for_each_run(&text[part], spelling, &mut |run| {
            if is_long_enough(run, spelling) {
                cells.clear();
                cells.extend(run.decoded());
                revision.forget();
            } else {
                revision.note(run, cells, spelling.shape);
            }
        });
        if !cells.is_empty() {
            return !revision.is_found;
        }
    }
    false
}

pub fn is_long_enough(run: &Run, spelling: Spelling) -> bool {
    2 * run.len() >= spelling.shape.cells()
}

/// Among words, only letters that stand alone or in long groups can be symbols.
pub(crate) fn prose_symbols(text: &[u8], spelling: Spelling) -> Symbols {
    let side = spelling.shape.side();
    if side <= 9 {
        return Symbols::Numbers;
    }
    let text = with_capital_symbols(text, side);
    let lines = text.split(|byte| byte.is_ascii_lowercase() || *byte == b'\n');
    let rows: Vec<u8> =
        lines.filter(|line| line.len() >= side).flatten().copied().filter(|byte| !b"\"{}[]:".contains(byte)).collect();
    let last_grid = &rows[rows.len().saturating_sub(spelling.shape.cells())..];
    let has_symbols = last_grid.iter().filter(|byte| byte.is_ascii_uppercase()).count() > side / 2;
    if has_symbols { spelling.suited_to(last_grid).symbols } else { Symbols::Numbers }
}
