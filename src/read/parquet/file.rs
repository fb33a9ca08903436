//! A Parquet file whose footer has been shown to describe all of it.

use std::io::Read;
use std::ops::Range;

use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::schema::types::SchemaDescriptor;

use super::error::guarded;
use super::joined::has_earlier_file;
use super::leaf::{self, LeafReader};
use super::pages::CheckedRegion;
use super::schema::{self, Leaf};
use crate::error::{Error, ErrorCode};
use crate::io::Region;
use crate::records::ParquetSchema;

/// The length of `PAR1`, with which a file starts and ends.
const MAGIC_LENGTH: u64 = 4;

/// The bytes that sign the footer of a file with encrypted columns.
const SIGNATURE_LENGTH: u64 = 28;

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
        let metadata = guarded(|| ParquetMetaDataReader::new().parse_and_finish(&CheckedRegion::new(&region)))?;
        let footer = guarded(|| Ok(find_footer(&region)?))?;
        if guarded(|| Ok(is_signed(&region.part(footer.clone()))?))? {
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
fn find_footer(region: &Region) -> std::io::Result<Range<u64>> {
    let end = region.len().saturating_sub(4 + MAGIC_LENGTH);
    let mut length = [0; 4];
    region.after(end).quiet_reader().read_exact(&mut length)?;
    Ok(end.saturating_sub(u32::from_le_bytes(length).into())..end)
}

/// A file with encrypted columns may leave its footer readable. A signature then follows the zero
/// byte that ends the footer proper.
fn is_signed(footer: &Region) -> std::io::Result<bool> {
    let mut bytes = Vec::new();
    footer.part(0..footer.len().saturating_sub(SIGNATURE_LENGTH)).quiet_reader().read_to_end(&mut bytes)?;
    Ok(bytes.last() == Some(&0) && ParquetMetaDataReader::decode_metadata(&bytes).is_ok())
}
