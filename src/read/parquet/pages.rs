//! Gives the `parquet` crate its bytes, and stops it from trusting what a page claims.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::Bytes;
use parquet::basic::Encoding;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

use crate::error::{Error, ErrorCode};
use crate::io::{Region, RegionReader};

/// Rows are decoded this many at a time, counted from their group's start. A damaged page then
/// ends the run at the same row however the work was divided.
pub const SLAB: usize = 256;

/// A page is decompressed whole. Writers aim for 1 MiB, and some go up to 100.
const PAGE_LIMIT: usize = 256 << 20;

/// The memory that the pages under one slab of rows may take.
const SLAB_LIMIT: usize = 2 * PAGE_LIMIT;

pub struct File {
    region: Region,
    /// Set when reads are of pages: how many bytes their column has in all.
    column_size: Option<u64>,
}

impl File {
    pub fn new(region: Region) -> File {
        File { region, column_size: None }
    }

    pub fn pages(&self, group: &RowGroupMetaData, column: usize, spent: Spent) -> Result<Box<dyn PageReader>> {
        let chunk = group.column(column);
        let file = File { region: self.region.clone(), column_size: Some(chunk.uncompressed_size().unsigned_abs()) };
        let pages = SerializedPageReader::new(Arc::new(file), chunk, usize::try_from(group.num_rows())?, None)?;
        Ok(Box::new(Budgeted { pages, spent, depth: chunk.column_descr().max_rep_level() }))
    }
}

impl Length for File {
    fn len(&self) -> u64 {
        self.region.len()
    }
}

impl ChunkReader for File {
    type T = Header;

    fn get_read(&self, start: u64) -> Result<Header> {
        let reader = BufReader::with_capacity(1024, self.region.after(start).quiet_reader());
        Ok(Header { reader, unverified: self.column_size })
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        let region = self.region.after(start);
        if length as u64 > region.len() {
            return Err(ParquetError::EOF("a page lies past the end of the file".to_owned()));
        }
        verify_size(length as u64, u64::MAX).map_err(external)?;
        let mut bytes = vec![0; length];
        region.quiet_reader().read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

/// Looks at a page header before the crate does. That waits for the first read, because the crate
/// also asks for readers that it never uses, at places where no header is.
pub struct Header {
    reader: BufReader<RegionReader>,
    unverified: Option<u64>,
}

impl Read for Header {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(column_size) = self.unverified.take() {
            let claimed =
                claimed_size(self.reader.fill_buf()?).ok_or_else(|| io::Error::other("a page header is damaged"))?;
            verify_size(claimed, column_size).map_err(io::Error::other)?;
        }
        self.reader.read(buffer)
    }
}

/// A header starts with the page's type and its uncompressed size, in Thrift's compact form.
fn claimed_size(header: &[u8]) -> Option<u64> {
    const NEXT_I32: u8 = 0x15;
    let [NEXT_I32, _, NEXT_I32, rest @ ..] = header else { return None };
    varint(&mut &*rest).map(|zigzag| zigzag >> 1)
}

fn verify_size(claimed: u64, column_size: u64) -> std::result::Result<(), Error> {
    if claimed > PAGE_LIMIT as u64 {
        let message = format!("a Parquet page claims {claimed} bytes, over the limit of {} MiB", PAGE_LIMIT >> 20);
        return Err(Error::new(ErrorCode::Limit, message));
    }
    // Small sizes do no harm, so a writer whose totals are off is forgiven those.
    if claimed > column_size.max(16 << 20) {
        return Err(Error::new(ErrorCode::Corrupt, "a Parquet page claims more bytes than its whole column has"));
    }
    Ok(())
}

pub fn external(error: Error) -> ParquetError {
    ParquetError::External(Box::new(error))
}

/// The memory taken by the pages loaded since the last reset.
#[derive(Clone, Default)]
pub struct Spent(Arc<AtomicUsize>);

impl Spent {
    pub fn reset(&self) {
        self.0.store(0, Relaxed);
    }
}

struct Budgeted {
    pages: SerializedPageReader<File>,
    spent: Spent,
    /// How many lists deep its values lie.
    depth: i16,
}

impl PageReader for Budgeted {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        // The crate takes a page of no values, which pyarrow writes, for the end of the column.
        let is_empty = |page: &Result<Page>| page.as_ref().is_ok_and(|it| it.is_data_page() && it.num_values() == 0);
        let Some(page) = self.pages.find(|page| !is_empty(page)).transpose()? else { return Ok(None) };
        let (bytes, values) = (page.buffer().len(), page.num_values() as usize);
        if page.is_dictionary_page() && values > bytes {
            return Err(ParquetError::General("a dictionary claims more values than it has bytes".to_owned()));
        }
        // A few bytes of run lengths can claim a list of billions.
        let cost = bytes + if self.depth > 0 { most_in_slab(&page, self.depth).saturating_mul(12) } else { 0 };
        if self.spent.0.fetch_add(cost, Relaxed).saturating_add(cost) > SLAB_LIMIT {
            let message = format!("a few Parquet rows need more than the limit of {} MiB", SLAB_LIMIT >> 20);
            return Err(external(Error::new(ErrorCode::Limit, message)));
        }
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        loop {
            match self.pages.peek_next_page()? {
                Some(PageMetadata { num_levels: Some(0), is_dict: false, .. }) => self.pages.skip_next_page()?,
                next => return Ok(next),
            }
        }
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.pages.skip_next_page()
    }
}

