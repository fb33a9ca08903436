//! Finds the messages of an Arrow file or stream: its batches and its dictionaries.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, Weak};

use arrow_ipc::{DictionaryBatch, MessageHeader, RecordBatch};

use super::body::Body;
use super::dictionary::DictionaryPart;
use super::error::{corrupt, joined, length, truncated};
use super::metadata::{Metadata, bytes_at, custom};
use crate::array::ArrowField;
use crate::error::{Error, ErrorCode};
use crate::io::Region;
use crate::parallel::lock;
use crate::records::{ArrowColumns, ArrowSchema};

/// A file starts and ends with this. A stream has neither it nor a footer.
const MAGIC: &[u8] = b"ARROW1";

/// The most bytes between two messages of a file: padding, or the end mark before the footer.
const LONGEST_GAP: u64 = 64;

/// Every batch goes through all parts of its dictionaries, so their number needs a limit.
const MOST_DELTAS: usize = 4096;

pub struct Index {
    pub region: Region,
    pub schema: ArrowSchema,
    pub fields: Vec<ArrowField>,
    pub has_wide_integers: bool,
    /// The batches that have rows.
    pub batches: Vec<BatchMessage>,
    /// The messages of each dictionary, in order, by its id.
    dictionaries: BTreeMap<i64, Vec<DictionaryMessage>>,
    /// Why a stream breaks off after these batches.
    pub failure: Option<Error>,
}

pub struct BatchMessage {
    pub place: MessagePlace,
    /// Its rows, counted from the start of the input.
    pub rows: Range<u64>,
    opened: Shared<Body>,
}

/// A whole dictionary, or a delta that adds values to one.
pub struct DictionaryMessage {
    place: MessagePlace,
    batches_before: usize,
    /// How many of the messages before it are parts of the same dictionary. It is 0 unless this is a delta.
    earlier_parts: usize,
    opened: Shared<DictionaryPart>,
}

pub struct MessagePlace {
    start: u64,
    pub body: Range<u64>,
}

/// A value that lasts while any thread uses it, so that threads at one message decompress it once.
struct Shared<T>(Mutex<Weak<T>>);

impl<T> Shared<T> {
    fn new() -> Shared<T> {
        Shared(Mutex::new(Weak::new()))
    }

    fn get_or_open(&self, open: impl FnOnce() -> Result<T, Error>) -> Result<Arc<T>, Error> {
        let mut shared = lock(&self.0);
        if let Some(value) = shared.upgrade() {
            return Ok(value);
        }
        let value = Arc::new(open()?);
        *shared = Arc::downgrade(&value);
        Ok(value)
    }
}

impl Index {
    /// `read_failure` is why a pipe or a decompressor gave no more than `region`.
    pub fn read(region: Region, read_failure: Option<Error>) -> Result<Index, Error> {
        let is_file = bytes_at(&region, 0..MAGIC.len() as u64).is_ok_and(|start| start == MAGIC);
        match (is_file, read_failure) {
            (true, Some(failure)) => Err(failure),
            (true, None) => Index::of_file(region),
            (false, read_failure) => Index::of_stream(region, read_failure),
        }
    }

    fn new(region: Region, columns: ArrowColumns, is_file: bool) -> Index {
        let (ArrowColumns { schema, has_wide_integers }, footer_metadata) = (columns, Default::default());
        Index {
            region,
            fields: schema.fields().iter().map(ArrowField::new).collect(),
            schema: ArrowSchema { columns: schema, is_file, codec: None, has_deltas: false, footer_metadata },
            has_wide_integers,
            batches: Vec::new(),
            dictionaries: BTreeMap::new(),
            failure: None,
        }
    }

    /// The whole batches before any damage are kept, to be checked.
    fn of_stream(region: Region, read_failure: Option<Error>) -> Result<Index, Error> {
        let first = Metadata::of_message(&region, 0).map_err(|error| read_failure.clone().unwrap_or(error))?;
        let mut index = Index::new(region, first.columns_in_message()?, false);
        let damage = index.add_messages_from(first.end).err();
        index.failure = read_failure.or(damage);
        Ok(index)
    }

    fn add_messages_from(&mut self, mut start: u64) -> Result<(), Error> {
        while start < self.region.len() {
            let metadata = Metadata::of_message(&self.region, start)?;
            if metadata.is_end_mark() {
                return if metadata.end == self.region.len() { Ok(()) } else { Err(joined()) };
            }
            start = self.add_message(start, &metadata)?;
        }
        // Every writer ends a stream with the mark. Without it, whole batches may have been lost.
        Err(truncated("it lacks the mark that ends a stream"))
    }

    fn of_file(region: Region) -> Result<Index, Error> {
        let footer_place = find_footer(&region)?;
        let footer = Metadata::of_footer(&region, footer_place.clone())?;
        let mut index = Index::new(region, footer.columns_in_footer()?, true);
        let footer = footer.footer()?;
        index.schema.footer_metadata = custom(footer.custom_metadata());

        let mut places = vec![footer_place];
        for block in [footer.dictionaries(), footer.recordBatches()].into_iter().flatten().flatten() {
            let start = length(block.offset())? as u64;
            let metadata = Metadata::of_message(&index.region, start)?;
            places.push(start..index.add_message(start, &metadata)?);
        }

        // After `cat`, the last file's footer would be read over the first file's batches, and the
        // other batches never. So the messages must fill the file up to the footer.
        places.sort_unstable_by_key(|place| place.start);
        let is_adjacent = |pair: &[Range<u64>]| (pair[0].end..=pair[0].end + LONGEST_GAP).contains(&pair[1].start);
        if places.windows(2).all(is_adjacent) { Ok(index) } else { Err(joined()) }
    }

