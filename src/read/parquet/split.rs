//! Writes some rows of Parquet files, with the first one's schema, metadata and codecs.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;

use super::pages::{SLAB, guarded};
use super::table::Table;
use crate::read::array::Copier;

pub struct ParquetCopier<'o>(SerializedFileWriter<&'o mut (dyn Write + Send)>);

impl<'o> ParquetCopier<'o> {
    pub fn begin(table: &Table, out: &'o mut (dyn Write + Send)) -> io::Result<ParquetCopier<'o>> {
        let file = table.metadata.file_metadata();
        // Arrow and pandas keep their own types in the metadata.
        let mut properties = WriterProperties::builder().set_key_value_metadata(file.key_value_metadata().cloned());
        for column in table.metadata.row_groups().iter().take(1).flat_map(|group| group.columns()) {
            properties = properties.set_column_compression(column.column_path().clone(), column.compression());
        }
        let schema = file.schema_descr().root_schema_ptr();
        SerializedFileWriter::new(out, schema, Arc::new(properties.build())).map(ParquetCopier).map_err(unwritten)
    }
}

impl Copier for ParquetCopier<'_> {
    type File = Table;

    fn end_of_part(table: &Table, row: usize) -> usize {
        table.group_of(row as u64).1.end as usize
    }

    /// A group is written a column at a time, so it is read again for that.
    fn copy(&mut self, table: &Table, spans: &[Range<usize>]) -> io::Result<()> {
        let ((group, rows), mut out) =
            (table.group_of(spans[0].start as u64), self.0.next_row_group().map_err(unwritten)?);
        for leaf in 0..table.leaves.len() {
            let (mut column, mut next) = (table.column(group, leaf).map_err(io::Error::other)?, rows.start as usize);
            let mut writer = out.next_column().map_err(unwritten)?.ok_or(io::ErrorKind::InvalidInput)?;
            for slab in spans.iter().flat_map(|span| span.clone().step_by(SLAB).map(|at| at..span.end.min(at + SLAB))) {
                let load = || column.skip(slab.start - next).and_then(|()| column.load(slab.len(), false));
                guarded(load).map_err(io::Error::other)?;
                guarded(|| Ok(column.write(&mut writer))).map_err(io::Error::other)?.map_err(unwritten)?;
                next = slab.end;
            }
            writer.close().map_err(unwritten)?;
        }
        out.close().map(drop).map_err(unwritten)
    }

    fn finish(mut self) -> io::Result<()> {
        self.0.finish().map_err(unwritten)?;
        self.0.inner_mut().flush()
    }
}

/// The system's own error tells a closed pipe from a full disk.
fn unwritten(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |cause| *cause),
        error => io::Error::other(error),
    }
}
