//! Arrow's IPC files and streams.
//!
//! arrow-rs parses their metadata. Its reader is not used, because that needs a whole batch in
//! memory, and one batch may be the whole file.

mod batch;
mod body;
mod cursor;
mod dictionary;
mod error;
mod gather;
mod index;
mod metadata;
mod node;
mod wide_integers;

use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, Mutex};

use arrow_array::RecordBatch;

use super::array::{self, Contents, Cursor, Field, Store, is_unreadable_field};
use crate::detect::columns::Name;
use crate::detect::{Refusal, Request};
use crate::error::Error;
use crate::io::Content;
use crate::parallel::lock;
use crate::records::{ArrowRows, Dataset, Dialect, FormatSchema, InParts, Original, Schema};
use batch::OpenBatch;
use cursor::ArrowCursor;
use index::Index;
#[cfg(feature = "parquet")]
pub use metadata::embedded_columns;

/// The bounds on the rows in a job.
const SMALLEST_JOB: usize = 64;
const LARGEST_JOB: usize = 1 << 18;

/// About the most bytes in one batch of a split.
const SPLIT_BATCH: usize = 8 << 20;

struct ArrowFile {
    index: Index,
    /// The batch that a split last copied from. It stays decompressed for the split's next part.
    split_batch: Mutex<Option<OpenBatch>>,
}

pub fn open<'a>(content: Content<'a>, is_member: bool, request: Request<'_>) -> Result<Dataset<'a>, Refusal> {
    let (region, read_failure) = content.into_partial_region()?;
    let index = Index::read(region, read_failure)?;
    let mut fields = Vec::new();
    for field in &index.fields {
        field.flatten(&mut Vec::new(), &mut |path, holds| fields.push(Field { name: Name::of_path(path), holds }));
    }
    let contents = Contents {
        dialect: Dialect::Arrow,
        fields,
        schema: Some(schema(&index, request)),
        rows: index.rows(),
        job_sizes: job_sizes(&index),
    };
    array::open(Arc::new(ArrowFile { index, split_batch: Mutex::new(None) }), contents, is_member, request)
}

fn schema(index: &Index, request: Request<'_>) -> Schema {
    let mut schema = Schema::new(FormatSchema::Arrow(index.schema.clone()), index.rows(), request);
    if !request.plans_split {
        return schema;
    }
    // A stream can replace its dictionaries for each input, and a file cannot.
    let mut hash_dictionaries = || match index.batches.len().checked_sub(1) {
        Some(last) if index.schema.is_file => {
            OpenBatch::move_to(&mut None, index, last)?.hash_dictionaries(&index.fields, &mut schema.constants)
        }
        _ => Ok(()),
    };
    let outcome = index.fields.iter().try_for_each(|field| field.verify_readable()).and_then(|()| hash_dictionaries());
    // Damage is left for the run to report.
    schema.obstacle = outcome.err().filter(is_unreadable_field).map(|error| error.message);
    if index.has_wide_integers {
        schema.obstacle = Some("a column has 128-bit integers, which cannot be written; cast it".to_owned());
    }
    schema
}

fn job_sizes(index: &Index) -> RangeInclusive<usize> {
    let rows_per_byte = index.rows() as f64 / index.region.len() as f64;
    let mut rows = (index.region.best_view() as f64 * rows_per_byte) as u64;
    // Threads that share a compressed batch wait while one decompresses it, so each takes a whole one.
    if index.schema.codec.is_some()
        && let Some(first) = index.batches.first()
    {
        rows = rows.max(first.rows.end);
    }
    let most = rows.clamp(1, LARGEST_JOB as u64) as usize;
    most.min(SMALLEST_JOB)..=most
}

impl Store for Arc<ArrowFile> {
    fn cursor<'s>(&'s self, wanted: &'s [bool]) -> Box<dyn Cursor + Send + 's> {
        Box::new(ArrowCursor::new(&self.index, wanted))
    }

    /// A job that covers several batches leaves out the last if it would take only a part of it.
    fn end_of_job(&self, rows: Range<u64>) -> u64 {
        let last = &self.index.batches[self.index.batch_of(rows.end - 1)].rows;
        if last.start > rows.start && last.end > rows.end { last.start } else { rows.end }
    }

    fn mark(&self, share: f64) {
        let region = &self.index.region;
        region.mark((region.len() as f64 * share) as u64);
    }

    fn verify_end(&self) -> Result<(), Error> {
        self.index.region.verify_unchanged()?;
        self.index.failure.clone().map_or(Ok(()), Err)
    }

    fn original(&self) -> Option<Original> {
        Some(Original::Arrow(self.clone()))
    }
}

impl InParts for ArrowFile {
    fn end_of_part(&self, row: usize) -> usize {
        let batch = self.index.batch_of(row as u64);
        // A batch that cannot be opened fails again, with its error, when its rows are copied.
        let most_rows = self.index.open_batch(batch).map_or(1, |body| body.rows_in(SPLIT_BATCH));
        (self.index.batches[batch].rows.end as usize).min(row + most_rows)
    }
}

impl ArrowRows for ArrowFile {
    fn record_batch(&self, spans: &[Range<usize>]) -> Result<RecordBatch, Error> {
        let number = self.index.batch_of(spans[0].start as u64);
        let first_row = self.index.batches[number].rows.start as usize;
        let in_batch: Vec<_> = spans.iter().map(|span| span.start - first_row..span.end - first_row).collect();
        let mut current = lock(&self.split_batch);
        OpenBatch::move_to(&mut current, &self.index, number)?.copy_rows(&self.index.fields, &in_batch)
    }

    fn batch_metadata(&self, row: usize) -> Result<arrow_schema::Metadata, Error> {
        self.index.batch_metadata(self.index.batch_of(row as u64))
    }
}
