//! Streaming decompression. Every codec reads all of its streams, not only the first.

use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;

use super::stall::is_stall;
use super::stream::{Stalling, Stream};
use crate::error::{Error, ErrorCode};

/// `zstd --long=31` needs this, and the library refuses it by default.
const ZSTD_WINDOW_LOG: u32 = if usize::BITS > 32 { 31 } else { 30 };

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Codec {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
}

impl Codec {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn decoder<'a>(self, compressed: Stream<'a>) -> Result<impl Read + Send + 'a, Error> {
        let decoder: Box<dyn Read + Send> = match self {
            Codec::Gzip => Box::new(Gzip { member: GzDecoder::new(Stalling(compressed)), is_padded: false }),
            Codec::Xz => Box::new(lzma_rust2::XzReader::new(compressed, true)),
            Codec::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(compressed)),
            Codec::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(Stalling(compressed)).map_err(Error::reading)?;
                decoder.window_log_max(ZSTD_WINDOW_LOG).map_err(Error::reading)?;
                Box::new(decoder)
            }
        };
        Ok(Blamed { decoder, container: self.name() })
    }
}

/// The members of a gzip file, and the zeros that may follow the last to fill a block of a device.
struct Gzip<'a> {
    member: GzDecoder<Stalling<'a>>,
    is_padded: bool,
}

impl Read for Gzip<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let compressed = self.member.get_mut();
            let rest = compressed.fill_buf()?;
            match rest.iter().take_while(|&&byte| byte == 0).count() {
                0 if rest.is_empty() => return Ok(0),
                // Zeros between members may stand where a member was lost.
                0 if self.is_padded => return Err(io::Error::other("more data follows a run of zeros")),
                0 => {
                    let compressed = std::mem::replace(compressed, Stalling(Stream::new(io::empty())));
                    self.member.reset(compressed);
                }
                zeros => {
                    compressed.consume(zeros);
                    self.is_padded = true;
                }
            }
        }
    }
}

/// A decoder whose errors name its container, as in "the gzip data is truncated".
pub struct Blamed<R> {
    pub decoder: R,
    pub container: &'static str,
}

impl<R: Read> Read for Blamed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(|error| {
            let may_retry = error.kind() == io::ErrorKind::Interrupted || is_stall(&error);
            if may_retry { error } else { io::Error::other(blame(error, self.container)) }
        })
    }
}

/// Words a decoder's error. One that only passed through it, from the layer below, has its words already.
pub fn blame(error: io::Error, container: &str) -> Error {
    error.downcast().unwrap_or_else(|error| {
        let (code, state) = match error.kind() {
            io::ErrorKind::Unsupported => (ErrorCode::Unsupported, format!("cannot be read: {error}")),
            io::ErrorKind::UnexpectedEof => (ErrorCode::Corrupt, "is truncated: it ends unexpectedly".to_owned()),
            _ => (ErrorCode::Corrupt, format!("is corrupt or truncated: {error}")),
        };
        Error::new(code, format!("the {container} data {state}"))
    })
}
