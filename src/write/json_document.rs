//! Writes a JSON document again, with only some of the records of each collection.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::text::Encoder;
use crate::json::framing::{item_end, items};
use crate::records::{CollectionPlace, JsonDocument};

pub struct DocumentWriter<'o> {
    out: Joiner<'o>,
    document: Arc<JsonDocument>,
    /// How far the document has been copied.
    copied: u64,
    /// The first of its holes that lies after that.
    next_hole: usize,
    /// The index of the current collection.
    index: Option<Index>,
}

/// The `"index": […]` of pandas' `orient="split"`, which has a label for each record. The labels to keep are known
/// only at the collection's end, so they are written there.
struct Index {
    /// The whole list, with its brackets.
    labels: Vec<u8>,
    /// Where the label of the next record starts.
    next: usize,
    /// The labels of the records that were written, with commas between them.
    kept: Vec<u8>,
    /// Where the collection ends.
    end: u64,
}

impl<'o> DocumentWriter<'o> {
    pub fn new(document: Arc<JsonDocument>, out: Encoder<'o>) -> DocumentWriter<'o> {
        let out = Joiner { out, is_after_value: false, gap: Vec::new() };
        DocumentWriter { out, document, copied: 0, next_hole: 0, index: None }
    }

    /// Copies all that stands before a collection. The records of another document join the current collection.
    pub fn begin_collection(&mut self, place: &CollectionPlace) -> io::Result<()> {
        if !Arc::ptr_eq(&self.document, &place.document) {
            return Ok(());
        }
        self.write_index()?;
        self.copy_up_to(place.start)?;
        if let Some(index) = &place.index {
            let labels = self.read(index.clone())?;
            self.index = Some(Index { labels, next: 1, kept: Vec::new(), end: place.end });
        }
        Ok(())
    }

    /// Adds the records that `spans` cover in `text`, which is the next part of the collection.
    pub fn write(&mut self, text: &[u8], spans: &[Range<usize>]) -> io::Result<()> {
        if let Some(index) = &mut self.index {
            index.keep(text, spans);
        }
        spans.iter().try_for_each(|span| self.out.join(&text[span.clone()]))
    }

    /// Copies the rest of the document, and flushes the output.
    pub fn finish(mut self) -> io::Result<()> {
        self.write_index()?;
        self.copy_up_to(self.document.text.len())?;
        self.out.finish()
    }

    fn write_index(&mut self) -> io::Result<()> {
        let Some(index) = self.index.take() else { return Ok(()) };
        self.copy_up_to(index.end)?;
        self.out.join(&[b"\"index\":[", &index.kept[..], b"]"].concat())
    }

    /// Copies the document as far as `end`, without its holes.
    fn copy_up_to(&mut self, end: u64) -> io::Result<()> {
        while self.copied < end {
            let skipped = match self.document.holes.get(self.next_hole) {
                Some(hole) if hole.start < end => {
                    self.next_hole += 1;
                    hole.clone()
                }
                _ => end..end,
            };
            let text = self.read(self.copied..skipped.start)?;
            self.out.join(&text)?;
            self.copied = skipped.end;
        }
        Ok(())
    }

    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        self.document.text.read(range).map_err(io::Error::other)
    }
}

impl Index {
    /// Passes a label for each record in `text`, and keeps it if `spans` cover the record.
    fn keep(&mut self, text: &[u8], spans: &[Range<usize>]) {
        let mut spans = spans.iter().peekable();
        for (start, _) in items(text) {
            let rest = self.labels.get(self.next..).unwrap_or_default();
            let Ok(Some(length)) = item_end(rest) else { return };
            self.next += length + 1;
            while spans.next_if(|span| span.end <= start).is_some() {}
            if spans.peek().is_some_and(|span| span.contains(&start)) {
                if !self.kept.is_empty() {
                    self.kept.push(b',');
                }
                self.kept.extend_from_slice(rest[..length].trim_ascii());
            }
        }
    }
}

/// Puts pieces of JSON together, with a comma where one is needed and nowhere else.
struct Joiner<'o> {
    out: Encoder<'o>,
    is_after_value: bool,
    /// The comma and the spaces that ended the last piece. They indent the next one.
    gap: Vec<u8>,
}

impl Joiner<'_> {
    /// `piece` starts with a value, a member or a closing bracket, perhaps after a comma and spaces.
    fn join(&mut self, piece: &[u8]) -> io::Result<()> {
        let is_content = |byte: &u8| *byte != b',' && !byte.is_ascii_whitespace();
        let (Some(first), Some(last)) = (piece.iter().position(is_content), piece.iter().rposition(is_content)) else {
            return Ok(());
        };
        let is_closing = matches!(piece[first], b']' | b'}');
        let earlier_gap = std::mem::replace(&mut self.gap, piece[last + 1..].to_vec());
        // Only one gap is written: that which ended the last piece, or that which starts this one.
        let uses_own_gap = is_closing || (earlier_gap.is_empty() && self.is_after_value);
        let gap = if uses_own_gap { &piece[..first] } else { &earlier_gap };
        let needs_comma = self.is_after_value && !is_closing;
        match gap.iter().rposition(|&byte| byte == b',') {
            Some(comma) if !needs_comma => self.out.write(&gap[comma + 1..])?,
            None if needs_comma => self.out.write(&[b",", gap].concat())?,
            _ => self.out.write(gap)?,
        }
        self.is_after_value = !matches!(piece[last], b'[' | b'{');
        self.out.write(&piece[first..=last])
    }

    fn finish(mut self) -> io::Result<()> {
        self.out.write(&self.gap)?;
        self.out.flush()
    }
}
