//! Moves through a JSON document from its start, holding no more of it than one value.

use std::ops::Range;

use super::document::Next;
use crate::detect::layout::json::Container;
use crate::error::{Error, RECORD_LIMIT};
use crate::grid::Spelling;
use crate::io::Stream;
use crate::json::framing::{container_length, corrupt, item_end};
use crate::json::{Json, SyntaxError, scalar_end, string_end, unescape};
use crate::lines::{count_line_ends, line_at};

pub struct Cursor<'a> {
    stream: Stream<'a>,
    pub offset: u64,
    pub line: u64,
    is_at_line_start: bool,
}

/// The start of the value that comes next.
pub struct Glimpse<'a> {
    pub text: &'a [u8],
    pub is_whole: bool,
}

/// What [`Cursor::skip_records`] has passed.
pub struct Passed {
    pub records: u64,
    /// Where the last record ends, and on which line.
    pub end: u64,
    pub line: u64,
}

impl<'a> Cursor<'a> {
    pub fn new(stream: Stream<'a>) -> Cursor<'a> {
        Cursor { stream, offset: 0, line: 1, is_at_line_start: false }
    }

    /// The last line of which something has been passed.
    pub fn last_line(&self) -> u64 {
        self.line - u64::from(self.is_at_line_start)
    }

    pub fn skip(&mut self, length: usize) {
        // A CRLF is never cut in two, since every skip ends at a bracket, a comma, a value or a line's start.
        let text = &self.stream.buffered()[..length];
        self.line += count_line_ends(text);
        self.is_at_line_start = text.last().map_or(self.is_at_line_start, |last| matches!(last, b'\n' | b'\r'));
        self.offset += length as u64;
        self.stream.skip(length);
    }

    /// Gives `find` ever more text, until it finds what it looks for.
    fn find<T>(&mut self, mut find: impl FnMut(&[u8]) -> Result<Option<T>, Error>) -> Result<T, Error> {
        let mut length = 1;
        loop {
            let text = self.stream.peek(length);
            if let Some(found) = find(text)? {
                return Ok(found);
            }
            length = 2 * text.len().max(1);
            match self.stream.end() {
                Some(end) => return Err(end.clone().err().unwrap_or(corrupt(SyntaxError::Unfinished))),
                None if length > 2 * RECORD_LIMIT => return Err(Error::record_too_long()),
                None => {}
            }
        }
    }

    /// Skips to the next byte that is no space, and returns it.
    pub fn next_byte(&mut self) -> Result<u8, Error> {
        let (at, byte) = self.find(|text| Ok(Json::on_many_lines(text).next(0).ok()))?;
        self.skip(at);
        Ok(byte)
    }

    pub fn expect(&mut self, byte: u8, what: &'static str) -> Result<(), Error> {
        if self.next_byte()? != byte {
            return Err(corrupt(SyntaxError::Expected(what)));
        }
        self.skip(1);
        Ok(())
    }

    /// Passes the comma after an item or a member, or else the `closer`. It returns whether more follow.
    pub fn goes_on(&mut self, closer: u8) -> Result<bool, Error> {
        if self.next_byte()? == closer {
            self.skip(1);
            return Ok(false);
        }
        self.expect(b',', if closer == b']' { "`,` or `]`" } else { "`,` or `}`" })?;
        Ok(true)
    }

    /// Passes a key and its colon, and stops at the value. It also returns how long the key is as written.
    pub fn key(&mut self) -> Result<(Vec<u8>, u64), Error> {
        if self.next_byte()? != b'"' {
            return Err(corrupt(SyntaxError::Expected("a key in double quotes")));
        }
        let end = self.find(|text| match string_end(text, 0) {
            Err(SyntaxError::Unfinished) => Ok(None),
            found => found.map(Some).map_err(corrupt),
        })?;
        let key = unescape(&self.stream.buffered()[1..end - 1], &mut Vec::new()).to_vec();
        self.skip(end);
        self.expect(b':', "`:`")?;
        self.next_byte()?;
        Ok((key, end as u64))
    }

    /// At most `limit` bytes of the value that starts here. The cost is that of the value, if it is shorter.
    pub fn glimpse(&mut self, limit: usize) -> Result<Glimpse<'_>, Error> {
        let mut wanted = 1;
        loop {
            let available = self.stream.peek(wanted).len().min(limit);
            let text = &self.stream.buffered()[..available];
            let length = match text.first() {
                Some(b'[' | b'{') => container_length(text)?,
                _ => match scalar_end(text, 0) {
                    // A number at the end of the buffer may go on.
                    Ok(end) => Some(end).filter(|&end| end < available),
                    Err(SyntaxError::Unfinished) => None,
                    Err(error) => return Err(corrupt(error)),
                },
            };
            if length.is_some() || available == limit || self.stream.end().is_some() {
                let text = &self.stream.buffered()[..length.unwrap_or(available)];
                return Ok(Glimpse { text, is_whole: length.is_some() });
            }
            wanted = (4 * available).clamp(1, limit);
        }
    }

