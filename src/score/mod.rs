//! Scores a model's answers: a [`Mark`] for each record, and the [`Score`] that they add up to.
//!
//! Everything is counted in integers and divided last, so the order of the work changes no figure.

mod distinct;
mod examine;
mod grouper;
mod judge;
mod lists;
mod mark;
pub(crate) mod misread;
mod record;
mod samples;
mod summary;
mod totals;

pub(crate) use examine::{Marked, Marker};
pub(crate) use grouper::Grouper;
pub use judge::{GridRef, Judge};
pub(crate) use lists::{BadList, spread_samples};
pub use mark::Mark;
pub(crate) use record::Rules;
pub use summary::{Group, Score, ScoreSummary};
pub(crate) use summary::{PuzzleCount, ScoredInput, Share};
pub(crate) use totals::ScoreTotals;
