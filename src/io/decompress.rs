//! Streaming decompression. Every codec reads all of its streams, not only the first.

use std::io::{self, BufRead, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;

use super::stall::is_stall;
use super::stream::{Stalling, Stream};
use crate::error::{Error, ErrorCode};

/// `zstd --long=31` needs this, and the library refuses it by default.
const ZSTD_WINDOW_LOG: u32 = if usize::BITS > 32 { 31 } else { 30 };

/// The memory that an xz stream may ask for, in KiB. `xz -9` needs 65 MiB, and the largest dictionary is 1.5 GiB.
const XZ_MEMORY: u32 = 1600 << 10;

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

    /// gzip looks back over 32 KiB, and the others over megabytes.
    pub fn has_large_state(self) -> bool {
        !matches!(self, Codec::Gzip)
    }

    pub fn decoder<'a>(self, compressed: Stream<'a>) -> Result<impl Read + Send + 'a, Error> {
        let decoder: Box<dyn Read + Send> = match self {
            Codec::Gzip => Box::new(Streams::new(GzDecoder::new(Stalling(compressed)))),
            Codec::Xz => Box::new(lzma_rust2::XzReader::new_mem_limit(compressed, true, XZ_MEMORY)),
            Codec::Bzip2 => Box::new(Streams::new(BzDecoder::new(compressed))),
            Codec::Zstd => Box::new(Streams::new(Zstd::new(compressed).map_err(Error::reading)?)),
        };
        Ok(Blamed { decoder, container: self.name() })
    }
}

/// A decoder that stops at the end of one stream.
trait OneStream: Read {
    fn compressed(&mut self) -> &mut dyn BufRead;

    /// Starts on the next stream.
    fn restart(&mut self) -> io::Result<()>;
}

impl OneStream for GzDecoder<Stalling<'_>> {
    fn compressed(&mut self) -> &mut dyn BufRead {
        self.get_mut()
    }

    fn restart(&mut self) -> io::Result<()> {
        let compressed = std::mem::replace(self.get_mut(), Stalling(Stream::new(io::empty())));
        self.reset(compressed);
        Ok(())
    }
}

impl OneStream for BzDecoder<Stream<'_>> {
    fn compressed(&mut self) -> &mut dyn BufRead {
        self.get_mut()
    }

    fn restart(&mut self) -> io::Result<()> {
        *self = BzDecoder::new(std::mem::replace(self.get_mut(), Stream::new(io::empty())));
        Ok(())
    }
}

/// The crate's own reader cannot go on after it has stopped at the end of a frame.
struct Zstd<'a> {
    compressed: Stalling<'a>,
    context: zstd::stream::raw::Decoder<'static>,
    /// The last call filled its buffer, so more may come with no further input.
    may_hold_output: bool,
    is_at_end: bool,
}

impl<'a> Zstd<'a> {
    fn new(compressed: Stream<'a>) -> io::Result<Zstd<'a>> {
        let mut context = zstd::stream::raw::Decoder::new()?;
        context.set_parameter(zstd::stream::raw::DParameter::WindowLogMax(ZSTD_WINDOW_LOG))?;
        Ok(Zstd { compressed: Stalling(compressed), context, may_hold_output: false, is_at_end: false })
    }
}

impl Read for Zstd<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use zstd::stream::raw::Operation;

        while !self.is_at_end && !buffer.is_empty() {
            let input = if self.may_hold_output { &[] } else { self.compressed.fill_buf()? };
            if input.is_empty() && !self.may_hold_output {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            let step = self.context.run_on_buffers(input, buffer)?;
            self.compressed.consume(step.bytes_read);
            self.is_at_end = step.remaining == 0;
            self.may_hold_output = !self.is_at_end && step.bytes_written == buffer.len();
            if step.bytes_written > 0 {
                return Ok(step.bytes_written);
            }
        }
        Ok(0)
    }
}

impl OneStream for Zstd<'_> {
    fn compressed(&mut self) -> &mut dyn BufRead {
        &mut self.compressed
    }

    fn restart(&mut self) -> io::Result<()> {
        self.is_at_end = false;
        Ok(())
    }
}

/// The streams of a file, and the zeros that may follow the last to fill a block of a device.
struct Streams<D> {
    decoder: D,
    is_padded: bool,
}

impl<D> Streams<D> {
    fn new(decoder: D) -> Streams<D> {
        Streams { decoder, is_padded: false }
    }
}

impl<D: OneStream> Read for Streams<D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.decoder.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let compressed = self.decoder.compressed();
            let rest = compressed.fill_buf()?;
            match rest.iter().take_while(|&&byte| byte == 0).count() {
                0 if rest.is_empty() => return Ok(0),
                // Zeros between streams may stand where a stream was lost.
                0 if self.is_padded => return Err(io::Error::other("more data follows a run of zeros")),
                0 => self.decoder.restart()?,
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
            // The zstd library tells so only in words.
            kind if kind == io::ErrorKind::OutOfMemory || error.to_string().contains("memory") => {
                (ErrorCode::Limit, "needs a larger window than the limit, or than there is memory for".to_owned())
            }
            io::ErrorKind::UnexpectedEof => (ErrorCode::Corrupt, "is truncated: it ends unexpectedly".to_owned()),
            _ => (ErrorCode::Corrupt, format!("is corrupt or truncated: {error}")),
        };
        Error::new(code, format!("the {container} data {state}"))
    })
}
