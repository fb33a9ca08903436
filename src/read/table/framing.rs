//! Where a table's records and fields begin and end.
//!
//! The rules are the `csv` crate's: a quote is special only at the start of a field. That crate
//! says nothing of a quote that never closes, or of text after a closing one, and both can hide
//! rows. So records are framed here, and only then handed to it.

use std::ops::Range;

use memchr::{memchr, memchr3};

use crate::lines::{count_line_ends, line_at, line_end_length, strip_boms, whole_lines};
use crate::read::asides::is_remark;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
}

impl Delimiter {
    pub fn from_byte(byte: u8) -> Delimiter {
        if byte == b' ' { Delimiter::Spaces } else { Delimiter::Byte(byte) }
    }

    pub fn byte(self) -> u8 {
        match self {
            Delimiter::Byte(byte) => byte,
            Delimiter::Spaces => b' ',
        }
    }

    #[inline]
    pub fn matches(self, byte: u8) -> bool {
        byte == self.byte() || (self == Delimiter::Spaces && byte == b'\t')
    }

    pub fn describe(self) -> String {
        match self.byte() {
            b',' => "comma-separated".to_owned(),
            b';' => "semicolon-separated".to_owned(),
            b'\t' => "tab-separated".to_owned(),
            b' ' => "space-separated".to_owned(),
            other => format!("separated by '{}'", other.escape_ascii()),
        }
    }
}

/// One record's place in the text.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    /// The record without its line end.
    pub text: &'a [u8],
    /// Its length with the line end.
    pub length: usize,
    pub lines: u64,
    /// Some field is in quotes.
    pub quoted: bool,
    pub text_after_quote: bool,
}

/// The record that starts `bytes`, or `None` if they end inside its quotes.
#[inline]
pub fn frame(bytes: &[u8], delimiter: Delimiter) -> Option<Frame<'_>> {
    let stop = memchr3(b'\n', b'\r', b'"', bytes).unwrap_or(bytes.len());
    let has_quote = bytes.get(stop) == Some(&b'"');
    // A quote in a comment must not swallow the lines after it.
    if has_quote && !is_remark(bytes) {
        return frame_with_quotes(bytes, delimiter);
    }
    let end = if has_quote { line_at(bytes, 0).text.len() } else { stop };
    let length = end + line_end_length(&bytes[end..]);
    Some(Frame { text: strip_boms(&bytes[..end]), length, lines: 1, quoted: false, text_after_quote: false })
}

fn frame_with_quotes(bytes: &[u8], delimiter: Delimiter) -> Option<Frame<'_>> {
    let record = strip_boms(bytes);
    let mut fields = RawFields::new(record, delimiter);
    fields.by_ref().for_each(drop);
    let RawFields { at: end, quoted, text_after_quote, unclosed, .. } = fields;
    (!unclosed).then(|| Frame {
        text: &record[..end],
        length: bytes.len() - record.len() + end + line_end_length(&record[end..]),
        lines: 1 + count_line_ends(&record[..end]),
        quoted,
        text_after_quote,
    })
}

/// How many bytes at the start of `text` are whole records. Only lines with a quote need a look.
pub fn whole_records(text: &[u8], delimiter: Delimiter) -> usize {
    let text = whole_lines(text);
    let mut at = 0;
    while let Some(quote) = memchr(b'"', &text[at..]) {
        at += whole_lines(&text[at..=at + quote]).len();
        match frame(&text[at..], delimiter) {
            Some(record) => at += record.length,
            None => return at,
        }
    }
    text.len()
}

/// The places of one record's fields, quotes and all.
pub struct RawFields<'a> {
    bytes: &'a [u8],
    delimiter: Delimiter,
    at: usize,
    done: bool,
    quoted: bool,
    text_after_quote: bool,
    unclosed: bool,
}

impl<'a> RawFields<'a> {
    pub fn new(bytes: &'a [u8], delimiter: Delimiter) -> RawFields<'a> {
        RawFields { bytes, delimiter, at: 0, done: false, quoted: false, text_after_quote: false, unclosed: false }
    }

    fn is_at_end(&self) -> bool {
        matches!(self.bytes.get(self.at), None | Some(b'\n' | b'\r'))
    }

    fn pass_quotes(&mut self) -> Option<()> {
        // An escaped quote reads as one quoted run that closes, and another that opens at once.
        while self.bytes.get(self.at) == Some(&b'"') {
            self.at += memchr(b'"', &self.bytes[self.at + 1..])? + 2;
        }
        Some(())
    }
}

impl Iterator for RawFields<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        if self.delimiter == Delimiter::Spaces {
            self.at += self.bytes[self.at..].iter().take_while(|&&byte| self.delimiter.matches(byte)).count();
            self.done |= self.is_at_end();
        }
        if self.done {
            return None;
        }
        let start = self.at;
        if self.pass_quotes().is_none() {
            (self.unclosed, self.done) = (true, true);
            return None;
        }
        let rest = &self.bytes[self.at..];
        let ends_field = |&byte: &u8| self.delimiter.matches(byte) || byte == b'\n' || byte == b'\r';
        let bare = &rest[..rest.iter().position(ends_field).unwrap_or(rest.len())];
        if self.at > start {
            self.quoted = true;
            self.text_after_quote |= !bare.trim_ascii().is_empty();
        }
        self.at += bare.len();
        let field = start..self.at;
        self.done = self.is_at_end();
        self.at += usize::from(!self.done);
        Some(field)
    }
}
