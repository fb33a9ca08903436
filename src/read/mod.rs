//! From text or Parquet to batches of records.
//!
//! Each input's layout is detected once, into a plan. A text format is a folder with a `detect`
//! function and a [`TextFormat`]; to add one, give it a turn in [`detect_text`].

mod asides;
mod batch;
mod blocks;
mod columns;
mod json;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
mod plan;
pub(crate) mod refusal;
mod table;
mod template;

pub(crate) use batch::{Batch, Counts, Held, Retain, Screen, Value};
pub(crate) use columns::{Purpose, Request};
pub(crate) use plan::{Layout, Opening, TextFormat, TextPlan};

use crate::error::{Error, ErrorCode, RECORD_LIMIT};
use crate::io::Stream;
use crate::lines::{count_line_ends, whole_lines};
use plan::{Extent, Head, Setback};

/// Holds the sample of most inputs at the first try.
const FIRST_HEAD: usize = 96 << 10;

/// Detects the layout of `stream` without using any of it up.
pub(crate) fn detect(stream: &mut Stream<'_>, request: Request<'_>) -> Result<TextPlan, Error> {
    let mut length = FIRST_HEAD;
    loop {
        if stream.peek(length + 1).len() <= length && stream.is_stalled() {
            // The record that ends the run may be here already.
            match detect_text(Head { text: whole_lines(stream.buffered()), extent: Extent::Cut }, request) {
                Ok(plan) => return Ok(plan),
                Err(_) => continue,
            }
        }
        let (buffered, end) = (stream.buffered(), stream.end().filter(|_| stream.buffered().len() <= length));
        let text = &buffered[..buffered.len().min(length)];
        let extent = match end {
            Some(Ok(())) => Extent::Whole,
            None if length <= RECORD_LIMIT => Extent::Partial,
            _ => Extent::Cut,
        };
        let refusal = match detect_text(Head { text, extent }, request) {
            Ok(plan) => return Ok(plan),
            Err(Setback::Refused(error)) => error,
            Err(Setback::NeedMore) => {
                length = (8 * length).min(RECORD_LIMIT + FIRST_HEAD);
                continue;
            }
        };
        let cut_line = count_line_ends(whole_lines(text)) + 1;
        return Err(match end {
            Some(Err(broken)) if text.is_empty() => broken.clone(),
            Some(Err(broken)) => broken.clone().at_line(cut_line),
            None if text.len() - whole_lines(text).len() > RECORD_LIMIT && refusal.code == ErrorCode::NoRecords => {
                Error::record_too_long().at_line(cut_line)
            }
            _ if refusal.code == ErrorCode::Limit => refusal,
            _ => refusal::binary(text).unwrap_or(refusal),
        });
    }
}

fn detect_text(head: Head<'_>, request: Request<'_>) -> Result<TextPlan, Setback> {
    if head.text.is_empty() {
        return Err(refusal::empty().into());
    }
    let guessing = request.delimiter(head.text).is_none();
    if let Some(plan) = json::detect(head, request)? {
        return Ok(plan);
    }
    let survey = table::Survey::of(head, request)?;
    if guessing && !survey.is_mostly_grids() {
        if let Some(plan) = blocks::detect(head, survey.grids(), request)? {
            return Ok(plan);
        }
        if let Some(error) = refusal::other_size_drawn(head.text).filter(|_| !survey.has_exact_grids()) {
            return Err(error.into());
        }
    }
    Ok(survey.plan(request)?)
}
