//! The text formats: tables, grids over several lines, and JSON.
//!
//! Each has a function that drafts a layout from the start of the text, and a [`TextFormat`] that
//! finds fields in a chunk of it. [`source`] divides the text into chunks for all of them.

mod asides;
mod blocks;
mod format;
mod json;
mod no_data;
mod source;
mod split;
mod table;
mod template;

use super::Visitor;
use crate::columns::{Profile, Refusal, Request, choose_size};
use crate::error::{Error, ErrorCode, RECORD_LIMIT};
use crate::io::{Stream, Text};
use crate::lines::{count_line_ends, whole_lines};
use crate::records::Dataset;
use format::{Draft, Extent, Head, Plan};
use source::TextSource;

/// Holds the sample of most inputs at the first try.
const FIRST_HEAD: usize = 96 << 10;

pub fn open(mut text: Text<'_>, is_member: bool, request: Request<'_>, visit: &mut Visitor<'_>) -> Result<(), Refusal> {
    let refusal = match text.refuse_xml() {
        Err(xml) if !is_member => return Err(xml.into()),
        Err(xml) => xml,
        Ok(()) if json::is_top_object(&mut text.stream, request) => return json::open_members(text, request, visit),
        Ok(()) => match detect(&mut text.stream, request, draft) {
            Ok(plan) => {
                let _ = visit(None, dataset(text, plan, request));
                return Ok(());
            }
            Err(Refusal::NoGrids) if is_member => Refusal::NoGrids.into_error(request),
            Err(refusal) => return Err(refusal),
        },
    };
    Err(if no_data::may_hold_grids(text.stream)? { refusal.into() } else { Refusal::NoGrids })
}

fn dataset<'a>(text: Text<'a>, mut plan: Plan, request: Request<'_>) -> Dataset<'a> {
    plan.layout.opening.encoding = Some(text.encoding);
    let source = Box::new(TextSource::new(text, plan.body, plan.format, &plan.layout, request.options));
    Dataset { layout: plan.layout, source }
}

/// Detects the layout of `stream` without using any of it up.
fn detect(
    stream: &mut Stream<'_>,
    request: Request<'_>,
    draft: impl for<'h> Fn(Head<'h>, Request<'_>) -> Result<Draft<'h>, Refusal>,
) -> Result<Plan, Refusal> {
    let mut length = FIRST_HEAD;
    loop {
        let head = Head::of(stream, length);
        let profiled = |request: Request<'_>| {
            let draft = draft(head, request)?;
            let profiles = Profile::of_all(&draft.sample, request);
            Ok((draft, profiles))
        };
        match choose_size(request, profiled).and_then(|(draft, profiles, request)| draft.plan(head, &profiles, request))
        {
            Ok(plan) => return Ok(plan),
            Err(_) if head.extent == Extent::Stalled => {}
            Err(Refusal::NeedMore) => length = head.longer(),
            Err(refusal) => return Err(true_cause(refusal, stream, length)),
        }
    }
}

/// A broken stream, an endless line or binary data may be why detection found nothing.
fn true_cause(refusal: Refusal, stream: &Stream<'_>, length: usize) -> Refusal {
    let text = &stream.buffered()[..stream.buffered().len().min(length)];
    let cut_line = count_line_ends(whole_lines(text)) + 1;
    let found_nothing = matches!(refusal, Refusal::NoRecords | Refusal::NoGrids | Refusal::Empty);
    // Control characters are fine in a field beside the grids, so this is asked only without grids.
    let is_binary = || 50 * text.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26 | 28..=31)).count() > text.len();
    Refusal::Failed(match stream.end().filter(|_| stream.buffered().len() <= length) {
        Some(Err(broken)) if text.is_empty() => broken.clone(),
        Some(Err(broken)) => broken.clone().at_line(cut_line),
        None if text.len() - whole_lines(text).len() > RECORD_LIMIT && found_nothing => {
            Error::record_too_long().at_line(cut_line)
        }
        _ if matches!(refusal, Refusal::Failed(Error { code: ErrorCode::Limit, .. })) || !is_binary() => {
            return refusal;
        }
        _ => Error::new(ErrorCode::Unsupported, "this is binary data, not a dataset"),
    })
}

fn draft<'h>(head: Head<'h>, request: Request<'_>) -> Result<Draft<'h>, Refusal> {
    if head.text.is_empty() {
        return Err(Refusal::Empty);
    }
    if let Some(draft) = json::draft(head, request)? {
        return Ok(draft);
    }
    let survey = table::Survey::of(head, request)?;
    let is_undecided = request.delimiter(head.text).is_none() && !survey.is_mostly_grids();
    match is_undecided.then(|| blocks::draft(head, survey.grids(), request)).flatten() {
        Some(draft) => Ok(draft),
        None => survey.draft(request),
    }
}
