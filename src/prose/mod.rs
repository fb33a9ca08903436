//! Grids among words.
//!
//! [`runs`] cuts text into runs of cells. On top of it, [`extract`] picks the puzzle out of a prompt
//! and the answer out of a response, and [`search`] tells whether passed-over text holds a grid.
//! [`answer`] adds what a score demands of an answer, and [`tags`] says which text is hidden.
//! A grid is found as it stands, and never mended. All of it takes time linear in the text.

mod answer;
mod chat;
mod extract;
mod labels;
mod runs;
mod search;
mod tags;
#[cfg(test)]
mod tests;
mod whole;

pub(crate) use answer::{Context, find_answer};
pub(crate) use chat::{is_chat, is_stop_key, is_token_limit, is_truncated_chat};
pub(crate) use extract::{bare_or_extracted, extract, has_second_grid, is_bare, prose_symbols};
pub(crate) use search::{Found, may_hold_grid, search, shortest_grid};
pub(crate) use tags::without_leading_reasoning;
pub(crate) use whole::WholeGrids;
