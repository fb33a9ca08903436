//! The one test of whether text holds a grid. All text that a run passes over goes through it.

use super::likeness::{has_few_repeats, has_unknown_blanks, is_varied};
use crate::bytes::{BLOCK, Lanes, any_of, between, bits, block_bits};
use crate::grid::tokens::{Quotes, tokens};
use crate::grid::{BoxShape, Notation, Spelling, Value};
use crate::json::Node;
use crate::prose::{Run, for_each_run};

/// How a grid stands in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Placement {
    Apart,
    /// It runs into something else, as it does when the newline before it was lost.
    Glued,
}

/// The fewest bytes in which [`search`] finds a grid: it may have lost a row.
#[inline]
pub(crate) fn shortest_grid(shape: BoxShape) -> usize {
    shape.cells() - if shape.side() < 8 { 0 } else { shape.side() }
}

/// Whether `value` holds a grid of this spelling's size, however it is written.
pub(crate) fn search(value: Value<'_>, spelling: Spelling) -> Option<Placement> {
    if value.text.len() < shortest_grid(spelling.shape) {
        return None;
    }
    if value.notation == Notation::List && value.text.contains(&b'\\') {
        // A list that is not valid JSON is still searched below, as it is written.
        if let Ok(list) = Node::parse(value.text)
            && let Some(found) = search_strings(list, spelling)
        {
            return Some(found);
        }
    }
    let (mut found, mut values) = (None, Vec::new());
    for_each_run(value.text, spelling, &mut |run| found = found.max(grid_in(run, spelling.shape, &mut values)));
    if found.is_some() || spelling.shape != BoxShape::CLASSIC {
        return found;
    }
    tokens(value.text, Quotes::Separate).find_map(puzzle_with_own_blank).map(|_| Placement::Apart)
}

/// Escapes hide the line ends of the strings in a list.
fn search_strings(node: Node<'_>, spelling: Spelling) -> Option<Placement> {
    if let Some(text) = node.string() {
        return search(Value::text(&text), spelling);
    }
    let mut children = node.items().chain(node.members().map(|(_, value)| value));
    children.find_map(|child| search_strings(child, spelling))
}

/// Whether `value` holds a grid of this spelling's size, in whichever symbols it seems to use.
pub(crate) fn holds_grid(value: Value<'_>, spelling: Spelling) -> bool {
    search(value, spelling.suited_to(value.text)).is_some()
}

/// The cells of `word`, if it is a 9x9 puzzle with a blank of its own, such as `o`.
pub(super) fn puzzle_with_own_blank(word: &[u8]) -> Option<Vec<u8>> {
    if !has_unknown_blanks(word) {
        return None;
    }
    let cells: Vec<u8> = word.iter().map(|byte| if byte.is_ascii_digit() { byte - b'0' } else { 0 }).collect();
    is_varied(&cells, 9).then_some(cells)
}

/// A run of exactly a grid's cells is one, however wrong. In any other, such as a hash or a list
/// of ids, only a stretch that nearly obeys the rules counts.
pub(super) fn grid_in(run: &Run, shape: BoxShape, values: &mut Vec<u8>) -> Option<Placement> {
    let (side, least) = (shape.side(), shortest_grid(shape));
    if run.len() < least || run.irregular > 2 || 4 * run.in_decimals > 3 * run.len() {
        return None;
    }
    values.clear();
    values.extend(run.values());
    let is_whole = run.len() == shape.cells();
    // Sixteen digits up to 4 turn up by chance, in a column of millions of numbers.
    let is_plainly_one = is_whole && run.partial_rows == 0 && (side > 6 || !run.is_glued) && is_plausible(values, side);
    let holds_one =
        is_plainly_one || values.windows(least).any(|cells| has_few_repeats(cells, side) && is_varied(cells, side));
    holds_one.then_some(if is_whole && !run.is_glued { Placement::Apart } else { Placement::Glued })
}

fn is_plausible(cells: &[u8], side: usize) -> bool {
    let strays = cells.iter().filter(|&&cell| usize::from(cell) > side).count();
    is_varied(cells, side) && if side > 6 { 8 * strays <= cells.len() } else { strays == 0 }
}

/// A quick look that rules out most text, with its escapes still in it. It never rules out a grid.
///
/// Every row of a grid is at least nine bytes without a word, so a grid is dense in such stretches.
/// The letters of `null`, `None`, `NaN`, `1e+00` and `x`, and those of escapes, are no words.
#[inline]
pub(crate) fn may_hold_grid(text: &[u8], shape: BoxShape) -> bool {
    text.len() >= shortest_grid(shape) && (shape != BoxShape::CLASSIC || is_dense(text))
}

fn is_dense(text: &[u8]) -> bool {
    const ENOUGH: u32 = 20;
    let is_word = |lanes: Lanes| {
        let lower = lanes | Lanes::splat(0x20);
        between(lower, b'b', b'z') & !any_of(lower, *b"elnoux")
    };
    let (mut earlier_words, mut earlier_escape, mut earlier_count) = (u64::MAX, 0, 0);
    for block in text.chunks(BLOCK) {
        let backslashes = block_bits(block, |lanes| any_of(lanes, *b"\\"));
        let past_end = u64::MAX.checked_shl(block.len() as u32).unwrap_or(0);
        let words = block_bits(block, is_word) & !(backslashes << 1 | earlier_escape) | past_end;
        // Spreads each letter over the eight bytes after it.
        let mut near_word = u128::from(words) << 64 | u128::from(earlier_words);
        for shift in [1, 2, 4, 1] {
            near_word |= near_word << shift;
        }
        let count = ((near_word >> 64) as u64).count_zeros();
        if count + earlier_count >= ENOUGH || block.first_chunk().is_some_and(is_digits_and_one_blank) {
            return true;
        }
        (earlier_words, earlier_escape, earlier_count) = (words, backslashes >> 63, count);
    }
    false
}

/// `5z3zz7zzzz…`: a puzzle may have any one letter for its blank. Its 81 bytes cover the first 16 of some block.
#[inline]
fn is_digits_and_one_blank(start: &[u8; 16]) -> bool {
    // Most prose is ruled out here.
    if bits(start, |lanes| any_of(lanes, *b" ")) != 0 {
        return false;
    }
    let digits = bits(start, |lanes| between(lanes, b'0', b'9'));
    let Some(&blank) = start.get(digits.trailing_ones() as usize) else { return true };
    (digits | bits(start, |lanes| any_of(lanes, [blank]))).count_ones() == 16
}
