//! Recognises damage of a known shape.

use crate::finding::HintCode;
use crate::grid::likeness::{is_scientific, is_zero_based};
use crate::grid::spelling::{Reading, unguard};
use crate::grid::{ByRole, CELLS, ClassicGrid, Role};
use crate::read::Value;

/// The likely cause of an invalid record, if its damage shows one.
pub fn diagnose(values: ByRole<Option<Value<'_>>>, readings: &ByRole<Option<Reading<'_>>>) -> Option<HintCode> {
    let grid = |role: Role| readings[role].as_ref().and_then(Reading::grid);
    let mut unreadable = Role::BOTH.into_iter().filter(|&role| grid(role).is_none()).filter_map(|role| values[role]);
    if unreadable.clone().any(|value| is_scientific(value.text)) {
        return Some(HintCode::ScientificNotation);
    }
    if unreadable.any(|value| has_float_suffix(unguard(value.text))) {
        return Some(HintCode::FloatSuffix);
    }
    let solution = grid(Role::Solution)?;
    if is_zero_based(&solution) {
        return Some(HintCode::ZeroBased);
    }
    match grid(Role::Puzzle) {
        Some(puzzle) => {
            (!puzzle.0.contains(&0) && solution.0.contains(&0) && fits(&solution, &puzzle)).then_some(HintCode::Swapped)
        }
        None => {
            let short = unguard(values.puzzle?.text);
            let mut padded = [b'0'; CELLS];
            padded.get_mut(CELLS.checked_sub(short.len()).filter(|&lost| lost < CELLS / 2)?..)?.copy_from_slice(short);
            fits(&ClassicGrid::from_plain(&padded)?, &solution).then_some(HintCode::LeadingZeros)
        }
    }
}

/// The whole grid as one float, or cells that are floats.
fn has_float_suffix(text: &[u8]) -> bool {
    let whole = text
        .strip_suffix(b".0")
        .is_some_and(|number| number.len() >= CELLS / 2 && number.iter().all(u8::is_ascii_digit));
    let mut cells = text.split(|&byte| byte == b',').map(<[u8]>::trim_ascii);
    whole || (cells.clone().count() == CELLS && cells.any(|cell| matches!(cell, [b'0'..=b'9', b'.', b'0'])))
}

fn fits(puzzle: &ClassicGrid, solution: &ClassicGrid) -> bool {
    puzzle.0.iter().zip(solution.0).all(|(&clue, digit)| clue == 0 || clue == digit)
}
