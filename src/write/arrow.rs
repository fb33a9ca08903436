//! Writes an Arrow file or stream, with arrow-rs.

use std::io::{self, BufWriter};

use arrow_array::RecordBatch;
use arrow_ipc::CompressionType;
use arrow_ipc::writer::{DictionaryHandling, FileWriter, IpcWriteOptions, StreamWriter};
use arrow_schema::ArrowError;

use super::{BUFFER_SIZE, Destination};
use crate::records::ArrowSchema;

/// The level that pyarrow uses.
const ZSTD_LEVEL: i32 = 1;

pub enum ArrowWriter<'o> {
    File(FileWriter<BufWriter<Destination<'o>>>),
    Stream(StreamWriter<BufWriter<Destination<'o>>>),
}

impl<'o> ArrowWriter<'o> {
    pub fn begin(schema: &ArrowSchema, out: Destination<'o>) -> io::Result<ArrowWriter<'o>> {
        let out = BufWriter::with_capacity(BUFFER_SIZE, out);
        let options = options(schema).map_err(into_io_error)?;
        let writer = if schema.is_file {
            FileWriter::try_new_with_options(out, &schema.columns, options).map(ArrowWriter::File)
        } else {
            StreamWriter::try_new_with_options(out, &schema.columns, options).map(ArrowWriter::Stream)
        };
        writer.map_err(into_io_error)
    }

    pub fn write(&mut self, batch: &RecordBatch) -> io::Result<()> {
        match self {
            ArrowWriter::File(writer) => writer.write(batch).map_err(into_io_error),
            ArrowWriter::Stream(writer) => writer.write(batch).map_err(into_io_error),
        }
    }

    /// Ends the output, and flushes it.
    pub fn finish(self) -> io::Result<()> {
        match self {
            ArrowWriter::File(mut writer) => writer.finish().map_err(into_io_error),
            ArrowWriter::Stream(mut writer) => writer.finish().map_err(into_io_error),
        }
    }
}

fn options(schema: &ArrowSchema) -> Result<IpcWriteOptions, ArrowError> {
    let dictionaries = if schema.has_deltas { DictionaryHandling::Delta } else { DictionaryHandling::Resend };
    let options =
        IpcWriteOptions::default().with_dictionary_handling(dictionaries).try_with_compression(schema.codec)?;
    if schema.codec == Some(CompressionType::ZSTD) {
        return options.try_with_compression_level(Some(ZSTD_LEVEL));
    }
    Ok(options)
}

fn into_io_error(error: ArrowError) -> io::Error {
    match error {
        // The system's own error tells a closed pipe from a full disk.
        ArrowError::IoError(_, cause) => cause,
        // arrow-rs has no variant for this failure, and its message gives no way out.
        ArrowError::InvalidArgumentError(cause) if cause.starts_with("Dictionary replacement") => io::Error::other(
            "the inputs have different dictionaries, and an Arrow file takes one; split them in separate runs",
        ),
        error => io::Error::other(error),
    }
}
