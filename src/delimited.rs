//! Where a table's records and fields begin and end.
//!
//! The rules are the `csv` crate's: a quote is special only at the start of a field. That crate
//! says nothing of a quote that never closes, or of text after a closing one, and both can hide
//! rows. So fields are found here, in one pass, and the crate undoes the escapes in them.

use std::ops::Range;

use crate::bytes::{Marks, any_of, between, has_any};
use crate::error::{Error, ErrorCode};
use crate::lines::{has_lone_comment_mark, line_at, line_end_length, strip_boms};

/// A table may have this many columns. In a longer record, the rest counts as one field.
pub const MOST_COLUMNS: usize = 10_000;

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
}

/// One record's place in the text.
#[derive(Clone, Copy, Default)]
pub struct Row<'a> {
    /// The record without its line end.
    pub text: &'a [u8],
    /// Its length with the line end.
    pub length: usize,
    pub lines: u64,
    /// Some field is in quotes.
    pub is_quoted: bool,
    pub has_text_after_quote: bool,
    pub has_nul: bool,
}

pub fn unclosed_quote() -> Error {
    Error::new(ErrorCode::UnclosedQuote, "a quote opens in this record and is never closed")
}

/// The record that starts `bytes`, or `None` if they end inside its quotes. `fields` gets the
/// places of its fields in its text, quotes and all.
#[inline]
pub fn split<'a>(bytes: &'a [u8], delimiter: Delimiter, fields: &mut Vec<Range<usize>>) -> Option<Row<'a>> {
    if bytes.first().is_some_and(|first| first.is_ascii() && !b"#/".contains(first)) {
        scan(bytes, delimiter, b'"', fields)
    } else {
        split_odd_start(bytes, delimiter, fields)
    }
}

/// For a record that may start with a BOM, or be a comment. A quote in a comment must not swallow the lines after it.
#[inline(never)]
fn split_odd_start<'a>(bytes: &'a [u8], delimiter: Delimiter, fields: &mut Vec<Range<usize>>) -> Option<Row<'a>> {
    let (record, mut scan) = (strip_boms(bytes), |text, quote| scan(text, delimiter, quote, fields));
    let boms = bytes.len() - record.len();
    if !has_lone_comment_mark(record) {
        return scan(record, b'"').map(|row| Row { length: boms + row.length, ..row });
    }
    let line = line_at(record, 0);
    let row = match scan(line.text, b'"') {
        Some(row) => row,
        // `# 1 pick,"two⏎lines",0043…` is a row, whose quote opens directly after a delimiter.
        None if !matches!(delimiter, Delimiter::Spaces | Delimiter::Byte(b':')) => {
            return scan(record, b'"').map(|row| Row { length: boms + row.length, ..row });
        }
        None => scan(line.text, b'\n').unwrap_or_default(),
    };
    Some(Row { length: boms + line.next, ..row })
}

#[inline(always)]
fn scan<'a>(text: &'a [u8], delimiter: Delimiter, quote: u8, fields: &mut Vec<Range<usize>>) -> Option<Row<'a>> {
    let (separator, is_spaces) = (delimiter.byte(), delimiter == Delimiter::Spaces);
    // One comparison finds NUL, the tab and both line ends, along with some bytes that mean nothing.
    let mut marks = Marks::new(text, 0, |lanes| any_of(lanes, [separator, quote]) | between(lanes, 0, b'\r'));
    let (mut row, mut start, mut closed) = (Row { lines: 1, ..Row::default() }, 0, None);
    fields.clear();
    loop {
        let at = marks.next().unwrap_or(text.len());
        let byte = text.get(at).copied().unwrap_or(b'\n');
        match byte {
            b'"' if at == start => {
                closed = Some(loop {
                    let at = marks.next()?;
                    match (text[at], text.get(at + 1)) {
                        (b'"', Some(b'"')) => drop(marks.next()),
                        (b'"', _) => break at + 1,
                        (b'\r', Some(b'\n')) => {}
                        (b'\r' | b'\n', _) => row.lines += 1,
                        (byte, _) => row.has_nul |= byte == 0,
                    }
                });
                row.is_quoted = true;
            }
            _ if byte != separator && !matches!(byte, b'\n' | b'\r') && !(is_spaces && byte == b'\t') => {
                row.has_nul |= byte == 0
            }
            _ => {
                row.has_text_after_quote |= closed.take().is_some_and(|end| !text[end..at].trim_ascii().is_empty());
                match fields.get_mut(MOST_COLUMNS) {
                    Some(rest) => rest.end = at,
                    None if is_spaces && at == start => {}
                    None => fields.push(start..at),
                }
                if matches!(byte, b'\n' | b'\r') {
                    return Some(Row { text: &text[..at], length: at + line_end_length(&text[at..]), ..row });
                }
                start = at + 1;
            }
        }
    }
}

/// The text of a field as [`split`] placed it.
#[inline]
pub fn unquote<'a>(field: &'a [u8], scratch: &'a mut Vec<u8>) -> &'a [u8] {
    match field {
        [b'"', inside @ .., b'"'] if !has_any(inside, |lanes| any_of(lanes, *b"\"")) => inside,
        [b'"', ..] => unescape(field, scratch),
        _ => field,
    }
}

fn unescape<'a>(field: &[u8], scratch: &'a mut Vec<u8>) -> &'a [u8] {
    thread_local! {
        /// Building a parser takes microseconds. Its delimiter is a byte that no quoted field ends with.
        static PARSER: std::cell::RefCell<csv::Reader<std::collections::VecDeque<u8>>> = {
            let mut rules = csv::ReaderBuilder::new();
            rules.has_headers(false).flexible(true).delimiter(0xFF).from_reader(Default::default()).into()
        };
    }
    scratch.clear();
    PARSER.with_borrow_mut(|parser| {
        // A quote that a comment left open is closed here, or the parser would wait for more.
        let is_open = is_left_open(field);
        parser.get_mut().extend(field.iter().chain(is_open.then_some(&b'"')).chain(b"\n"));
        let mut record = csv::ByteRecord::with_capacity(field.len(), 1);
        // Memory cannot fail to be read. If it did, the field would be empty, and so a finding.
        if parser.read_byte_record(&mut record).is_ok() {
            scratch.extend_from_slice(record.as_slice());
        }
    });
    scratch
}

/// Whether every quote after the opening one is doubled.
fn is_left_open(field: &[u8]) -> bool {
    let mut quotes = memchr::memchr_iter(b'"', field).skip(1);
    while let Some(at) = quotes.next() {
        if quotes.next() != Some(at + 1) {
            return false;
        }
    }
    true
}
