//! Writes a Parquet file, with the column writers of arrow-rs.
//!
//! They take values as Parquet stores them. The crate's `ArrowWriter` would change some: it has no
//! INT96 timestamps, and an interval loses its months on the way through Arrow.

use std::io::{self, Write};
use std::sync::Arc;

use bytes::Bytes;
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter, SerializedRowGroupWriter};

use super::Destination;
use crate::records::ParquetSchema;

pub struct ParquetWriter<'o>(SerializedFileWriter<Destination<'o>>);

impl<'o> ParquetWriter<'o> {
    pub fn begin(schema: &ParquetSchema, out: Destination<'o>) -> io::Result<ParquetWriter<'o>> {
        let mut properties = WriterProperties::builder().set_key_value_metadata(schema.metadata.clone());
        for (column, codec) in &schema.codecs {
            properties = properties.set_column_compression(column.clone(), *codec);
        }
        let writer = SerializedFileWriter::new(out, Arc::clone(&schema.root), Arc::new(properties.build()));
        writer.map(ParquetWriter).map_err(into_io_error)
    }

    pub fn begin_row_group(&mut self) -> io::Result<RowGroup<'_, 'o>> {
        self.0.next_row_group().map(RowGroup).map_err(into_io_error)
    }

    /// Ends the output, and flushes it.
    pub fn finish(mut self) -> io::Result<()> {
        self.0.finish().map_err(into_io_error)?;
        self.0.inner_mut().flush()
    }
}

/// Takes each leaf column in turn. All must get the same number of rows.
pub struct RowGroup<'w, 'o>(SerializedRowGroupWriter<'w, Destination<'o>>);

impl RowGroup<'_, '_> {
    pub fn add(&mut self, fill: impl FnOnce(&mut SerializedColumnWriter<'_>) -> io::Result<()>) -> io::Result<()> {
        let column = self.0.next_column().map_err(into_io_error)?;
        let mut column = column.ok_or_else(|| io::Error::other("a row group has more columns than its schema"))?;
        fill(&mut column)?;
        column.close().map_err(into_io_error)
    }

    /// Adds a column whose `pages` have been made already.
    pub fn add_encoded(&mut self, pages: &Bytes, summary: ColumnCloseResult) -> io::Result<()> {
        self.0.append_column(pages, summary).map_err(into_io_error)
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.close().map(|_| ()).map_err(into_io_error)
    }
}

/// The system's own error tells a closed pipe from a full disk.
pub fn into_io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |cause| *cause),
        error => io::Error::other(error),
    }
}
