//! Which symbols grids above 9x9 use. They are chosen for many grids together: read by itself, an unfinished `1-9A-G`
//! grid could pass for a `0-9A-F` one.

use crate::detect::columns::Profile;
use crate::detect::{Refusal, Request};
use crate::grid::{BySlot, Slot, Symbols};

/// What most of `votes` say. The earliest wins a tie.
pub(crate) fn commonest<T: Copy + PartialEq>(votes: &[T]) -> Option<T> {
    let mut counts: Vec<(T, usize)> = Vec::new();
    for &vote in votes {
        match counts.iter_mut().find(|(known, _)| *known == vote) {
            Some((_, count)) => *count += 1,
            None => counts.push((vote, 1)),
        }
    }
    counts.into_iter().rev().max_by_key(|&(_, count)| count).map(|(winner, _)| winner)
}

/// The symbols of an input, by a vote of the columns that have a role. It takes two thirds, unless the user gave the
/// size.
pub(crate) fn commonest_symbols(columns: &[&Profile], request: Request<'_>) -> Result<Symbols, Refusal> {
    if request.spelling().shape.side() <= 9 {
        return Ok(Symbols::Numbers);
    }
    let votes: Vec<Symbols> = columns.iter().flat_map(|column| &column.symbols).copied().collect();
    let winner = commonest(&votes).unwrap_or(Symbols::FromOne);
    let support = votes.iter().filter(|&&vote| vote == winner).count();
    if 3 * support < 2 * votes.len() && request.options.box_shape.is_none() {
        return Err(Refusal::TwoAlphabets);
    }
    Ok(winner)
}

/// The symbols of grids that belong together, given what each shows by itself. Numbers stay numbers. The others
/// follow the solution, since a puzzle may lack the digits that tell `0-9A-F` from `1-9A-G`.
pub(crate) fn shared_symbols(own: BySlot<Option<Symbols>>) -> BySlot<Symbols> {
    let mut letters = [own[Slot::Solution], own[Slot::Puzzle]].into_iter().flatten();
    let letters = letters.find(|&symbols| symbols != Symbols::Numbers).unwrap_or(Symbols::FromOne);
    BySlot::from_fn(|slot| if own[slot] == Some(Symbols::Numbers) { Symbols::Numbers } else { letters })
}
