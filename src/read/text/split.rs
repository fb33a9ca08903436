//! Copies records of text to an output, byte for byte.

use std::any::Any;
use std::io::{self, BufWriter, Write};
use std::ops::Range;

use crate::io::Encoding;
use crate::records::{Dialect, Layout, Splitter};

/// What an output needs around its records.
#[derive(Clone)]
pub struct Envelope {
    encoding: Encoding,
    header: Vec<u8>,
    /// What stands between the values of a JSON document, and what ends it.
    json: Option<(&'static [u8], &'static [u8])>,
}

impl Envelope {
    pub fn of(layout: &Layout) -> Envelope {
        let json: Option<(&[u8], &[u8])> = match layout.dialect {
            Dialect::JsonArray => Some((b",\n", b"\n]\n")),
            Dialect::JsonMember(_) => Some((b",\n", b"\n]}\n")),
            Dialect::JsonSequence => Some((b"\n", b"\n")),
            _ => None,
        };
        let opening = &layout.opening;
        Envelope {
            encoding: opening.encoding.unwrap_or_default(),
            header: opening.header.clone().unwrap_or_default(),
            json,
        }
    }
}

pub struct TextSplitter<'a> {
    out: BufWriter<&'a mut (dyn Write + Send)>,
    envelope: Envelope,
    has_records: bool,
    /// An input's last line may have no end, and must not run into the next input's first.
    mid_line: bool,
    /// The one to add then: the last that was written.
    line_end: &'static [u8],
}

impl<'a> TextSplitter<'a> {
    /// Writes the byte order mark and the header.
    pub fn begin(envelope: Envelope, out: &'a mut (dyn Write + Send)) -> io::Result<TextSplitter<'a>> {
        let (out, header) = (BufWriter::with_capacity(64 << 10, out), envelope.header.clone());
        let mut splitter = TextSplitter { out, envelope, has_records: false, mid_line: false, line_end: b"\n" };
        splitter.encode(splitter.envelope.encoding.mark())?;
        splitter.write_lines(&header)?;
        Ok(splitter)
    }

    fn write_lines(&mut self, records: &[u8]) -> io::Result<()> {
        let Some(last) = records.last() else { return Ok(()) };
        if std::mem::replace(&mut self.mid_line, !matches!(last, b'\n' | b'\r')) {
            self.encode(self.line_end)?;
        }
        self.line_end = match &records[..memchr::memrchr2(b'\r', b'\n', records).map_or(0, |end| end + 1)] {
            [] => self.line_end,
            [.., b'\r', b'\n'] => b"\r\n",
            [.., b'\r'] => b"\r",
            _ => b"\n",
        };
        self.encode(records)
    }

    /// Each value comes with the gap before it, except an input's first. The gaps are kept, so that
    /// the output is the same wherever batches end.
    fn write_values(&mut self, values: &[u8], separator: &[u8]) -> io::Result<()> {
        let after_comma = values.trim_ascii_start().strip_prefix(b",");
        if !std::mem::replace(&mut self.has_records, true) {
            return self.encode(after_comma.unwrap_or(values));
        }
        if after_comma.is_none() && !values.first().is_some_and(u8::is_ascii_whitespace) {
            self.encode(separator)?;
        }
        self.encode(values)
    }

    /// UTF-16 was read as UTF-8, and goes back to what it was.
    fn encode(&mut self, text: &[u8]) -> io::Result<()> {
        self.out.write_all(&self.envelope.encoding.encode(text))
    }
}

impl Splitter for TextSplitter<'_> {
    fn write(&mut self, original: &(dyn Any + Send + Sync), spans: &[Range<usize>]) -> io::Result<()> {
        let text: &Vec<u8> = original.downcast_ref().ok_or(io::ErrorKind::InvalidInput)?;
        match self.envelope.json {
            Some((separator, _)) => spans.iter().try_for_each(|span| self.write_values(&text[span.clone()], separator)),
            None => spans.iter().try_for_each(|span| self.write_lines(&text[span.clone()])),
        }
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.encode(self.envelope.json.map_or(b"", |(_, end)| end))?;
        self.out.flush()
    }
}
