//! Whether a part of a JSON document has puzzles of its own.

use super::classifier::Classifier;
use super::likeness::whole_grid;
use crate::detect::SAMPLE;
use crate::detect::columns::Name;
use crate::detect::grids::extract;
use crate::grid::{Grid, Role};
use crate::json::framing::{items, members};
use crate::json::{decode, string_end};
use crate::prose::is_chat;

/// Records that lie deeper than this are taken to have none.
const MOST_DEPTH: usize = 8;

/// Whether a grid has too many blanks to be a damaged solution.
pub fn are_many_blanks(blanks: usize, cells: usize) -> bool {
    5 * blanks >= cells
}

pub fn is_puzzle(grid: &Grid) -> bool {
    are_many_blanks(grid.count(0), grid.cells.len())
}

/// Whether two grids could be a puzzle and its solution, right or wrong: only one has blanks, or the fuller keeps
/// nearly all clues of the other.
pub fn are_pair(one: &Grid, other: &Grid) -> bool {
    let (puzzle, solution) = if one.count(0) > other.count(0) { (one, other) } else { (other, one) };
    if puzzle.shape != solution.shape || puzzle.count(0) == solution.count(0) {
        return false;
    }
    let kept = puzzle.cells.iter().zip(&solution.cells).filter(|&(clue, digit)| *clue != 0 && clue == digit).count();
    (is_puzzle(puzzle) && !is_puzzle(solution)) || 4 * kept >= 3 * puzzle.clues()
}

/// Whether the first records in `value`, which has this `name`, have a puzzle.
pub fn are_in(value: &[u8], name: &Name, classifier: &Classifier<'_>) -> bool {
    // A collection may be named for its answers, as `generations` is, and still have the puzzles in its records.
    let name = if value.starts_with(b"[") && name.role() != Some(Role::Puzzle) { &Name::default() } else { name };
    at_depth(value, name, classifier, 0)
}

fn at_depth(value: &[u8], name: &Name, classifier: &Classifier<'_>, depth: usize) -> bool {
    if depth == MOST_DEPTH || name.says_no_grids {
        return false;
    }
    let is_named = name.possible_role() == Some(Role::Puzzle);
    if let Some(grid) = whole_grid(value, &classifier.spellings) {
        // A model's blanks are cells that it did not finish.
        return is_named || (is_puzzle(&grid) && !name.is_of_predictions() && !name.is_label());
    }
    match value {
        [b'{', ..] => members(value).take(SAMPLE).any(|(key, value)| {
            let inner = if is_named { name.child(key) } else { Name::of(key) };
            at_depth(value, &inner, classifier, depth + 1)
        }),
        [b'[', ..] if is_chat(value) => is_among_words(value, classifier),
        [b'[', inside @ ..] => items(inside).take(SAMPLE).any(|(_, item)| at_depth(item, name, classifier, depth + 1)),
        [b'"', ..] => is_named && string_end(value, 0) == Ok(value.len()) && is_among_words(value, classifier),
        _ => false,
    }
}

fn is_among_words(value: &[u8], classifier: &Classifier<'_>) -> bool {
    let (mut unescaped, mut cells) = (Vec::new(), Vec::new());
    let Some(words) = decode(value, &mut unescaped) else { return false };
    classifier.spellings.iter().any(|&spelling| extract(words.text, Role::Puzzle, spelling, &mut cells))
}
