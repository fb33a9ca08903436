//! Writes records of text byte for byte, under their header and in their encoding.

use std::io::{self, BufWriter, Write};

use super::{BUFFER_SIZE, Destination};
use crate::io::Encoding;
use crate::records::Dialect;

pub struct TextWriter<'o> {
    out: Encoder<'o>,
    framing: Framing,
}

/// What keeps the records apart.
enum Framing {
    Lines(Lines),
    Json(JsonValues),
}

struct Lines {
    /// An input's last line may have no end, and must not run into the next input's first.
    is_mid_line: bool,
    /// The line end to add then: the last one that was written.
    line_end: &'static [u8],
}

struct JsonValues {
    separator: &'static [u8],
    /// What ends the document.
    closing: &'static [u8],
    has_values: bool,
}

/// All text is read as UTF-8. This turns it back into the input's encoding.
pub struct Encoder<'o> {
    out: BufWriter<Destination<'o>>,
    encoding: Encoding,
}

impl<'o> TextWriter<'o> {
    /// Writes the byte order mark and the header. A JSON document's header opens its array.
    pub fn begin(
        dialect: &Dialect,
        encoding: Encoding,
        header: &[u8],
        out: Destination<'o>,
    ) -> io::Result<TextWriter<'o>> {
        let mut out = Encoder::begin(encoding, out)?;
        let mut lines = Lines { is_mid_line: false, line_end: b"\n" };
        lines.write(header, &mut out)?;
        let json = |separator, closing| Framing::Json(JsonValues { separator, closing, has_values: false });
        let framing = match dialect {
            Dialect::JsonArray => json(b",\n", b"\n]\n"),
            Dialect::JsonSequence => json(b"\n", b"\n"),
            _ => Framing::Lines(lines),
        };
        Ok(TextWriter { out, framing })
    }

    /// Adds the text of one or more whole records.
    pub fn write(&mut self, records: &[u8]) -> io::Result<()> {
        match &mut self.framing {
            Framing::Lines(lines) => lines.write(records, &mut self.out),
            Framing::Json(values) => values.write(records, &mut self.out),
        }
    }

    /// Ends the output, and flushes it.
    pub fn finish(mut self) -> io::Result<()> {
        if let Framing::Json(values) = self.framing {
            self.out.write(values.closing)?;
        }
        self.out.flush()
    }
}

impl Lines {
    fn write(&mut self, lines: &[u8], out: &mut Encoder<'_>) -> io::Result<()> {
        let Some(last_byte) = lines.last() else { return Ok(()) };
        if self.is_mid_line {
            out.write(self.line_end)?;
        }
        self.is_mid_line = !matches!(last_byte, b'\n' | b'\r');
        if let Some(last_end) = memchr::memrchr2(b'\r', b'\n', lines) {
            self.line_end = match &lines[..=last_end] {
                [.., b'\r', b'\n'] => b"\r\n",
                [.., b'\r'] => b"\r",
                _ => b"\n",
            };
        }
        out.write(lines)
    }
}

impl JsonValues {
    /// Every value but an input's first comes with the comma and the spaces before it. Those are
    /// kept, so that the output is the same wherever batches end.
    fn write(&mut self, values: &[u8], out: &mut Encoder<'_>) -> io::Result<()> {
        let after_comma = values.trim_ascii_start().strip_prefix(b",");
        if !self.has_values {
            self.has_values = true;
            return out.write(after_comma.unwrap_or(values));
        }
        let has_own_separator = after_comma.is_some() || values.first().is_some_and(u8::is_ascii_whitespace);
        if !has_own_separator {
            out.write(self.separator)?;
        }
        out.write(values)
    }
}

impl<'o> Encoder<'o> {
    /// Writes the byte order mark.
    pub fn begin(encoding: Encoding, out: Destination<'o>) -> io::Result<Encoder<'o>> {
        let mut encoder = Encoder { out: BufWriter::with_capacity(BUFFER_SIZE, out), encoding };
        encoder.write(encoding.mark())?;
        Ok(encoder)
    }

    pub fn write(&mut self, text: &[u8]) -> io::Result<()> {
        self.out.write_all(&self.encoding.encode(text))
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
