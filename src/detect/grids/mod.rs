//! Whether text is a grid or has one in it.
//!
//! | Question | Function |
//! |---|---|
//! | Is this whole value meant to be a grid, however damaged? | [`looks_like_grid`] |
//! | Is there a grid anywhere in this text? | [`search`] |
//! | Which are the whole grids in it? | [`WholeGrids`] |
//! | Which grid in it is the puzzle, or the solution? | [`extract`] |
//! | Which is the answer that a score marks? | [`find_answer`] |
//! | Is this a list of several answers? | [`samples_in`] |
//!
//! A grid is found as it stands, and never mended. All of it takes time linear in the text.

mod answer;
mod extract;
mod likeness;
mod revision;
mod samples;
mod search;
#[cfg(test)]
mod tests;
mod whole;

pub(crate) use answer::{Context, find_answer};
pub(crate) use extract::{
    bare_or_extracted, earlier_exchanges, extract, extracted_if_worded, has_second_grid, is_bare, prose_symbols,
};
pub(crate) use likeness::{
    FEWEST_CLUES, count_blanks, has_few_repeats, has_grid_run, has_unknown_blanks, is_digit_or_dot, is_figure,
    is_grid_of_any_size, is_lone_row, is_scientific, is_signed_decimals, is_varied, is_zero_based, longest_spelled_run,
    looks_like_grid, read_leniently, shows_its_blank,
};
pub(crate) use samples::{Response, UnclearKeys, samples_in, with_stop_reasons};
pub(crate) use search::{Placement, holds_grid, may_hold_grid, search, shortest_grid};
pub(crate) use whole::WholeGrids;
