//! Reads the metadata of a message or a footer, within limits. `arrow_ipc` parses it.

use std::io::{BufReader, Read};
use std::ops::Range;
use std::sync::Arc;

use arrow_ipc::{Endianness, Footer, KeyValue, Message};
use flatbuffers::{InvalidFlatbuffer, VerifierOptions};

use super::error::{corrupt, truncated};
use super::wide_integers;
use crate::error::{Error, ErrorCode};
use crate::io::Region;
use crate::records::ArrowColumns;

/// Stands before the length of each message's metadata, since Arrow 0.15.
const CONTINUATION: [u8; 4] = [0xFF; 4];

const MOST_BYTES: usize = 64 << 20;
const MOST_LEVELS: usize = 64;

/// Metadata can refer to one of its parts many times, so a few bytes can stand for a huge schema.
const LIMITS: VerifierOptions = VerifierOptions {
    // The message and the schema are above the fields, and a dictionary and its keys' type are below.
    max_depth: MOST_LEVELS + 4,
    max_tables: 1_000_000,
    max_apparent_size: MOST_BYTES,
    ignore_missing_null_terminator: true,
};

/// The bytes that describe a message, or those of a file's footer.
pub struct Metadata {
    bytes: Vec<u8>,
    /// Where they end in the input. A message's body starts there.
    pub end: u64,
}

impl Metadata {
    /// Reads that of the message at `start`.
    pub fn of_message(region: &Region, start: u64) -> Result<Metadata, Error> {
        // One small read usually brings in the length and the metadata together.
        let mut reader = BufReader::with_capacity(512, region.after(start).quiet_reader());
        let mut end = start;
        let mut read = |length: u64| {
            end = end.saturating_add(length);
            if end > region.len() {
                return Err(truncated("it ends within a message"));
            }
            read_bytes(&mut reader, length)
        };
        let mut length = read(4)?;
        if length == CONTINUATION {
            length = read(4)?;
        }
        let bytes = read(u32::from_le_bytes([length[0], length[1], length[2], length[3]]).into())?;
        Ok(Metadata { bytes, end })
    }

    pub fn of_footer(region: &Region, place: Range<u64>) -> Result<Metadata, Error> {
        Ok(Metadata { end: place.end, bytes: bytes_at(region, place)? })
    }

    /// A stream ends with a message that has no metadata.
    pub fn is_end_mark(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn message(&self) -> Result<Message<'_>, Error> {
        arrow_ipc::root_as_message_with_opts(&LIMITS, &self.bytes).map_err(|error| unparsed(&error))
    }

    pub fn footer(&self) -> Result<Footer<'_>, Error> {
        arrow_ipc::root_as_footer_with_opts(&LIMITS, &self.bytes).map_err(|error| unparsed(&error))
    }

    pub fn columns_in_message(&self) -> Result<ArrowColumns, Error> {
        self.columns(|metadata| Ok(metadata.message()?.header_as_schema()))
    }

    pub fn columns_in_footer(&self) -> Result<ArrowColumns, Error> {
        self.columns(|metadata| Ok(metadata.footer()?.schema()))
    }

    fn columns(
        &self,
        find: fn(&Metadata) -> Result<Option<arrow_ipc::Schema<'_>>, Error>,
    ) -> Result<ArrowColumns, Error> {
        let no_schema = || corrupt("it has no schema");
        let stored = find(self)?.ok_or_else(no_schema)?;
        if stored.endianness() != Endianness::Little {
            return Err(Error::new(ErrorCode::Unsupported, "this Arrow data is big-endian, which is not read"));
        }
        let places = wide_integers::find(stored);
        let replaced = Metadata { bytes: wide_integers::replace(&self.bytes, &places), end: self.end };
        let readable = if places.is_empty() { stored } else { find(&replaced)?.ok_or_else(no_schema)? };
        let schema = arrow_ipc::convert::try_fb_to_schema(readable)
            .map_err(|error| corrupt(format!("a column has no valid type ({error})")))?;
        Ok(ArrowColumns { schema: Arc::new(schema), has_wide_integers: !places.is_empty() })
    }
}

/// The schema in `message`, which is how a Parquet file keeps one.
#[cfg(feature = "parquet")]
pub fn embedded_columns(message: &[u8]) -> Option<ArrowColumns> {
    let after_length = message.strip_prefix(&CONTINUATION).unwrap_or(message).get(4..)?;
    Metadata { bytes: after_length.to_vec(), end: 0 }.columns_in_message().ok()
}

/// The writer's own keys and values, in a footer or a message.
pub fn custom<'m>(entries: Option<impl IntoIterator<Item = KeyValue<'m>>>) -> arrow_schema::Metadata {
    entries.into_iter().flatten().filter_map(|entry| Some((entry.key()?, entry.value()?))).collect()
}

pub fn bytes_at(region: &Region, place: Range<u64>) -> Result<Vec<u8>, Error> {
    read_bytes(&mut region.after(place.start).quiet_reader(), place.end - place.start)
}

fn read_bytes(reader: &mut impl Read, length: u64) -> Result<Vec<u8>, Error> {
    if length > MOST_BYTES as u64 {
        return Err(corrupt(format!("its metadata claims more than the limit of {} MiB", MOST_BYTES >> 20)));
    }
    let mut bytes = vec![0; length as usize];
    reader.read_exact(&mut bytes).map_err(Error::reading)?;
    Ok(bytes)
}

fn unparsed(error: &InvalidFlatbuffer) -> Error {
    match error {
        InvalidFlatbuffer::DepthLimitReached
        | InvalidFlatbuffer::TooManyTables
        | InvalidFlatbuffer::ApparentSizeTooLarge => {
            let limits = format!("{MOST_LEVELS} levels, a million fields and types, or {} MiB", MOST_BYTES >> 20);
            Error::new(ErrorCode::Limit, format!("the Arrow schema is past the limit of {limits}"))
        }
        _ => corrupt("its metadata cannot be parsed"),
    }
}
