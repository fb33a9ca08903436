//! Copies some rows of a batch into a body of their own. A large or compressed batch is read in
//! such parts, and a split is made of them.

use std::ops::Range;

use polars_arrow_format::ipc;

use super::body::{Body, Dictionaries, Node, too_short};
use super::corrupt;
use super::schema::{Field, Kind, Width};
use crate::array::Array;
use crate::error::{Error, ErrorCode};

const LIMIT: usize = 256 << 20;

/// The rows, with their buffers laid out as in a message.
#[derive(Default)]
pub struct Gathered {
    nodes: Vec<ipc::FieldNode>,
    pub buffers: Vec<ipc::Buffer>,
    variadic: Vec<i64>,
    pub bytes: Vec<u8>,
}

/// One of a node's buffers.
#[derive(Clone, Copy)]
struct Source<'a>(&'a Body, &'a (usize, Range<usize>));

impl Gathered {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.buffers.clear();
        self.variadic.clear();
        self.bytes.clear();
    }

    pub fn header(&self) -> ipc::RecordBatch {
        ipc::RecordBatch {
            length: self.nodes.first().map_or(0, |node| node.length),
            nodes: Some(self.nodes.clone()),
            buffers: Some(self.buffers.clone()),
            compression: None,
            variadic_buffer_counts: Some(self.variadic.clone()).filter(|counts| !counts.is_empty()),
        }
    }

    /// The one column that was added.
    pub fn view<'a>(&'a self, field: &Field, values: &Dictionaries<'_, 'a>) -> Result<Array<'a>, Error> {
        let nodes = Node::of_all(&self.header(), std::slice::from_ref(field), self.bytes.len() as u64)?;
        nodes[0].view(field, &self.bytes, values)
    }

    /// Adds a column, with the rows of `node` that are in `spans`.
    pub fn add(&mut self, body: &Body, field: &Field, node: &Node, spans: &[Range<usize>]) -> Result<(), Error> {
        if let Kind::Other(..) = field.kind {
            return Err(field.unsupported());
        }
        if spans.iter().any(|span| span.end > node.rows) {
            return Err(corrupt("a nested column is too short for its rows"));
        }
        let rows = spans.iter().map(Range::len).fold(0, usize::saturating_add);
        let source = |nth: usize| Source(body, &node.buffers[nth]);
        let valid = match field.kind {
            Kind::Null => 0,
            _ if node.has_nulls => self.add_bits(source(0), spans, rows)?,
            _ => (self.end_buffer(self.bytes.len()), rows).1,
        };
        self.nodes.push(ipc::FieldNode { length: rows as i64, null_count: (rows - valid) as i64 });
        let inner = match &field.kind {
            Kind::Null | Kind::Other(..) => return Ok(()),
            Kind::Bool => return self.add_bits(source(1), spans, rows).map(drop),
            Kind::Fixed(element) | Kind::Dictionary(_, element, _) => {
                return self.add_bytes(source(1), &scaled(spans, element.size()));
            }
            Kind::Strings(width) => {
                let texts = self.add_offsets(source(1), spans, *width)?;
                return self.add_bytes(source(2), &texts);
            }
            Kind::StringViews => return self.add_views(body, node, spans),
            Kind::Lists(width) => self.add_offsets(source(1), spans, *width)?,
            Kind::FixedLists(size) => scaled(spans, *size),
            Kind::Struct => spans.to_vec(),
        };
        field.children.iter().zip(&node.children).try_for_each(|(field, node)| self.add(body, field, node, &inner))
    }

    /// Makes a buffer of the bytes from `start` on.
    fn end_buffer(&mut self, start: usize) {
        self.buffers.push(ipc::Buffer { offset: start as i64, length: (self.bytes.len() - start) as i64 });
        self.bytes.resize(self.bytes.len().next_multiple_of(8), 0);
    }

    fn add_bytes(&mut self, source: Source<'_>, spans: &[Range<usize>]) -> Result<(), Error> {
        let start = self.bytes.len();
        spans.iter().try_for_each(|span| source.append(span.clone(), &mut self.bytes))?;
        self.end_buffer(start);
        Ok(())
    }

    /// Returns how many of the bits are set.
    fn add_bits(&mut self, source: Source<'_>, spans: &[Range<usize>], rows: usize) -> Result<usize, Error> {
        let (start, mut stored, mut next, mut set) = (self.bytes.len(), Vec::new(), 0, 0);
        grow(&mut self.bytes, rows.div_ceil(8))?;
        for span in spans {
            stored.clear();
            source.append(span.start / 8..span.end.div_ceil(8), &mut stored)?;
            for at in span.start % 8..span.start % 8 + span.len() {
                let bit = stored[at / 8] >> (at % 8) & 1;
                self.bytes[start + next / 8] |= bit << (next % 8);
                (next, set) = (next + 1, set + usize::from(bit));
            }
        }
        self.end_buffer(start);
        Ok(set)
    }

    /// Returns the spans of the values that the offsets lead to.
    fn add_offsets(
        &mut self,
        source: Source<'_>,
        spans: &[Range<usize>],
        width: Width,
    ) -> Result<Vec<Range<usize>>, Error> {
        let (start, size, mut stored, mut inner) = (self.bytes.len(), width as usize, Vec::new(), Vec::new());
        let mut total = 0_usize;
        grow(&mut self.bytes, size)?;
        for span in spans.iter().filter(|span| !span.is_empty()) {
            stored.clear();
            source.append(span.start.saturating_mul(size)..(span.end + 1).saturating_mul(size), &mut stored)?;
            let offsets = width.offsets(&stored);
            offsets.verify(isize::MAX as usize).map_err(|error| corrupt(&error.message))?;
            let values = offsets.span(0..span.len());
            // Spans that follow each other cannot have more values than the offsets' type can count.
            if inner.last().is_some_and(|last: &Range<usize>| last.end > values.start) {
                return Err(corrupt("a column's offsets decrease"));
            }
            for (row, out) in (1..).zip(grow(&mut self.bytes, span.len() * size)?.chunks_exact_mut(size)) {
                let end = (total + offsets.get(row) - values.start) as u64;
                match width {
                    Width::Narrow => out.copy_from_slice(&(end as u32).to_le_bytes()),
                    Width::Wide => out.copy_from_slice(&end.to_le_bytes()),
                }
            }
            total += values.len();
            inner.push(values);
        }
        self.end_buffer(start);
        Ok(inner)
    }

    /// The strings that do not fit in their views go into one buffer.
    fn add_views(&mut self, body: &Body, node: &Node, spans: &[Range<usize>]) -> Result<(), Error> {
        let (start, validity) = (self.bytes.len(), self.buffers[self.buffers.len() - 1]);
        self.add_bytes(Source(body, &node.buffers[1]), &scaled(spans, 16))?;
        let (before, views) = self.bytes.split_at_mut(start);
        let (mut runs, mut total) = (Vec::<(usize, Range<usize>)>::new(), 0_usize);
        for (row, view) in views.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            // A null's view may hold anything.
            if node.has_nulls && before[validity.offset as usize + row / 8] >> (row % 8) & 1 == 0 {
                *view = [0; 16];
            }
            let [length, _, buffer, place] =
                [0, 1, 2, 3].map(|nth| u32::from_le_bytes(view.as_chunks().0[nth]) as usize);
            if length > 12 {
                match runs.last_mut() {
                    Some((last, run)) if (*last, run.end) == (buffer, place) => run.end += length,
                    _ => runs.push((buffer, place..place + length)),
                }
                view[8..].copy_from_slice(&((total as u64) << 32).to_le_bytes());
                total += length;
            }
        }
        let start = self.bytes.len();
        for (buffer, run) in runs {
            Source(body, node.buffers[2..].get(buffer).ok_or_else(too_short)?).append(run, &mut self.bytes)?;
        }
        self.end_buffer(start);
        self.variadic.push(1);
        Ok(())
    }
}

impl Source<'_> {
    fn append(self, range: Range<usize>, out: &mut Vec<u8>) -> Result<(), Error> {
        // Malformation must not pass for a column that is only too large.
        if range.end as u64 > self.0.size {
            return Err(too_short());
        }
        self.0.read(self.1, range.start, grow(out, range.len())?)
    }
}

fn grow(bytes: &mut Vec<u8>, more: usize) -> Result<&mut [u8], Error> {
    let start = bytes.len();
    if start.saturating_add(more) > LIMIT {
        let message = format!("a few Arrow rows, or a dictionary, need more than the limit of {} MiB", LIMIT >> 20);
        return Err(Error::new(ErrorCode::Limit, message));
    }
    bytes.resize(start + more, 0);
    Ok(&mut bytes[start..])
}

fn scaled(spans: &[Range<usize>], size: usize) -> Vec<Range<usize>> {
    spans.iter().map(|span| span.start.saturating_mul(size)..span.end.saturating_mul(size)).collect()
}