    /// Returns where the message's body ends.
    fn add_message(&mut self, start: u64, metadata: &Metadata) -> Result<u64, Error> {
        let message = metadata.message()?;
        let end = metadata.end.saturating_add(length(message.bodyLength())? as u64);
        if end > self.region.len() {
            return Err(truncated("it ends within a batch"));
        }
        let place = MessagePlace { start, body: metadata.end..end };
        if let Some(header) = message.header_as_record_batch() {
            self.add_batch(place, header)?;
        } else if let Some(header) = message.header_as_dictionary_batch() {
            self.add_dictionary(place, header)?;
        } else if message.header_type() == MessageHeader::Schema {
            return Err(joined());
        } else {
            return Err(corrupt("a message is no batch of rows"));
        }
        Ok(end)
    }

    fn add_batch(&mut self, place: MessagePlace, header: RecordBatch<'_>) -> Result<(), Error> {
        if self.schema.codec.is_none() {
            self.schema.codec = header.compression().map(|compression| compression.codec());
        }
        let count = length(header.length())? as u64;
        if count == 0 {
            // It will never be opened, so a length or a whole header that damage has emptied must be caught here.
            let first_column = header.nodes().into_iter().flatten().next();
            if !self.fields.is_empty() && first_column.is_none_or(|column| column.length() != 0) {
                return Err(corrupt("a batch does not fit its own length"));
            }
            return Ok(());
        }
        let end = self.rows().checked_add(count).ok_or_else(|| corrupt("it claims too many rows"))?;
        self.batches.push(BatchMessage { place, rows: self.rows()..end, opened: Shared::new() });
        Ok(())
    }

    fn add_dictionary(&mut self, place: MessagePlace, header: DictionaryBatch<'_>) -> Result<(), Error> {
        // One changed bit makes a dictionary of a batch, whose rows would then be lost.
        #[expect(deprecated, reason = "arrow-rs has no other way to a dictionary's id")]
        let is_used = !self.schema.columns.fields_with_dict_id(header.id()).is_empty();
        if !is_used || header.data().is_none_or(|values| values.nodes().is_none()) {
            return Err(corrupt("a dictionary belongs to no column"));
        }
        let messages = self.dictionaries.entry(header.id()).or_default();
        let earlier_parts = match messages.last() {
            Some(last) if header.isDelta() => last.earlier_parts + 1,
            _ => 0,
        };
        if earlier_parts > MOST_DELTAS {
            let message = format!("an Arrow dictionary has more than the limit of {MOST_DELTAS} parts");
            return Err(Error::new(ErrorCode::Limit, message));
        }
        self.schema.has_deltas |= earlier_parts > 0;
        let batches_before = self.batches.len();
        messages.push(DictionaryMessage { place, batches_before, earlier_parts, opened: Shared::new() });
        Ok(())
    }

    pub fn rows(&self) -> u64 {
        self.batches.last().map_or(0, |last| last.rows.end)
    }

    /// The number of the batch that has `row`.
    pub fn batch_of(&self, row: u64) -> usize {
        self.batches.partition_point(|batch| batch.rows.end <= row)
    }

    pub fn open_batch(&self, batch: usize) -> Result<Arc<Body>, Error> {
        let BatchMessage { place, opened, .. } = &self.batches[batch];
        opened.get_or_open(|| self.read_body(place, &self.fields))
    }

    pub fn batch_metadata(&self, batch: usize) -> Result<arrow_schema::Metadata, Error> {
        let metadata = Metadata::of_message(&self.region, self.batches[batch].place.start)?;
        Ok(custom(metadata.message()?.custom_metadata()))
    }

    /// The parts that the dictionary `id` has when `batch` is read. `values` is their one column.
    pub fn open_dictionary(
        &self,
        id: i64,
        values: &ArrowField,
        batch: usize,
    ) -> Result<Vec<Arc<DictionaryPart>>, Error> {
        let all = self.dictionaries.get(&id).map_or(&[][..], Vec::as_slice);
        let earlier = &all[..all.partition_point(|message| message.batches_before <= batch)];
        let part_count = earlier.last().map_or(0, |last| last.earlier_parts + 1);
        let open = |DictionaryMessage { place, opened, .. }: &DictionaryMessage| {
            opened.get_or_open(|| self.read_body(place, std::slice::from_ref(values)).map(DictionaryPart::new))
        };
        earlier[earlier.len() - part_count..].iter().map(open).collect()
    }

    fn read_body(&self, place: &MessagePlace, fields: &[ArrowField]) -> Result<Body, Error> {
        let metadata = Metadata::of_message(&self.region, place.start)?;
        let message = metadata.message()?;
        let header = message.header_as_record_batch().or_else(|| message.header_as_dictionary_batch()?.data());
        let header = header.ok_or_else(|| corrupt("a message has no rows"))?;
        Body::new(header, message.version(), self.region.part(place.body.clone()), fields)
    }
}

/// A file ends with its footer, the footer's length in four bytes, and the magic.
fn find_footer(region: &Region) -> Result<Range<u64>, Error> {
    let end = region.len().saturating_sub(4 + MAGIC.len() as u64);
    let length = match bytes_at(region, end..region.len())?.split_first_chunk() {
        Some((&length, MAGIC)) => u32::from_le_bytes(length),
        _ => return Err(truncated("it lacks the footer that ends a file")),
    };
    let start = end.checked_sub(length.into()).ok_or_else(|| corrupt("its footer is longer than itself"))?;
    Ok(start..end)
}
