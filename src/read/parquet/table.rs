//! A Parquet file's footer, once it is shown to describe the whole file.

use std::io::Read;
use std::ops::Range;

use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};

use super::column::{self, Column};
use super::pages::{File, guarded};
use super::schema::{self, Leaf};
use super::seam::has_seam;
use crate::error::{Error, ErrorCode};
use crate::io::Region;

pub struct Table {
    pub region: Region,
    pub metadata: ParquetMetaData,
    pub leaves: Vec<Leaf>,
    file: File,
    /// The first row of each group, and then the number of rows.
    starts: Vec<u64>,
}

impl Table {
    /// `None` for a `_metadata` file, whose rows are all in other files.
    pub fn open(region: Region) -> Result<Option<Table>, Error> {
        let file = File::new(region.clone());
        let metadata = guarded(|| ParquetMetaDataReader::new().parse_and_finish(&file))?;
        let footer = guarded(|| Ok(footer_of(&region)?))?;
        if guarded(|| Ok(is_signed(&region.part(footer.clone()))?))? {
            return Err(Error::new(ErrorCode::Unsupported, "this Parquet file is encrypted"));
        }
        // Some writers name the file itself in each column, so the lack of pages must show it too.
        let mut columns = metadata.row_groups().iter().flat_map(|group| group.columns());
        if footer.start <= 4 && columns.any(|column| column.file_path().is_some()) {
            return Ok(None);
        }
        if guarded(|| has_seam(&region, footer.start, &metadata))? {
            let message = "several Parquet files are joined together, which corrupts them; name each as an input";
            return Err(Error::new(ErrorCode::Corrupt, message));
        }
        let mut starts = vec![0_u64];
        for group in metadata.row_groups() {
            starts.push(starts[starts.len() - 1].saturating_add(group.num_rows().unsigned_abs()));
        }
        let leaves = guarded(|| Ok(schema::leaves(metadata.file_metadata().schema_descr())))?;
        let table = Table { region, metadata, leaves, file, starts };
        if u64::try_from(table.metadata.file_metadata().num_rows()) != Ok(table.rows()) {
            let message = "the Parquet file is corrupt: its row groups do not add up to its rows";
            return Err(Error::new(ErrorCode::Corrupt, message));
        }
        Ok(Some(table))
    }

    pub fn rows(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    /// The row group that has `row`, and its rows.
    pub fn group_of(&self, row: u64) -> (usize, Range<u64>) {
        let group = self.starts.partition_point(|&start| start <= row) - 1;
        (group, self.starts[group]..self.starts[group + 1])
    }

    pub fn column(&self, group: usize, leaf: usize) -> Result<Box<dyn Column>, Error> {
        guarded(|| column::open(&self.file, self.metadata.row_group(group), leaf, &self.leaves[leaf]))
    }
}

/// The file ends with the footer, its length, and the magic.
fn footer_of(region: &Region) -> std::io::Result<Range<u64>> {
    let (mut length, end) = ([0; 4], region.len().saturating_sub(8));
    region.after(end).quiet_reader().read_exact(&mut length)?;
    Ok(end.saturating_sub(u32::from_le_bytes(length).into())..end)
}

/// A file with encrypted columns may leave its footer readable, and then signs it with 28 bytes
/// after the zero that ends it.
fn is_signed(footer: &Region) -> std::io::Result<bool> {
    let mut bytes = Vec::new();
    footer.part(0..footer.len().saturating_sub(28)).quiet_reader().read_to_end(&mut bytes)?;
    Ok(bytes.last() == Some(&0) && ParquetMetaDataReader::decode_metadata(&bytes).is_ok())
}
