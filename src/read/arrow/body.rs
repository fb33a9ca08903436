//! The body of one batch. Any part of any of its buffers can be read, compressed or not.

use std::io::Read;
use std::sync::OnceLock;

use arrow_ipc::{CompressionType, MetadataVersion};

use super::error::{buffer_too_short, corrupt, length};
use super::node::{BufferPlace, Node};
use crate::array::ArrowField;
use crate::error::{Error, ErrorCode};
use crate::io::{Blamed, Content, Region};

/// A larger buffer is decompressed to a temporary file.
const MOST_IN_MEMORY: u64 = 16 << 20;
const MOST_DECOMPRESSED: u64 = 64 << 30;

/// A row takes at least one bit, unless all columns have the null type. Such a batch could claim
/// billions of rows, and to go through them would never end.
const MOST_ROWS_WITHOUT_BYTES: u64 = 1 << 20;

/// The bounds on the rows that are copied at once.
const FEWEST_ROWS: usize = 16;
const MOST_ROWS: usize = 1 << 16;

pub struct Body {
    pub rows: usize,
    pub columns: Vec<Node>,
    /// Its bytes once they are decompressed.
    pub size: u64,
    region: Region,
    /// Every buffer of a compressed batch. It is empty for any other.
    compressed: Vec<CompressedBuffer>,
}

struct CompressedBuffer {
    codec: CompressionType,
    bytes: Region,
    /// `None` if the writer left it as it was, because it did not get smaller.
    decompressed_size: Option<u64>,
    decompressed: OnceLock<Result<Decompressed, Error>>,
}

enum Decompressed {
    Memory(Vec<u8>),
    File(Region),
}

impl Body {
    pub fn new(
        header: arrow_ipc::RecordBatch<'_>,
        version: MetadataVersion,
        region: Region,
        fields: &[ArrowField],
    ) -> Result<Body, Error> {
        let rows = length(header.length())?;
        let columns = Node::of_batch(header, version, fields, region.len())?;
        let mut compressed = Vec::new();
        if let Some(compression) = header.compression() {
            // `Node::of_batch` has shown that each buffer lies within the body.
            for buffer in header.buffers().into_iter().flatten() {
                let start = buffer.offset() as u64;
                let bytes = region.part(start..start + buffer.length() as u64);
                compressed.push(CompressedBuffer::new(compression.codec(), &bytes)?);
            }
        }
        let sizes = compressed.iter().map(|buffer| buffer.decompressed_size.unwrap_or(buffer.bytes.len()));
        let size = sizes.reduce(u64::saturating_add).unwrap_or(region.len());
        if rows as u64 > size.saturating_mul(8).max(MOST_ROWS_WITHOUT_BYTES) {
            return Err(corrupt("a batch claims more rows than it has room for"));
        }
        Ok(Body { rows, columns, size, region, compressed })
    }

    pub fn is_compressed(&self) -> bool {
        !self.compressed.is_empty()
    }

    /// How many of its rows take about `bytes`.
    pub fn rows_in(&self, bytes: usize) -> usize {
        let rows = bytes as f64 * self.rows as f64 / self.size.max(1) as f64;
        (rows as usize).clamp(FEWEST_ROWS, MOST_ROWS)
    }

    /// Fills `out` with the bytes of `buffer` from `start` on.
    pub fn read(&self, buffer: &BufferPlace, start: usize, out: &mut [u8]) -> Result<(), Error> {
        if out.is_empty() {
            return Ok(());
        }
        let Some(compressed) = self.compressed.get(buffer.number) else {
            return read_region(&self.region.part(buffer.bytes.start as u64..buffer.bytes.end as u64), start, out);
        };
        match compressed.decompressed.get_or_init(|| compressed.decompress()) {
            Err(error) => Err(error.clone()),
            Ok(Decompressed::File(region)) => read_region(region, start, out),
            Ok(Decompressed::Memory(bytes)) => {
                let wanted = bytes.get(start..).and_then(|rest| rest.get(..out.len()));
                out.copy_from_slice(wanted.ok_or_else(buffer_too_short)?);
                Ok(())
            }
        }
    }
}

fn read_region(region: &Region, start: usize, out: &mut [u8]) -> Result<(), Error> {
    let rest = region.after(start as u64);
    if rest.len() < out.len() as u64 {
        return Err(buffer_too_short());
    }
    rest.quiet_reader().read_exact(out).map_err(Error::reading)
}

impl CompressedBuffer {
    /// Unless it is empty, a buffer starts with its decompressed size in 8 bytes. That is -1 if the
    /// rest is not compressed.
    fn new(codec: CompressionType, stored: &Region) -> Result<CompressedBuffer, Error> {
        const NOT_COMPRESSED: [u8; 8] = (-1_i64).to_le_bytes();
        let mut prefix = NOT_COMPRESSED;
        if stored.len() > 0 {
            read_region(stored, 0, &mut prefix)?;
        }
        let decompressed_size = if prefix == NOT_COMPRESSED { None } else { Some(u64::from_le_bytes(prefix)) };
        Ok(CompressedBuffer { codec, bytes: stored.after(8), decompressed_size, decompressed: OnceLock::new() })
    }

    fn decompress(&self) -> Result<Decompressed, Error> {
        let Some(size) = self.decompressed_size else { return Ok(Decompressed::File(self.bytes.clone())) };
        if size > MOST_DECOMPRESSED {
            let message = format!("an Arrow buffer claims more than the limit of {} GiB", MOST_DECOMPRESSED >> 30);
            return Err(Error::new(ErrorCode::Limit, message));
        }
        let stored = self.bytes.quiet_reader();
        let decoder: Box<dyn Read + Send> = match self.codec {
            CompressionType::LZ4_FRAME => Box::new(lz4_flex::frame::FrameDecoder::new(stored)),
            CompressionType::ZSTD => Box::new(zstd::Decoder::new(stored).map_err(Error::reading)?),
            _ => return Err(corrupt("a batch has an unknown codec")),
        };
        // One byte more shows a buffer that is longer than it claims.
        let mut decoder = Blamed { decoder, container: "compressed Arrow" }.take(size + 1);
        let decompressed = if size > MOST_IN_MEMORY {
            Decompressed::File(Content::stream(decoder).into_region()?)
        } else {
            let mut bytes = Vec::with_capacity(size as usize + 1);
            decoder.read_to_end(&mut bytes).map_err(Error::reading)?;
            Decompressed::Memory(bytes)
        };
        if decompressed.len() != size {
            return Err(corrupt("a buffer does not decompress to its stated size"));
        }
        Ok(decompressed)
    }
}

impl Decompressed {
    fn len(&self) -> u64 {
        match self {
            Decompressed::Memory(bytes) => bytes.len() as u64,
            Decompressed::File(region) => region.len(),
        }
    }
}