impl Iterator for Budgeted {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}

/// The most values that a slab of rows can take from a page of lists. DuckDB puts a whole row
/// group in one page, and only the rows that are asked for are decoded.
fn most_in_slab(page: &Page, depth: i16) -> usize {
    let values = page.num_values() as usize;
    let repetitions = match page {
        _ if values < 4 << 20 => None,
        Page::DataPage { buf, rep_level_encoding: Encoding::RLE, .. } => {
            buf.split_first_chunk().and_then(|(&length, rest)| rest.get(..u32::from_le_bytes(length) as usize))
        }
        Page::DataPageV2 { buf, rep_levels_byte_len, .. } => buf.get(..*rep_levels_byte_len as usize),
        _ => None,
    };
    let longest = repetitions.and_then(|levels| longest_row(levels, depth.ilog2() as usize + 1, values));
    longest.map_or(values, |longest| values.min(longest.saturating_mul(SLAB)))
}

/// The most values from one repetition level of 0 to the next. The levels are runs, each of one
/// level or of levels that are packed in `width` bits.
fn longest_row(mut levels: &[u8], width: usize, values: usize) -> Option<usize> {
    let (mut longest, mut row, mut seen) = (0, 0_usize, 0_usize);
    while seen < values {
        let header = varint(&mut levels)? as usize;
        let count = (header >> 1).checked_mul(if header & 1 == 1 { 8 } else { 1 }).filter(|&count| count > 0)?;
        let mut add = |is_start: bool, count: usize| {
            row = if is_start { 1 } else { row.saturating_add(count) };
            longest = longest.max(row);
        };
        if header & 1 == 0 {
            add(levels.split_off(..width.div_ceil(8))?.iter().all(|&byte| byte == 0), count);
        } else {
            let packed = levels.split_off(..(count / 8).checked_mul(width)?)?;
            let is_clear = |bit: usize| packed[bit / 8] >> (bit % 8) & 1 == 0;
            (0..count).for_each(|nth| add((nth * width..(nth + 1) * width).all(is_clear), 1));
        }
        seen = seen.saturating_add(count);
    }
    Some(longest)
}

/// Takes a number of at most 32 bits, stored seven bits to a byte, from the front of `bytes`.
fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(5).position(|byte| byte & 0x80 == 0)? + 1;
    Some(bytes.split_off(..length)?.iter().rev().fold(0, |value, &byte| value << 7 | u64::from(byte & 0x7F)))
}

pub fn corrupt(cause: &dyn std::fmt::Display) -> Error {
    Error::new(ErrorCode::Corrupt, format!("the Parquet file is corrupt or truncated: {cause}"))
}

/// Runs the crate's code, which has been known to panic on corrupt files.
pub fn guarded<T>(read: impl FnOnce() -> Result<T>) -> std::result::Result<T, Error> {
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(read)) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(ParquetError::External(cause))) => Err(match cause.downcast::<io::Error>() {
            Ok(cause) => cause.downcast().unwrap_or_else(|cause| corrupt(&cause)),
            Err(cause) => cause.downcast().map_or_else(|cause| corrupt(&cause), |ours| *ours),
        }),
        Ok(Err(ParquetError::General(cause) | ParquetError::EOF(cause))) => Err(corrupt(&cause)),
        Ok(Err(cause)) => Err(corrupt(&cause)),
        Err(_) => Err(corrupt(&"its pages cannot be decoded")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_row_spans_runs_of_both_kinds() {
        // Eight packed levels with a 0 first, a run of 200 ones, and three zeros.
        let levels = [0x03, 0xFE, 0x90, 0x03, 0x01, 0x06, 0x00];
        assert_eq!(longest_row(&levels, 1, 211), Some(208));
        assert_eq!(longest_row(&levels, 1, 212), None);
        // With two bits: 0 2 2 1, 2 0 2 2.
        assert_eq!(longest_row(&[0x03, 0b0110_1000, 0b1010_0010], 2, 8), Some(5));
    }
}
