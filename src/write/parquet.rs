//! Writes a Parquet file, with the column writers of arrow-rs.
//!
//! They take values as Parquet stores them. The crate's `ArrowWriter` would change some: it has no
//! INT96 timestamps, and an interval loses its months on the way through Arrow.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};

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

    /// Calls `fill` for each leaf column in turn, with its number. Each must get the same number of rows.
    pub fn write_row_group(
        &mut self,
        mut fill: impl FnMut(usize, &mut SerializedColumnWriter<'_>) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut group = self.0.next_row_group().map_err(into_io_error)?;
        let mut leaf = 0;
        while let Some(mut column) = group.next_column().map_err(into_io_error)? {
            fill(leaf, &mut column)?;
            column.close().map_err(into_io_error)?;
            leaf += 1;
        }
        group.close().map_err(into_io_error)?;
        Ok(())
    }

    /// Ends the output, and flushes it.
    pub fn finish(mut self) -> io::Result<()> {
        self.0.finish().map_err(into_io_error)?;
        self.0.inner_mut().flush()
    }
}

/// The system's own error tells a closed pipe from a full disk.
pub fn into_io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |cause| *cause),
        error => io::Error::other(error),
    }
}
