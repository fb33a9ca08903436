//! Copies some rows of a column out of a batch. A large or compressed batch is read in such
//! parts, which keeps memory flat, and a split is made of them.

use std::collections::BTreeMap;
use std::ops::Range;

use arrow_buffer::BooleanBufferBuilder;

use super::body::Body;
use super::error::{buffer_too_short, corrupt};
use super::node::{BufferPlace, Node};
use crate::array::{ArrowField, OffsetSize, Storage, StringView};
use crate::error::{Error, ErrorCode};

/// The most bytes that the copied rows of one column may take.
const MOST_BYTES: usize = 256 << 20;

/// Copies the rows of `node` that are in `spans` to `out`, in place of what it held. The node
/// that it returns says where their buffers lie in `out`.
pub fn gather(
    body: &Body,
    field: &ArrowField,
    node: &Node,
    spans: &[Range<usize>],
    out: &mut Vec<u8>,
) -> Result<Node, Error> {
    out.clear();
    Gatherer { body, out, buffer_count: 0 }.copy_column(field, node, spans)
}

struct Gatherer<'g> {
    body: &'g Body,
    out: &'g mut Vec<u8>,
    buffer_count: usize,
}

/// Long strings that follow each other in one of the buffers that string views point into.
struct TextRun {
    buffer: usize,
    bytes: Range<usize>,
    /// Where its copy starts.
    place: usize,
}

impl Gatherer<'_> {
    fn copy_column(&mut self, field: &ArrowField, node: &Node, spans: &[Range<usize>]) -> Result<Node, Error> {
        if spans.iter().any(|span| span.end > node.rows) {
            return Err(corrupt("a nested column is too short for its rows"));
        }
        let mut copy = Node { rows: total_length(spans), ..Node::default() };
        if let Some(validity) = &node.validity {
            copy.validity = Some(self.copy_bits(validity, spans)?);
        }
        let mut child_spans = Vec::new();
        match field.storage {
            Storage::Unread { .. } => return Err(field.unread_error()),
            Storage::Null => {}
            Storage::Booleans => copy.buffers.push(self.copy_bits(&node.buffers[0], spans)?),
            Storage::Fixed(element) | Storage::Dictionary { keys: element, .. } => {
                copy.buffers.push(self.copy_bytes(&node.buffers[0], &scaled(spans, element.size()))?);
            }
            Storage::Strings(size) => {
                let (offsets, text_spans) = self.copy_offsets(&node.buffers[0], size, spans)?;
                copy.buffers = vec![offsets, self.copy_bytes(&node.buffers[1], &text_spans)?];
            }
            Storage::StringViews => {
                let views = self.copy_bytes(&node.buffers[0], &scaled(spans, StringView::SIZE))?;
                let texts = self.copy_viewed_texts(&node.buffers[1..], &views, copy.validity.as_ref())?;
                copy.buffers.push(views);
                // polars cannot read a compressed split in which this buffer is there but empty.
                if !texts.bytes.is_empty() {
                    copy.buffers.push(texts);
                }
            }
            Storage::Lists(size) => {
                let (offsets, item_spans) = self.copy_offsets(&node.buffers[0], size, spans)?;
                copy.buffers.push(offsets);
                child_spans = item_spans;
            }
            Storage::FixedLists(size) => child_spans = scaled(spans, size),
            Storage::Struct => child_spans = spans.to_vec(),
        }
        for (field, child) in field.children.iter().zip(&node.children) {
            copy.children.push(self.copy_column(field, child, &child_spans)?);
        }
        Ok(copy)
    }

    fn copy_bytes(&mut self, buffer: &BufferPlace, spans: &[Range<usize>]) -> Result<BufferPlace, Error> {
        let start = self.out.len();
        for span in spans {
            append(self.body, buffer, span.clone(), self.out)?;
        }
        Ok(self.end_buffer(start))
    }

    fn copy_bits(&mut self, buffer: &BufferPlace, spans: &[Range<usize>]) -> Result<BufferPlace, Error> {
        let start = self.out.len();
        let out = grow(self.out, total_length(spans).div_ceil(8))?;
        let mut bits = BooleanBufferBuilder::new(0);
        let mut stored = Vec::new();
        for span in spans.iter().filter(|span| !span.is_empty()) {
            stored.clear();
            append(self.body, buffer, span.start / 8..span.end.div_ceil(8), &mut stored)?;
            let first_bit = span.start % 8;
            bits.append_packed_range(first_bit..first_bit + span.len(), &stored);
        }
        out.copy_from_slice(bits.as_slice());
        Ok(self.end_buffer(start))
    }

    /// Writes offsets that start at 0 and leave no gaps. It also returns the spans of the values
    /// that the stored offsets lead to.
    fn copy_offsets(
        &mut self,
        buffer: &BufferPlace,
        size: OffsetSize,
        spans: &[Range<usize>],
    ) -> Result<(BufferPlace, Vec<Range<usize>>), Error> {
        let (start, width) = (self.out.len(), size as usize);
        let mut value_spans: Vec<Range<usize>> = Vec::new();
        let mut values_before = 0;
        let mut stored = Vec::new();
        // The first offset is 0.
        grow(self.out, width)?;
        for span in spans.iter().filter(|span| !span.is_empty()) {
            stored.clear();
            let place = span.start.saturating_mul(width)..(span.end + 1).saturating_mul(width);
            append(self.body, buffer, place, &mut stored)?;
            let offsets = size.offsets(&stored);
            offsets.verify(isize::MAX as usize).map_err(|error| corrupt(error.message))?;
            let values = offsets.span(0..span.len());
            // With no overlaps, the new offsets are no larger than the stored ones, and so fit their type.
            if value_spans.last().is_some_and(|last| last.end > values.start) {
                return Err(corrupt("a column's offsets decrease"));
            }
            for (row, out) in grow(self.out, span.len() * width)?.chunks_exact_mut(width).enumerate() {
                let end = (values_before + offsets.get(row + 1) - values.start) as u64;
                match size {
                    OffsetSize::I32 => out.copy_from_slice(&(end as u32).to_le_bytes()),
                    OffsetSize::I64 => out.copy_from_slice(&end.to_le_bytes()),
                }
            }
            values_before += values.len();
            value_spans.push(values);
        }
        Ok((self.end_buffer(start), value_spans))
    }

    /// Copies the long strings of `views` from `sources` into one buffer, and points the views at
    /// it. `views` and `validity` have been copied already.
    fn copy_viewed_texts(
        &mut self,
        sources: &[BufferPlace],
        views: &BufferPlace,
        validity: Option<&BufferPlace>,
    ) -> Result<BufferPlace, Error> {
        let (before, rest) = self.out.split_at_mut(views.bytes.start);
        let validity = validity.map(|place| &before[place.bytes.clone()]);
        let mut runs: Vec<TextRun> = Vec::new();
        // The number of each run, by its buffer and its start.
        let mut starts: BTreeMap<(usize, usize), usize> = BTreeMap::new();
        let mut text_length = 0;
        for (row, bytes) in rest[..views.bytes.len()].as_chunks_mut().0.iter_mut().enumerate() {
            // A null's view may hold anything.
            if validity.is_some_and(|bits| !arrow_buffer::bit_util::get_bit(bits, row)) {
                *bytes = [0; StringView::SIZE];
            }
            let StringView::Long { buffer, bytes: text } = StringView::parse(bytes) else { continue };
            if let Some(run) = runs.last_mut().filter(|run| run.buffer == buffer && run.bytes.end == text.start) {
                StringView::point_at_first_buffer(bytes, text_length as u32);
                text_length += text.len();
                run.bytes.end = text.end;
                continue;
            }
            // Views may share their bytes, as those of one long prompt in every row do. So do their copies.
            let nearest = starts.range(..=(buffer, text.start)).next_back().map(|(_, &run)| &runs[run]);
            if let Some(run) = nearest.filter(|run| run.buffer == buffer && text.end <= run.bytes.end) {
                StringView::point_at_first_buffer(bytes, (run.place + text.start - run.bytes.start) as u32);
                continue;
            }
            StringView::point_at_first_buffer(bytes, text_length as u32);
            starts.insert((buffer, text.start), runs.len());
            let place = text_length;
            text_length += text.len();
            runs.push(TextRun { buffer, bytes: text, place });
        }
        let start = self.out.len();
        for run in runs {
            append(self.body, sources.get(run.buffer).ok_or_else(buffer_too_short)?, run.bytes, self.out)?;
        }
        Ok(self.end_buffer(start))
    }

    /// Makes a buffer of the bytes from `start` on, and pads it so that the next one is aligned for any type.
    fn end_buffer(&mut self, start: usize) -> BufferPlace {
        let place = BufferPlace { number: self.buffer_count, bytes: start..self.out.len() };
        self.buffer_count += 1;
        self.out.resize(self.out.len().next_multiple_of(16), 0);
        place
    }
}

