//! Apache Parquet. Threads take runs of rows, and decode only the columns that could hold a grid.
//!
//! arrow-rs decodes the pages. Its reader of whole Arrow batches is not used, because that must know
//! at the start which rows to skip, and a thread learns its rows one job at a time.

mod cursor;
mod error;
mod file;
mod joined;
mod leaf;
mod levels;
mod pages;
mod schema;

use std::ops::Range;
use std::sync::Arc;

use parquet::file::writer::SerializedColumnWriter;

use super::array::{self, Contents, Cursor, Store};
use crate::detect::{Refusal, Request};
use crate::error::{Error, ErrorCode};
use crate::io::Content;
use crate::records::{Dataset, Dialect, InParts, Original, ParquetRows, Schema};
use cursor::ParquetCursor;
use error::guarded;
use file::ParquetFile;
use pages::ROWS_AT_ONCE;

/// The most rows in a job.
const LARGEST_JOB: usize = 256 << 10;

struct ParquetStore {
    file: Arc<ParquetFile>,
    /// The leaves of each field.
    field_leaves: Vec<Range<usize>>,
}

pub fn open<'a>(content: Content<'a>, is_member: bool, request: Request<'_>) -> Result<Dataset<'a>, Refusal> {
    let Some(file) = ParquetFile::open(content.into_region()?)? else {
        let message = "this Parquet file has only the metadata of other files; check those, or their folder";
        return Err(if is_member { Refusal::NoGrids } else { Error::new(ErrorCode::Unsupported, message).into() });
    };
    let (fields, field_leaves) = schema::fields(file.descriptor(), &file.leaves, request).into_iter().unzip();
    let contents = Contents {
        dialect: Dialect::Parquet,
        fields,
        schema: Some(Schema::Parquet(file.schema())),
        rows: file.rows(),
        job_sizes: ROWS_AT_ONCE..=LARGEST_JOB,
    };
    array::open(ParquetStore { file: Arc::new(file), field_leaves }, contents, is_member, request)
}

impl Store for ParquetStore {
    fn cursor<'s>(&'s self, wanted: &'s [bool]) -> Box<dyn Cursor + Send + 's> {
        Box::new(ParquetCursor::new(&self.file, &self.field_leaves, wanted))
    }

    /// A job lies in one row group, and is a multiple of the rows that are decoded at once.
    fn end_of_job(&self, rows: Range<u64>) -> u64 {
        let group_rows = self.file.rows_of(self.file.group_of(rows.start));
        group_rows.end.min(rows.start + (rows.end - rows.start).next_multiple_of(ROWS_AT_ONCE as u64))
    }

    fn mark(&self, share: f64) {
        self.file.region.mark((self.file.region.len() as f64 * share) as u64);
    }

    fn verify_end(&self) -> Result<(), Error> {
        self.file.region.verify_unchanged()
    }

    fn original(&self) -> Option<Original> {
        Some(Original::Parquet(self.file.clone()))
    }
}

impl InParts for ParquetFile {
    fn end_of_part(&self, row: usize) -> usize {
        self.rows_of(self.group_of(row as u64)).end as usize
    }
}

impl ParquetRows for ParquetFile {
    fn copy_column(
        &self,
        leaf: usize,
        spans: &[Range<usize>],
        out: &mut SerializedColumnWriter<'_>,
    ) -> Result<parquet::errors::Result<()>, Error> {
        let group = self.group_of(spans[0].start as u64);
        let mut reader = self.open_leaf(group, leaf)?;
        let mut next_row = self.rows_of(group).start as usize;
        for span in spans {
            for start in span.clone().step_by(ROWS_AT_ONCE) {
                let end = span.end.min(start + ROWS_AT_ONCE);
                // The writer is guarded too, since it gets levels that may be damaged.
                let written = guarded(|| {
                    reader.skip(start - next_row)?;
                    reader.load(end - start, false)?;
                    Ok(reader.write(out))
                })?;
                if written.is_err() {
                    return Ok(written);
                }
                next_row = end;
            }
        }
        Ok(Ok(()))
    }
}
