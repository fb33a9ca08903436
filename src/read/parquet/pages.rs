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

use super::error::external;
use crate::error::{Error, ErrorCode};
use crate::io::{Region, RegionReader};

/// Rows are decoded this many at a time, counted from their group's start. A damaged page then
/// ends the run at the same row however the work was divided.
pub const ROWS_AT_ONCE: usize = 256;

/// A page is decompressed whole. Writers aim for 1 MiB, and some go up to 100.
const PAGE_LIMIT: usize = 256 << 20;

/// The memory that the pages under so many rows may take.
const ROWS_LIMIT: usize = 2 * PAGE_LIMIT;

/// The memory that a list's item takes once it is decoded: two levels, and a value of up to 8 bytes.
const BYTES_PER_ITEM: usize = 12;

/// A page may claim this many bytes whatever its column's total says. Some writers' totals are off.
const ALWAYS_ALLOWED: u64 = 16 << 20;

/// From this many values on, a page of lists is searched for its longest row. With fewer, the
/// whole page is well within the limit.
const MANY_VALUES: usize = 4 << 20;

/// The pages of one leaf column in one row group. The memory that they take is added to `used`.
pub fn open_pages(
    region: &Region,
    group: &RowGroupMetaData,
    leaf: usize,
    used: MemoryUsed,
) -> Result<Box<dyn PageReader>> {
    let chunk = group.column(leaf);
    let bytes = CheckedRegion { region: region.clone(), column_size: Some(chunk.uncompressed_size().unsigned_abs()) };
    let pages = SerializedPageReader::new(Arc::new(bytes), chunk, usize::try_from(group.num_rows())?, None)?;
    Ok(Box::new(LimitedPages { pages, used, list_depth: chunk.column_descr().max_rep_level() }))
}

/// The bytes of a file. It refuses reads, and page headers, that would take too much memory.
pub struct CheckedRegion {
    region: Region,
    /// When pages are read, how many bytes their column has in all.
    column_size: Option<u64>,
}

impl CheckedRegion {
    pub fn new(region: &Region) -> CheckedRegion {
        CheckedRegion { region: region.clone(), column_size: None }
    }
}

impl Length for CheckedRegion {
    fn len(&self) -> u64 {
        self.region.len()
    }
}

impl ChunkReader for CheckedRegion {
    type T = HeaderReader;

    fn get_read(&self, start: u64) -> Result<HeaderReader> {
        let reader = BufReader::with_capacity(1024, self.region.after(start).quiet_reader());
        Ok(HeaderReader { reader, column_size: self.column_size })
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
pub struct HeaderReader {
    reader: BufReader<RegionReader>,
    /// It is taken when the header is verified.
    column_size: Option<u64>,
}

impl Read for HeaderReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(column_size) = self.column_size.take() {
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
    if claimed > column_size.max(ALWAYS_ALLOWED) {
        return Err(Error::new(ErrorCode::Corrupt, "a Parquet page claims more bytes than its whole column has"));
    }
    Ok(())
}

/// The memory taken by the pages loaded since the last reset.
#[derive(Clone, Default)]
pub struct MemoryUsed(Arc<AtomicUsize>);

impl MemoryUsed {
    pub fn reset(&self) {
        self.0.store(0, Relaxed);
    }

    /// Returns the new total.
    fn add(&self, bytes: usize) -> usize {
        self.0.fetch_add(bytes, Relaxed).saturating_add(bytes)
    }
}

/// Fails once the pages for one run of rows would take more than [`ROWS_LIMIT`].
struct LimitedPages {
    pages: SerializedPageReader<CheckedRegion>,
    used: MemoryUsed,
    /// How many lists deep its values lie.
    list_depth: i16,
}

impl PageReader for LimitedPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        // The crate takes a page of no values, which pyarrow writes, for the end of the column.
        let is_empty =
            |page: &Result<Page>| page.as_ref().is_ok_and(|page| page.is_data_page() && page.num_values() == 0);
        let Some(page) = self.pages.find(|page| !is_empty(page)).transpose()? else { return Ok(None) };
        let (bytes, values) = (page.buffer().len(), page.num_values() as usize);
        if page.is_dictionary_page() && values > bytes {
            return Err(ParquetError::General("a dictionary claims more values than it has bytes".to_owned()));
        }
        // A few bytes of run lengths can claim a list of billions.
        let items = if self.list_depth > 0 { most_items_at_once(&page, self.list_depth) } else { 0 };
        if self.used.add(items.saturating_mul(BYTES_PER_ITEM).saturating_add(bytes)) > ROWS_LIMIT {
            let message = format!("a few Parquet rows need more than the limit of {} MiB", ROWS_LIMIT >> 20);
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

impl Iterator for LimitedPages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}

/// The most values that [`ROWS_AT_ONCE`] rows can take from a page of lists. DuckDB puts a whole row
/// group in one page, and only the rows that are asked for are decoded.
fn most_items_at_once(page: &Page, list_depth: i16) -> usize {
    let values = page.num_values() as usize;
    if values < MANY_VALUES {
        return values;
    }
    let repetitions = match page {
        Page::DataPage { buf, rep_level_encoding: Encoding::RLE, .. } => {
            buf.split_first_chunk().and_then(|(&length, rest)| rest.get(..u32::from_le_bytes(length) as usize))
        }
        Page::DataPageV2 { buf, rep_levels_byte_len, .. } => buf.get(..*rep_levels_byte_len as usize),
        _ => None,
    };
    let longest = repetitions.and_then(|levels| longest_row(levels, list_depth.ilog2() as usize + 1, values));
    longest.map_or(values, |longest| values.min(longest.saturating_mul(ROWS_AT_ONCE)))
}

/// The most values from one repetition level of 0 to the next. The levels are stored in runs. A run
/// either repeats one level, or packs its levels in `width` bits each.
fn longest_row(mut levels: &[u8], width: usize, values: usize) -> Option<usize> {
    let mut longest = 0;
    let mut current = 0_usize;
    let mut add = |starts_row: bool, count: usize| {
        current = if starts_row { 1 } else { current.saturating_add(count) };
        longest = longest.max(current);
    };
    let mut seen = 0_usize;
    while seen < values {
        let header = varint(&mut levels)? as usize;
        let is_packed = header & 1 == 1;
        // Packed levels are counted in groups of eight.
        let count = (header >> 1).checked_mul(if is_packed { 8 } else { 1 })?;
        if count == 0 {
            return None;
        }
        if is_packed {
            let packed = levels.split_off(..(count / 8).checked_mul(width)?)?;
            let is_clear = |bit: usize| packed[bit / 8] >> (bit % 8) & 1 == 0;
            for index in 0..count {
                add((index * width..(index + 1) * width).all(is_clear), 1);
            }
        } else {
            let level = levels.split_off(..width.div_ceil(8))?;
            add(level.iter().all(|&byte| byte == 0), count);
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
