//! A Parquet file whose footer has been shown to describe all of it.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::column::page::Page;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::ChunkReader;
use parquet::schema::types::SchemaDescriptor;

use super::error::{corrupt, guarded};
use super::joined::has_earlier_file;
use super::leaf::{self, LeafReader};
use super::limits;
use super::pages::{CheckedRegion, MemoryUsed, open_pages};
use super::schema::{self, Leaf};
use crate::error::{Error, ErrorCode};
use crate::io::Region;
use crate::read::arrow::embedded_columns;
use crate::records::{ArrowColumns, ParquetSchema};

/// The length of `PAR1`, with which a file starts and ends.
const MAGIC_LENGTH: u64 = 4;

/// The bytes that sign the footer of a file with encrypted columns.
const SIGNATURE_LENGTH: usize = 28;

pub struct ParquetFile {
    pub region: Region,
    pub leaves: Vec<Leaf>,
    metadata: ParquetMetaData,
    /// The first row of each row group, and then the number of rows.
    group_starts: Vec<u64>,
}

impl ParquetFile {
    /// `None` for a `_metadata` file, whose rows are all in other files.
    pub fn open(region: Region) -> Result<Option<ParquetFile>, Error> {
        let footer = find_footer(&region)?;
        let bytes =
            guarded(|| CheckedRegion::new(&region).get_bytes(footer.start, (footer.end - footer.start) as usize))?;
        limits::verify(&bytes)?;
        let metadata = guarded(|| ParquetMetaDataReader::decode_metadata(&bytes))?;
        if guarded(|| Ok(is_signed(&bytes)))? {
            return Err(Error::new(ErrorCode::Unsupported, "this Parquet file is encrypted"));
        }
        // A path alone proves nothing, because some writers name the file itself in each column.
        let mut columns = metadata.row_groups().iter().flat_map(|group| group.columns());
        let has_pages = footer.start > MAGIC_LENGTH;
        if !has_pages && columns.any(|column| column.file_path().is_some()) {
            return Ok(None);
        }
        if guarded(|| has_earlier_file(&region, footer.start, &metadata))? {
            let message = "several Parquet files are joined together, which corrupts them; name each as an input";
            return Err(Error::new(ErrorCode::Corrupt, message));
        }

        let mut rows = 0_u64;
        let mut group_starts = vec![0];
        for group in metadata.row_groups() {
            rows = rows.saturating_add(group.num_rows().unsigned_abs());
            group_starts.push(rows);
        }
        if u64::try_from(metadata.file_metadata().num_rows()) != Ok(rows) {
            let message = "the Parquet file is corrupt: its row groups do not add up to its rows";
            return Err(Error::new(ErrorCode::Corrupt, message));
        }
        let leaves = guarded(|| Ok(schema::leaves(metadata.file_metadata().schema_descr())))?;
        Ok(Some(ParquetFile { region, leaves, metadata, group_starts }))
    }

    pub fn descriptor(&self) -> &SchemaDescriptor {
        self.metadata.file_metadata().schema_descr()
    }

    /// The codecs are those of the first row group.
    pub fn schema(&self) -> ParquetSchema {
        let columns = self.metadata.row_groups().iter().take(1).flat_map(|group| group.columns());
        ParquetSchema {
            root: self.descriptor().root_schema_ptr(),
            metadata: self.metadata.file_metadata().key_value_metadata().cloned(),
            codecs: columns.map(|column| (column.column_path().clone(), column.compression())).collect(),
        }
    }

    /// The Arrow schema that its writer left in it, if that has the same leaves.
    pub fn arrow_columns(&self) -> Option<ArrowColumns> {
        let entries = self.metadata.file_metadata().key_value_metadata()?;
        let encoded = entries.iter().find(|entry| entry.key == ArrowColumns::PARQUET_KEY)?.value.as_ref()?;
        let columns = embedded_columns(&BASE64_STANDARD.decode(encoded).ok()?)?;
        (columns.leaves().len() == self.leaves.len()).then_some(columns)
    }

    /// The dictionary page of a leaf column of strings, if it has one.
    pub fn strings_in_dictionary(&self, group: usize, leaf: usize) -> Result<Option<Vec<Vec<u8>>>, Error> {
        let group = self.metadata.row_group(group);
        let first_page = guarded(|| open_pages(&self.region, group, leaf, MemoryUsed::default())?.get_next_page())?;
        let Some(Page::DictionaryPage { buf, num_values, .. }) = first_page else { return Ok(None) };
        let mut rest = &buf[..];
        let mut next = || {
            let length = u32::from_le_bytes(*rest.split_off(..4)?.first_chunk()?);
            rest.split_off(..length as usize).map(<[u8]>::to_vec)
        };
        let strings: Option<Vec<Vec<u8>>> = (0..num_values).map(|_| next()).collect();
        strings.map(Some).ok_or_else(|| corrupt("a dictionary has fewer values than it claims"))
    }

    pub fn rows(&self) -> u64 {
        self.group_starts[self.group_starts.len() - 1]
    }

    /// The number of the row group that has `row`.
    pub fn group_of(&self, row: u64) -> usize {
        self.group_starts.partition_point(|&start| start <= row) - 1
    }

    pub fn rows_of(&self, group: usize) -> Range<u64> {
        self.group_starts[group]..self.group_starts[group + 1]
    }

    pub fn open_leaf(&self, group: usize, leaf: usize) -> Result<Box<dyn LeafReader>, Error> {
        guarded(|| leaf::open(&self.region, self.metadata.row_group(group), leaf, &self.leaves[leaf]))
    }
}

/// A file ends with its footer, the footer's length in four bytes, and the magic.
fn find_footer(region: &Region) -> Result<Range<u64>, Error> {
    let end = region.len().saturating_sub(4 + MAGIC_LENGTH);
    let length = match region.read(end..region.len())?.split_first_chunk() {
        Some((&length, b"PAR1")) => u32::from_le_bytes(length),
        Some((_, b"PARE")) => return Err(Error::new(ErrorCode::Unsupported, "this Parquet file is encrypted")),
        _ => return Err(corrupt("it lacks the footer that ends a file")),
    };
    let start = end.checked_sub(length.into()).ok_or_else(|| corrupt("its footer is longer than itself"))?;
    Ok(start..end)
}

/// A file with encrypted columns may leave its footer readable. A signature then follows the zero
/// byte that ends the footer proper.
fn is_signed(footer: &[u8]) -> bool {
    let unsigned = &footer[..footer.len().saturating_sub(SIGNATURE_LENGTH)];
    unsigned.last() == Some(&0) && ParquetMetaDataReader::decode_metadata(unsigned).is_ok()
}
