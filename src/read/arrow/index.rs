//! Finds the messages of an Arrow file or stream.

use std::collections::BTreeMap;
use std::io::{BufReader, Read};
use std::ops::Range;
use std::sync::{Arc, Mutex, Weak};

use polars_arrow_format::ipc::planus::ReadAsRoot;
use polars_arrow_format::ipc::{self, MessageHeaderRef};

use super::body::Body;
use super::schema::{self, Field};
use super::{corrupt, malformed, size};
use crate::error::{Error, ErrorCode};
use crate::io::Region;
use crate::parallel::lock;

pub const MAGIC: &[u8] = b"ARROW1";

/// Stands before the length of each message's metadata.
pub const CONTINUATION: [u8; 4] = [0xFF; 4];

const LONGEST_METADATA: u64 = 64 << 20;

/// Each part of a dictionary is looked at for each batch.
const MOST_DELTAS: usize = 4096;

pub struct Index {
    pub region: Region,
    /// It has the magic and the footer, which a stream lacks.
    pub is_file: bool,
    pub schema: ipc::Schema,
    pub fields: Vec<Field>,
    /// Those that have rows, each with the number of rows up to its end.
    pub batches: Vec<(Message, u64)>,
    /// For each id, its messages in order, each with how many batches come before it.
    dictionaries: BTreeMap<i64, Vec<(Message, usize)>>,
    pub codec: Option<ipc::CompressionType>,
    /// What ends a stream after these batches.
    pub failure: Option<Error>,
}

pub struct Message {
    pub start: u64,
    pub body: Range<u64>,
    /// For a dictionary, how many messages before it have its earlier parts.
    earlier_parts: usize,
    /// Threads that work on one batch decompress it once.
    shared: Mutex<Weak<Body>>,
}

impl Index {
    /// `broken` is why a pipe or a decompressor gave no more than `region`.
    pub fn read(region: Region, broken: Option<Error>) -> Result<Index, Error> {
        if bytes_in(&region, 0..MAGIC.len() as u64).is_ok_and(|start| start == MAGIC) {
            return broken.map_or_else(|| Index::of_file(region), Err);
        }
        let (metadata, end) = metadata_at(&region, 0).map_err(|error| broken.clone().unwrap_or(error))?;
        let MessageHeaderRef::Schema(schema) = parse(&metadata)?.0 else { return Err(corrupt("it has no schema")) };
        let mut index = Index::new(region, false, schema)?;
        index.failure = broken.or(index.scan(end).err());
        Ok(index)
    }

    fn new(region: Region, is_file: bool, schema: ipc::SchemaRef<'_>) -> Result<Index, Error> {
        let ((schema, fields), (batches, dictionaries, codec, failure)) = (schema::read(schema)?, Default::default());
        Ok(Index { region, is_file, schema, fields, batches, dictionaries, codec, failure })
    }

    fn scan(&mut self, mut start: u64) -> Result<(), Error> {
        loop {
            // Every writer ends a stream with a mark. Without one, whole batches may be lost.
            if start == self.region.len() {
                return Err(truncated("it lacks the mark that ends a stream"));
            }
            match metadata_at(&self.region, start)? {
                (metadata, end) if metadata.is_empty() => {
                    return if end == self.region.len() { Ok(()) } else { Err(joined()) };
                }
                (metadata, end) => start = self.add(start..end, &metadata)?,
            }
        }
    }

    fn of_file(region: Region) -> Result<Index, Error> {
        let trailer = region.len().saturating_sub(10);
        let length = match bytes_in(&region, trailer..region.len())?.split_first_chunk() {
            Some((&length, MAGIC)) => u64::from(u32::from_le_bytes(length)),
            _ => return Err(truncated("it lacks the footer that ends a file")),
        };
        let footer_start = trailer.checked_sub(length).ok_or_else(|| corrupt("its footer is longer than itself"))?;
        let footer = bytes_in(&region, footer_start..trailer)?;
        let footer = ipc::FooterRef::read_as_root(&footer).map_err(malformed)?;
        let schema = footer.schema().map_err(malformed)?.ok_or_else(|| corrupt("it has no schema"))?;
        let (mut index, mut starts, mut ends) = (Index::new(region, true, schema)?, Vec::new(), Vec::new());
        for blocks in [footer.dictionaries(), footer.record_batches()] {
            for block in blocks.map_err(malformed)?.into_iter().flatten() {
                let start = size(block.offset())? as u64;
                let (metadata, end) = metadata_at(&index.region, start)?;
                starts.push(start);
                ends.push(index.add(start..end, &metadata)?);
            }
        }
        // After `cat`, the last file's footer would be read over the first one's batches, and the others never.
        starts.push(footer_start);
        starts.sort_unstable();
        ends.sort_unstable();
        let follows = |(&start, &end): (&u64, &u64)| start.checked_sub(end).is_some_and(|gap| gap <= 64);
        if starts[1..].iter().zip(&ends).all(follows) { Ok(index) } else { Err(joined()) }
    }

