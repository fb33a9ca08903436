//! Every guess about an input.
//!
//! A reader supplies a [`Sample`] of its first records, and [`decide`] returns one [`Decision`]: the size of the
//! grids, their symbols, and each column's role with the rule that chose it. Where a guess could leave grids
//! unchecked it returns a [`Refusal`], which names the doubt and the setting that settles it.
//!
//! | Question | Where |
//! |---|---|
//! | Is this a grid, or is there one in this text? | [`grids`] |
//! | Is this what a program prints when it fails? | [`failure`] |
//! | Where do the records of a text begin, and is there a header? | [`layout`] |
//! | What does a column's name say, and what do its values show? | [`columns`] |
//! | How large are the grids, and which symbols do they use? | [`size`] |
//! | Which column has which role? | [`roles`] |
//! | Is this array logits, or grids at another offset? | [`arrays`] |
//! | Is this member of a folder a note, or a shard that failed? | [`members`] |

pub(crate) mod arrays;
pub(crate) mod columns;
mod decision;
mod exported;
pub(crate) mod failure;
pub(crate) mod grids;
pub(crate) mod layout;
pub(crate) mod members;
mod other_columns;
mod refusal;
mod request;
mod roles;
mod sample;
pub(crate) mod size;

pub(crate) use decision::{Decision, JoinColumn, RoleColumn};
pub(crate) use exported::{ColumnSource, Content, CopiedColumn, ExportedColumns, Holds, InputColumn};
pub(crate) use other_columns::{Expected, OtherColumn, OtherColumns, SearchRule, SecondGrid};
pub(crate) use refusal::{Refusal, list};
pub(crate) use request::{Purpose, Request};
pub(crate) use sample::{SAMPLE, Sample};

use size::SizeVote;

/// What a reader made of an input's first records.
pub(crate) trait Sampled {
    fn sample(&self) -> &Sample;

    /// The true cause of a refusal to give the columns roles. The sample may have been cut short by a limit.
    fn explain(&self, refusal: Refusal) -> Refusal {
        refusal
    }
}

impl Sampled for &Sample {
    fn sample(&self) -> &Sample {
        self
    }
}

/// Decides how an input is read. `start` is the text of its first records, for the vote on their size.
///
/// `read` is given the size that won, because where a text's records and fields end can depend on it.
pub(crate) fn decide<T: Sampled>(
    start: &[impl AsRef<[u8]>],
    request: Request<'_>,
    read: impl FnMut(Request<'_>) -> Result<T, Refusal>,
) -> Result<(T, Decision), Refusal> {
    let (sampled, columns, request) = size::choose(SizeVote::of(start), request, read)?;
    match Decision::new(sampled.sample(), &columns, request) {
        Ok(decision) => Ok((sampled, decision)),
        Err(refusal) => Err(sampled.explain(refusal)),
    }
}

/// [`decide`] for a format whose fields do not depend on the size of the grids.
pub(crate) fn decide_on(sample: &Sample, request: Request<'_>) -> Result<Decision, Refusal> {
    decide(&sample.texts(), request, |_| Ok(sample)).map(|(_, decision)| decision)
}
