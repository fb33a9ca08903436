//! The text formats: tables, grids over several lines, and JSON.
//!
//! Detection says how a text is laid out. Each format then takes a sample of its first records, and has a
//! [`format::TextFormat`] that finds fields in a chunk of it. [`source`] divides the text into chunks for all of them.

mod blocks;
mod entries;
mod format;
mod head;
mod json;
mod labelled;
mod member;
mod preamble;
mod sampled;
mod source;
mod table;
mod template;

use super::Visitor;
use crate::detect::layout::json::Nesting;
use crate::detect::layout::{self, Extent, Head, RecordLayout, TextLayout};
use crate::detect::{Refusal, Request, decide};
use crate::error::{Error, ErrorCode, RECORD_LIMIT};
use crate::io::{Stream, Text};
use crate::lines::{count_line_ends, whole_lines};
use crate::records::Dataset;
pub use member::refuse_if_it_has_grids;
use preamble::Preamble;
use sampled::{DetectedText, SampledText};
use source::TextSource;

pub fn open(mut text: Text<'_>, is_member: bool, request: Request<'_>, visit: &mut Visitor<'_>) -> Result<(), Refusal> {
    let preamble = Preamble::skip(&mut text, request);
    let opened = open_records(text, is_member, request, &mut |part, mut dataset| {
        preamble.add_to(&mut dataset.layout);
        visit(part, dataset)
    });
    opened.map_err(|refusal| preamble.place(refusal))
}

fn open_records(
    mut text: Text<'_>,
    is_member: bool,
    request: Request<'_>,
    visit: &mut Visitor<'_>,
) -> Result<(), Refusal> {
    let nesting = json::nesting(&mut text.stream, request);
    if nesting != Nesting::Flat {
        return json::open_collections(text, nesting, request, visit);
    }
    match detect(&mut text.stream, request, sample) {
        Ok(detected) => {
            // The text has no further dataset, so it does not matter whether the run goes on.
            let _ = visit(None, dataset(text, detected, request));
            Ok(())
        }
        Err(refusal) if is_member => Err(member::excuse(text.stream, refusal, request)),
        Err(refusal) => Err(refusal),
    }
}

fn dataset<'a>(text: Text<'a>, detected: DetectedText, request: Request<'_>) -> Dataset<'a> {
    let DetectedText { mut layout, body, format, .. } = detected;
    layout.opening.encoding = Some(text.encoding);
    let source = Box::new(TextSource::new(text, body, format, request.options));
    Dataset { layout, source }
}

/// Gives detection ever more of `stream`, until it decides.
fn detect(
    stream: &mut Stream<'_>,
    request: Request<'_>,
    sample: impl for<'h> Fn(Head<'h>, Request<'_>) -> Result<SampledText<'h>, Refusal>,
) -> Result<DetectedText, Refusal> {
    let mut length = head::FIRST_LENGTH;
    loop {
        let head = head::of(stream, length);
        let decided = decide(&[head.text], request, |request| sample(head, request));
        let detected = decided.map(|(text, decision)| DetectedText::new(text, &decision, head, request));
        match detected {
            Ok(detected) => return Ok(detected),
            Err(_) if head.extent == Extent::Stalled => {}
            Err(Refusal::NeedMore) => length = head::next_length(head),
            Err(refusal) => return Err(true_cause(refusal, stream, length)),
        }
    }
}

fn sample<'h>(head: Head<'h>, request: Request<'_>) -> Result<SampledText<'h>, Refusal> {
    let TextLayout { records, body, titles } = layout::of_text(head, request)?;
    let text = match records {
        RecordLayout::Table(table) => table::sample(head, body, *table, request),
        RecordLayout::Blocks(layout) => blocks::sample(head, layout, request),
        RecordLayout::Labelled(layout) => labelled::sample(head, body, *layout),
        RecordLayout::JsonLines => json::sample_lines(head, body, request)?,
        RecordLayout::JsonDocument(container) => {
            json::sample_document(head, container, body, &json::Surroundings::default(), request)?
        }
    };
    Ok(SampledText { titles, ..text })
}

/// A broken stream, an endless line or binary data may be why detection found nothing in the first `length` bytes.
fn true_cause(refusal: Refusal, stream: &Stream<'_>, length: usize) -> Refusal {
    let text = &stream.buffered()[..stream.buffered().len().min(length)];
    let end = if stream.buffered().len() <= length { stream.end() } else { None };
    let last_line = count_line_ends(whole_lines(text)) + 1;
    if let Some(Err(cause)) = end {
        return Refusal::Failed(if text.is_empty() { cause.clone() } else { cause.clone().at_line(last_line) });
    }
    let found_nothing = matches!(refusal, Refusal::NoRecords | Refusal::NoGrids | Refusal::Empty);
    if found_nothing && end.is_none() && text.len() - whole_lines(text).len() > RECORD_LIMIT {
        return Error::record_too_long().at_line(last_line).into();
    }
    let is_past_limit = matches!(refusal, Refusal::Failed(Error { code: ErrorCode::Limit, .. }));
    if !is_past_limit && layout::is_binary(text) {
        return Error::new(ErrorCode::Unsupported, "this is binary data, not a dataset").into();
    }
    refusal
}
