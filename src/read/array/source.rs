//! Divides a store's rows into jobs.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::rows::{FieldUses, Rows};
use super::{Contents, Cursor, Store, walk};
use crate::error::Error;
use crate::options::Options;
use crate::records::{Batch, Binding, JobSize, Reader, Source};

pub struct ArraySource<'a> {
    store: Box<dyn Store + 'a>,
    uses: FieldUses,
    rows: u64,
    next_row: AtomicU64,
    job_size: JobSize,
}

impl<'a> ArraySource<'a> {
    pub fn new(store: Box<dyn Store + 'a>, contents: Contents, binding: Binding, options: &Options) -> Self {
        let Contents { fields, rows, job_sizes, .. } = contents;
        let job_size = JobSize::new(job_sizes, Some(rows), options.chunk_size);
        ArraySource {
            store,
            uses: FieldUses::new(&fields, binding, options),
            rows,
            next_row: AtomicU64::new(0),
            job_size,
        }
    }
}

impl Source for ArraySource<'_> {
    fn reader(&self) -> Box<dyn Reader + Send + '_> {
        let (cursor, rows) = (self.store.cursor(&self.uses.wanted), Rows::new(&self.uses));
        Box::new(ArrayReader { source: self, cursor, rows, job: 0..0 })
    }

    fn job_size(&self) -> &JobSize {
        &self.job_size
    }

    fn accept(&self, batch: &Batch) -> bool {
        self.store.mark(batch.extent.end as f64 / self.rows as f64);
        true
    }

    fn resume(&self) -> Result<bool, Error> {
        self.store.verify_end().map(|()| false)
    }
}

struct ArrayReader<'s, 'a> {
    source: &'s ArraySource<'a>,
    cursor: Box<dyn Cursor + Send + 's>,
    rows: Rows<'s>,
    /// What is left of its job.
    job: Range<u64>,
}

impl Reader for ArrayReader<'_, '_> {
    fn claim(&mut self) -> bool {
        let ArraySource { store, rows, next_row, job_size, .. } = self.source;
        let start = next_row.load(Relaxed);
        if start < *rows {
            self.job = start..store.end_of_job(start..start.saturating_add(job_size.size() as u64).min(*rows));
            next_row.store(self.job.end, Relaxed);
        }
        start < *rows
    }

    fn read(&mut self, batch: &mut Batch) -> bool {
        let start = self.job.start;
        let shown = walk(&mut *self.cursor, &mut self.job, &mut |first, slice, rows| {
            let end = self.rows.read(slice, first, rows, batch);
            if batch.is_full() || batch.failure.is_some() { ControlFlow::Break(end) } else { ControlFlow::Continue(()) }
        });
        batch.failure = batch.failure.take().or(shown.err());
        if let Err(failure) = self.cursor.verify() {
            *batch = Batch::failed(batch.handling, batch.base, failure);
        }
        if batch.handling.splits {
            batch.original = self.source.store.original();
        }
        batch.extent = start..self.job.start;
        batch.failure.is_none() && !self.job.is_empty()
    }
}
