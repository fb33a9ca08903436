//! Sends each record's own bytes to the valid output or the invalid one.

use std::io::{self, Write};

use crate::io::Encoding;
use crate::lines::BOM;

/// The bytes of one chunk's records, sorted by verdict.
#[derive(Default)]
pub struct Parts {
    pub valid: Vec<u8>,
    pub invalid: Vec<u8>,
}

pub struct SplitWriter<'a> {
    out: &'a mut (dyn Write + Send),
    /// The first input's, once the output has begun.
    encoding: Option<Encoding>,
    /// An input's last line may have no end, and must not run into the next input's first.
    mid_line: bool,
    /// The one to add then: the last that was written.
    line_end: &'static [u8],
}

impl<'a> SplitWriter<'a> {
    pub fn new(out: &'a mut (dyn Write + Send)) -> SplitWriter<'a> {
        SplitWriter { out, encoding: None, mid_line: false, line_end: b"\n" }
    }

    /// Writes the first input's byte order mark and header. Later inputs share them.
    pub fn begin(&mut self, encoding: Encoding, header: Option<&[u8]>) -> io::Result<()> {
        if self.encoding.is_some() {
            return Ok(());
        }
        self.encoding = Some(encoding);
        if encoding != Encoding::Bytes {
            self.encode(BOM)?;
        }
        self.write(header.unwrap_or_default())
    }

    pub fn write(&mut self, records: &[u8]) -> io::Result<()> {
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

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// UTF-16 was read as UTF-8, and goes back to what it was.
    fn encode(&mut self, text: &[u8]) -> io::Result<()> {
        let to_bytes = match self.encoding {
            Some(Encoding::Utf16Le) => u16::to_le_bytes,
            Some(Encoding::Utf16Be) => u16::to_be_bytes,
            _ => return self.out.write_all(text),
        };
        self.out.write_all(&String::from_utf8_lossy(text).encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>())
    }
}