/// Adds some bytes of `buffer` to `out`.
fn append(body: &Body, buffer: &BufferPlace, bytes: Range<usize>, out: &mut Vec<u8>) -> Result<(), Error> {
    // This comes before the limit, so that damage does not pass for a column that is only too large.
    if bytes.end as u64 > body.size {
        return Err(buffer_too_short());
    }
    body.read(buffer, bytes.start, grow(out, bytes.len())?)
}

/// Adds `count` zeros to `bytes`, and returns them.
fn grow(bytes: &mut Vec<u8>, count: usize) -> Result<&mut [u8], Error> {
    let start = bytes.len();
    if start.saturating_add(count) > MOST_BYTES {
        let limit = MOST_BYTES >> 20;
        let message = format!("a few Arrow rows, or a dictionary, need more than the limit of {limit} MiB");
        return Err(Error::new(ErrorCode::Limit, message));
    }
    bytes.resize(start + count, 0);
    Ok(&mut bytes[start..])
}

fn total_length(spans: &[Range<usize>]) -> usize {
    spans.iter().map(Range::len).fold(0, usize::saturating_add)
}

/// From spans of rows to spans of their bytes or items, where each row has `size` of those.
fn scaled(spans: &[Range<usize>], size: usize) -> Vec<Range<usize>> {
    spans.iter().map(|span| span.start.saturating_mul(size)..span.end.saturating_mul(size)).collect()
}
