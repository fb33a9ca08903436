//! A file, and the compression on the way to it.

use std::fs::File;
use std::io::{self, Write};

use flate2::write::GzEncoder;

use super::name::Compression;

pub enum Encoder {
    Plain(File),
    Gzip(Box<GzEncoder<File>>),
    Zstd(zstd::Encoder<'static, File>),
}

impl Encoder {
    pub fn new(file: File, compression: Option<Compression>) -> io::Result<Encoder> {
        Ok(match compression {
            None => Encoder::Plain(file),
            Some(Compression::Gzip) => Encoder::Gzip(Box::new(GzEncoder::new(file, flate2::Compression::default()))),
            Some(Compression::Zstd) => {
                let mut encoder = zstd::Encoder::new(file, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Encoder::Zstd(encoder)
            }
        })
    }

    pub fn file(&self) -> &File {
        match self {
            Encoder::Plain(file) => file,
            Encoder::Gzip(encoder) => encoder.get_ref(),
            Encoder::Zstd(encoder) => encoder.get_ref(),
        }
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Encoder::Plain(file) => write_waiting(file, bytes),
            Encoder::Gzip(encoder) => encoder.write(bytes),
            Encoder::Zstd(encoder) => encoder.write(bytes),
        }
    }

    /// Writes what is still buffered, and the trailer.
    pub fn finish(self) -> io::Result<File> {
        match self {
            Encoder::Plain(file) => Ok(file),
            Encoder::Gzip(encoder) => encoder.finish(),
            Encoder::Zstd(encoder) => encoder.finish(),
        }
    }
}

/// Standard output may be a pipe that another program has made non-blocking.
fn write_waiting(file: &mut File, bytes: &[u8]) -> io::Result<usize> {
    #[cfg(unix)]
    loop {
        use rustix::event::{PollFd, PollFlags, poll};

        match file.write(bytes) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                poll(&mut [PollFd::new(&*file, PollFlags::OUT)], None)?;
            }
            outcome => return outcome,
        }
    }
    #[cfg(not(unix))]
    file.write(bytes)
}
