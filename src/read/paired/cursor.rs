//! Pulls a source's batches one after the other.

use crate::records::{Batch, Counts, Dataset, Handling, Reader, Source};

pub struct Cursor<'a> {
    source: &'a dyn Source,
    reader: Box<dyn Reader + Send + 'a>,
    handling: Handling,
    counts: Counts,
    is_mid_job: bool,
    has_ended: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(dataset: &'a Dataset<'a>, handling: Handling) -> Cursor<'a> {
        let (source, counts) = (&*dataset.source, dataset.layout.opening.counts);
        Cursor { source, reader: source.reader(), handling, counts, is_mid_job: false, has_ended: false }
    }

    /// Leaves out the first `records`, which are one line each and take `bytes`.
    pub fn skip_lines(&mut self, records: u64, bytes: u64) {
        self.source.skip(bytes);
        self.counts += Counts { records, lines: records, skipped: 0 };
    }

    /// The last batch may have a failure.
    pub fn next(&mut self) -> Option<Batch> {
        while !self.has_ended {
            let mut batch = Batch::new(self.handling);
            if self.is_mid_job || self.reader.claim() {
                self.is_mid_job = self.reader.read(&mut batch);
                if self.source.accept(&batch) {
                    self.source.job_size().observe((batch.extent.end - batch.extent.start) as usize, batch.kept.len());
                    self.has_ended = batch.failure.is_some();
                    let base = self.counts;
                    self.counts += batch.counts;
                    batch.base = base;
                    return Some(batch);
                }
            }
            let resumed = self.source.resume();
            (self.is_mid_job, self.has_ended) = (false, resumed != Ok(true));
            if let Err(failure) = resumed {
                return Some(Batch::failed(self.handling, self.counts, failure));
            }
        }
        None
    }
}
