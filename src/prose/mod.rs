//! Grids among words.
//!
//! [`runs`] cuts text into runs of cells. On top of it, [`extract`] picks the puzzle out of a prompt
//! and the answer out of a response, and [`search`] tells whether passed-over text holds a grid.
//! A grid is found as it stands, and never mended. All of it takes time linear in the text.

mod chat;
mod extract;
mod labels;
mod runs;
mod search;
#[cfg(test)]
mod tests;
mod whole;

pub(crate) use chat::is_chat;
pub(crate) use extract::{bare_or_extracted, extract, has_second_grid, is_bare, prose_symbols};
pub(crate) use search::{Found, may_hold_grid, search, shortest_grid};
pub(crate) use whole::WholeGrids;
