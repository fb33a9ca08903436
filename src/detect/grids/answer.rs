//! Finds the answer that a score marks. What only looks like an answer gets no credit.

use super::extract::{extract, is_bare, is_long_enough};
use super::likeness::has_few_repeats;
use super::revision::Revision;
use crate::grid::{CellValues, Notation, Role, Spelling, Value};
use crate::prose::{AnswerTag, Chat, Run, Speaker, parts_and_tag, scan_runs};

/// A move is a row, a column and a digit.
const MOVE: usize = 3;

/// What a record tells of its response.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context<'a> {
    /// Its puzzle, as a bare grid.
    pub puzzle: Option<(Value<'a>, Spelling)>,
    /// The model was stopped by a limit on tokens.
    pub is_truncated: bool,
    /// The user counts only what stands in an `<answer>` tag.
    pub needs_tag: bool,
    pub takes_shortcuts: bool,
}

/// The answer in `response`, which is a bare grid, prose or chat messages. One that stood among
/// words is decoded into `cells`.
pub(crate) fn find_answer<'a>(
    response: Value<'a>,
    spelling: Spelling,
    context: Context<'_>,
    cells: &'a mut Vec<u8>,
) -> Option<Value<'a>> {
    if !context.needs_tag && is_bare_response(response, spelling) {
        return (!is_bare_misshapen(response, spelling, context)).then_some(response);
    }
    let is_found = match Chat::of(response.text) {
        Chat::Damaged => false,
        Chat::None => answer_among_words(response.text, spelling, context, cells),
        Chat::Blocks(text) => answer_in_message(&text, spelling, context, cells),
        Chat::Messages(messages) => {
            let at = messages.iter().rposition(|message| message.speaker == Speaker::Assistant)?;
            // Before a puzzle that got no reply, the last answer is that of a worked example.
            let mut later = messages[at + 1..].iter().filter(|message| message.speaker == Speaker::User);
            if later.any(|message| extract(&message.text, Role::Puzzle, spelling, cells)) {
                return None;
            }
            answer_in_message(&messages[at].text, spelling, context, cells)
        }
    };
    is_found.then_some(Value { text: cells, notation: Notation::Decoded })
}

/// A message that is a bare grid counts as a bare response does, even if it is cut off or is the puzzle.
fn answer_in_message(text: &[u8], spelling: Spelling, context: Context<'_>, cells: &mut Vec<u8>) -> bool {
    let is_bare = is_bare_response(Value::text(text), spelling);
    let context = if is_bare { Context { puzzle: None, is_truncated: false, ..context } } else { context };
    answer_among_words(text, spelling, context, cells)
}

/// A tag before a short answer must not pass for its missing cells.
fn is_bare_response(response: Value<'_>, spelling: Spelling) -> bool {
    !response.text.starts_with(b"</") && is_bare(response, spelling)
}

/// Whether a value with nothing but a grid's cells has them in uneven rows, or as moves.
fn is_bare_misshapen(value: Value<'_>, spelling: Spelling, context: Context<'_>) -> bool {
    let cells = spelling.shape.cells();
    let needs_a_look = match value.notation {
        Notation::Text => value.text.len() > cells,
        // Reading a list shows uneven rows. Only a list of triples could be moves.
        Notation::List => memchr::memchr_iter(b'[', value.text).count() == 1 + cells / MOVE,
        Notation::Rows | Notation::Decoded => false,
    };
    let mut is_found = false;
    if needs_a_look {
        scan_runs(value.text, spelling, context.takes_shortcuts, &mut |run| is_found |= is_misshapen(run, spelling));
    }
    is_found
}

fn answer_among_words(text: &[u8], spelling: Spelling, context: Context<'_>, cells: &mut Vec<u8>) -> bool {
    let (parts, tag) = parts_and_tag(text);
    // In `A draft: 8431… Now to check row`, the model never said that the grid is its answer.
    if context.is_truncated && tag != AnswerTag::Closed {
        return false;
    }
    if context.needs_tag && tag == AnswerTag::Absent {
        return false;
    }
    for part in parts.into_iter().rev() {
        // A last run that is misshapen is still the last, so that no draft stands in for it.
        let (mut is_last_a_grid, mut revision) = (None, Revision::default());
        scan_runs(&text[part], spelling, context.takes_shortcuts, &mut |run| {
            if is_long_enough(run, spelling) && !is_copy_of_puzzle(run, context) {
                cells.clear();
                cells.extend(run.decoded());
                is_last_a_grid = Some(!is_misshapen(run, spelling));
                revision.forget();
            } else if is_last_a_grid.is_some() {
                revision.note(run, cells, spelling.shape);
            }
        });
        if let Some(is_grid) = is_last_a_grid {
            return is_grid && !revision.is_found;
        }
    }
    false
}

/// `The puzzle is 0400… and I cannot solve it.` A puzzle with no blanks is its own answer.
fn is_copy_of_puzzle(run: &Run, context: Context<'_>) -> bool {
    let Some((puzzle, spelling)) = context.puzzle else { return false };
    run.has_blank() && puzzle.read(spelling).grid().is_some_and(|puzzle| run.values().eq(puzzle.cells.iter().copied()))
}

/// Whether a run has a grid's cells, but not its shape.
fn is_misshapen(run: &Run, spelling: Spelling) -> bool {
    let side = spelling.shape.side();
    if run.len() != spelling.shape.cells() {
        return false;
    }
    let (lines, items) = (run.line_lengths(), run.item_lengths());
    if lines.iter().all(|&length| length == side) {
        return false;
    }
    are_uneven_rows(&lines, side)
        || are_uneven_rows(&items, side)
        || are_moves(run, &lines, side)
        || are_moves(run, &items, side)
}

/// Eight cells and then ten, as in `91287543 6476193258 …`. A few long lines are no rows, and nor
/// are the lines of a flat list that was wrapped, as NumPy prints it.
fn are_uneven_rows(lengths: &[usize], side: usize) -> bool {
    let [first, middle @ .., last] = lengths else { return false };
    let is_regular = middle.iter().all(|length| length == first);
    let is_wrapped = is_regular && last < first && 2 * first >= 3 * side;
    let are_even = (is_regular && last == first) || lengths.iter().all(|length| length.is_multiple_of(side));
    2 * lengths.len() > side && !is_wrapped && !are_even
}

/// `(1, 1, 8), (1, 3, 3), …`: 27 moves have 81 numbers. The triples of a grid that is written box by
/// box repeat few digits in a row.
fn are_moves(run: &Run, lengths: &[usize], side: usize) -> bool {
    lengths.iter().all(|&length| length == MOVE) && !has_few_repeats(&run.values().collect::<CellValues>(), side)
}
