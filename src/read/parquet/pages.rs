//! Gives the `parquet` crate its bytes, and stops it from trusting what a page claims.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::Bytes;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

use crate::error::{Error, ErrorCode};
use crate::io::{Region, RegionReader};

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
        Ok(Box::new(Budgeted { pages, spent, is_list: chunk.column_descr().max_rep_level() > 0 }))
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
    let [NEXT_I32, _, NEXT_I32, varint @ ..] = header else { return None };
    let length = varint.iter().take(5).position(|byte| byte & 0x80 == 0)? + 1;
    let zigzag = varint[..length].iter().rev().fold(0, |value, &byte| value << 7 | u64::from(byte & 0x7F));
    Some(zigzag >> 1)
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

fn external(error: Error) -> ParquetError {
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
    is_list: bool,
}

impl PageReader for Budgeted {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let Some(page) = self.pages.get_next_page()? else { return Ok(None) };
        let (bytes, values) = (page.buffer().len(), page.num_values() as usize);
        if page.is_dictionary_page() && values > bytes {
            return Err(ParquetError::General("a dictionary claims more values than it has bytes".to_owned()));
        }
        // A few bytes of run lengths can claim a list of billions.
        let cost = bytes + if self.is_list { values.saturating_mul(12) } else { 0 };
        if self.spent.0.fetch_add(cost, Relaxed).saturating_add(cost) > SLAB_LIMIT {
            let message = format!("a few Parquet rows need more than the limit of {} MiB", SLAB_LIMIT >> 20);
            return Err(external(Error::new(ErrorCode::Limit, message)));
        }
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.pages.skip_next_page()
    }

    fn at_record_boundary(&mut self) -> Result<bool> {
        self.pages.at_record_boundary()
    }
}

impl Iterator for Budgeted {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}

/// Runs the crate's code, which has been known to panic on corrupt files.
pub fn guarded<T>(read: impl FnOnce() -> Result<T>) -> std::result::Result<T, Error> {
    let corrupt = |cause: &dyn std::fmt::Display| {
        Error::new(ErrorCode::Corrupt, format!("the Parquet file is corrupt or truncated: {cause}"))
    };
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
