//! JSON that is not one record a line. It is streamed: only one record is whole at a time.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::jsonl::is_aside;
use super::records::Records;
use super::scan::{TooDeep, container_length, item_end, items, key_and_value};
use super::value::{as_text, invalid, member_holds_grids};
use crate::error::{Error, ErrorCode};
use crate::lines::{count_line_ends, line_at, lines};
use crate::read::batch::Batch;
use crate::read::plan::TextFormat;
use crate::text::quoted;

/// What the records stand in.
#[derive(Clone, PartialEq, Eq)]
pub enum Holder {
    Array,
    /// An array that is the top object's member of this name.
    Member(String),
    /// Nothing: one or more values follow each other, as `jq` prints them.
    Sequence,
}

pub enum Next {
    Record(Range<usize>),
    /// The records end here.
    End(usize),
    /// The text ends inside the record that starts here.
    Unfinished(usize),
}

impl Holder {
    /// What follows the record that ends at `at`. Chunks are cut at such ends, so that the gap
    /// between two records lies in one chunk.
    pub fn next(&self, text: &[u8], at: usize) -> Result<Next, TooDeep> {
        let skip_space = |at: usize| text.len() - text[at..].trim_ascii_start().len();
        let mut start = skip_space(at);
        if *self == Holder::Sequence {
            return next_in_sequence(text, start);
        }
        if text.get(start) == Some(&b',') {
            start = skip_space(start + 1);
        }
        Ok(match item_end(&text[start..]).map_err(|deep| deep.after(start))? {
            None => Next::Unfinished(start),
            Some(0) if text[start] != b',' => Next::End(start),
            Some(length) => Next::Record(start..start + text[start..start + length].trim_ascii_end().len()),
        })
    }
}

fn next_in_sequence(text: &[u8], mut start: usize) -> Result<Next, TooDeep> {
    loop {
        let length = match text.get(start) {
            None => return Ok(Next::End(start)),
            Some(b',') => {
                start = text.len() - text[start + 1..].trim_ascii_start().len();
                continue;
            }
            Some(b'{' | b'[') => container_length(&text[start..]).map_err(|deep| deep.after(start))?,
            Some(_) => {
                let line = line_at(text, start);
                if is_aside(line.text) {
                    start = text.len() - text[line.next..].trim_ascii_start().len();
                    continue;
                }
                Some(line.text.len()).filter(|&length| start + length < text.len())
            }
        };
        return Ok(length.map_or(Next::Unfinished(start), |length| Next::Record(start..start + length)));
    }
}

#[derive(Clone)]
pub struct Document {
    pub holder: Holder,
    pub records: Records,
}

impl Document {
    /// Everything after the last record must be sound, and must hide no grids.
    fn verify_end(&self, rest: &[u8]) -> Result<(), Error> {
        let stand_in = match &self.holder {
            Holder::Sequence => return Ok(()),
            Holder::Array => "[",
            Holder::Member(_) => "{\"\":[",
        };
        self.verify_no_second_member(rest)?;
        let text = format!("{stand_in}{}", as_text(rest));
        let mut values = serde_json::Deserializer::from_str(&text).into_iter::<IgnoredAny>();
        values.next().transpose().map_err(|error| invalid(&error))?;
        let mut trailing = lines(&text.as_bytes()[values.byte_offset()..]).filter(|line| !is_aside(line.text));
        trailing.next().map_or(Ok(()), |line| {
            Err(Error::new(ErrorCode::Corrupt, format!("text follows the end of the JSON: {}", quoted(line.text))))
        })
    }

    /// `rest` starts with the bracket that closes the records.
    fn verify_no_second_member(&self, rest: &[u8]) -> Result<(), Error> {
        let Holder::Member(first) = &self.holder else { return Ok(()) };
        let mut members = items(&rest[1..]).filter_map(|(_, member)| key_and_value(member));
        members
            .find(|(_, value)| member_holds_grids(value))
            .map_or(Ok(()), |(second, _)| Err(two_members(first.as_bytes(), second)))
    }

    fn read_all(&self, chunk: &[u8], last: bool, batch: &mut Batch) -> Result<(), Error> {
        let mut at = 0;
        while last || at < chunk.len() {
            let next = self.holder.next(chunk, at).inspect_err(|deep| {
                batch.counts.lines += count_line_ends(&chunk[at..deep.0]);
            })?;
            let (Next::Record(Range { start, .. }) | Next::End(start) | Next::Unfinished(start)) = next;
            // The first line end in a gap ends the previous record's line.
            let gap = count_line_ends(&chunk[at..start]);
            batch.counts.lines += gap;
            batch.counts.skipped += gap.saturating_sub(1);
            let record = match next {
                Next::Record(record) => record,
                Next::Unfinished(_) if !last => start..chunk.len(),
                Next::Unfinished(_) => return Err(truncated()),
                Next::End(_) => {
                    self.verify_end(&chunk[start..])?;
                    batch.counts.skipped += (lines(&chunk[start..]).count() as u64).saturating_sub(u64::from(gap == 0));
                    break;
                }
            };
            at = record.end;
            self.records.read(&chunk[record.clone()], record.clone(), count_line_ends(&chunk[record]), batch)?;
        }
        Ok(())
    }
}

pub fn truncated() -> Error {
    Error::new(ErrorCode::Corrupt, "the JSON is truncated: it ends before its closing bracket")
}

pub fn two_members(first: &[u8], second: &[u8]) -> Error {
    let message = format!(
        "the members {} and {} both hold grids, and only one can be checked; pick one, as in `jq '.[{}]' FILE | sudoku-check`",
        quoted(first),
        quoted(second),
        quoted(second),
    );
    Error::new(ErrorCode::Ambiguous, message)
}

impl TextFormat for Document {
    fn fork(&self) -> Box<dyn TextFormat> {
        Box::new(self.clone())
    }

    fn has_line_records(&self) -> bool {
        false
    }

    fn cut(&self, text: &[u8]) -> usize {
        let (mut at, mut whole) = (0, 0);
        loop {
            match self.holder.next(text, at) {
                Ok(Next::Record(record)) => {
                    // A cut after a missing element would make it look like the end of a chunk.
                    whole = if record.is_empty() { whole } else { record.end };
                    at = record.end;
                }
                // The decoder meets the same fault, and ends the input there.
                Err(TooDeep(_)) => return text.len(),
                Ok(Next::End(_) | Next::Unfinished(_)) => return whole,
            }
        }
    }

    fn decode(&mut self, chunk: &[u8], last: bool, batch: &mut Batch) -> usize {
        batch.failure = self.read_all(chunk, last, batch).err();
        chunk.len()
    }

    fn overflow(&self, text: &[u8]) -> Error {
        match self.holder.next(text, 0) {
            Ok(Next::End(end)) => self.verify_no_second_member(&text[end..]).err(),
            _ => None,
        }
        .unwrap_or_else(Error::record_too_long)
    }
}