    /// The whole member that starts here, with its key.
    pub fn member(&mut self) -> Result<&[u8], Error> {
        let length = self.find(|text| Ok(item_end(text)?))?;
        Ok(self.seen(length).trim_ascii_end())
    }

    /// The text that the last glimpse showed, given its length.
    pub fn seen(&self, length: usize) -> &[u8] {
        &self.stream.buffered()[..length]
    }

    /// Passes the records of a collection from here on, and stops at its closing bracket. Their reader judges their
    /// syntax. Those that `counts` does not like are left out of the result if no other follows them.
    pub fn skip_records(
        &mut self,
        container: Container,
        mut counts: impl FnMut(&[u8]) -> bool,
    ) -> Result<Passed, Error> {
        let mut passed = Passed { records: 0, end: self.offset, line: self.line };
        loop {
            let mut last: Option<Range<usize>> = None;
            let (length, has_ended) = self.find(|text| {
                let mut at = 0;
                loop {
                    match container.next(text, at, Spelling::default())? {
                        Next::Record(record) => {
                            at = record.end;
                            if counts(&text[record.clone()]) {
                                passed.records += 1;
                                last = Some(record);
                            }
                        }
                        Next::End(end) if end < text.len() => return Ok(Some((end, true))),
                        Next::End(_) | Next::Unfinished(_) => return Ok((at > 0).then_some((at, false))),
                    }
                }
            })?;
            let counted = last.as_ref().map_or(0, |record| record.end);
            self.skip(counted);
            if last.is_some() {
                (passed.end, passed.line) = (self.offset, self.line);
            }
            self.skip(length - counted);
            if has_ended {
                return Ok(passed);
            }
        }
    }

    /// Passes spaces, and the lines that `is_skipped` likes. It returns the start of what follows, which is empty at
    /// the end of the text.
    pub fn next_line(&mut self, is_skipped: impl Fn(&[u8]) -> bool) -> Result<&[u8], Error> {
        /// Enough to tell a comment from the next value.
        const LONGEST_COMMENT: usize = 64 << 10;
        loop {
            if self.stream.buffered().len() < 2 {
                self.stream.peek(2);
            }
            let text = self.stream.buffered();
            match text {
                [] => return self.stream.end().cloned().unwrap_or(Ok(())).map(|()| &[][..]),
                [b'\r', b'\n', ..] => self.skip(2),
                [space, ..] if space.is_ascii_whitespace() => self.skip(1),
                [b'{', ..] => return Ok(self.stream.buffered()),
                _ => {
                    let line = line_at(self.stream.peek(LONGEST_COMMENT), 0);
                    let (length, goes_on) = (line.text.len(), is_skipped(line.text));
                    if !goes_on {
                        return Ok(self.seen(length));
                    }
                    self.skip(length);
                }
            }
        }
    }
}
