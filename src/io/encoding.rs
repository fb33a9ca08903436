//! Turns bytes into UTF-8 text, and back.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Content, Stream, Text, magic};
use crate::lines::BOM;

/// What the byte order mark of a text names. A text with no mark is read as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Encoding(Option<&'static encoding_rs::Encoding>);

impl Encoding {
    pub fn is_utf16(self) -> bool {
        self.0.is_some_and(|encoding| encoding != UTF_8)
    }

    pub fn name(self) -> &'static str {
        self.0.unwrap_or(UTF_8).name()
    }

    /// The byte order mark that the text started with, if any, in UTF-8.
    pub fn mark(self) -> &'static [u8] {
        if self.0.is_some() { BOM } else { b"" }
    }

    /// UTF-8 `text` in this encoding. `encoding_rs` can read UTF-16, but not write it.
    pub fn encode(self, text: &[u8]) -> Cow<'_, [u8]> {
        let to_bytes = match self.0 {
            Some(encoding) if encoding == UTF_16LE => u16::to_le_bytes,
            Some(encoding) if encoding == UTF_16BE => u16::to_be_bytes,
            _ => return Cow::Borrowed(text),
        };
        String::from_utf8_lossy(text).encode_utf16().flat_map(to_bytes).collect()
    }
}

pub(super) fn decode(content: Content<'_>) -> Text<'_> {
    let Content { mut stream, region, .. } = content;
    let encoding = Encoding(encoding_rs::Encoding::for_bom(magic::head(&mut stream)).map(|(encoding, _)| encoding));
    if encoding.is_utf16() {
        let has_large_state = stream.has_large_state;
        let decoder = DecodeReaderBytesBuilder::new().strip_bom(true).build(stream);
        return Text { stream: Stream::decoded(decoder, has_large_state), region: None, encoding };
    }
    // UTF-8 goes through no decoder, so that a file of it can still be mapped.
    let mark = encoding.mark().len();
    stream.skip(mark);
    Text { stream, region: region.map(|region| region.after(mark as u64)), encoding }
}