    /// Notes the message whose metadata lies at `place`, and returns where its body ends.
    fn add(&mut self, place: Range<u64>, metadata: &[u8]) -> Result<u64, Error> {
        let (header, length) = parse(metadata)?;
        let body = place.end..place.end.saturating_add(length);
        if body.end > self.region.len() {
            return Err(truncated("it ends within a batch"));
        }
        let mut message =
            Message { start: place.start, body: body.clone(), earlier_parts: 0, shared: Mutex::default() };
        match header {
            MessageHeaderRef::RecordBatch(batch) => {
                let codec = batch.compression().and_then(|it| it.map(|it| it.codec()).transpose());
                self.codec = self.codec.or(codec.map_err(malformed)?);
                let rows = size(batch.length().map_err(malformed)?)? as u64;
                // A batch with no rows is never opened, so its columns must not have any.
                if rows == 0
                    && batch.nodes().map_err(malformed)?.into_iter().flatten().take(1).any(|it| it.length() != 0)
                {
                    return Err(corrupt("a batch does not fit its own length"));
                }
                let end = self.rows().checked_add(rows).ok_or_else(|| corrupt("it claims too many rows"))?;
                self.batches.extend((rows > 0).then_some((message, end)));
            }
            MessageHeaderRef::DictionaryBatch(dictionary) => {
                let parts = self.dictionaries.entry(dictionary.id().map_err(malformed)?).or_default();
                if dictionary.is_delta().map_err(malformed)? {
                    message.earlier_parts = parts.last().map_or(0, |(last, _)| last.earlier_parts + 1);
                }
                if message.earlier_parts > MOST_DELTAS {
                    let message = format!("an Arrow dictionary has more than the limit of {MOST_DELTAS} parts");
                    return Err(Error::new(ErrorCode::Limit, message));
                }
                parts.push((message, self.batches.len()));
            }
            MessageHeaderRef::Schema(_) => return Err(joined()),
            _ => return Err(corrupt("a message is no batch of rows")),
        }
        Ok(body.end)
    }

    pub fn rows(&self) -> u64 {
        self.batches.last().map_or(0, |&(_, end)| end)
    }

    /// The batch that has `row`, and its rows.
    pub fn batch_of(&self, row: u64) -> (usize, Range<u64>) {
        let batch = self.batches.partition_point(|&(_, end)| end <= row);
        (batch, batch.checked_sub(1).map_or(0, |before| self.batches[before].1)..self.batches[batch].1)
    }

    /// The ids of the dictionaries, each with the messages that make it up at `batch`.
    pub fn dictionaries_at(&self, batch: usize) -> impl Iterator<Item = (i64, &[(Message, usize)])> {
        self.dictionaries.iter().map(move |(&id, all)| {
            let known = &all[..all.partition_point(|&(_, before)| before <= batch)];
            (id, &known[known.len() - known.last().map_or(0, |(last, _)| last.earlier_parts + 1)..])
        })
    }

    /// The body of `message`, whose columns are `fields`.
    pub fn body(&self, message: &Message, fields: &[Field]) -> Result<Arc<Body>, Error> {
        let mut shared = lock(&message.shared);
        if let Some(body) = shared.upgrade() {
            return Ok(body);
        }
        let (metadata, _) = metadata_at(&self.region, message.start)?;
        let header = match parse(&metadata)?.0 {
            MessageHeaderRef::RecordBatch(batch) => Some(batch),
            MessageHeaderRef::DictionaryBatch(dictionary) => dictionary.data().map_err(malformed)?,
            _ => None,
        };
        let header = header.ok_or_else(|| corrupt("a message has no rows"))?.try_into().map_err(malformed)?;
        let body = Arc::new(Body::new(&header, self.region.part(message.body.clone()), fields)?);
        *shared = Arc::downgrade(&body);
        Ok(body)
    }
}

/// The metadata of the message at `start`, and where it ends. It is empty at the end of a stream.
fn metadata_at(region: &Region, start: u64) -> Result<(Vec<u8>, u64), Error> {
    let (mut reader, mut end) = (BufReader::with_capacity(512, region.after(start).quiet_reader()), start);
    let mut read = |length: u64| {
        end = end.saturating_add(length);
        if end > region.len() {
            return Err(truncated("it ends within a message"));
        }
        read_metadata(&mut reader, length)
    };
    let mut length = read(4)?;
    // Files from before Arrow 0.15 lack it.
    if length == CONTINUATION {
        length = read(4)?;
    }
    Ok((read(length.iter().rfold(0, |length, &byte| length << 8 | u64::from(byte)))?, end))
}

fn bytes_in(region: &Region, range: Range<u64>) -> Result<Vec<u8>, Error> {
    read_metadata(&mut region.after(range.start).quiet_reader(), range.end - range.start)
}

fn read_metadata(reader: &mut impl Read, length: u64) -> Result<Vec<u8>, Error> {
    if length > LONGEST_METADATA {
        return Err(corrupt("its metadata claims more than the limit of 64 MiB"));
    }
    let mut bytes = vec![0; length as usize];
    reader.read_exact(&mut bytes).map_err(Error::reading).map(|()| bytes)
}

/// A message's header, and the length of its body.
fn parse(metadata: &[u8]) -> Result<(MessageHeaderRef<'_>, u64), Error> {
    let message = ipc::MessageRef::read_as_root(metadata).map_err(malformed)?;
    let header = message.header().map_err(malformed)?.ok_or_else(|| corrupt("a message has no header"))?;
    Ok((header, size(message.body_length().map_err(malformed)?)? as u64))
}

fn truncated(cause: &str) -> Error {
    Error::new(ErrorCode::Corrupt, format!("the Arrow data is truncated: {cause}"))
}

fn joined() -> Error {
    corrupt("it has data outside its batches, as when several files are joined together; name each as an input")
}
